"""The readers of blocks against one that takes a token at a time."""

import io
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import *
from prpy.io.arff import rows
from prpy.io.arff.header import read_header
from prpy.io.arff.tokens import tokenize

HEADER = "@attribute x real\n@attribute k {u,'v, w','%',\"'\"}\n@attribute y real\n@data\n"
NUMBERS = st.sampled_from(["1", "-2.5", "3e2", ".5", "0.1", "7", "?", "'4'", "+6", "8f"])
CATEGORIES = st.sampled_from(["u", "u", "'u'", "?", "'v, w'", "'%'", '"\'"', "'\\''"])


@st.composite
def lines(draw):
    cells = [draw(NUMBERS), draw(CATEGORIES), draw(NUMBERS)]
    separator = draw(st.sampled_from([",", ",", ",", ", ", " ", "\t", ",,"]))
    if draw(st.integers(0, 4)) == 4:
        pairs = [f"{index} {cells[index]}" for index in draw(st.sets(st.integers(0, 2)))]
        cells = ["{" + separator.join(pairs) + "}"]
    ends = ["", "", "", ",", " % it's, {", "\n", "\n% 1,u,2", "\n ,", ",{2}", "{.5}"]
    return separator.join(cells) + draw(st.sampled_from(ends))


def naive(text):
    attributes, table = read_header(io.StringIO(HEADER)).attributes, []
    for tokens in filter(None, map(tokenize, text.encode().split(b"\n"))):
        weight, cells = 1, dict(enumerate(tokens))
        if len(tokens) > 3 and tokens[-3] == b"{":
            weight, tokens = float(tokens[-2]), tokens[:-3]
        if tokens[0] == b"{":
            cells = dict(zip(map(int, tokens[1:-1:2]), tokens[2:-1:2], strict=True))
        row = [a.value_of(cells[j]) if j in cells else a.omitted for j, a in enumerate(attributes)]
        table.append([*row, weight])
    return table


@settings(max_examples=150, deadline=None)
@given(st.lists(lines(), min_size=1, max_size=6), st.sampled_from([1, 20, 1000]))
def test_any_rows_in_blocks_of_any_size(lines, size):
    text = "\n".join(lines)
    stream = io.StringIO(HEADER + text)
    with patch.object(rows, "BLOCK_SIZE", size):
        x, k, weights = rows.read_rows(stream, read_header(stream), [True, False, True])
    np.testing.assert_array_equal(np.c_[x[:, 0], k, x[:, 1], weights], naive(text))


@pytest.mark.parametrize("row", ["1,u % no,2", "1,'u,2", "1,u u,2", "1,,2", "1,u,NA", "1,u,"])
def test_a_row_is_refused_although_it_is_valid_csv(row):
    with pytest.raises(PrpyError, match="line 6"):
        prarff(io.BytesIO(f"{HEADER}1,u,2\n{row}\n".encode()))


@pytest.mark.parametrize("form", ["{},s{},{}\n", "{{0 {}, 1 s{}, 2 {}}}\n% {{\n"])
def test_a_long_file_keeps_its_rows_and_their_numbers(monkeypatch, form):
    monkeypatch.setattr(rows, "BLOCK_SIZE", 1000)
    text = "@attribute x real\n@attribute s string\n@attribute class {u, v}\n@data\n"
    text += "".join(form.format(n if n % 7 else "?", n // 9, "uv"[n % 2]) for n in range(900))
    a, n = prarff(io.BytesIO(text.encode())), np.arange(900)
    np.testing.assert_array_equal(a.data[:, 0], np.where(n % 7, n, np.nan))
    np.testing.assert_array_equal(a.nlab, 1 + n % 2)
    assert changelablist(a, "s").labels.tolist() == [f"s{one // 9}" for one in n]
    with pytest.raises(PrpyError, match=f"line {len(text.splitlines()) + 1}, attribute 'x'"):
        prarff(io.BytesIO((text + "heavy,s,u\n").encode()))
