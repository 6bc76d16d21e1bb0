"""Objects of MATLAB's newer classes, such as strings, categoricals and tables, by mat-io.

A variable holds only their numbers. Their properties are in the file's subsystem, a cell array
whose first item says which belong to whom. mat-io gets those cells once they passed the limits.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.file_errors import deprecations_ignored
from prpy.io.matlab.elements import require
from prpy.io.matlab.limits import ARRAY_OVERHEAD, Budget
from prpy.io.matlab.text import rows_of
from prpy.io.matlab.values import (
    COMPLEX_PARTS,
    Fields,
    as_cell,
    complex_from,
    from_scipy,
    make_struct,
    nested_lists,
    or_unreadable,
    without_fields,
)

_ARRAYS = ("string", "categorical", "datetime", "duration")
_CONVERTED = (*_ARRAYS, "table", "timetable", "containers.Map")
_OBJECT_TAG = 0xDD000000
_COLUMN_OVERHEAD = 4096  # bytes


def needs(package: str) -> str:
    """The end of a message about a package that is left out where it has no wheel."""
    return (
        f"needs {package}. Install it with 'python -m pip install -U {package}'. If that fails, it "
        "has no build for this Python yet: use Python 3.14 or older."
    )


def import_matio() -> Any:
    """mat-io, without the change to an option of pandas that importing it makes."""
    import pandas as pd

    option = "future.infer_string"
    try:
        with deprecations_ignored(), pd.option_context(option, pd.get_option(option)):
            import matio
    except (ImportError, KeyError) as error:  # the latter if pandas has dropped the option
        raise PrpyError(
            f"reading MATLAB's strings, tables and objects {needs('mat-io')}"
        ) from error
    return matio


def _is_object(value: Any) -> bool:
    return hasattr(value, "type_system")


def _items(array: np.ndarray) -> list[Any]:
    """What a cell array or a struct holds."""
    if array.dtype.names:
        return [item for name in array.dtype.names for item in array[name].flat]
    return list(array.flat) if array.dtype == object else []


def _mapped(array: np.ndarray, convert: Callable[[Any], Any]) -> np.ndarray:
    """A cell array or a struct like this one, with its items converted."""
    if not array.dtype.names:
        return as_cell(list(map(convert, array.flat)), array.shape)
    record = np.empty(array.shape, array.dtype)
    for name in array.dtype.names:
        record[name] = _mapped(np.asarray(array[name]), convert)
    return record


def _times(milliseconds: np.ndarray, dtype: str) -> np.ndarray:
    """In microseconds, as mat-io's nanoseconds wrap round outside the years 1678 to 2262."""
    known = np.isfinite(milliseconds)
    milliseconds = np.where(known, milliseconds, 0)  # an imaginary part has further digits
    require(np.all(np.abs(milliseconds) < 9e15), "a time is out of range")
    fraction, whole = np.modf(milliseconds.real)
    rest = np.rint(1000 * (fraction + milliseconds.imag))
    times = (1000 * whole.astype(np.int64) + rest.astype(np.int64)).astype(dtype)
    times[~known] = "NaT"
    return times


def _datetimes(properties: dict[str, Any]) -> np.ndarray:
    """The times on the clock of their own zone, as MATLAB shows them."""
    import pandas as pd

    times = _times(properties.get("data", np.zeros((0, 0))), "datetime64[us]")
    if zone := "".join(properties.get("tz", "")):
        local = pd.DatetimeIndex(times.ravel(), tz="UTC").tz_convert(zone).tz_localize(None)
        times = np.array(local).reshape(times.shape)
    return times


def _as_vector(array: Any) -> Any:
    return array.ravel() if array.size in (0, max(array.shape)) else array


class Objects:
    """The objects of one file. Its subsystem is read when the first of them is asked for."""

    def __init__(self, read_cells: Callable[[], Any], budget: Budget, order: str) -> None:
        self.read_cells, self.budget, self.order = read_cells, budget, order
        self.subsystem: Any = None
        # By the identity of objects, which the subsystem keeps alive.
        self.sizes: dict[int, tuple[int, int]] = {}
        self.loaded: dict[int, Any] = {}

    def open_subsystem(self) -> Any:
        subsystem = import_matio().subsystem.MatSubsystem(self.order, raw_data=True)
        cells = self.read_cells()
        subsystem.load_mcos_data(cells)
        # mat-io counts up to these numbers, and follows dynamic properties without end.
        is_sound = subsystem.object_id_metadata.max(initial=0) <= cells[0, 0].size
        require(is_sound, "an object has an impossible number")
        subsystem.dynprop_metadata = np.zeros(0, np.int32)
        subsystem.load_mcos_enumeration = lambda *_, **__: make_struct({}, "enumeration")
        return subsystem

    def load(self, wrapper: Any) -> Any:
        """The plain value of an object in a variable, or a record that says why there is none."""
        with warnings.catch_warnings(action="ignore"):  # mat-io's failures are seen in its results
            return or_unreadable(self.look_up, wrapper)

    def look_up(self, wrapper: Any) -> Any:
        numbers, record = wrapper.flat[0]["wrapped"], without_fields(wrapper)
        if numbers.dtype != np.uint32 or numbers.size < 3 or numbers.flat[0] != _OBJECT_TAG:
            return record  # Java's objects, and enumerations
        if self.subsystem is None:
            variable = self.budget.name, self.budget.size
            self.budget.start(f"{variable[0]}, with the file's other objects,")
            self.subsystem = or_unreadable(self.open_subsystem)
            self.budget.start(*variable)
        if isinstance(self.subsystem, Fields):
            return self.subsystem
        found = self.subsystem.load_mcos_object(numbers.reshape(-1, 1))
        if isinstance(found, np.ndarray):
            return nested_lists(np.asarray(found), self.outermost)
        return self.outermost(found)

    def outermost(self, instance: Any) -> Any:
        """An object of a class that prpy lacks keeps its properties, unless another holds it."""
        self.count(instance.properties, 0)
        if instance.classname in _CONVERTED or not isinstance(instance.properties, dict):
            return self.plain(instance)
        if id(instance.properties) not in self.loaded:
            items = {key: from_scipy(item, self.plain) for key, item in instance.properties.items()}
            self.loaded[id(instance.properties)] = make_struct(items, instance.classname)
        return self.loaded[id(instance.properties)]

    def count(self, value: Any, depth: int) -> int:
        """Count a value's bytes, as often as it is referred to. Returns the levels below it."""
        self.budget.check_depth(depth)
        if id(value) in self.sizes:
            size, height = self.sizes[id(value)]
            self.budget.add(size)
            self.budget.check_depth(depth + height)
            return height
        if _is_object(value) and not isinstance(value, np.ndarray):
            return self.count(value.properties, depth) if value.classname in _CONVERTED else 0
        before = self.budget.size
        self.budget.add(ARRAY_OVERHEAD + getattr(value, "nbytes", 0))
        if not isinstance(value, dict | np.ndarray):
            return 0
        items = value.values() if isinstance(value, dict) else _items(value)
        height = max([1 + self.count(item, depth + 1) for item in items], default=0)
        if height:
            self.sizes[id(value)] = self.budget.size - before, height
        return height

    def plain(self, instance: Any) -> Any:
        if isinstance(instance, np.ndarray) or instance.classname not in _CONVERTED:
            return without_fields(instance)
        if id(instance) not in self.loaded:
            self.loaded[id(instance)] = or_unreadable(self.converted, instance)
        return self.loaded[id(instance)]

    def converted(self, instance: Any) -> Any:
        if instance.classname == "containers.Map":
            stored = instance.properties["serialization"][0, 0]
            keys, values = (from_scipy(stored[part], self.plain) for part in ("keys", "values"))
            keys = [key if isinstance(key, str) else key.item() for key in keys]
            return dict(zip(keys, values, strict=True))
        if instance.classname not in _ARRAYS:
            return self.table(instance)
        array = _as_vector(self.array(instance))
        if instance.classname == "categorical" and array.ndim == 1:
            return array
        if instance.classname in ("datetime", "duration"):
            return array[0] if array.size == 1 else array
        words = [word if isinstance(word, str) else "" for word in np.asarray(array).flat]
        self.budget.add(4 * len(words) * max(map(len, words), default=0))
        is_scalar = len(words) == 1
        return str(words[0]) if is_scalar else np.array(words, str).reshape(array.shape)

    def by_matio(self, classname: str, properties: dict[str, Any]) -> Any:
        from matio.utils.matconvert import convert_mat_to_py

        result = convert_mat_to_py(properties, classname, byte_order=self.order)
        if isinstance(result, dict):
            raise PrpyError(
                f"mat-io does not know this version of the class {classname}. Upgrade mat-io."
            )
        return result

    def array(self, instance: Any) -> Any:
        """Strings, categories or times, in the shape that MATLAB gives them."""
        properties = {key: self.for_matio(item) for key, item in instance.properties.items()}
        if instance.classname == "datetime":
            return _datetimes(properties)
        if instance.classname == "duration":
            return _times(properties["millis"], "timedelta64[us]")
        array = self.by_matio(instance.classname, properties)
        return array.astype(object) if instance.classname == "string" else array

    def for_matio(self, value: Any) -> Any:
        """A property as mat-io's own readers give it."""
        if not isinstance(value, np.ndarray):
            classname = getattr(value, "classname", "")
            if classname == "calendarDuration":
                return self.by_matio(classname, value.properties)
            return self.array(value) if classname in _ARRAYS else value
        if getattr(value, "classname", "") == COMPLEX_PARTS:
            return complex_from(value)
        if value.dtype.hasobject:
            return _mapped(value, self.for_matio)
        return rows_of(value) if value.dtype.kind == "U" and value.ndim else value

    def column(self, stored: Any, n_rows: int) -> Any:
        """A table's variable as a matrix, whose cells hold plain values."""
        if getattr(stored, "classname", "") in _ARRAYS:
            column = self.array(stored)
        elif type(stored) is np.ndarray and stored.dtype == object:
            column = _mapped(stored, lambda item: from_scipy(item, self.plain))
        elif isinstance(value := from_scipy(stored, self.plain), Fields):
            column = as_cell([value] * n_rows, (n_rows,))
        elif hasattr(value, "toarray"):
            self.budget.add(value.dtype.itemsize * value.shape[0] * value.shape[1])
            column = value.toarray()
        else:
            column = np.asarray(value)
        self.budget.add(_COLUMN_OVERHEAD * (column.size // max(n_rows, 1)))
        return column.reshape((n_rows, -1) if n_rows else -1, order="F")

    def table(self, instance: Any) -> Any:
        stored, is_timetable = instance.properties, instance.classname == "timetable"
        if is_timetable:  # which has its properties in one struct
            record = stored["any"].copy()
            stored = {key: record[key].item() for key in record.dtype.names}
        n_rows = int(stored["numRows" if is_timetable else "nrows"].item())
        self.budget.add(32 * max(n_rows, 0))  # regular times are computed
        properties = {key: self.for_matio(item) for key, item in stored.items() if key != "data"}
        properties["data"] = _mapped(stored["data"], lambda item: self.column(item, n_rows))
        if is_timetable:
            for key, item in properties.items():
                record[key][0, 0] = item
            properties = {"any": record}
        frame = self.by_matio(instance.classname, properties).infer_objects()
        if is_timetable and n_rows and (steps := record["rowTimes"].item()).dtype.names:
            times = frame.index.to_numpy()  # mat-io computes them in nanoseconds, which wrap round
            is_right = times[0].astype(steps["origin"].item().dtype) == steps["origin"].item()
            is_right &= frame.index.is_monotonic_increasing or frame.index.is_monotonic_decreasing
            require(is_right, "its times are outside the years 1678 to 2262")
        return frame
