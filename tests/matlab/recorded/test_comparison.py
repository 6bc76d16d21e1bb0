import numpy as np
import pytest

from prpy.matlab.runtime.values import Struct, as_cell
from tests.matlab.recorded.comparison import differences

ROW = {"class": "double", "size": [1, 2], "values": [1, 2]}
CELL = {"class": "cell", "size": [1, 2], "items": ["a", ROW]}
STRUCT = {"class": "struct", "size": [1, 1], "fields": {"a": [1], "b": ["x"]}}


@pytest.mark.parametrize(
    ("record", "right", "wrong"),
    [
        (1, 1.0, [True, None, 1.001, np.uint8(1), "1", 1 + 1j]),
        (ROW, np.array([[1.0, 2]]), [np.array([[1.0], [2]]), np.array([[1.0, np.nan]])]),
        (CELL, as_cell(["a", [1, 2]]), [as_cell(["a", [1, 3]]), as_cell(["b", [1, 2]])]),
        (STRUCT, Struct(a=1, b="x"), [Struct(b="x", a=1), Struct(a=2, b="x"), Struct(a=1)]),
    ],
)
def test_every_difference_is_seen(record, right, wrong):
    assert not list(differences(right, record, "x"))
    assert all(list(differences(value, record, "x")) for value in wrong)
