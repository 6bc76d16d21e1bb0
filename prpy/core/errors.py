"""The errors that prpy raises, each under the name of the routine that was called."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

task_name: ContextVar[str] = ContextVar("task_name", default="")  # the routine that is running


class PrpyError(ValueError):
    """Input that a routine cannot use. The message gives the cause and the remedy."""

    routine: str | None = None

    def __str__(self) -> str:
        message = super().__str__()
        return f"{self.routine}: {message}" if self.routine else message


class UsageError(PrpyError, TypeError):
    """The wrong kind of thing in this place, such as a line that only MATLAB reads rightly."""


class UndefinedError(UsageError, AttributeError):
    """A property that this mapping does not have, such as the transpose of ``ldc``."""


class RangeError(PrpyError, IndexError):
    """An index that points outside the data."""


class TooLargeError(PrpyError, MemoryError):
    """Work for which the system refused the memory."""


@contextmanager
def on_behalf_of(routine: str, *, helping: bool = False) -> Iterator[None]:
    """Put the routine's name on the errors and progress bars that arise inside.

    One that is only ``helping`` leaves the credit to a routine that called it.
    """
    routine = (task_name.get() if helping else "") or routine
    token = task_name.set(routine)
    try:
        yield
    except PrpyError as error:
        error.routine = error.routine or routine
        raise
    except MemoryError as error:
        refusal = TooLargeError(
            f"there is not enough memory ({str(error) or 'size unknown'}). Use fewer objects, "
            "features or classes, or apply a trained mapping to the data in parts."
        )
        refusal.routine = routine
        raise refusal from error
    finally:
        task_name.reset(token)


def counted(count: int, noun: str) -> str:
    """A count with its noun: '1 object', '3 classes'."""
    return f"{count} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names for a message."""
    shown = ", ".join(repr(str(name)) for name in names[:most]) or "none"
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")


def kind_of(value: object) -> str:
    """The name of a value's type, with its article."""
    name = "array" if type(value).__name__ == "ndarray" else type(value).__name__
    return f"{'an' if name[0] in 'AEIOaeio' else 'a'} {name}"


def described(value: object) -> str:
    """A value in a few words, for a message."""
    if isinstance(shape := getattr(value, "shape", None), tuple) and shape:
        if hasattr(type(value), "_map"):
            return repr(value)
        return f"{kind_of(value)} of size {' x '.join(map(str, shape))}"
    text = repr(value.item() if shape == () and hasattr(value, "item") else value)
    return text if len(text) <= 50 else f"{text[:46]} ..."
