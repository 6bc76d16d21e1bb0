"""The ROC curves: in one pair of axes, or as small multiples if the colours would run out."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.plot import style as plot_style
from prpy.plot.fonts import fallback_for
from prpy.workbench.study.plots.layout import (
    GAP,
    TICK,
    Frame,
    Layout,
    Layouts,
    Room,
    drawn,
    fit,
    line_width,
)
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.plots.text import Font, printable
from prpy.workbench.study.result import Result, Roc

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_TOGETHER = 7  # the colours that show well on white
_AXIS_LABELS = "False positive rate", "True positive rate"
_SYMBOLS = "Operating point", "Chance"
# In ems: the sides of the axes and of a small multiple, and the parts of a legend's entry.
_MIN_SIDE, _USUAL_SIDE = 6, 24
_MIN_PANEL, _USUAL_PANEL = 4, 7
_HANDLE, _HANDLE_PAD, _ENTRY_PAD = 1.5, 0.5, 0.15


def draw(result: Result, style: Style) -> "Figure":
    rocs = result.rocs
    names = printable(roc.name for roc in rocs)
    scores = [[f"AUC {roc.area:.3f}"] for roc in rocs]
    if result.positive or result.study.tune != "none":
        for parts, roc in zip(scores, rocs, strict=True):
            parts.append(f"{'threshold' if result.positive else 'divisor'} {roc.threshold:.3g}")
    title = "ROC curve" if result.positive else "ROC curves, each against the rest"
    layouts = _together if len(rocs) <= _MAX_TOGETHER else _small_multiples
    fonts = fallback_for(names)
    found = fit(partial(_with_symbols, partial(layouts, rocs, names, scores, title)), style, fonts)
    return drawn(found, style, fonts, "ROC figure")


def _draw_curve(ax: Any, points: np.ndarray, colour: str, size: float) -> Any:
    """The curve through all points but the last, which is the operating point."""
    (line,) = ax.plot(*points[:-1].T, c=colour, lw=size / 6, clip_on=False, zorder=3)
    _draw_point(ax, points[-1:], colour, size)
    return line


def _draw_point(ax: Any, points: np.ndarray, colour: str, size: float) -> Any:
    marker = {"ms": 0.7 * size, "mew": size / 12, "mec": "black"}
    return ax.plot(*points.T, "o", c=colour, zorder=4, clip_on=False, **marker)[0]


def _points(roc: Roc) -> np.ndarray:
    return np.vstack([np.c_[roc.false_positive_rate, roc.true_positive_rate], roc.point])


def _chance_style(size: float) -> dict[str, Any]:
    return {"ls": ":", "c": plot_style.GREY, "lw": size / 11}


def _legend_size(entries: Sequence[str], font: Font) -> tuple[float, float]:
    height = sum(font.height(entry) + _ENTRY_PAD * font.size for entry in entries)
    return font.width(*entries) + (_HANDLE + _HANDLE_PAD) * font.size, height


def _legend(
    parent: Any, handles: list[Any], entries: Sequence[str], font: Font, at: Any, columns: int = 1
) -> None:
    """In axes or a figure, with its upper left corner at this point of the figure."""
    legend = parent.legend(
        handles,
        ["name"] * len(entries),  # Matplotlib before 3.10 drops a name that starts with '_'
        loc="upper left",
        bbox_to_anchor=np.divide(at, 72),
        bbox_transform=parent.figure.dpi_scale_trans,
        fontsize=font.size,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        handlelength=_HANDLE,
        handletextpad=_HANDLE_PAD,
        labelspacing=_ENTRY_PAD,
        columnspacing=1,
        ncols=columns,
    )
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set(text=plot_style.escaped(entry), **font.properties)


def _with_symbols(layouts: Layouts, room: Room) -> Iterator[Layout]:
    """Each layout, above a line that explains the dot and the diagonal."""
    font = room.legend_font
    width = sum(_legend_size([symbol], font)[0] for symbol in _SYMBOLS) + font.size
    height = font.height(*_SYMBOLS) + _ENTRY_PAD * font.size

    def draw_both(above: Layout, figure: "Figure", x: float, y: float) -> None:
        middle = x + max(width, above.width) / 2
        above.draw(figure, middle - above.width / 2, y + height)
        ax = figure.axes[0]
        point = _draw_point(ax, np.empty((0, 2)), "white", font.size)
        handles = [point, *ax.plot([], [], **_chance_style(font.size))]
        corner = middle - width / 2, y + font.height(*_SYMBOLS)
        _legend(figure, handles, _SYMBOLS, font, corner, columns=2)

    for layout in layouts(room._replace(height=room.height - height)):
        size = max(width, layout.width), layout.height + height
        yield Layout(*size, partial(draw_both, layout), layout.merit)


def _together(
    rocs: list[Roc], names: list[str], scores: list[list[str]], title: str, room: Room
) -> Iterator[Layout]:
    """The legend is below the axes or beside them, where it covers no curve."""
    font = room.legend_font
    # No line may end between a number and its word.
    numbers = [", ".join(part.replace(" ", "\0") for part in parts) for parts in scores]
    entries = [f"{name}: {text}" for name, text in zip(names, numbers, strict=True)]
    widest = min(30, room.width / font.size - _HANDLE - _HANDLE_PAD)
    for way in font.wrappings(entries, (widest, 20, 14, 10)):
        wrapped = [entry.replace("\0", " ") for entry in way]
        for beside in (False, True):
            yield _one_axes(rocs, wrapped, beside, title, room)


def _one_axes(rocs: list[Roc], entries: list[str], beside: bool, title: str, room: Room) -> Layout:
    font, em = room.font, room.font.size
    legend_width, legend_height = _legend_size(entries, room.legend_font)
    across, under = (legend_width + em, 0.0) if beside else (0.0, legend_height + GAP * em)
    rest = room._replace(width=room.width - across, height=room.height - under)
    left, below = font.width("0.5") + TICK * em, font.height("0") + TICK * em
    frame = Frame(rest, title, *_AXIS_LABELS, left, font.width("1.0") / 2, below)
    is_open = min(frame.free) == math.inf
    side = _USUAL_SIDE * em if is_open else max(min(frame.free), _MIN_SIDE * em)
    frame_width, frame_height = frame.size(side, side)
    width = max(frame_width + across, legend_width)
    height = max(frame_height + under, legend_height)

    def draw_axes(figure: "Figure", x: float, y: float) -> None:
        frame_x = x + (width - across - frame_width) / 2
        ax = frame.axes(figure, frame_x, y + (height + under - frame_height) / 2, side, side)
        size = min(em, side / 10)
        curves = [
            _draw_curve(ax, _points(roc), plot_style.colour(index), size)
            for index, roc in enumerate(rocs)
        ]
        ax.plot([0, 1], [0, 1], **_chance_style(size))
        ticks = np.linspace(0, 1, 6 if side > 13 * em else 3)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_ticks(ticks, [f"{tick:.1f}" for tick in ticks], **font.properties)
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        if beside:
            corner = x + width - legend_width, y + (height + legend_height) / 2
        else:
            corner = x + (width - legend_width) / 2, y + legend_height
        _legend(ax, curves, entries, room.legend_font, corner)

    # An entry on one line is worth a little of the axes' size, and so is the legend below them.
    lines = sum(entry.count("\n") for entry in entries) / len(rocs)
    return Layout(width, height, draw_axes, min(side, _USUAL_SIDE * em) * 0.95 ** (lines + beside))


def _small_multiples(
    rocs: list[Roc], names: list[str], scores: list[list[str]], title: str, room: Room
) -> Iterator[Layout]:
    """A panel for each class, under its name and its AUC, in any number of columns."""
    font = room.legend_font
    for way in font.wrappings(names, (14, 10, 7, 5)):
        headings = ["\n".join([name, *parts]) for name, parts in zip(way, scores, strict=True)]
        heading_size = font.width(*headings), font.height(*headings)
        for columns in range(2, min(len(rocs), 16) + 1):
            yield _grid(rocs, headings, heading_size, columns, title, room)


def _grid(
    rocs: list[Roc],
    headings: list[str],
    heading_size: tuple[float, float],
    columns: int,
    title: str,
    room: Room,
) -> Layout:
    font, em, rows = room.legend_font, room.legend_font.size, math.ceil(len(rocs) / columns)
    left, below = font.width("0") + GAP * em, font.height("0") + GAP * em
    frame = Frame(room, title, *_AXIS_LABELS, left, 0, below)
    gap, above = 3 * GAP * em, heading_size[1] + 3 * GAP * em
    largest = min(frame.free[0] / columns - gap, frame.free[1] / rows - above)
    side = _USUAL_PANEL * em if largest == math.inf else max(largest, _MIN_PANEL * em)
    pitch = np.array([max(side, heading_size[0]) + gap, side + above])
    extent = pitch * (columns, rows)
    width, height = frame.size(*extent)

    def draw_grid(figure: "Figure", x: float, y: float) -> None:
        # All panels are in one pair of axes, in points: 50 pairs take seconds to draw.
        ax = frame.axes(figure, x, y, *extent)
        ax.set(xlim=(0, extent[0]), ylim=(0, extent[1]), xticks=[], yticks=[], frame_on=False)
        write = partial(ax.text, **font.properties)
        square = side * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
        for index, (roc, heading) in enumerate(zip(rocs, headings, strict=True)):
            row, column = divmod(index, columns)
            x0, y0 = corner = pitch * (column + 0.5, rows - 1 - row) - (side / 2, 0)
            ax.plot(*(corner + square).T, c="#aaaaaa", lw=line_width(font), clip_on=False)
            ax.plot([x0, x0 + side], [y0, y0 + side], **_chance_style(0.8 * em))
            _draw_curve(ax, corner + side * _points(roc), plot_style.colour(0), 0.8 * em)
            heading = plot_style.escaped(heading)
            write(x0 + side / 2, y0 + side + GAP * em, heading, ha="center", va="bottom")
            if column == 0:
                write(x0 - GAP * em, y0, "0", ha="right", va="bottom")
                write(x0 - GAP * em, y0 + side, "1", ha="right", va="top")
            if index + columns >= len(rocs):
                write(x0, y0 - GAP * em, "0", ha="left", va="top")
                write(x0 + side, y0 - GAP * em, "1", ha="right", va="top")

    # Panels of the usual size, in a figure that is about square and has few empty places.
    merit = min(side, _USUAL_PANEL * em) / max(width, height) * len(rocs) / (rows * columns)
    return Layout(width, height, draw_grid, merit)
