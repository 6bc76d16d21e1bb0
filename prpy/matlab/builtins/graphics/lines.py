"""Plots of lines and markers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles, styles
from prpy.matlab.builtins.graphics.axes import is_held, new_plot, next_colour
from prpy.matlab.builtins.graphics.axes_properties import vector
from prpy.matlab.builtins.graphics.colormaps import add_coloured
from prpy.matlab.builtins.graphics.handles import Graphic, handles_of
from prpy.matlab.builtins.graphics.properties import named_values, set_properties, split_properties
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_numbers, empty

Properties = dict[str, Value]


def series(*values: Value) -> list[np.ndarray]:
    """Coordinates with a column to each line. A vector goes with each column, or else each row."""
    arrays = [as_numbers(one).real.astype(float) for one in values]
    if any(one.ndim > 2 for one in arrays):
        raise MatlabError("the data must be vectors or matrices.")
    arrays = [one.T if len(one) == 1 else one for one in arrays]
    lengths = {len(one) for one in arrays if one.shape[1] == 1} - {1}
    if len(lengths) == 1:
        arrays = [one if len(one) in lengths else one.T for one in arrays]
    if not any(one.size for one in arrays):
        return [np.empty((0, 0))] * len(arrays)
    try:
        return list(np.broadcast_arrays(*arrays))
    except ValueError:
        raise MatlabError("the vectors must have the same length.") from None


def with_x(data: list[Value], count: int = 2) -> list[Value]:
    """The coordinates, with 1, 2, ... as x if they lack it."""
    if len(data) == count - 1:
        first = as_numbers(data[0])
        if np.iscomplexobj(first):
            return [first.real, first.imag, *data[1:]]
        return [np.arange(1.0, (first.size if len(first) == 1 else len(first)) + 1), *data]
    if len(data) != count:
        raise MatlabError(f"expected {count} arrays of coordinates, but got {len(data)}.")
    return data


def styled(args: list[Value], *flags: str) -> tuple[list[Value], Properties]:
    """The data, and what follows it as properties: flags, a line specification and pairs."""
    data, rest = split_properties(args)
    properties: Properties = {}
    while rest and isinstance(rest[0], str):
        spec = {rest[0].lower(): True} if rest[0].lower() in flags else styles.line_spec(rest[0])
        if spec is None:
            break
        properties |= spec
        del rest[0]
    if len(rest) == 1:
        raise MatlabError(f"{rest[0]!r} is no line specification such as 'r--o'.")
    return data, properties | named_values(rest)


def add_line(axes: Graphic, points: Any, properties: Properties, kind: str = "line") -> Graphic:
    if "color" not in properties:
        properties = {"color": next_colour(axes)} | properties
    (artist,) = axes.artist.plot(*points, color="black", linewidth=1)
    graphic = Graphic(kind, artist, axes)
    set_properties(graphic, properties)
    return graphic


def add_lines(
    axes: Graphic, data: list[Value], properties: Properties, kind: str = "line"
) -> list[Graphic]:
    columns = zip(*(one.T for one in series(*data)), strict=True)
    return [add_line(axes, points, properties, kind) for points in columns]


def _groups(args: list[Value], count: int) -> Iterator[tuple[list[Value], Properties]]:
    """Of x1, y1, 'r', x2, y2, ...: each set of coordinates, with its properties."""
    starts = (
        n for n, one in enumerate(args) if isinstance(one, str) and styles.line_spec(one) is None
    )
    end = next(starts, len(args))
    rest, shared = args[:end], styled(args[end:])[1]
    while rest:
        data = split_properties(rest[:count])[0]
        rest = rest[len(data) :]
        spec = styles.line_spec(rest.pop(0)) if rest and isinstance(rest[0], str) else None
        yield with_x(data, count), (spec or {}) | shared


def _declare_plot(name: str, count: int, *scales: str) -> None:
    @builtin(name, alone="dropped")
    def plot(first: Value, *args: Value) -> Value:
        axes, rest = new_plot((first, *args), is_3d=count == 3)
        if not (is_held(axes) and axes.artist.has_data()):
            set_properties(axes, dict.fromkeys(scales, "log"))
        return handles_of(one for group in _groups(rest, count) for one in add_lines(axes, *group))


_declare_plot("plot", 2)
_declare_plot("plot3", 3)
_declare_plot("semilogx", 2, "xscale")
_declare_plot("semilogy", 2, "yscale")
_declare_plot("loglog", 2, "xscale", "yscale")


@builtin(alone="dropped")
def line(*args: Value) -> Value:
    axes, rest = new_plot(args, adds=True)
    data, pairs = split_properties(rest)
    properties = {"color": styles.COLOUR_ORDER[0]} | named_values(pairs)
    data = data or [properties.pop(name, [0, 1]) for name in ("xdata", "ydata")]
    data = data if axes.artist.name == "3d" else data[:2]
    return handles_of(add_lines(axes, data, properties))


def _declare_constant_line(name: str, method: str) -> None:
    @builtin(name, alone="dropped")
    def constant_line(first: Value, *args: Value) -> Value:
        axes, (places, *rest) = new_plot((first, *args), adds=True)
        spec = styles.line_spec(rest[0]) if rest else None
        rest = rest[spec is not None :]
        if len(rest) % 2:
            handles.leave_out(f"the label of {name}")
        draw = getattr(axes.artist, method)
        lines = [Graphic("constantline", draw(at, color="0.15"), axes) for at in vector(places)]
        for graphic in lines:
            set_properties(graphic, (spec or {}) | named_values(rest[len(rest) % 2 :]))
        return handles_of(lines)


_declare_constant_line("xline", "axvline")
_declare_constant_line("yline", "axhline")


def _add_bars(graphic: Graphic, x: np.ndarray, low: Any, high: Any, marker: str) -> None:
    """Vertical lines that belong to a line, and share its colour."""
    gaps, artist = np.full(len(x), np.nan), graphic.artist
    xs, ys = np.column_stack([x, x, gaps]).ravel(), np.column_stack([low, high, gaps]).ravel()
    style = {"color": artist.get_color(), "linewidth": artist.get_linewidth(), "marker": marker}
    graphic.parts += artist.axes.plot(xs, ys, **style)


@builtin(alone="dropped")
def errorbar(first: Value, *args: Value) -> Value:
    axes, rest = new_plot((first, *args))
    data, properties = styled(rest, "vertical", "horizontal", "both")
    properties.pop("vertical", None)
    if len(data) > 4 or properties.keys() & {"horizontal", "both"}:
        raise UnsupportedError("draws only vertical bars here.")
    data = data if len(data) == 4 else [*with_x(data, 3), data[-1]]
    lines = []
    for x, y, below, above in zip(*(one.T for one in series(*data)), strict=True):
        lines.append(add_line(axes, (x, y), properties, "errorbar"))
        _add_bars(lines[-1], x, y - abs(below), y + abs(above), "_")
    return handles_of(lines).T if len(lines) > 1 else handles_of(lines)


@builtin(alone="dropped")
def stem(first: Value, *args: Value) -> Value:
    axes, rest = new_plot((first, *args))
    data, properties = styled(rest, "filled", "fill")
    is_filled = properties.pop("filled", False) or properties.pop("fill", False)
    lines = add_lines(axes, with_x(data), {"marker": "o"} | properties, "stem")
    for graphic in lines:
        x, y = graphic.artist.get_data()
        graphic.artist.set(linestyle="none", **({"markerfacecolor": "auto"} if is_filled else {}))
        _add_bars(graphic, x, 0 * y, y, "none")
    return handles_of(lines)


@builtin(alone="dropped")
def stairs(first: Value, *args: Value) -> Value:
    axes, rest = new_plot((first, *args))
    data, properties = styled(rest)
    lines = add_lines(axes, with_x(data), properties, "stair")
    for graphic in lines:
        graphic.artist.set_drawstyle("steps-post")
    return handles_of(lines)


def _scatter(args: tuple[Value, ...], count: int) -> Value:
    axes, rest = new_plot(args, is_3d=count == 3)
    data, properties = styled(rest, "filled", "fill")
    if len(data) < count:
        raise MatlabError(f"needs {count} vectors of coordinates.")
    points = [vector(one) for one in data[:count]]
    size, colours = [*data[count:], empty(), empty()][:2]
    sizes, colours = vector(size), as_numbers(colours)
    if len({len(one) for one in points}) > 1 or len(sizes) not in (0, 1, len(points[0])):
        raise MatlabError("the vectors must have the same length.")
    is_mapped = colours.size == len(points[0]) > 0 and colours.shape != (1, 3)
    if "color" in properties or not colours.size:
        one = properties.pop("color") if "color" in properties else next_colour(axes)
        colours, is_mapped = np.array([styles.colour(one)]), False
    elif not is_mapped and colours.shape not in ((1, 3), (len(points[0]), 3)):
        raise MatlabError("the colours must be one RGB row, or a row or a number to each point.")
    marker = properties.pop("marker", "o")
    is_filled = properties.pop("filled", False) or properties.pop("fill", False)
    properties.pop("linestyle", None)
    artist = axes.artist.scatter(
        *points,
        s=sizes if len(sizes) else 36,
        c=colours.ravel() if is_mapped else colours,
        marker=styles.MARKERS.get(marker, "o"),
        linewidths=0.8,
    )
    if not is_filled and marker not in ".+x*_|":
        if is_mapped:
            artist.set(facecolor="none", edgecolor=None)
        else:
            artist.set(facecolor="none", edgecolor=colours)
    graphic = add_coloured(axes, "scatter", artist)
    graphic.values |= {"xdata": points[0], "ydata": points[1], "marker": marker}
    set_properties(graphic, properties)
    return graphic.handle


@builtin(alone="dropped")
def scatter(first: Value, *args: Value) -> Value:
    return _scatter((first, *args), 2)


@builtin(alone="dropped")
def scatter3(first: Value, *args: Value) -> Value:
    return _scatter((first, *args), 3)
