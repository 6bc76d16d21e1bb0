"""Colormaps and colour bars."""

from collections.abc import Callable
from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles, styles
from prpy.matlab.builtins.graphics.axes_properties import coloured, vector
from prpy.matlab.builtins.graphics.handles import Graphic, graphics_in, is_graphic, target_axes
from prpy.matlab.builtins.graphics.properties import set_properties
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, as_numbers

_DEFAULT_LENGTH = 256
# Tables of MathWorks' own, for which Matplotlib has one that looks alike.
_LOOKALIKES = {"default": "viridis", "parula": "viridis", "turbo": "turbo"}
_LOOKALIKES |= {"colorcube": "tab20", "prism": "prism", "flag": "flag"}


def _ramp(n: int) -> np.ndarray:
    return np.arange(n)[:, None] / max(n - 1, 1)


def _gray(n: int) -> np.ndarray:
    return _ramp(n) * np.ones(3)


def _hot(n: int) -> np.ndarray:
    third, steps = 3 * n // 8, np.arange(1, n + 1)[:, None]
    lengths = np.array([third, third, n - 2 * third])
    return np.where(lengths, (steps - third * np.arange(3)) / np.maximum(lengths, 1), 1).clip(0, 1)


def _jet(n: int) -> np.ndarray:
    """Three trapezoids, each a quarter of the table after the other."""
    quarter = max(-(-n // 4), 1)
    green = np.arange(1, n + 1)[:, None] - (-(-quarter // 2) - (n % 4 == 1))
    steps = green + quarter * np.array([-1, 0, 1])
    return (np.minimum(steps, 3 * quarter - steps) / quarter).clip(0, 1)


def _hsv(n: int) -> np.ndarray:
    sectors = (6 * np.arange(n)[:, None] / max(n, 1) + [5, 3, 1]) % 6
    return 1 - np.minimum(sectors, 4 - sectors).clip(0, 1)


_TABLES: dict[str, Callable[[int], np.ndarray]] = {
    "gray": _gray,
    "hot": _hot,
    "jet": _jet,
    "hsv": _hsv,
    "bone": lambda n: (7 * _gray(n) + _hot(n)[:, ::-1]) / 8,
    "pink": lambda n: np.sqrt((2 * _gray(n) + _hot(n)) / 3),
    "copper": lambda n: np.minimum(_ramp(n) * [1.25, 0.7812, 0.4975], 1),
    "cool": lambda n: _ramp(n) * [1, -1, 0] + [0, 1, 1],
    "spring": lambda n: _ramp(n) * [0, 1, -1] + [1, 0, 1],
    "summer": lambda n: _ramp(n) * [1, 0.5, 0] + [0, 0.5, 0.4],
    "autumn": lambda n: _ramp(n) * [0, 1, 0] + [1, 0, 0],
    "winter": lambda n: _ramp(n) * [0, 1, -0.5] + [0, 0, 1],
    "white": lambda n: np.ones((n, 3)),
    "lines": lambda n: np.resize(styles.COLOUR_ORDER, (n, 3)),
}


def _present_length() -> int:
    figures = handles.open_figures()
    table = handles.figure_of(figures[-1]).values.get("colormap") if figures else None
    return len(table) if isinstance(table, np.ndarray) else _DEFAULT_LENGTH


def _declare_table(name: str) -> None:
    @builtin(name)
    def table(length: Value = None) -> Value:
        n = _present_length() if length is None else as_int(length, "the length")
        return _TABLES[name](max(n, 0))


for _name in _TABLES:
    _declare_table(_name)


def _table_of(graphic: Graphic) -> Value:
    """An array, or the name of one of Matplotlib's."""
    inherited = _table_of(graphic.parent) if graphic.parent else _LOOKALIKES["default"]
    return graphic.values.get("colormap", inherited)


def _paint(axes: Graphic, artists: list[Any]) -> None:
    from matplotlib.colors import ListedColormap

    table = _table_of(axes)
    for artist in artists:
        artist.set_cmap(table if isinstance(table, str) else ListedColormap(table))
        first = getattr(vars(artist).get("graphic"), "values", {}).get("first index")
        if first is not None:  # its values are rows of the table
            artist.set_clim(first - 0.5, first - 0.5 + artist.get_cmap().N)


def add_coloured(axes: Graphic, kind: str, artist: Any, first_index: int | None = None) -> Graphic:
    """The object of an artist that may take its colours from the colormap."""
    graphic = Graphic(kind, artist, axes)
    graphic.values["first index"] = first_index
    if artist.get_array() is not None:
        if "clim" in axes.values:
            artist.set_clim(*vector(axes.values["clim"]))
        _paint(axes, [artist])
    return graphic


def set_colormap(owner: Graphic, table: Value) -> None:
    """Give a figure or axes this table, or the one of this name."""
    if not isinstance(table, str):
        table = as_numbers(table).astype(float)
        if table.shape[1:] != (3,) or not len(table) or not ((table >= 0) & (table <= 1)).all():
            raise MatlabError("a colormap must have three columns, with numbers from 0 to 1.")
    else:
        name, _, length = table.lower().rstrip(") ").partition("(")
        if name not in _TABLES | _LOOKALIKES:
            raise UnsupportedError(f"there is no colormap {name!r} here.")
        n = int(length) if length.isdigit() else _present_length()
        table = _TABLES[name](n) if name in _TABLES else _LOOKALIKES[name]
    owner.values["colormap"] = table
    for axes in handles.children_of(owner) if owner.kind == "figure" else [owner]:
        if axes is not owner:
            axes.values.pop("colormap", None)
        _paint(axes, coloured(axes))


@builtin(alone="setting")
def colormap(*args: Value, nargout: int = 1) -> Value:
    is_named = bool(args) and is_graphic(args[0], "axes", "figure")
    owner = graphics_in(args[0])[0] if is_named else handles.current_figure()
    if len(args) > is_named:
        set_colormap(owner, args[is_named])
        if not nargout:
            return None
    if isinstance(table := _table_of(owner), str):
        raise UnsupportedError(
            "cannot give the numbers of this colormap. Choose jet or gray first."
        )
    return table.copy()


@builtin(alone="dropped")
def colorbar(*args: Value) -> Value:
    from matplotlib.cm import ScalarMappable

    axes, rest = target_axes(args)
    ax, words = axes.artist, [one.lower() for one in rest if isinstance(one, str)]
    for old in list(ax.child_axes):
        old.remove()
    if words and words[0] in ("off", "delete", "hide"):
        return np.empty((0, 0))
    if rest:
        handles.leave_out("each option of colorbar")
    source = [ScalarMappable(), *coloured(axes)][-1]
    _paint(axes, [source])
    # As an inset it goes with the axes, and is never the current axes itself.
    bar = ax.figure.colorbar(
        source, cax=ax.inset_axes([1.1 if ax.name == "3d" else 1.03, 0, 0.04, 1])
    )
    ax.figure.sca(ax)
    return Graphic("axes", bar.ax, axes, listed=False).handle


@builtin()
def shading(*args: Value) -> None:
    axes, rest = target_axes(args)
    if len(rest) != 1 or rest[0] not in ("flat", "interp", "faceted"):
        raise MatlabError("needs 'flat', 'interp' or 'faceted'.")
    for child in axes.children:
        if child.kind in ("surface", "patch") and child.artist.get_array() is not None:
            set_properties(child, {"edgecolor": "k" if rest[0] == "faceted" else "none"})


@builtin()
def alpha(*args: Value) -> None:
    axes, rest = target_axes(args)
    children = graphics_in(rest.pop(0)) if len(rest) == 2 else axes.children
    if len(rest) != 1 or type(rest[0]) not in (int, float):
        handles.leave_out("an alpha that is not one number")
        return
    for child in children:
        if child.kind in ("surface", "patch", "image", "scatter", "bar", "area", "histogram"):
            child.artist.set_alpha(min(max(rest[0], 0), 1))
