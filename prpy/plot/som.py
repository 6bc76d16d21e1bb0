"""The grid of a self-organising map."""

from typing import Any

from prpy.core.decorators import checked
from prpy.core.errors import UsageError
from prpy.plot import drawing
from prpy.plot.drawing import Drawing
from prpy.plot.grid import check_drawable
from prpy.transform.manifold.som import Neurons


@checked
def prplotsom(w: Any, *, ax: Any = None) -> Drawing:
    """Draw the neurons of a self-organising map, with lines between neighbours on its grid.

    Parameters
    ----------
    w : a mapping from ``som``, trained on two or three features
    ax : Axes, optional
        By default the current axes, which for three features are replaced if they are flat.

    Returns
    -------
    sequence of artists
        A line to each column of the grid, and then to each row.

    See Also
    --------
    som, scatterd

    Examples
    --------
    >>> a = gendatb()
    >>> _ = scatterd(a)
    >>> len(prplotsom(som(a, [3, 4])))
    7
    """
    model = +check_drawable(w, (2, 3))
    model = getattr(model, "record", model)  # of som_dd
    if not isinstance(model, Neurons):
        raise UsageError(f"{w!r} is no self-organising map. Train one with w = som(a).")
    axes = drawing.axes_3d(ax) if w.size_in == 3 else drawing.axes_2d(ax)
    columns = model.neurons.reshape(*model.k[::-1], -1)
    return Drawing(
        drawing.draw_line(axes, points, "o-", "black", markersize=5)
        for points in (*columns, *columns.swapaxes(0, 1))
        if len(points) > 1 or len(model.neurons) == 1
    )
