"""Which cells are one name, and which are none."""

import io

import numpy as np
import pandas as pd
import pytest

from prpy import *
from prpy.io.frames import read_frame
from prpy.io.spreadsheet.cell_values import UNLABELLED
from prpy.io.writing import csv_bytes
from tests.io.tables import book_of, frame_of, read, saved


def labels(cells, n_above=0, sep=",", **options):
    """The labels of these cells, which are the same as classes and as groups."""
    cells = [cells[0]] * n_above + cells
    text = f"x{sep}kind{sep}dish\n" + "".join(f"1{sep}{cell}{sep}{cell}\n" for cell in cells)
    a = read(text, "kind", groups="dish", **options)
    found = [None if n == 0 else a.lablist[n - 1].item() for n in a.nlab[n_above:]]
    np.testing.assert_array_equal(changelablist(a, "dish").labels, a.labels)
    return found


@pytest.fixture(params=[0, 6000], ids=["short", "long"])
def n_above(request):
    return request.param


@pytest.mark.parametrize("sep", [",", ", ", ";", "\t", " "])
@pytest.mark.parametrize("word", sorted(UNLABELLED))
def test_a_bare_word_is_unlabelled_and_a_quoted_one_a_name(word, sep, n_above):
    cells = ["a", word, f'"{word}"', f"'{word}'", '"a"']
    assert labels(cells, n_above, sep) == ["a", None, word, word, "a"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("None|null|NULL|none|Na|-", ["None", "null", "NULL", "none", "Na", "-"]),
        ("0|1|NaN|1.0|1.00|1e0|1.", [0, 1, None, 1, 1, 1, 1]),
        ("1.0000000e+00|-2.0000000e+00", [1, -2]),
        ("5.0000000e-01|0.5|2", [0.5, 0.5, 2.0]),
        ("1.0|control|1", ["1", "control", "1"]),
        ("7|007|7.0", ["7", "007", "7"]),
        ("1.1|1.10", ["1.1", "1.10"]),
        ("4E10|40E9", ["4E10", "40E9"]),
        ("'-1'|'1'", [-1, 1]),
        ("contr\xf4le|contro\u0302le", ["contr\xf4le"] * 2),
        ("a b|a\xa0b|a\u2009b|a  b|a \u200bb|\ufeffa b", ["a b"] * 6),
        ('a|"?""x"', ["a", '?"x']),
        ("m2|m\xb2", ["m2", "m\xb2"]),
        ('a|"a,""NA"",b"', ["a", 'a,"NA",b']),
    ],
)
def test_spellings(cells, expected, n_above):
    assert repr(labels(cells.split("|"), n_above)) == repr(expected)


def test_numbers_as_names_follow_the_decimal_mark():
    assert labels(["1", "1,0", "2,5"], sep=";", decimal=",") == [1, 1, 2.5]
    assert labels(["1", "1.000"], sep=";") == ["1", "1.000"]


def test_a_quoted_word_among_numbers_is_missing(n_above):
    a = read("x,y\n" + "1.5,2.5\n" * (n_above + 1) + '"NA",3\n')
    np.testing.assert_array_equal(a.data[-1], [np.nan, 3])


def test_text_that_nobody_named_has_missing_values_too(n_above):
    a = read("x,sex,notes\n" + "1.5,m,NA\n" * (n_above + 2) + "2.5,NA,NA\n")
    assert list(a.labellings) == ["default", "sex"]
    assert changelablist(a, "sex").nlab[-2:].tolist() == [1, 0]


def test_a_text_cell_of_a_workbook_is_bare():
    a = read_table(saved(book_of([["x", "kind"], [1, "a"], [2, "NA"], [3, "None"]])), "kind")
    assert a.labels.tolist() == ["a", "", "None"]


def test_identifiers_are_kept_to_the_letter():
    names = ["NL", "NA", "a  b.png", "e\u0301.png"]
    text = "".join(f"{name},1,{name}\n" for name in names)
    assert read("country,x,file\n" + text).ident.tolist() == names
    assert read("country,x,file\n" + text, ident="file").ident.tolist() == names
    assert frame_of("id,x\na,1\nNA,2\nNA,3\n")["id"].isna().tolist() == [False, True, True]


def test_answers_are_as_they_were_typed():
    frame = frame_of("n,answer\n1,NA\n2,?\n3,1.0\n4,1\n5,a\xa0b\n", text=["answer"], only_text=True)
    assert frame["answer"].tolist() == ["NA", "?", "1.0", "1", "a b"]


@pytest.mark.parametrize("text", [[], ["kind"]])
@pytest.mark.parametrize("names", [["NA", "?", "b"], ["NA", "1"], ["1", "1.0", "'NA"], ["NA"]])
def test_written_classes_come_back(names, text):
    frame = pd.DataFrame({"x": 1.5, "kind": [*names, *names, None]})
    back = read_frame(io.BytesIO(csv_bytes(frame, text)), text=text)["kind"]
    assert back[:-1].tolist() == names * 2 and pd.isna(back.iloc[-1])
