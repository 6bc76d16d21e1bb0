"""The checks for parameters that are mappings."""

from typing import Annotated, Any

from prpy.core.arithmetic import are_mappings
from prpy.core.arrays import refuse_estimators, refuse_slips
from prpy.core.errors import UsageError, described
from prpy.core.mapping import Mapping


def applicable(value: Any, name: str) -> Any:
    if are_mappings(value):
        return [applicable(item, name) for item in value]
    refuse_slips(value)
    if not isinstance(value, Mapping):
        raise UsageError(f"{name} must be a trained mapping, but got {described(value)}.")
    if value.kind == "untrained":
        spelling = value._expression()
        raise UsageError(
            f"{name} must be a trained mapping, but {spelling} is untrained. "
            f"Train it first: w = a * ({spelling})."
        )
    return value


def _one_applicable(value: Any, name: str) -> Mapping:
    if are_mappings(value):
        raise UsageError(f"{name} must be one trained mapping, but got a list. Pass each in turn.")
    return applicable(value, name)


def untrained(value: Any, name: str) -> Mapping:
    """The check for one untrained mapping."""
    refuse_estimators(value)
    if not isinstance(value, Mapping):
        raise UsageError(
            f"{name} must be an untrained mapping, such as ldc or knnc(3), but got "
            f"{described(value)}. The data comes first."
        )
    if value.kind != "untrained":
        raise UsageError(
            f"{name} must be untrained, since it is trained anew on each part of the data, but "
            f"got {value!r}. Pass ldc, not ldc(a)."
        )
    return value


Untrained = Annotated[Mapping, untrained]
TrainedMapping = Annotated[Mapping, _one_applicable]
TrainedMappings = Annotated[Any, applicable]  # a trained mapping, or a list of them
