"""Missing values: removing or filling them, and the imputation that a chain learns."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import check_classes
from prpy.core.mapping import Mapping
from prpy.core.parameters import accepts, number, one_of
from prpy.core.routine import Step
from prpy.core.stored import stored
from prpy.core.trained import Trained
from prpy.data.domains import with_domains_that_hold

_STATISTICS = ("mean", "median", "majority")
_REMOVALS = ("remove", "delete", "f-remove", "f-delete")
_strategy_name = one_of(*_REMOVALS, *_STATISTICS, *(f"c-{option}" for option in _STATISTICS))


def _mode(x: np.ndarray) -> float:
    values, counts = np.unique(x, return_counts=True)
    return float(np.median(values[counts == counts.max()]))


@accepts(_strategy_name, float)
def _check_strategy(value: Any, name: str) -> str | float:
    if isinstance(value, str):
        return _strategy_name(value, name)
    if np.size(value) > 1:
        raise PrpyError(
            f"{name} must be an option or one number. Features go after it, as in "
            "misval('mean', k); np.isnan(a).sum(axis=0) counts the missing values of each."
        )
    return np.nan if isinstance(value, float) and np.isnan(value) else number()(value, name)


def _feature_mask(a: Dataset, k: Any) -> np.ndarray:
    """A mask of the features that ``k`` selects."""
    mask = np.zeros(a.shape[1], bool)
    mask[slice(None) if k is None else a.column_indices(getattr(k, "selected", k))] = True
    return mask


def _fill_values(x: np.ndarray, wanted: np.ndarray, val: str, context: str = "") -> np.ndarray:
    """The statistic of the known values for each wanted feature, and NaN for the others."""
    is_missing = np.isnan(x)
    n_known = len(x) - np.einsum("ij->j", is_missing, dtype=np.int64)
    if len(empty := np.flatnonzero(wanted & (n_known == 0))):
        raise PrpyError(
            f"feature {empty[0]} has no known value{context}. "
            "Fill it with a number, or drop it with 'f-remove'."
        )
    if not val.endswith(("median", "majority")):
        sums = np.einsum("ij->j", np.where(is_missing, 0, x), dtype=np.float64)
        return np.where(wanted, sums / np.maximum(n_known, 1), np.nan)
    values, statistic = np.full(x.shape[1], np.nan), np.median if "median" in val else _mode
    for feature in np.flatnonzero(wanted):
        values[feature] = statistic(x[:, feature][~is_missing[:, feature]])
    return values


def _filled(a: Dataset, is_missing: np.ndarray, val: str) -> np.ndarray:
    def filled_rows(rows: np.ndarray | slice, context: str) -> np.ndarray:
        x, missing = a.data[rows], is_missing[rows]
        values = _fill_values(x, np.asarray(missing.any(axis=0)), val, context)
        return np.where(missing, values.astype(x.dtype), x)

    filled = filled_rows(slice(None), "")  # this stays in the unlabelled objects
    if val.startswith("c-"):
        check_classes(a)
        members = a.labelling.members()[1:]
        for rows, name in zip(members, a.lablist.tolist(), strict=True):
            filled[rows] = filled_rows(rows, f" in class {name!r}")
    return filled


@stored("imputation", "selected fill", shapes="selected[C]<K fill[C]")
@dataclass(frozen=True)
class Imputation:
    """The ``selected`` features, with the ``fill`` value of each in place of NaN."""

    selected: np.ndarray
    fill: np.ndarray
    allows_missing: ClassVar[bool] = True

    def apply(self, x: np.ndarray) -> np.ndarray:
        kept = x.take(self.selected, axis=1)
        np.copyto(kept, self.fill, casting="same_kind", where=np.isnan(kept))
        return kept


def _fit_imputation(step: Step, a: Dataset) -> Mapping:
    val, wanted = step.parameters.get("val", "remove"), _feature_mask(a, step.parameters.get("k"))
    if not isinstance(val, str):
        return step
    dropped = wanted & np.isnan(a.data).any(axis=0) & val.startswith("f-")
    selected = np.flatnonzero(~dropped)
    model = Imputation(selected, _fill_values(a.data, wanted & ~dropped, val)[selected])
    kept = a[:0, selected]
    sizes, names = (a.shape[1], len(selected)), (a.featlab, kept.featlab)
    return Trained(model, "misval", step.name, *sizes, *names, kept.featsize)._with_categories(a)


class Cleaned(NamedTuple):
    b: Dataset
    msg: str


def _report(a: Dataset, b: Dataset, n_missing: int, val: str | float) -> str:
    if not n_missing or val != val:
        return ""
    gaps = counted(n_missing, "missing value")
    if val in _REMOVALS:
        noun = "feature" if str(val).startswith("f-") else "object"
        lost = max(np.subtract(a.shape, b.shape))
        return f"Removed {counted(lost, noun)} with {gaps}."
    filler = f"the {val.replace('c-', 'class ')}" if isinstance(val, str) else f"{val:g}"
    return f"Replaced {gaps} by {filler}."


@fixed(
    takes="dataset",
    name="Missing values",
    when_trained=_fit_imputation,
    cleans=True,
    allows_missing=True,
    blockwise=lambda val="remove", **_: not isinstance(val, str),
    index_parameters=("k",),
)
def misval(a: Dataset, val: Annotated[Any, _check_strategy] = "remove", k: Any = None) -> Cleaned:
    """Remove missing values (NaN), or impute them by the mean, median or mode.

    On its own it works on the set that it gets. The options by class read the labels, so on a
    test set they make the error look too small.

    In a chain that is trained, as in ``a * (misval('mean') * ldc)``, it does the same to the
    training set, and learns from it. The trained chain keeps every object, reads no labels, drops
    the features that were dropped in training, and imputes the training set's overall
    mean, median or majority. After a removal it fills with the mean.

    Parameters
    ----------
    val : str or number, default 'remove'
        'remove' or 'delete' drops the objects with a missing value, and 'f-remove' or 'f-delete'
        the features. 'mean', 'median' and 'majority' fill in that of the feature; of equally
        common values the median is taken. 'c-mean', 'c-median' and 'c-majority' do so by class,
        and overall for unlabelled objects. A number is filled in as it is.
    k : indices of features, default all
        The features to look at.

    Returns
    -------
    Dataset
        With ``full_output``, also ``msg``: a sentence on what was done, or '' if nothing was.

    See Also
    --------
    remoutl, read_table

    References
    ----------
    scikit-learn 1.2 user guide, 6.4.2, Univariate feature imputation.

    Examples
    --------
    >>> misval(np.array([[1], [np.nan], [5]]), "mean").T
    array([[1., 3., 5.]])
    >>> w = prdataset([0, 1, 2, 9], ["x", "x", "x", "y"]) * (misval("median") * nmc)
    >>> ([np.nan, 8] * w * labeld).tolist()
    ['x', 'y']
    """
    is_missing = np.isnan(a.data)
    if k is not None:
        is_missing &= _feature_mask(a, k)
    if val in _REMOVALS:
        b = a[:, ~is_missing.any(axis=0)] if val.startswith("f-") else a[~is_missing.any(axis=1)]
    else:
        by_rule = isinstance(val, str)
        filled = _filled(a, is_missing, val) if by_rule else np.where(is_missing, val, a.data)
        b = with_domains_that_hold(a.with_results(filled), a.featdom)
    return Cleaned(b, _report(a, b, int(np.count_nonzero(is_missing)), val))
