"""What a law is applied to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest import SkipTest

from prpy.core.mapping import Mapping
from prpy.core.random import randreset
from prpy.core.routine import Routine
from prpy.testing.comparing import assert_same


class NotApplicable(SkipTest):
    """A law has nothing to say about a case. pytest and unittest show it as skipped."""


@dataclass(frozen=True)
class Case:
    """A routine, data that it accepts, and positional parameters.

    ``unit_free`` says that the method is free of the features' units. ``tolerance`` is how far
    outputs may move, as a share of their range, when the same data is given in another form.
    """

    routine: Routine
    data: Any
    parameters: tuple[Any, ...] = ()
    unit_free: bool = False
    tolerance: float = 1e-6

    @property
    def step(self) -> Mapping:
        return self.routine(None, *self.parameters)

    def outcome(self, compute: Callable[[], Any]) -> Any:
        """The result from a fixed seed; a trained mapping is judged by what it does."""
        state = randreset(1)
        try:
            result = compute()
            return self.data * result if isinstance(result, Mapping) else result
        finally:
            randreset(state)

    def gives_the_same(self, compute: Callable[[], Any]) -> None:
        assert_same(self.outcome(compute), self.outcome(lambda: self.data * self.step))
