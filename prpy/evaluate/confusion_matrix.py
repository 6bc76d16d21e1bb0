"""Confusion matrices, and matching one labelling to another."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from prpy.classify.decisions.labels import column_classes
from prpy.core.alignment import by_index
from prpy.core.arithmetic import are_mappings
from prpy.core.arrays import frozen, is_pandas
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError, UsageError, counted
from prpy.core.groupby import members_of
from prpy.core.labelling import Labelling
from prpy.core.names import names_at, number_labels, renumbered
from prpy.core.parameters import one_of
from prpy.core.stored import stored
from prpy.evaluate.display import GAP, Table, TableRepr, TextFile, shown_indices
from prpy.evaluate.metrics.measure import Predictions, labelled_outputs

Method = Literal["count", "relative", "disagreement", "ids"]
_MAX_CELLS = 10**8
_MAX_SHOWN = 30  # rows or columns in print


@stored("confusion", "matrix lablist1 lablist2 ne")
@dataclass(frozen=True, eq=False, repr=False)
class Confusion(TableRepr, NDArrayOperatorsMixin):
    """A matrix with true classes in the rows and predicted ones in the columns.

    It indexes and computes as an array. A last row and column beyond the names hold the
    unlabelled and the rejected objects.
    """

    matrix: np.ndarray
    lablist1: np.ndarray
    lablist2: np.ndarray
    ne: float

    @property
    def row_names(self) -> list[str]:
        return [*map(str, self.lablist1.tolist()), "No label"][: self.matrix.shape[0]]

    @property
    def column_names(self) -> list[str]:
        return [*map(str, self.lablist2.tolist()), "Reject"][: self.matrix.shape[1]]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.matrix, dtype, copy=copy)

    def __getitem__(self, key: Any) -> Any:
        return self.matrix[key]

    def __len__(self) -> int:
        return len(self.matrix)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "matrix":
            raise AttributeError(name)
        return getattr(self.matrix, name)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(out, Confusion) for out in options.get("out", ())):
            del options["out"]  # so that c += x is c = c + x
        arrays = [x.matrix if isinstance(x, Confusion) else x for x in inputs]
        return getattr(ufunc, method)(*arrays, **options)

    def _table(self) -> Table:
        totals = np.pad(self.matrix, (0, 1))
        totals[-1, :] = totals.sum(axis=0)
        totals[:, -1] = totals.sum(axis=1)
        spec = "d" if totals.dtype.kind == "i" else ".3f"
        rows, columns = (shown_indices(size, _MAX_SHOWN + 1) for size in totals.shape)
        true, predicted = [*self.row_names, "Total"], [*self.column_names, "Total"]
        lines = [["", *(GAP if j is None else predicted[j] for j in columns)]]
        for i in rows:
            cells = [GAP if i is None or j is None else f"{totals[i, j]:{spec}}" for j in columns]
            lines.append([GAP if i is None else true[i], *cells])
        return Table("True class in rows, estimated class in columns", lines)


class Confusions(NamedTuple):
    c: Any
    ne: float
    lablist1: np.ndarray
    lablist2: np.ndarray


class Matched(NamedTuple):
    labels: np.ndarray
    classes: np.ndarray


@checked
@with_indices(outputs=lambda method="count", **_: ("c",) if method == "ids" else ())
def confmat(
    lab1: Any, lab2: Any = None, method: Method | None = None, fid: TextFile | None = None
) -> Any:
    """The confusion matrix: entry (i, j) counts the objects of class i that were assigned to j.

    ``confmat(d)`` and ``confmat(d, method)`` take a classifier's outputs, and have the same
    classes in rows and columns if the test set has them all. ``confmat(lab1, lab2)`` has the
    names that occur in each. If objects are unlabelled or rejected, the counts get a last row
    and column for them. With soft labels the matrix is ``labels.T @ confidences``.

    Parameters
    ----------
    lab1 : M labels, or a labelled Dataset of outputs
    lab2 : M labels, optional
        The predicted labels.
    method : {'count', 'relative', 'disagreement', 'ids'}, default 'count'
        'relative' scales the rows to sum to 1. 'disagreement' is 1 minus that, scaled again,
        and makes ``ne`` a fraction. 'ids' gives a plain array with the object indices in each cell.
    fid : open text file, optional
        The table is also written to it; 1 is the screen.

    Returns
    -------
    array-like
        It prints as a table, and ``plotconfmat`` draws it. Its attributes, which ``full_output``
        adds, are the number of errors ``ne`` without the rejects, and the names of the rows and
        the columns, ``lablist1`` and ``lablist2``.

    See Also
    --------
    plotconfmat, contingency, testc

    Examples
    --------
    >>> c = confmat(["fig", "fig", "pear"], ["fig", "pear", "pear"])
    >>> c
    True class in rows, estimated class in columns
           fig  pear  Total
    fig      1     1      2
    pear     0     1      1
    Total    1     2      3
    >>> c.ne, np.diag(c)
    (1, array([1, 1]))
    """
    if isinstance(lab1, Dataset) and isinstance(lab2, str) and method is None:
        lab2, method = None, one_of(*get_args(Method))(lab2, "method")
    true, predicted = labellings_of_outputs(lab1) if lab2 is None else paired_labellings(lab1, lab2)
    counts = co_occurrences(true, predicted)
    c = confusion_of(counts, true.names, predicted.names)
    if method == "ids":
        cells, (n_rows, n_columns) = _cell_indices(true, predicted)[0], c.matrix.shape
        members = np.fromiter(members_of(cells, counts.size), object).reshape(counts.shape)
        return Confusions(members[:n_rows, :n_columns], c.ne, c.lablist1, c.lablist2)
    if method in ("relative", "disagreement"):
        c = _row_normalised(c, counts[:-1, :-1], disagreement=method == "disagreement")
    elif lab2 is None and lab1.labtype == "soft":
        predictions = Predictions.of(lab1, None)
        soft = true.memberships[predictions.kept].T @ predictions.confidences(normalised=True)
        c = Confusion(frozen(soft), true.names, true.names, c.ne)
    if fid is not None:
        print(c, file=fid)
    return Confusions(c, c.ne, c.lablist1, c.lablist2)


def labellings_of_outputs(d: Any) -> tuple[Labelling, Labelling]:
    """The true and the predicted classes, from a classifier's outputs."""
    if not isinstance(d, Dataset):
        raise UsageError(
            "the estimated labels are missing. Pass two sets of labels, or the outputs of one "
            "classifier: confmat(a * w)."
        )
    columns, names = column_classes(labelled_outputs(d, None, all_new=True))
    predicted = Labelling(columns[d.values.winners()], names).without_empty_classes()
    if set(predicted.names.tolist()) <= set(d.lablist.tolist()):
        predicted = Labelling(renumbered(predicted.nlab, predicted.names, d.lablist), d.lablist)
    return d.labelling, predicted


def paired_labellings(lab1: Any, lab2: Any) -> tuple[Labelling, Labelling]:
    """The true and the predicted classes, from two sets of labels."""
    if isinstance(lab1, Dataset) or isinstance(lab2, Dataset) or are_mappings([lab2]):
        raise UsageError(
            "two sets of labels are needed. A dataset's own are getlab(a), "
            "and a classifier's are a * w * labeld."
        )
    if is_pandas(lab1):
        lab2 = by_index(lab2, lab1.index, "the estimates")
    first, second = Labelling(*number_labels(lab1)), Labelling(*number_labels(lab2))
    if len(first.nlab) != len(second.nlab):
        raise PrpyError(
            f"got {counted(len(first.nlab), 'label')} to compare with {len(second.nlab)}. "
            "Give two labels to each object."
        )
    if not first.nlab.any():
        raise PrpyError("none of the objects has a true label. Give labels other than NaN or ''.")
    return first, second


def _cell_indices(true: Labelling, predicted: Labelling) -> tuple[np.ndarray, tuple[int, int]]:
    """Each object's cell in a matrix whose last row and column are for no class, and its size."""
    shape = len(true.names) + 1, len(predicted.names) + 1
    if shape[0] * shape[1] > _MAX_CELLS:
        raise PrpyError(
            f"{len(true.names)} by {len(predicted.names)} classes make more than {_MAX_CELLS:,} "
            "cells. Check that these are labels, and not measurements."
        )
    return np.ravel_multi_index((true.nlab - 1, predicted.nlab - 1), shape, mode="wrap"), shape


def co_occurrences(true: Labelling, predicted: Labelling) -> np.ndarray:
    cells, shape = _cell_indices(true, predicted)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def confusion_of(counts: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> Confusion:
    """Without the last row and column, unless objects are unlabelled or rejected."""
    column = {name: j for j, name in enumerate(columns.tolist())}
    n_correct = sum(counts[i, column[n]] for i, n in enumerate(rows.tolist()) if n in column)
    classified = counts[:-1, :-1]
    matrix = classified if classified.sum() == counts.sum() else counts
    return Confusion(frozen(matrix), rows, columns, int(classified.sum() - n_correct))


def _row_normalised(c: Confusion, counts: np.ndarray, *, disagreement: bool) -> Confusion:
    sizes = counts.sum(axis=1, keepdims=True)
    fractions = counts / np.maximum(sizes, 1)
    if not disagreement:
        return replace(c, matrix=frozen(fractions))
    fractions = (sizes > 0) * (1 - fractions) / max(counts.shape[1] - 1, 1)
    return replace(c, matrix=frozen(fractions), ne=c.ne / int(c.matrix.sum()))


@checked
def matchlab(lab1: Any, lab2: Any) -> Any:
    """Rename the groups of ``lab2`` so that it differs least from ``lab1``, as for a clustering.

    Each group gets the name that is commonest among its objects in ``lab1``; in a tie, the
    first. Two groups can get the same name. A group without labelled objects gets none.

    Parameters
    ----------
    lab1, lab2 : M labels each

    Returns
    -------
    ndarray
        The new labels. With ``full_output``, also each group's class number in ``lab1``.

    See Also
    --------
    confmat, clusteval

    Examples
    --------
    >>> matchlab(["fig", "fig", "pear", "pear", "pear"], [2, 2, 2, 1, 1]).tolist()
    ['fig', 'fig', 'fig', 'pear', 'pear']
    """
    true, groups = paired_labellings(lab1, lab2)
    counts = co_occurrences(true, groups)[:-1, :-1]
    classes = (counts.argmax(axis=0) + 1) * counts.any(axis=0)
    return Matched(names_at(true.names, np.append(0, classes)[groups.nlab]), classes)
