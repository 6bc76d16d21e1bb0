"""Folders of MAT files or datasets, and the definition that PRTools may have left in them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.joining import vertcat
from prpy.core.runtime.progress import with_progress
from prpy.images.datafile import Datafile
from prpy.images.files import Reader
from prpy.images.lazy_loading import ImageSource
from prpy.images.multi_object_files import MultiObjectReader
from prpy.io.matlab.datafiles.definitions import Definition, is_datafile
from prpy.io.matlab.datafiles.paths import MissingFileError, located
from prpy.io.matlab.datafiles.readers import (
    DatasetFiles,
    cells_in,
    dataset_in,
    first_variable,
    read_cells,
)
from prpy.io.matlab.values import Fields

Found = tuple[Path, Definition]  # a definition, and the file that holds it


def _as_definition(variable: Any) -> Definition | None:
    return Definition(variable) if isinstance(variable, Fields) and is_datafile(variable) else None


def find_definition(root: Path) -> Found | None:
    """The datafile in the file that is named after the folder."""
    with suppress(MissingFileError):
        path = root / located(root, [root.name], ".mat")[0]
        if is_mat_file(path) and (definition := _as_definition(first_variable(path))):
            return path, definition
    return None


def is_mat_file(path: Path) -> bool:
    """By its extension or, since Octave's ``save`` adds none, by its header."""
    if not path.is_file():
        return False
    if path.suffix.lower() == ".mat":
        return True
    with path.open("rb") as file:
        return file.read(6) == b"MATLAB"


def _source(root: Path, names: list[str], counts: list[int], reader: Reader) -> ImageSource:
    if not sum(counts):
        raise PrpyError(f"the files in {root} hold no objects. Check the name of the folder.")
    paths = np.array([os.path.join(root, name) for name in names], object)
    positions = np.concatenate([np.arange(count) for count in counts])
    return ImageSource(paths.repeat(counts), reader, (), positions)


def _cell_datafile(root: Path, names: list[str], counts: list[int]) -> Dataset:
    source = _source(root, names, counts, MultiObjectReader(read_cells, gives_stacks=False))
    labels = np.repeat([Path(name).stem for name in names], counts)
    objects = Dataset(np.empty((len(labels), 0)), labels, name=root.name)
    return Datafile.holding(objects.with_ident(np.repeat(names, counts), "file"), source)


def _split(a: Dataset) -> tuple[Dataset, Dataset]:
    """What a dataset says of its objects, and of its features, without its numbers."""
    return a.with_values(np.empty((len(a), 0))), a[np.arange(0)]


def _dataset_datafile(
    root: Path, names: list[str], splits: Iterable[tuple[Dataset, Dataset]], files: DatasetFiles
) -> Dataset:
    parts, features = zip(*splits, strict=True)
    first = features[0]
    for name, one in zip(names, features, strict=True):
        if one.featsize != first.featsize or not np.array_equal(one.featlab, first.featlab):
            raise PrpyError(
                f"{root / name} has other features than {names[0]}, in number, size or names. "
                "Move one out of the folder, or read them apart and join them with vertcat."
            )
    counts = list(map(len, parts))
    source = replace(_source(root, names, counts, MultiObjectReader(files)), features=first)
    objects = vertcat(list(parts)).replace(name=root.name)
    return Datafile.holding(objects.with_ident(np.repeat(names, counts), "file"), source)


def from_read_command(root: Path, names: list[str], readcmd: Reader) -> Dataset:
    """A pre-cooked datafile."""
    files = DatasetFiles(readcmd)
    splits = (_split(files.dataset(str(root / name))) for name in with_progress(names, len(names)))
    return _dataset_datafile(root, names, splits, files)


def from_mat_files(root: Path, names: list[str], kind: str | None) -> Dataset | Found:
    """A cell or half-baked datafile, by default as the first file suggests.

    A folder that was renamed still has its definition, under the old name: that is returned.
    """
    counts, splits = [], []
    for name in with_progress(names, len(names)):
        path = root / name
        variable = first_variable(path)
        if (definition := _as_definition(variable)) and definition.is_named(path.stem):
            return path, definition
        kind = kind or ("half-baked" if isinstance(variable, Fields) else "cell")
        if kind == "cell":
            counts.append(len(cells_in(variable, path)))
        elif kind == "half-baked":
            splits.append(_split(dataset_in(variable, path)))
    if kind == "mature":
        raise PrpyError(
            f"{root} lacks {root.name}.mat, which holds the labels and the layout of a mature "
            "datafile. Copy it there."
        )
    if kind == "cell":
        return _cell_datafile(root, names, counts)
    a = _dataset_datafile(root, names, splits, DatasetFiles())
    ident = a.idents["ident"]  # PRTools sorts by these, for the sake of dissimilarity matrices
    return a[ident.argsort(kind="stable")] if ident.ndim == 1 and ident.dtype != object else a
