"""How far dissimilarities are from Euclidean: the weight of their negative eigenvalues."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import combiner, fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import features
from prpy.core.mapping import Mapping
from prpy.core.parameters import accepts, one_of, whole_numbers
from prpy.core.random import Seed, random_source
from prpy.core.runtime.progress import with_progress
from prpy.dissimilarity.diagnostics import symmetric_matrix
from prpy.dissimilarity.pseudo_euclidean.embedding import eigenvalue_noise, pe_em
from prpy.dissimilarity.pseudo_euclidean.signature import outputs_of, spectrum_of
from prpy.transform.manifold.stress import check_size, inner_products

_SIZES = np.outer([1, 10, 100, 1000], [1, 1.5, 2, 3, 5, 7]).ravel().astype(np.int64)
_SIZES = np.union1d(_SIZES[(_SIZES >= 3) & (_SIZES <= 3000)], [4])
_FEWEST_SUBSETS, _MOST_SUBSETS = 5, 1000
_RELATIVE_ERROR = 0.05
_NEGLIGIBLE = 1e-3  # a fraction that needs no relative accuracy


class NegativeEigenvalues(NamedTuple):
    f: float
    r: float


def _weights(eigenvalues: np.ndarray, noise: float) -> NegativeEigenvalues:
    negative = -eigenvalues[eigenvalues < -noise * np.abs(eigenvalues).max()]
    if not len(negative):
        return NegativeEigenvalues(0.0, 0.0)
    ratio = negative.max() / eigenvalues.max() if eigenvalues.max() > 0 else np.inf
    return NegativeEigenvalues(float(negative.sum() / np.abs(eigenvalues).sum()), float(ratio))


@combiner(takes="anything", role="measure")
def nef(a: Any) -> NegativeEigenvalues:
    """The negative eigenfraction of a pseudo-Euclidean embedding, or of its outputs.

    It is the sum of the magnitudes of the negative eigenvalues over that of all, for the axes that
    were kept, and 0 for Euclidean distances. A dataset that was scaled, joined or given its
    signature by ``setsig`` has the eigenvalues of its own objects.

    Returns
    -------
    float
        With ``full_output``, also the negative eigenratio ``r``: the largest magnitude of a
        negative eigenvalue over the largest positive one.

    See Also
    --------
    checkeucl : The same from the dissimilarities.
    pe_em, nmf

    References
    ----------
    Duin and Pekalska, Non-Euclidean dissimilarities: causes and informativeness, SSPR 2010.

    Examples
    --------
    >>> round(nef(pe_em(lpdistm(iris()))), 3)
    0.091
    """
    b = outputs_of(a)
    if b.signature is not None and b.signature.eigenvalues is not None:
        return _weights(b.signature.eigenvalues, 0)
    if b.signature is not None and not isinstance(a, Mapping):
        return _weights(spectrum_of(b := features(b)), eigenvalue_noise(b.data.dtype))
    if b.signature is not None and not b.signature.counts[1]:
        return NegativeEigenvalues(0.0, 0.0)
    raise PrpyError(
        "it takes an embedding from pe_em, or its outputs. For dissimilarities, use checkeucl(d)."
    )


@accepts("all", np.ndarray)
def _check_sizes(value: Any, name: str) -> Any:
    return (one_of("all") if isinstance(value, str) else whole_numbers(2))(value, name)


class EuclideanCheck(NamedTuple):
    nef: Any
    ner: Any
    w: Any


def _of_subsets(x: np.ndarray, size: int, noise: float, rng: np.random.Generator) -> np.ndarray:
    """The mean fraction and ratio, over enough random subsets."""
    found: list[NegativeEigenvalues] = []
    while len(found) < (_MOST_SUBSETS if size < len(x) else 1):
        kept = np.sort(rng.choice(len(x), size, replace=False))
        found.append(_weights(np.linalg.eigvalsh(inner_products(x[np.ix_(kept, kept)])), noise))
        fractions = np.array([one.f for one in found])
        mean, error = fractions.mean(), fractions.std() / len(found) ** 0.5
        if len(found) >= _FEWEST_SUBSETS and (
            mean < _NEGLIGIBLE or error <= _RELATIVE_ERROR * mean
        ):
            break
    return np.mean(found, axis=0)


@fixed(takes="distances", role="measure", row_outputs=("nef", "ner", "w"))
def checkeucl(
    d: Dataset, k: Annotated[Any, _check_sizes] | None = None, *, rng: Seed | None = None
) -> EuclideanCheck:
    """How far a square dissimilarity matrix is from Euclidean: ``nef(pe_em(d))``.

    Parameters
    ----------
    k : sizes, or 'all' for 3, 4, 5, 7, 10, 15, ... and the whole, optional
        Give the mean for random subsets of each size instead. From 5 to 1000 are drawn, until
        the standard error is 5% of the mean.
    rng : int or Generator, optional

    Returns
    -------
    float or ndarray
        With ``full_output``, also the negative eigenratio ``ner``, and in ``w`` the embedding, or
        with ``k`` the sizes.

    See Also
    --------
    nef, pe_em, nmf

    Examples
    --------
    >>> checkeucl(eudistm(iris())), round(checkeucl(lpdistm(iris())), 3)
    (0.0, 0.091)
    """
    if k is None:
        w = pe_em.traits.run(pe_em, d)
        return EuclideanCheck(*_weights(w.eigenvalues, 0), w)
    x, noise = symmetric_matrix(d), eigenvalue_noise(d.data.dtype)
    sizes = np.append(_SIZES[len(x) > _SIZES], len(x)) if isinstance(k, str) else k
    if sizes.max() > len(x):
        raise PrpyError(f"k is {sizes.max()}, but there are {counted(len(x), 'object')}. Lower k.")
    check_size(sizes.max())
    source = random_source(rng)
    means = np.array([_of_subsets(x, n, noise, source) for n in with_progress(sizes, len(sizes))])
    fractions, ratios = means.T if len(sizes) > 1 else means[0].tolist()
    return EuclideanCheck(fractions, ratios, sizes)
