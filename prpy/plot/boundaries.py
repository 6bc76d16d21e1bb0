"""Decision boundaries and decision regions."""

from functools import partial
from typing import Annotated, Any
from weakref import WeakSet

import numpy as np

from prpy.classify.decisions.labels import column_classes
from prpy.core.arrays import is_skipped
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.inputs import outputs
from prpy.core.mapping import Mapping
from prpy.core.parameters import accepts, number
from prpy.core.routine import Routine
from prpy.core.running import run_fixed
from prpy.core.traits import Traits
from prpy.plot import drawing, style
from prpy.plot.boundary_tracing import Predict, boundary, regions
from prpy.plot.drawing import Drawing, PlotStrings
from prpy.plot.grid import check_drawable, grid_lines, grid_points
from prpy.transform.density.class_densities import TotalDensity

# Palette indices: black, and then first the colours that the classes use last.
_BOUNDARY_COLOURS = (6, 3, 4, 2, 5, 0, 1)
_REGION_OPACITY = 0.25

_boundaries: WeakSet[Any] = WeakSet()


@accepts(str, np.ndarray)
def _swap_leading_width(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Put a leading line width after the plot string."""
    if is_skipped(args[0]) or not isinstance(args[0], int | float | np.number):
        return args
    return (args[1] if len(args) > 1 else None, args[0], *args[2:])


# Unlike other combiners plotc takes a list of mappings as it is, without stacking them.
_TRAITS = Traits(
    kind="combiner", run=run_fixed, takes="anything", takes_lists=True, shift=_swap_leading_width
)


def _predictor(w: Mapping, grid: np.ndarray) -> tuple[Predict, list[Any]]:
    """From points to class numbers, with 0 for rejected ones; and the names of the classes."""
    d = outputs(grid * w)  # not one point, as a user's .m mapping may need several classes

    def on(x: np.ndarray) -> Dataset:
        return d if np.array_equal(x, grid) else outputs(x * w)

    is_density = isinstance(getattr(w, "model", None), TotalDensity)
    if d.shape[1] == 1 and len(d.featlab) and not is_density:
        raise PrpyError("the mapping has one class, and so no boundary. Draw it with plotm.")
    if d.shape[1] > 1 or len(d.featlab):
        classes, names = column_classes(d)
        return lambda x: classes[on(x).values.winners()], names.tolist()
    return lambda x: 1 + (on(x).data[:, 0] < 0), [0, 1]


def _draw_regions(ax: Any, numbers: np.ndarray, names: list[Any], legend: bool) -> Any:
    from matplotlib.colors import to_rgba
    from matplotlib.image import AxesImage

    known, indices = drawing.classes_on(ax), drawing.palette_indices(ax, names)
    colours = [to_rgba(one, _REGION_OPACITY) for one in drawing.class_colours(ax, indices)]
    image = AxesImage(ax, origin="lower", extent=(*ax.get_xlim(), *ax.get_ylim()))
    image.set_data((255 * np.array([(1, 1, 1, 0), *colours])).astype(np.uint8)[numbers])
    for name, colour in zip(names, colours, strict=True):
        if legend and name not in known and len(names) <= drawing.MAX_IN_LEGEND:
            style.labelled(ax.plot([], [], "s", color=colour, markersize=10)[0], name)
    return drawing.register_classes(ax.add_image(image), indices)


def _draw_boundary(ax: Any, points: np.ndarray, string: str, width: float) -> Any:
    earlier = sum(line in _boundaries for line in ax.get_lines())
    cycle, index = divmod(earlier, len(_BOUNDARY_COLOURS))
    string = string or style.DASHES[cycle % len(style.DASHES)]
    colour = style.colour(_BOUNDARY_COLOURS[index])
    # The points come afterwards, so that they do not move the limits.
    line = drawing.draw_line(ax, points[:0], string, colour, linewidth=width)
    if ax.name == "3d":
        line.set_data_3d(*points.T, np.zeros(len(points)))
    else:
        line.set_data(*points.T)
    _boundaries.add(line)
    return line


@partial(Routine, traits=_TRAITS)
def plotc(
    w: Any,
    s: PlotStrings | None = None,
    linewidth: Annotated[float, number(0, 100)] = 1.5,
    *,
    legend: bool = True,
    ax: Any = None,
) -> Drawing:
    """Draw the decision boundary of a classifier in two dimensions, over a scatter plot.

    The boundary is where ``x * w * labeld`` changes, within the present limits of the axes.
    It is found on a grid of ``gridsize`` cells each way, and refined by bisection. Each
    further boundary on the same axes gets another colour. A density estimate has none.

    Parameters
    ----------
    w : trained classifier, or a list of them
    s : str or one per classifier, optional
        Plot strings, such as 'b--'. 'col' fills the regions with the colours of their
        classes instead, and leaves those white where objects get no label.
    linewidth : float
        It may also come before ``s``.
    legend : bool
        Whether to add the classifiers' names to the legend.
    ax : Axes, optional
        By default the current axes. In 3-D ones, as ``plotm`` makes, the boundary is at height 0.

    Returns
    -------
    sequence of artists
        A line to each classifier, or with 'col' an image.

    See Also
    --------
    scatterd, plotm, gridsize

    Examples
    --------
    >>> a = gendatb()
    >>> _ = scatterd(a)
    >>> len(plotc(a * [ldc, qdc]))
    2
    """
    classifiers = [check_drawable(one, (2,)) for one in (w if type(w) in (list, tuple) else [w])]
    strings = drawing.strings_for(s, len(classifiers), "classifier")
    axes = drawing.axes_2d(ax) if "col" in strings else style.axes_for(ax)
    (xs, ys), artists = grid_lines(axes), []
    for one, string in zip(classifiers, strings, strict=True):
        predict, names = _predictor(one, grid_points(xs, ys))
        if string == "col":
            artists.append(_draw_regions(axes, regions(predict, xs, ys), names, legend))
            continue
        line = _draw_boundary(axes, boundary(predict, xs, ys), string, linewidth)
        is_listed = legend and one.name and len(names) > 1
        artists.append(style.labelled(line, one.name) if is_listed else line)
    axes.set_xlim(xs[0], xs[-1], auto=None)
    axes.set_ylim(ys[0], ys[-1], auto=None)
    if legend:
        style.refresh_legend(axes)
    return Drawing(artists)
