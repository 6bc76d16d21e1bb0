"""prarff against scipy.io.arff, liac-arff and, for dense rows, pandas.read_csv."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io.arff import loadarff
from timing import header, print_setup, race, row

from prpy import prarff


def read_with_liac(path: Path, sparse: bool) -> None:
    import arff

    with path.open() as file:
        arff.load(file, encode_nominal=True, return_type=arff.COO if sparse else arff.DENSE)


def cases() -> Iterator[tuple[str, str, int, list[str], str | None]]:
    """The title, the type and number of the attributes, the rows, and which peers read them."""
    rng = np.random.default_rng(0)

    def dense(table: np.ndarray) -> list[str]:
        return [",".join(cells) + ",a" for cells in table.astype(str).tolist()]

    x, words = rng.normal(size=(5000, 49)).round(5), ["low", "mid", "high", "?"]
    yield "100,000 x 50 numeric", "real", 49, dense(x) * 20, "dense"
    nominal = dense(rng.choice(words, x.shape))
    yield "100,000 x 50 nominal", "{low,mid,high}", 49, nominal * 20, "dense"
    yield "500 x 10,000 numeric", "real", 9999, dense(rng.random((50, 9999)).round(5)) * 10, "dense"
    yield "100,000 x 50 with weights", "real", 49, [f"{one},{{2}}" for one in dense(x)] * 20, None
    columns = (np.sort(rng.choice(1999, 100, replace=False)) for _ in range(1000))
    sparse = ["{" + ",".join(f"{j} {rng.random():.4f}" for j in some) + "}" for some in columns]
    yield "20,000 x 2,000 sparse, 5% filled", "real", 1999, sparse * 20, "sparse"


def main() -> None:
    print_setup()
    sys.path.append(sys.path.pop(0))  # liac-arff's module has the name of this script
    header("ARFF", "prarff", "scipy.io.arff", "liac-arff", "pandas.read_csv")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.arff")
        for title, kind, count, rows, form in cases():
            lines = ["@relation r", *(f"@attribute x{j} {kind}" for j in range(count))]
            lines += ["@attribute class {a,b}", "@data"]
            path.write_text("\n".join(lines + rows) + "\n")
            runners = {"prpy": partial(prarff, path)}
            if form:
                runners["liac"] = partial(read_with_liac, path, form == "sparse")
            if form == "dense":
                runners["scipy"] = partial(loadarff, path)
                runners["pandas"] = partial(pd.read_csv, path, skiprows=len(lines), header=None)
            times = dict(zip(runners, race(*runners.values(), rounds=3), strict=True))
            row(title, *(times.get(name, "") for name in ("prpy", "scipy", "liac", "pandas")))


if __name__ == "__main__":
    main()
