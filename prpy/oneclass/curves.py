"""ROC and precision-recall curves of one-class classifiers, and the measures taken from them."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from prpy.core.arithmetic import is_mapping
from prpy.core.arrays import as_matrix, as_vector, frozen
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.mapping_checks import TrainedMappings
from prpy.core.parameters import accepts, refuse
from prpy.core.stored import stored
from prpy.evaluate.display import GAP, Table, TableRepr, format_value, shown_indices
from prpy.evaluate.results import Curve
from prpy.evaluate.roc.curves import error_rates
from prpy.oneclass.errors import error_pair, targets_and_outliers
from prpy.oneclass.outputs import comparable, outputs_of, target_column, target_ranking

_MAX_POINTS = 20  # in print
_TITLES = {"roc": "ROC curve", "prc": "Precision-recall curve"}
_COLUMNS = {"roc": ("Targets rejected", "Outliers accepted"), "prc": ("Precision", "Recall")}


@stored(
    "operating_curve",
    "type err thr op sizes=N",
    shapes="err[n,two] thr[n] op[two] N[two]",
    holds=lambda e: e.type in _TITLES and e.err.shape[1] == 2 and len(e.err) > 1 and e.N.all(),
)
@dataclass(frozen=True, eq=False, repr=False)
class OperatingCurve(TableRepr):
    """What ``dd_roc`` and ``dd_prc`` give. ``np.asarray`` gives ``err``.

    Row i of ``err`` holds when the objects with a target output of at least ``thr[i]`` are
    accepted; in the last row none is. ``op`` is the classifier's own row of a ROC curve, and ``N``
    has the numbers of targets and outliers.
    """

    type: Literal["roc", "prc"]
    err: np.ndarray
    thr: np.ndarray
    op: np.ndarray | None
    N: np.ndarray
    ndim = 2  # so that a routine takes it for its data

    @property
    def shape(self) -> tuple[int, ...]:
        return self.err.shape

    @property
    def title(self) -> str:
        return _TITLES[self.type]

    @property
    def thresholds(self) -> np.ndarray:
        """The two ends of ``thr``, and between them the values midway between its neighbours."""
        return _midpoints(self.thr)

    @property
    def thrcoords(self) -> np.ndarray:
        """The same for the rows of ``err``."""
        return _midpoints(self.err)

    def as_curve(self) -> Curve:
        """As ``plote`` draws it: the two errors against each other, or precision against recall."""
        first, second = self.err.T
        x, y = (first, second) if self.type == "roc" else (second, first)
        xlabel, ylabel = _COLUMNS[self.type][:: 1 if self.type == "roc" else -1]
        return Curve(y, x, xlabel=xlabel, ylabel=ylabel, title=self.title)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.err, dtype, copy=copy)

    def __mul__(self, plot: Any) -> Any:
        """``e * plotroc`` is ``plotroc(e)``."""
        return plot(self) if callable(plot) and not is_mapping(plot) else NotImplemented

    def _table(self) -> Table:
        rows = [
            [GAP] * 3 if i is None else [f"{self.thr[i]:.4g}", *map(format_value, self.err[i])]
            for i in shown_indices(len(self.err), _MAX_POINTS)
        ]
        return Table(self.title, [["Threshold", *_COLUMNS[self.type]], *rows])


class CurveAndThresholds(NamedTuple):
    e: OperatingCurve
    thr: np.ndarray


def _midpoints(rows: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.concatenate([rows[:1], rows[:-1] / 2 + rows[1:] / 2, rows[-1:]])


def roc_of(d: Dataset) -> OperatingCurve:
    """The ROC curve of outputs with a column 'target', for objects of both classes."""
    is_target, is_outlier = targets_and_outliers(d, both=True)
    rows = np.flatnonzero(is_target | is_outlier)
    ranking = target_ranking(d)[rows]
    order = ranking.argsort()
    rows, ranking = rows[order], ranking[order]
    first = np.flatnonzero(np.append(True, ranking[1:] != ranking[:-1]))
    positive = is_target[rows]
    err = error_rates(ranking.compress(positive), ranking.compress(~positive), ranking[first]).T
    thr = d.data[:, target_column(d)][rows[first]].astype(np.float64)
    with np.errstate(over="ignore"):
        thr = np.append(thr, np.nextafter(thr[-1], np.inf))
    op = frozen(error_pair(d)) if d.shape[1] > 1 else None
    sizes = np.array([is_target.sum(), is_outlier.sum()])
    return OperatingCurve("roc", frozen(err), frozen(thr), op, frozen(sizes))


def _prc_of(d: Dataset) -> OperatingCurve:
    roc = roc_of(comparable(d))
    rejected, false = np.rint(roc.err * roc.N).T
    true = roc.N[0] - rejected
    precision = np.append(true[:-1] / (true + false)[:-1], np.nan)
    err = np.column_stack([precision, true / roc.N[0]])
    return OperatingCurve("prc", frozen(err), roc.thr, None, roc.N)


@fixed(takes="dataset", role="measure", name="ROC")
def dd_roc(a: Dataset, w: TrainedMappings | None = None) -> CurveAndThresholds:
    """The ROC curve of a one-class classifier: its two errors at every threshold.

    The objects are ranked by their output 'target'. Equal outputs give one point, and densities are
    ranked by their logarithms. The outputs of an ordinary classifier are first scaled to
    posteriors. Unlabelled objects are left out.

    Parameters
    ----------
    a : one-class Dataset with targets and outliers
        A classifier's outputs, or with ``w`` the test set.
    w : trained classifier, optional

    Returns
    -------
    e : curve
        ``e.err``, or ``np.asarray(e)``, has rows of (targets rejected, outliers accepted), from
        (0, 1) to (1, 0). ``e.op`` is the pair at the classifier's own threshold, and ``e.N`` has
        the numbers of targets and outliers. ``plotroc`` and ``plote`` draw it.
    thr : array
        With ``full_output``: for each row the least output that is accepted.

    See Also
    --------
    dd_auc, dd_eer, dd_prc, plotroc, prroc

    References
    ----------
    Metz, Basic principles of ROC analysis, Seminars in Nuclear Medicine 8(4), 1978.

    Examples
    --------
    >>> dd_roc(gendatoc([0.9, 0.4], [0.6, 0.1]))
    ROC curve
    Threshold  Targets rejected  Outliers accepted
    0.1                  0.0000             1.0000
    0.4                  0.0000             0.5000
    0.6                  0.5000             0.5000
    0.9                  0.5000             0.0000
    0.9                  1.0000             0.0000
    """
    e = roc_of(comparable(outputs_of(a, w)))
    return CurveAndThresholds(e, e.thr)


@fixed(takes="dataset", role="measure", name="Precision-Recall")
def dd_prc(a: Dataset, w: TrainedMappings | None = None) -> CurveAndThresholds:
    """The precision-recall curve of a one-class classifier, with the targets as the positives.

    ``a``, ``w`` and the thresholds are as for ``dd_roc``.

    Returns
    -------
    e : curve
        ``e.err``, or ``np.asarray(e)``, has rows of (precision, recall). It runs from accepting all
        objects to accepting none, where the precision is NaN.
    thr : array
        With ``full_output``.

    See Also
    --------
    dd_avprec, dd_roc, dd_f1, plotroc

    Examples
    --------
    >>> np.asarray(dd_prc(gendatoc([0.9, 0.4], [0.6, 0.1]))).round(2).tolist()
    [[0.5, 1.0], [0.67, 1.0], [0.5, 0.5], [1.0, 0.5], [nan, 0.0]]
    """
    e = _prc_of(outputs_of(a, w))
    return CurveAndThresholds(e, e.thr)


def _points(e: Any, kind: str) -> tuple[np.ndarray, np.ndarray | None]:
    """The rows of a curve, and its class sizes if known, from a curve, outputs or a matrix."""
    if isinstance(e, Dataset):
        e = roc_of(comparable(outputs_of(e))) if kind == "roc" else _prc_of(outputs_of(e))
    if isinstance(e, OperatingCurve):
        if e.type != kind:
            raise PrpyError(f"this needs the curve of dd_{kind}, but got that of dd_{e.type}.")
        return e.err, e.N
    if isinstance(e, Curve) or is_mapping(e):
        raise UsageError(f"this needs the curve of dd_{kind}, or outputs: a * w * dd_{kind}.")
    rows = as_matrix(e, copy=False).astype(np.float64)
    rows = rows if rows.shape[1] == 2 else rows.T
    lacks_values = not len(rows) or np.isnan(rows if kind == "roc" else rows[:, -1]).any()
    if rows.shape[1] != 2 or lacks_values or np.any((rows < 0) | (rows > 1)):
        raise PrpyError(
            f"a curve has two columns of fractions from 0 to 1, but got {described(rows)}. "
            f"Pass a classifier's outputs on a one-class set, or the curve of dd_{kind}."
        )
    return rows, None


@accepts(np.ndarray)
def _check_bounds(value: Any, name: str) -> tuple[float, float]:
    bounds = as_vector(value, name)
    if bounds.dtype.kind not in "iuf" or len(bounds) != 2 or not 0 <= bounds[0] <= bounds[1]:
        refuse(name, "a lower and an upper bound, of 0 or more", value)
    return float(bounds[0]), float(bounds[1])


Bounds = Annotated[tuple[float, float], _check_bounds]


def _ascending(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if (x[0], y[0]) > (x[-1], y[-1]):
        x, y = x[::-1], y[::-1]
    if np.any(np.diff(x) < 0):
        raise PrpyError("the rows of the curve are out of order. Sort them by their threshold.")
    return x, y


@fixed(takes="anything", role="measure", name="AUC")
def dd_auc(e: Any, bnd: Bounds = (0, 1)) -> float:
    """The area under the ROC curve: 1 is perfect, and 0.5 is chance.

    It is the integral of the fraction of targets accepted over the fraction of outliers accepted,
    so a tie counts half. ``testauc`` gives 1 minus this.

    Parameters
    ----------
    e : curve of ``dd_roc``, its rows, or a classifier's outputs on a one-class set
    bnd : (low, high), default (0, 1)
        The range of outliers accepted to integrate over. The area is not rescaled, so it is at
        most ``high - low``. A ``high`` above 1 is a number of outliers.

    See Also
    --------
    dd_roc, dd_eer, dd_avprec, testauc

    References
    ----------
    Bradley, The use of the area under the ROC curve in the evaluation of machine learning
    algorithms, Pattern Recognition 30(7), 1997.

    Examples
    --------
    >>> e = dd_roc(gendatoc([0.9, 0.4], [0.6, 0.1]))
    >>> dd_auc(e), dd_auc(e, [0, 0.5])
    (0.75, 0.25)
    """
    (rows, sizes), (low, high) = _points(e, "roc"), bnd
    if high > 1 and sizes is not None:
        high /= sizes[1]
    if not low <= high <= 1:
        refuse("bnd", "fractions of the outliers, or end in a number of those in the curve", bnd)
    targets, outliers = (1, 1) if sizes is None else sizes.tolist()
    rows = rows if sizes is None else np.rint(rows * sizes)  # counts add up without rounding
    x, y = _ascending(rows[:, 1], targets - rows[:, 0])
    x, y = np.append(x, outliers), np.append(y, y.max())
    start, stop = (ends.clip(low * outliers, high * outliers) for ends in (x[:-1], x[1:]))
    slopes = np.diff(y) / np.where(np.diff(x) > 0, np.diff(x), 1)
    area = (stop - start) @ (y[:-1] + slopes * ((start + stop) / 2 - x[:-1]))
    return float(area / (targets * outliers))


@fixed(takes="anything", role="measure", name="EER", row_outputs=("result",))
def dd_eer(a: Any, w: TrainedMappings | None = None) -> np.ndarray:
    """The equal error rate: the point of the ROC curve where the two errors differ least.

    Parameters
    ----------
    a : curve of ``dd_roc``, or one-class Dataset
        A dataset holds a classifier's outputs, or with ``w`` it is the test set.
    w : trained classifier, optional

    Returns
    -------
    array
        The fractions of targets rejected and of outliers accepted.

    See Also
    --------
    dd_roc, dd_error, dd_auc

    Examples
    --------
    >>> dd_eer(gendatoc([0.9, 0.4], [0.6, 0.1]))
    array([0.5, 0.5])
    """
    rows = _points(a if w is None else outputs_of(a, w), "roc")[0]
    return rows[np.abs(rows[:, 0] - rows[:, 1]).argmin()].copy()


@fixed(takes="anything", role="measure", name="Average precision")
def dd_avprec(e: Any, bnd: Bounds = (0, 1)) -> float:
    """The average precision: the mean, over the targets, of the precision at the output of each.

    Parameters
    ----------
    e : curve of ``dd_prc``, its rows, or a classifier's outputs on a one-class set
    bnd : (low, high), default (0, 1)
        The range of recall to average over.

    See Also
    --------
    dd_prc, dd_auc, dd_f1

    References
    ----------
    Boyd, Eng and Page, Area under the precision-recall curve: point estimates and confidence
    intervals, ECML PKDD, 2013.

    Examples
    --------
    >>> round(dd_avprec(dd_prc(gendatoc([0.9, 0.4], [0.6, 0.1]))), 3)
    0.833
    """
    rows, (low, high) = _points(e, "prc")[0], bnd
    if not low < high <= 1:
        refuse("bnd", "a lower and a higher recall, from 0 to 1", bnd)
    recall, precision = _ascending(rows[:, 1], rows[:, 0])
    widths = np.diff(recall.clip(low, high), prepend=low)
    return float(widths[widths > 0] @ precision[widths > 0] / (high - low))
