"""Filled shapes: bars, histograms, polygons and rectangles."""

from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles
from prpy.matlab.builtins.graphics.axes import is_held, new_plot, next_colour
from prpy.matlab.builtins.graphics.axes_properties import number, vector
from prpy.matlab.builtins.graphics.colormaps import add_coloured
from prpy.matlab.builtins.graphics.handles import Graphic, handles_of
from prpy.matlab.builtins.graphics.lines import Properties, series, styled, with_x
from prpy.matlab.builtins.graphics.properties import named_values, set_properties
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, as_numbers

_MAX_TICKED = 15  # bars that each get a tick


def _add_polygons(
    axes: Graphic, kind: str, x: np.ndarray, y: np.ndarray, properties: Properties, **options: Any
) -> Graphic:
    """A polygon to each column, as one artist."""
    from matplotlib.collections import PolyCollection

    ax = axes.artist
    corners: Any = np.stack([x.T, y.T], -1)
    artist = PolyCollection(corners, edgecolor="black", linewidth=0.5, **options)
    if ax.name == "3d":
        ax.add_collection3d(artist)
    else:
        ax.add_collection(artist)
        ax.autoscale_view()
    graphic = add_coloured(axes, kind, artist)
    set_properties(graphic, properties)
    return graphic


def _filled(axes: Graphic, properties: Properties) -> Properties:
    """With the colour of a line specification, or else the next one, as the face's."""
    rest = {name: value for name, value in properties.items() if name != "color"}
    return {"facecolor": properties["color"] if "color" in properties else next_colour(axes)} | rest


def _bar_corners(left: Any, right: Any, bottom: Any, top: Any) -> tuple[np.ndarray, np.ndarray]:
    left, right, bottom, top = np.broadcast_arrays(left, right, bottom, np.nan_to_num(top))
    return np.array([left, left, right, right]), np.array([bottom, top, top, bottom])


def _bars(args: tuple[Value, ...], *, horizontal: bool = False) -> Value:
    axes, rest = new_plot(args)
    data, properties = styled(rest, "grouped", "stacked", "hist", "histc", "group", "stack")
    flags = {name[:5] for name in list(properties) if properties[name] is True}
    properties = {name: value for name, value in properties.items() if value is not True}
    has_width = len(data) == 3 or (len(data) == 2 and np.size(data[1]) == 1 < np.size(data[0]))
    width = number(data.pop() if has_width else properties.pop("barwidth", 0.8))
    xs, heights = series(*with_x(data))
    if len(data) == 2 and np.size(data[0]) == 1:  # one group
        xs, heights = xs.T, heights.T
    x, count = xs[:, :1].ravel(), heights.shape[1]
    spacing = np.diff(np.unique(x)).min() if len(np.unique(x)) > 1 else 1.0
    is_stacked, touch = "stack" in flags, bool(flags & {"hist", "histc"})
    slot = (
        spacing if is_stacked or count == 1 else spacing * min(0.8, count / (count + 1.5)) / count
    )
    half, bottom, bars = slot * (1 if touch else width) / 2, np.zeros(len(x)), []
    for index, height in enumerate(heights.T):
        centre = x + (0 if is_stacked else slot * (index - (count - 1) / 2))
        centre = centre + spacing / 2 * ("histc" in flags)
        corners = _bar_corners(centre - half, centre + half, bottom, bottom + height)
        across, along = corners[::-1] if horizontal else corners
        bars.append(_add_polygons(axes, "bar", across, along, _filled(axes, properties)))
        bars[-1].values |= {"xdata": x, "ydata": height, "xendpoints": centre}
        bottom = bottom + np.nan_to_num(height) * is_stacked
    if len(x) <= _MAX_TICKED and not touch and not is_held(axes):
        set_properties(axes, {"ytick" if horizontal else "xtick": np.unique(x)})
        limits = [x.min(initial=1) - spacing, x.max(initial=1) + spacing]
        (axes.artist.set_ylim if horizontal else axes.artist.set_xlim)(limits, auto=None)
    return np.array([one.handle for one in bars])


@builtin(alone="dropped")
def bar(first: Value, *args: Value) -> Value:
    return _bars((first, *args))


@builtin(alone="dropped")
def barh(first: Value, *args: Value) -> Value:
    return _bars((first, *args), horizontal=True)


def _bins(values: np.ndarray, bins: Value) -> tuple[np.ndarray, np.ndarray]:
    """The centres of hist's bins, and the edges between them."""
    if np.size(bins) != 1:
        centres = vector(bins)
        if (np.diff(centres) < 0).any():
            raise MatlabError("the centres of the bins must increase.")
        return centres, centres[:-1] + np.diff(centres) / 2
    count, finite = as_int(bins, "the number of bins"), values[np.isfinite(values)]
    if count < 1:
        raise MatlabError("the number of bins must be 1 or more.")
    if not values.size:
        return np.arange(1.0, count + 1), np.arange(1.5, count)
    low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
    if low == high:
        low, high = low - count // 2 - 0.5, high + (count + 1) // 2 - 0.5
    edges = low + (high - low) / count * np.arange(count)
    return edges + (high - low) / count / 2, edges[1:]


@builtin(alone="command")
def hist(first: Value, *args: Value, nargout: int = 1) -> tuple[Value, ...]:
    target = [first] if handles.is_graphic(first, "axes") else []
    value, bins, *_ = (*args, 10) if target else (first, *args, 10)
    values = as_numbers(value).real.astype(float)
    if values.ndim > 2:
        raise UnsupportedError("takes a vector or a matrix here.")
    is_vector = 1 in values.shape or not values.size
    centres, edges = _bins(values, bins)
    columns = values.reshape(1, -1) if is_vector else values.T
    # A value on an edge goes to the lower bin.
    places = (np.searchsorted(edges, one[~np.isnan(one)]) for one in columns)
    counts = np.array([np.bincount(one, minlength=len(centres)) for one in places])
    if nargout:
        return (counts, centres) if is_vector else (counts.T, centres[:, None])
    _bars((*target, centres, counts.T.astype(float), "hist"))
    return (None,)


@builtin(alone="dropped")
def histogram(first: Value, *args: Value) -> Value:
    axes, rest = new_plot((first, *args))
    data, properties = styled(rest)
    if not data:
        raise UnsupportedError("needs the data first here.")
    values = vector(data[0])
    finite = values[np.isfinite(values)]
    bins = vector(
        data[1] if len(data) > 1 else properties.pop("binedges", properties.pop("numbins", []))
    )
    limits = vector(
        properties.pop("binlimits", [finite.min(), finite.max()] if finite.size else [0, 1])
    )
    if len(bins) > 1:
        edges = bins
    elif "binwidth" in properties:
        step = number(properties.pop("binwidth"))
        edges = step * np.arange(np.floor(limits[0] / step), np.floor(limits[1] / step) + 2)
    else:
        edges = np.histogram_bin_edges(
            finite, int(bins[0]) if len(bins) else "scott", tuple(limits)
        )
    counts = np.histogram(finite, edges)[0].astype(float)
    shares, widths = counts / max(len(values), 1), np.diff(edges)
    heights = {
        "count": counts,
        "countdensity": counts / widths,
        "cumcount": counts.cumsum(),
        "probability": shares,
        "pdf": shares / widths,
        "cdf": shares.cumsum(),
    }.get(str(properties.pop("normalization", "count")).lower())
    if heights is None:
        raise MatlabError("the normalization is not one of histogram's.")
    corners = _bar_corners(edges[:-1], edges[1:], 0, heights)
    graphic = _add_polygons(
        axes, "histogram", *corners, {"facealpha": 0.6} | _filled(axes, properties)
    )
    if len(bins) > 1:  # MATLAB's own choice of edges is another, so those cannot be read
        graphic.values |= {"values": heights, "bincounts": counts, "binedges": edges}
    return graphic.handle


@builtin(alone="dropped")
def area(first: Value, *args: Value) -> Value:
    axes, rest = new_plot((first, *args))
    data, properties = styled(rest)
    xs, heights = series(*with_x(data))
    tops = heights.cumsum(axis=1)
    outlines = np.vstack([xs, xs[::-1]]).T, np.vstack([tops, (tops - heights)[::-1]]).T
    return np.array(
        [
            _add_polygons(axes, "area", x[:, None], y[:, None], _filled(axes, properties)).handle
            for x, y in zip(*outlines, strict=True)
        ]
    )


def _patch(axes: Graphic, x: Value, y: Value, colours: Value, properties: Properties) -> Graphic:
    xs, ys = series(x, y)
    is_one = isinstance(colours, str) or np.shape(colours) == (1, 3)
    if is_one:
        return _add_polygons(axes, "patch", xs, ys, {"facecolor": colours} | properties)
    values = as_numbers(colours)
    if values.size != xs.shape[1]:
        values = series(colours, ys)[0].mean(axis=0)
    return _add_polygons(axes, "patch", xs, ys, properties, array=values.ravel())


@builtin(alone="dropped")
def fill(*args: Value) -> Value:
    axes, rest = new_plot(args)
    end = next((n for n in range(0, len(rest), 3) if isinstance(rest[n], str)), len(rest))
    if not end or end % 3:
        raise MatlabError("needs x, y and a colour.")
    properties = named_values(rest[end:])
    triples = zip(*(rest[n:end:3] for n in range(3)), strict=True)
    return handles_of(_patch(axes, x, y, colours, properties) for x, y, colours in triples)


@builtin(alone="dropped")
def patch(*args: Value) -> Value:
    axes, rest = new_plot(args, adds=True)
    if len(rest) % 2 == 0 and rest and not isinstance(rest[0], str):
        raise UnsupportedError("draws only flat polygons here.")
    if len(rest) >= 3 and not isinstance(rest[0], str):
        return _patch(axes, rest[0], rest[1], rest[2], named_values(rest[3:])).handle
    properties = named_values(rest)
    if not properties.keys() >= {"xdata", "ydata"}:
        raise UnsupportedError("needs x, y and a colour here.")
    return _patch(axes, properties.pop("xdata"), properties.pop("ydata"), "k", properties).handle


@builtin(alone="dropped")
def rectangle(*args: Value) -> Value:
    axes, rest = new_plot(args, adds=True)
    properties = named_values(rest)
    position = vector(properties.pop("position", [0, 0, 1, 1]), 4)
    size, curvature = position[2:], vector(properties.pop("curvature", 0))
    radii = (
        size * curvature / 2 if len(curvature) == 2 else np.full(2, size.min() * curvature[0] / 2)
    )
    # A quarter of an ellipse round each corner.
    angles = np.linspace(0, np.pi / 2, 16 if radii.any() else 1) + np.pi / 2 * np.arange(4)[:, None]
    signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    centres = position[:2] + size / 2 + signs * (size / 2 - radii)
    points = (centres[:, None] + radii * np.dstack([np.cos(angles), np.sin(angles)])).reshape(-1, 2)
    graphic = _add_polygons(
        axes, "rectangle", points[:, :1], points[:, 1:], {"facecolor": "none"} | properties
    )
    graphic.values["position"] = position
    return graphic.handle
