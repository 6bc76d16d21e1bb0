"""Making, choosing and clearing axes, and the commands that set their limits and ticks."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from prpy.matlab.builtins.graphics import handles
from prpy.matlab.builtins.graphics.axes_properties import is_on, label_of, vector
from prpy.matlab.builtins.graphics.handles import Graphic, graphics_in, is_graphic, target_axes
from prpy.matlab.builtins.graphics.limits import use_round_limits
from prpy.matlab.builtins.graphics.properties import (
    get_property,
    named_values,
    set_properties,
    split_properties,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int
from prpy.plot.drawing import axes_3d

_VIEW_3D = (-37.5, 30)
_LASTING = ("units", "position", "nextplot")  # the properties that a new plot leaves alone
_WIPED = ("xlim", "ylim", "xlimmode", "ylimmode", "clim", "colormap")


def is_held(axes: Graphic) -> bool:
    return axes.values.get("nextplot") == "add"


def set_hold(axes: Graphic, held: bool) -> None:
    axes.values["nextplot"] = "add" if held else "replace"


def _empty(axes: Graphic) -> None:
    """Remove what is plotted, and keep the limits, ticks and labels."""
    ax = axes.artist
    for child in axes.children:
        child.forget()
    axes.children, axes.colours_used = [], 0
    for artist in (*ax.lines, *ax.collections, *ax.images, *ax.patches, *ax.texts, ax.get_legend()):
        if artist is not None:
            artist.remove()
    ax.relim()


def _is_plain(axes: Graphic, labels: Iterable[Any]) -> bool:
    """Whether ``_wipe`` undoes all that was done to these axes."""
    ax = axes.artist
    label_values = (getattr(vars(text).get("graphic"), "values", {}) for text in labels)
    return (
        axes.values.keys() <= {*_LASTING, *_WIPED}
        and ax.name != "3d"
        and not ax.child_axes
        and all(values.keys() <= {"string"} for values in label_values)
    )


def _wipe(ax: Any, labels: Iterable[Any]) -> None:
    from matplotlib.ticker import AutoLocator

    for text in labels:
        text.set_text("")
        vars(text).pop("graphic", None)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(AutoLocator())
    ax.set_xlim(0, 1, auto=True)
    ax.set_ylim(0, 1, auto=True)
    ax.set_aspect("auto")
    ax.set_frame_on(True)
    ax.margins(0.05, tight=False)


def reset(axes: Graphic) -> None:
    """Bring axes back to how they were made. New ones take 5 ms, so plain ones are used again."""
    old = axes.artist
    labels = (old.title, old.xaxis.label, old.yaxis.label)
    is_plain = _is_plain(axes, labels)
    _empty(axes)
    axes.values = {name: axes.values[name] for name in _LASTING if name in axes.values}
    if is_plain:
        _wipe(old, labels)
        return
    # New axes cost no more than clearing, which would leave the aspect and the projection.
    figure, current = old.figure, old.figure.gca()
    slot = None if "position" in axes.values else old.get_subplotspec()
    axes.attach(figure.add_subplot(slot) if slot else figure.add_axes(old.get_position(True)))
    old.remove()
    if current is not old:
        figure.sca(current)


def follow_replacement(axes: Graphic, old_lines: Iterable[Any], new: Any) -> None:
    """Move the handles to the 3-D axes that took the place of flat ones, with their lines."""
    for line, duplicate in zip(old_lines, new.lines, strict=False):
        duplicate.set_markerfacecolor(line.get_markerfacecolor())
        if graphic := vars(line).get("graphic"):
            graphic.attach(duplicate)
    lost = [child for child in axes.children if child.artist.axes is not new]
    for child in lost:
        handles.leave_out(f"a flat {child.kind} in 3-D axes")
        child.forget()
        axes.children.remove(child)
    axes.attach(new)
    _set_view(new, *_VIEW_3D)


def make_3d(axes: Graphic) -> None:
    old = axes.artist
    if old.name != "3d":
        lines, is_automatic = list(old.lines), old.get_autoscale_on()
        zlabel = label_of(axes, "zlabel").artist.get_text()
        _select(axes)
        follow_replacement(axes, lines, axes_3d(None))
        axes.artist.set_autoscale_on(is_automatic)
        axes.artist.set_zlabel(zlabel)


def new_plot(
    args: Iterable[Value], *, adds: bool = False, is_3d: bool = False
) -> tuple[Graphic, list[Value]]:
    """The axes for a plot, cleared unless they are held or it only adds; and the arguments left."""
    axes, rest = target_axes(args)
    if axes.values.get("nextplot") == "replacechildren" and not adds:
        _empty(axes)
    elif not (adds or is_held(axes)):
        reset(axes)
    if is_3d:
        make_3d(axes)
    if not axes.children and axes.artist.name != "3d":
        use_round_limits(axes.artist)
    return axes, rest


def next_colour(axes: Graphic) -> np.ndarray:
    order = get_property(axes, "colororder")
    axes.colours_used += 1
    return order[(axes.colours_used - 1) % len(order)]


def _select(axes: Graphic) -> float:
    handles.pyplot().sca(axes.artist)
    return axes.handle


@builtin()
def gca() -> Value:
    return handles.current_axes().handle


@builtin("axes", alone="dropped")
def axes_(*args: Value) -> Value:
    if len(args) == 1 and is_graphic(args[0], "axes"):
        return _select(graphics_in(args[0])[0])
    parents, rest = split_properties(args)
    properties = named_values(rest)
    parent = parents[0] if parents else properties.pop("parent", None)
    figure = handles.current_figure() if parent is None else graphics_in(parent)[0]
    axes = handles.axes_of(figure.artist.add_subplot())
    set_properties(axes, properties)
    return axes.handle


def _cells(slot: Any) -> np.ndarray:
    """The corners of a place in a grid, as fractions of the figure."""
    rows, columns = slot.rowspan, slot.colspan
    corners = np.array([[rows.start, columns.start], [rows.stop, columns.stop]])
    return corners / slot.get_gridspec().get_geometry()


@builtin(alone="dropped")
def subplot(*args: Value) -> Value:
    if len(args) == 1 and is_graphic(args[0], "axes"):
        return _select(graphics_in(args[0])[0])
    if len(args) == 1:
        code = args[0] if isinstance(args[0], str) else str(as_int(args[0], "the place"))
        args = tuple(map(int, code)) if code.isdigit() else ()
    numbers, rest = split_properties(args)
    if rest and not numbers:
        return axes_(*rest)
    if len(numbers) != 3:
        raise MatlabError("needs the numbers of rows and of columns, and a place.")
    rows, columns = as_int(numbers[0], "the rows"), as_int(numbers[1], "the columns")
    places = vector(numbers[2]).astype(int) - 1
    if min(rows, columns, len(places)) < 1 or places.min() < 0 or places.max() >= rows * columns:
        raise MatlabError(f"the place must be from 1 to {rows * columns}.")
    figure, (row, column) = handles.current_figure().artist, np.divmod(places, columns)
    grid = figure.add_gridspec(rows, columns)
    slot = grid[row.min() : row.max() + 1, column.min() : column.max() + 1]
    word = rest.pop(0) if len(rest) % 2 else ""
    wanted, found = _cells(slot), None
    for ax in [one for one in figure.axes if one.get_subplotspec()]:
        cells = _cells(ax.get_subplotspec())
        if (cells == wanted).all() and word != "replace":
            found = ax
        elif (np.maximum(cells[0], wanted[0]) < np.minimum(cells[1], wanted[1])).all():
            handles.remove(handles.axes_of(ax))
    if "position" not in handles.figure_of(figure).values:  # room for the titles
        needed = np.minimum((4 * columns, 2.4 * rows), (14, 10))
        figure.set_size_inches(np.maximum(figure.get_size_inches(), needed))
    axes = handles.axes_of(found or figure.add_subplot(slot))
    set_properties(axes, rest)
    return _select(axes)


@builtin(alone="dropped")
def cla(*args: Value) -> Value:
    axes, rest = target_axes(args)
    if rest:
        set_hold(axes, False)
    (reset if rest else _empty)(axes)
    return axes.handle


def _switch(args: tuple[Value, ...], name: str, default: str) -> tuple[Graphic, bool]:
    """The axes of a command such as 'grid on', and its state. Without one it toggles."""
    axes, rest = target_axes(args)
    if not rest:
        return axes, axes.values.get(name, default) not in ("on", "add")
    return axes, rest[0] in ("all", "minor") or is_on(rest[0])


@builtin()
def hold(*args: Value) -> None:
    set_hold(*_switch(args, "nextplot", "off"))


@builtin()
def ishold(*args: Value) -> bool:
    return is_held(target_axes(args)[0])


@builtin()
def grid(*args: Value) -> None:
    axes, state = _switch(args, "xgrid", "off")
    set_properties(axes, dict.fromkeys(("xgrid", "ygrid"), "on" if state else "off"))


@builtin()
def box(*args: Value) -> None:
    axes, state = _switch(args, "box", "on")
    set_properties(axes, {"box": "on" if state else "off"})


def _axis_mode(axes: Graphic, word: str) -> None:
    ax, letters = axes.artist, "xy"
    if word in ("tight", "image"):
        for letter, (low, high) in zip(letters, ax.dataLim.get_points().T, strict=True):
            if low < high and ax.name != "3d":
                set_properties(axes, {f"{letter}lim": [low, high]})
    if word in ("equal", "image", "normal"):
        ax.set_aspect("auto" if word == "normal" else "equal")
    elif word == "square" and ax.name != "3d":
        ax.set(aspect="auto", box_aspect=1)
    elif word in ("on", "off"):
        set_properties(axes, {"visible": word})
    elif word in ("ij", "xy"):
        set_properties(axes, {"ydir": "reverse" if word == "ij" else "normal"})
    elif word == "manual" or word.startswith("auto"):
        mode = "manual" if word == "manual" else "auto"
        letters = word.removeprefix(mode).strip() or letters
        set_properties(axes, {f"{letter}limmode": mode for letter in letters})
    elif word in ("fill", "vis3d", "padded", "square"):
        handles.leave_out(f"axis {word}")
    elif word != "tight":
        raise MatlabError(f"{word!r} is no option.")
    axes.values["axis"] = word  # so that the axes are no longer plain


@builtin(alone="setting")
def axis(*args: Value, nargout: int = 1) -> Value:
    axes, rest = target_axes(args)
    for one in rest:
        if isinstance(one, str):
            _axis_mode(axes, one.lower())
        elif len(limits := vector(one)) in (4, 6, 8):
            names = ("xlim", "ylim", "zlim", "clim")
            set_properties(axes, dict(zip(names, limits.reshape(-1, 2), strict=False)))
        else:
            raise MatlabError("the limits must be 4, 6 or 8 numbers.")
    if rest and not nargout:
        return None
    letters = "xyz" if axes.artist.name == "3d" else "xy"
    return np.concatenate([get_property(axes, f"{letter}lim") for letter in letters])


def _declare_command(name: str, property_: str) -> None:
    """A function that sets one property of the axes, or without an argument reads it."""

    @builtin(name, alone="setting")
    def command(*args: Value, nargout: int = 1) -> Value:
        axes, rest = target_axes(args)
        if rest:
            is_mode = isinstance(rest[0], str) and rest[0] in ("auto", "manual")
            set_properties(axes, {property_ + "mode" * is_mode: rest[0]})
        return get_property(axes, property_) if nargout or not rest else None


for _letter in "xyz":
    for _name, _property in {
        "lim": "lim",
        "ticks": "tick",
        "ticklabels": "ticklabel",
        "tickangle": "ticklabelrotation",
    }.items():
        _declare_command(_letter + _name, _letter + _property)
_declare_command("caxis", "clim")
_declare_command("clim", "clim")


def _set_view(ax: Any, azimuth: float, elevation: float) -> None:
    ax.view_init(elevation, azimuth - 90)
    ax.set_proj_type("ortho")
    if elevation == 90:
        ax.set_zticks([])


@builtin()
def view(*args: Value) -> None:
    axes, rest = target_axes(args)
    if not rest:
        raise UnsupportedError("cannot give the present view.")
    angles = np.concatenate([vector(one) for one in rest]).tolist()
    if len(angles) == 1:
        angles = _VIEW_3D if angles[0] == 3 else (0, 90)
    elif len(angles) == 3:
        x, y, z = angles
        angles = np.degrees([np.arctan2(x, -y), np.arctan2(z, np.hypot(x, y))])
    if tuple(angles) != (0, 90):
        make_3d(axes)
    if axes.artist.name == "3d":
        _set_view(axes.artist, *angles)


def _declare_look(name: str) -> None:
    @builtin(name)
    def look(*args: Value) -> None:
        handles.leave_out(name)


for _name in (
    *("camlight", "light", "lighting", "material", "rotate3d", "zoom", "pan", "datacursormode"),
    *("daspect", "pbaspect", "linkaxes", "orient", "truesize", "movegui", "uistack", "clabel"),
    *("annotation", "xtickformat", "ytickformat", "hidden"),
):
    _declare_look(_name)
