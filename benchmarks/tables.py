"""read_table against pandas and pyarrow, on CSV files of 40 to 200 MB, or on ``workbooks``.

The workbooks need xlwt to write xls, and xlrd for pandas to read it.
"""

import csv
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv
from timing import header, race, row, run_parts

from prpy import read_table

DISTINCT_CELLS = 500_000
rng = np.random.default_rng(0)


def table(width: int, *, whole: bool = False) -> pd.DataFrame:
    shape = (DISTINCT_CELLS // width, width - 1)
    values = rng.integers(256, size=shape) if whole else rng.normal(size=shape).round(5)
    frame = pd.DataFrame(values).add_prefix("x")
    return frame.assign(kind=rng.choice(["control", "treated", "other"], len(frame)))


def cases() -> Iterator[tuple[str, pd.DataFrame, int, str, dict[str, Any]]]:
    """The title, some rows, the number of rows, the form of an identifier, and the style."""
    yield "decimals, 4,000,000 x 5", table(5), 4_000_000, "", {}
    yield "decimals, 500,000 x 50", table(50), 500_000, "", {}
    yield "decimals, 2,000 x 10,000", table(10_000), 2_000, "", {}
    yield "whole numbers, 500,000 x 50", table(50, whole=True), 500_000, "", {}
    yield "decimal commas, 500,000 x 50", table(50), 500_000, "", {"sep": ";", "decimal": ","}
    gaps = table(20)
    gaps = gaps.mask(rng.random(gaps.shape) < 0.3)
    yield "30% NA, 1,000,000 x 20", gaps, 1_000_000, "", {"na_rep": "NA"}
    yield "an identifier, 500,000 x 50", table(49), 500_000, "cell{:07},", {}
    yield "an identifier, 1,000,000 x 6", table(5), 1_000_000, "cell{:07},", {}
    words = table(5)
    words = words.assign(dish=rng.choice(["left dish", "right dish"], len(words)), sex="f")
    yield (
        "as R writes it, 1,000,000 x 8",
        words,
        1_000_000,
        '"{}",',
        {"quoting": csv.QUOTE_NONNUMERIC},
    )


def write(path: Path, frame: pd.DataFrame, size: int, ident: str, style: dict[str, Any]) -> None:
    """The rows repeat, which saves time in writing and none in reading."""
    names, *lines = frame.to_csv(index=False, **style).splitlines(keepends=True)
    with path.open("w", newline="") as file:
        file.write(('"",' if '"' in ident else "id," if ident else "") + names)
        file.writelines(ident.format(n + 1) + lines[n % len(lines)] for n in range(size))


def text() -> None:
    header("CSV", "read_table", "pandas", "pyarrow", "relative to pandas", "relative to pyarrow")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for title, frame, size, ident, style in cases():
            write(path, frame, size, ident, style)
            sep, decimal = style.get("sep", ","), style.get("decimal", ".")
            arrow = partial(
                pyarrow.csv.read_csv,
                path,
                pyarrow.csv.ReadOptions(block_size=2**24 if frame.shape[1] > 1000 else 2**20),
                pyarrow.csv.ParseOptions(delimiter=sep),
                pyarrow.csv.ConvertOptions(decimal_point=decimal),
            )
            pandas = partial(pd.read_csv, path, sep=sep, decimal=decimal)
            ours, *peers = race(partial(read_table, path, "kind"), pandas, arrow, rounds=5)
            row(title, ours, *peers, *(f"{ours / peer:.2f}" for peer in peers))


def write_xls(path: Path, frame: pd.DataFrame) -> None:
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for i, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for j, cell in enumerate(cells):
            sheet.write(i, j, cell)
    book.save(path)


def workbooks() -> None:
    header("Workbook", "read_table", "calamine", "default", "relative to calamine", "to default")
    with tempfile.TemporaryDirectory() as folder:
        for width, suffix in (10, "xlsx"), (50, "xlsx"), (10, "xls"), (50, "xls"):
            frame, path = table(width), Path(folder, f"table.{suffix}")
            frame.insert(0, "id", [f"cell{n}" for n in range(len(frame))])
            write_xls(path, frame) if suffix == "xls" else frame.to_excel(path, index=False)
            engines = "calamine", "xlrd" if suffix == "xls" else "openpyxl"
            pandas = (partial(pd.read_excel, path, engine=engine) for engine in engines)
            ours, *peers = race(partial(read_table, path, "kind"), *pandas, rounds=3)
            title = f"{suffix}, {len(frame):,} x {frame.shape[1]}"
            row(title, ours, *peers, *(f"{ours / peer:.2f}" for peer in peers))


if __name__ == "__main__":
    run_parts(text, workbooks)
