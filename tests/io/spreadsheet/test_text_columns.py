"""The compact columns of a long file, against arrays of objects."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy.io.spreadsheet.text_columns import Factor, Strings, containing
from tests.io.tables import read

CELLS = st.lists(st.text("019a '\té", max_size=3), min_size=2, max_size=6)


def strings(cells):
    array = pa.array(["cut off", *cells])
    return Strings(pa.chunked_array([array[1:2], array[:0], array[2:]]))


@settings(deadline=None, derandomize=True)
@given(CELLS, st.data())
def test_they_index_like_arrays(cells, data):
    n, expected = len(cells), np.array(cells, object)
    mask = np.array(data.draw(st.lists(st.booleans(), min_size=n, max_size=n)))
    for column in (strings(cells), Factor.of(expected), Factor.of(strings(cells))):
        assert (list(column), column[-1]) == (cells, cells[-1])
        assert set(containing(column, "a")) == {cell for cell in cells if "a" in cell}
        for index in (mask, np.flatnonzero(mask), slice(1, None), np.arange(-n, n).repeat(30)):
            assert column[index].tolist() == expected[index].tolist()
            assert set(Factor.of(column[index]).levels) == set(expected[index])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(CELLS | st.lists(st.text("019", max_size=17), min_size=2, max_size=3))
def test_conversions_succeed_just_if_they_lose_nothing(cells):
    whole, text = strings(cells).whole_numbers(), strings(cells).distinct_text()
    are_whole = all(c.isdecimal() and str(int(c)) == c and len(c) < 16 for c in cells)
    are_plain = all(c and c.isascii() and c == c.strip() and c[0] != "'" for c in cells)
    assert (whole is not None) == are_whole
    assert (text is not None) == (are_plain and len(set(cells)) == len(cells))
    assert whole is None or whole.tolist() == list(map(int, cells))
    assert text is None or text.tolist() == cells


@pytest.mark.parametrize(
    ("name", "pattern", "kind"),
    [("id", "{}", int), ("id", "{:06}", str), ("file", "a {}.png", str), ("file", "é{}", str)],
)
def test_the_identifiers_of_a_long_file(name, pattern, kind):
    cells = [pattern.format(n) for n in range(11_000)]
    text = f"{name},x\n" + "".join(f'"{cell}",1.5\n' for cell in cells)
    assert read(text).ident.tolist() == list(map(kind, cells))
    repeated = read(text + f"{cells[5]},2.5\n")
    assert len(repeated.labellings[name].names) == len(cells)


@pytest.mark.parametrize(
    ("late", "name"), [("z", "z"), ("NA", ""), ("y  z", "y z"), ("y\tz", "y z")]
)
def test_a_long_column_of_different_names(late, name):
    cells = [f"a {n}.png" for n in range(11_000)]
    a = read("x,file\n" + "".join(f"1.5,{cell}\n" for cell in [*cells, late]))
    assert a.labellings["file"].labels.tolist() == [*cells, name]


@pytest.mark.parametrize("between", " T")
@pytest.mark.parametrize("late", ["2025-01-01 10:00:00", "2025-01-01 10:00", "2025-1-1 10:00:00"])
def test_a_long_column_of_times(between, late):
    times = (np.datetime64("2024-03-15T09:30:00") + np.arange(2000)).astype(str).tolist()
    a = read("x,time\n" + "".join(f"1.5,{t.replace('T', between)}\n" for t in [*times, late]))
    expected = [time.replace("T", " ") for time in times]
    assert a.labellings["time"].labels.tolist() == [*expected, "2025-01-01 10:00:00"]
