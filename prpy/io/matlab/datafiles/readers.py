"""Reading the files of each type of datafile."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, described
from prpy.images.files import Reader, read_image
from prpy.images.stacks import as_stack
from prpy.io.arff.reading import prarff
from prpy.io.matlab.datasets import dataset_from, is_dataset
from prpy.io.matlab.limits import MAX_VARIABLE_SIZE, too_large
from prpy.io.matlab.values import LAYOUT_ERRORS, Fields, is_empty, matrix_of, vector_of
from prpy.io.matlab.variables import read_plain

_STRAY = "Give the datafile's own folder, or move that file out of it. loadmat reads any MAT file."
_PRECISIONS = {"double": "<f8", "uint8": "<u1", "uint16": "<u2", "uint32": "<u4"}


def first_variable(path: str | Path) -> Any:
    """What PRTools takes from a MAT file of a datafile."""
    return next(iter(read_plain(Path(path)).values()), None)


def cells_in(variable: Any, path: str | Path) -> list[Any]:
    """The elements of a file's cell array in MATLAB's order, column by column."""
    if not isinstance(variable, list):
        raise PrpyError(
            f"{path} holds no cell array, as each MAT file of a cell datafile must. {_STRAY}"
        )
    cells = variable
    while cells and all(isinstance(row, list) and len(row) == len(cells[0]) > 0 for row in cells):
        cells = [item for column in zip(*cells, strict=True) for item in column]
    return cells


def read_cells(path: str) -> list[Any]:
    """The objects in a file of a cell datafile."""
    return [
        matrix_of(one) if isinstance(one, np.generic) or hasattr(one, "toarray") else one
        for one in cells_in(first_variable(path), path)
    ]


def dataset_in(variable: Any, path: str | Path) -> Dataset:
    """The first variable of a file as a dataset."""
    if not isinstance(variable, Fields) or not is_dataset(variable):
        raise PrpyError(
            f"{path} holds no dataset, as each MAT file of this datafile must. {_STRAY}"
        )
    try:
        return dataset_from(variable, lambda user: user)
    except (PrpyError, *LAYOUT_ERRORS) as error:
        raise PrpyError(f"the dataset in {path} cannot be loaded: {error}") from error


def read_dataset(path: str) -> Dataset:
    """The dataset in a MAT file."""
    return dataset_in(first_variable(path), path)


def read_matrix(path: str) -> np.ndarray:
    """MATLAB's ``load`` of one object: the first variable of a MAT file, or numbers in text."""
    if path.lower().endswith(".mat"):
        return matrix_of(first_variable(path)).astype(np.float64)
    with open(path, encoding="latin-1") as file:
        lines = (line.replace(",", " ").replace(";", " ") for line in file)
        matrix = np.loadtxt(lines, comments=("%", "#"), ndmin=2)
    return matrix.T if matrix.shape[1] == 1 else matrix


@dataclass(frozen=True)
class DatasetFiles:
    """The files of a half-baked or pre-cooked datafile, which each give a dataset."""

    readcmd: Reader = read_dataset

    def dataset(self, path: str) -> Dataset:
        a = self.readcmd(path)
        if not isinstance(a, Dataset):
            raise PrpyError(
                f"reading {path} gave {described(a)}, but a pre-cooked datafile needs a dataset "
                "from each file. Correct the function that reads it."
            )
        return a.loaded()

    def targets(self, path: str) -> np.ndarray:
        a = self.dataset(path)
        blocks = [one.targets for one in a.labellings.values() if one.targets is not None]
        return np.hstack([np.empty((len(a), 0)), *blocks])

    def __call__(self, path: str) -> np.ndarray:
        a = self.dataset(path)
        return as_stack(a.data, a.featsize)


@dataclass(frozen=True)
class RecordLayout:
    """How ``savedatafile`` wrote a file: for each object its features and then its targets."""

    dtype: str
    featsize: tuple[int, ...]
    n_targets: int
    scales: tuple[float, float]  # of the features, and of the targets
    offsets: tuple[float, float]

    @staticmethod
    def of(fields: Fields) -> "RecordLayout":
        """From an element of a mature datafile's ``files``."""

        def number(field: str, default: float) -> float:
            return default if is_empty(fields.get(field)) else float(fields[field])

        size = tuple(map(int, vector_of(fields["sized"])))
        n_targets = int(number("sizet", 0))
        if min(size) < 1 or n_targets < 0:
            raise ValueError(f"objects of size {size} with {n_targets} targets")
        scales = number("scaled", 1), number("scalet", 1)
        offsets = number("offsetd", 0), number("offsett", 0)
        return RecordLayout(_PRECISIONS[fields["prec"]], size, n_targets, scales, offsets)

    def read(self, path: str) -> list[np.ndarray]:
        """The features and the targets."""
        n_features, itemsize = math.prod(self.featsize), np.dtype(self.dtype).itemsize
        width, n_bytes = n_features + self.n_targets, os.path.getsize(path)
        if n_bytes // itemsize * 8 > MAX_VARIABLE_SIZE:
            remedy = f"Read it by np.memmap(path, {self.dtype!r}, 'r').reshape(-1, {width})."
            raise too_large(f"{path}, as doubles,", MAX_VARIABLE_SIZE, remedy)
        if not n_bytes or n_bytes % (width * itemsize):
            raise PrpyError(
                f"{path} is cut off or corrupt: its {n_bytes} bytes are no whole number of "
                f"objects of {width * itemsize}. Copy it again."
            )
        parts = np.hsplit(np.fromfile(path, self.dtype).reshape(-1, width), [n_features])
        return [
            part if (scale, offset) == (1, 0) else part / scale - offset
            for part, scale, offset in zip(parts, self.scales, self.offsets, strict=True)
        ]


@dataclass(frozen=True)
class RecordFiles:
    """The binary files of a mature datafile, by their paths."""

    layouts: dict[str, RecordLayout]

    def targets(self, path: str) -> np.ndarray:
        return self.layouts[path].read(path)[1].astype(np.float64)

    def __call__(self, path: str) -> np.ndarray:
        return as_stack(self.layouts[path].read(path)[0], self.layouts[path].featsize)


# The only commands that a file, or a string, may name as ``readcmd``.
READ_COMMANDS: dict[str, dict[str, Callable[[str], Any]]] = {
    "raw": {"imread": read_image, "load": read_matrix, "prload": read_matrix},
    "pre-cooked": {
        **dict.fromkeys(["file2dset", "load", "prdataset", "prload"], read_dataset),
        "prarff": prarff,
    },
}
