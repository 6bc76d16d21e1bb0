"""The confusion matrix, with the key to its shading."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from prpy.plot.confusion import (
    KEY_LABEL,
    draw_grid,
    draw_key,
    rotated,
    row_fractions,
    shades,
    write_numbers,
)
from prpy.plot.fonts import fallback_for
from prpy.plot.style import escaped
from prpy.workbench.study.plots.layout import (
    GAP,
    TICK,
    Frame,
    Layout,
    Room,
    add_axes,
    drawn,
    fit,
    line_width,
)
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.plots.text import LINE, Font, printable
from prpy.workbench.study.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_USUAL_SIDE = 20  # ems, of a matrix of few classes whose size is left open
_AMPLE_SIDE = 13  # ems; no name is wrapped to make the matrix larger than this
_WRAP_AT = (math.inf, 18, 12, 9, 7, 5)  # ems
_KEY_WIDTH, _KEY_HEIGHT = 0.8, 20  # ems; the key is no higher than the matrix
_MAX_ASPECT = 1.6  # a cell's height over its width
_MIN_LEGIBLE = 5  # points
_NO_COUNTS = (
    "The cells of the confusion matrix are too small for their counts, so they have only their "
    "shading. To see the counts, make it larger or leave its size open."
)


class _Labels(NamedTuple):
    """The names of the rows and of the columns, the latter's angle, and how well they read."""

    rows: Sequence[str]
    columns: Sequence[str]
    angle: int
    merit: float


def draw(result: Result, style: Style) -> "Figure":
    names, matrix = printable(result.classes), result.confusion.matrix
    fonts = fallback_for(names)
    found = fit(partial(_layouts, matrix, names, True), style, fonts)
    if found.scale < 1 and found.scale * style.axis_size < _MIN_LEGIBLE:
        bare = fit(partial(_layouts, matrix, names, False), style, fonts)
        found = bare if bare.scale > found.scale else found
    return drawn(found, style, fonts, "confusion matrix")


def _layouts(matrix: np.ndarray, names: list[str], counted: bool, room: Room) -> Iterator[Layout]:
    for labels in _labellings(names, room.font):
        yield _layout(matrix, labels, counted, room)


def _labellings(names: list[str], font: Font) -> Iterator[_Labels]:
    """Each wrapping of the names at each angle; as a last resort, the columns have numbers."""
    ways = font.wrappings(names, _WRAP_AT)
    numbers = [str(index + 1) for index in range(len(names))]
    for rows in ways:
        for columns in ways:
            lines = font.height(*rows) + font.height(*columns)
            for angle, merit in (0, 1), (45, 0.7), (90, 0.6):
                yield _Labels(rows, columns, angle, merit * 0.92 ** (lines / font.size))
        numbered = [f"{name} ({number})" for name, number in zip(rows, numbers, strict=True)]
        yield _Labels(numbered, numbers, 0, 0.2)
        yield _Labels(numbered, numbers, 90, 0.15)


def _column_needs(labels: _Labels, font: Font) -> tuple[float, float, float]:
    """The width of a column, the height under it, and how far the names reach to the left."""
    width, height = font.width(*labels.columns), font.height(*labels.columns)
    if labels.angle == 0:
        return width + 2 * GAP * font.size, height, 0
    if labels.angle == 90:
        return height, width, 0
    pitch, slope = 1.5 * height, math.sqrt(0.5)
    reach = max(slope * font.width(name) - i * pitch for i, name in enumerate(labels.columns))
    return pitch, slope * (width + height), reach


def _layout(matrix: np.ndarray, labels: _Labels, counted: bool, room: Room) -> Layout:
    font, em, count = room.font, room.font.size, len(matrix)
    column, below, reach = _column_needs(labels, font)
    if counted:
        column = max(column, font.width(str(matrix.max())) + GAP * em)
    key_label_at = (_KEY_WIDTH + TICK + GAP / 2) * em + font.width("100")
    left = max(font.width(*labels.rows) + TICK * em, reach)
    right = 2 * GAP * em + key_label_at + LINE * em
    captions = "Confusion matrix", "Predicted class", "True class"
    frame = Frame(room, *captions, left, right, below + TICK * em)
    usual = _USUAL_SIDE * em
    least_height = max(count * font.height(*labels.rows), font.width(KEY_LABEL) - frame.below)
    least_width = max(count * column, least_height / _MAX_ASPECT)
    # Square if there is room, and otherwise as nearly so as the texts allow.
    side = min(frame.free) if min(frame.free) < math.inf else max(usual, least_width)
    width, height = max(side, least_width), max(side, least_height)

    def draw_matrix(figure: "Figure", x: float, y: float) -> None:
        ax = frame.axes(figure, x, y, width, height)
        # An image would be resampled to the figure's dpi, even in PDF and SVG.
        edges = np.arange(count + 1) - 0.5
        mesh = ax.pcolormesh(edges, edges, row_fractions(matrix), **shades())
        ax.invert_yaxis()
        draw_grid(ax, count, count)
        if counted:
            write_numbers(ax, matrix, **font.properties)
        turned = rotated(labels.angle) if labels.angle else {}
        ax.set_xticks(range(count), map(escaped, labels.columns), **font.properties, **turned)
        ax.set_yticks(range(count), map(escaped, labels.rows), va="center", **font.properties)
        key_x, top = ax.get_position().max * figure.get_size_inches() * 72
        length = min(height, _KEY_HEIGHT * em)
        cax = add_axes(figure, key_x + 2 * GAP * em, top - length, _KEY_WIDTH * em, length, font)
        key = draw_key(mesh, cax=cax)
        key.solids.set(rasterized=False, edgecolor="face")
        key.outline.set_linewidth(line_width(font))
        key.set_label(KEY_LABEL, va="top", **font.properties)
        middle = min(0.5, 1 - font.width(KEY_LABEL) / 2 / length)
        cax.yaxis.set_label_coords(key_label_at / (_KEY_WIDTH * em), middle)

    size = frame.size(width, height)
    # The share of the figure that the matrix takes, as far as that is a gain.
    area = math.prod(
        own if given == math.inf else given for own, given in zip(size, room[:2], strict=True)
    )
    merit = labels.merit * min(width, height, _AMPLE_SIDE * em) ** 2 / area
    return Layout(*size, draw_matrix, merit, "" if counted else _NO_COUNTS)
