"""Data, and slow and obvious versions, for the tests of the descriptions by a boundary."""

import numpy as np
from hypothesis import strategies as st

from prpy import *


def cloud(count, width=3, seed=0):
    return np.random.default_rng(seed).normal(size=(count, width))


def with_outliers(count, width=3, seed=0):
    """A one-class set in which every fifth object is an example outlier, and its labels y."""
    y = np.where(np.arange(count) % 5 == 4, -1, 1)
    x = cloud(count, width, seed) + 2.0 * (y < 0)[:, None]
    return prdataset(x, np.where(y > 0, "target", "outlier")), y


def squares(x, y):
    return ((x[:, None] - y) ** 2).sum(axis=2)


def scores(x, w):
    """The distances, which the outputs negate."""
    return -(x * w).data[:, 0]


def rejected(x, w):
    return 1 - istarget(x * w * labeld).mean()


@st.composite
def rounded_clouds(draw):
    """Few objects on a grid, so with duplicates, ties and at times a constant feature."""
    x = cloud(draw(st.integers(1, 40)), draw(st.integers(1, 3)), draw(st.integers(0, 99)))
    return (x * draw(st.sampled_from([0.3, 1, 5]))).round()


FRACTIONS = st.sampled_from([0, 0.01, 0.1, 0.25, 0.5, 1])
