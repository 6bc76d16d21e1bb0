"""The mapping that ``prmapping`` makes: PRTools' fields, and the .m function that they name."""

import copy
import math
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Self

import numpy as np

from prpy.classify.decisions.labels import classc
from prpy.core.arrays import frozen, is_frame
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.errors import counted, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, are_words
from prpy.core.traits import Kind
from prpy.core.values import NegatedCosts
from prpy.matlab.prtools.conversion import labels_to_prpy, to_matlab
from prpy.matlab.prtools.outputs import mapped
from prpy.matlab.runtime import session, values
from prpy.matlab.runtime.calls import Function, call
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, as_value, empty, is_cell, shape_of
from prpy.oneclass.threshold import lower_threshold
from prpy.transform.sigmoid import sigm

SIGMOID, NORMALISED = 1, 2  # the bits of out_conv
NO_DATAFILE = "prtools:nodatafile"  # identifies the error that puts a mapping in a datafile's queue
KINDS: dict[str, Kind] = {
    "untrained": "untrained",
    "trained": "trained",
    "fixed": "fixed",
    "fixed_cell": "fixed",
    "generator": "fixed",
    "combiner": "combiner",
}


class UserMapping(Mapping):
    """Runs a MATLAB function as PRTools' ``prmap`` would.

    ``fields`` has PRTools' fields as MATLAB's values. The attributes of a ``Mapping`` follow them.
    """

    instead_of_save = "It runs a .m file: pickle it, or save it from a script."

    def __init__(self, function: Function | None, **fields: Value) -> None:
        self.function = function
        self.fields: dict[str, Value] = {
            "mapping_file": empty(),
            "mapping_type": "untrained",
            "data": np.empty((0, 0), object),
            "labels": empty(),
            "size_in": 0,
            "size_out": 0,
            "scale": 1,
            "out_conv": 0,
            "cost": empty(),
        }
        self._update(fields)

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        return duplicate

    def __getstate__(self) -> dict[str, Any]:
        """Code that was converted in memory is converted again, from its file."""
        file = getattr(self.function, "__globals__", {}).get("__file__")
        if not isinstance(file, session.ModuleFile):
            return vars(self)
        assert self.function is not None
        return vars(self) | {"function": (file.session, file.source, self.function.__name__)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if isinstance(place := state["function"], tuple):
            its_session, source, name = place
            self.function = getattr(its_session.loader.module(source), name)

    def _update(self, fields: dict[str, Value]) -> None:
        self.fields = self.fields | fields
        self.fields["out_conv"] = int(self.fields["out_conv"])
        self.kind = KINDS[self.fields["mapping_type"]]
        self.takes_lists = self.fields["mapping_type"] == "fixed_cell"
        self.size_in, self.size_out = (
            math.prod(self.image_size(n)) for n in ("size_in", "size_out")
        )
        self.guesses_outputs = self.kind == "fixed" and not self.size_out
        if "labels" in fields:
            self.labels = frozen(names_in(fields["labels"]))

    def replace(self, **fields: Value) -> Self:
        """A copy with other fields, which are not checked."""
        changed = copy.copy(self)
        changed._update(fields)
        return changed

    def image_size(self, field: str) -> tuple[int, ...]:
        """The field size_in or size_out, which for images has several numbers."""
        size = self.fields[field]
        return tuple(map(int, size.flat if isinstance(size, np.ndarray) else [size])) or (0,)

    @property
    def routine(self) -> str:
        """The name of the function. The empty mapping, which changes nothing, has none."""
        name = self.fields["mapping_file"]
        return name if isinstance(name, str) else ""

    @property
    def data(self) -> Value:
        """The field ``data``, as the function stored it."""
        return values.copy(self.fields["data"])

    def __pos__(self) -> Value:
        data = self.data
        return data.item() if is_cell(data) and data.size == 1 else data

    def _expression(self) -> str:
        return self.name or self.routine

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        if self.guesses_outputs:
            return size, labels
        return self.size_out, self.labels if len(self.labels) == self.size_out else NO_NAMES

    def __mul__(self, right: Any) -> Any:
        if getattr(right, "routine", None) is classc and not right.parameters:
            return self.normalised()
        return super().__mul__(right)

    def normalised(self) -> Self:
        """``w * classc``, which is still a mapping of the same function."""
        return self if self.fields["out_conv"] else self.replace(out_conv=NORMALISED)

    @property
    def has_threshold(self) -> bool:
        """Whether its data has the field by which dd_tools knows a description."""
        return isinstance(data := self.fields["data"], values.Struct) and hasattr(data, "threshold")

    def rejecting_targets(self, targets: Dataset, fn: float) -> Self:
        """For ``dd_setfn``. The second output is the threshold, negated for a distance."""
        bare, data = self.replace(scale=1, out_conv=0), self.data
        scores, stated = (targets * bare).data.T
        if not np.all(np.abs(stated) == np.abs(data.threshold)):
            raise UnsupportedError(f"the second output of {self.routine} is not its threshold.")
        is_negated = stated[0] != data.threshold or (not stated[0] and scores.max() <= 0)
        data.threshold = lower_threshold(scores, fn) * (-1 if is_negated else 1)
        return self.replace(data=data)

    def _follow(self, first: Mapping) -> Any:
        if self.kind == "combiner":
            return self.mapped(first)
        return super()._follow(first) if self.routine else first

    def _map(self, data: Any) -> Any:
        """With prpy's conventions: features go by name, and a trained mapping gives a dataset."""
        with from_python(), on_behalf_of(self.routine):
            if isinstance(data, list) and self.takes_lists:
                return self.mapped(values.as_cell(data))
            a = any_dataset(data)
            if self.kind in ("fixed", "combiner"):
                is_plain = not isinstance(data, Dataset) and not is_frame(data)
                return self.mapped(as_value(+a) if is_plain else a)
            result = self.mapped(a := a.as_input_for(self.labels_in))
        if isinstance(result, UserMapping):
            return result.knowing_features(a)
        if self.kind == "trained" and is_matrix(result) and shape_of(result)[0] == len(a):
            outputs = as_array(result)
            return a.with_values(outputs, self._outputs_after(0, NO_NAMES)[1][: outputs.shape[1]])
        return result

    def knowing_features(self, data: Any) -> Self:
        """With the feature names of its training set. Numbers are no names in PRTools."""
        named = copy.copy(self)._with_feature_names(data)
        return named if are_words(named.labels_in) else self

    def mapped(self, a: Value, nargout: int = 1) -> Any:
        """MATLAB's ``a * w``, for data or, if this is a combiner, a mapping."""
        if self.function is None:
            return a
        if self.kind == "trained" and is_lazy(a):
            return a.mapped(self)
        if self.size_in and not isinstance(a, Mapping) and not is_lazy(a):
            a = self._checked(a)
        data = self.fields["data"]
        parameters = data.ravel("F") if is_cell(data) else [data]
        try:
            arguments = [self] if self.kind == "trained" else parameters
            result = call(self.function, a, *arguments, nargout=nargout)
        except MatlabError as error:
            if not is_lazy(a) or error.identifier != NO_DATAFILE:
                raise
            return a.queued(self)
        first, *others = result if nargout > 1 else (result,)
        first = self._trained(first) if self.kind == "untrained" else self._converted(first)
        return (first, *others) if others else first

    def _checked(self, a: Value) -> Value:
        if (width := shape_of(a)[1]) != self.size_in and width:
            raise MatlabError(
                f"the mapping takes {counted(self.size_in, 'feature')}, but the data has {width}. "
                "Give it the same features, one object to a row."
            )
        if isinstance(a, Dataset) and len(a.featsize) == 1:
            return a.replace(featsize=self.image_size("size_in"))
        return a

    def _trained(self, w: Value) -> Mapping:
        """The result of training, with the settings of the untrained mapping."""
        if not isinstance(w, Mapping):
            raise MatlabError(
                f"training {self.routine} gave a {values.class_of(w)}, not a mapping."
            )
        if self.fields["out_conv"] & NORMALISED:
            w = w * classc
        if np.any((scale := self.fields["scale"]) != 1):
            is_own = isinstance(w, UserMapping)
            w = w.replace(scale=scale * w.fields["scale"]) if is_own else scale * w
        return w.named(self.name) if self.name else w

    def _converted(self, d: Value) -> Value:
        """The outputs after the scale, the conversion and the costs. Only a dataset has those."""
        scale, conversion, cost = (self.fields[name] for name in ("scale", "out_conv", "cost"))
        if conversion and self.kind == "trained" and is_matrix(d):
            d = Dataset(as_array(d))
            d = d.with_values(d.values, self.labels[: d.shape[1]])
        if not isinstance(d, Dataset) or is_lazy(d):
            return d
        if d.shape[1] == 1 and len(self.labels) == 2 and not conversion:
            raise UnsupportedError(
                f"{self.routine} gives one output for two classes. Give it both, as [d -d], or "
                "a sigmoid, by cnormc(w,a) or setout_conv(w,1)."
            )
        if np.any(scale != 1):
            d = d.with_results(d.data * np.ravel(scale))
        if conversion and d.shape[1] == 1:
            if len(self.labels) < 2:
                raise MatlabError(f"{self.routine} has one output, and needs two labels for it.")
            other = -d.data if conversion & SIGMOID else 1 - d.data
            d = d.with_values(np.hstack([d.data, other]), self.labels[:2])
        if conversion & SIGMOID:
            d = d * sigm
        if conversion & NORMALISED:
            d = d.replace(values=d.values.normalised())
        if np.size(cost):
            d = d.with_values(NegatedCosts(d.values, as_array(cost)), self.labels)
        return d.replace(classified=True) if conversion or np.size(cost) else d


def from_python() -> AbstractContextManager[None]:
    """Around a call of converted code, so that an error names its .m file and line."""
    from prpy.matlab.program.running import running  # which imports this module

    return nullcontext() if session.calling_frame() else running(Path.cwd())


def is_matrix(value: Value) -> bool:
    """Whether these are plain numbers."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf"
    return isinstance(value, int | float | np.number)


def names_in(labels: Value) -> np.ndarray:
    """prpy's names for a mapping's labels, which may be none."""
    return NO_NAMES if 0 in shape_of(labels) else labels_to_prpy(labels)


@mapped.register
def _(w: UserMapping, data: Any, nargout: int) -> list[Value]:
    result = w.mapped(
        to_matlab(data) if isinstance(data, list) else as_value(data), max(nargout, 1)
    )
    return list(result) if nargout > 1 else [result]
