"""Turning what users pass into checked arrays."""

import inspect
import math
import mmap
import sys
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, RangeError, UsageError, counted, described, listed


def frozen(array: np.ndarray) -> np.ndarray:
    """The same array, made read-only so that it can be shared."""
    array.flags.writeable = False
    return array


def is_frame(value: object) -> bool:
    """Whether this is a pandas DataFrame, without importing pandas."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def is_series(value: object) -> bool:
    """Whether this is a pandas Series, without importing pandas."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].Series)


def is_pandas(value: object) -> bool:
    """Whether this is a Series or a DataFrame."""
    return is_series(value) or is_frame(value)


def is_skipped(value: object) -> bool:
    """Whether this is ``None`` or ``[]``, which ask for an argument's default."""
    return value is None or (type(value) is list and not value)


def is_slip(value: object) -> bool:
    """Whether this is something that MATLAB would have turned into data, and Python does not."""
    several_outputs = isinstance(value, tuple) and hasattr(value, "_fields")
    return several_outputs or hasattr(value, "generates_data")


def refuse_estimators(value: Any) -> None:
    """Explain the right spelling, if ``value`` is a bare estimator of scikit-learn."""
    if hasattr(type(value), "__sklearn_tags__"):
        from sklearn.base import ClusterMixin

        name = type(value).__name__
        raise UsageError(
            f"{name} is a scikit-learn estimator. Make it a mapping: from_sklearn({name}(...))."
            + " For the clusters that it found, pass its labels_." * isinstance(value, ClusterMixin)
        )


def refuse_slips(value: Any) -> None:
    """Explain the right spelling, if ``value`` is a slip."""
    refuse_estimators(value)
    if inspect.isfunction(value):
        raise UsageError(
            f"{value.__name__} is a function, not data. Call it: write {value.__name__}()."
        )
    if is_slip(value):
        raise unpacking_error(value)


def unpacking_error(outputs: Any) -> UsageError:
    """The error for all of a routine's outputs where one of them is needed."""
    names = ", ".join(outputs._fields)
    example = getattr(outputs, "example", f"{names} = f(...)")
    return UsageError(
        f"got all of a routine's outputs ({names}) where one is needed. "
        f"Unpack them, as in {example}."
    )


_NUMERIC = ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty")


def _frame_matrix(frame: Any) -> np.ndarray:
    """Columns of objects or of categories will do, if they hold numbers only."""
    pandas = sys.modules["pandas"]
    others = [index for index, kind in enumerate(frame.dtypes) if kind.kind not in "biuf"]
    frame = frame.copy(deep=False) if others else frame
    for index in others:
        name, column = frame.columns[index], frame.iloc[:, index].astype(object)
        if pandas.api.types.infer_dtype(column.dropna()) not in _NUMERIC:
            raise UsageError(
                f"column {name!r} is not numeric. Drop it, encode it with pandas.get_dummies, or "
                f"take it as the labels: prdataset(frame, {name!r})."
            )
        frame.isetitem(index, column.to_numpy(np.float64, na_value=np.nan))
    single = all(kind == np.float32 for kind in frame.dtypes)
    return frame.to_numpy(np.float32 if single else np.float64, na_value=np.nan)


def _mapped_file(array: Any) -> mmap.mmap | None:
    while isinstance(array, np.ndarray):
        array = array.base
    return array if isinstance(array, mmap.mmap) else None


def is_read_only_map(value: Any) -> bool:
    """Whether this array views a file that was mapped for reading, so that it can be shared."""
    file = _mapped_file(value)
    return file is not None and memoryview(file).readonly


def _float_type(array: np.ndarray) -> type:
    """A file is mapped because it is large, so it gets float32 where that loses nothing."""
    is_short = array.dtype.itemsize <= 2 and _mapped_file(array) is not None
    return np.float32 if is_short or array.dtype.type is np.float32 else np.float64


def as_matrix(value: Any, *, copy: bool) -> np.ndarray:
    """A float matrix with one object to a row; a vector is one feature. float32 is kept."""
    refuse_slips(value)
    if is_pandas(value):
        value = _frame_matrix(value if is_frame(value) else value.to_frame())
    elif hasattr(value, "filled") and hasattr(value, "mask"):
        value = value.astype(np.float64).filled(np.nan)
    elif hasattr(value, "toarray"):
        raise UsageError("sparse matrices are not supported. Convert with x.toarray().")
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO" or (array.dtype == object and array.ndim == 0):
            raise TypeError
        array = np.array(array, _float_type(array), order="C", copy=True if copy else None)
    except UsageError:
        raise
    except (TypeError, ValueError):
        raise UsageError(
            f"data must be real numbers in rows of equal length, but got {described(value)}. "
            "Pass a matrix with one object to a row, and give class names as labels."
        ) from None
    if array.ndim > 2:
        raise UsageError(
            f"data must have one object to a row, but got {described(array)}. "
            "Flatten the objects first: x.reshape(len(x), -1)."
        )
    return array.view() if array.ndim == 2 else array.reshape(array.size, min(array.size, 1))


def refuse_unaligned(value: Any, what: str) -> None:
    """Refuse a Series or a DataFrame whose names would be ignored in reading it by position."""
    for axis in value.axes if is_pandas(value) else ():
        if len(axis) > 1 and not (axis.dtype.kind in "iu" and axis.is_monotonic_increasing):
            raise PrpyError(
                f"{what} is read by position, so its index {described(axis[:3].tolist())} would "
                "be ignored. Put the values in the order of the data, and pass .to_numpy()."
            )


def as_vector(value: Any, what: str, dtype: Any = None, *, any_index: bool = False) -> np.ndarray:
    """A new 1-D array from a scalar, a list, a row or a column. Masked entries become NaN.

    A Series must have been aligned, unless its own order is what counts: ``any_index``.
    """
    refuse_slips(value)
    if not any_index:
        refuse_unaligned(value, what)
    if hasattr(value, "filled") and np.ma.is_masked(value):
        value = value.astype(object).filled(np.nan)
    if is_series(value) and value.hasnans and not isinstance(value.dtype, np.dtype):
        # As floats, with NaN for the gaps, whole numbers would be rounded or change their names.
        value = value.astype(object).where(value.notna(), np.nan) if dtype is None else value
    try:
        array = np.array(value, dtype)
    except (TypeError, ValueError):
        array = None
    if array is None or sum(size > 1 for size in array.shape) > 1:
        raise UsageError(f"{what} must be a list, a row or a column, but got {described(value)}.")
    return array.ravel()


def is_vector(value: Any) -> bool:
    """Whether this is a flat list, a 1-D array or a Series."""
    if isinstance(value, list):
        return not any(np.ndim(item) for item in value[:1])
    return getattr(value, "ndim", 0) == 1 and not hasattr(value, "labelling")


def one_object(vector: Any) -> Any:
    """A vector as a single row; a Series keeps its names."""
    return vector.to_frame().T.infer_objects() if is_series(vector) else [vector]


def are_whole(array: np.ndarray) -> bool:
    """Whether an array holds whole numbers only, of whatever numeric type."""
    if array.dtype.kind == "f":
        return bool(np.all((np.abs(array) < 2**62) & (array == np.floor(array))))
    return array.dtype.kind in "iu"


def is_mask(value: Any) -> bool:
    """Whether this is a Series or a DataFrame of truth values."""
    return (
        is_pandas(value)
        and value.size > 0
        and isinstance(value.to_numpy().flat[0], bool | np.bool_)
    )


def as_indices(key: Any, count: int, noun: str) -> np.ndarray | slice:
    """A slice or checked indices from an index, a list of them or a mask."""
    if isinstance(key, slice):
        if any(isinstance(end, float) for end in (key.start, key.stop, key.step)):
            raise UsageError(f"a slice needs whole numbers, but got {key}. Divide with //.")
        return key
    if key is Ellipsis:
        return slice(None)
    indices = as_vector(key, f"an index of {noun}s", any_index=not is_mask(key))
    if indices.dtype == bool:
        if len(indices) != count:
            raise RangeError(f"a mask of length {len(indices)} cannot select from {count} {noun}s.")
        return np.flatnonzero(indices)
    if not are_whole(indices):
        raise UsageError(f"{noun}s are selected by whole numbers or a mask, not {described(key)}.")
    outside = indices[(indices >= count) | (indices < -count)]
    if len(outside):
        raise RangeError(
            f"index {int(outside[0])} is out of range for {counted(count, noun)}. "
            "Indices start at 0: subtract 1 from MATLAB's."
        )
    return indices.astype(np.int64) % max(count, 1)


def as_columns(key: Any, count: int, names: np.ndarray, noun: str) -> np.ndarray | slice:
    """As ``as_indices``, but a string selects all the columns that have that name."""
    wanted = [key] if isinstance(key, str) else key
    is_list = isinstance(wanted, list | tuple) or getattr(wanted, "ndim", 0) == 1
    if not (is_list and len(wanted) and all(isinstance(name, str) for name in wanted)):
        return as_indices(key, count, noun)
    known = np.strings.rstrip(names if names.dtype.kind == "U" else np.empty(0, str), " ")
    found = {name: np.flatnonzero(known == name.rstrip(" ")) for name in wanted}
    if absent := [name for name, columns in found.items() if not len(columns)]:
        raise PrpyError(
            f"no {noun} is called {str(absent[0])!r}. The names are {listed(known.tolist())}; "
            "a number is an index."
        )
    return np.concatenate([found[name] for name in wanted])


def as_size(size: Any, total: int, noun: str) -> tuple[int, ...]:
    """An image size whose product is the number of features or objects."""
    lengths = as_vector(size, "the size")
    if not are_whole(lengths) or np.any(lengths < 0) or math.prod(lengths.tolist()) != total:
        raise PrpyError(
            f"the size {described(size)} does not fit {counted(total, noun)}. "
            "Give whole numbers with that product."
        )
    return tuple(int(length) for length in lengths)
