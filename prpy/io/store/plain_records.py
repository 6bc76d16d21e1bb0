"""The records of Python's and NumPy's own values, beyond those that JSON has."""

import datetime
import importlib
import math
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from numpy import random

from prpy.core.outputs import named_outputs
from prpy.core.stored import Record
from prpy.io.record import DamageError, look_up
from prpy.io.store.archive import is_plain
from prpy.transform.matlab_functions import MATLAB_FUNCTIONS

# All that a file can name of NumPy: arithmetic, which touches nothing but its arguments.
_FUNCTIONS = """
    absolute add arccos arccosh arcsin arcsinh arctan arctan2 arctanh argmax argmin argsort around
    average cbrt ceil clip convolve copysign cos cosh cumprod cumsum deg2rad diff divide dot equal
    exp exp2 expm1 fabs flip fliplr flipud floor floor_divide fmax fmin gradient greater
    greater_equal heaviside hypot inner interp isfinite isinf isnan less less_equal log log10 log1p
    log2 logaddexp logical_not matmul max maximum mean median min minimum multiply nan_to_num
    nanmax nanmean nanmedian nanmin nanstd nansum negative not_equal pad percentile power prod ptp
    quantile rad2deg ravel reciprocal remainder rint roll rot90 round sign sin sinh sort sqrt
    square std subtract sum take tan tanh transpose trunc var
"""
FUNCTIONS = {name: getattr(np, name) for name in _FUNCTIONS.split()}
FUNCTIONS |= {f"matlab.{name}": function for name, function in MATLAB_FUNCTIONS.items()}
_FUNCTION_NAMES = {id(function): name for name, function in FUNCTIONS.items()}
_SCALARS = {
    name: np.dtype(name).type
    for name in "bool str int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64".split()  # noqa: SIM905
}
_SCALAR_NAMES = {kind: name for name, kind in _SCALARS.items()}
_TYPES = {kind.__name__: kind for kind in (bool, int, float, str, object)}
_TYPES |= {f"numpy.{name}": kind for name, kind in _SCALARS.items()}
_TYPE_NAMES = {kind: name for name, kind in _TYPES.items()}
_BIT_GENERATORS = {
    kind.__name__: kind
    for kind in (random.PCG64, random.PCG64DXSM, random.MT19937, random.Philox, random.SFC64)
}
_MAX_PADDED_LENGTH = 64  # characters; every string in an array takes the room of the longest


def _scalar_fields(value: np.generic) -> tuple[str | None, Any]:
    name = _SCALAR_NAMES.get(type(value))
    return name, value.item() if name else np.asarray(value)


def _scalar(dtype: str | None, value: Any) -> Any:
    return value[()] if dtype is None else look_up(dtype, _SCALARS, "type")(value)


def _object_fields(array: np.ndarray) -> tuple[list[int], Any]:
    items = array.ravel().tolist()
    short_words = all(
        type(item) is str and len(item) <= _MAX_PADDED_LENGTH and not item.endswith("\0")
        for item in items
    )
    return list(array.shape), np.array(items, str) if short_words else items


def _objects(shape: list[int], items: Any) -> np.ndarray:
    if isinstance(items, np.ndarray):
        return items.astype(object).reshape(shape)
    return np.fromiter(items, object, len(items)).reshape(shape)


def _generator(state: Any) -> random.Generator:
    bits = look_up(state["bit_generator"], _BIT_GENERATORS, "generator")()
    bits.state = state
    return random.Generator(bits)


def _random_state(state: tuple[Any, ...]) -> random.RandomState:
    legacy = random.RandomState()
    legacy.set_state(state)
    return legacy


def _sparse_fields(matrix: Any) -> tuple[Any, ...]:
    rows, is_array = matrix.tocsr(), isinstance(matrix, sys.modules["scipy.sparse"].sparray)
    return is_array, matrix.format == "csc", matrix.shape, rows.data, rows.indices, rows.indptr


def _sparse(
    is_array: bool, by_columns: bool, shape: Any, data: Any, indices: Any, starts: Any
) -> Any:
    from scipy import sparse

    matrix = (sparse.csr_array if is_array else sparse.csr_matrix)((data, indices, starts), shape)
    matrix.copy().check_format()  # a copy, as checking may change the arrays
    return matrix.tocsc() if by_columns else matrix


def _time_fields(time: Any) -> tuple[str, str | None]:
    return time.isoformat(), getattr(time.tzinfo, "key", None)


def _in_zone(time: Any, zone: str | None) -> Any:
    return time.astimezone(ZoneInfo(zone)) if zone else time


def _pandas() -> Any:
    return importlib.import_module("pandas")


def _is_plain_table(frame: Any) -> bool:
    """Whether its indexes are flat, and all its values NumPy's, strings or categories."""
    pandas, dtypes = _pandas(), [*frame.dtypes, frame.index.dtype, frame.columns.dtype]
    kinds = np.dtype, pandas.StringDtype, pandas.CategoricalDtype
    is_flat = frame.index.nlevels == frame.columns.nlevels == 1
    return is_flat and all(isinstance(dtype, kinds) for dtype in dtypes)


def _values_of(column: Any) -> Any:
    if isinstance(column, _pandas().RangeIndex):
        return range(column.start, column.stop, column.step)
    return column.array if column.dtype == "category" else column.to_numpy()


def _table_fields(frame: Any) -> tuple[Any, ...]:
    columns = [_values_of(column) for _, column in frame.items()]
    return _values_of(frame.columns), columns, _values_of(frame.index), frame.index.name


def _table(names: Any, columns: list[Any], index: Any, index_name: Any) -> Any:
    # A range is not spelled out, so a file cannot ask for more rows or names than it holds.
    if len(names) != len(columns) or any(len(column) != len(index) for column in columns):
        raise DamageError("the columns of a table differ in length")
    frame = _pandas().DataFrame(dict(enumerate(columns)), _pandas().Index(index, name=index_name))
    return frame.set_axis(names, axis=1)


PLAIN_RECORDS = {
    "tuple": Record(tuple, "items", lambda x: [list(x)], lambda items: tuple(items)),
    "set": Record(set, "items", lambda x: [sorted(x, key=repr)], lambda items: set(items)),
    "dict": Record(
        dict,
        "keys values",
        lambda x: [list(x), list(x.values())],
        lambda keys, values: dict(zip(keys, values, strict=True)),
    ),
    "named_tuple": Record(
        None, "items", lambda x: [x._asdict()], lambda items: named_outputs(items)
    ),
    "float": Record(None, "text", lambda x: [repr(x)], lambda text: float(text)),
    "complex": Record(complex, "real imag"),
    "decimal": Record(Decimal, "text", lambda x: [str(x)], lambda text: Decimal(text)),
    "bytes": Record(
        bytes, "array", lambda x: [np.frombuffer(x, np.uint8)], lambda array: array.tobytes()
    ),
    "slice": Record(
        slice, "start stop step", None, lambda start, stop, step: slice(start, stop, step)
    ),
    "range": Record(
        range, "start stop step", None, lambda start, stop, step: range(start, stop, step)
    ),
    "ellipsis": Record(type(...)),
    "path": Record(type(Path()), "text", lambda x: [x.as_posix()], lambda text: Path(text)),
    "date": Record(datetime.date, "year month day"),
    "duration": Record(datetime.timedelta, "days seconds microseconds"),
    "datetime": Record(
        datetime.datetime,
        "iso zone",
        _time_fields,
        lambda iso, zone: _in_zone(datetime.datetime.fromisoformat(iso), zone),
    ),
    "timestamp": Record(
        None, "iso zone", _time_fields, lambda iso, zone: _in_zone(_pandas().Timestamp(iso), zone)
    ),
    "missing": Record(None, build=lambda: _pandas().NA),
    "missing_time": Record(None, build=lambda: _pandas().NaT),
    "data_frame": Record(None, "names columns index index_name", _table_fields, _table),
    "categorical": Record(
        None,
        "codes categories ordered",
        lambda x: (x.codes, x.categories.to_numpy(), bool(x.ordered)),
        lambda **fields: _pandas().Categorical.from_codes(**fields),
    ),
    "scalar": Record(None, "dtype value", _scalar_fields, _scalar),
    "objects": Record(None, "shape items", _object_fields, _objects),
    "generator": Record(random.Generator, "state", lambda x: [x.bit_generator.state], _generator),
    "random_state": Record(random.RandomState, "state", lambda x: [x.get_state()], _random_state),
    "masked": Record(
        None,
        "data mask",
        lambda x: (np.asarray(x), np.ma.getmaskarray(x)),
        lambda data, mask: np.ma.array(data, mask=mask),
    ),
    "sparse": Record(
        None, "is_array by_columns shape data indices starts", _sparse_fields, _sparse
    ),
    "dtype": Record(None, "text", lambda x: [x.str], lambda text: np.dtype(str(text))),
    "type": Record(
        None, "name", lambda x: [_TYPE_NAMES[x]], lambda name: look_up(name, _TYPES, "type")
    ),
    "function": Record(
        None,
        "name",
        lambda x: [_FUNCTION_NAMES[id(x)]],
        lambda name: look_up(name, FUNCTIONS, "function"),
    ),
}


def plain_record_name(value: Any) -> str | None:
    """The record for a value whose class alone does not decide."""
    if type(value) is float and not math.isfinite(value):
        return "float"
    if isinstance(value, np.generic) and is_plain(value.dtype):
        return "scalar"
    if type(value) is np.ndarray and value.dtype.kind in "OT":
        return "objects"
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return "named_tuple"
    if isinstance(value, dict):
        return "dict"
    if isinstance(value, type) and value in _TYPE_NAMES:
        return "type"
    if isinstance(value, np.dtype) and value.kind not in "VT":
        return "dtype"
    if isinstance(value, np.ndarray) and hasattr(value, "mask"):
        return "masked"
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
        return "sparse"
    if id(value) in _FUNCTION_NAMES:
        return "function"
    if pandas := sys.modules.get("pandas"):  # such values identify the rows of a table
        names = {
            pandas.Timestamp: "timestamp",
            type(pandas.NA): "missing",
            type(pandas.NaT): "missing_time",
            pandas.Categorical: "categorical",
        }
        if type(value) is pandas.DataFrame and _is_plain_table(value):
            return "data_frame"
        return names.get(type(value))
    return None
