"""loadmat against SciPy's and h5py's own calls, on a large matrix and on many small cells."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy.io
from timing import header, print_setup, race, row

from prpy import loadmat

HEADER = b"MATLAB 7.3 MAT-file, HDF5 schema 1.00 .".ljust(116) + bytes(8) + b"\0\2IM"


def put(file: Any, name: str, value: Any, **storage: Any) -> Any:
    classname = "double"
    if isinstance(value, str):
        classname, value = "char", np.frombuffer(value.encode("utf-16-le"), "<u2")[None]
    elif value.dtype == object:
        items = [put(file, f"#refs#/{n}", item).ref for n, item in enumerate(value)]
        classname, value = "cell", np.array([items], h5py.ref_dtype)
    node = file.create_dataset(name, data=value.T, **storage)
    node.attrs["MATLAB_class"] = np.bytes_(classname)
    return node


def write_hdf5(path: Path, value: np.ndarray, compressed: bool) -> None:
    with h5py.File(path, "w", userblock_size=512) as file:
        put(file, "x", value, compression=3 if compressed else None)
    with path.open("r+b") as file:
        file.write(HEADER)


def by_h5py(path: Path) -> Any:
    with h5py.File(path) as file:
        x = file["x"][()]
        return [file[reference][()] for reference in x.flat] if x.dtype == object else x


def main() -> None:
    print_setup()
    rng = np.random.default_rng(0)
    x = np.asfortranarray(rng.normal(size=(500_000, 50)).round(3))
    rows = np.fromiter(rng.normal(size=(100_000, 1, 5)), object)
    names = np.array([f"cell{number}" for number in range(100_000)], object)
    cases = [
        ("500,000 x 50 doubles", x, False),
        ("the same, compressed", x, True),
        ("100,000 cells of 5 numbers", rows, True),
        ("100,000 cells of text", names, True),
    ]
    header("MAT file", "version", "loadmat", "SciPy or h5py", "time, relative to that")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "x.mat")
        for title, value, compressed in cases:
            scipy.io.savemat(path, {"x": value}, do_compression=compressed)
            ours, theirs = race(partial(loadmat, path), partial(scipy.io.loadmat, path), rounds=5)
            row(title, "7", ours, theirs, f"{ours / theirs:.2f}")
            write_hdf5(path, value, compressed)
            ours, theirs = race(partial(loadmat, path), partial(by_h5py, path), rounds=3)
            row(title, "7.3", ours, theirs, f"{ours / theirs:.2f}")
        structs = np.rec.fromarrays([x[:100_000, 0], names, rows], names="x,name,row")
        scipy.io.savemat(path, {"x": structs}, do_compression=True)
        ours, theirs = race(partial(loadmat, path), partial(scipy.io.loadmat, path), rounds=5)
        row("100,000 structs of 3 fields", "7", ours, theirs, f"{ours / theirs:.2f}")


if __name__ == "__main__":
    main()
