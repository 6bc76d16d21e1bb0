"""From a classifier's outputs to confidences and labels."""

from typing import Any

import numpy as np

from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset
from prpy.core.decorators import combiner, fixed
from prpy.core.errors import UsageError
from prpy.core.inputs import outputs
from prpy.core.mapping import Mapping
from prpy.core.mapping_checks import TrainedMappings
from prpy.core.names import names_at, number_labels
from prpy.core.parameters import Number


def skipping_mapping(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments in their positions, when the optional mapping before them was left out."""
    if any(isinstance(later, Dataset) for later in args[1:]):
        raise UsageError("the data goes first, and the classifier after it. Swap them.")
    return (None, *args) if isinstance(args[0], str | int | float | np.number) else args


def classified(a: Dataset, w: Any) -> Dataset:
    """The outputs of the classifier ``w``; without one, ``a`` holds outputs already."""
    if isinstance(w, list | tuple):
        raise UsageError("w must be one classifier. For a list, write a * [w1, w2] * routine.")
    return outputs(a if w is None else a * w)


def column_classes(d: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The class number of each output, and the class names; unnamed outputs count from 0."""
    return number_labels(d.featlab if len(d.featlab) else np.arange(d.shape[1]))


@combiner(name="", columns=lambda size, labels: (size, labels), blockwise=True)
def classc(a: Dataset | Mapping, w: TrainedMappings | None = None) -> Any:
    """Scale a classifier's outputs so that they sum to 1: densities become posteriors.

    It follows a classifier, trained or not, or its outputs. After stacked or parallel
    classifiers it acts on each that has several outputs, and then on the whole.

    Parameters
    ----------
    w : trained classifier, optional
        Applied to ``a`` first.

    See Also
    --------
    labeld, cnormc, costm

    Examples
    --------
    >>> np.array([[1, 3]]) * classc
    array([[0.25, 0.75]])
    """
    if isinstance(a, Dataset):
        d = classified(a, w)
        return d.replace(values=d.values.normalised())
    if w is not None:
        return Sequential([a, classc(None, w)])
    if isinstance(a, SideBySide):
        a = a.with_parts([part if part.size_out == 1 else part * classc for part in a.parts])
    return Sequential([a, classc]).annotated_as(a)


@fixed(takes="outputs", shift=skipping_mapping, blockwise=True, gives_features=False)
def labeld(
    a: Dataset, w: TrainedMappings | None = None, thresh: Number | None = None
) -> np.ndarray:
    """The name of the class with the highest output, for each object; of equals, the first.

    Outputs without names, as in a plain array, give the index of the column. A single unnamed
    column is a discriminant, and gives 0 where it is at least 0 and 1 elsewhere.

    Parameters
    ----------
    w : trained classifier, optional
        Applied to ``a`` first.
    thresh : float, optional
        Objects whose highest output is lower are rejected, and get NaN or ''.

    See Also
    --------
    classc, testc, confmat

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 4, 5, 6], ["x", "x", "x", "y", "y", "y"])
    >>> ([0, 3, 6] * ldc(a) * classc * labeld(0.9)).tolist()
    ['x', '', 'y']
    """
    d = classified(a, w)
    if d.shape[1] == 1 and not len(d.featlab):
        return (d.data[:, 0] < 0).astype(np.int64)
    classes, names = column_classes(d)
    decided = classes[d.values.winners()]
    if thresh is not None:
        decided[d.data.max(axis=1) < thresh] = 0
    return names_at(names, decided)
