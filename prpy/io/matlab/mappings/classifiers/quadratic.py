"""``quadrc``, of which PRTools keeps the coefficients and not the densities."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.stored import stored
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import finite
from prpy.linalg.row_blocks import by_rows


@stored("quadratic_form", "quadratic linear constant", shapes="quadratic[K,K] linear[K] constant[]")
@dataclass(frozen=True)
class QuadraticForm:
    """``x @ quadratic @ x + x @ linear + constant`` for one class, and minus that for the other."""

    quadratic: np.ndarray
    linear: np.ndarray
    constant: float

    def apply(self, x: np.ndarray) -> np.ndarray:
        scores = by_rows(self._decision_values, x)
        return np.column_stack([scores, -scores])

    def _decision_values(self, x: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", x @ self.quadratic, x) + x @ self.linear + self.constant


@leaf("quadrc")
def _quadrc(data: Any, inputs: int, outputs: int) -> Leaf:
    constant, linear, quadratic = data
    model = QuadraticForm(
        finite(quadratic, "quadratic coefficients", inputs, inputs),
        finite(linear, "linear coefficients", inputs),
        float(finite(constant, "constant terms")),
    )
    return Leaf(model, classifies=True)
