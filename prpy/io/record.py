"""How one class is taken apart into named fields, and put together again."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from prpy.core.errors import UsageError
from prpy.io.checks import CHECKER

T = TypeVar("T")


class Record:
    """A row in the table of what can be stored.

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
    """

    def __init__(
        self,
        kind: type | None,
        fields: str = "",
        take: Callable[[Any], Sequence[Any]] | None = None,
        build: Callable[..., Any] | None = None,
    ) -> None:
        self.kind, self.take, self._build = kind, take, build or kind
        self.attributes = {one.split("=")[0]: one.split("=")[-1] for one in fields.split()}

    def fields_of(self, value: Any) -> dict[str, Any]:
        """The value's fields, by their stored names."""
        if self.take:
            return dict(zip(self.attributes, self.take(value), strict=True))
        return {stored: getattr(value, name) for stored, name in self.attributes.items()}

    def built_from(self, fields: dict[str, Any]) -> Any:
        """The value with these fields, checked. One that an older file lacks gets its default."""
        assert self._build is not None
        value = self._build(**{self.attributes[stored]: field for stored, field in fields.items()})
        CHECKER.check(value)
        return value


class NotStorableError(UsageError):
    """A value that no record describes; ``culprit`` is that value."""

    culprit: Any = None


class UnknownNameError(Exception):
    """A record, field, routine, parameter or function that this release does not have."""


def known(name: str, table: dict[str, T], what: str) -> T:
    """What a name in a file stands for. This is the only way from a name to code."""
    if name not in table:
        raise UnknownNameError(f"the {what} {name!r}")
    return table[name]


def restored(kind: Any, state: dict[str, Any]) -> Any:
    """An instance with the attributes that ``__getstate__`` gave; no constructor runs."""
    value = kind.__new__(kind)
    if hasattr(value, "__setstate__"):
        value.__setstate__(dict(state))
    elif state:
        vars(value).update(state)
    return value
