"""Scatter plots."""

import itertools
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from prpy.core.arrays import as_vector, is_skipped
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, UsageError, counted
from prpy.core.groupby import members_of
from prpy.core.inputs import not_empty
from prpy.core.parameters import accepts, number, refuse
from prpy.core.values import refuse_complex
from prpy.plot import drawing, style
from prpy.plot.drawing import Drawing, PlotStrings

_ORDER = ("dim", "s", "cmap", "fontsize", "text", "legend", "gridded")
_WORDS = {"label": "text", "both": "text", "legend": "legend", "gridded": "gridded"}


@accepts(str, np.ndarray)
def _in_any_order(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """The parameters in the signature's order, recognised by their type."""
    by_name: dict[str, Any] = {}
    for value in args:
        word = value.lower() if isinstance(value, str) else ""
        if is_skipped(value) or word == "colormap":
            continue
        if word in _WORDS:
            name, value = _WORDS[word], word if _WORDS[word] == "text" else True
        elif (array := np.array(value, object)).ndim == 2:
            name = "cmap"
        elif not all(isinstance(item, int | float | np.number) for item in array.flat):
            name = "s"
        else:
            name = "dim" if array.size == 1 and array.item() < 5 else "fontsize"
        if name in by_name:
            raise UsageError(f"two arguments are both read as {name}. Drop one, or name them.")
        by_name[name] = value
    return tuple(by_name.get(name) for name in _ORDER)


def _font_sizes(value: Any, name: str) -> list[float]:
    sizes = [number(1, 1000)(size, name) for size in as_vector(value, name)]
    if len(sizes) > 3:
        refuse(name, "the sizes of the font, the markers and the labels", value)
    return sizes


def _colours(cmap: Any, count: int) -> Any:
    from matplotlib import colormaps, colors

    try:
        if isinstance(cmap, str | colors.Colormap):
            table = colormaps.get_cmap(cmap)
            is_qualitative = count <= table.N <= 20  # a set of distinct colours, not a gradient
            return table(np.arange(count) if is_qualitative else np.linspace(0, 1, count))
        rows = colors.to_rgba_array(cmap)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if len(rows) < count:
        refuse("cmap", f"a colormap or {counted(count, 'colour')}, as RGB rows from 0 to 1", cmap)
    return rows


@dataclass(frozen=True)
class _Painter:
    """How to draw the objects."""

    strings: list[str] | None
    cmap: Any
    font_size: float | None
    marker_size: float | None
    label_size: float | None
    text: str | None

    def draw(self, ax: Any, a: Dataset, x: np.ndarray, *, legend: bool) -> list[Any]:
        """The markers of each class and of the unlabelled objects, and then any labels."""
        names = a.lablist.tolist() if a.nlab.any() else []
        unlabelled, *members = members_of(a.nlab, len(names) + 1)
        known, indices = drawing.classes_on(ax), drawing.palette_indices(ax, names or [None])
        groups = members or [unlabelled]
        strings = drawing.strings_for(self.strings, len(groups), "class")
        table = None if self.cmap is None else _colours(self.cmap, len(groups))
        lines, texts = [], []
        for j, ((name, index), rows) in enumerate(zip(indices.items(), groups, strict=True)):
            if not len(rows):
                continue
            line = self._markers(
                ax, x[rows], strings[j] or style.marker(index), style.colour(index)
            )
            if table is not None:
                line.set_color(table[j])
            lines.append(drawing.register_classes(line, {name: index}))
            if names and legend and (name not in known or self.strings or table is not None):
                style.labelled(line, name)
            if names and self.text:
                texts += self._labels(ax, x[rows], name, line)
        if names and len(unlabelled):
            lines.append(self._markers(ax, x[unlabelled], ".", style.GREY))
            if legend:
                style.labelled(lines[-1], "unlabelled")
        if legend:
            style.refresh_legend(ax, self.font_size)
        return lines + texts

    def _markers(self, ax: Any, x: np.ndarray, string: str, colour: str) -> Any:
        fill = "full" if "." in string else "none"
        return drawing.draw_line(ax, x, string, colour, fillstyle=fill, markersize=self.marker_size)

    def _labels(self, ax: Any, x: np.ndarray, name: Any, line: Any) -> list[Any]:
        alone = self.text == "label"
        if alone:
            line.set_marker("")  # it stays, to set the limits
        props = {"color": line.get_color(), "fontsize": self.label_size, "clip_on": True}
        text, align = style.escaped(name if alone else f" {name}"), "center" if alone else "left"
        points = x[np.isfinite(x).all(axis=1)]
        return [ax.text(*point, text, ha=align, va="center", **props) for point in points]


@fixed(takes="dataset", shift=_in_any_order)
def scatterd(
    a: Dataset,
    dim: Annotated[int, number(1, 3, whole=True)] | None = None,
    s: PlotStrings | None = None,
    cmap: Any = None,
    fontsize: Annotated[Any, _font_sizes] | None = None,
    text: Literal["label", "both"] | None = None,
    legend: bool | None = None,
    gridded: bool = False,
    *,
    ax: Any = None,
) -> Drawing:
    """A scatter plot of the first features, with a colour and a marker to each class.

    It adds to what the axes show, and a class that is there already keeps its colour and
    marker. Without their names the parameters may come in any order.

    Parameters
    ----------
    dim : {1, 2, 3}, default 2
        The number of features to show.
    s : str or one per class, optional
        Plot strings, such as 'r+'.
    cmap : (C, 3) matrix, colours or a Matplotlib colormap, optional
        The colours of the classes.
    fontsize : one to three numbers, optional
        The sizes of the font (at least 5, if it is not named), the markers and the labels.
    text : {'label', 'both'}, optional
        Write each object's label in the place of its marker, or next to it.
    legend : bool or 'legend', optional
        Whether to list the classes; by default if there are 2 to 12.
    gridded : bool or 'gridded'
        Draw a panel for every pair of features, of at most 12, in a figure of its own.
    ax : Axes, optional
        By default the current axes. With ``gridded``, K x K of them.

    Returns
    -------
    sequence of artists
        A line of markers to each class, one for unlabelled objects, and then the labels.

    See Also
    --------
    plotc, plotm, plotf, scattern

    Examples
    --------
    >>> [line.get_label() for line in scatterd(gendatb(), ax=newfig().gca())]
    ['1', '2']
    """
    refuse_complex(not_empty(a).data)
    width, features = a.shape[1], drawing.feature_names(a)
    sizes = [*(fontsize or []), None, None, None]
    painter = _Painter(s, cmap, sizes[0], sizes[1] or (3 if gridded else None), sizes[2], text)
    if legend is None:
        legend = 1 < len(a.lablist) <= drawing.MAX_IN_LEGEND
    legend = legend and text != "label"
    if gridded:
        grid, artists = drawing.panels(ax, width**2, width, sharex="col", sharey="row"), []
        for panel, (i, j) in zip(grid, itertools.product(range(width), repeat=2), strict=True):
            artists += painter.draw(panel, a, a.data[:, [j, i]], legend=legend and i == j == 0)
            xlabel, ylabel = features[j] * (i == width - 1), features[i] * (j == 0)
            style.set_texts(panel, painter.font_size, xlabel=xlabel, ylabel=ylabel)
        return Drawing(artists)
    dim = dim or min(width, 2)
    if dim > width:
        raise PrpyError(f"dim is {dim}, but the data has {counted(width, 'feature')}. Lower dim.")
    axes = drawing.axes_3d(ax) if dim == 3 else drawing.axes_2d(ax)
    x = a.data[:, :dim] if dim > 1 else np.column_stack([a.data[:, 0], np.zeros(len(a))])
    artists = painter.draw(axes, a, x, legend=legend)
    labels = dict(zip(("xlabel", "ylabel", "zlabel"), features[:dim], strict=False))
    style.set_texts(axes, painter.font_size, title=a.name, **labels)
    return Drawing(artists)
