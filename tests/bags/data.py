"""Bags for the tests."""

import numpy as np

import prpy as pr


def random_bags(count, width=2, largest=6, *, rng):
    """Interleaved bags with unsorted names. In every other, one or two instances stand out."""
    source = np.random.default_rng(rng)
    sizes = source.integers(1, largest + 1, count)
    bags = np.repeat(np.arange(count), sizes)
    ranks = np.arange(len(bags)) - (sizes.cumsum() - sizes)[bags]
    positive = (bags % 2 == 0) & (ranks < 1 + (bags % 4 == 0))
    x = source.normal(size=(len(bags), width)).round(3)
    x[positive, 0] += 3
    order, names = source.permutation(len(x)), source.permutation(count) + 10
    labels = np.where(positive, "positive", "negative")
    return pr.genmil(x[order], labels[order], names[bags][order])


def bag_names(a):
    return pr.getbags(a, full_output=True).bagid


def bag_labels(a):
    return pr.getbags(a, full_output=True).lab
