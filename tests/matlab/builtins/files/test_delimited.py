import numpy as np
import openpyxl
import pytest

from prpy import matlab as ml
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError

SAME = {
    "windows": b"\xef\xbb\xbf1.5 2\r\n3 -4\r\n\r\n",
    "old mac": b"1.5\t2\r3\t-4",
    "utf-16": "1.5\t2\r\n3\t-4\r\n".encode("utf-16"),
    "semicolons": b"1.5; 2\n3; -4\n",
    "fortran": b"  0.15D+01  2.\n  +3  -.4e1\n",
}


@pytest.fixture
def file_with(tmp_path):
    def write(data):
        (tmp_path / "table.txt").write_bytes(data)
        return str(tmp_path / "table.txt")

    return write


@pytest.mark.parametrize("form", SAME)
@pytest.mark.parametrize("reader", ["load", "dlmread", "importdata", "readmatrix"])
def test_files_as_people_save_them(reader, form, file_with):
    assert getattr(ml, reader)(file_with(SAME[form])).tolist() == [[1.5, 2], [3, -4]]


@pytest.mark.parametrize(
    ("reader", "data", "error", "message"),
    [
        ("load", b"1 2\n3\n", MatlabError, "line 2"),
        ("load", b"x y\n1 2\n", MatlabError, "'x'"),
        ("load", b"1,,2\n,3,4\n", UnsupportedError, "empty field"),
        ("load", b"1,5;2,5\n3,5;4,5\n", UnsupportedError, "decimal commas"),
        ("readmatrix", b"1,5\t2\n3\t4,5\n", UnsupportedError, "decimal commas"),
        ("readmatrix", b"1,2,3\n4,(5),6\n7,8,9\n", UnsupportedError, "line 2"),
        ("csvread", b"1,2\n3,?\n", MatlabError, "line 2"),
        ("importdata", b"1,NA,3\n4,5,6\n", UnsupportedError, "'NA'"),
    ],
)
def test_what_would_be_misread_is_refused(reader, data, error, message, file_with):
    with pytest.raises(error, match=message):
        getattr(ml, reader)(file_with(data))


def test_headers_and_names(file_with):
    name = file_with(b"Harvest\nfruit,x,y\nfig,1,2\npear,,4\n")
    table = ml.importdata(name)
    np.testing.assert_array_equal(table.data, [[1, 2], [np.nan, 4]])
    assert table.textdata[:, 0].tolist() == ["Harvest", "fruit", "fig", "pear"]
    np.testing.assert_array_equal(ml.readmatrix(name), [[np.nan, 1, 2], [np.nan, np.nan, 4]])


def test_xlsread(tmp_path):
    book, name = openpyxl.Workbook(), str(tmp_path / "fruit")
    for row in (["name", "x", "y"], ["fig", 1, 2.5], ["pear", None, 4]):
        book.active.append(row)
    book.save(f"{name}.xlsx")
    numbers, texts, raw = ml.xlsread(name, nargout=3)
    np.testing.assert_array_equal(numbers, [[1, 2.5], [np.nan, 4]])
    assert texts.tolist() == [["name", "x", "y"], ["fig", "", ""], ["pear", "", ""]]
    assert raw[1].tolist() == ["fig", 1, 2.5]
    assert ml.xlsread(name, "Sheet", "C2:C3").tolist() == [[2.5], [4]]
    with pytest.raises(MatlabError, match="sheet 2"):
        ml.xlsread(name, 2)
