"""The three figures of a result. Drawing them trains nothing."""

from typing import TYPE_CHECKING

from prpy.core.parameters import one_of
from prpy.workbench.study.plots import confusion, importance, roc
from prpy.workbench.study.plots.rendering import FORMATS, figure_bytes, figure_notes
from prpy.workbench.study.result import Result
from prpy.workbench.study.style import Style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = [
    "DEFAULT_STYLE",
    "FIGURES",
    "FORMATS",
    "FigureWarning",
    "draw_figure",
    "figure_bytes",
    "figure_notes",
    "figures",
]

DEFAULT_STYLE = Style()
_DRAW = {"confusion": confusion.draw, "roc": roc.draw, "importance": importance.draw}
FIGURES = tuple(_DRAW)


class FigureWarning(UserWarning):
    """A figure could not be drawn as asked. The message is one of ``figure_notes``."""


def draw_figure(result: Result, name: str, style: Style = DEFAULT_STYLE) -> "Figure":
    """One of the figures that ``figures`` gives."""
    return _DRAW[one_of(*_names(result))(name, "the figure")](result, style)


def figures(result: Result, style: Style = DEFAULT_STYLE) -> dict[str, "Figure"]:
    """'confusion', 'roc' and, if any importance was measured, 'importance'."""
    return {name: draw_figure(result, name, style) for name in _names(result)}


def _names(result: Result) -> tuple[str, ...]:
    return FIGURES if importance.measured(result) else FIGURES[:2]
