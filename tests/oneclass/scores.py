"""What the tests of the descriptions share."""

import numpy as np


def distances(w, x):
    """The scores of a description by a distance."""
    return -(x * w).data[:, 0]


def squared(a, b):
    return np.square(a[:, None].astype(float) - b).sum(axis=2)


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)
