"""The plot of error curves."""

import numbers
from functools import partial
from typing import Annotated, Any
from weakref import WeakSet

import numpy as np

from prpy.core.arrays import is_skipped
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError, UsageError, counted, described, on_behalf_of
from prpy.core.parameters import number, refuse
from prpy.evaluate.results import Curve, as_list, average_runs, names_of
from prpy.oneclass.curves import OperatingCurve
from prpy.plot import style

_SWITCHES = ("nolegend", "errorbar", "noapperror")
_MIN_FONT_SIZE = 5  # a lower number is a line width
_MAX_MARKED = 20  # points in a curve
LOCATIONS = {
    "best": "best",
    "north": "upper center",
    "south": "lower center",
    "east": "center right",
    "west": "center left",
    "northeast": "upper right",
    "northwest": "upper left",
    "southeast": "lower right",
    "southwest": "lower left",
}

drawn_curves: WeakSet[Any] = WeakSet()  # the lines that are error or ROC curves


def _check_location(value: Any, name: str) -> str:
    known = LOCATIONS | {one: one for one in LOCATIONS.values()}
    if not isinstance(value, str) or value.lower() not in known:
        refuse(name, "'best' or a place such as 'NorthEast' or 'upper right'", value)
    return known[value.lower()]


def count_curves(ax: Any) -> int:
    """How many error or ROC curves the axes hold."""
    return sum(line in drawn_curves for line in ax.lines)


def next_curve_style(ax: Any) -> dict[str, Any]:
    """The colour and dashes of the next curve, so that a second plot differs from the first."""
    index = count_curves(ax)
    return {"color": style.colour(index), "linestyle": style.dashes(index)}


def plote(e: Any = None, *options: Any, **keywords: Any) -> Any:
    """Draw error curves, as from ``cleval``, ``clevalf``, ``prroc``, ``reject`` and ``dd_roc``.

    Apparent errors are dashed, in the colour of their curve. The curves are added to what the
    axes hold. ``e * plote`` and ``e * plote('errorbar')`` work too.

    Parameters
    ----------
    e : Curve, the curve of ``dd_roc`` or ``dd_prc``, or a list of them
        A list of lists has a row for each run of the same experiments, and these are averaged.
    *options
        In any order: 'nolegend', 'errorbar', 'noapperror'; a line width below 5; a font size of
        5 or more; a plot string such as 'r--', or a list with one to each curve; 'legend'
        followed by names; 'location' followed by a place such as 'NorthEast'.
    **keywords
        The same by name: ``nolegend``, ``errorbar``, ``noapperror``, ``linewidth``,
        ``fontsize``, ``s``, ``legend`` and ``location``; and ``ax``, by default the current axes.

    Returns
    -------
    list of Line2D
        One for each curve, without those of the apparent errors.

    See Also
    --------
    Curve, cleval, plotroc

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> e = Curve([[0.3, 0.2], [0.4, 0.1]], [10, 100], names=["linear", "k-NN"])
    >>> [line.get_label() for line in plote(e, "noapperror", ax=Figure().subplots())]
    ['linear', 'k-NN']
    """
    if is_skipped(e) or isinstance(e, str | numbers.Real):
        return partial(_with_options, options if is_skipped(e) else (e, *options), keywords)
    with on_behalf_of("plote"):
        return _plote(_as_curves(e), **(_options_by_name(options) | keywords))


def _with_options(options: tuple[Any, ...], keywords: dict[str, Any], e: Any) -> Any:
    return plote(e, *options, **keywords)


def _options_by_name(options: tuple[Any, ...]) -> dict[str, Any]:
    by_name: dict[str, Any] = {}
    rest = (option for option in options if not is_skipped(option))
    for option in rest:
        word = option.lower() if isinstance(option, str) else None
        if word in _SWITCHES:
            by_name[word] = True
        elif word in ("legend", "location"):
            by_name[word] = next(rest, None)
            if by_name[word] is None:
                raise UsageError(f"{option!r} must be followed by its value. Add that.")
        elif isinstance(option, numbers.Real):
            by_name["linewidth" if float(option) < _MIN_FONT_SIZE else "fontsize"] = option
        else:
            by_name["s"] = option
    return by_name


def _as_curves(e: Any) -> list[Curve]:
    items: list[Any] = [
        one.as_curve() if isinstance(one, OperatingCurve) else one for one in as_list(e)
    ]
    if items and all(isinstance(run, list | tuple) and len(run) == len(items[0]) for run in items):
        return [average_runs(_as_curves(runs)) for runs in zip(*items, strict=True)]
    if not items or not all(isinstance(item, Curve) for item in items):
        raise UsageError(
            f"e must be a Curve or a list of them, but got {described(e)}. "
            "Wrap your own errors: Curve(errors, xvalues)."
        )
    return [item.checked() for item in items]


@checked
def _plote(
    curves: list[Curve],
    *,
    linewidth: Annotated[float, number(0)] = 2,
    s: Any = None,
    fontsize: Annotated[float, number(1)] | None = None,
    nolegend: bool = False,
    errorbar: bool = False,
    noapperror: bool = False,
    legend: Any = None,
    location: Annotated[str, _check_location] = "best",
    ax: Any = None,
) -> list[Any]:
    from matplotlib.lines import Line2D

    rows = [(e, row) for e in curves for row in range(len(e.error))]
    names = [name for e in curves for name in e.names] if legend is None else names_of(legend)
    if len(names) != len(rows):
        raise PrpyError(
            f"got {counted(len(names), 'name')} for {counted(len(rows), 'curve')}. "
            "Give the legend one name to each curve."
        )
    given, ax = [parse_plot_string(one) for one in as_list(s)], style.axes_for(ax)
    lines, apparent = [], False
    for index, (e, row) in enumerate(rows):
        x = np.broadcast_to(e.xvalues, e.error.shape)[row]
        props = next_curve_style(ax) | {"linewidth": linewidth, "markersize": 2 + 1.5 * linewidth}
        props |= {"marker": "o" if len(x) <= _MAX_MARKED else "none"} | given[index % len(given)]
        lines.append(_draw(ax, x, row, e.error, e.std if errorbar else None, props))
        drawn_curves.add(lines[-1])
        if e.apperror is not None and not noapperror:
            props |= {"linestyle": "--", "linewidth": 0.6 * linewidth, "fillstyle": "none"}
            _draw(ax, x, row, e.apperror, e.appstd if errorbar else None, props)
            apparent = True
    _format_axes(ax, curves, fontsize)
    if not nolegend and (any(names) or len(names) > 1 or apparent):
        first = count_curves(ax) - len(lines) + 1
        names = [name or f"curve {index}" for index, name in enumerate(names, first)]
        handles = list(lines)
        if apparent:
            handles.append(Line2D([], [], color=style.GREY, ls="--", lw=0.6 * linewidth))
            names.append("apparent error")
        style.legend(ax, handles, names, loc=location, fontsize=fontsize)
    return lines


def parse_plot_string(s: Any) -> dict[str, Any]:
    """What a plot string such as 'r--' or 'o' says, and nothing that it leaves open."""
    from matplotlib.figure import Figure

    if s is None:
        return {}
    ax = Figure().subplots()
    ax.set_prop_cycle(color=["none"])
    try:
        (line,) = ax.plot([], [], s if isinstance(s, str) else "?")
    except ValueError:
        refuse("an option", f"one of {_SWITCHES} or a plot string such as 'r--'", s)
    props = {"linestyle": line.get_linestyle(), "marker": line.get_marker()}
    return props if line.get_color() == "none" else props | {"color": line.get_color()}


def _draw(ax: Any, x: np.ndarray, row: int, error: Any, std: Any, props: dict[str, Any]) -> Any:
    known = ~np.isnan(error[row])
    x, y = x[known], error[row, known]
    if std is not None:
        ax.errorbar(x, y, std[row, known], fmt="none", color=props["color"], capsize=3, linewidth=1)
    return ax.plot(x, y, **props)[0]


def _format_axes(ax: Any, curves: list[Curve], fontsize: float | None) -> None:
    """Set the scales, ticks and texts."""
    from matplotlib import ticker

    scales, x = {e.plot for e in curves}, np.concatenate([e.xvalues.ravel() for e in curves])
    if scales & {"semilogx", "loglog"}:
        ax.set_xscale("log")
        if x.max() <= 1000 * x.min():
            ax.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.set_minor_formatter(ticker.NullFormatter())
    elif ax.get_xscale() == "linear" and np.all(x == np.round(x)) and x.max() > 1:
        ax.xaxis.set_major_locator(ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if scales & {"semilogy", "loglog"}:
        ax.set_yscale("log")
    else:
        ax.update_datalim([(x[0], 0)], updatex=False)
        ax.autoscale_view()
    for field in ("xlabel", "ylabel", "title"):
        first = next((text for e in curves if (text := getattr(e, field))), "")
        style.set_texts(ax, fontsize, **{field: first})
