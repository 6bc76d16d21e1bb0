"""PRTools' routines for writing a mapping, and for reading its arguments."""

import sys

import numpy as np

from prpy.core.chains import Sequential
from prpy.core.composites import parallel, stacked
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.matlab.prtools.user_fields import with_field
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import builtin, call
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    Value,
    as_cell,
    as_int,
    as_numbers,
    as_text,
    class_of,
    empty,
    is_cell,
    is_struct,
    shape_of,
)

_FIELDS = ("mapping_file", "mapping_type", "data", "labels", "size_in", "size_out")


def library_call(name: str, *arguments: Value, nargout: int = 1) -> Value:
    """Call a built-in or one of PRTools' routines."""
    from prpy.matlab.library import find  # which imports this module

    return find(name)(*arguments, nargout=nargout)  # type: ignore[misc]


def is_empty(value: Value) -> bool:
    """MATLAB's ``isempty``."""
    if isinstance(value, Mapping):
        return isinstance(value, UserMapping) and not value.routine
    return len(value) == 0 if isinstance(value, Dataset) else 0 in shape_of(value)


def _items(cell: Value) -> list[Value]:
    return list(cell.ravel("F")) if is_cell(cell) else [cell]


@builtin("prmapping", "mapping")
def prmapping(*arguments: Value) -> Mapping:
    if not arguments or is_empty(arguments[0]):
        return UserMapping(None, mapping_type="fixed")
    if isinstance(arguments[0], Mapping) and len(arguments) == 1:
        return arguments[0]
    if is_struct(arguments[0]):
        raise UnsupportedError("a mapping cannot be made from a struct. Pass its fields.")
    given = list(arguments)
    if len(given) == 2 and not isinstance(given[1], str):
        given.insert(1, "untrained")
    count = next((n for n in (4, 5) if n < len(given) and isinstance(given[n], str)), 6)
    fields, pairs = dict(zip(_FIELDS, given[:count], strict=False)), given[count:]
    if "size_in" in fields:
        fields.setdefault("size_out", shape_of(fields["labels"])[0])
    if len(pairs) % 2:
        raise MatlabError("each name of a field needs a value.")
    w = UserMapping(None)
    for name, value in (*fields.items(), *zip(pairs[::2], pairs[1::2], strict=True)):
        w = with_field(w, as_text(name, "the name of a field"), value)
    return _composite(w) or w


def _composite(w: UserMapping) -> Mapping | None:
    """prpy's own chain or stack, if that is what the fields describe."""
    parts = _items(w.fields["data"])
    if not parts or not all(isinstance(part, Mapping) for part in parts):
        return None
    build = {"sequential": Sequential, "stacked": stacked, "parallel": parallel}.get(w.routine)
    return build(parts) if build else None  # type: ignore[operator]


def _calling_files() -> list[str]:
    """The names of the converted files whose functions are running, the innermost first."""
    names, frame = [], sys._getframe(1)
    while frame := frame.f_back:  # type: ignore[assignment]
        if "ml" in frame.f_globals and frame.f_code.co_name != "<module>":
            names.append(session.source_of(frame.f_globals.get("__file__", "none")).stem)
    return names


def _own_file() -> str:
    if not (names := _calling_files()):
        raise MatlabError("it must be called in the function that is the mapping.")
    return names[0]


@builtin()
def callername() -> Value:
    return names[1] if len(names := _calling_files()) > 1 else empty()


@builtin()
def define_mapping(
    argin: Value = None, kind: Value = "untrained", name: Value = "", *printed: Value
) -> Mapping:
    file, parameters = _own_file(), [] if argin is None else _items(argin)[1:]
    w = prmapping(file, kind, as_cell(parameters, None if parameters else (0, 0)))
    name = file if is_empty(name) else name
    return w.named(as_text(library_call("sprintf", name, *printed) if printed else name, "a name"))


def _trained(a: Value, data: Value, outputs: int) -> Mapping:
    file = _own_file()
    untrained = call(session.find_function(file))  # type: ignore[arg-type]
    labels = library_call("getlablist", a) if isinstance(a, Dataset) else empty()
    return prmapping(file, "trained", data, labels, shape_of(a)[1], outputs).named(untrained.name)


@builtin()
def trained_classifier(a: Value, data: Value = None) -> Mapping:
    if not isinstance(a, Dataset):
        raise MatlabError(f"the training set must be a dataset, not a {class_of(a)}.")
    return trained_mapping(a, data)


@builtin()
def trained_mapping(a: Value, data: Value = None, outputs: Value = 0) -> Mapping:
    stated = 0 if is_empty(outputs) else as_int(outputs, "the number of outputs")
    default = len(a.lablist) if isinstance(a, Dataset) else 1
    return _trained(a, empty() if data is None else data, stated or default)


@builtin()
def mapping_task(argin: Value, task: Value) -> bool:
    first, second = [*_items(argin), None, None][:2]
    is_data = first is not None and class_of(first) in ("double", "prdataset", "prdatafile")
    match as_text(task, "the task").lower().replace("_", "").replace(" ", ""):
        case "definition":
            return first is None or is_empty(first)
        case "fixedexecution":
            return is_data and not isinstance(second, Mapping)
        case "training":
            return is_data and (not isinstance(second, Mapping) or second.kind == "untrained")
        case "execution" | "trainedexecution":
            return is_data and isinstance(second, Mapping)
        case "combiner":
            return isinstance(first, Mapping)
    raise MatlabError(f"there is no task {task!r}. Use 'definition', 'training' or 'execution'.")


@builtin()
def setdefaults(given: Value, *defaults: Value, nargout: int = 1) -> Value:
    items = _items(given)
    count = max(nargout, len(items), len(defaults))
    items += [empty()] * (count - len(items))
    defaults += (empty(),) * (count - len(defaults))
    filled = [new if is_empty(old) else old for old, new in zip(items, defaults, strict=True)]
    return as_cell(filled) if nargout <= 1 and count > 1 else tuple(filled)


@builtin()
def shiftargin(argin: Value, kinds: Value = True, position: Value = 1) -> Value:
    items, number = _items(argin), as_int(position, "the position")
    if len(items) < number or is_empty(first := items[number - 1]):
        return argin
    if len(items) > 1 and isinstance(items[1], Mapping) and items[1].kind == "trained":
        return argin
    shifts = any(_is_of_kind(first, kind, len(items) <= number) for kind in _items(kinds))
    return as_cell([empty(), *items]) if shifts else argin


def _is_of_kind(value: Value, kind: Value, is_last: bool) -> bool:
    if isinstance(kind, bool):
        return kind
    match kind := as_text(kind, "the type"):
        case "last":
            return is_last
        case "scalar" | "vector":
            if not library_call("isa", value, "numeric"):
                return False
            return shape_of(value) == (1, 1 if kind == "scalar" else shape_of(value)[1])
        case "integer":
            if class_of(value) != "double":
                return False
            return np.array_equal(numbers := as_numbers(value), numbers.round())
    return bool(library_call("isa", value, kind))
