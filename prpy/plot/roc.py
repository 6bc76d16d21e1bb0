"""Plotting ROC curves."""

from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from prpy.core.arithmetic import are_mappings
from prpy.core.decorators import checked
from prpy.core.errors import UsageError, on_behalf_of
from prpy.core.mapping_checks import TrainedMappings
from prpy.core.names import positive_index
from prpy.core.parameters import Count, one_of
from prpy.evaluate.metrics.measure import Predictions
from prpy.evaluate.results import Curve, as_list, names_of
from prpy.evaluate.roc.curves import ERROR_I, error_rates, one_vs_rest_scores
from prpy.oneclass.curves import OperatingCurve, dd_avprec, dd_roc
from prpy.oneclass.sets import are_one_class_names, isocset
from prpy.plot import style
from prpy.plot.curves import count_curves, drawn_curves, next_curve_style, parse_plot_string

_ROC_AXES = {"xlabel": "False positive rate", "ylabel": "True positive rate"}
_ONE_CLASS_AXES = {
    "roc": {"xlabel": "Outliers accepted (FPr)", "ylabel": "Targets accepted (TPr)"},
    "prc": {"xlabel": "Recall (TPr)", "ylabel": "Precision"},
}
_LINE_PROPERTIES = ("color", "linestyle", "linewidth", "marker", "markersize")


class _Line(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    area: str
    point: tuple[float, float] | None = None  # the operating point

    @classmethod
    def of_errors(cls, errors: np.ndarray, op: np.ndarray | None = None) -> "_Line":
        fnr, fpr = errors
        area = f"AUC {np.trapezoid(1 - fnr[::-1], fpr[::-1]):.3f}"
        return cls(fpr, 1 - fnr, area, None if op is None else (op[1], 1 - op[0]))

    @classmethod
    def of(cls, e: OperatingCurve) -> "_Line":
        if e.type == "roc":
            return cls.of_errors(e.err.T, e.op)
        return cls(e.err[:, 1], e.err[:, 0], f"AP {dd_avprec(e):.3f}")


def plotroc(
    a: Any, w: Any = None, clas: Any = None, *options: Any, s: Any = None, ax: Any = None
) -> list[Any]:
    """Draw ROC curves as the true against the false positive rate, with the area under each.

    That area is the usual AUC, for which 1 is perfect. Outputs are normalised as in ``prroc``,
    and every threshold is used. ``plote(prroc(...))`` draws the two errors instead.

    On a one-class set the targets are the positives, and a dot marks the classifier's own
    threshold. dd_tools' forms work too: ``plotroc(e, 'r-')`` and ``plotroc(w, a, 'r-')``. The
    curve of ``dd_prc`` is drawn as precision against recall, with its average precision.

    Parameters
    ----------
    a : labelled Dataset, a Curve from ``prroc``, or curves from ``dd_roc`` or ``dd_prc``
        A dataset holds a classifier's outputs, or with ``w`` it is the test set.
    w : trained classifier or a list of them, optional
    clas : int, optional
        The number of the positive class, from 1. By default as in ``contingency``; for one
        classifier and three classes or more, each class gets a curve against the rest.
    *options
        A plot string, and after it pairs of a name and a value, such as ``'linewidth', 1``.
    s : str or one for each curve, optional
        The plot string by name.
    ax : Axes, default the current ones

    Returns
    -------
    list of Line2D

    See Also
    --------
    prroc, testauc, dd_roc, dd_prc

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> x = np.array([0.9, 0.4, 0.6, 0.1])
    >>> d = prdataset(np.c_[x, 1 - x], list("aabb"), featlab=["a", "b"])
    >>> plotroc(d, ax=Figure().subplots())[0].get_label()
    'a (AUC 0.750)'
    """
    rest = [w, clas, *options]
    start = next((index for index, one in enumerate(rest[:2]) if isinstance(one, str)), 2)
    (w, clas), strings = [*rest[:start], None, None][:2], rest[start:]
    if are_mappings([a]) and w is not None:
        a, w = w, a
    with on_behalf_of("plotroc"):
        return _plotroc(a, w, clas, _line_styles(s, strings), ax=ax)


def _line_styles(s: Any, options: list[Any]) -> list[dict[str, Any]]:
    while options and options[-1] is None:
        options = options[:-1]
    if len(options) % 2:
        s, *options = options
    names = [str(name).lower() for name in options[::2]]
    for name in names:
        one_of(*_LINE_PROPERTIES)(name, "an option after the plot string")
    properties = dict(zip(names, options[1::2], strict=True))
    return [parse_plot_string(one) | properties for one in as_list(s)]


@checked
def _plotroc(
    a: Any,
    w: TrainedMappings | None = None,
    clas: Count | None = None,
    styles: Any = ({},),
    *,
    ax: Any = None,
) -> list[Any]:
    if curves := _one_class_curves(a, w, clas):
        kind, drawn = curves[0].type, list(map(_Line.of, curves))
        names = [""] * len(curves) if w is None else names_of(w)
        title, texts = curves[0].title, _ONE_CLASS_AXES[kind]
    else:
        title, names, rates = (_of_curve if isinstance(a, Curve) else _of_outputs)(a, w, clas)
        kind, drawn, texts = "roc", list(map(_Line.of_errors, rates)), _ROC_AXES
    ax, lines = style.axes_for(ax), []
    if kind == "roc" and not count_curves(ax):
        ax.plot([0, 1], [0, 1], color=style.GREY, linestyle=":", linewidth=1)
    for line, given in zip(drawn, cycle(styles)):
        lines += ax.plot(line.x, line.y, **({"linewidth": 2} | next_curve_style(ax) | given))
        drawn_curves.add(lines[-1])
        if line.point is not None:
            ax.plot(*line.point, "o", color=lines[-1].get_color(), markersize=8)
    ax.set(**texts, title=style.escaped(title))
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    pairs = zip(names, drawn, strict=True)
    labels = [f"{name} ({line.area})" if name else line.area for name, line in pairs]
    style.legend(ax, lines, labels, loc="lower right" if kind == "roc" else "lower left")
    return lines


def _one_class_curves(a: Any, w: Any, clas: int | None) -> list[OperatingCurve]:
    """Those that were given, or those of one-class classifiers on a one-class set; else none."""
    if all(isinstance(one, OperatingCurve) for one in as_list(a)):
        if w is not None or clas is not None or len({one.type for one in as_list(a)}) > 1:
            raise UsageError("curves must be of one kind, and take no classifier and no class.")
        return as_list(a)
    if clas is not None or not isocset(a):
        return []
    names = [a.featlab] if w is None else [one.labels for one in as_list(w)]
    if not all(map(are_one_class_names, names)):
        return []
    return [dd_roc(a, one) for one in as_list(w)]


def _of_curve(e: Curve, w: Any, clas: int | None) -> tuple[str, list[str], list[np.ndarray]]:
    if e.xlabel != ERROR_I or w is not None or clas is not None:
        raise UsageError(
            "a Curve must come from prroc, which also takes the classifiers and the class. "
            "Draw other curves with plote."
        )
    e = e.checked()
    return e.title, e.names, list(np.stack(np.broadcast_arrays(e.xvalues, e.error), axis=1))


def _of_outputs(a: Any, w: Any, clas: int | None) -> tuple[str, list[str], list[np.ndarray]]:
    if isinstance(a, list | tuple):
        raise UsageError("got a list. For several classifiers write plotroc(a, [w1, w2]).")
    rates = []
    for one in as_list(w):
        predictions = Predictions.of(a, one)
        scores = predictions.scores(normalised=True)
        present = np.unique(predictions.d.nlab[predictions.kept])
        per_class = clas is None and len(as_list(w)) == 1 and len(present) > 2
        default = present[positive_index(predictions.d.lablist[present - 1].tolist())]
        classes = present if per_class else np.array([clas or default])
        for positive in classes:
            positives, negatives = one_vs_rest_scores(predictions, scores, positive)
            rates.append(error_rates(positives, negatives, np.union1d(positives, negatives)))
    class_names = names_of(predictions.d.lablist[classes - 1])
    if per_class or w is None:
        of = "" if w is None else f" of {names_of(w)[0]}"
        return f"ROC curve{'s' * per_class}{of}", class_names, rates
    return f"ROC curve for class {class_names[0]}", names_of(w), rates
