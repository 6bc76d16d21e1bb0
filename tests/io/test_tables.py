"""read_table: what becomes of each column, and the errors for what is unclear."""

import io

import numpy as np
import pytest

from prpy import *
from prpy.io import frames
from prpy.io.spreadsheet import layout, workbook
from tests.io.tables import CLEAN, ROWS, SPELLINGS, book_of, check, frame_of, read, saved


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_dataset(name):
    check(read(SPELLINGS[name], "kind"))


def test_the_header_of_numpy_savetxt():
    np.savetxt(file := io.BytesIO(), [[1, 5], [2, 7]], header="x y")
    assert read_table(file).to_frame().to_dict("list") == {"x": [1, 2], "y": [5, 7]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\nx,y\n1,2\n\n3,high\n5,6\n", "row 6, column 'y': 'high' is not a number"),
        ("x,y\n1,2\n3,<0.1\n", "row 3, column 'y'"),
        ("x,y\n1,n.d.\n2,n.d.\n3,n.d.\n4,0.5\n5,0.7\n", "row 2, column 'y': 'n.d.'"),
        ("leaf area mass\n1 2\n3 4\n", "row 1 has 3 names for 2 columns"),
        ("x,y\n1,2\n05,3\n7,4\nhigh,5\n", "row 5, column 'x': 'high'"),
        ("n,,x\nu,p,NA\nv,q,2\nw,p,3\n", "header=1 or header=2"),
        ("a,,c\n1,2,high\n2,3,4\n3,4,5\n", "header=1 or header=2"),
        ("1,high,3\n2,3,4\n3,4,5\n", "may be the header or the first object"),
        ("x;y\n1,5;2\n2,5;3.5\n", "row 3, column 'y': '3.5' is no number with .* ','"),
        ("x;y\n1.234;2\n", "row 2, column 'x': '1.234' may have decimals or thousands"),
        ('x,y\n"1,234",2\n', "may have decimals or thousands"),
        ("x,y\n1,01/02/2024\n", "row 2, column 'y'.*dayfirst"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "row 2 has 4 values, but row 1 has 2 names"),
        ("x,y\n1,2\n3,4\n5,6,7\n8,9\n1,2\n", "row 4 has more cells"),
        ('x,y\n1,"a\n2,b\n', "row 2 opens a quote"),
        ("x,x\n1,2\n", "several columns 'x'"),
        ("400,410,420\n1,5,2\n", "header=1"),
        ("x,y\n", "no rows"),
        (" \n\n", "empty"),
        ("x,y\na,b\n", "no column of numbers"),
        ("x\0,\0y\0", "encoding="),
        ("PK\x03\x04 and no more", "damaged"),
    ],
)
def test_the_cause_is_named(text, message):
    with pytest.raises(PrpyError, match=f"^read_table: .*{message}"):
        read(text)


def test_the_remedies_work():
    assert read("x;y\n1.234;2\n", decimal=",").data.tolist() == [[1234, 2]]
    assert read("x;y\n1.234;2\n", decimal=".").data.tolist() == [[1.234, 2]]
    for dayfirst, day in [(True, "2024-02-01"), (False, "2024-01-02")]:
        assert frame_of("x,y\n1,01/02/2024\n", dayfirst=dayfirst).y.tolist() == [day]
    assert read("400,410,420\n1,5,2\n", header=1).featlab.tolist() == ["400", "410", "420"]
    assert len(read("400,410,420\n1,5,2\n", header=0)) == 2
    a = read("x,y\n1,2\n3,high\n", groups="y")
    assert changelablist(a, "y").labels.tolist() == ["2", "high"]


def test_tables_without_a_header_or_with_numbers_for_names():
    a = read("5.1 3.5 a\n4.9  3.0 a \n", -1)
    assert (a.data.tolist(), a.labels.tolist()) == ([[5.1, 3.5], [4.9, 3]], ["a", "a"])
    assert read("400,410,kind\n1,5,a\n", "kind").featlab.tolist() == ["400", "410"]
    assert read(",0,1\n0,0.5,7\n1,1.5,2\n").data.tolist() == [[0.5, 7], [1.5, 2]]


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ("2 10", [2, 10]),
        ("2.0 10.0", [2, 10]),
        ("0.5 2", [0.5, 2.0]),
        ("1.1 1.10", ["1.1", "1.10"]),
        ("01 1", ["01", "1"]),
        ("1 None", ["1", "None"]),
        ("1e5 4E10", ["1e5", "4E10"]),
    ],
)
def test_class_names_are_numbers_only_if_nothing_changes(cells, names):
    a = read("x,kind\n5,\n" + "".join(f"1,{cell}\n" for cell in cells.split()), "kind")
    assert repr(a.lablist.tolist()) == repr(names)
    assert a.nlab.tolist() == [0, 1, 2]


def test_identifiers_are_no_features():
    a = read("patientID,cell_id,acid,code\n1,5,2,9007199254740993\n1,6,3,9007199254740992\n")
    assert (a.featlab.tolist(), a.ident.tolist()) == (["acid"], [5, 6])
    assert changelablist(a, "patientID").labels.tolist() == [1, 1]
    assert len(changelablist(a, "code").lablist) == 2


@pytest.mark.parametrize("cells", ["7 05 12", "1.250 05 7.125", "-1 05 1e3"])
def test_a_leading_zero_does_not_make_codes_of_measurements(cells):
    a = read("x,y\n" + "".join(f"{cell},1\n" for cell in cells.split()))
    assert a.data[:, 0].tolist() == list(map(float, cells.split()))


def test_paths(tmp_path):
    (path := tmp_path / "Cells.CSV").write_text(CLEAN, "utf-8")
    check(a := read_table(str(path), "kind"))
    assert a.name == "Cells"
    with pytest.raises(PrpyError, match=r"no column 'sort'\. Choose from: 'id', 'mass'"):
        read_table(path, "sort")
    with pytest.raises(PrpyError, match="cannot read"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("module", "limit", "is_book"),
    [
        (frames, "MAX_BYTES", False),
        (layout, "MAX_COLUMNS", False),
        (workbook, "MAX_UNPACKED", True),
        (workbook, "MAX_CELLS", True),
    ],
)
def test_limits(module, limit, is_book, monkeypatch):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(PrpyError, match="limit"):
        read_table(saved(book_of(ROWS)) if is_book else io.BytesIO(CLEAN.encode()))


def test_a_table_of_nothing_but_text_has_categorical_features():
    rows = "red,big,yes\nblue,big,no\nred,?,yes\nblue,small,no\n"
    a = read("colour,size,kind\n" + rows, "kind")
    np.testing.assert_array_equal(+a, [[2, 1], [1, 1], [2, np.nan], [1, 2]])
    assert [one.tolist() for one in getfeatdom(a)] == [["blue", "red"], ["big", "small"]]
