"""Options that come as pairs of a name and a value."""

from collections.abc import Sequence

from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_text


def named_options(pairs: Sequence[Value], **defaults: Value) -> dict[str, Value]:
    """The options by their names in lower case. Those without a default are refused."""
    if len(pairs) % 2:
        raise MatlabError("options come in pairs of a name and a value.")
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        if (key := as_text(name, "the name of an option").lower()) not in defaults:
            raise UnsupportedError(f"the option {name!r} is not supported.")
        defaults[key] = value
    return defaults
