"""``boltzpm``, which follows the affine mapping that ``logmlc`` trains."""

from typing import Any

import numpy as np

from prpy.classify.decisions.outputs import OnOutputs
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.parameters import positive
from prpy.core.stored import stored
from prpy.core.values import LogValues
from prpy.io.matlab.mappings.routines import adapter


@stored("softmax_step", "temperature", holds=lambda step: step.temperature > 0)
class SoftmaxStep(OnOutputs):
    """The softmax of the outputs divided by a ``temperature``."""

    routine = "boltzpm"

    def __init__(self, temperature: float) -> None:
        self.temperature = temperature

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        return size, labels

    def _new_outputs(self, d: Dataset) -> Dataset:
        return d.with_values(LogValues(d.data / self.temperature).normalised())


@adapter("boltzpm")
def _boltzpm(scale: Any = None) -> Mapping:
    return SoftmaxStep(1.0 if scale is None else positive(scale, "its scale"))
