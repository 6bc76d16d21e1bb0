"""Mappings one after the other, and the choice of outputs that can end such a chain."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.arithmetic import are_mappings
from prpy.core.arrays import as_columns
from prpy.core.bag_mappings import refuse_resampled_bags
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, described, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping, after_training, kind_of_whole
from prpy.core.names import NO_NAMES
from prpy.core.stored import stored


class Sequential(Mapping):
    """Mappings one after the other. Training trains each on what the earlier ones give."""

    def __init__(self, steps: Sequence[Mapping]) -> None:
        self.steps: tuple[Mapping, ...] = ()
        for step in steps:
            self.steps += step.steps if isinstance(step, Sequential) else (step,)
        self.kind = kind_of_whole(steps)
        self.name = " * ".join(step.name for step in steps if step.name)
        self.size_in, self.takes_lists = steps[0].size_in, steps[0].takes_lists
        self.size_out, self.labels = self._outputs_after(0, NO_NAMES)
        self.labels_in = steps[0].labels_in

    @property
    def shape(self) -> tuple[int, int]:
        """As in PRTools: the first and the last size that a step has, and none if untrained."""
        if self.kind == "untrained":
            return 0, 0
        sizes_in = [self.size_in, *(step.shape[0] for step in self.steps)]
        sizes_out = [self.size_out, *(step.shape[1] for step in self.steps[::-1])]
        return next(filter(None, sizes_in), 0), next(filter(None, sizes_out), 0)

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        is_guess = False
        for step in self.steps:
            if size and step.size_in and size != step.size_in and not is_guess:
                raise PrpyError(
                    f"{step!r} takes {step.size_in} features, but the mapping before it gives "
                    f"{size}. Train the chain as a whole: a * (u1 * u2)."
                )
            size, labels = step._outputs_after(size, labels)
            is_guess = step.guesses_outputs or (is_guess and not step.size_out)
        return size, labels

    def _follow(self, first: Mapping) -> Any:
        awaits_it = getattr(self.steps[0], "_awaited", None)
        if awaits_it or any(step.kind == "combiner" for step in self.steps):
            return self._through(first)
        return super()._follow(first)

    def _through(self, value: Any) -> Any:
        for step in self.steps:
            value = step.__rmul__(value)
        return value

    def _map(self, data: Any) -> Any:
        if not len(self.steps[0].labels_in):
            data = self._aligned(data)
        if self.kind == "trained" and any(step.training_only for step in self.steps):
            return _without_training_steps(self.steps).__rmul__(data)
        if self.kind != "untrained" or are_mappings(data):
            return self._through(data)
        return self._learned(data)

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return any(step.learns for step in self.steps)

    def _learned(self, data: Any) -> Mapping:
        """After the last untrained step, only those that clean the data learn from it."""
        steps, given = list(self.steps), data
        untrained = [index for index, step in enumerate(steps) if step.kind == "untrained"]
        cleaning = [index for index, step in enumerate(steps) if getattr(step, "cleans", False)]
        end = max(untrained, default=len(steps) - 1)
        last = max([end, *cleaning])
        for index, step in enumerate(self.steps[: last + 1]):
            if step.training_only:
                refuse_resampled_bags(step, data, self.steps[index + 1 :])
            if index <= end or index in cleaning:
                steps[index] = after_training(data, step)
            if index < last:
                data = (steps[index] if index in untrained else step).__rmul__(data)
        whole = _without_training_steps(steps).annotated_as(self)
        return whole if len(whole.labels_in) else whole._with_feature_names(given)

    def __pos__(self) -> tuple[Mapping, ...]:
        return self.steps

    def _expression(self) -> str:
        return " * ".join(step._expression() for step in self.steps)


def left_out(step: Mapping, a: Dataset) -> Mapping:
    """As ``when_trained``, for a routine that chooses or makes the objects to train on."""
    copied = copy.copy(step)
    copied.training_only = True
    return copied


def _without_training_steps(steps: Sequence[Mapping]) -> Mapping:
    kept = [step for step in steps if not step.training_only] or [ChosenColumns(slice(None))]
    return kept[0] if len(kept) == 1 else Sequential(kept)


class ChosenColumns(Mapping):
    """The selection in ``w[:, columns]``."""

    def __init__(self, key: Any) -> None:
        self.key = key

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        if not size:
            return 0, NO_NAMES
        columns = np.arange(size)[as_columns(self.key, size, labels, "output")]
        return len(columns), labels[columns] if len(labels) else NO_NAMES

    def _map(self, data: Any) -> Any:
        with on_behalf_of("w[:, columns]"):
            if isinstance(data, Clustering):
                return data[:, self.key]
            part = any_dataset(data)[:, self.key]
        return part if isinstance(data, Dataset) else +part

    def _expression(self) -> str:
        return f"columns({described(self.key)})"


@stored("named_columns", "names")
class NamedColumns(ChosenColumns):
    """All outputs, under the names that ``setlabels`` gave them."""

    def __init__(self, names: np.ndarray) -> None:
        self.key, self.names = slice(None), names

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        if size not in (0, len(self.names)):
            raise PrpyError(
                f"got {counted(len(self.names), 'name')} for {counted(size, 'output')}. "
                "Give one to each."
            )
        return size, self.names if size else NO_NAMES

    def _map(self, data: Any) -> Any:
        with on_behalf_of("setlabels"):
            a = any_dataset(data)
            return a.replace(featlab=self._outputs_after(a.shape[1], a.featlab)[1])

    def _expression(self) -> str:
        return f"names({described(self.names.tolist())})"
