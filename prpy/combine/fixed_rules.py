"""Fixed rules that combine the outputs of classifiers, class by class."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.classify.decisions.labels import classc, column_classes
from prpy.classify.decisions.outputs import log_outputs
from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.decorators import combiner
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.core.names import names_at, number_labels
from prpy.core.parameters import number
from prpy.core.runtime.threads import batch_slices
from prpy.core.values import LogValues, Values

_CACHE_SIZE = 2**18  # outputs
Reduction = Callable[..., np.ndarray]  # reduces a matrix along ``axis``


class Voter(NamedTuple):
    """One classifier's columns among joined outputs, and the combined output of each."""

    columns: np.ndarray
    classes: np.ndarray


def combined_columns(size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
    """The number and the names of a rule's outputs, from those of its inputs."""
    if not len(labels):
        return size, labels
    nlab, names = number_labels(labels)
    return len(np.unique(nlab)), names_at(names, _in_output_order(nlab))


def _in_output_order(nlab: np.ndarray) -> np.ndarray:
    """The class numbers that occur, with the reject column last."""
    present = np.unique(nlab)
    return np.roll(present, -1) if present[0] == 0 else present


def _widths(d: Dataset) -> np.ndarray:
    """The numbers of columns of the sets that were joined."""
    return np.array([width for width in d.featsets if width], np.int64)


def _class_columns(d: Dataset) -> list[np.ndarray]:
    nlab = column_classes(d)[0]
    # One unnamed column may reject, but a member with no names at all is no classifier.
    widths = _widths(d)
    if np.any((widths > 1) & (np.add.reduceat(nlab, widths.cumsum() - widths) == 0)):
        raise PrpyError(
            "the outputs of one member have no class names. Combine classifiers only, or train "
            "a classifier on the joined outputs: stacked([u1, u2]) * ldc."
        )
    return [np.flatnonzero(nlab == number) for number in _in_output_order(nlab)]


def as_combined(d: Dataset, values: Values) -> Dataset:
    """The objects of ``d`` with these values, which have one column to each class."""
    return d.with_values(values, combined_columns(d.shape[1], d.featlab)[1])


def _per_class(d: Dataset, matrix: np.ndarray, rule: Reduction) -> np.ndarray:
    groups = _class_columns(d)
    combined = np.empty((len(d), len(groups)), np.result_type(matrix, 1.0))
    for rows in batch_slices(len(d), max(_CACHE_SIZE // d.shape[1], 512)):
        outputs = np.ascontiguousarray(matrix[rows].T, combined.dtype)
        for index, columns in enumerate(groups):
            combined[rows, index] = rule(outputs[columns], axis=0)
    return combined


def _combined(a: Dataset | Mapping, routine: Mapping, rule: Reduction, on_logs: Reduction) -> Any:
    if isinstance(a, Mapping):
        return Sequential([a, routine])
    if isinstance(a.values, LogValues):
        return as_combined(a, LogValues(_per_class(a, a.values.log, on_logs)))
    return as_combined(a, Values(_per_class(a, a.data, rule)))


def _logs(d: Dataset) -> np.ndarray:
    return log_outputs(
        d,
        "some outputs are negative, as costs are, so their product means nothing. "
        "Use meanc, or combine confidences and apply the costs afterwards with costm.",
    )


def _log_mean(logs: np.ndarray, axis: int) -> np.ndarray:
    top = logs.max(axis, keepdims=True)
    top[np.isinf(top)] = 0
    with np.errstate(divide="ignore", over="ignore"):
        return np.log(np.exp(logs - top).mean(axis)) + top.squeeze(axis)


def _log_median(logs: np.ndarray, axis: int) -> np.ndarray:
    count = logs.shape[axis]
    return _log_mean(np.sort(logs, axis).take([(count - 1) // 2, count // 2], axis), axis)


def _log_percentile(logs: np.ndarray, axis: int, p: float) -> np.ndarray:
    count = logs.shape[axis]
    below, fraction = divmod(min(max(count * p / 100 - 0.5, 0), count - 1), 1)
    ordered = np.sort(logs, axis)
    lower = ordered.take(int(below), axis)
    if not fraction:
        return lower
    upper = ordered.take(int(below) + 1, axis)
    return np.logaddexp(lower + np.log1p(-fraction), upper + np.log(fraction))


def _members(d: Dataset, classes: list[int]) -> Iterator[list[int]]:
    """The columns of each classifier among joined outputs, in the order of the classes."""
    # Single columns, such as densities of one class each, form a classifier together.
    widths: list[int] = []
    for width, run in groupby(_widths(d).tolist()):
        repeats = len(list(run))
        widths += [repeats] if width == 1 else [width] * repeats
    for start, stop in pairwise(accumulate(widths, initial=0)):
        count = len(set(classes[start:stop]))
        for first in range(start, stop, count):
            own = range(first, min(first + count, stop))
            if len({classes[column] for column in own}) < count:
                raise PrpyError(
                    "the classifiers have different classes, and it is not known where the "
                    "outputs of each begin. Join them with stacked, parallel or horzcat."
                )
            yield sorted(own, key=classes.__getitem__)


def voters_in(d: Dataset) -> list[Voter]:
    """The columns and the classes of each classifier among joined outputs."""
    classes = np.empty(d.shape[1], np.int64)
    for index, columns in enumerate(_class_columns(d)):
        classes[columns] = index
    voters = [Voter(own, classes[own]) for own in map(np.array, _members(d, classes.tolist()))]
    alone = np.bincount(classes) == 1
    if len(voters) > 1 and alone.any() and any(alone[one.classes].all() for one in voters):
        raise PrpyError(
            "one classifier shares no class with the others, so their votes cannot be compared. "
            "Train them on the same classes, with the same names."
        )
    return voters


def count_votes(d: Dataset, voters: list[Voter], weights: np.ndarray) -> np.ndarray:
    """Per object and class, the total weight of the classifiers that choose that class."""
    count = np.concatenate([voter.classes for voter in voters]).max() + 1
    votes, rows = np.zeros((len(d), count)), np.arange(len(d))
    for (columns, classes), weight in zip(voters, weights, strict=True):
        votes[rows, classes[d.values.take(slice(None), columns).winners()]] += weight
    return votes


def _as_voter(w: Mapping) -> Mapping:
    if isinstance(w, SideBySide):
        return as_voters(w)
    return w if w.size_out == 1 else w * classc  # a single output competes with its neighbours


def as_voters(v: Mapping) -> Mapping:
    """With each classifier's outputs normalised, so that no vote is lost to underflow."""
    if not isinstance(v, SideBySide):
        return v
    return v.with_parts([_as_voter(part) for part in v.parts])


@combiner(name="Mean combiner", stacks=True, columns=combined_columns, blockwise=True)
def meanc(a: Dataset | Mapping) -> Any:
    """Mean combiner (sum rule): each class gets the mean of the outputs that carry its name.

    It follows stacked or parallel classifiers, a list of them, or their outputs. Put ``classc``
    after each classifier to average posteriors.

    See Also
    --------
    prodc, medianc, maxc, minc, votec, averagec, stacked

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, IEEE TPAMI 20, 1998.

    Examples
    --------
    >>> a = gendatclust(200)
    >>> (a * ([ldc * classc, knnc(3)] * meanc)).shape
    (2, 10)
    """
    return _combined(a, meanc, np.mean, _log_mean)


@combiner(name="Product combiner", stacks=True, columns=combined_columns, blockwise=True)
def prodc(a: Dataset | Mapping) -> Any:
    """Product combiner: each class gets the product of the outputs that carry its name.

    It is used as ``meanc`` is. The product is kept as a logarithm, so that the decision
    survives any number of classifiers; ``classc`` turns it into posteriors.

    See Also
    --------
    meanc, minc, classc

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, IEEE TPAMI 20, 1998.

    Examples
    --------
    >>> d = prdataset([[0.2, 0.8, 0.6, 0.4, 0.7, 0.3]], featlab=["x", "y"] * 3)
    >>> +(d * prodc)
    array([[0.084, 0.096]])
    """
    if isinstance(a, Mapping):
        return Sequential([a, prodc])
    return as_combined(a, LogValues(_per_class(a, _logs(a), np.sum)))


@combiner(name="Maximum combiner", stacks=True, columns=combined_columns, blockwise=True)
def maxc(a: Dataset | Mapping) -> Any:
    """Maximum combiner: each class gets the largest of the outputs that carry its name.

    It is used as ``meanc`` is.

    See Also
    --------
    minc, meanc, prodc, votec

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, IEEE TPAMI 20, 1998.

    Examples
    --------
    >>> d = prdataset([[0.2, 0.8, 0.6, 0.4, 0.7, 0.3]], featlab=["x", "y"] * 3)
    >>> +(d * maxc)
    array([[0.7, 0.8]])
    """
    return _combined(a, maxc, np.max, np.max)


@combiner(name="Minimum combiner", stacks=True, columns=combined_columns, blockwise=True)
def minc(a: Dataset | Mapping) -> Any:
    """Minimum combiner: each class gets the smallest of the outputs that carry its name.

    It is used as ``meanc`` is.

    See Also
    --------
    maxc, prodc, meanc

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, IEEE TPAMI 20, 1998.

    Examples
    --------
    >>> d = prdataset([[0.2, 0.8, 0.6, 0.4, 0.7, 0.3]], featlab=["x", "y"] * 3)
    >>> +(d * minc)
    array([[0.2, 0.3]])
    """
    return _combined(a, minc, np.min, np.min)


@combiner(name="Median combiner", stacks=True, columns=combined_columns, blockwise=True)
def medianc(a: Dataset | Mapping) -> Any:
    """Median combiner: each class gets the median of the outputs that carry its name.

    It is used as ``meanc`` is.

    See Also
    --------
    meanc, votec

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, IEEE TPAMI 20, 1998.

    Examples
    --------
    >>> d = prdataset([[0.2, 0.8, 0.6, 0.4, 0.7, 0.3]], featlab=["x", "y"] * 3)
    >>> +(d * medianc)
    array([[0.6, 0.4]])
    """
    return _combined(a, medianc, np.median, _log_median)


@combiner(name="Percentile combiner", stacks=True, columns=combined_columns, blockwise=True)
def perc(a: Dataset | Mapping, p: Annotated[float, number(0, 100)]) -> Any:
    """Percentile combiner: each class gets a percentile of the outputs that carry its name.

    It is used as ``meanc`` is. Of n sorted outputs the i-th is percentile ``100 (i - 0.5) / n``,
    with straight lines in between, as in MATLAB's ``prctile``.

    Parameters
    ----------
    p : float from 0 to 100
        0 gives ``minc``, 50 ``medianc`` and 100 ``maxc``.

    See Also
    --------
    minc, medianc, maxc

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, IEEE TPAMI 20, 1998.

    Examples
    --------
    >>> d = prdataset([[0.2, 0.8, 0.6, 0.4, 0.7, 0.3]], featlab=["x", "y"] * 3)
    >>> +(d * perc(25))
    array([[0.3  , 0.325]])
    """
    rule = partial(np.percentile, q=p, method="hazen")
    return _combined(a, perc(None, p), rule, partial(_log_percentile, p=p))


@combiner(name="Voting combiner", stacks=True, columns=combined_columns, blockwise=True)
def votec(a: Dataset | Mapping) -> Any:
    """Majority voting: a class that v of n classifiers choose gets ``(v + 1) / (n + C)``.

    It is used as ``meanc`` is. Each classifier chooses among its own classes, which may be some
    of the C, as in one-vs-one voting. A tie goes to the first class.

    See Also
    --------
    wvotec, meanc

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, IEEE TPAMI 20, 1998.

    Examples
    --------
    >>> d = prdataset([[0.2, 0.8, 0.6, 0.4, 0.7, 0.3]], featlab=["x", "y"] * 3)
    >>> +(d * votec)
    array([[0.6, 0.4]])
    """
    if isinstance(a, Mapping):
        return Sequential([as_voters(a), votec])
    voters = voters_in(a)
    return as_combined(a, Values(count_votes(a, voters, np.ones(len(voters))) + 1).normalised())


@combiner(name="Average combiner", stacks=True, columns=combined_columns, blockwise=True)
def averagec(a: Dataset | Mapping) -> Any:
    """Average combiner: the linear classifier with the mean coefficients of several.

    It is used as ``meanc`` is. Two-class linear classifiers give ``sigmoid(w @ x + b)``, and
    the result is ``sigmoid(mean(w) @ x + mean(b))``. That equals the geometric mean of the
    outputs, scaled to sum to 1, which is how it is computed for any classifiers. They must
    all have the same classes.

    See Also
    --------
    meanc, prodc

    Examples
    --------
    >>> d = prdataset([[0.2, 0.8, 0.6, 0.4, 0.7, 0.3]], featlab=["x", "y"] * 3)
    >>> (d * averagec).data.round(3)
    array([[0.489, 0.511]])
    """
    if isinstance(a, Mapping):
        return Sequential([a, averagec])
    if len({len(voter.classes) for voter in voters_in(a)} | {len(_class_columns(a))}) > 1:
        raise PrpyError(
            "the classifiers have different classes, so their coefficients cannot be averaged. "
            "Train them on the same classes, or use votec."
        )
    return as_combined(a, LogValues(_per_class(a, _logs(a), np.mean)).normalised())
