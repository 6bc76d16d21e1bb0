"""Routines: functions that are also mappings, with PRTools' call forms."""

import functools
import inspect
import sys
from collections.abc import Callable, Container
from typing import Any

import numpy as np

from prpy.core.arrays import is_frame, is_skipped, is_slip
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.errors import UsageError, described, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping, is_list_of_operands
from prpy.core.parameters import Parameters, flag, workers
from prpy.core.traits import Role, Traits, resolved


class Step(Mapping):
    """A routine with its parameters, waiting for data."""

    n_jobs: int | None = None  # for tuning the parameters that are 'auto'

    def __init__(self, routine: "Routine", parameters: dict[str, Any], full_output: bool) -> None:
        self.routine, self.parameters, self.full_output = routine, parameters, full_output
        traits = routine.traits
        self.kind, self.takes_lists = traits.kind, traits.takes_lists
        self.training_only = traits.training_only
        name = resolved(traits.name, parameters)
        self.name = routine.__name__ if name is None else name

    @property
    def role(self) -> Role | None:
        return resolved(self.routine.traits.role, self.parameters)

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return self.routine.traits.when_trained is not None

    @property
    def cleans(self) -> bool:
        return self.routine.traits.cleans

    def _learned(self, data: Any) -> Mapping:
        assert self.routine.traits.when_trained is not None
        with on_behalf_of(self.routine.__name__):
            return self.routine.traits.when_trained(self, any_dataset(data))

    @property
    def per_object(self) -> bool:
        return not self.full_output and resolved(self.routine.traits.per_object, self.parameters)

    def with_parameters(self, given: dict[str, Any], trusted: Container[str]) -> "Step":
        """With these instead. Its name follows them, unless that is one from ``setname``."""
        step = Step(self.routine, self.routine.signature.bind((), given, trusted), self.full_output)
        step.n_jobs = self.n_jobs
        return step.annotated_as(self).named(self.name if self.is_renamed else step.name)

    @property
    def is_renamed(self) -> bool:
        return self.name != Step(self.routine, self.parameters, False).name

    def compute(self, data: Any) -> Any:
        """Call the routine's function on data that has been checked."""
        signature, given = self.routine.signature, self.parameters
        if signature.left_open(given):
            from prpy.select.tuning import tuned_parameters  # an upward import: it cross-validates

            given = tuned_parameters(self, data)
        return self.routine.function(data, **signature.aligned(given, data))

    def _map(self, data: Any) -> Any:
        with on_behalf_of(self.routine.__name__):
            if not self.parameters or self._awaited:
                self.routine.signature.bind((), {})  # a bare name may lack a parameter
            if is_lazy(data) and self.per_object:
                return data.queued(self)
            return self.routine.traits.run(self, data)

    @property
    def _awaited(self) -> str | None:
        """The parameter that a mapping on the left has yet to fill."""
        name = self.routine.traits.preceding
        return None if name in self.parameters else name

    def _follow(self, first: Mapping) -> Any:
        if name := self._awaited:
            given = self.parameters | {name: first}
            return self.routine(full_output=self.full_output, **given).named(self.name)
        return self._map(first) if self.kind == "combiner" else super()._follow(first)

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        columns = self.routine.traits.columns
        return columns(size, labels) if columns else super()._outputs_after(size, labels)

    def __pos__(self) -> dict[str, Any]:
        return dict(self.parameters)

    def _expression(self) -> str:
        listed = ", ".join(f"{name}={_spelled(value)}" for name, value in self.parameters.items())
        return f"{self.routine.__name__}({listed})" if listed else self.routine.__name__


def _spelled(value: Any) -> str:
    if isinstance(value, Mapping):
        return value._expression()
    return described(value.tolist() if isinstance(value, np.ndarray) else value)


class Routine(Step):
    """A named routine. Its bare name is a mapping, and a call computes or sets parameters."""

    __test__ = False  # so that a user's pytest leaves testc alone
    __name__: str
    __qualname__: str

    def __init__(self, function: Callable[..., Any], traits: Traits) -> None:
        functools.update_wrapper(self, function)
        self.function, self.traits = function, traits
        self.signature = Parameters(function, skip=1)
        # What help() shows: the annotations describe the function, not these call forms.
        parameters = inspect.signature(function).parameters
        plain = [one.replace(annotation=one.empty) for one in parameters.values()]
        self.__signature__ = inspect.Signature(plain)
        self.data_name = next(iter(parameters))
        super().__init__(self, {}, full_output=False)

    def __call__(self, *args: Any, full_output: bool = False, **keywords: Any) -> Any:
        with on_behalf_of(self.__name__):
            data, args = self._split(args, keywords)
            if self.traits.shift and args:
                args = self.traits.shift(args)
            n_jobs = keywords.pop("n_jobs", None) if self.signature.is_tunable else None
            parameters = self.signature.bind(args, keywords, later=self.traits.preceding)
            step = Step(self.routine, parameters, flag(full_output, "full_output"))
            step.n_jobs = None if n_jobs is None else workers(n_jobs, "n_jobs")
        if self.name != self.routine.name:  # a copy from setname
            step.name = self.name
        if self.user is not None:
            step.user = self.user
        return step if data is None else step.__rmul__(data)

    def _split(
        self, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Any, tuple[Any, ...]]:
        """The data, if it was given, and the positional parameters."""
        if self.data_name in keywords:
            if args:
                raise UsageError(f"with {self.data_name}= the parameters need their names too.")
            data = keywords.pop(self.data_name)
            return None if is_skipped(data) else data, ()
        if not args or is_skipped(args[0]):
            return None, args[1:]
        unfilled = [name for name in self.signature.positional if name not in keywords]
        # Two inputs that are no option strings are both data, as in clusteval(labc, labt).
        two_inputs = len(args) > 1 and not isinstance(args[1], str) and not is_skipped(args[1])
        by_count = two_inputs and self.traits.data_by == "count"
        if len(args) > len(unfilled) or by_count or self._is_data(args[0]):
            return args[0], args[1:]
        return None, args

    def _is_data(self, first: Any) -> bool:
        if isinstance(first, Clustering) or is_slip(first):
            return True
        if is_list_of_operands(first):
            return self._is_data(first[0])
        if isinstance(first, Mapping):
            return self.kind == "combiner"
        if self.traits.data_by == "count":
            return False
        return isinstance(first, Dataset) or is_frame(first) or getattr(first, "ndim", 0) >= 2

    def __get__(self, instance: Any, owner: Any = None) -> "Routine":
        return self  # with this, help() and documentation tools treat it as a function

    def __copy__(self) -> "Routine":
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        return duplicate

    def __reduce__(self) -> Any:
        if self is not self.routine:
            state = None if self.user is None else {"user": self.user}
            return Mapping.named, (self.routine, self.name), state
        if getattr(sys.modules.get(self.__module__), self.__qualname__, None) is self:
            if self.__module__ != "__main__":
                return self.__qualname__
            # Workers lack the user's script. pickle finds the function under this name, and
            # cloudpickle, which joblib and Dask use, sends its code.
            self.function.__qualname__ = f"{self.__qualname__}.function"
        return Routine, (self.function, self.traits)
