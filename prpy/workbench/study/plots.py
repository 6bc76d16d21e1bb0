"""The three figures of a result. Drawing them trains nothing."""

import io
import textwrap
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.parameters import one_of
from prpy.plot import style as plot_style
from prpy.plot.confusion import plotconfmat
from prpy.workbench.study.result import Result
from prpy.workbench.study.style import Style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_STYLE = Style()
FIGURES = ("confusion", "roc", "importance")
FORMATS = ("svg", "pdf", "png")
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}
_MAX_LENGTH = 60  # characters of a name
_IMPORTANCE_LABELS = {
    "permutation": "Fall in AUC when shuffled, on the test set",
    "impurity": "Share of the fall in impurity, in training",
}


class FigureWarning(UserWarning):
    """A figure could not be drawn as asked. The message is one of ``figure_notes``."""


def _shortened(name: str, width: int = _MAX_LENGTH) -> str:
    """On lines of this width, without what a font or an SVG file cannot hold."""
    text = "".join(letter if letter.isprintable() else " " for letter in name)
    if len(text) > _MAX_LENGTH:
        text = f"{text[: _MAX_LENGTH // 2 - 1]}…{text[-_MAX_LENGTH // 2 :]}"
    return textwrap.fill(text, width)


def _figure(width: float, height: float) -> "Figure":
    """The size is that of the axes, in inches; ``figure_bytes`` adds margins for the text."""
    from matplotlib.figure import Figure

    figure = Figure((width, height))
    figure.subplots_adjust(0, 0, 1, 1)
    return figure


def _decorate(ax: Any, title: str, style: Style) -> None:
    ax.set_title(title, size=style.axis_size * 1.1)
    ax.tick_params(labelsize=style.axis_size * 0.9)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_size(style.axis_size)


def _confusion(result: Result, style: Style) -> "Figure":
    count = len(result.classes)
    side = max(3.4, min(count, 20) * style.axis_size / 20)
    figure, names = _figure(side, side), np.array([_shortened(name, 32) for name in result.classes])
    ax = figure.subplots()
    plotconfmat(replace(result.confusion, lablist1=names, lablist2=names), ax=ax)
    widest = max(len(line) for name in names for line in name.splitlines() or [""])
    if widest * 0.58 * style.axis_size > 72 * side / count:
        for label in ax.get_xticklabels():
            label.set(rotation=45, ha="right", rotation_mode="anchor")
    for text in ax.texts:
        text.set_fontsize(style.axis_size)
    ax.set_xlabel("Predicted class")
    _decorate(ax, "Confusion matrix", style)
    return figure


def _roc(result: Result, style: Style) -> "Figure":
    figure = _figure(3.8, 3.8)
    ax, handles, names = figure.subplots(), [], []
    rule = "threshold" if result.positive else "divisor"
    for index, roc in enumerate(result.rocs):
        colour, dashes = plot_style.colour(index), plot_style.dashes(index)
        rates = roc.false_positive_rate, roc.true_positive_rate
        handles += ax.plot(*rates, c=colour, ls=dashes, lw=2)
        ax.plot(*roc.point, "o", c=colour, ms=9, mec="black", zorder=3, clip_on=False)
        has_threshold = rule == "threshold" or result.study.tune != "none"
        threshold_text = f", {rule} {roc.threshold:.3g}" if has_threshold else ""
        names.append(f"{_shortened(roc.name, 40)}: AUC {roc.area:.3f}{threshold_text}")
    handles += ax.plot([], [], "o", c="white", ms=9, mec="black")
    handles += ax.plot([0, 1], [0, 1], ":", c=plot_style.GREY, lw=1)
    ax.set(xlabel="False positive rate", ylabel="True positive rate")
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    _decorate(ax, "ROC curve" if result.positive else "ROC curves, each against the rest", style)
    # Below the axes, where it covers no curve whatever its size.
    below = -4.2 * style.axis_size / 72 / figure.get_figheight()
    plot_style.legend(
        ax,
        handles,
        [*names, "Operating point of the confusion matrix", "Chance"],
        loc="upper center",
        bbox_to_anchor=(0.5, below),
        fontsize=style.legend_size,
        frameon=False,
        borderaxespad=0,
        ncols=1 + len(names) // 16,
    )
    return figure


def _importance(result: Result, style: Style) -> "Figure":
    kinds = [kind for kind in _IMPORTANCE_LABELS if kind in result.importances]
    count, size = min(style.top, len(result.features)), style.axis_size
    height, gap = (count + 1) * max(size, 8) / 56, size / 12
    figure = _figure(max(4.2, size * 0.38), len(kinds) * (height + gap) - gap)
    axes = figure.subplots(len(kinds), squeeze=False, gridspec_kw={"hspace": gap / height})[:, 0]
    subtitle = f", top {count} of {len(result.features)}" * (count < len(result.features))
    for index, (kind, ax) in enumerate(zip(kinds, axes, strict=True)):
        frame = result.importances.nlargest(count, kind)
        errors = frame["std"] if kind == "permutation" else None
        colour = plot_style.colour(2 * index)
        ax.barh(range(count), frame[kind], xerr=errors, color=colour, ecolor=plot_style.GREY)
        ax.axvline(0, c="black", lw=0.8)
        ax.set_yticks(range(count), [plot_style.escaped(_shortened(name)) for name in frame.index])
        ax.set(xlabel=_IMPORTANCE_LABELS[kind], ylim=(count - 0.4, -0.6))
        ax.locator_params("x", nbins=5)
        ax.spines[["top", "right"]].set_visible(False)
        _decorate(ax, f"{result.study.classifier.title}: {kind}{subtitle}", style)
    return figure


def draw_figure(result: Result, name: str, style: Style = DEFAULT_STYLE) -> "Figure":
    """One of ``FIGURES``."""
    figure = {"confusion": _confusion, "roc": _roc, "importance": _importance}[name](result, style)
    figure.set_dpi(style.dpi)
    return figure


def figures(result: Result, style: Style = DEFAULT_STYLE) -> dict[str, "Figure"]:
    """'confusion', 'roc' and, if any importance was measured, 'importance'."""
    names = FIGURES if result.training.importances else FIGURES[:2]
    return {name: draw_figure(result, name, style) for name in names}


def figure_notes(figure: "Figure") -> tuple[str, ...]:
    """Sentences on what could not be drawn as asked, each with its remedy."""
    return ()


def figure_bytes(figure: "Figure", kind: str = "png") -> bytes:
    """The file, in one of ``FORMATS``. In SVG text stays text, and no date is kept."""
    from matplotlib import rc_context

    file, metadata = io.BytesIO(), _METADATA[one_of(*FORMATS)(kind, "the format")]
    settings = {"svg.fonttype": "none", "svg.hashsalt": "prpy", "pdf.fonttype": 42}
    with rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(file, format=kind, bbox_inches="tight", metadata=metadata)
    return file.getvalue()
