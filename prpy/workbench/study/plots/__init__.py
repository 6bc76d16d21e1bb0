"""The three figures of a result. Drawing them trains nothing."""

from typing import TYPE_CHECKING

from prpy.core.parameters import one_of
from prpy.workbench.study.plots import confusion, importance, roc
from prpy.workbench.study.plots.layout import sentence_figure
from prpy.workbench.study.plots.rendering import FORMATS, figure_bytes, figure_notes
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.result import Result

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
    """One of ``FIGURES``. One that has nothing to show is a sentence that says why."""
    if reason := _why_empty(result, one_of(*FIGURES)(name, "the figure")):
        return sentence_figure(reason, style)
    return _DRAW[name](result, style)


def figures(result: Result, style: Style = DEFAULT_STYLE) -> dict[str, "Figure"]:
    """'confusion', 'roc' and 'importance', without one that would have nothing to show."""
    return {name: _DRAW[name](result, style) for name in FIGURES if not _why_empty(result, name)}


def _why_empty(result: Result, name: str) -> str:
    if name == "roc" and not result.rocs:
        return "There is no ROC curve, since the test set has only one class."
    if name == "importance" and not importance.measured(result):
        return "No importance was measured."
    return ""
