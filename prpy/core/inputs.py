"""What a routine asks of its data, checked once for all routines."""

from typing import Annotated, Any

import numpy as np

from prpy.core.alignment import INDEX
from prpy.core.arithmetic import is_mapping
from prpy.core.arrays import are_whole
from prpy.core.dask_detection import is_dask, refuse_dask
from prpy.core.dataset import Dataset, as_dataset
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.names import as_feature_names
from prpy.core.values import LARGEST_VALUE, Values, as_values, refuse_complex

MOST_CLASSES = 10_000
_FEWEST_MEASUREMENTS = 20  # fewer fractions may well be doses
_LEAST_EXTENT = 1e-150  # below this, squared distances underflow


def any_dataset(data: Any, *, copy: bool = True) -> Dataset:
    """Any dataset or matrix, whatever numbers it holds."""
    if is_mapping(data):
        raise UsageError(
            f"got the mapping {data!r} where data is needed. Apply it first, as in b * w; "
            "an untrained mapping is trained before that, by w = a * u."
        )
    if is_dask(data) and getattr(data, "ndim", 0) > 1:
        refuse_dask("the data must be in memory.")
    return as_dataset(data, copy=copy)


def not_empty(a: Dataset) -> Dataset:
    """At least one object and one feature."""
    if not len(a) or (not a.is_lazy and not a.shape[1]):
        missing = "objects" if not len(a) else "features"
        raise PrpyError(f"the data has no {missing}. Check the selection that produced it.")
    return a


def _refuse_values(bad: np.ndarray, a: Dataset, cause: str, remedy: str) -> None:
    if bad.any():
        row, column = np.argwhere(bad)[0]
        raise PrpyError(
            f"the data has {counted(int(bad.sum()), 'value')} {cause}; the first is "
            f"{a.data[row, column]}, in object {row}, feature {column}. {remedy}"
        )


def features(data: Any, *, copy: bool = True, allows_missing: bool = False) -> Dataset:
    """At least one object, and only finite numbers, unless missing ones are allowed."""
    a = not_empty(any_dataset(data, copy=copy)).loaded()
    if a.data.dtype == bool:
        return a.replace(values=as_values(a.data))
    refuse_complex(a.data)
    if not allows_missing and not a.values.are_finite:
        remedy = (
            "Fill them in, as misval('mean') does for NaN, or keep the complete objects: "
            "a[np.isfinite(+a).all(axis=1), :]."
        )
        _refuse_values(~np.isfinite(a.data), a, "missing (NaN) or infinite", remedy)
        remedy = "Their squares overflow: scale the data down."
        _refuse_values(np.abs(a.data) > LARGEST_VALUE, a, f"beyond {LARGEST_VALUE:g}", remedy)
    return a


def stored_features(data: Any) -> Dataset:
    """As ``features``, for a routine that converts the rows it reads: integers stay as they are."""
    if type(data) in (np.ndarray, np.memmap) and data.ndim == 2 and data.dtype.kind in "iu":
        return not_empty(Dataset.of(Values(data.view(np.ndarray))))
    return features(data, copy=False)


def refuse_underflow(x: np.ndarray) -> None:
    """Objects that differ must do so by enough for their distances to be computed."""
    if x.dtype.kind != "f":
        return
    ends_agree = float(np.abs(x[0] - x[-1]).max()) < _LEAST_EXTENT  # spares most sets the pass
    if ends_agree and 0 < float(np.ptp(x, axis=0).max()) < _LEAST_EXTENT:
        raise PrpyError("the objects differ too little to be told apart. Scale the data up.")


def distances(data: Any, *, copy: bool = True) -> Dataset:
    """Distances from objects to candidates: finite, and none negative."""
    a = not_empty(any_dataset(data, copy=copy)).loaded()
    if a.data.dtype == bool:
        a = a.replace(values=as_values(a.data))
    if not a.values.are_finite:
        remedy = "Every pair needs a finite dissimilarity: fill these in, or drop their objects."
        _refuse_values(~np.isfinite(a.data), a, "missing (NaN) or infinite", remedy)
    if features(a).data.min() < 0:
        remedy = "Dissimilarities are 0 or more. If rounding caused this, pass np.maximum(d, 0)."
        _refuse_values(a.data < 0, a, "below 0", remedy)
    return a


def columns_as_rows(d: Dataset) -> Dataset:
    """A frame of distances with its columns in the order of its index, if they name the same."""
    if INDEX not in d.idents or d.shape[0] != d.shape[1]:
        return d
    rows, columns = d.idents[INDEX].tolist(), d.featlab.tolist()
    if rows == columns or len(set(rows)) < len(rows) or set(rows) != set(columns):
        return d
    return d.in_feature_order(as_feature_names(rows))


def dissimilarities(data: Any, *, copy: bool = True) -> Dataset:
    """A square matrix of distances, with its diagonal set to 0."""
    a = columns_as_rows(not_empty(any_dataset(data, copy=copy)).loaded())
    if a.shape[0] != a.shape[1]:
        raise PrpyError(
            f"a dissimilarity matrix must be square, but this is {a.shape[0]} x {a.shape[1]}. "
            "If these are features, pass np.sqrt(distm(a))."
        )
    a = distances(a)
    if not a.data.diagonal().any():
        return a
    if a.data.diagonal().mean() > a.data.mean():
        raise PrpyError(
            "the diagonal is larger than the rest, as in a matrix of similarities. "
            "Convert those to dissimilarities, for example by s.max() - s."
        )
    return a.replace(values=as_values(np.where(np.eye(len(a), dtype=bool), 0, a.data)))


def outputs(data: Any, *, copy: bool = True) -> Dataset:
    """A classifier's outputs, which are not read unless they are a plain matrix."""
    a = not_empty(any_dataset(data, copy=copy)).loaded()
    if type(a.values) is Values:
        refuse_complex(a.data)
        remedy = "Check the classifier that gave these outputs."
        _refuse_values(~np.isfinite(a.data), a, "missing (NaN) or infinite", remedy)
    return a


def check_classes(a: Dataset) -> None:
    """Refuse data in which no object has a class, or with more classes than the limit."""
    if a.labtype == "targets":
        raise PrpyError(
            "classes are needed, but the data has regression targets. "
            "Label it with prdataset(+a, labels), or convert with setlabtype(a, 'crisp')."
        )
    if not a.nlab.any():
        raise PrpyError("the data has no labels. Give it some: prdataset(x, labels).")
    if len(a.lablist) > MOST_CLASSES:
        raise _too_many_classes(a, f", and the limit is {MOST_CLASSES:,}")


def refuse_targets_as_classes(a: Dataset) -> None:
    """Refuse to train on classes, none of them empty, that are plainly measurements."""
    sparse = len(a.lablist) > max(_FEWEST_MEASUREMENTS, len(a) / 2)
    if sparse and a.lablist.dtype.kind == "f" and not are_whole(a.lablist):
        raise _too_many_classes(a)


def _too_many_classes(a: Dataset, limit: str = "") -> PrpyError:
    return PrpyError(
        f"{len(a):,} objects have {len(a.lablist):,} classes, such as {described(a.lablist[0])}"
        f"{limit}. If these are measurements, make them the targets of a regression with "
        "gendatr(x, y), or cut them into classes."
    )


def labelled_part(a: Dataset) -> Dataset:
    """The objects that have a class."""
    check_classes(a)
    return a if a.nlab.all() else a[a.nlab > 0]


def in_classes(a: Dataset) -> Dataset:
    """The labelled objects without empty classes; if there are no classes, all as one class."""
    if not a.nlab.any():
        return a.relabelled(a.read_labels(1, "crisp"))
    a = a if a.nlab.all() else a[a.nlab > 0]
    return a.relabelled(a.labelling.without_empty_classes())


AnyData = Annotated[Dataset, lambda value, _: any_dataset(value)]
Features = Annotated[Dataset, lambda value, _: features(value)]
