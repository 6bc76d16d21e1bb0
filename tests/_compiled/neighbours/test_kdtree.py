import numpy as np
import pytest
from numpy.testing import assert_array_equal

from prpy._compiled.neighbours.kdtree import leaf_order
from tests.strategies import points


@pytest.mark.parametrize("kind", ["normal", "whole", "duplicates"])
@pytest.mark.parametrize("count", [1, 4, 5, 64, 333])
def test_where_one_feature_varies_the_leaves_are_runs_of_its_sorted_values(kind, count):
    x = np.c_[np.ones(count), points(kind, count, 1)].astype(np.float32)
    order = leaf_order(x, 4)
    assert_array_equal(np.sort(order), np.arange(count))
    leaves = np.split(x[order, 1], range(4, count, 4))
    assert_array_equal(np.concatenate(list(map(np.sort, leaves))), np.sort(x[:, 1]))
