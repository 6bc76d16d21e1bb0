"""PRTools' percentile combiner, which prpy has only for mappings from MAT files."""

from typing import Any

import numpy as np

from prpy.combine.fixed_rules import as_combined, combined_columns
from prpy.core.errors import on_behalf_of
from prpy.core.inputs import outputs
from prpy.core.mapping import Mapping
from prpy.core.names import match_names
from prpy.core.stored import stored
from prpy.core.values import Values


@stored("percentile_rule", "percentile", holds=lambda rule: 0 <= rule.percentile <= 100)
class PercentileRule(Mapping):
    """Each class gets a percentile of the outputs that carry its name, as in MATLAB's prctile."""

    name = "Percentile combiner"

    def __init__(self, percentile: float) -> None:
        self.percentile = percentile

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        return combined_columns(size, labels)

    def _map(self, data: Any) -> Any:
        with on_behalf_of("perc"):
            d = outputs(data)
        count, names = combined_columns(d.shape[1], d.featlab)
        # Outputs without a name reject, and come last.
        classes = (match_names(d.featlab, names) - 1) % count if len(names) else np.arange(count)
        columns = [
            np.percentile(d.data[:, classes == j], self.percentile, axis=1, method="hazen")
            for j in range(count)
        ]
        return as_combined(d, Values(np.column_stack(columns)))

    def _expression(self) -> str:
        return f"perc({self.percentile:g})"
