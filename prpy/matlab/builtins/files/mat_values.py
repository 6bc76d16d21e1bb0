"""MATLAB's values from and to the forms in which SciPy reads and writes a MAT file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.io.matlab.limits import MAX_DEPTH, too_deep
from prpy.io.matlab.matfile import ARCHIVE, Unconverted, is_object, object_from
from prpy.io.matlab.values import (
    COMPLEX_PARTS,
    UNREADABLE,
    Fields,
    from_scipy,
    matrix_of,
    without_fields,
)
from prpy.io.matlab.writing import Converter
from prpy.io.store.save_load import to_bytes
from prpy.matlab import library
from prpy.matlab.builtins.text.characters import char, rows_of
from prpy.matlab.prtools.habits.identifiers import as_loaded, with_matlab_idents
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime import session
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import (
    String,
    Struct,
    Value,
    as_array,
    as_cell,
    as_value,
    class_of,
    empty,
    is_handle,
)

LoadObject = Callable[[Any], Any]


def _each(convert: Callable[[Any], Any], array: np.ndarray) -> np.ndarray:
    """A cell or an array of structs like this one, with what it holds converted."""
    result = np.empty(array.shape, array.dtype)
    for name in array.dtype.names or [...]:
        items = map(convert, np.asarray(array[name]).flat)
        result[name] = np.fromiter(items, object, array.size).reshape(array.shape)
    return result


@dataclass(frozen=True)
class Loader:
    """Takes the place of ``from_scipy``, which keeps neither shapes nor padding."""

    folder: Path  # where the files of a datafile are looked for

    def __call__(self, stored: Any, load_object: LoadObject = without_fields) -> Value:
        if hasattr(stored, "tocsc"):
            matrix = from_scipy(stored)
            return as_value(matrix.toarray() if matrix.dtype.kind in "bc" else matrix_of(matrix))
        classname, names = getattr(stored, "classname", None), stored.dtype.names or ()
        if classname == COMPLEX_PARTS:
            return as_value(from_scipy(stored))
        if classname or is_object(names):
            return self.objects(stored, load_object)
        if not stored.dtype.hasobject:
            return as_value(stored.astype(stored.dtype.newbyteorder("="), copy=False))
        if not names and stored.size and stored.flat[0] is None:  # a struct without fields
            return as_value(np.empty(stored.shape, []))
        return as_value(_each(lambda item: self(item, load_object), stored))

    def objects(self, stored: Any, load_object: LoadObject) -> Value:
        fields = from_scipy(stored, load_object)
        classname = (getattr(stored, "classname", None) or "").rpartition(":")[2]
        if classname == "string" and isinstance(fields, str):
            return String(fields)
        if not isinstance(fields, Fields):
            raise UnsupportedError(f"it holds a MATLAB {classname} array, which is not supported.")
        if classname == "function_handle":
            if fields["function"].startswith("@"):
                raise UnsupportedError("it holds an anonymous function, which cannot be loaded.")
            return library.attribute("str2func")(fields["function"])
        if isinstance(name := fields.get("mapping_file"), str):
            function = session.find_function(name)
            if function and function is not library.find(name):
                parts = {key: self(stored[key].item(), load_object) for key in fields}
                return _user_mapping(function, parts)
        value = object_from(fields, "it", self.folder)
        if isinstance(value, Unconverted):
            known = is_object(tuple(fields)) or fields.classname == UNREADABLE
            raise UnsupportedError(value.reason if known else f"it holds a MATLAB {classname}.")
        if isinstance(value, Dataset):
            return as_loaded(value)
        return String(value) if isinstance(value, str) else as_value(value)


def _user_mapping(function: Callable[..., Any], parts: dict[str, Value]) -> UserMapping:
    known = parts.keys() & UserMapping(None).fields.keys()
    w = UserMapping(function, **{key: parts[key] for key in known})
    w.user = parts.get("user")
    return w.named(parts["name"]) if isinstance(parts.get("name"), str) else w


class Saver(Converter):
    """Writes what MATLAB reads. What has no such form goes in as a file of prpy's ``save``."""

    in_dataset = False  # whose fields are Python's values

    def convert(self, value: Any, depth: int = 0) -> Any:
        if self.in_dataset:
            return super().convert(value, depth)
        if depth > MAX_DEPTH:
            raise too_deep("it")
        value = as_value(value)
        if isinstance(value, UserMapping):
            return self.user_mapping(value, depth)
        if isinstance(value, Dataset):
            return self.any_dataset(with_matlab_idents(value), depth)
        if isinstance(value, Mapping | String):
            return self.archived(str(value) if isinstance(value, str) else value)
        if isinstance(value, Struct) and not vars(value):
            return {}
        if is_handle(value):
            raise UnsupportedError(f"the function handle {char(value)} cannot be saved.")
        if not isinstance(value, np.ndarray | np.generic | int | float | complex | str | Struct):
            raise UnsupportedError(f"a {class_of(value)} cannot be saved.")
        array = as_array(value)
        self.add_size(array.nbytes)
        if array.dtype.kind == "U" and array.shape != (0, 0):
            is_plain = array.ndim == 2 and array.size and array.view(np.uint32).all()
            return np.array(rows_of(array)) if is_plain else self.archived(array)
        if array.dtype.hasobject:
            return _each(lambda item: self.convert(item, depth + 1), array)
        return array

    def any_dataset(self, a: Dataset, depth: int) -> Any:
        if a.is_lazy:
            raise UnsupportedError("a datafile cannot be saved. Save prdataset(a) instead.")
        if a.data.dtype != np.float64:
            return self.archived(a)
        self.in_dataset = True
        try:
            return self.dataset(a, depth)
        except PrpyError:  # such as a mapping in its user field
            return self.archived(a)
        finally:
            self.in_dataset = False

    def user_mapping(self, w: UserMapping, depth: int) -> Any:
        from scipy.io.matlab import MatlabObject

        user = empty() if w.user is None else w.user
        fields = Struct(**w.fields, name=w.name or empty(), user=user, version=as_cell([]))
        return MatlabObject(self.convert(fields, depth), "prmapping")

    def archived(self, value: Any) -> Any:
        try:
            data = to_bytes(value)
        except PrpyError as error:
            raise UnsupportedError(error.args[0]) from None
        self.add_size(len(data))
        return {ARCHIVE: np.frombuffer(data, np.uint8)[None]}
