"""What write_csv writes is safe in a spreadsheet, and is read back."""

import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import *
from prpy.io.frames import read_frame
from prpy.io.writing import csv_bytes, write_csv


def test_formulas_are_written_as_text(tmp_path):
    frame = pd.DataFrame({"=A1": ["=1+1", "@x", "-a", "'t Hart"], "x": [-1.5, np.nan, 1e-300, 0.1]})
    write_csv(path := tmp_path / "out.csv", frame)
    rows = list(csv.reader(path.read_text().splitlines()))
    assert [row[0] for row in rows] == ["'=A1", "'=1+1", "'@x", "'-a", "'t Hart"]
    assert rows[1][1] == "-1.5"
    pd.testing.assert_frame_equal(read_frame(path).reset_index(drop=True), frame)


TEXTS = st.text("=+-@'\" \t\r\n,;|#.017aeé?\\\xa0", min_size=1, max_size=5) | st.sampled_from(
    [
        "NA",
        "007",
        "1.50",
        "01/02/2024",
        "2024-01-02",
        "Total",
        "# a",
        "1,5",
        "1.0",
        "'NA",
        "'?'",
        "'a'",
        "-a'",
    ]
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(TEXTS, st.floats(allow_nan=False), TEXTS), min_size=1, max_size=4))
def test_what_is_written_is_read_back(rows):
    frame = pd.DataFrame(rows, columns=["name", "x", "cell_id"])
    assert list(read_frame(io.BytesIO(csv_bytes(frame))).itertuples(False, None)) == rows
