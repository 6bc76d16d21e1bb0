"""The objects in the input file, and how to show one."""

import functools
import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.arrays import as_matrix
from prpy.core.errors import PrpyError, counted
from prpy.io.frames import open_binary, read_frame
from prpy.io.spreadsheet.cell_values import is_number
from prpy.io.spreadsheet.layout import find_column, normalize_name
from prpy.io.tables import find_identifier, frame_to_dataset
from prpy.workbench.label.class_names import Ambiguous, classes_of_labels
from prpy.workbench.label.journal import Journal
from prpy.workbench.options import READING

if TYPE_CHECKING:
    import pandas as pd

_SHADES = np.array(list(" .:-=+*#%@"))
_MAX_SIDE = 32  # of a picture, in pairs of characters
_LABEL_COLUMNS = ("label", "labels", "class")


@dataclass(frozen=True)
class Objects:
    """Features and given labels, with '' for none. The table's index has the rows' numbers."""

    x: np.ndarray
    labels: np.ndarray
    table: "pd.DataFrame"
    features: "pd.Index"
    images: np.ndarray | None = None
    ident: str | None = None
    label: str | None = None
    spellings: dict[str, str] = field(default_factory=dict)  # the class of each cell of labels

    @property
    def index_name(self) -> str:
        """What the table's index is called: 'row', or for an array 'index'."""
        return self.table.index.name

    def cells(self, rows: list[int]) -> "pd.DataFrame":
        """What is worth showing of these objects, text first. Pixels are not."""
        table = self.table.iloc[rows]
        texts = [name for name in table if name not in self.features and name != self.label]
        return table[texts if self.images is not None else texts + list(self.features)]

    def picture(self, row: int) -> str:
        """The object's image in characters, denser for higher values."""
        if self.images is None:
            return ""
        bands = np.atleast_3d(self.images[row]).astype(float)
        bands = bands[..., :3] if bands.shape[2] == 4 else bands  # the fourth may be alpha
        image = np.nan_to_num(bands.mean(axis=2))
        step = math.ceil(max(image.shape) / _MAX_SIDE)
        for axis, side in enumerate(image.shape):
            starts = np.arange(0, side, step)
            sizes = np.expand_dims(np.diff(starts, append=side), 1 - axis)
            image = np.add.reduceat(image, starts, axis) / sizes
        levels = (image - image.min()) / (np.ptp(image) or 1) * (len(_SHADES) - 1)
        return "\n".join(map("".join, _SHADES[levels.round().astype(int)].repeat(2, axis=1)))


def cell_text(value: Any) -> str:
    """A cell as it is shown: whole numbers without a point, and nothing for a missing value."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)


def _from_array(path: Path) -> Objects:
    import pandas as pd

    try:
        with open_binary(path):
            array = np.asarray(np.lib.format.open_memmap(path, "r"))
    except PrpyError:
        raise
    except (ValueError, EOFError):
        raise PrpyError(f"{path} is not a whole .npy file of numbers. Use numpy.save.") from None
    if array.dtype.kind not in "biuf" or not 1 <= array.ndim <= 4 or not array.size:
        raise PrpyError(
            f"{path} holds {array.dtype} values in the shape {array.shape}. Save numbers as "
            "(objects, features), or images as (objects, height, width[, bands])."
        )
    array = array.copy()  # the file may change while questions are asked
    x = array.reshape(len(array), -1)
    images = array if array.ndim > 2 else None
    if array.ndim == 4 and array.shape[1] in (1, 3) and array.shape[3] > 4:
        images = np.moveaxis(array, 1, 3)  # the bands came first
    table = pd.DataFrame(x, copy=False).add_prefix("feature ").rename_axis("index")
    x = x if x.dtype.kind in "iu" else as_matrix(x, copy=False)
    return Objects(x, np.full(len(x), "", object), table, table.columns, images)


def _classes(cells: "pd.Series[str]") -> dict[str, str]:
    """Of the different cells, which are indexed by their rows."""
    try:
        return classes_of_labels(cells.tolist())
    except Ambiguous as error:
        raise error.located(cells) from None


def _from_table(path: Path, settings: dict[str, Any], journal: Journal) -> Objects:
    import pandas as pd

    label, ident, groups = settings.get("label"), settings.get("ident"), settings.get("groups", [])
    reading = {name: settings[name] for name in READING if name in settings}
    read = functools.partial(
        read_frame,
        path,
        text=[name for name in (label, *groups) if name],
        ident=ident,
        every_row=journal.counts_every_row,
        text_if_present=() if label else _LABEL_COLUMNS,
        **reading,
    )
    table = read().rename_axis("row")
    names = list(table.columns)
    label, groups = label or table.attrs.get("label"), [*groups, *table.attrs.get("groups", ())]
    label = label or next((name for name in names if normalize_name(name) in _LABEL_COLUMNS), None)
    label, ident = (find_column(names, name) if name else None for name in (label, ident))
    groups = [find_column(names, name) for name in groups]
    a = frame_to_dataset(table, label, ident, groups)
    labels = np.array(["", *map(cell_text, a.lablist.tolist())], object)[a.nlab]
    spellings: dict[str, str] = {}
    if (known := labels != "").any() and journal.reads_labels_as_typed:
        cells = pd.Series(labels[known], table.index[known], name=label)
        if any(map(is_number, set(cells))):  # the reader gives numbers one spelling
            cells = read(text=[label, *groups], only_text=True)[label].loc[cells.index]
        spellings = _classes(cells)
        labels[known] = cells.map(spellings)
    ident = ident or find_identifier(table, [label, *groups])
    return Objects(+a, labels, table, table[a.featlab].columns, None, ident, label, spellings)


def read_objects(path: Path, settings: dict[str, Any], journal: Journal) -> Objects:
    """From a .npy file or a table."""
    is_array = path.suffix.lower() == ".npy"
    if is_array and settings.get("label"):
        raise PrpyError("a .npy file has no columns with names. Leave out --label.")
    objects = _from_array(path) if is_array else _from_table(path, settings, journal)
    if (infinite := np.isinf(objects.x).any(axis=1)).any():
        row = f"{objects.index_name} {objects.table.index[infinite.argmax()]}"
        raise PrpyError(f"{row} has an infinite value. Correct or empty it.")
    if not (size := settings.get("image")):
        return objects
    if math.prod(size) != objects.x.shape[1]:
        raise PrpyError(
            f"--image {'x'.join(map(str, size))} does not fit "
            f"{counted(objects.x.shape[1], 'feature')}. Give sizes with that product."
        )
    return replace(objects, images=objects.x.reshape(-1, *size))
