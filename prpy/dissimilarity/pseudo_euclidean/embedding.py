"""Pseudo-Euclidean embedding: classical scaling that keeps the negative eigenvalues too."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import as_indices
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, UsageError, counted, on_behalf_of
from prpy.core.mapping import Mapping
from prpy.core.outputs import named_outputs
from prpy.core.parameters import number
from prpy.core.routine import Routine
from prpy.core.signature import Signature
from prpy.core.stored import stored
from prpy.core.trained import Trained
from prpy.data.prototypes import rows_in_column_order
from prpy.dissimilarity.diagnostics import symmetric_matrix
from prpy.dissimilarity.pseudo_euclidean.axes import Amounts, AxisAmounts, are_counts, kept_axes
from prpy.transform.manifold.classical_mds import ClassicalScaling
from prpy.transform.manifold.stress import check_size, inner_products, leading_eigenpairs

MEAN = -1  # as the origin
ALL_AXES = (math.inf,)
_FEW_AXES = 0.1  # share of all, up to which it pays to compute only those
Origin = Annotated[int, number(MEAN, whole=True)]


@stored("pseudo_euclidean_embedding", "centre rot eigenvalues")
@dataclass(frozen=True)
class PseudoEuclideanEmbedding(ClassicalScaling):
    """An axis with a negative eigenvalue counts negatively in squared distances."""

    takes_prototypes = True

    @classmethod
    def of(
        cls, axes: np.ndarray, eigenvalues: np.ndarray, centre: np.ndarray, origin: int
    ) -> "PseudoEuclideanEmbedding":
        """From the eigenvectors, and the squared dissimilarities of the origin or their means."""
        rot = axes * (np.sqrt(np.abs(eigenvalues)) / (-2 * eigenvalues))
        if origin == MEAN:
            rot -= rot.mean(axis=0)
        else:
            rot[origin] -= rot.sum(axis=0)
        return cls(centre, rot, eigenvalues)

    @property
    def sig(self) -> np.ndarray:
        """The numbers of positive and negative axes."""
        return self.signature_after(None).counts

    @property
    def eval(self) -> np.ndarray:
        """DisTools' name for the eigenvalues."""
        return self.eigenvalues

    def signature_after(self, _: Signature | None) -> Signature:
        return Signature.of_axes(self.eigenvalues)


def eigenvalue_noise(dtype: np.dtype) -> float:
    """The share of the largest eigenvalue that rounding of the dissimilarities can leave of a 0."""
    return max(1e-12, 4 * float(np.finfo(dtype).eps))


def _eigenpairs(gram: np.ndarray, amounts: Amounts) -> tuple[np.ndarray, np.ndarray]:
    """Those among which the wanted ones are."""
    if not are_counts(amounts) or sum(amounts) > _FEW_AXES * len(gram):
        return leading_eigenpairs(gram, len(gram))
    if len(amounts) == 1:
        return leading_eigenpairs(gram, int(amounts[0]), "LM")
    # Lanczos seeks a relative accuracy, which it never reaches at an eigenvalue of 0.
    shift, values, axes = np.linalg.norm(gram), [], []
    for sign, count in zip((1, -1), amounts, strict=True):
        if count:
            shifted = sign * gram
            shifted.flat[:: len(gram) + 1] += shift
            found, vectors = leading_eigenpairs(shifted, int(count))
            values.append(sign * (found - shift).clip(0))
            axes.append(vectors)
    return np.concatenate(values), np.hstack(axes)


def _check_count(amounts: Amounts, most: int, noun: str) -> None:
    if (count := sum(int(amount) for amount in amounts if amount < math.inf)) > most:
        raise PrpyError(
            f"alf asks for {count} axes, but there are {counted(most, noun)}. Ask for fewer."
        )


def _embedding(d: Dataset, alf: Amounts, origin: int) -> PseudoEuclideanEmbedding:
    check_size(min(d.shape))
    x = symmetric_matrix(d)
    _check_count(alf, len(x), "object")
    if origin == MEAN:
        centre, gram = np.einsum("ij,ij->i", x, x) / len(x), inner_products(x)
    else:
        origin = int(rows_in_column_order(d).argsort()[as_indices(origin, len(x), "object")][0])
        centre = x[origin] ** 2
        gram = (centre + centre[:, None] - x**2) / 2
    eigenvalues, axes = _eigenpairs(gram, alf)
    kept = kept_axes(eigenvalues, alf, eigenvalue_noise(d.data.dtype))
    return PseudoEuclideanEmbedding.of(axes[:, kept], eigenvalues[kept], centre, origin)


def _reduced(w: Mapping, alf: Amounts = ALL_AXES, **_: Any) -> Trained:
    if not isinstance(w, Trained) or not isinstance(model := w.model, PseudoEuclideanEmbedding):
        raise UsageError(f"it takes dissimilarities or an embedding of them, but got {w!r}.")
    _check_count(alf, w.size_out, "dimension")
    kept = kept_axes(model.eigenvalues, alf)
    fewer = replace(model, rot=model.rot[:, kept], eigenvalues=model.eigenvalues[kept])
    return replace(w, model=fewer, size_out=len(kept))


class _EmbeddingRoutine(Routine):
    """Given a trained embedding in place of the data, it keeps some of its axes."""

    def __call__(self, *args: Any, full_output: bool = False, **keywords: Any) -> Any:
        if not args or not isinstance(args[0], Mapping):
            return super().__call__(*args, full_output=full_output, **keywords)
        with on_behalf_of(self.__name__):
            w = _reduced(args[0], **self.signature.bind(args[1:], keywords))
        outputs = {"w": w, "sig": w.sig, "eigenvalues": w.eigenvalues}
        return named_outputs(outputs) if full_output else w


def _embedding_routine(function: Any) -> Any:
    declare = trainable(
        name="PE embedding",
        takes="dissimilarities",
        outputs=("sig", "eigenvalues"),
        index_parameters=("origin",),
        row_outputs=("sig",),
    )
    return _EmbeddingRoutine(function, declare(function).traits)


@_embedding_routine
def pe_em(d: Dataset, alf: AxisAmounts = ALL_AXES, origin: Origin = MEAN) -> Any:
    """Pseudo-Euclidean embedding: vectors with the dissimilarities of a square matrix.

    The axes are the eigenvectors of ``-d**2 / 2``, with rows and columns centred, times the roots
    of the eigenvalues' magnitudes. A squared distance is that along the p positive axes minus that
    along the q negative ones; see ``pe_distm``. The outputs keep this signature (p, q). They have
    the positive axes first, and each part by falling magnitude.

    ``d`` is not squared, and has at most 10,000 objects. It is averaged with its transpose, and
    its diagonal is taken as 0. The mapping takes the dissimilarities of new objects to the same
    objects. The time is cubic in their number, or about quadratic for a few axes.
    ``pe_em(w, alf)`` keeps some axes of a trained embedding.

    Parameters
    ----------
    alf : number, pair or str, default all axes
        A number of axes, or the fraction below 1 of the summed magnitudes to keep. A pair has one
        for the positive and one for the negative axes, and so has text: '7p2n', '0.9p', or 'n' for
        all negative axes. An eigenvalue of 0 has no axis, so there may be fewer than were asked.
    origin : index of an object, default -1
        The object at the origin; -1 is the mean of all.

    Returns
    -------
    Mapping
        With the signature ``sig`` and the ``eigenvalues``.

    See Also
    --------
    pe_distm, getsig, nef, euspace, mds_cs

    References
    ----------
    Pekalska, Paclik and Duin, A generalized kernel approach to dissimilarity-based
    classification, Journal of Machine Learning Research 2, 2002.

    Examples
    --------
    >>> d = np.array([[0, 1, 3], [1, 0, 1], [3, 1, 0]])
    >>> x = d * pe_em(d)
    >>> getsig(x), (+pe_distm(x))[0].round(9)
    (array([1, 1]), array([0., 1., 9.]))
    """
    return _embedding(d, alf, origin)


@_embedding_routine
def psem(d: Dataset, alf: AxisAmounts = ALL_AXES, origin: Origin = MEAN) -> Any:
    """The earlier name of ``pe_em``, with the same ``alf`` and ``origin``.

    See Also
    --------
    pe_em, psdistm

    Examples
    --------
    >>> w, sig, eigenvalues = psem(lpdistm(iris()), "3p2n", full_output=True)
    >>> sig
    array([3, 2])
    """
    return _embedding(d, alf, origin)
