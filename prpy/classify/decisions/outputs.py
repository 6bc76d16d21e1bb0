"""Mappings that follow a classifier, and read its outputs without rounding them to a matrix."""

from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, on_behalf_of
from prpy.core.inputs import outputs
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.values import LogValues


class OnOutputs(Mapping):
    """Subclasses give ``_outputs_after`` and ``_new_outputs``; errors carry ``routine``."""

    routine: str

    def _new_outputs(self, d: Dataset) -> Dataset:
        """The objects with their new outputs, which are named afterwards."""
        raise NotImplementedError

    def _map(self, data: Any) -> Any:
        with on_behalf_of(self.routine):
            d = outputs(data)
            if self.size_in and d.shape[1] != self.size_in:
                raise PrpyError(
                    f"the mapping was trained on {counted(self.size_in, 'output')}, but the data "
                    f"has {d.shape[1]}. Apply the same classifier first."
                )
            labels = self._outputs_after(d.shape[1], d.featlab)[1]
            e = self._new_outputs(d)
        if self.kind == "fixed" and not isinstance(data, Dataset) and labels is NO_NAMES:
            return +e
        return e.with_values(e.values, labels).replace(classified=True)

    def _expression(self) -> str:
        return self.routine


def log_outputs(d: Dataset, if_negative: str, dtype: Any = None) -> np.ndarray:
    """The logarithms of a classifier's outputs. ``if_negative`` is the message that refuses."""
    if isinstance(d.values, LogValues):
        return d.values.log
    if d.data.min() < 0:
        raise PrpyError(if_negative)
    with np.errstate(divide="ignore"):
        return np.log(d.data * 1.0, dtype=dtype)
