"""Routines: functions that are also mappings, with PRTools' call forms."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from prpy.core.arrays import is_frame, is_skipped, is_slip
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.errors import UsageError, described, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Kind, Mapping, is_list_of_operands
from prpy.core.parameters import Parameters, flag, workers

Shift = Callable[[tuple[Any, ...]], tuple[Any, ...]]
Columns = Callable[[int, np.ndarray], tuple[int, np.ndarray]]


@dataclass(frozen=True)
class Behaviour:
    """How a routine meets the rest of prpy; the decorators fill this in."""

    kind: Kind
    run: Callable[["Step", Any], Any]  # from a step and what it was given, to the result
    name: str | Callable[..., str] | None = None  # a callable gets the parameters
    shift: Shift | None = None  # puts positional parameters in their places
    # How a first argument is recognised as data: by its type, or by the count of arguments.
    data_by: Literal["type", "count"] = "type"
    takes_lists: bool = False
    classifies: bool = False
    training_only: bool = False
    # For a fixed routine: from the step and the training set, what a trained chain has instead.
    when_trained: Callable[["Step", Dataset], Mapping] | None = None
    cleans: bool = False  # then that holds after the last untrained step of the chain too
    regresses: bool = False
    # Then it takes Dask's blocks, and waits in a datafile's queue. A callable gets the parameters.
    per_object: bool | Callable[..., bool] = False
    allows_missing: bool = False  # in training; a model says so by an attribute of this name
    columns: Columns | None = None  # the number and names of the outputs, from the inputs'


class Step(Mapping):
    """A routine with its parameters, waiting for data."""

    # Gives the parameters with a value for each 'auto'. Set by prpy.select.tuning, a layer above.
    tuner: ClassVar[Callable[["Step", Dataset], dict[str, Any]]]
    n_jobs: int | None = None  # for the tuner

    def __init__(self, routine: "Routine", parameters: dict[str, Any], full_output: bool) -> None:
        self.routine, self.parameters, self.full_output = routine, parameters, full_output
        self.kind, self.takes_lists = routine.behaviour.kind, routine.behaviour.takes_lists
        self.training_only = routine.behaviour.training_only
        name = routine.behaviour.name
        if callable(name):
            name = name(**parameters)
        self.name = routine.__name__ if name is None else name

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return self.routine.behaviour.when_trained is not None

    @property
    def cleans(self) -> bool:
        return self.routine.behaviour.cleans

    def _learned(self, data: Any) -> Mapping:
        assert self.routine.behaviour.when_trained is not None
        with on_behalf_of(self.routine.__name__):
            return self.routine.behaviour.when_trained(self, any_dataset(data))

    @property
    def per_object(self) -> bool:
        declared = self.routine.behaviour.per_object
        return not self.full_output and (
            declared(**self.parameters) if callable(declared) else declared
        )

    def compute(self, data: Any) -> Any:
        """Call the routine's function on data that has been checked."""
        signature = self.routine.signature
        given = Step.tuner(self, data) if signature.left_open(self.parameters) else self.parameters
        return self.routine.function(data, **signature.aligned(given, data))

    def _map(self, data: Any) -> Any:
        with on_behalf_of(self.routine.__name__):
            if not self.parameters:
                self.routine.signature.bind((), {})  # a bare name may lack a parameter
            if is_lazy(data) and self.per_object:
                return data.queued(self)
            return self.routine.behaviour.run(self, data)

    def _follow(self, first: Mapping) -> Any:
        return self._map(first) if self.kind == "combiner" else super()._follow(first)

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        columns = self.routine.behaviour.columns
        return columns(size, labels) if columns else super()._outputs_after(size, labels)

    def __pos__(self) -> dict[str, Any]:
        return dict(self.parameters)

    def _spelling(self) -> str:
        listed = ", ".join(f"{name}={_spelled(value)}" for name, value in self.parameters.items())
        return f"{self.routine.__name__}({listed})" if listed else self.routine.__name__


def _spelled(value: Any) -> str:
    if isinstance(value, Mapping):
        return value._spelling()
    return described(value.tolist() if isinstance(value, np.ndarray) else value)


class Routine(Step):
    """A named routine. Its bare name is a mapping, and a call computes or sets parameters."""

    __test__ = False  # so that a user's pytest leaves testc alone
    __name__: str
    __qualname__: str

    def __init__(self, function: Callable[..., Any], behaviour: Behaviour) -> None:
        functools.update_wrapper(self, function)
        self.function, self.behaviour = function, behaviour
        self.signature = Parameters(function, skip=1)
        # What help() shows: the annotations describe the function, not these call forms.
        listed = inspect.signature(function).parameters
        plain = [one.replace(annotation=one.empty) for one in listed.values()]
        self.__signature__ = inspect.Signature(plain)
        self.data_name = next(iter(listed))
        super().__init__(self, {}, full_output=False)

    def __call__(self, *args: Any, full_output: bool = False, **keywords: Any) -> Any:
        with on_behalf_of(self.__name__):
            data, args = self._split(args, keywords)
            if self.behaviour.shift and args:
                args = self.behaviour.shift(args)
            n_jobs = keywords.pop("n_jobs", None) if self.signature.is_tunable else None
            parameters = self.signature.bind(args, keywords)
            step = Step(self.routine, parameters, flag(full_output, "full_output"))
            step.n_jobs = None if n_jobs is None else workers(n_jobs, "n_jobs")
        if self.name != self.routine.name:  # a copy from setname
            step.name = self.name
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
        places = [name for name in self.signature.positional if name not in keywords]
        # Two inputs that are no option strings are both data, as in clusteval(labc, labt).
        two = len(args) > 1 and not isinstance(args[1], str) and not is_skipped(args[1])
        by_count = two and self.behaviour.data_by == "count"
        if len(args) > len(places) or by_count or self._is_data(args[0]):
            return args[0], args[1:]
        return None, args

    def _is_data(self, first: Any) -> bool:
        if isinstance(first, Clustering) or is_slip(first):
            return True
        if is_list_of_operands(first):
            return self._is_data(first[0])
        if isinstance(first, Mapping):
            return self.kind == "combiner"
        if self.behaviour.data_by == "count":
            return False
        return isinstance(first, Dataset) or is_frame(first) or getattr(first, "ndim", 0) >= 2

    def __get__(self, instance: Any, owner: Any = None) -> "Routine":
        return self  # with this, help() and documentation tools treat it as a function

    def __copy__(self) -> "Routine":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> Any:
        if self is not self.routine:
            return Mapping.named, (self.routine, self.name)
        if getattr(sys.modules.get(self.__module__), self.__qualname__, None) is self:
            if self.__module__ != "__main__":
                return self.__qualname__
            # Workers lack the user's script. pickle finds the function under this name, and
            # cloudpickle, which joblib and Dask use, sends its code.
            self.function.__qualname__ = f"{self.__qualname__}.function"
        return Routine, (self.function, self.behaviour)
