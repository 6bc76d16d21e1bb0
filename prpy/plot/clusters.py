"""Scatter plots without axes, with a colour to each of any number of clusters."""

import math
from typing import Any

import numpy as np

from prpy.cluster.conversion import label_columns
from prpy.core.alignment import by_object
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import counted
from prpy.core.inputs import AnyData, not_empty
from prpy.core.labelling import Labelling
from prpy.core.names import number_labels
from prpy.core.values import refuse_complex
from prpy.plot import drawing, style
from prpy.plot.drawing import Drawing
from prpy.plot.scatter import scatterd

_HUE_STEP = (math.sqrt(5) - 1) / 2  # steps of the golden ratio spread the hues evenly
_SHADES = np.array([[0.9, 0.9], [0.95, 0.5], [0.5, 0.85]])  # saturation and brightness
_TEXT_OPTIONS = ("label", "labels", "ident", "idents")


def _colours(a: Dataset) -> Any:
    """A colour to each class. Beyond the palette, neighbours get hues that are far apart."""
    from matplotlib.colors import hsv_to_rgb
    from scipy.spatial import KDTree

    count = len(a.lablist)
    if count <= len(style.COLOURS):
        return None
    x = np.nan_to_num(a.data[:, :2].astype(np.float64), posinf=0, neginf=0)
    centres = [x[rows].sum(axis=0) / max(len(rows), 1) for rows in a.labelling.members()]
    indices = KDTree(centres[1:], leafsize=1).indices.argsort()
    return hsv_to_rgb(np.column_stack([indices * _HUE_STEP % 1, _SHADES[indices % len(_SHADES)]]))


def _dots(a: Dataset, ax: Any, legend: bool, cmap: Any) -> Drawing:
    refuse_complex(a.data)
    size = float(np.clip(300 / math.sqrt(len(not_empty(a))), 2, 8)) * ax.get_position().width ** 0.5
    text = None
    if isinstance(cmap, str) and cmap.lower() in _TEXT_OPTIONS:
        labels = a.ident if cmap.lower().startswith("ident") else a.labels
        a, cmap, text = a.relabelled(Labelling(*number_labels(labels))), ["k"] * len(a), "label"
    colours = _colours(a) if cmap is None else cmap
    artists = scatterd.function(a, None, ["."], colours, [None, size], text, legend, ax=ax)
    ax.set(xlabel="", ylabel="", title="")
    ax.set_axis_off()
    return artists


@fixed(takes="dataset")
def scattern(a: Dataset, legend: bool = False, cmap: Any = None, *, ax: Any = None) -> Drawing:
    """A scatter plot of the first two features without axes, with a colour to each class.

    Parameters
    ----------
    legend : bool
        Whether to list the classes.
    cmap : (C, 3) matrix, colours, a Matplotlib colormap, 'labels' or 'idents', optional
        The colours of the classes, or what to write in the place of each dot.
    ax : Axes, default the current ones

    Returns
    -------
    sequence of artists
        As from ``scatterd``.

    See Also
    --------
    scatterd, scatn

    Examples
    --------
    >>> len(scattern(gendatclust2(), ax=newfig().gca()))
    8
    """
    return _dots(a, drawing.axes_2d(ax), legend, cmap)


@fixed(takes="anything", data_by="count")
def scatn(lab: Any, x: AnyData, title: str = "", *, ax: Any = None) -> Drawing:
    """A scatter plot of a clustering, with a colour to each cluster and a panel to each level.

    Parameters
    ----------
    lab : Clustering, or any M labels or M x N table of them
    x : Dataset or matrix
        The objects, of which the first two features are shown.
    title : str, optional
        With several levels, each panel adds its number of clusters.
    ax : Axes, optional
        One to each level. By default the current axes, or for several levels a new grid.

    Returns
    -------
    sequence of artists
        A line of dots to each cluster.

    See Also
    --------
    scattern, plotdg

    Examples
    --------
    >>> a = gendatclust(300)
    >>> len(scatn(a * clustk(20), a, "k-means", ax=newfig().gca()))
    20
    """
    levels = label_columns(by_object(lab, x, "lab"), len(x))
    artists: list[Any] = []
    grid = drawing.panels(ax, len(levels), math.ceil(math.sqrt(len(levels))))
    for level, panel in zip(levels, grid, strict=True):
        labelling = Labelling(*number_labels(level))
        artists += _dots(x.relabelled(labelling), panel, False, None)
        count = counted(len(labelling.names), "cluster") if len(levels) > 1 else ""
        panel.set_title(style.escaped(": ".join(part for part in (str(title), count) if part)))
    return Drawing(artists)
