"""A confusion matrix as a heat map."""

import math
from typing import Any

import numpy as np

from prpy.core.decorators import checked
from prpy.core.errors import UsageError
from prpy.evaluate.confusion_matrix import Confusion, confmat
from prpy.plot import style

KEY_LABEL = "% of the true class"
_MAX_NAMED = 50  # rows or columns; of more, about a dozen are named and no cell has its number
_MAX_SMALL = 10  # rows or columns; a larger matrix has a grid, and blank cells for 0
_MIN_SIZE = 4  # points, below which a number cannot be read
_MAX_UNROTATED = 55  # characters in a row of names that are not rotated


@checked
def plotconfmat(c: Any, lab2: Any = None, *, colorbar: bool = True, ax: Any = None) -> Any:
    """Draw a confusion matrix, with true classes in the rows.

    A cell's shade is its fraction of the row, so that small classes show as well as large ones.
    Up to 50 classes, all are named, and the cells show their numbers if the axes have room for
    them. With more than 10 classes, a cell that holds 0 is blank.

    Parameters
    ----------
    c : the result of ``confmat``, a classifier's outputs, or the true labels
    lab2 : the estimated labels, optional
    colorbar : bool
        Whether to draw the key to the shading beside the axes.
    ax : Axes, default the current ones

    Returns
    -------
    AxesImage
        Its ``colorbar`` is the key.

    See Also
    --------
    confmat

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> image = plotconfmat(["a", "a", "b"], ["a", "b", "b"], ax=Figure().subplots())
    >>> [text.get_text() for text in image.axes.texts]
    ['1', '1', '0', '1']
    """
    from matplotlib import rcParams
    from matplotlib.font_manager import FontProperties

    if isinstance(c, Confusion) and lab2 is not None:
        raise UsageError("a confusion matrix needs no more labels. Pass the axes as ax=.")
    c = c if isinstance(c, Confusion) else confmat(c, lab2)
    ax = style.axes_for(ax)
    image = ax.imshow(row_fractions(c.matrix), **shades(), interpolation="nearest", origin="upper")
    draw_grid(ax, *c.matrix.shape)
    if colorbar:
        draw_key(image, ax=ax).set_label(KEY_LABEL)
    side = 72 * min(ax.bbox.size) / ax.figure.dpi  # in points
    cell = side / max(c.matrix.shape)
    if max(c.matrix.shape) <= _MAX_NAMED:
        size = min(12, 0.7 * cell, 1.45 * cell / np.char.str_len(_texts(c.matrix)).max(initial=1))
        if size >= _MIN_SIZE:
            write_numbers(ax, c.matrix, size=size)
    rows, columns = _ticks(c.row_names), _ticks(c.column_names)
    usual = FontProperties(size=rcParams["xtick.labelsize"]).get_size_in_points()
    pitch = side / max(len(rows[0]), len(columns[0]))
    font = style.font_for([*rows[1], *columns[1]]) | {"size": min(usual, 0.85 * pitch)}
    rotation: dict[str, Any] = {}
    if len(columns[1]) * (max(map(len, columns[1]), default=0) + 1) > _MAX_UNROTATED:
        rotation = rotated(45 if pitch > 1.7 * usual else 90)
    ax.set_xticks(*columns, **font, **rotation)
    ax.set_yticks(*rows, **font)
    ax.set(xlabel="Estimated class", ylabel="True class")
    return image


def rotated(angle: int) -> dict[str, Any]:
    """The text properties that turn a column's name by 45 or 90 degrees, ending at its tick."""
    alignment = "center" if angle == 90 else "top"
    return {"rotation": angle, "ha": "right", "va": alignment, "rotation_mode": "anchor"}


def row_fractions(matrix: np.ndarray) -> np.ndarray:
    """Each cell as a fraction of its row, which decides its shade."""
    sizes = matrix.sum(axis=1, keepdims=True)
    return matrix / np.where(sizes > 0, sizes, 1)


def shades() -> dict[str, Any]:
    """The colour map of ``row_fractions``, and its limits."""
    from matplotlib.colors import LinearSegmentedColormap

    cmap = LinearSegmentedColormap.from_list("shares", ["white", style.colour(0)])
    return {"cmap": cmap, "vmin": 0, "vmax": 1}


def draw_grid(ax: Any, rows: int, columns: int) -> None:
    """Lines between the cells of a large matrix, which lead the eye to the names."""
    ax.grid(False)
    if _MAX_SMALL < max(rows, columns) <= _MAX_NAMED:
        ax.hlines(np.arange(1, rows) - 0.5, -0.5, columns - 0.5, "#dddddd", lw=0.4)
        ax.vlines(np.arange(1, columns) - 0.5, -0.5, rows - 0.5, "#dddddd", lw=0.4)


def draw_key(image: Any, **place: Any) -> Any:
    """The colour bar of the shading, in percent, beside ``ax`` or in ``cax``."""
    key = image.figure.colorbar(image, **place)
    key.set_ticks([0, 0.5, 1], labels=["0", "50", "100"])
    return key


def write_numbers(ax: Any, matrix: np.ndarray, **font: Any) -> None:
    """Write in each cell its number, in a colour that stands out from its shade."""
    texts, has_zeros = _texts(matrix), max(matrix.shape) <= _MAX_SMALL
    for (row, column), fraction in np.ndenumerate(row_fractions(matrix)):
        if fraction or has_zeros:
            colour = "white" if fraction > 0.75 else "black" if fraction else style.GREY
            text = texts[row, column]
            ax.text(column, row, text, color=colour, ha="center", va="center_baseline", **font)


def _texts(matrix: np.ndarray) -> np.ndarray:
    return np.char.mod("%d" if matrix.dtype.kind == "i" else "%.2f", matrix)


def _ticks(names: list[str]) -> tuple[range, list[str]]:
    step = 1 if len(names) <= _MAX_NAMED else 5 * math.ceil(len(names) / 60)
    indices = range(0, len(names), step)
    return indices, [style.escaped(names[index]) for index in indices]
