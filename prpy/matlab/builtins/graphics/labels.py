"""Titles, axis labels, text and legends."""

from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles, styles
from prpy.matlab.builtins.graphics.axes import new_plot
from prpy.matlab.builtins.graphics.axes_properties import label_of, vector
from prpy.matlab.builtins.graphics.handles import Graphic, graphics_in, handles_of, target_axes
from prpy.matlab.builtins.graphics.properties import named_values, set_properties
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_cell, as_numbers, is_cell, is_char
from prpy.plot.style import font_for

_LEGEND_PROPERTIES = (
    *("location", "orientation", "fontsize", "fontweight", "fontname", "interpreter", "box"),
    *("numcolumns", "textcolor", "color", "edgecolor", "position", "autoupdate", "linewidth"),
)
_OLD_LOCATIONS = ("best", "northeast", "northwest", "southwest", "southeast", "northeastoutside")
_NOT_IN_LEGEND = ("text", "image", "rectangle")


def _write(graphic: Graphic, args: list[Value]) -> float:
    if not args:
        raise MatlabError("needs a text.")
    string, *rest = args
    if len(rest) % 2:  # a subtitle
        string = as_cell([string, rest.pop(0)])
    set_properties(graphic, {"string": string} | named_values(rest))
    return graphic.handle


def _declare_label(name: str) -> None:
    @builtin(name, alone="dropped")
    def label(*args: Value) -> Value:
        axes, rest = target_axes(args)
        return _write(label_of(axes, name), rest)


for _name in ("title", "xlabel", "ylabel", "zlabel"):
    _declare_label(_name)


@builtin("sgtitle", "suptitle", alone="dropped")
def sgtitle(*args: Value) -> Value:
    figure = handles.current_figure()
    graphic = handles.graphic_of(figure.artist.suptitle(""), "text", figure, listed=False)
    return _write(graphic, list(args))


@builtin(alone="dropped")
def text(*args: Value) -> Value:
    axes, rest = new_plot(args, adds=True)
    count = next((n for n, one in enumerate(rest) if is_char(one) or is_cell(one)), 0)
    if count not in (2, 3):
        raise MatlabError("needs x, y and a text.")
    ax, properties = axes.artist, named_values(rest[count + 1 :])
    coordinates = [*map(vector, rest[:count]), np.zeros(1)][: 3 if ax.name == "3d" else 2]
    if len({len(one) for one in coordinates} - {1}) > 1:
        raise MatlabError("the vectors must have the same length.")
    points = np.column_stack(np.broadcast_arrays(*coordinates))
    strings = styles.texts_in(rest[count])
    if len(strings) != len(points) or len(points) == 1:
        strings = [rest[count]] * len(points)
    texts = []
    for point, string in zip(points, strings, strict=True):
        texts.append(Graphic("text", ax.text(*point, "", va="center"), axes))
        texts[-1].artist.set_in_layout(False)  # one far outside must not shrink the axes
        if str(properties.get("units")).lower() == "normalized":
            texts[-1].artist.set_transform(ax.transAxes)
        shown = {name: value for name, value in properties.items() if name != "units"}
        set_properties(texts[-1], {"string": string} | shown)
    return handles_of(texts)


def _legend_key(graphic: Graphic) -> Any:
    """The artist that stands for an object. Matplotlib has none for contours and surfaces."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    if graphic.kind == "contour":
        return Line2D([], [], color=[*graphic.artist.get_edgecolor(), "black"][0])
    if graphic.kind in ("surface", "image", "text"):
        return Patch(color="0.7")
    return graphic.artist


def draw_legend(
    axes: Graphic, entries: list[Graphic], names: list[str], properties: dict[str, Value]
) -> Graphic:
    for entry, name in zip(entries, names, strict=False):
        entry.values["displayname"] = name
    entries = entries[: len(names) or None]
    names = [one.values.get("displayname") or f"data{n}" for n, one in enumerate(entries, 1)]
    is_row = str(properties.pop("orientation", "")).lower() == "horizontal"
    columns = int(properties.pop("numcolumns", max(len(entries), 1) if is_row else 1))
    # Matplotlib before 3.10 drops a name that starts with '_', so the texts are set afterwards.
    box = axes.artist.legend(
        [_legend_key(one) for one in entries], ["name"] * len(entries), ncols=columns, loc="best"
    )
    interpreter = str(properties.get("interpreter", "tex")).lower()
    for label, name in zip(box.get_texts(), names, strict=True):
        label.set(text=styles.mathtext(name, interpreter), **font_for([name]))
    graphic = Graphic("legend", box, axes, listed=False)
    graphic.values["string"] = as_cell(names)
    set_properties(graphic, properties)
    return graphic


@builtin(alone="dropped")
def legend(*args: Value) -> tuple[Value, ...]:
    axes, rest = target_axes(args)
    box = axes.artist.get_legend()
    word = rest[0].lower() if len(rest) == 1 and isinstance(rest[0], str) else ""
    if word in ("off", "hide") or (word == "toggle" and box):
        if box:
            box.remove()
        return (np.empty((0, 0)),)
    entries = [
        one
        for one in axes.children
        if one.kind not in _NOT_IN_LEGEND and one.values.get("handlevisibility") != "off"
    ]
    if rest and not (is_char(rest[0]) or is_cell(rest[0])):
        entries = graphics_in(rest.pop(0))
        axes = entries[0].parent or axes if entries else axes
    is_option = [isinstance(one, str) and one.lower() in _LEGEND_PROPERTIES for one in rest[:-1]]
    start = is_option.index(True) if any(is_option) else len(rest)
    names, properties = rest[:start], named_values(rest[start:])
    if len(names) > 1 and type(names[-1]) in (int, float):
        properties["location"] = _OLD_LOCATIONS[int(as_numbers(names.pop()).clip(-1, 4).item())]
    if word in ("show", "toggle", "boxon", "boxoff"):
        names, properties = [], {"box": "off" if word == "boxoff" else "on"}
    if box and not names and entries and entries[0] in axes.children:
        graphic = handles.graphic_of(box, "legend", axes, listed=False)
        set_properties(graphic, properties)
    else:
        texts = [text for one in names for text in styles.texts_in(one)]
        graphic = draw_legend(axes, entries, texts, properties)
    labels = graphic.artist.get_texts()
    return graphic.handle, handles_of(
        handles.graphic_of(label, "text", graphic) for label in labels
    )
