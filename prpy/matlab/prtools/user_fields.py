"""Reading and setting the fields of a user's mapping, with the checks that PRTools makes."""

from collections.abc import Callable

import numpy as np

from prpy.classify.decisions.costs import split_costs
from prpy.core.dataset import Dataset
from prpy.core.errors import described
from prpy.core.mapping import Mapping
from prpy.core.names import match_names
from prpy.matlab.prtools.borrowed_mappings import function_for
from prpy.matlab.prtools.user_mappings import KINDS, UserMapping, names_in
from prpy.matlab.runtime import values
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import (
    Struct,
    Value,
    as_array,
    as_cell,
    as_int,
    as_numbers,
    as_text,
    as_value,
    empty,
    is_cell,
    is_struct,
    shape_of,
)


def field_of(w: UserMapping, name: str) -> Value:
    """``w.name``, in lower case or capitals."""
    match name := name.lower() if name.isupper() else name:
        case "name":
            return w.name or empty()
        case "user":
            return empty() if w.user is None else values.copy(w.user)
        case "size":
            return np.array([w.shape], float)
        case _ if name in w.fields:
            return values.copy(w.fields[name])
    raise MatlabError(f"a mapping has no field {name!r}.")


def with_field(w: UserMapping, name: str, value: Value, *more: Value) -> UserMapping:
    """``set<name>(w, value, ...)``."""
    if (setter := _SETTERS.get(name.lower() if name.isupper() else name)) is None:
        raise MatlabError(f"a mapping has no field {name!r} to set.")
    return setter(w, values.copy(as_value(value)), *more)


def data_parts(w: UserMapping, keys: tuple[Value, ...], nargout: int) -> tuple[Value, ...]:
    """The outputs of ``getdata(w, keys{:})``."""
    data = w.fields["data"]
    if keys:
        parts = [_part(data, key) for key in keys]
    else:
        parts = list(data.ravel("F")) if is_cell(data) and nargout > 1 else [data]
    return (*map(values.copy, parts), *(empty() for _ in range(nargout - len(parts))))


def _part(data: Value, key: Value) -> Value:
    if isinstance(data, Struct):
        if not isinstance(key, str) or key not in vars(data):
            raise MatlabError(f"the data of the mapping has no field {described(key)}.")
        return vars(data)[key]
    items = as_array(data).ravel("F")
    if not 1 <= (number := as_int(key, "the number of an item")) <= len(items):
        raise MatlabError(f"the data of the mapping has no item {number}.")
    return items[number - 1]


def _with_file(w: UserMapping, name: Value) -> UserMapping:
    changed = w.replace(mapping_file=(name := as_text(name, "the name of a mapping's file")))
    changed.function = function_for(name)
    return changed


def _with_type(w: UserMapping, kind: Value) -> UserMapping:
    kind = "untrained" if 0 in shape_of(kind) else as_text(kind, "the type of a mapping")
    if kind not in KINDS:
        raise MatlabError(f"the type of a mapping is one of {', '.join(KINDS)}, not {kind!r}.")
    return w.replace(mapping_type=kind)


def _with_data(w: UserMapping, value: Value, key: Value = None) -> UserMapping:
    old = w.fields["data"]
    if isinstance(key, str):
        if not isinstance(old, Struct) and 0 not in shape_of(old):
            raise MatlabError("the data of the mapping is no struct, so it has no fields.")
        return w.replace(data=Struct(**getattr(old, "__dict__", {}) | {str(key): value}))
    if key is not None:
        if not is_cell(old) or (number := as_int(key, "the number of an item")) < 1:
            raise MatlabError("only a cell has items, and they count from 1.")
        items = [*old.ravel("F"), *(empty() for _ in range(number - old.size))]
        items[number - 1] = value
        return w.replace(data=as_cell(items, old.shape if number <= old.size else None))
    if is_struct(value) and not is_struct(old) and w.kind in ("untrained", "fixed"):
        raise MatlabError(f"the data of {w.kind} mappings is a cell of parameters, not a struct.")
    as_it_is = w.kind == "trained" or is_cell(value) or is_struct(value) or is_struct(old)
    return w.replace(data=value if as_it_is else as_cell([value]))


def _with_labels(w: UserMapping, labels: Value, outputs: Value = None) -> UserMapping:
    if 0 in shape_of(labels):
        labels = as_value(np.arange(1.0, w.size_out + 1)[:, None]) if w.size_out else empty()
    if outputs is not None:
        rows, new = as_numbers(outputs).ravel().astype(int) - 1, as_array(labels)
        labels = as_array(w.fields["labels"]).copy()
        fits = new.shape == (len(rows), labels.shape[1]) and new.dtype == labels.dtype
        if not fits or rows.min() < 0 or rows.max() >= len(labels):
            raise MatlabError("the new labels must be like the old, and one to each output chosen.")
        labels[rows] = new
    elif shape_of(labels)[0] < w.size_out:
        raise MatlabError(f"got {shape_of(labels)[0]} labels for {w.size_out} outputs.")
    return w.replace(labels=as_value(labels))


def _with_size(field: str) -> Callable[[UserMapping, Value], UserMapping]:
    def with_size(w: UserMapping, size: Value) -> UserMapping:
        numbers = as_numbers(size)
        if min(numbers.shape) > 1 or not np.all(np.isfinite(numbers) & (numbers >= 0)):
            raise MatlabError(f"{field} must be one number or a row of them, from 0.")
        return w.replace(**{field: as_value(numbers)})

    return with_size


def _with_sizes(w: UserMapping, sizes: Value) -> UserMapping:
    if (numbers := as_numbers(sizes)).size != 2:
        raise MatlabError("the size of a mapping is two numbers: its inputs and its outputs.")
    return with_field(with_field(w, "size_in", numbers.flat[0]), "size_out", numbers.flat[1])


def _with_scale(w: UserMapping, scale: Value) -> UserMapping:
    if (numbers := as_numbers(scale)).size not in (1, w.size_out) or min(numbers.shape) != 1:
        raise MatlabError("the scale must be one number, or one to each output.")
    return w.replace(scale=as_value(numbers))


def _with_conversion(w: UserMapping, conversion: Value) -> UserMapping:
    if not 0 <= (number := as_int(conversion, "out_conv")) <= 3:
        raise MatlabError(f"out_conv must be 0, 1, 2 or 3, not {number}.")
    return w.replace(out_conv=number)


def _with_cost(w: UserMapping, cost: Value, labels: Value = None) -> UserMapping:
    if w.kind != "trained":
        raise MatlabError("only a trained mapping has costs.")
    if isinstance(cost, Dataset):
        cost = cost.labelling.cost
    elif isinstance(cost, Mapping):
        cost = cost.fields["cost"] if isinstance(cost, UserMapping) else split_costs(cost)[1]
    if cost is None or 0 in shape_of(cost):
        return w.replace(cost=empty())
    cost, classes = as_numbers(cost), w.size_out
    if cost.shape not in ((classes, classes), (classes, classes + 1)):
        raise MatlabError(f"the costs must be {classes} x {classes}, or have one more column.")
    if labels is None or 0 in shape_of(labels):
        return w.replace(cost=cost)
    names = names_in(labels)
    own = match_names(w.labels, names) - 1
    if len(names) != cost.shape[1] or own.min(initial=0) < 0 or own.max(initial=0) >= classes:
        raise MatlabError("the labels must name each column of the costs, and each output.")
    order = np.r_[own, classes : len(names)]
    return w.replace(cost=cost[np.ix_(own, order)], labels=as_value(as_array(labels)[order]))


def _with_name(w: UserMapping, name: Value) -> UserMapping:
    return w.named("" if 0 in shape_of(name) else as_text(name, "the name of a mapping"))


def _with_user(w: UserMapping, user: Value) -> UserMapping:
    changed = w.replace()
    changed.user = user
    return changed


_SETTERS: dict[str, Callable[..., UserMapping]] = {
    "mapping_file": _with_file,
    "mapping_type": _with_type,
    "data": _with_data,
    "labels": _with_labels,
    "size_in": _with_size("size_in"),
    "size_out": _with_size("size_out"),
    "size": _with_sizes,
    "scale": _with_scale,
    "out_conv": _with_conversion,
    "cost": _with_cost,
    "name": _with_name,
    "user": _with_user,
}
