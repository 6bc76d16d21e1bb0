"""Workbooks."""

import datetime
import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

from prpy import *
from prpy.io.spreadsheet import workbook, xlsx
from tests.io.tables import (
    ROWS,
    book_of,
    check,
    read,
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


def rewritten(book, pattern, replacement):
    with zipfile.ZipFile(saved(book)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return file


def with_results(rows, result, *, recalculate):
    book = book_of(rows)
    book.calculation.fullCalcOnLoad = recalculate
    return rewritten(book, rb"</f><v ?(/>|></v>)", b"</f><v>%d</v>" % result)


def test_a_zero_that_stands_for_a_formula_is_refused():
    rows = [["x", "y"], [1, "=A2-1"], [1, "=A3-1"]]
    with pytest.raises(PrpyError, match="cell B2 has a formula that was never calculated"):
        read_table(with_results(rows, 0, recalculate=True))
    assert read_table(with_results(rows, 0, recalculate=False)).data.tolist() == [[1, 0]] * 2
    assert read_table(with_results(rows, 5, recalculate=True)).data.tolist() == [[1, 5]] * 2


def test_formulas_outside_the_data_need_no_value():
    rows = [["n", "x"], ["a", 1, None, "mean", "=AVERAGE(B2:B4)"], ["b", 2], ["c", 4]]
    rows.append(["Total", "=SUM(B2:B4)"])
    for file in saved(book_of(rows)), with_results(rows, 0, recalculate=True):
        assert read_table(file).data.tolist() == [[1], [2], [4]]


def test_an_error_in_a_cell_is_no_empty_cell():
    assert np.isnan(read_table(saved(book_of([["x", "y"], [1, "#N/A"], [2, 3]]))).data[0, 1])
    with pytest.raises(PrpyError, match="row 2, column 'y': '#DIV/0!' is not a number"):
        read_table(saved(book_of([["x", "y"], [1, "#DIV/0!"], [2, 3]])))


def test_xls_as_flowjo_lays_it_out():
    """The file was written with xlwt, and has a sheet of notes, dates and merged cells."""
    a = read_table(Path(__file__).with_name("tubes.xls"), "kind")
    assert a.data.tolist() == [[120, 0.179], [80.5, 0.0625], [40, 0.2]]
    assert (a.ident[0], a.labels.tolist()) == ("a.fcs", ["ill", "ill", "well"])
    assert changelablist(a, "day").labels.tolist() == ["2024-03-15", "2024-03-02", "2024-04-01"]


@pytest.mark.parametrize("size", [4, 600, 3000])
def test_a_cut_off_xls_file(size):
    content = Path(__file__).with_name("tubes.xls").read_bytes()[:size]
    with pytest.raises(PrpyError, match="damaged"):
        read_table(io.BytesIO(content))


def test_a_far_cell_is_refused_whatever_size_the_sheet_states():
    book = book_of([["x", "y"], [1, 2]])
    book.active["BZ1000000"] = 3
    file = rewritten(book, rb'<dimension ref="[^"]*"', b'<dimension ref="A1"')
    assert xlsx.extent(xlsx.Package(file).sheet("Sheet")) == (1_000_000, 78)
    with pytest.raises(PrpyError, match="spans A1:BZ1000000, and the limit"):
        read_table(file)


def test_far_cells_that_only_have_a_format_do_not_count():
    book = book_of([["x", "y"], [1, 2]])
    for name in ("BZ2", "BZ1000000"):
        book.active[name].number_format = "0.0"
    assert read_table(saved(book)).data.tolist() == [[1, 2]]


def test_a_long_sheet_reads_like_its_csv():
    rows = [[f"c{i}", i / 8, i % 7, 2.5, i % 2] for i in range(600)]
    rows[400][1], rows[500][2], rows[550][3] = None, "NA", "3.5"
    rows.insert(0, ["id", "x", "y", "z", "kind"])
    text = "".join(",".join("" if c is None else str(c) for c in row) + "\n" for row in rows)
    a, b = read_table(saved(book_of(rows)), "kind"), read(text, "kind")
    np.testing.assert_array_equal(+a, +b)
    assert (a.ident.tolist(), a.labels.tolist()) == (b.ident.tolist(), b.labels.tolist())
    rows[580][1] = "=1+1"
    with pytest.raises(PrpyError, match="cell B581 has a formula"):
        read_table(saved(book_of(rows)))


def test_the_sheets_of_an_xls_file_are_measured_before_they_are_read(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_CELLS", 10)
    with pytest.raises(PrpyError, match=r"the sheets of the xls file span \d\d cells"):
        read_table(Path(__file__).with_name("tubes.xls"))


def test_a_shared_string_counts_for_each_of_its_cells(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 100_000)
    file = rewritten(book_of([[1] * 20]), rb't="n"><v>1', b't="s"><v>0')
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'w' * 10_000}</t></si></sst>")
        for name in set(old.namelist()) - {"xl/sharedStrings.xml"}:
            new.writestr(name, old.read(name))
    with pytest.raises(PrpyError, match="the sheet's text unpacks to more than the limit"):
        read_table(file)


def test_merged_ranges_that_overlap_count_once():
    merged = b'<mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="B3:B4"/></mergeCells>'
    book = book_of([["x", "kind"], [1, "a"], [2], [3, "b"]])
    file = rewritten(book, b"</sheetData>", b"</sheetData>" + merged)
    assert read_table(file, "kind").labels.tolist() == ["a", "a", "b"]


def test_cell_names():
    assert [workbook.cell_name(3, j) for j in (1, 26, 27, 703)] == ["A3", "Z3", "AA3", "AAA3"]
