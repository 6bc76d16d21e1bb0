"""``@stored``: a class declares the name and the fields under which ``save`` keeps it.

Those names never change, so classes may move or be renamed freely. docs/format.md says what to
do when their fields change.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T", bound=type)
_FIELD = re.compile(r"(?:(-?\d)<=)?(\w+)(?:\[(.*)\]|\((.*)\))(?:<(.+))?")


class Record:
    """How the values of one class are taken apart into named fields, and put together again.

    Parameters
    ----------
    kind : class, or None for values that are not recognised by their class
    fields : str
        The names in the file, which never change. They are the names of the attributes and of
        the constructor's parameters too; after renaming those, write ``stored=renamed``.
    take : callable, optional
        From a value to its fields in that order, if they are not its attributes.
    build : callable, optional
        What gets the fields by name, if not the class.
    optional : str
        The fields that are left out while they are None, so that earlier releases can read it.
    """

    def __init__(
        self,
        kind: type | None,
        fields: str = "",
        take: Callable[[Any], Sequence[Any]] | None = None,
        build: Callable[..., Any] | None = None,
        optional: str = "",
    ) -> None:
        self.kind, self.take, self._build = kind, take, build or kind
        self.attributes = {one.split("=")[0]: one.split("=")[-1] for one in fields.split()}
        self._optional = optional.split()

    def fields_of(self, value: Any) -> dict[str, Any]:
        """The value's fields, by their stored names."""
        if self.take:
            return dict(zip(self.attributes, self.take(value), strict=True))
        fields = {key: getattr(value, name) for key, name in self.attributes.items()}
        return {k: one for k, one in fields.items() if one is not None or k not in self._optional}

    def built_from(self, fields: dict[str, Any]) -> Any:
        """The value with these fields. One that an older file lacks gets its default."""
        assert self._build is not None
        return self._build(**{self.attributes[name]: field for name, field in fields.items()})


class Shapes:
    """What the fields of one class must be like. A field that is None is passed over.

    Compiled code follows indices without looking, and NumPy reads a negative one from the end. So
    a class that holds indices, or whose arrays reach compiled code, must declare its shapes.

    Parameters
    ----------
    fields : str
        Declarations, between spaces. ``objects[m,K]`` is an array of numbers, whose lengths equal
        those of the same name; ``K+1`` is one more, and a final ``...`` allows further axes.
        With a final ``?``, one number may stand for all.
        ``rows[n]<m`` holds whole numbers from 0 to m - 1, and ``1<=k[]<m`` is one from 1.
        ``trees(K,C)`` is a model, or a tuple of them, with so many inputs and outputs; ``_`` is
        any number. K and C are the inputs and outputs of the value itself.
    holds : callable, optional
        What else must be true of the value, once its fields are as declared.
    """

    def __init__(self, fields: str, holds: Callable[[Any], Any] | None = None) -> None:
        self.fields = [_FIELD.findall(field)[0] + ("(" in field,) for field in fields.split()]
        self.holds = holds


RECORDS: dict[str, Record] = {}  # all that a file can hold, by its stored name
RECORD_NAMES: dict[type | None, str] = {}
SHAPES: dict[type, Shapes] = {}  # a subclass has those of its base


def register(records: dict[str, Record]) -> None:
    """Add to what can be stored."""
    if taken := RECORDS.keys() & records.keys():
        raise ValueError(f"the stored names {sorted(taken)} are in use. Choose others.")
    RECORDS.update(records)
    RECORD_NAMES.update({record.kind: name for name, record in records.items()})


def stored(
    name: str,
    fields: str = "",
    *,
    shapes: str = "",
    holds: Callable[[Any], Any] | None = None,
    take: Callable[[Any], Sequence[Any]] | None = None,
    build: Callable[..., Any] | None = None,
) -> Callable[[T], T]:
    """Let files hold a class under this name. The rest is as for ``Record`` and ``Shapes``."""

    def declare(kind: T) -> T:
        register({name: Record(kind, fields, take, build)})
        if shapes or holds:
            SHAPES[kind] = Shapes(shapes, holds)
        return kind

    return declare


def within(indices: Any, end: int | None, start: int = 0) -> bool:
    """Whether these are whole numbers in ``range(start, end)``."""
    indices = np.asarray(indices)
    if indices.dtype.kind not in "iu":
        return False
    return not indices.size or bool(start <= indices.min() and (end is None or indices.max() < end))
