"""``set``, ``get`` and ``findobj``: MATLAB's properties on Matplotlib's artists."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import axes_properties, handles, styles
from prpy.matlab.builtins.graphics.axes_properties import Getter, Setter, is_on, number, vector
from prpy.matlab.builtins.graphics.handles import Graphic, graphics_in, handles_of
from prpy.matlab.runtime.calls import METHODS, builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Struct, Value, as_cell, as_numbers, as_text, copy, empty
from prpy.plot.style import font_for

_LINES = ("line", "errorbar", "stem", "stair", "constantline")
_AREAS = ("patch", "rectangle", "bar", "histogram", "area", "surface")
# These have nothing to change in a picture, and are only kept.
_KEPT: dict[str, Value] = {"tag": "", "userdata": empty(), "displayname": "", "name": ""}
_KEPT |= {"visible": "on", "handlevisibility": "on", "interpreter": "tex", "numbertitle": "on"}


def _plain(name: str, convert: Callable[[Value], Any]) -> Setter:
    return lambda graphic, value: getattr(graphic.artist, f"set_{name}")(convert(value))


def _with_parts(name: str, convert: Callable[[Value], Any]) -> Setter:
    def setter(graphic: Graphic, value: Value) -> None:
        for artist in (graphic.artist, *graphic.parts):
            getattr(artist, f"set_{name}")(convert(value))

    return setter


def _word(value: Value) -> str:
    return as_text(value, "the value").strip().lower()


def _marker(value: Value) -> Any:
    if _word(value) not in styles.MARKERS:
        raise MatlabError(f"{value!r} is no marker.")
    return styles.MARKERS[_word(value)]


def _set_marker(graphic: Graphic, value: Value) -> None:
    graphic.artist.set_marker(_marker(value))
    if "markerfacecolor" not in graphic.values:
        graphic.artist.set_markerfacecolor("auto" if value == "." else "none")


def _set_colour(name: str, graphic: Graphic, value: Value) -> None:
    if not (isinstance(value, str) and _word(value) in ("auto", "flat", "interp")):
        getattr(graphic.artist, f"set_{name}")(styles.colour(value))
        if name == "facecolor" and hasattr(graphic.artist, "set_array"):
            graphic.artist.set_array(None)
        if name == "markerfacecolor":
            graphic.artist.set_fillstyle("full")


def _set_data(index: int, graphic: Graphic, value: Value) -> None:
    line = graphic.artist
    if hasattr(line, "get_data_3d"):
        data = list(line.get_data_3d())
        line.set_data_3d(*data[:index], vector(value), *data[index + 1 :])
    else:
        (line.set_xdata, line.set_ydata)[index](vector(value))
        if len(line.get_xdata()) == len(line.get_ydata()):
            line.axes.relim()
            line.axes.autoscale_view()


def _get_data(index: int, graphic: Graphic) -> Value:
    line = graphic.artist
    return np.array(getattr(line, "get_data_3d", line.get_data)()[index], float)


def _set_string(graphic: Graphic, _: Value) -> None:
    text = "\n".join(styles.texts_in(graphic.values.get("string", "")))
    text = styles.mathtext(text, _word(graphic.values.get("interpreter", "tex")))
    graphic.artist.set(text=text, **({} if text.isascii() else font_for([text])))


def _set_size(graphic: Graphic, value: Value) -> None:
    size = vector(value, 4)[2:]
    if _word(graphic.values.get("units", "pixels")) == "pixels" and size.min() >= 100:
        graphic.artist.set_size_inches(np.minimum(size, 4000) / graphic.artist.dpi)


def _rgb(graphic: Graphic) -> Value:
    from matplotlib.colors import to_rgb

    return np.array(to_rgb(graphic.artist.get_color()), float)


def _keep(graphic: Graphic, value: Value) -> None:
    """For a property that another reads."""


def _of_texts(name: str, graphic: Graphic, value: Value) -> None:
    for text in graphic.artist.get_texts():
        getattr(text, f"set_{name}")(value)


_STROKE = {"linewidth": _with_parts("linewidth", number), "linestyle": _plain("linestyle", _word)}
_LINE: dict[str, Setter] = _STROKE | {
    "color": _with_parts("color", styles.colour),
    "marker": _set_marker,
    "markersize": _plain("markersize", number),
    "markerfacecolor": partial(_set_colour, "markerfacecolor"),
    "markeredgecolor": partial(_set_colour, "markeredgecolor"),
    "xdata": partial(_set_data, 0),
    "ydata": partial(_set_data, 1),
}
_AREA: dict[str, Setter] = _STROKE | {
    "facecolor": partial(_set_colour, "facecolor"),
    "edgecolor": partial(_set_colour, "edgecolor"),
    "facealpha": _plain("alpha", number),
}
_SETTERS: dict[str, dict[str, Setter]] = {
    **dict.fromkeys(_LINES, _LINE),
    **dict.fromkeys(_AREAS, _AREA),
    "axes": axes_properties.SETTERS,
    "figure": {
        "color": _plain("facecolor", styles.colour),
        "position": _set_size,
        "currentaxes": lambda graphic, value: graphic.artist.sca(graphics_in(value)[0].artist),
        **dict.fromkeys(("units", "visible", "menubar", "toolbar", "renderer"), _keep),
    },
    "scatter": {
        "linewidth": _plain("linewidth", number),
        "sizedata": _plain("sizes", vector),
        "markerfacecolor": partial(_set_colour, "facecolor"),
        "markeredgecolor": partial(_set_colour, "edgecolor"),
        "markerfacealpha": _plain("alpha", number),
    },
    "contour": _STROKE
    | dict.fromkeys(("color", "linecolor", "edgecolor"), partial(_set_colour, "edgecolor")),
    "image": {"cdata": _plain("data", as_numbers), "alphadata": _plain("alpha", lambda a: a * 1.0)},
    "text": {
        "string": _set_string,
        "interpreter": _set_string,
        "color": _plain("color", styles.colour),
        "fontsize": _plain("fontsize", number),
        "fontweight": _plain("fontweight", _word),
        "fontangle": _plain("fontstyle", _word),
        "rotation": _plain("rotation", number),
        "horizontalalignment": _plain("horizontalalignment", _word),
        "verticalalignment": _plain(
            "verticalalignment",
            lambda v: {"middle": "center", "cap": "top"}.get(_word(v), _word(v)),
        ),
    },
    "legend": {
        "fontsize": partial(_of_texts, "fontsize"),
        "fontweight": partial(_of_texts, "fontweight"),
        "box": _plain("frame_on", is_on),
        "location": axes_properties.place_legend,
    },
}
_LINE_GETTERS: dict[str, Getter] = {
    "color": _rgb,
    "xdata": partial(_get_data, 0),
    "ydata": partial(_get_data, 1),
    "markersize": lambda graphic: graphic.artist.get_markersize(),
    "linewidth": lambda graphic: graphic.artist.get_linewidth(),
    "linestyle": lambda graphic: graphic.artist.get_linestyle().lower(),
    "marker": lambda graphic: graphic.values.get("marker") or graphic.artist.get_marker().lower(),
}
_GETTERS: dict[str, dict[str, Getter]] = {
    **dict.fromkeys(_LINES, _LINE_GETTERS),
    "axes": axes_properties.GETTERS,
    "figure": {
        "number": lambda graphic: graphic.handle,
        "units": lambda graphic: graphic.values.get("units", "pixels"),
        "pointer": lambda graphic: graphic.values.get("pointer", "arrow"),
        "currentaxes": lambda graphic: (
            handles.axes_of(graphic.artist.gca()).handle if graphic.artist.axes else empty()
        ),
    },
    "text": {
        "string": lambda graphic: graphic.values.get("string", graphic.artist.get_text()),
        "fontsize": lambda graphic: graphic.artist.get_fontsize(),
        "color": _rgb,
    },
}
_COMMON_GETTERS: dict[str, Getter] = {
    "type": lambda graphic: graphic.kind,
    "parent": lambda graphic: graphic.parent.handle if graphic.parent else 0.0,
    "children": lambda graphic: handles_of(reversed(handles.children_of(graphic))),
}


def split_properties(args: Sequence[Value]) -> tuple[list[Value], list[Value]]:
    """The arguments before the first text, and the rest."""
    start = next((n for n, one in enumerate(args) if isinstance(one, str)), len(args))
    return list(args[:start]), list(args[start:])


def named_values(args: Sequence[Value]) -> dict[str, Value]:
    """Pairs of a name and a value, or a struct of them, by their names in lower case."""
    if len(args) == 1 and isinstance(args[0], Struct):
        return {name.lower(): value for name, value in vars(args[0]).items()}
    if len(args) % 2:
        raise MatlabError("properties must come in pairs of a name and a value.")
    names = [as_text(name, "the name of a property").lower() for name in args[::2]]
    return dict(zip(names, args[1::2], strict=True))


def set_properties(graphic: Graphic, properties: Sequence[Value] | dict[str, Value]) -> None:
    setters = _SETTERS.get(graphic.kind, {})
    named = properties if isinstance(properties, dict) else named_values(properties)
    for name, value in named.items():
        if name not in setters and len(full := [n for n in setters if n.startswith(name)]) == 1:
            name = full[0]  # MATLAB allows any abbreviation that is clear
        if name in ("parent", "children", "zdata") or (name[1:] == "data" and name not in setters):
            raise UnsupportedError(f"cannot set the {name} of a {graphic.kind}. Draw it anew.")
        graphic.values[name] = copy(value)
        try:
            if name in setters:
                setters[name](graphic, value)
            elif name == "visible":
                _with_parts("visible", is_on)(graphic, value)
            elif name not in _KEPT:
                handles.leave_out(f"the {graphic.kind} property {name}")
        except (MatlabError, UnsupportedError):
            raise
        except (ValueError, TypeError):  # Matplotlib's own checks
            raise MatlabError(f"the {graphic.kind} property {name} got a wrong value.") from None


def _known(graphic: Graphic, name: str) -> Value | None:
    if name.endswith("fcn"):  # a callback
        return graphic.values.get(name, "")
    getter = _COMMON_GETTERS.get(name) or _GETTERS.get(graphic.kind, {}).get(name)
    return getter(graphic) if getter else graphic.values.get(name, _KEPT.get(name))


def get_property(graphic: Graphic, name: str) -> Value:
    value = _known(graphic, name.lower())
    if value is None:
        raise UnsupportedError(f"cannot read the property {name} of a {graphic.kind}.")
    return copy(value)


def _is_root(value: Value) -> bool:
    return type(value) in (int, float) and value == 0


@builtin()
def groot() -> Value:
    return 0.0


@builtin(alone="dropped")
def set_(handle: Value, *args: Value) -> Value:
    """Only for a dataset or a mapping does it have an output."""
    _set(handle, *args)
    return None


def _set(handle: Value, *args: Value) -> None:
    if not args:
        raise UnsupportedError("cannot list the properties of an object.")
    if not _is_root(handle):
        for graphic in graphics_in(handle):
            set_properties(graphic, args)
        return
    for name, value in named_values(args).items():
        if name == "currentfigure":
            handles.open_figure(int(graphics_in(value)[0].handle))
        elif name.startswith("default") or name == "units":
            handles.leave_out(f"the setting {name}")
        else:
            raise UnsupportedError(f"cannot set the property {name} of the root.")


@builtin()
def get(handle: Value, name: Value = None) -> Value:
    if not isinstance(name, str):
        raise UnsupportedError("reads one property at a time here. Give its name.")
    if _is_root(handle):
        figures = [handles.figure_of(one) for one in reversed(handles.open_figures())]
        if name.lower() not in ("children", "currentfigure"):
            raise UnsupportedError(f"cannot read the property {name} of the root.")
        return handles_of(figures if name.lower() == "children" else figures[:1])
    values = [get_property(one, name) for one in graphics_in(handle)]
    return as_cell(values, (len(values), 1)) if len(values) > 1 else [*values, empty()][0]


# The runtime reads and assigns h.Name through these.
METHODS.update(is_graphic=handles.is_graphic, get_property=get, set_property=_set)


def _has(graphic: Graphic, name: str, wanted: Value) -> bool:
    value = _known(graphic, name)
    if value is None and name in _SETTERS.get(graphic.kind, {}):
        raise UnsupportedError(f"cannot read the property {name} of a {graphic.kind}.")
    if name == "color" and value is not None:
        return styles.colour(value) == styles.colour(wanted)
    if name == "type":
        return value == _word(wanted)
    return value is not None and np.array_equal(value, wanted)


@builtin("findobj", "findall")
def findobj(*args: Value) -> Value:
    scope, rest = split_properties(args)
    if scope and not _is_root(scope[0]):
        tops = graphics_in(scope[0])
    else:
        tops = [handles.figure_of(one) for one in reversed(handles.open_figures())]
    is_flat = bool(rest) and rest[0] == "flat"
    if any(isinstance(one, str) and one.startswith("-") for one in rest[is_flat::2]):
        raise UnsupportedError("takes only names and values of properties here.")
    wanted = named_values(rest[is_flat:]).items()
    found = tops if is_flat else [one for top in tops for one in top.descendants()]
    return handles_of(one for one in found if all(_has(one, *pair) for pair in wanted))
