"""Assignment is in place, growth seldom moves an array, and neither changes another variable."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prpy import matlab as ml

GROWTH = {
    "x(end+1) = v": lambda x, i: ml.assign(x, [ml.end(x) + 1], i),
    "x(i,:) = row": lambda x, i: ml.assign(x, [i, ":"], [i, 0]),
    "x(:,:,i) = page": lambda x, i: ml.assign(x, [":", ":", i], np.eye(2)),
    "c{end+1} = v": lambda x, i: ml.assign(x, ml.braces(i), i),
    "s(end+1).f = v": lambda x, i: ml.assign(x, [i], "f", i),
    "s(end+1) = t": lambda x, i: ml.assign(x, [i], ml.Struct(f=i)),
    "x = [x v]": ml.append_columns,
    "x = [x; row]": lambda x, i: ml.append_rows(x, [i, 0]),
    "c = [c {v}]": lambda x, i: ml.append_columns(x, ml.cell_of([i])),
    "s = [s t]": lambda x, i: ml.append_columns(x, ml.Struct(f=i)),
}


@pytest.mark.parametrize("form", GROWTH)
def test_growth_moves_an_array_logarithmically_often(form):
    x, moves = ml.empty(), 0
    for i in range(1, 301):
        old, x = x, GROWTH[form](x, i)
        moves += i < 3 or not np.may_share_memory(old, x)
    assert 300 in x.shape
    assert moves < 20


@pytest.mark.parametrize(
    "path", [(), ("a",), (ml.braces(2),), ([2], "a"), ("a", [2], "b", ml.braces(1))], ids=str
)
@pytest.mark.parametrize("subscripts", [[2], [2.0, 1], [":", 2], [[1, 3]]], ids=str)
def test_assignment_is_in_place(path, subscripts):
    x = array = ml.assign(None, *path, [2, 2], 0)
    for step in path:
        read = ml.field if type(step) is str else ml.element if type(step) is list else ml.content
        array = read(array, *([step] if type(step) is str else step))
    ml.assign(x, *path, subscripts, 7)
    assert 7 in array


def test_a_read_only_array_is_copied():
    x = np.zeros((2, 2))
    x.flags.writeable = False
    assert ml.assign(x, [1], 1)[0, 0] == 1
    assert ml.assign(ml.Struct(a=x), "a", [":", 1], 1).a[1, 0] == 1
    assert not x.any()


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), max_size=25))
def test_appending_to_any_earlier_array_leaves_the_others(steps):
    arrays, twins = [np.eye(2)], [np.eye(2)]
    for value, (back, is_row) in enumerate(steps, 2):
        x, twin = arrays[-1 - back % len(arrays)], twins[-1 - back % len(twins)]
        new = np.full((1, x.shape[1]) if is_row else (len(x), 1), float(value))
        arrays.append((ml.append_rows if is_row else ml.append_columns)(x, new))
        twins.append(np.concatenate([twin, new], 0 if is_row else 1))
    for array, twin in zip(arrays, twins, strict=True):
        np.testing.assert_array_equal(array, twin, strict=True)


def test_a_grown_array_pickles_without_its_spare_capacity():
    x = ml.append_columns(np.zeros((1, 1000)), 1)
    assert len(pickle.dumps(x)) < 8500
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(x)), x)
