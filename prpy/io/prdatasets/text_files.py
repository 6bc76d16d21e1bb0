"""The sets that PRDatasets keeps as text, each in a layout of its own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted, described
from prpy.data.domains import setfeatdom


class Layout(NamedTuple):
    """Where the numbers of one set are in its file."""

    width: int
    codes: Sequence[Any]  # of the classes, in the order in which the M-file names them
    label: int = -1
    unused: tuple[int, ...] = ()
    missing: str | float | None = None
    dropped: tuple[int, ...] = ()  # features that go once they have their names


LAYOUTS = {
    "arrhythmia": Layout(280, range(17), missing="remove", dropped=(13,)),
    "biomed": Layout(9, (1, 2), unused=(0, 1, 3), missing="remove"),
    "breast": Layout(11, (2, 4), unused=(0,), missing=-1),
    "car": Layout(7, ("unacc", "acc", "good", "vgood")),
    "diabetes": Layout(9, (0, 1)),
    "ecoli": Layout(8, range(1, 9)),
    "heart": Layout(14, range(5), missing="remove"),
    "hepatitis": Layout(20, (1, 2), label=0, missing="mean"),
    "iris": Layout(5, (1, 2, 3)),
    "sonar": Layout(61, (1, 2)),
    "wine": Layout(14, (1, 2, 3), label=0),
}


def _other_layout(path: Path, fault: str) -> PrpyError:
    return PrpyError(
        f"{path} is not as in PRDatasets: {fault}. Restore the file, or read it with read_table."
    )


def _cells(path: Path, width: int) -> np.ndarray:
    """The fields, which are separated as for MATLAB's ``load``."""
    rows = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if cells := re.findall(r'[^\s,;"]+', line.partition("%")[0]):
            if len(cells) != width:
                fault = f"line {number} has {counted(len(cells), 'value')} instead of {width}"
                raise _other_layout(path, fault)
            rows.append(cells)
    return np.array(rows, object).reshape(-1, width)


def _categories(cells: np.ndarray, labels: np.ndarray) -> Dataset:
    """Categories are numbered in the order of their first occurrence."""
    domains = [list(dict.fromkeys(column)) for column in cells.T]
    numbers = [{name: n for n, name in enumerate(domain, 1)} for domain in domains]
    codes = [list(map(dict.get, numbers, row)) for row in cells]
    return setfeatdom(Dataset(codes, labels), domains)


def read_text_file(path: Path, name: str, classes: Sequence[str]) -> Dataset:
    """The set, with its missing values. Without names, its classes go by their codes."""
    layout = LAYOUTS[name]
    cells = _cells(path, layout.width)
    try:
        cells = cells if name == "car" else cells.astype(np.float64)
    except ValueError as error:
        raise _other_layout(path, str(error)) from None
    x, labels = np.delete(cells, [layout.label, *layout.unused], axis=1), cells[:, layout.label]
    if unknown := [code for code in labels.tolist() if code not in layout.codes]:
        raise _other_layout(path, f"{described(unknown[0])} is none of its classes")
    labels = np.minimum(labels, 1) if name == "heart" else labels  # grades of the one disease
    if len(set(labels)) < 2:
        raise _other_layout(path, "it has fewer than two classes")
    if name == "car":
        return _categories(x, labels)
    if name == "breast":
        x[x == -1] = np.nan
    places = np.searchsorted(layout.codes, labels)
    return Dataset(
        x, np.array(classes)[places] if places.max() < len(classes) else labels.astype(int)
    )
