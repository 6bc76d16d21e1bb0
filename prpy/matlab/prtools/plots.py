"""PRTools' plots as scripts call them: with hold, with handles, and without a legend unasked."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from prpy.core import settings
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.core.routine import Routine, Step
from prpy.core.running import run_fixed
from prpy.core.traits import Traits
from prpy.matlab.builtins.graphics import handles, styles
from prpy.matlab.builtins.graphics.axes import (
    follow_replacement,
    is_held,
    reset,
    set_hold,
    subplot,
)
from prpy.matlab.builtins.graphics.axes_properties import label_of, number
from prpy.matlab.builtins.graphics.figures import clear_figure, close, figure
from prpy.matlab.builtins.graphics.handles import Graphic
from prpy.matlab.builtins.graphics.images import imagesc
from prpy.matlab.builtins.graphics.labels import draw_legend
from prpy.matlab.builtins.graphics.patches import hist
from prpy.matlab.builtins.graphics.properties import get_property, set_properties
from prpy.matlab.prtools.bridge import routines
from prpy.matlab.prtools.conversion import to_matlab, to_prpy
from prpy.matlab.prtools.habits.identifiers import with_matlab_idents
from prpy.matlab.prtools.outputs import declared_outputs, habit
from prpy.matlab.prtools.products import runs_users_code
from prpy.matlab.prtools.sampled_classifier import sampled
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import BUILTINS, builtin, method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_int, as_numbers, is_cell, is_char, shape_of

_KINDS = {
    "Line2D": "line",
    "Line3D": "line",
    "Text": "text",
    "Text3D": "text",
    "AxesImage": "image",
}
_KINDS |= {"QuadContourSet": "contour", "QuadContourSet3D": "contour", "PathCollection": "scatter"}


@partial(Routine, traits=Traits(kind="combiner", run=run_fixed, takes="anything", takes_lists=True))
def plot_mapping(a: Any, plot: Any = None) -> Any:
    """A plot that waits for its data, as in ``a*scatterd('legend')``."""
    return plot(to_matlab(a))


@habit("plot_mapping")
def _plotted(step: Step, data: Any, nargout: int) -> list[Value]:
    return [step.parameters["plot"](to_matlab(data))][:nargout]


def plot_routine(name: str) -> Callable[[Callable[..., Value]], Any]:
    """Declare a plot that is a mapping if it is called without its data."""

    def declare(draw: Callable[..., Value]) -> Any:
        def entry(*args: Value) -> Value:
            if args and not (is_char(args[0]) or np.isscalar(args[0]) or 0 in shape_of(args[0])):
                return draw(*args)
            options = args[1:] if args and 0 in shape_of(args[0]) else args
            return plot_mapping(plot=lambda data: BUILTINS[name](data, *options))

        builtin(name, alone="dropped")(entry)
        return draw

    return declare


def _argument(value: Value) -> Any:
    """As prpy's plots take it: rows are vectors, and plot strings are Matplotlib's."""
    if is_char(value) and not isinstance(value, str):
        return [_argument(text) for text in styles.texts_in(value)]
    if isinstance(value, str) and value.strip() and (spec := styles.line_spec(value)):
        colour, marker, dashes = (spec.get(name, "") for name in ("color", "marker", "linestyle"))
        return ("k" if colour == "black" else colour[:1]) + marker[:1] + dashes.replace("none", "")
    given = to_prpy(value)
    return given.ravel() if type(given) is np.ndarray and len(given) == 1 else given


def _adopt(artist: Any) -> Graphic:
    axes = handles.axes_of(artist.axes)
    graphic = handles.graphic_of(artist, _KINDS.get(type(artist).__name__, "surface"), axes)
    if graphic.kind == "line" and not artist.get_label().startswith("_"):
        graphic.values["displayname"] = artist.get_label().replace("_", r"\_")
    return graphic


@contextlib.contextmanager
def _grid_of(size: Any) -> Iterator[None]:
    previous = settings.gridsize(size)
    try:
        yield
    finally:
        settings.gridsize(previous)


@builtin(alone="setting")
def gridsize(n: Value = None, *, nargout: int = 1) -> Value:
    state = session.current()
    if n is not None:
        with _grid_of(to_prpy(n)):  # which checks it
            state.grid_size = settings.gridsize()
    return state.grid_size if nargout or n is None else None


def drawn(
    name: str,
    data: Any,
    options: Iterable[Value],
    *,
    adds: bool = False,
    hold: bool | None = None,
    keeps_legend: bool = False,
    **keywords: Any,
) -> list[Graphic]:
    """Run prpy's plot on the current axes, and leave them held, or not, or as they were."""
    axes = handles.current_axes()
    if not (adds or is_held(axes)):
        reset(axes)
    old, lines, legend = axes.artist, list(axes.artist.lines), axes.artist.get_legend()
    with _grid_of(session.current().grid_size):
        artists = routines()[name](data, *map(_argument, options), **keywords)
    if (new := handles.pyplot().gca()) is not old:
        follow_replacement(axes, lines, new)
    elif not keeps_legend or "graphic" in getattr(legend, "__dict__", ()):
        old.legend_ = legend
    if name not in ("scatterd", "plotc"):
        axes.values["drawn by"] = name  # it may have set anything, so the axes are not plain
    if hold is not None:
        set_hold(axes, hold)
    return [_adopt(artist) for artist in artists]


def _in_panels(name: str, data: Any, options: Iterable[Value]) -> Any:
    """Run a plot that fills the figure."""
    clear_figure(handles.current_figure())
    return routines()[name](data, *map(_argument, options))


def row_of(graphics: Iterable[Graphic]) -> np.ndarray:
    return np.array([one.handle for one in graphics])


def _panel_handles() -> np.ndarray:
    return row_of(handles.children_of(handles.current_figure()))


def _as_dataset(value: Value) -> Dataset:
    """With its features numbered from 1, if they have no names."""
    a = value if isinstance(value, Dataset) else Dataset(as_numbers(value))
    return a if a.is_lazy or len(a.featlab) else a.with_featlab(np.arange(1, a.shape[1] + 1))


@plot_routine("scatterd")
def scatterd(value: Value, *options: Value) -> Value:
    a, words = _as_dataset(value), [one for one in options if isinstance(one, str)]
    if "gridded" in words:
        _in_panels("scatterd", a, options)
        return _panel_handles()
    was_held = is_held(handles.current_axes())
    keywords = {"keeps_legend": True} if "legend" in words else {"legend": False}
    graphics = drawn("scatterd", a, options, hold=False, **keywords)
    axes = handles.current_axes()
    if "legend" in words and a.lablist.dtype.kind == "f" and axes.artist.get_legend():
        for text in axes.artist.get_legend().get_texts():
            text.set_text(text.get_text().removesuffix(".0"))
    if was_held:
        return row_of(graphics)
    # PRTools fixes the limits at 5% beyond the data, and scripts read them.
    width = 3 if axes.artist.name == "3d" else 2 - (not axes.artist.get_ylabel())
    x = np.ma.masked_invalid(a.data[:, :width] * 1.0)
    low, high = x.min(axis=0).filled(0), x.max(axis=0).filled(0)
    margin = np.where(high > low, 0.05 * (high - low), 1)
    limits = zip(("xlim", "ylim", "zlim"), np.c_[low - margin, high + margin], strict=False)
    set_properties(axes, {"ylim": [-0.5, 0.5]} | dict(limits))
    return row_of(graphics + [label_of(axes, f"{letter}label") for letter in "xyz"[:width]])


def _for_plotc(w: Value) -> Value:
    if not (isinstance(w, Mapping) and (runs_users_code(w) or w.shape == (2, 1))):
        return w
    with _grid_of(session.current().grid_size):
        return sampled(w, handles.current_axes().artist)


@plot_routine("plotc")
@plot_routine("plotd")
def plotc(w: Value, *options: Value) -> Value:
    classifiers = [_for_plotc(one) for one in (w.ravel("F") if is_cell(w) else [w])]
    if isinstance(w, Mapping):
        # Scripts count on black: they tell their readers which boundary is which.
        spec = next((one for one in options if isinstance(one, str) and one), "")
        if (parsed := styles.line_spec(spec)) is not None and "color" not in parsed:
            options = (f"k{spec}", *(one for one in options if not is_char(one) and np.size(one)))
    lines = drawn("plotc", classifiers, options, adds=True, hold=False, legend=False)
    axes = handles.current_axes()
    set_properties(axes, {"xlimmode": "manual", "ylimmode": "manual"})
    if is_cell(w):
        draw_legend(axes, lines, [one.name for one in classifiers], {"interpreter": "none"})
    return row_of(lines)


@builtin(alone="dropped")
def plotm(w: Value, *options: Value) -> Value:
    if len(options) > 2:
        handles.leave_out("the fourth argument of plotm")
    return handles.handles_of(drawn("plotm", w, options[:2], adds=True, hold=False))


@plot_routine("plote")
def plote(e: Value, *options: Value) -> Value:
    return row_of(drawn("plote", to_prpy(e), options, keeps_legend=True))


@plot_routine("show")
def show(a: Value, *options: Value) -> Value:
    axes = handles.current_axes()
    if len(axes.artist.figure.axes) == 1:
        clear_figure(handles.current_figure())
    set_hold(handles.current_axes(), False)
    return row_of(drawn("show", to_prpy(a), options))


@plot_routine("scattern")
def scattern(a: Value, *options: Value) -> Value:
    a = with_matlab_idents(_as_dataset(a))
    return handles.handles_of(drawn("scattern", a, options, keeps_legend=True))


@builtin()
def scatn(lab: Value, x: Value, *options: Value) -> None:
    if min(shape_of(lab)) == 1:
        drawn("scatn", to_prpy(lab), (x, *options))
    else:
        _in_panels("scatn", to_prpy(lab), (x, *options))


@builtin(alone="dropped")
def scatterr(a: Value, *options: Value) -> Value:
    return handles.handles_of(drawn("scatterr", _as_dataset(a), options))


@builtin(alone="dropped")
def plotr(w: Value, *options: Value) -> Value:
    return handles.handles_of(drawn("plotr", to_prpy(w), options, adds=True, hold=True))


@builtin("prplotsom", "plotsom", alone="dropped")
def prplotsom(w: Value) -> Value:
    return handles.handles_of(drawn("prplotsom", w, (), adds=True, hold=True))


@builtin()
def plotdg(dendrogram: Value, *options: Value) -> None:
    drawn("plotdg", to_prpy(dendrogram), options)


@builtin(alone="dropped")
def plotf(a: Value, *options: Value) -> Value:
    if shape_of(a)[1] == 1:
        drawn("plotf", _as_dataset(a), options, keeps_legend=True, hold=False)
        return handles.current_axes().handle
    _in_panels("plotf", _as_dataset(a), options)
    return _panel_handles()


@builtin(alone="dropped")
def ploto(a: Value, *options: Value) -> Value:
    _in_panels("ploto", with_matlab_idents(_as_dataset(a)), options)
    return _panel_handles()


@habit("classim", prints=True)
def _label_image(step: Step, data: Any, nargout: int) -> list[Value]:
    values = declared_outputs(step, data, nargout)
    if not nargout:
        imagesc(values.pop())
    return values


@method("hist")
def _feature_histograms(a: Value, bins: Value = 25, n: Value = None, nargout: int = 1) -> Value:
    if not isinstance(a, Dataset):
        return NotImplemented
    count = a.shape[1]
    columns = int(np.ceil(np.sqrt(count))) if n is None else as_int(n, "the number in a row")
    clear_figure(handles.current_figure())
    for place, values in enumerate(a.data.T, 1):
        subplot(-(-count // columns), columns, place)
        hist(values, bins, nargout=0)
    return _panel_handles() if nargout else None


@builtin()
def newfig(fign: Value = None, n: Value = 4) -> None:
    fign = handles.current_figure().handle + 1 if fign is None else fign
    if handles.is_graphic(fign, "figure"):
        close(fign)
    figure(fign)


@builtin()
def delfigs() -> None:
    close("all")


@builtin()
def showfigs(*layout: Value) -> None:
    """Figures are shown when the script ends."""


@builtin()
def fontsize(size: Value, weight: Value = "normal") -> None:
    routines()["fontsize"](number(size), weight)
    for axes in handles.children_of(handles.current_figure()):
        axes.values["fontsize"] = size


def _lines() -> list[Graphic]:
    return [one for one in handles.current_axes().children if one.kind == "line"]


@builtin()
def linewidth(width: Value) -> None:
    for graphic in _lines():
        set_properties(graphic, {"linewidth": width})


@builtin("markersize", "marksize")
def markersize(size: Value, marker: Value = None) -> None:
    for graphic in _lines():
        if marker in (None, get_property(graphic, "marker")):
            set_properties(graphic, {"markersize": size})


@builtin()
def linecolor(colours: Value = (), n: Value = None) -> None:
    table = as_numbers(colours) if np.size(colours) else styles.COLOUR_ORDER
    count = len(table) if n is None else as_int(n, "the number of colours")
    if not 1 <= count <= len(table):
        raise MatlabError(f"got {len(table)} colours, so cannot use {count}.")
    for index, graphic in enumerate(_lines()):
        set_properties(graphic, {"color": table[index % count]})
