"""The most important features as bars, with a panel for each kind of importance."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from prpy.plot import style as plot_style
from prpy.plot.fonts import fallback_for
from prpy.workbench.study.plots.layout import GAP, TICK, Frame, Layout, Room, drawn, fit, line_width
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.plots.text import Font, printable
from prpy.workbench.study.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_AXIS_LABELS = {
    "permutation": "Fall in held-out AUC when shuffled",
    "impurity": "Share of the fall in training impurity",
}
_COLOURS = {"permutation": plot_style.colour(0), "impurity": plot_style.colour(2)}
_MIN_SHOWN = 5  # features; the fonts shrink before fewer are shown
_MIN_WIDTH, _USUAL_WIDTH = 8, 26  # ems, of the axes
_WRAP_AT = (math.inf, 18, 12)  # ems


class _Bars(NamedTuple):
    """The largest importances of one kind, with their standard deviations or else zeros."""

    kind: str
    names: Sequence[str]
    values: np.ndarray
    errors: np.ndarray

    def first(self, count: int) -> "_Bars":
        return _Bars(self.kind, self.names[:count], self.values[:count], self.errors[:count])


def measured(result: Result) -> list[str]:
    """The kinds of importance that the result has."""
    return [kind for kind in _AXIS_LABELS if kind in result.importances]


def draw(result: Result, style: Style) -> "Figure":
    panels = []
    for kind in measured(result):
        top = result.importances.fillna(0).nlargest(style.top, kind)
        errors = top["std"].to_numpy() if kind == "permutation" else np.zeros(len(top))
        panels.append(_Bars(kind, printable(top.index), top[kind].to_numpy(), errors))
    fonts = fallback_for(name for bars in panels for name in bars.names)
    layouts = partial(_layouts, panels, result.study.classifier.title, len(result.features))
    return drawn(fit(layouts, style, fonts), style, fonts, "importance figure")


def _layouts(panels: list[_Bars], classifier: str, total: int, room: Room) -> Iterator[Layout]:
    """For each wrapping of the names, the layout with the most features that fits."""
    font, asked = room.font, len(panels[0].names)
    most = int(min(asked, room.height / len(panels) / font.height("0")))
    for ems in _WRAP_AT:
        wrapped = [
            bars._replace(names=[font.wrapped(name, ems * font.size) for name in bars.names[:most]])
            for bars in panels
        ]
        for count in range(most, min(asked, _MIN_SHOWN) - 1, -1):
            title = f"{classifier}: {{}}" + f", top {count} of {total}" * (count < total)
            layout = _layout([bars.first(count) for bars in wrapped], title, room)
            if room.holds(layout):
                note = (
                    f"The importance figure has room for {count} of the {asked} features asked "
                    "for. To see them all, leave its height open or use a smaller font."
                )
                yield layout._replace(merit=count + layout.merit, note=note * (count < asked))
                break


def _ticks(bars: _Bars, width: float, font: Font) -> tuple[tuple[float, float], dict[float, str]]:
    """The limits of the axis, and as many ticks as have room for their labels."""
    from matplotlib.ticker import MaxNLocator

    low, high = min(0, (bars.values - bars.errors).min()), max(0, (bars.values + bars.errors).max())
    span = high - low or 1
    low, high = low - 0.04 * span * (low < 0), low + 1.04 * span
    for bins in range(7, 0, -1):
        values = MaxNLocator(bins, steps=[1, 2, 5, 10]).tick_values(low, high)
        labels = {x: f"{round(x, 12) + 0:g}".replace("-", "\N{MINUS SIGN}") for x in values}
        if (values[1] - values[0]) / (high - low) * width > font.width(
            *labels.values()
        ) + font.size:
            return (low, high), {x: label for x, label in labels.items() if low <= x <= high}
    return (low, high), {0: "0"}


def _layout(panels: list[_Bars], title: str, room: Room) -> Layout:
    font, em, count = room.font, room.font.size, len(panels[0].names)
    names = [name for bars in panels for name in bars.names]
    # On the right is room for half a tick label.
    sides = font.width(*names) + TICK * em, font.width("0.0005") / 2, font.height("0") + TICK * em
    frames = [Frame(room, title.format(b.kind), _AXIS_LABELS[b.kind], "", *sides) for b in panels]
    gap, row = 2 * GAP * em, font.height(*names)
    margins = sum(frame.margins[1] + gap for frame in frames) - gap
    width = _USUAL_WIDTH * em if room.width == math.inf else max(frames[0].free[0], _MIN_WIDTH * em)
    height = count * (row + GAP * em)
    if room.height < math.inf:
        height = max((room.height - margins) / len(panels), count * row)
    sizes = [frame.size(width, height) for frame in frames]
    whole_width = max(size[0] for size in sizes)

    def draw_panels(figure: "Figure", x: float, y: float) -> None:
        y += margins + len(panels) * height
        for bars, frame, size in zip(panels, frames, sizes, strict=True):
            ax = frame.axes(figure, x + (whole_width - size[0]) / 2, y - size[1], width, height)
            y -= size[1] + gap
            errors = bars.errors if bars.errors.any() else None
            lines = {"ecolor": plot_style.GREY, "elinewidth": em / 8}
            ax.barh(
                range(count), bars.values, xerr=errors, color=_COLOURS[bars.kind], error_kw=lines
            )
            ax.axvline(0, c="black", lw=line_width(font))
            limits, ticks = _ticks(bars, width, font)
            ax.set_xticks(list(ticks), ticks.values(), **font.properties)
            labels = map(plot_style.escaped, bars.names)
            ax.set_yticks(range(count), labels, va="center", **font.properties)
            ax.set(xlim=limits, ylim=(count - 0.5, -0.5))
            ax.spines[["top", "right"]].set_visible(False)

    # Below 1, so that it only decides between layouts with as many features.
    merit = min(width / (_USUAL_WIDTH * em), 1) * 0.9 ** (row / em)
    return Layout(whole_width, margins + len(panels) * height, draw_panels, merit)
