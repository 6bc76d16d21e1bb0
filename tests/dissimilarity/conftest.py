import numpy as np
import pytest
from hypothesis import strategies as st

from prpy import *


def objects(count=30, seed=0):
    """Three overlapping classes in random order, with names that are not sorted."""
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.arange(count) % 3)
    x = rng.normal(size=(count, 4)) + np.eye(3, 4)[classes] * 2
    return prdataset(x, np.array(["pear", "apple", "fig"])[classes])


@pytest.fixture
def a():
    return objects()


@pytest.fixture
def d(a):
    """Dissimilarities that are neither Euclidean nor metric."""
    return lpdistm(a, 0.7)


@st.composite
def tied_objects(draw, most=12):
    """Objects on a small grid, so that many distances tie and some are 0. No class is alone."""
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    count, n_classes = draw(st.integers(6, most)), draw(st.integers(2, 3))
    return prdataset(rng.integers(0, 3, (count, 2)), rng.permutation(np.arange(count) % n_classes))
