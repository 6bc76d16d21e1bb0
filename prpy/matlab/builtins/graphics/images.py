"""Showing images."""

import numpy as np

from prpy.matlab.builtins.graphics import handles
from prpy.matlab.builtins.graphics.axes import is_held, new_plot
from prpy.matlab.builtins.graphics.axes_properties import vector
from prpy.matlab.builtins.graphics.colormaps import add_coloured, set_colormap
from prpy.matlab.builtins.graphics.handles import Graphic
from prpy.matlab.builtins.graphics.properties import named_values, set_properties, split_properties
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, as_numbers, copy


def _white(pixels: np.ndarray) -> float:
    return float(np.iinfo(pixels.dtype).max) if pixels.dtype.kind in "iu" else 1.0


def _edges(centres: Value, count: int) -> tuple[float, float]:
    """Of the first and the last pixel."""
    given = vector(centres)
    first = given[0] if len(given) else 1
    last = given[-1] if len(given) > 1 and given[-1] != first else first + count - 1
    half = (last - first) / (count - 1) / 2 if count > 1 else 0.5
    return first - half, last + half


def _add_image(axes: Graphic, data: list[Value], *, scaled: bool) -> Graphic:
    if len(data) not in (1, 3):
        raise MatlabError("needs an image, or x, y and an image.")
    x, y, value = data if len(data) == 3 else ([], [], data[0])
    pixels, ax = as_numbers(value).real, axes.artist
    if pixels.shape[2:] not in ((), (3,)):
        raise MatlabError("an image must be M x N or M x N x 3.")
    if ax.name == "3d":
        raise UnsupportedError("cannot put an image in 3-D axes. Start a new figure.")
    is_whole = as_array(value).dtype.kind in "iub"
    if pixels.ndim == 3:
        pixels = np.nan_to_num(pixels / _white(pixels)).clip(0, 1)
    elif not pixels.size:
        pixels = np.full((1, 1), np.nan)
    (left, right), (top, bottom) = _edges(x, pixels.shape[1]), _edges(y, len(pixels))
    is_upright = is_held(axes) and not ax.yaxis_inverted()
    artist = ax.imshow(pixels, extent=(left, right, bottom, top), aspect=ax.get_aspect())
    ax.set_xlim(sorted((left, right)))
    ax.set_ylim(sorted((top, bottom), reverse=not is_upright))
    graphic = add_coloured(axes, "image", artist, None if scaled else 1 - is_whole)
    graphic.values["cdata"] = copy(value)
    return graphic


def _image(args: tuple[Value, ...], *, scaled: bool) -> Value:
    axes, rest = new_plot(args)
    data, pairs = split_properties(rest)
    properties = named_values(pairs)
    if scaled and len(data) in (2, 4):
        set_properties(axes, {"clim": data.pop()})
    scaled = properties.pop("cdatamapping", "scaled" if scaled else "direct") == "scaled"
    graphic = _add_image(axes, data, scaled=scaled)
    set_properties(graphic, properties)
    return graphic.handle


@builtin(alone="dropped")
def image(*args: Value) -> Value:
    return _image(args, scaled=False)


@builtin(alone="dropped")
def imagesc(*args: Value) -> Value:
    return _image(args, scaled=True)


@builtin(alone="dropped")
def imshow(value: Value, *args: Value) -> Value:
    if isinstance(value, str):
        from prpy.matlab.library import attribute

        value = attribute("imread")(value)
    axes, rest = new_plot(args)
    data, pairs = split_properties(rest)
    properties = named_values(pairs)
    second = as_numbers(
        data[0] if data else properties.pop("displayrange", [0, _white(as_array(value))])
    )
    is_indexed = second.shape[1] == 3
    set_colormap(axes, second if is_indexed else properties.pop("colormap", "gray(256)"))
    if second.size and not is_indexed:
        set_properties(axes, {"clim": second})
    for name in properties.keys() - {"initialmagnification"}:
        handles.leave_out(f"imshow's option {name}")
    axes.artist.set_aspect("equal")
    # Not axis off, which would hide the labels too.
    axes.artist.set(xticks=[], yticks=[], frame_on=False)
    return _add_image(axes, [value], scaled=not is_indexed).handle
