"""Fitting a figure into the size that was asked for.

Matplotlib's layout engines neither wrap a text nor tell whether it fits, and take seconds for 50
classes. So each figure computes its possible layouts from the widths of its texts, and only the
best is drawn. Lengths are in points, and every margin is a multiple of a font size.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from prpy.plot.fonts import Fallback, fallback_for
from prpy.workbench.study.plots.rendering import add_note, set_resolution
from prpy.workbench.study.plots.style import SIZE_LIMITS, Style
from prpy.workbench.study.plots.text import Font

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MM = 72 / 25.4
GAP = 0.4  # ems: between two things, and round the figure
TICK = 0.6  # ems from the axes to a tick label: half for the tick, half clear
_MIN_SIZE = 1  # points; Matplotlib draws no smaller font
_MAX_CAPTION = 36  # ems in a line of a title or an axis label
_ROUNDING = 1e-6
_NO_FONT = (
    "Some characters in the names are in no installed font, so PNG and PDF files show boxes for "
    "them. Install a font that has them and start prpy again. For Chinese, Japanese and Korean "
    "that is Noto Sans CJK (on Debian and Ubuntu, the package fonts-noto-cjk)."
)


class Room(NamedTuple):
    """The space inside the figure's margin, infinite where it is left open, and the fonts."""

    width: float
    height: float
    font: Font
    legend_font: Font

    def holds(self, layout: "Layout") -> bool:
        return layout.width <= self.width + _ROUNDING and layout.height <= self.height + _ROUNDING

    def caption(self, text: str) -> str:
        """A title or an axis label, wrapped."""
        return self.font.wrapped(text, min(self.width, _MAX_CAPTION * self.font.size))


class Layout(NamedTuple):
    """One way to draw a figure. ``draw`` gets the figure and the layout's lower left corner."""

    width: float
    height: float
    draw: Callable[["Figure", float, float], None]
    merit: float = 1
    note: str = ""


Layouts = Callable[[Room], Iterable[Layout]]


class Frame(NamedTuple):
    """The title and the axis labels round a pair of axes.

    ``left``, ``right`` and ``below`` are what tick labels and keys take up beside the axes.
    """

    room: Room
    title: str
    xlabel: str
    ylabel: str
    left: float
    right: float
    below: float

    def _band(self, text: str) -> float:
        """What a caption takes up, with its distance from the rest."""
        font = self.room.font
        return font.height(self.room.caption(text)) + GAP * font.size if text else 0

    @property
    def _corner(self) -> tuple[float, float]:
        return self._band(self.ylabel) + self.left, self._band(self.xlabel) + self.below

    @property
    def margins(self) -> tuple[float, float]:
        """The width and the height of all but the axes."""
        return self._corner[0] + self.right, self._corner[1] + self._band(self.title)

    @property
    def free(self) -> tuple[float, float]:
        """The width and the height that the room leaves for the axes."""
        return self.room.width - self.margins[0], self.room.height - self.margins[1]

    def size(self, width: float, height: float) -> tuple[float, float]:
        """Of the whole, round axes of this size."""
        font, caption = self.room.font, self.room.caption
        captions = font.width(caption(self.title), caption(self.xlabel))
        height = max(height, font.width(caption(self.ylabel)) - self.below)
        return max(width + self.margins[0], captions), height + self.margins[1]

    def axes(self, figure: "Figure", x: float, y: float, width: float, height: float) -> Any:
        """Axes of this size with their captions, the whole having its lower left at (x, y)."""
        font, caption = self.room.font, self.room.caption
        whole_width, whole_height = self.size(width, height)
        left = x + self._corner[0] + (whole_width - width - self.margins[0]) / 2
        top = y + whole_height - self._band(self.title)
        ax = add_axes(figure, left, top - height, width, height, font)

        def centred(text: str) -> float:
            """On the axes, as far as the text stays inside the whole."""
            half = font.width(caption(text)) / 2
            return (min(max(left + width / 2, x + half), x + whole_width - half) - left) / width

        title = {"x": centred(self.title), "y": 1, "pad": GAP * font.size, "va": "bottom"}
        ax.set_title(caption(self.title), loc="center", **title, **font.properties)
        ax.set_xlabel(caption(self.xlabel), va="bottom", **font.properties)
        ax.xaxis.set_label_coords(centred(self.xlabel), 1 + (y - top) / height)
        ax.set_ylabel(caption(self.ylabel), va="top", **font.properties)
        middle = min(0.5, 1 - font.width(caption(self.ylabel)) / 2 / height)
        ax.yaxis.set_label_coords(-self._corner[0] / width, middle)
        return ax


def add_axes(figure: "Figure", x: float, y: float, width: float, height: float, font: Font) -> Any:
    """Axes at this place, whose tick labels are ``TICK`` away."""
    across, up = 72 * figure.get_size_inches()
    ax = figure.add_axes((x / across, y / up, width / across, height / up))
    half, line = TICK * font.size / 2, line_width(font)
    ax.tick_params(length=half, pad=half, width=line, labelsize=font.size, direction="out")
    ax.spines[:].set_linewidth(line)
    return ax


def line_width(font: Font) -> float:
    """Of the axes' lines, which would smother a small figure if they stayed the same."""
    return min(0.8, font.size / 12)


class Fit(NamedTuple):
    """A layout, and the factor by which its fonts are smaller than the style's.

    At 0 nothing fits, and the layout is that for the style's fonts with the size left open.
    """

    layout: Layout
    scale: float


def _room(style: Style, fonts: Fallback, scale: float) -> Room:
    """What the style offers, with its fonts scaled."""
    sizes = scale * style.axis_size, scale * style.legend_size
    width, height = (
        math.inf if side is None else side * MM - 2 * GAP * sizes[0]
        for side in (style.width, style.height)
    )
    return Room(width, height, *(Font(size, fonts.families) for size in sizes))


def _scales(style: Style) -> Iterator[float]:
    """Factors that take the axis font down by half points, and from 4 points by 10% a step."""
    size = style.axis_size
    while (scale := size / style.axis_size) * min(style.axis_size, style.legend_size) >= _MIN_SIZE:
        yield scale
        size = math.ceil(2 * size - 1) / 2 if size > 4 else 0.9 * size


def _left_open(style: Style) -> Style:
    return replace(style, width=None, height=None)


def fit(layouts: Layouts, style: Style, fonts: Fallback) -> Fit:
    """The best layout that fits, with the largest fonts that allow one."""
    for scale in _scales(style):
        room = _room(style, fonts, scale)
        if fitting := [layout for layout in layouts(room) if room.holds(layout)]:
            return Fit(max(fitting, key=lambda layout: layout.merit), scale)
    return Fit(fit(layouts, _left_open(style), fonts).layout, 0)


def drawn(found: Fit, style: Style, fonts: Fallback, subject: str) -> "Figure":
    """The figure with the layout in its middle, and with its notes."""
    from matplotlib.figure import Figure

    layout, scale = found
    notes = [_no_room(scale, style, subject) if scale < 1 else "", layout.note]
    if not scale:
        style, scale = _left_open(style), 1
    margins = 2 * GAP * scale * style.axis_size
    width = layout.width + margins if style.width is None else style.width * MM
    height = layout.height + margins if style.height is None else style.height * MM
    figure = Figure((width / 72, height / 72))
    figure.set_layout_engine("none")
    layout.draw(figure, (width - layout.width) / 2, (height - layout.height) / 2)
    for note in filter(None, [*notes, fonts.missing and _NO_FONT]):
        add_note(figure, note)
    set_resolution(figure, style.dpi, subject)
    return figure


def sentence_figure(sentence: str, style: Style) -> "Figure":
    """A figure that has only this text."""

    def layouts(room: Room) -> Iterator[Layout]:
        font, text = room.font, room.caption(sentence)

        def draw(figure: "Figure", x: float, y: float) -> None:
            figure.text(0.5, 0.5, text, ha="center", va="center", **font.properties)

        yield Layout(font.width(text), font.height(text), draw)

    fonts = fallback_for([sentence])
    return drawn(fit(layouts, style, fonts), style, fonts, "figure")


def _no_room(scale: float, style: Style, subject: str) -> str:
    given = [side for side in (style.width, style.height) if side is not None]
    unit = "mm" if len(given) == 2 else "mm wide" if style.width else "mm high"
    start = f"At {' by '.join(f'{side:g}' for side in given)} {unit} the {subject} has no room for"
    if not scale:
        return f"{start} its text in any font, so it has the size that it needs. Ask for more."
    needed = [math.ceil(side / scale) for side in given]
    larger = f"make it {' by '.join(map(str, needed))} {unit}, or "
    return (
        f"{start} fonts of {style.axis_size:g} points, so they are "
        f"{round(scale * style.axis_size, 1):g} points. To keep their size, "
        f"{larger * (max(needed) <= SIZE_LIMITS[1])}leave its size open."
    )
