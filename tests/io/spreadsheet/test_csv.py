"""The rows that are read in blocks, against the same rows in the head of a file."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import *
from prpy.io.frames import read_frame
from prpy.io.spreadsheet import blocks, csv
from tests.io.tables import CLEAN, SPELLINGS, check, frame_of, read


def cut_small(patch, head_lines):
    """Make a few rows go the way of a long file, in several blocks."""
    patch.setattr(csv, "HEAD_SIZE", 1)
    patch.setattr(csv, "_HEAD_LINES", head_lines)
    patch.setattr(csv, "BLOCK_SIZE", 30)
    patch.setattr(csv, "_TAIL_SIZE", 10)


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_long_file_reads_as_a_short_one(name, monkeypatch):
    top, rows = SPELLINGS[name].split("kind" if name != "letter case" else "KIND")
    end = "\r" if name == "old mac" else "\n"
    last, rows = rows.split(end, 1)
    text = top + "kind" + last + end + (rows + end) * 6
    expected = frame_of(text, text=["kind"])
    cut_small(monkeypatch, 14)
    pd.testing.assert_frame_equal(frame_of(text, text=["kind"]), expected)


CELLS = st.sampled_from(
    [
        "1",
        "-20",
        "2.5",
        "1e3",
        "",
        " ",
        "NA",
        "007",
        "x",
        '"a\nb"',
        '"1,5"',
        "inf",
        "True",
        " 4 ",
        '"7"',
        '"a""b"c',
        '"',
        "1e",
        "-",
        ".",
        "+3",
        "0.",
        "1e999",
        "9" * 17,
        '"NA"',
        "None",
        "?",
        "'a,b'",
        "'7'",
        "'?'",
        ' "u"',
        "0x1",
        "-nan",
    ]
)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=6))
def test_late_surprises_read_as_in_a_short_file(rows):
    text = "a,b,c\n" + "1,0.5,u\n" * 20 + "".join(",".join(row) + "\n" for row in rows)

    def outcome():
        try:
            return frame_of(text).to_csv()
        except PrpyError as error:
            return str(error)

    expected = outcome()
    with pytest.MonkeyPatch.context() as patch:
        cut_small(patch, 18)
        assert outcome() == expected


@pytest.fixture(params=["short", "long"])
def either_length(request, monkeypatch):
    if request.param == "long":
        cut_small(monkeypatch, 203)


@pytest.mark.parametrize(
    ("row", "late", "expected"),
    [
        ("1.200\t5\tu", "1.300\t2,5\tu", [1300, 2.5, "u"]),
        ("1.5\t5\t", "2.5\t6\tNone", [2.5, 6, "None"]),
        ("\t5\t6", "7", [7, "", ""]),
        ("u\t5\t6", "the last one\tNA\tNA", ["the last one", "", ""]),
        ("1.5\t5\tu", '2.5\t6\t"two\nlines" ', [2.5, 6, "two\nlines"]),
    ],
)
def test_a_late_row_is_read_in_full(row, late, expected, either_length):
    frame = frame_of("a\tb\tc\n" + f"{row}\n" * 210 + late)
    assert (len(frame), frame.astype(object).iloc[-1].to_numpy(na_value="").tolist()) == (
        211,
        expected,
    )


@pytest.mark.parametrize(
    ("first", "late", "expected"),
    [
        ("100", "007", ["100", "007"]),
        ("100", "7", [100.0, 7.0]),
        ("1", "9007199254740993", ["1", "9007199254740993"]),
        ("1", "-0", [1.0, -0.0]),
    ],
)
def test_late_codes_keep_their_digits(first, late, expected, either_length):
    # Between semicolons no decimal mark is assumed, and no cell may run into the next.
    frame = frame_of("a;b\n" + f"{first};010\n" * 210 + f"{late};010\n")
    assert repr(frame.a.iloc[[0, -1]].tolist()) == repr(expected)


def test_rows_of_na_in_several_blocks_leave_the_numbers_alone(either_length):
    a = read("id,x,y\n" + "".join(f"{n},{n}.5,1.5\nb{n},NA,NA\n" for n in range(150)))
    np.testing.assert_array_equal(a.data[::2], np.c_[np.arange(150) + 0.5, np.full(150, 1.5)])
    assert len(a) == 300 and np.isnan(a.data[1::2]).all()


def test_decimal_commas_in_quotes_between_commas(either_length):
    a = read("a,b,c\n" + '"2,5",1,3\n' * 210)
    assert a.data.tolist() == [[2.5, 1, 3]] * 210


@pytest.mark.parametrize(
    ("late", "message"),
    [
        ('1,2,"big\n3,4,u\n5,6,"big\n', "row 212 opens a quote"),
        ("1\t2\tu\n3\t4\tv\n", "row 212 has all of .* in one cell"),
        ("1 2 u\n", "row 212 has all of .* in one cell"),
    ],
)
def test_late_rows_are_never_lost(late, message, either_length):
    with pytest.raises(PrpyError, match=message):
        read("a,b,c\n" + "1,2,u\n" * 210 + late)


def test_a_header_below_a_long_preamble():
    a = read("Setting of the instrument, unchanged\n" * 2000 + "x;y\n1;2\n", header=2001)
    assert (a.featlab.tolist(), a.data.tolist()) == (["x", "y"], [[1, 2]])


@pytest.mark.parametrize("pattern", ["{!r}", "{:.18e}", "{:.5f}", "{:.16g}", "{:.25f}"])
def test_numbers_are_rounded_as_python_rounds_them(pattern):
    rng = np.random.default_rng(0)
    powers = np.r_[rng.integers(-12, 12, 20_000), rng.integers(-320, 0, 1000)]
    cells = [pattern.format(x) for x in (rng.normal(size=len(powers)) * 10.0**powers).tolist()]
    cells += ["9007199254740993e0", "900719925474099.3e1", "1e23", "1e308", "0e50", "-0.0"]
    a = read("x,y\n" + "".join(f"{cell},1\n" for cell in cells))
    assert a.data[:, 0].tobytes() == np.array(list(map(float, cells))).tobytes()


def test_encodings_are_named_and_never_guessed():
    with pytest.raises(PrpyError, match=r"not utf-8 text.*encoding='cp1252'"):
        read_table(io.BytesIO(CLEAN.encode("cp1252")))
    for encoding in ("cp1252", "utf-16"):
        check(read_table(io.BytesIO(CLEAN.encode(encoding)), "kind", encoding=encoding))


@pytest.mark.parametrize("above", ["", "# a remark\n" * 300, ",,\n" * 300], ids=len)
def test_short_rows_leave_the_head_early(above, monkeypatch):
    rows = "".join(f'{n % 7},{n % 3 or "NA"},"a\n{n % 2}"\n' for n in range(5000))
    content = f"{above}x,y,kind\n{rows}".encode()
    assert len(csv.CsvFile(io.BytesIO(content), None, 0).head) < 600
    frame = read_frame(io.BytesIO(content))
    monkeypatch.setattr(csv, "HEAD_SIZE", len(content))
    pd.testing.assert_frame_equal(frame, read_frame(io.BytesIO(content)))
    assert frame.shape == (5000, 3)


@given(st.text('a"\r\n', max_size=12))
def test_lines_are_counted_as_python_splits_them(text):
    block = text.encode() + b"\n"
    assert blocks.count_lines(block) == len(block.splitlines())


def test_blocks_on_threads_keep_their_order_and_the_warning_filters(monkeypatch):
    cut_small(monkeypatch, 14)
    monkeypatch.setattr("prpy.core.runtime.threads.thread_count", lambda: 4)
    text = "x,y,kind\n" + "".join(f"{n}.5,{-n},c{n}\n" for n in range(300))
    frame_of(text)  # importing may add filters
    filters = list(warnings.filters)
    frame = frame_of(text)
    assert frame.to_numpy().tolist() == [[n + 0.5, -n, f"c{n}"] for n in range(300)]
    assert warnings.filters == filters
