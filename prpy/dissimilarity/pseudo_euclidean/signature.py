"""Reading and changing the signature of a pseudo-Euclidean space."""

from typing import Annotated, Any

import numpy as np

from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.decorators import combiner
from prpy.core.errors import PrpyError, UsageError, counted
from prpy.core.inputs import any_dataset, features
from prpy.core.mapping import Mapping
from prpy.core.parameters import accepts, refuse, whole_numbers
from prpy.core.signature import Signature
from prpy.dissimilarity.options import any_case
from prpy.dissimilarity.pseudo_euclidean.axes import kept_axes
from prpy.dissimilarity.pseudo_euclidean.embedding import ALL_AXES, eigenvalue_noise
from prpy.transform.manifold.stress import check_size, leading_eigenpairs


def outputs_of(source: Any) -> Dataset:
    """A dataset as it is, or what a trained mapping gives for some object."""
    if not isinstance(source, Mapping):
        return any_dataset(source)
    if source.kind == "untrained" or not source.size_in:
        raise UsageError(f"{source!r} has no space yet. Train it first: w = d * pe_em.")
    outputs: Dataset = any_dataset(np.ones((1, source.size_in))) * source
    return outputs


def signature_of(a: Dataset) -> Signature:
    """Its own, or that of a Euclidean space."""
    return a.signature or Signature.of(a.shape[1])


def spectrum_of(a: Dataset) -> np.ndarray:
    """The eigenvalues of the inner products of these objects about their mean."""
    r: Any = np.linalg.qr(a.data - a.data.mean(axis=0, dtype=np.float64), mode="r")
    return np.linalg.eigvalsh(r * signature_of(a).signs @ r.T)


@accepts(np.ndarray)
def _check_counts(value: Any, name: str) -> np.ndarray:
    counts: np.ndarray = whole_numbers(0)(value, name)
    if len(counts) != 2:
        refuse(name, "two numbers, of the positive and the negative axes", value)
    return counts


AxisCounts = Annotated[np.ndarray, _check_counts]


def checked_signature(sig: np.ndarray | None, n_features: int) -> Signature:
    """From the counts (p, q); by default all axes are positive."""
    if sig is not None and sig.sum() != n_features:
        raise PrpyError(
            f"the signature {sig.tolist()} is not for {counted(n_features, 'feature')}. "
            "Give two numbers with that sum."
        )
    return Signature.of(*([n_features] if sig is None else sig))


@combiner(takes="anything", role="measure", row_outputs=("result",))
def getsig(a: Any) -> np.ndarray:
    """The signature (p, q) of a dataset or a trained mapping: its positive and negative axes.

    It is (K, 0) for K ordinary features. Selecting, joining and scaling features keep the sign of
    each; a mapping that makes new features gives Euclidean ones.

    See Also
    --------
    setsig, pe_em, euspace

    Examples
    --------
    >>> w = pe_em(lpdistm(iris()), [3, 2])
    >>> getsig(w), getsig(w[:, 2:])
    (array([3, 2]), array([1, 2]))
    """
    return signature_of(outputs_of(a)).counts


@combiner(takes="anything", name="Set signature", columns=lambda size, labels: (size, labels))
def setsig(a: Any, sig: AxisCounts | None = None) -> Any:
    """Give a dataset, or the outputs of a mapping, the signature of a pseudo-Euclidean space.

    Parameters
    ----------
    sig : (p, q), default all positive
        The first p features are positive axes, and the other q negative ones.

    See Also
    --------
    getsig, pe_distm, euspace

    Examples
    --------
    >>> +pe_distm(setsig(np.array([[0, 0], [3, 4]]), [1, 1]))
    array([[ 0., -7.],
           [-7.,  0.]])
    """
    if not isinstance(a, Mapping):
        a = any_dataset(a)
        return a.replace(signature=checked_signature(sig, a.shape[1]))
    if a.size_out:
        checked_signature(sig, a.size_out)
    return Sequential([a, setsig(None, sig)]).named(a.name)


def _with_constant_added(a: Dataset) -> Dataset:
    """The Euclidean embedding of the squared distances plus the least constant that has one."""
    check_size(len(a))
    x = a.data - a.data.mean(axis=0, dtype=np.float64)
    gram = x * signature_of(a).signs @ x.T
    # Half the constant is added to every eigenvalue, but for that of the vector of ones.
    gram -= min(spectrum_of(a).min(), 0) * (np.eye(len(x)) - 1 / len(x))
    eigenvalues, axes = leading_eigenpairs(gram, len(x))
    kept = kept_axes(eigenvalues.clip(0), ALL_AXES, eigenvalue_noise(a.data.dtype))
    b = a.with_values(axes[:, kept] * np.sqrt(eigenvalues[kept]))
    return b.replace(signature=Signature.of_axes(eigenvalues[kept]))


def _axes_of_type(a: Dataset, type: str) -> np.ndarray:
    signs = signature_of(a).signs
    kept = np.flatnonzero({"ass": signs, "pos": signs > 0, "neg": signs < 0}[type])
    if not len(kept):
        raise PrpyError(f"the signature is {getsig(a).tolist()}, so {type!r} leaves no axes.")
    return kept


@combiner(takes="anything")
def euspace(a: Any, type: Annotated[str, any_case("ass", "pos", "neg", "dec")] = "ass") -> Any:
    """A Euclidean space from a pseudo-Euclidean dataset or mapping.

    Parameters
    ----------
    type : {'ass', 'pos', 'neg', 'dec'}
        The associated space, in which all axes are positive; the positive axes alone; or the
        negative ones, as positive. 'dec' is for datasets: it embeds their objects anew, with the
        least constant added to the squared distances between them that makes those Euclidean.

    See Also
    --------
    pe_em, setsig, nef

    References
    ----------
    Duin, Pekalska, Harol, Lee and Bunke, On Euclidean corrections for non-Euclidean
    dissimilarities, SSPR 2008.

    Examples
    --------
    >>> w = pe_em(lpdistm(iris()), [3, 2])
    >>> getsig(w * euspace), getsig(w * euspace("neg"))
    (array([5, 0]), array([2, 0]))
    """
    if not isinstance(a, Mapping):
        if type == "dec":
            return _with_constant_added(features(a))
        a = any_dataset(a)
        return setsig(a[:, _axes_of_type(a, type)])
    if type == "dec":
        raise UsageError("'dec' cannot place new objects. Apply it to the dataset d * w.")
    if a.kind == "untrained" or not a.size_in:
        return Sequential([a, euspace(None, type)]).named(a.name)
    return setsig(a[:, _axes_of_type(outputs_of(a), type)])
