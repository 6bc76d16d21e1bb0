"""Objects as curves, each in a panel of its own."""

import math
from typing import Any, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError
from prpy.core.inputs import AnyData, not_empty
from prpy.core.parameters import Count
from prpy.core.values import refuse_complex
from prpy.images.datafile import Datafile
from prpy.plot import drawing, style
from prpy.plot.drawing import Drawing


class ObjectPlots(NamedTuple):
    """The curves, and the texts with the identifiers and the class numbers."""

    hh: Drawing
    ho: Drawing
    hc: Drawing


def _rows(a: Dataset) -> list[np.ndarray]:
    """Those of a datafile may differ in length."""
    if isinstance(a, Datafile):
        return [image.ravel("F") for image in a.source.images()]
    return list(a.data)


@checked
def ploto(a: AnyData, n: Count | None = None, *, ax: Any = None) -> Any:
    """Draw each object's values against the index of the feature, in a panel of its own.

    A panel has its own vertical scale and the colour of its class. Above it are the object's
    identifier, on the left, and its class number. A missing value leaves a gap.

    Parameters
    ----------
    a : Dataset, datafile or matrix
        Of at most 144 objects.
    n : int, optional
        The number of panels to a row. By default the grid is about square.
    ax : Axes, one to each object, optional
        By default a figure of its own, or the current axes for a single object.

    Returns
    -------
    hh : sequence of artists
        The curves.
    ho, hc : sequences of artists
        With ``full_output``: the texts of the identifiers and of the class numbers.

    See Also
    --------
    show, plotf

    Examples
    --------
    >>> len(ploto(wine()[::30], 3))
    6
    """
    count = len(not_empty(a))
    if ax is None and count > drawing.MAX_PANELS:
        raise PrpyError(
            f"{count} panels are too many to read; the limit is {drawing.MAX_PANELS}. Select some "
            "objects, as in a[:12, :], or draw them all in one plot with show."
        )
    rows = _rows(a)
    refuse_complex(rows[0])
    columns = n or (math.ceil(math.sqrt(count)) if count > 3 else count)
    curves, idents, numbers = [], [], []
    grid = drawing.panels(ax, count, min(columns, count))
    for panel, row, ident, number in zip(grid, rows, a.ident, a.nlab.tolist(), strict=True):
        colour = style.colour(number - 1) if number else style.GREY
        curves += panel.plot(row, color=colour, marker="o" if len(row) == 1 else "")
        panel.set(xticks=[], yticks=[], xmargin=0)
        font = style.font_for([str(ident)]) | {"fontsize": "small", "pad": 2}
        idents.append(panel.set_title(style.escaped(ident), loc="left", **font))
        numbers.append(panel.set_title(str(number), loc="right", **font))
    return ObjectPlots(Drawing(curves), Drawing(idents), Drawing(numbers))
