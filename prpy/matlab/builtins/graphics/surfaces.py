"""Contours and surfaces over a grid."""

from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles, styles
from prpy.matlab.builtins.graphics.axes import new_plot
from prpy.matlab.builtins.graphics.axes_properties import vector
from prpy.matlab.builtins.graphics.colormaps import add_coloured
from prpy.matlab.builtins.graphics.limits import round_steps
from prpy.matlab.builtins.graphics.lines import styled
from prpy.matlab.builtins.graphics.properties import set_properties
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_numbers

_MAX_FACES = 100  # each way; Matplotlib sorts them all at every drawing


def _grid(data: list[Value]) -> tuple[list[np.ndarray], list[Value]]:
    """X, Y and Z as matrices, and the argument that follows them, if any."""
    if not 1 <= len(data) <= 4:
        raise MatlabError("needs Z, or X, Y and Z.")
    count = 3 if len(data) > 2 else 1
    *places, z = (as_numbers(one).real.astype(float) for one in data[:count])
    if z.ndim > 2 or min(z.shape) < 2:
        raise MatlabError("Z must be a matrix of at least 2 x 2.")
    x, y = places or [np.arange(1.0, n + 1)[None] for n in z.shape[::-1]]
    x, y = x.reshape(1, -1) if 1 in x.shape else x, y.reshape(-1, 1) if 1 in y.shape else y
    if x.shape not in (z.shape, (1, z.shape[1])) or y.shape not in (z.shape, (len(z), 1)):
        raise MatlabError("X and Y must match the columns and the rows of Z.")
    return [one.copy() for one in np.broadcast_arrays(x, y, z)], data[count:]


def _levels(z: np.ndarray, given: list[Value]) -> np.ndarray:
    finite = z[np.isfinite(z)]
    low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
    if not given:
        steps = round_steps(low, high)
        return np.unique(steps[(steps >= low) & (steps <= high)])
    levels = vector(given[0])
    if len(levels) == 1:
        levels = np.linspace(low, high, max(int(levels[0]), 0) + 2)[1:-1]
    return np.unique(levels)


def _contour_matrix(lines: Any) -> np.ndarray:
    """Each line as a column with its level and its length, followed by its points."""
    parts = [
        np.vstack([(level, len(points)), points])
        for level, segments in zip(lines.levels, lines.allsegs, strict=True)
        for points in segments
        if len(points)
    ]
    return np.vstack([np.empty((0, 2)), *parts]).T


def _contour(args: tuple[Value, ...], nargout: int, *, filled: bool) -> tuple[Value, ...]:
    axes, rest = new_plot(args)
    data, properties = styled(rest)
    (x, y, z), extra = _grid(data)
    ax, levels = axes.artist, _levels(z, extra)
    options = {"offset": 0} if ax.name == "3d" else {}
    colour = properties.pop("color", "k" if filled else None)
    areas = []
    if filled and np.isfinite(z).any():
        low, high = np.ma.masked_invalid(z).min(), np.ma.masked_invalid(z).max()
        is_listed = bool(extra) and len(vector(extra[0])) > 1  # then what is lower stays white
        bounds = np.unique([*levels, high, *([] if is_listed else [low])])
        if len(bounds) > 1:
            areas = [add_coloured(axes, "contour", ax.contourf(x, y, z, bounds, **options))]
            axes.children.remove(areas[0])
    lines = ax.contour(x, y, z, levels, linewidths=0.5 if filled else 1, linestyles="-", **options)
    graphic = add_coloured(axes, "contour", lines)
    matrix = _contour_matrix(lines) if nargout else None
    if colour is not None:
        lines.set(array=None, edgecolor=styles.colour(colour))
    graphic.parts = [one.artist for one in areas]
    set_properties(graphic, properties)
    return matrix, graphic.handle


@builtin(alone="command")
def contour(*args: Value, nargout: int = 1) -> tuple[Value, ...]:
    return _contour(args, nargout, filled=False)


@builtin(alone="command")
def contourf(*args: Value, nargout: int = 1) -> tuple[Value, ...]:
    return _contour(args, nargout, filled=True)


def _declare_surface(name: str) -> None:
    @builtin(name, alone="dropped")
    def surface(*args: Value) -> Value:
        axes, rest = new_plot(args, is_3d=name != "pcolor")
        data, properties = styled(rest)
        (x, y, z), extra = _grid(data)
        ax, edges = axes.artist, {"edgecolor": "black", "linewidth": 0.2}
        if name == "pcolor":
            artist = ax.pcolormesh(x, y, z[:-1, :-1], **edges)
        else:
            faces = {"rcount": _MAX_FACES, "ccount": _MAX_FACES}
            artist = ax.plot_surface(x, y, z, cmap="viridis", **faces, **edges)
        if extra:
            handles.leave_out(f"the colour data of {name}")
        if name.endswith("c"):
            ax.contour(x, y, z, _levels(z, []), offset=ax.get_zlim()[0], linewidths=1)
        graphic = add_coloured(axes, "surface", artist)
        set_properties(graphic, ({"edgecolor": "w"} if "mesh" in name else {}) | properties)
        return graphic.handle


for _name in ("surf", "surfc", "mesh", "meshc", "pcolor"):
    _declare_surface(_name)
