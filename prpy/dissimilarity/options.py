"""The option strings of DisTools, which it takes in either case."""

from typing import Annotated, Any

from prpy.core.parameters import Check, accepts, one_of


def any_case(*options: str) -> Check:
    """A check for an option string, which gives it in lower case."""
    in_lower_case = one_of(*options)

    @accepts(*options, *map(str.upper, options))
    def check(value: Any, name: str) -> Any:
        return in_lower_case(value.lower() if isinstance(value, str) else value, name)

    return check


LeftOut = Annotated[str, any_case("loo", "all")]
