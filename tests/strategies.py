"""Data with what fast code tends to get wrong: ties, duplicates, odd scales, far origins."""

import numpy as np
from hypothesis import strategies as st

from prpy import prdataset

KINDS = ("normal", "whole", "duplicates", "far", "tiny", "huge", "outlier", "flat", "single")


def points(kind, count, width, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, width))
    if kind == "whole":
        x = np.round(2 * x)
    elif kind == "duplicates":
        x = x[rng.integers(max(2, count // 5), size=count) % count]
    elif kind == "far":
        x = np.round(64 * x) / 64 + 1e8
    elif kind in ("tiny", "huge"):
        x *= 1e-60 if kind == "tiny" else 1e60
    elif kind == "outlier":
        x[rng.integers(count, size=3)] *= [[1e6], [1e20], [1e45]]
    elif kind == "flat":
        x[:, 1::2] = 0.1
    return x.astype(np.float32) if kind == "single" else x


def matrices(least=2, most=40, kinds=KINDS):
    return st.builds(
        points,
        st.sampled_from(kinds),
        st.integers(least, most),
        st.integers(1, 6),
        st.integers(0, 999),
    )


@st.composite
def clusterings(draw):
    """An M x N array of valid levels that are not nested."""
    rng = np.random.default_rng(draw(st.integers(0, 9999)))
    count, columns = draw(st.integers(2, 30)), []
    for _ in range(draw(st.integers(1, 5))):
        prototypes = rng.choice(count, rng.integers(1, count + 1), replace=False)
        level = rng.choice(prototypes, count)
        level[prototypes] = prototypes
        columns.append(level)
    return np.column_stack(columns)


def _column(kind, x, nlab, rng):
    """One column or more of this kind, which may depend on the measurements and the classes."""
    count = len(x)
    return {
        "binary": lambda: x[:, 0] + rng.normal(size=count) > 0.5,
        "constant": lambda: np.full(count, rng.choice([0, 0.1, 1.7e12])),
        "constant in a class": lambda: np.where(nlab == 0, 2.5, rng.normal(2, 1, count)),
        "count": lambda: rng.poisson(1 + nlab),
        "copy": lambda: 2.54 * x[:, 1],
        "one-hot": lambda: np.eye(2)[rng.integers(2, size=count)],
        "timestamp": lambda: 1.7e12 + rng.integers(3e10, size=count),
    }[kind]()


COLUMNS = ("timestamp", "binary", "constant", "one-hot", "constant in a class", "count", "copy")


def untidy_table(seed, width=None):
    """60 objects in three classes: two measurements, and then untidy columns."""
    rng = np.random.default_rng(seed)
    rare, duplicates = (3, 2, 12, 1)[seed % 4], (3, 0, 8)[seed % 3]
    kinds = [COLUMNS[seed % len(COLUMNS)], *rng.choice(COLUMNS, rng.integers(2, 5))]
    nlab = rng.permutation(np.repeat([0, 1, 2], [35 - rare, 25, rare]))
    x = rng.normal(size=(60, 2)) + 2 * np.eye(3, 2)[nlab]
    x = np.column_stack([x, *(_column(kind, x, nlab, rng) for kind in kinds)])[:, :width]
    for members in (np.flatnonzero(nlab == 0), np.arange(60)):  # the second may cross classes
        copies = rng.choice(members, (2, duplicates), replace=False)
        x[copies[0]] = x[copies[1]]
    featlab = list("wxyzabcdefghijk")[: x.shape[1]]
    return prdataset(x, np.array(["fig", "pear", "plum"])[nlab], featlab=featlab)


def untidy_tables(width=None):
    """Tables with binary and constant columns, timestamps, duplicates and a rare class."""
    return st.builds(untidy_table, st.integers(0, 2 * len(COLUMNS) - 1), st.just(width))
