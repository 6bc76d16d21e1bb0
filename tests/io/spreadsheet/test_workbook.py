"""Workbooks."""

import datetime

import pytest

from prpy import *
from tests.io.tables import (
    ROWS,
    book_of,
    check,
    saved,
)


def test_workbook():
    book = book_of([["Cells"], [], *ROWS])
    for row in book.active.iter_rows(4):
        row[0].value, row[0].number_format = int(row[0].value), "000"
        row[3].value = datetime.date.fromisoformat(row[3].value)
    book.create_sheet("Notes", 0).append(["Measured on Monday"])
    check(read_table(saved(book), "kind"))
    book.copy_worksheet(book["Sheet"])
    with pytest.raises(PrpyError, match="several sheets"):
        read_table(saved(book), "kind")
    check(read_table(saved(book), "kind", sheet="sheet copy"))


def test_the_numbers_of_a_workbook_do_not_decide_on_its_text():
    file = saved(book_of([["x", "y"], [1.5, 1], ["1,234", 2]]))
    with pytest.raises(PrpyError, match="cell A3: '1,234' may have decimals or thousands"):
        read_table(file)
    assert read_table(file, decimal=",").data[:, 0].tolist() == [1.5, 1.234]


def test_merged_cells_and_formulas():
    book = book_of([["x", "kind"], [1, "a"], [2], [3, "b"]])
    book.active.merge_cells("B2:B3")
    assert read_table(saved(book), "kind").labels.tolist() == ["a", "a", "b"]
    book.active["A3"] = "=1+1"
    with pytest.raises(PrpyError, match="cell A3 has a formula"):
        read_table(saved(book))
