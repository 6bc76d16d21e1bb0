"""Labelling all objects through their clusters, and the error of doing so."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy import _compiled
from prpy.core.alignment import by_object
from prpy.core.arrays import are_whole
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.labelling import Labelling
from prpy.core.names import are_words, names_at, number_labels
from prpy.core.outputs import always_several
from prpy.core.parameters import Aligned
from prpy.core.runtime.threads import run_all
from prpy.core.stored import stored
from prpy.core.values import Values

_MAX_CONFIDENCES = 2**30  # objects times classes


@always_several("labout, conf = clustc(labc, labt)")
class Labelled(NamedTuple):
    labout: np.ndarray
    conf: np.ndarray


@always_several("e, n = clustcerr(labc)")
class LevelErrors(NamedTuple):
    e: np.ndarray
    n: np.ndarray


def _as_labelling(value: Any, name: str) -> Labelling:
    if isinstance(value, Dataset):
        return value.labelling
    shape = getattr(value, "shape", ())
    if len(shape) > 1 and min(shape) > 1:
        raise UsageError(
            f"{name} must be one label to an object, or a labelled dataset, but got "
            f"{described(value)}. A clustering in a plain array needs its labels as a second "
            "argument."
        )
    return Labelling(*number_labels(value))


def _as_class_numbers(value: Any, name: str) -> Labelling:
    given = _as_labelling(value, name)
    if isinstance(value, Dataset) or are_words(given.names):
        return given
    if not are_whole(given.names * 1) or np.any(given.names < 0):
        raise PrpyError(
            f"{name} must hold class numbers from 1, with 0 for unknown, but has "
            f"{described(given.names.tolist())}. If -1 means unknown and classes count from 0, as "
            "in scikit-learn, add 1. For other class names, pass a partly labelled dataset."
        )
    numbers = np.concatenate([[0], given.names]).astype(np.int64)[given.nlab]
    if numbers.max(initial=0) > max(len(numbers), 1000):
        raise PrpyError(
            f"class number {numbers.max()} is more than the {len(numbers)} objects can need. "
            "Number the classes 1..C, for example with renumlab."
        )
    return ClassNumbers(numbers, np.arange(1, numbers.max(initial=0) + 1))


@stored("class_numbers", "nlab names kind targets prior cost")
class ClassNumbers(Labelling):
    """Labels that came as class numbers, and go back as such."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ClassNumbers, (self.nlab, self.names)


KnownLabels = Annotated[Labelling, Aligned(_as_class_numbers, by_object)]
TrueLabels = Annotated[Labelling, Aligned(_as_labelling, by_object)]


def _check_size(objects: int, classes: int) -> None:
    if objects * classes > _MAX_CONFIDENCES:
        raise PrpyError(
            f"{objects} objects in {classes} classes need more than 2**30 confidences. "
            "Use fewer classes, or a sample of the objects."
        )


def _labels_for(labc: Clustering, labt: Labelling | None) -> Labelling:
    labt = labc.labelling if labt is None else labt
    if labt is None:
        raise PrpyError(
            "the clustering did not come from a labelled dataset. Pass the labels as labt."
        )
    if len(labt.nlab) != len(labc):
        raise PrpyError(
            f"got {counted(len(labt.nlab), 'label')} for a clustering of "
            f"{counted(len(labc), 'object')}. Give one to each object."
        )
    if not labt.nlab.any():
        raise PrpyError("no object has a class. Label at least one, such as a prototype.")
    return labt


def true_classes(labc: Clustering, labt: Labelling | None) -> np.ndarray:
    """The class number of every object of the clustering."""
    nlab = _labels_for(labc, labt).nlab
    if unlabelled := np.count_nonzero(nlab == 0):
        raise PrpyError(
            f"every object needs its true label, but {unlabelled} have none. "
            "To classify from a few labels, use clustc."
        )
    return nlab


def _levels_coarse_to_fine(labc: Clustering) -> list["_compiled.graph.cluster_propagation.Level"]:
    levels = run_all(_compiled.graph.cluster_propagation.Level.of, list(labc.levels))
    return sorted(levels, key=lambda level: len(level.sizes))


@fixed(takes="clustering", returns=Labelled, data_by="count")
def clustc(labc: Clustering, labt: KnownLabels | None = None) -> Labelled:
    """Label propagation through a multilevel clustering, from a few labelled objects to all.

    A labelled object starts with confidence 1 in its class. From the coarsest level to the
    finest, each object's confidences are increased by the mean of its cluster's. Levels that
    differ and are not nested work best. Given labels may be outvoted.

    Parameters
    ----------
    labt : class numbers with 0 for unknown, or a partly labelled Dataset
        By default, the labels of the dataset that was clustered.

    Returns
    -------
    labout : ndarray
        The most confident class number, or for a dataset the class name. An object that no
        label reached stays unlabelled.
    conf : ndarray
        M x C confidences, in rows that sum to 1.

    See Also
    --------
    activelabel, mclustcerr

    Examples
    --------
    >>> labc = np.array([[0, 0, 0, 3, 3, 3], [0, 0, 2, 2, 4, 4]]).T
    >>> labout, conf = clustc(labc, [1, 0, 0, 0, 0, 2])
    >>> labout
    array([1, 1, 1, 2, 2, 2])
    """
    known = _labels_for(labc, labt)
    _check_size(len(labc), len(known.names))
    confidences = np.array(known.memberships, order="C")
    _compiled.graph.cluster_propagation.propagate(confidences, _levels_coarse_to_fine(labc))
    nlab = (confidences.argmax(axis=1) + 1) * confidences.any(axis=1)
    labout = nlab if isinstance(known, ClassNumbers) else names_at(known.names, nlab)
    return Labelled(labout, Values(confidences).normalised().array.copy())


@fixed(
    takes="clustering", returns=LevelErrors, data_by="count", role="measure", row_outputs=("e", "n")
)
def clustcerr(labc: Clustering, labt: TrueLabels | None = None) -> LevelErrors:
    """Per level, the error when every object gets the true label of its prototype.

    Parameters
    ----------
    labt : the class name of every object, or a labelled Dataset
        By default, the labels of the dataset that was clustered. Here 0 is a class.

    Returns
    -------
    e, n : ndarray
        For each column the fraction of all objects that is wrong, and the number of clusters.

    See Also
    --------
    mclustcerr, clustlcurve, clusteval

    References
    ----------
    Duin and Verzakov, Fast kNN mode seeking clustering applied to active learning, arXiv, 2017.

    Examples
    --------
    >>> labc = np.array([[0, 0, 0, 3], [0, 0, 2, 3]]).T
    >>> clustcerr(labc, ["x", "x", "y", "y"])
    LevelErrors(e=array([0.25, 0.  ]), n=array([2, 3]))
    """
    nlab = true_classes(labc, labt)
    return LevelErrors(
        np.array([np.mean(nlab[level] != nlab) for level in labc.levels]), labc.counts
    )


@fixed(
    takes="clustering", returns=LevelErrors, data_by="count", role="measure", row_outputs=("e", "n")
)
def mclustcerr(labc: Clustering, labt: TrueLabels | None = None) -> LevelErrors:
    """Per level, the error of ``clustc`` on it and all finer levels, from its prototypes' labels.

    Parameters
    ----------
    labt : the class name of every object, or a labelled Dataset
        By default, the labels of the dataset that was clustered. Here 0 is a class.

    Returns
    -------
    e, n : ndarray
        The errors and the numbers of clusters, once for each number and in rising order.

    See Also
    --------
    clustcerr, clustc, mclustlcurve

    Examples
    --------
    >>> e, n = gendatclust(1000) * clustk([50, 20]) * mclustcerr()
    >>> n
    array([20, 50])
    """
    classes = true_classes(labc, labt) - 1
    _check_size(len(labc), classes.max() + 1)
    levels = _levels_coarse_to_fine(labc)
    counts, firsts = np.unique([len(level.sizes) for level in levels], return_index=True)

    def error(first: int) -> float:
        prototypes = levels[first].prototypes
        confidences = np.zeros((len(classes), classes.max() + 1))
        confidences[prototypes, classes[prototypes]] = 1
        _compiled.graph.cluster_propagation.propagate(confidences, levels[first:])
        return float(np.mean(confidences.argmax(axis=1) != classes))

    return LevelErrors(np.array(run_all(error, firsts.tolist())), counts)
