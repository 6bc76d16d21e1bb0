"""The properties of axes: limits, ticks, scales and labels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles, styles
from prpy.matlab.builtins.graphics.handles import Graphic
from prpy.matlab.builtins.graphics.limits import use_round_limits
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_numbers, as_text
from prpy.plot.curves import LOCATIONS

Setter = Callable[[Graphic, Value], Any]
Getter = Callable[[Graphic], Value]

# Where a legend's own corner goes, in fractions of the axes.
_OUTSIDE = {
    "north": ("lower center", (0.5, 1.06)),
    "south": ("upper center", (0.5, -0.12)),
    "east": ("center left", (1, 0.5)),
    "west": ("center right", (-0.12, 0.5)),
    "southeast": ("lower left", (1, 0)),
}


def vector(value: Value, size: int | None = None) -> np.ndarray:
    numbers = as_numbers(value).real.astype(float).ravel("F")
    if size is not None and len(numbers) != size:
        raise MatlabError(f"expected {size} number{'s' * (size > 1)}, but got {len(numbers)}.")
    return numbers


def number(value: Value) -> float:
    return float(vector(value, 1)[0])


def is_on(value: Value) -> bool:
    if isinstance(value, str) and value.lower() not in ("on", "off"):
        raise MatlabError(f"expected 'on' or 'off', but got {value!r}.")
    return value.lower() == "on" if isinstance(value, str) else bool(number(value))


def place_legend(legend: Graphic, value: Value) -> None:
    name = as_text(value, "the location").lower()
    if name.endswith("outside"):
        corner, anchor = _OUTSIDE.get(name.removesuffix("outside"), ("upper left", (1, 1)))
    else:
        name = {"ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest"}.get(
            name, name
        )
        corner, anchor = LOCATIONS.get(name, "best"), None
    legend.artist.set_loc(corner)
    legend.artist.set_bbox_to_anchor(anchor)


def label_of(axes: Graphic, name: str) -> Graphic:
    """The title, or a label such as 'xlabel'. Flat axes have a z label that is not drawn."""
    from matplotlib.text import Text

    ax = axes.artist
    if name == "title":
        text = ax.title
    elif hasattr(ax, f"{name[0]}axis"):
        text = getattr(ax, f"{name[0]}axis").label
    else:
        text = vars(ax).setdefault("zlabel", Text())
    return handles.graphic_of(text, "text", axes, listed=False)


def _get_limits(letter: str, axes: Graphic) -> np.ndarray:
    if not hasattr(axes.artist, f"{letter}axis"):
        return vector(axes.values.get("zlim", [-1, 1]))
    return np.sort(getattr(axes.artist, f"get_{letter}lim")())


def _set_limits(letter: str, axes: Graphic, value: Value) -> None:
    ax, limits = axes.artist, vector(value, 2)
    if not limits[0] < limits[1]:
        raise MatlabError("limits must be two numbers, of which the second is the higher.")
    if axis := getattr(ax, f"{letter}axis", None):
        is_open = np.isinf(limits) | ((limits <= 0) & (axis.get_scale() == "log"))
        if is_open.any():
            limits = np.where(is_open, _get_limits(letter, axes), limits)
        getattr(ax, f"set_{letter}lim")(limits[::-1] if axis.get_inverted() else limits)


def _set_limit_mode(letter: str, axes: Graphic, value: Value) -> None:
    if value == "manual":
        _set_limits(letter, axes, _get_limits(letter, axes))
    elif hasattr(axes.artist, f"{letter}axis"):
        axes.artist.autoscale(axis=letter)


def _set_ticks(axis: Any, value: Value) -> None:
    from matplotlib.ticker import FixedLocator, NullLocator

    axis.set_major_locator(FixedLocator(vector(value).tolist()))
    axis.set_minor_locator(NullLocator())


def _set_tick_labels(axis: Any, value: Value) -> None:
    texts = styles.texts_in(value)
    texts = [styles.mathtext(one) for one in (texts[0].split("|") if len(texts) == 1 else texts)]

    def label(_: float, index: int | None) -> str:
        low = min(axis.get_view_interval())
        hidden = int((axis.get_majorticklocs() < low).sum()) if axis.isDefault_majloc else 0
        return texts[((index or 0) - hidden) % len(texts)] if texts else ""

    axis.set_major_formatter(label)


def _set_scale(letter: str, axes: Graphic, value: Value) -> None:
    getattr(axes.artist, f"set_{letter}scale")(as_text(value, "the scale").lower())
    use_round_limits(axes.artist)
    axes.artist.autoscale_view()


def _get_ticks(letter: str, axes: Graphic) -> np.ndarray:
    if f"{letter}tick" in axes.values:
        return vector(axes.values[f"{letter}tick"])
    low, high = _get_limits(letter, axes)
    ticks = getattr(axes.artist, f"get_{letter}ticks")()
    return ticks[(ticks >= low) & (ticks <= high)]


def _on_axis(letter: str, act: Callable[[Any, Value], Any], axes: Graphic, value: Value) -> None:
    if axis := getattr(axes.artist, f"{letter}axis", None):
        act(axis, value)


def _set_font_size(axes: Graphic, value: Value) -> None:
    ax = axes.artist
    ax.tick_params(labelsize=number(value))
    for text in (ax.title, ax.xaxis.label, ax.yaxis.label):
        if "fontsize" not in getattr(vars(text).get("graphic"), "values", ()):
            text.set_fontsize(1.1 * number(value))


def _set_position(axes: Graphic, value: Value) -> None:
    if axes.values.get("units", "normalized").lower() == "normalized":
        axes.artist.set_position(vector(value, 4))
        axes.artist.figure.set_layout_engine("none")
    else:
        handles.leave_out("a position that is not normalized")


def _get_position(axes: Graphic) -> np.ndarray:
    ax, units = axes.artist, axes.values.get("units", "normalized").lower()
    bounds = np.array(ax.get_position(original=True).bounds)
    if units == "pixels":
        return bounds * np.tile(ax.figure.bbox.size, 2) + [1, 1, 0, 0]
    if units != "normalized":
        raise UnsupportedError(f"cannot give a position in {units}.")
    return bounds


def coloured(axes: Graphic) -> list[Any]:
    """The artists on these axes that take their colours from the colormap."""
    artists = [*axes.artist.images, *axes.artist.collections]
    return [one for one in artists if one.get_array() is not None]


def _set_colour_limits(axes: Graphic, value: Value) -> None:
    for artist in coloured(axes):
        artist.set_clim(*vector(value, 2))


def _get_colour_limits(axes: Graphic) -> np.ndarray:
    limits = [artist.get_clim() for artist in coloured(axes)] or [axes.values.get("clim", [0, 1])]
    return np.array([np.min(limits), np.max(limits)], float)


_AXIS_SETTERS: dict[str, Callable[[Any, Value], Any]] = {
    "tick": _set_ticks,
    "ticklabel": _set_tick_labels,
    "ticklabels": _set_tick_labels,
    "ticklabelrotation": lambda axis, value: axis.set_tick_params(labelrotation=number(value)),
    "dir": lambda axis, value: axis.set_inverted(value.lower().startswith("r")),
    "grid": lambda axis, value: axis.grid(is_on(value)),
}
SETTERS: dict[str, Setter] = {
    "fontsize": _set_font_size,
    "position": _set_position,
    "clim": _set_colour_limits,
    "color": lambda axes, value: axes.artist.set_facecolor(styles.colour(value)),
    "linewidth": lambda axes, value: axes.artist.spines[:].set_linewidth(number(value)),
    "box": lambda axes, value: axes.artist.spines[["top", "right"]].set_visible(is_on(value)),
    "visible": lambda axes, value: axes.artist.axis("on" if is_on(value) else "off"),
    "colororderindex": lambda axes, value: setattr(axes, "colours_used", int(number(value)) - 1),
    **dict.fromkeys(("nextplot", "units", "colororder"), lambda axes, value: None),
}
GETTERS: dict[str, Getter] = {
    "title": lambda axes: label_of(axes, "title").handle,
    "nextplot": lambda axes: axes.values.get("nextplot", "replace"),
    "units": lambda axes: axes.values.get("units", "normalized"),
    "fontsize": lambda axes: axes.values.get("fontsize", 10.0),
    "colororder": lambda axes: axes.values.get("colororder", styles.COLOUR_ORDER),
    "colororderindex": lambda axes: axes.colours_used + 1.0,
    "position": _get_position,
    "clim": _get_colour_limits,
}
for _letter in "xyz":
    SETTERS |= {_letter + n: partial(_on_axis, _letter, act) for n, act in _AXIS_SETTERS.items()}
    SETTERS[f"{_letter}lim"] = partial(_set_limits, _letter)
    SETTERS[f"{_letter}limmode"] = partial(_set_limit_mode, _letter)
    GETTERS[f"{_letter}lim"] = partial(_get_limits, _letter)
    GETTERS[f"{_letter}label"] = partial(lambda n, axes: label_of(axes, n).handle, _letter)
for _letter in "xy":
    SETTERS[f"{_letter}scale"] = partial(_set_scale, _letter)
    GETTERS[f"{_letter}scale"] = partial(
        lambda name, axes: getattr(axes.artist, name)(), f"get_{_letter}scale"
    )
    GETTERS[f"{_letter}tick"] = partial(_get_ticks, _letter)
