"""The grid on which a mapping is sampled to draw it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.bags import Bags
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.mapping import Mapping
from prpy.core.settings import settings
from prpy.core.trained import Trained
from prpy.core.values import Values


def grid_lines(ax: Any) -> tuple[np.ndarray, np.ndarray]:
    """The horizontal and the vertical coordinates of a grid over what the axes show."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    count = settings.grid_size + 1
    return np.linspace(left, right, count), np.linspace(bottom, top, count)


def grid_points(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The points of a grid, row by row."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class _OneInstanceBags:
    """A mapping of bags, for which each point is a bag of its own."""

    mapping: Mapping

    def apply(self, x: np.ndarray) -> Values:
        return self.mapping(Bags(x, np.ones(len(x), np.int64)).as_dataset()).values


def check_drawable(w: Any, widths: tuple[int, ...]) -> Mapping:
    """A mapping that can be applied to points with one of these numbers of features."""
    if not isinstance(w, Mapping):
        raise UsageError(
            f"a trained mapping is needed, but got {described(w)}. Data is drawn by scatterd."
        )
    if w.kind == "untrained":
        raise UsageError(f"{w!r} cannot be drawn. Train it first: w = a * u.")
    if w.size_in and w.size_in not in widths:
        raise PrpyError(
            f"the mapping takes {counted(w.size_in, 'feature')}, but this plot needs "
            f"{' or '.join(map(str, widths))}. Train it on the features shown, such as "
            f"a[:, :{min(max(widths), 2)}]."
        )
    if gives_bag_rows(w) and all(w.shape):
        model = _OneInstanceBags(w)
        return Trained(model, "", w.name, *w.shape, w.labels_in, w.labels, classifies=True)
    return w
