"""Fixed steps that occur in PRTools' mappings, and for which prpy has no routine."""

from typing import Any

import numpy as np

from prpy.classify.decisions.calibration import Sigmoids
from prpy.combine.fixed_rules import combined_columns, perc
from prpy.core.errors import PrpyError, counted, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.mapping import Mapping
from prpy.core.stored import stored
from prpy.io.matlab.mappings.functions import MatlabUfunc


@stored("percentile_rule", "percentile", holds=lambda rule: 0 <= rule.percentile <= 100)
class PercentileRule(Mapping):
    """Each class gets a percentile of the outputs that carry its name, as in MATLAB's prctile."""

    name = "Percentile combiner"

    def __init__(self, percentile: float) -> None:
        self.percentile = percentile

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        return combined_columns(size, labels)

    def _map(self, data: Any) -> Any:
        return perc(None, self.percentile)(data)

    def _expression(self) -> str:
        return f"perc({self.percentile:g})"


@stored("output_scale", "scale", shapes="scale[_]")
class OutputScale(Mapping):
    """The scale of an untrained mapping. In a two-class discriminant it precedes the sigmoid."""

    def __init__(self, scale: np.ndarray) -> None:
        self.scale = scale

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        return size, labels

    def _map(self, data: Any) -> Any:
        d = any_dataset(data)
        if len(self.scale) not in (1, d.shape[1]):
            raise PrpyError(f"the mapping has {len(self.scale)} scales, but {d.shape[1]} outputs.")
        if isinstance(d.values, Sigmoids) and d.shape[1] == 2:
            return d.replace(values=Sigmoids(self.scale * d.values.discriminants))
        return d.with_results(self.scale * d.data)

    def _expression(self) -> str:
        return f"scale({self.scale.tolist()})"


@stored("dyadic_operation", "operator weights", holds=lambda x: isinstance(x.operator, MatlabUfunc))
class DyadicOperation(Mapping):
    """PRTools' ``dyadicm``: an operator on the two halves of the features, each with a weight."""

    name = "dyadicm"

    def __init__(self, operator: MatlabUfunc, weights: tuple[float, float]) -> None:
        self.operator, self.weights = operator, weights

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        return size // 2, labels[: size // 2]

    def _map(self, data: Any) -> Any:
        with on_behalf_of(self.name):
            a = any_dataset(data)
            half, odd = divmod(a.shape[1], 2)
            if odd:
                raise PrpyError(f"{counted(a.shape[1], 'feature')} cannot be split in two halves.")
            p, q = self.weights
            return a[:, :half].with_results(
                self.operator(p * a.data[:, :half], q * a.data[:, half:])
            )

    def _expression(self) -> str:
        return f"dyadicm({self.operator!r})"


@stored("training_sample", "sampler", holds=lambda x: isinstance(x.sampler, Mapping))
class TrainingSample(Mapping):
    """``gendat`` in a chain: the later steps are trained on the first of its two sets."""

    training_only = True

    def __init__(self, sampler: Mapping) -> None:
        self.sampler, self.name = sampler, sampler.name

    def _map(self, data: Any) -> Any:
        return self.sampler(data)[0]

    def _expression(self) -> str:
        return self.sampler._expression()
