"""Serialization: from a value to its JSON description and a list of arrays, and back.

JSON's own values and lists stand for themselves. All else is an object whose key "$" names a
record, and whose other keys are that record's fields.
"""

import copy
import math
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.core.routine import Routine
from prpy.core.stored import RECORD_NAMES, RECORDS, register
from prpy.core.values import LazyConfidences
from prpy.images.filters import filtim
from prpy.images.stacks import TaggedImages
from prpy.io.record import DamageError, UnknownNameError, look_up
from prpy.io.store.archive import Archive, is_plain, member_name
from prpy.io.store.checks import check_shapes
from prpy.io.store.core_records import CORE_RECORDS, routine_names
from prpy.io.store.plain_records import PLAIN_RECORDS, plain_record_name
from prpy.io.store.sklearn.records import ESTIMATOR_RECORDS, SKLEARN_RECORDS, sklearn_record_name
from prpy.io.store.sklearn.unusable import UnusableEstimator, reason_for
from prpy.io.store.user_types import UserTypes, not_storable
from prpy.transform.function_transformer import filtm, mapm

MAX_DEPTH = 100  # lists and records inside each other
_JSON_TYPES = frozenset([type(None), bool, int, str])
_ATTRIBUTES = "$attributes"
_SETTABLE = ("name", "size_in", "size_out", "labels_in", "labels")  # which every mapping has

register(PLAIN_RECORDS | CORE_RECORDS | SKLEARN_RECORDS)


def _build(name: str, fields: dict[str, Any]) -> Any:
    value = RECORDS[name].built_from(fields)
    check_shapes(value)
    return value


def too_deep() -> PrpyError:
    """The error for nesting past the limit."""
    return PrpyError(
        f"lists and records are nested more than {MAX_DEPTH} deep, or contain themselves. "
        "Store the parts side by side, in one list or dict."
    )


def _takes_command(value: Any) -> bool:
    """Whether this routine, if it were called, would look up a NumPy function by any name."""
    return isinstance(value, Routine) and value.routine in (mapm, filtm, filtim)


class Serializer:
    """Turns a value into JSON, and collects its ``arrays``."""

    def __init__(self, own: UserTypes) -> None:
        self._own = own
        self.arrays: list[np.ndarray] = []
        self._indices: dict[int, int] = {}
        self._path: list[str | int] = []

    def serialize(self, value: Any) -> Any:
        kind = type(value)
        if kind in _JSON_TYPES or (kind is float and math.isfinite(value)):
            return value
        if len(self._path) >= MAX_DEPTH:
            raise too_deep()
        if kind is list:
            return [self._serialize_field(index, item) for index, item in enumerate(value)]
        if kind in (np.ndarray, np.memmap, TaggedImages) and is_plain(value.dtype):
            index = self._indices.setdefault(id(value), len(self.arrays))
            if index == len(self.arrays):
                self.arrays.append(value)
            return {"$": "array", "member": member_name(index)}
        name, fields = self._to_record(value)
        return {"$": name} | {key: self._serialize_field(key, fields[key]) for key in fields}

    def _serialize_field(self, key: str | int, value: Any) -> Any:
        self._path.append(key)
        description = self.serialize(value)
        self._path.pop()
        return description

    def _to_record(self, value: Any) -> tuple[str, dict[str, Any]]:
        if isinstance(value, UnusableEstimator):
            return value.record, value.fields
        value = value.loaded() if isinstance(value, Dataset) else value  # a datafile
        original = value.routine if isinstance(value, Routine) else value
        if isinstance(value, Routine):
            name = "routine" if original in routine_names() else None
            if _takes_command(value) and self._path[-1:] != ["routine"]:
                raise PrpyError(f"{value.__name__} cannot be stored without its command. Give one.")
        elif isinstance(value, LazyConfidences):
            name = "confidences"
        else:
            name = RECORD_NAMES.get(type(value))
        if name is None and (own := self._own.fields_of(original)):
            return "own", own | _changed_attributes(value, original)
        if not (name := name or sklearn_record_name(value) or plain_record_name(value)):
            raise not_storable(original, [key for key in self._path if isinstance(key, str)])
        fields = RECORDS[name].fields_of(value)
        try:  # what would not load is refused now, while the value still exists
            built = _build(name, fields)
        except (DamageError, UnknownNameError) as error:
            raise PrpyError(f"this {name} would not load again: {error}. Make it anew.") from None
        return name, fields | _changed_attributes(value, built)


def _changed_attributes(value: Any, built: Any) -> dict[str, Any]:
    """What was set on a mapping after it was built: a name, or outputs such as ``pars``."""
    if not isinstance(value, Mapping):
        return {}
    added = {key: item for key, item in vars(value).items() if _is_extra_attribute(key, built)}
    for key in _SETTABLE:
        if not np.array_equal(getattr(value, key), getattr(built, key)):
            added[key] = getattr(value, key)
    return {_ATTRIBUTES: added} if added else {}


def _is_extra_attribute(key: str, mapping: Mapping) -> bool:
    if key == "user":
        return True
    return not (key.startswith("_") or key in vars(mapping) or hasattr(type(mapping), key))


class Deserializer:
    """Turns JSON back into a value, and collects the ``unusable`` estimators."""

    def __init__(self, archive: Archive, own: UserTypes) -> None:
        self._archive, self._own = archive, own
        self.unusable: list[UnusableEstimator] = []

    def deserialize(self, node: Any, depth: int = 0, *, of_step: bool = False) -> Any:
        if type(node) not in (list, dict):
            return node
        if depth >= MAX_DEPTH:
            raise too_deep()
        if type(node) is list:
            return [self.deserialize(item, depth + 1) for item in node]
        name = node["$"]
        if name == "array":
            return self._archive.array(node["member"])
        if name != "own":
            _check_names(name, node)
        n_unusable_before = len(self.unusable)
        fields = {
            key: self.deserialize(field, depth + 1, of_step=(name, key) == ("step", "routine"))
            for key, field in node.items()
            if key != "$"
        }
        if name in ESTIMATOR_RECORDS or (name == "own" and self._own.is_estimator(fields)):
            return self._build_estimator(name, fields, n_unusable_before)
        attributes = fields.pop(_ATTRIBUTES, None)
        value = self._build(name, fields)
        if _takes_command(value) and not of_step:
            raise DamageError(f"it holds {value.__name__} without a command")
        return _with_attributes(value, attributes) if attributes else value

    def _build(self, name: str, fields: dict[str, Any]) -> Any:
        return self._own.built_from(**fields) if name == "own" else _build(name, fields)

    def _build_estimator(self, name: str, fields: dict[str, Any], n_unusable_before: int) -> Any:
        """An estimator or a part of one. With an unusable part, the whole is unusable."""
        if parts := self.unusable[n_unusable_before:]:
            reason = parts[0].reason
        else:
            try:
                return self._build(name, fields)
            except (MemoryError, Warning):
                raise
            except Exception as error:  # another library's code runs here
                reason = reason_for(error)
        self.unusable[n_unusable_before:] = [UnusableEstimator(reason, name, fields)]
        return self.unusable[-1]


def _check_names(name: str, node: dict[str, Any]) -> None:
    record = look_up(name, RECORDS, "record")
    if unknown := node.keys() - record.attributes.keys() - {"$", _ATTRIBUTES}:
        raise UnknownNameError(f"the field {min(unknown)!r} of the record {name!r}")


def _with_attributes(mapping: Any, attributes: dict[str, Any]) -> Mapping:
    if not isinstance(mapping, Mapping) or not all(
        key in _SETTABLE or _is_extra_attribute(key, mapping) for key in attributes
    ):
        raise DamageError("it sets attributes that cannot be set")
    copied = copy.copy(mapping)
    vars(copied).update(attributes)
    return copied
