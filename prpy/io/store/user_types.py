"""A user's own models, routines and functions, which ``save`` and ``load`` get as ``own``."""

import copyreg
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from prpy.core.arrays import is_frame, is_series
from prpy.core.errors import PrpyError, UsageError, described, kind_of
from prpy.io.record import NotStorableError, restore_instance

Definitions = Sequence[Callable[..., Any]] | dict[str, Callable[..., Any]]


class UserTypes:
    """Definitions by the names that they have in a file. Their code is never stored."""

    def __init__(self, given: Any) -> None:
        if isinstance(given, dict):
            pairs = list(given.items())
        else:
            listed = given if isinstance(given, list | tuple) else [given]
            pairs = [(getattr(one, "__name__", None), one) for one in listed]
        self._definitions = dict(pairs)
        for name, definition in pairs:
            if not isinstance(name, str) or not callable(definition):
                raise UsageError(
                    "own must list classes, routines and functions, or be a dict from names "
                    f"to those, but has {described(definition)}."
                )
            if name == "<lambda>" or self._definitions[name] is not definition:
                raise UsageError(
                    f"own cannot tell {name} from others of that name. Name each yourself: "
                    "own={'first': f, 'second': g}."
                )

    def fields_of(self, value: Any) -> dict[str, Any] | None:
        """What is stored of a definition or of an instance of one; None for other values."""
        for name, definition in self._definitions.items():
            if value is definition:
                return {"name": name}
            if _is_instance(value, definition) and (fields := _fields(value)) is not None:
                return {"name": name, "fields": fields}
        return None

    def is_estimator(self, stored: dict[str, Any]) -> bool:
        """Whether this record is an instance of a class with scikit-learn's interface."""
        return "fields" in stored and hasattr(self._definitions.get(stored["name"]), "get_params")

    def built_from(self, name: str, fields: dict[str, Any] | None = None) -> Any:
        """The definition with this name, or its instance with these fields."""
        if name not in self._definitions:
            argument = f"[{name}]" if name.isidentifier() else f"{{{name!r}: ...}}"
            raise PrpyError(
                f"the file needs {name!r}, which is not part of prpy. Define or import it, and "
                f"pass it as it was passed to save: load(path, own={argument})."
            )
        definition = self._definitions[name]
        return definition if fields is None else _instance(definition, name, fields)


def _is_instance(value: Any, kind: Any) -> bool:
    # By name, since a notebook defines a class anew each time that its cell runs.
    names = (type(value).__module__, type(value).__qualname__)
    return isinstance(kind, type) and names == (kind.__module__, kind.__qualname__)


def _fields(value: Any) -> dict[str, Any] | None:
    """The attributes of an instance, if they are all there is to it."""
    if dataclasses.is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    try:
        constructor, arguments, state, items, pairs = value.__reduce_ex__(2)
    except (TypeError, ValueError):
        return None
    is_bare = constructor is vars(copyreg)["__newobj__"] and len(arguments) == 1
    has_only_attributes = is_bare and items is pairs is None and hasattr(value, "__dict__")
    return (state or {}) if has_only_attributes and isinstance(state or {}, dict) else None


def _instance(kind: Any, name: str, fields: dict[str, Any]) -> Any:
    if not dataclasses.is_dataclass(kind):
        return restore_instance(kind, fields)
    declared = dataclasses.fields(kind)
    missing = dataclasses.MISSING
    needed = {one.name for one in declared if one.default is one.default_factory is missing}
    if not needed <= {*fields} <= {f.name for f in declared}:
        raise PrpyError(
            f"{name} was saved with the fields {list(fields)}, but now has "
            f"{[one.name for one in declared]}. Pass a dataclass with the saved fields, and "
            "with defaults for any others."
        )
    # The constructor sets up what is derived; the fields then get exactly their saved values.
    instance = kind(**{f.name: fields[f.name] for f in declared if f.init and f.name in fields})  # type: ignore[operator]
    for key, value in fields.items():
        object.__setattr__(instance, key, value)
    return instance


def definition_of(value: Any) -> Any:
    """What ``own`` must hold for this value to be stored, or None if nothing would do."""
    if callable(value) and hasattr(value, "__name__"):
        return value
    if not is_frame(value) and not is_series(value) and _fields(value) is not None:
        return type(value)
    return value if callable(value) else None


def not_storable(value: Any, fields: list[str]) -> NotStorableError:
    """The error for a value that was found under these fields, the outermost first."""
    definition, kind = definition_of(value), type(value).__name__
    name = getattr(definition, "__name__", "")
    what = f"an array of type {value.dtype}" if kind == "ndarray" else kind_of(value)
    if remedy := getattr(type(value), "instead_of_save", ""):
        what = repr(value)
    elif name.isidentifier():
        what, remedy = name, f"Pass own=[{name}] to both save and load."
    elif definition is not None:
        what = "a lambda" if name == "<lambda>" else what
        remedy = "Keep it in a variable f, and pass own={'f': f} to both save and load."
    elif is_frame(value):
        remedy = "Make it a dataset with prdataset."
    else:
        remedy = "Convert it to plain arrays, numbers, strings, lists or dicts."
    location = ".".join(field for field in fields if field not in ("items", "values", "fields"))
    error = NotStorableError(
        f"{what}{f' (in {location})' if location else ''} cannot be stored, since a file holds no "
        f"code and only what prpy knows. {remedy} Nothing was written."
    )
    error.culprit = value
    return error
