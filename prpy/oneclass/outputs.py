"""Reading a one-class classifier's outputs, and normalising them."""

from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError, listed
from prpy.core.inputs import any_dataset, not_empty
from prpy.core.values import LogValues, ThresholdedScores, Values
from prpy.evaluate.metrics.measure import has_threshold, ranking_scores
from prpy.oneclass.sets import OUTLIER, TARGET, are_one_class_names


def outputs_of(a: Any, w: Any = None) -> Dataset:
    """The outputs of ``w``, or else ``a`` itself. They may be infinite, but not NaN."""
    if isinstance(w, list | tuple):
        raise UsageError("w must be one classifier. For a list, write a * [w1, w2] * routine.")
    d = not_empty(any_dataset(a if w is None else a * w)).loaded()
    if type(d.values) is Values and np.isnan(d.data).any():
        raise PrpyError(
            f"the output for object {np.isnan(d.data).any(axis=1).argmax()} is NaN. "
            "Check the classifier that gave it."
        )
    return d


def columns_named(d: Dataset, name: str) -> np.ndarray:
    """The indices of the outputs with this name."""
    return np.flatnonzero([one == name for one in d.featlab.tolist()])


def target_column(d: Dataset) -> int:
    """The output named 'target', or else the only one."""
    columns = columns_named(d, TARGET)
    if len(columns) > 1:
        raise PrpyError(
            f"{len(columns)} outputs are named 'target'. Combine the classifiers first, as in "
            "[w1 * dd_normc, w2 * dd_normc] * meanc."
        )
    if not len(columns) and (d.shape[1] > 1 or len(columns_named(d, OUTLIER))):
        raise PrpyError(
            f"no column is named 'target'; their names are {listed(d.featlab.tolist())}. "
            "Apply a classifier that was trained on a one-class set: a * w."
        )
    return int(columns[0]) if len(columns) else 0


def comparable(d: Dataset) -> Dataset:
    """The outputs such that 'target' ranks as the classifier does: its densities as posteriors."""
    if d.shape[1] == 1 or has_threshold(d) or (type(d.values) is Values and d.data.min() < 0):
        return d
    return d.replace(values=d.values.normalised())


def target_ranking(d: Dataset) -> np.ndarray:
    """Scores in the order of the target output, also where that underflows or rounds to 1."""
    column = target_column(d)
    if d.shape[1] == 1 or isinstance(d.values, ThresholdedScores):
        return (d.values.log if isinstance(d.values, LogValues) else d.data)[:, column]
    return ranking_scores(d.values)[:, column]


@fixed(
    takes="outputs",
    name="scaled",
    columns=lambda size, labels: (size, labels),
    role=None,
    blockwise=True,
)
def dd_normc(a: Dataset) -> Dataset:
    """Scale the outputs of a data description so that they sum to 1, like posteriors.

    For a density p with threshold t the target output becomes ``p / (p + t)``, and for a distance d
    it becomes ``t / (d + t)``. It is at least 0.5 for the objects that are accepted. Other outputs
    are divided by their sum. Do this before combining descriptions, whose scores have no common
    unit.

    See Also
    --------
    classc, multic, meanc

    Examples
    --------
    >>> w = gauss_dd(np.array([[-1], [0], [1]]), 0)
    >>> +(np.array([[0.5], [1], [2]]) * w * dd_normc)
    array([[0.8, 0.2],
           [0.5, 0.5],
           [0.2, 0.8]])
    """
    values = a.values
    if type(values) is not Values or values.array.min() >= 0:
        return a.replace(values=values.normalised())
    if a.shape[1] == 2 and are_one_class_names(a.featlab):
        return a.replace(values=ThresholdedScores(values.array).normalised())
    if len(columns_named(a, TARGET)) > 1:
        raise PrpyError(
            "these are the outputs of several descriptions. Scale each before they are joined: "
            "[w1 * dd_normc, w2 * dd_normc]."
        )
    totals = a.data.sum(axis=1, keepdims=True)
    return a.replace(values=Values(a.data / np.where(totals == 0, 1, totals)))
