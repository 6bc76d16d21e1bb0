"""A stand-in for a classifier in ``plotc``, made from one call on the whole grid as in PRTools.

prpy refines a boundary in further calls, with a few points each. A user's mapping may be slow, or
fail on points that are all of one class.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.mapping import Mapping
from prpy.core.trained import Trained
from prpy.matlab.prtools.products import mtimes
from prpy.matlab.runtime.values import as_numbers
from prpy.plot.grid import check_drawable, grid_lines, grid_points

_LARGE = 1e300


@dataclass(frozen=True)
class _Bilinear:
    xs: np.ndarray
    ys: np.ndarray
    table: np.ndarray  # by y, x and class

    def apply(self, points: np.ndarray) -> np.ndarray:
        last = len(self.xs) - 1
        corner, size = (
            (self.xs[0], self.ys[0]),
            (self.xs[-1] - self.xs[0], self.ys[-1] - self.ys[0]),
        )
        places = (points - corner) / size * last
        cells = places.astype(int).clip(0, last - 1)
        (j, i), (u, v), table = cells.T, (places - cells).T[..., None], self.table
        below = (1 - u) * table[i, j] + u * table[i, j + 1]
        above = (1 - u) * table[i + 1, j] + u * table[i + 1, j + 1]
        return (1 - v) * below + v * above


def sampled(w: Mapping, ax: Any) -> Mapping:
    """It interpolates the outputs over these axes. One output has its boundary at 0."""
    xs, ys = grid_lines(ax)
    outputs = as_numbers(mtimes(grid_points(xs, ys), check_drawable(w, (2,)))).real * 1.0
    if outputs.shape[1] == 1:
        outputs = np.hstack([outputs, -outputs])
    elif outputs.min() >= 0:  # densities and confidences are nearer to linear so
        outputs = np.log(outputs + np.finfo(float).tiny)
    table = np.nan_to_num(outputs, nan=-_LARGE).clip(-_LARGE, _LARGE).reshape(len(ys), len(xs), -1)
    count = table.shape[2]
    names = w.labels if len(w.labels) == count else np.arange(1, count + 1)
    model = _Bilinear(xs, ys, table)
    return Trained(model, "", w.name, 2, count, np.empty(0), names, classifies=True)
