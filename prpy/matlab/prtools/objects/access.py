"""Subscripts and fields of datasets and mappings, and the functions that get and set those."""

from typing import Any

from prpy import matlab as ml
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.matlab.prtools import user_fields
from prpy.matlab.prtools.conversion import labels_to_prpy
from prpy.matlab.prtools.objects import dataset_indexing
from prpy.matlab.prtools.objects.dataset_fields import as_struct, dataset_field, with_dataset_field
from prpy.matlab.prtools.objects.dataset_indexing import EVERYTHING, named_columns, positions
from prpy.matlab.prtools.objects.mapping_fields import (
    mapping_data,
    mapping_field,
    with_mapping_data,
    with_mapping_field,
)
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime.calls import METHODS, builtin, call, method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import (
    OBJECTS,
    Struct,
    Value,
    as_text,
    as_value,
    class_of,
    empty,
    is_cell,
    shape_of,
)

_MAPPING_FIELDS = "mapping_file mapping_type data labels size_in size_out cost name user"
_UNKNOWN_SIZE = 2**53


def _index(a: Value, *subscripts: Value, nargout: int = 1) -> Value:
    if isinstance(a, Dataset):
        return dataset_indexing.select(a, *subscripts)
    if len(subscripts) == 1 and isinstance(subscripts[0], Dataset):
        return ml.mtimes(subscripts[0], a, nargout=nargout)
    if a.kind == "untrained":
        function = a.function if isinstance(a, UserMapping) else None
        function = function or getattr(ml, _routine_of(a))
        return call(function, *subscripts, nargout=nargout)
    if len(subscripts) != 2:
        raise MatlabError("a mapping takes two subscripts, as in w(:,3).")
    if any(0 in shape_of(one) for one in subscripts):
        return empty()
    rows = positions(subscripts[0], a.size_in or _UNKNOWN_SIZE, "input")
    columns = named_columns(as_value(subscripts[1]), a.labels, "output")
    columns = positions(columns, a.size_out or _UNKNOWN_SIZE, "output")
    return a if rows is columns is EVERYTHING else a[rows, columns]


def _routine_of(w: Mapping) -> str:
    if (name := mapping_field(w, "mapping_file")) in ("sequential", "stacked", "parallel"):
        raise MatlabError("an untrained mapping has no outputs to select. Train it first.")
    return name


def _content(w: Value, *subscripts: Value) -> Value:
    if not isinstance(w, Mapping) or not is_cell(data := mapping_data(w)):
        raise MatlabError(f"this {class_of(w)} has no cells. Its numbers or its data are +a.")
    return ml.content(data, *subscripts)


def _field(a: Value, name: str) -> Value:
    return dataset_field(a, name) if isinstance(a, Dataset) else mapping_field(a, name)


def _assign(a: Value, step: Any, value: Value) -> Value:
    value = as_value(value)
    if isinstance(step, str):
        return (with_dataset_field if isinstance(a, Dataset) else with_mapping_field)(
            a, step, value
        )
    return dataset_indexing.assign(_subscripted(a, step), step, value)


def _delete_at(a: Value, step: Any) -> Value:
    return dataset_indexing.delete(_subscripted(a, step), step)


def _subscripted(a: Value, step: Any) -> Dataset:
    if not isinstance(a, Dataset) or type(step) is not list:
        raise MatlabError(f"a {class_of(a)} cannot be assigned into in this way.")
    return a


METHODS.update(index=_index, content=_content, field=_field, assign=_assign, delete_at=_delete_at)


@method("get")
def _get(a: Value, *names: Value) -> Any:
    if not isinstance(a, OBJECTS):
        return NotImplemented
    return tuple(_field(a, as_text(name, "the name of a field")) for name in names) or None


@method("set")
def _set(a: Value, *pairs: Value) -> Value:
    if not isinstance(a, OBJECTS):
        return NotImplemented
    if len(pairs) % 2:
        raise MatlabError("each name of a field needs a value.")
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        field = as_text(name, "the name of a field").lower()
        is_checked = isinstance(a, Dataset) and field in ("nlab", "user")
        a = getattr(ml, f"set{field}")(a, value) if is_checked else _assign(a, field, value)
    return a


@method("struct")
def _struct(*args: Value) -> Value:
    if len(args) > 1:
        return NotImplemented
    if isinstance(a := args[0], Dataset):
        return as_struct(a)
    names = [*a.fields, "name", "user"] if isinstance(a, UserMapping) else _MAPPING_FIELDS.split()
    return Struct(**{name: mapping_field(a, name) for name in names})


@builtin()
def getdata(a: Value, *keys: Value, nargout: int = 1) -> tuple[Value, ...]:
    """Of a dataset the numbers, class numbers and identifiers; of a mapping parts of its data."""
    if isinstance(a, Mapping):
        holder = a if isinstance(a, UserMapping) else UserMapping(None, data=mapping_data(a))
        return user_fields.data_parts(holder, keys, nargout)
    if not isinstance(a, Dataset):
        raise MatlabError(f"a dataset or a mapping is needed, not a {class_of(a)}.")
    if keys:
        a = dataset_indexing.select(a, ml.findnlab(a, *keys), ":")
    if nargout < 2:
        return (+a,)
    return +a, ml.getnlab(a), ml.getident(a) if keys else dataset_field(a, "ident")


@builtin()
def setdata(a: Value, data: Value, key: Value = None) -> Value:
    """The third argument names a dataset's features, or picks a part of a mapping's data."""
    if isinstance(a, Mapping):
        return with_mapping_data(a, data, key)
    if not isinstance(a, Dataset):
        return data  # so that a mapping gives a matrix for a matrix
    b = dataset_indexing.with_data(a, data)
    if key is None or 0 in shape_of(key):
        return b
    return b.with_featlab(labels_to_prpy(key)[: b.shape[1]]).replace(featdom=())
