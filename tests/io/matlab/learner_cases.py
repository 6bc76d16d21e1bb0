"""What make_learners.m saved: its data, and PRTools' answers by recipe."""

import numpy as np
from numpy.testing import assert_allclose

from prpy import *
from prpy.io.matlab.values import names_of
from prpy.io.matlab.variables import read_plain
from tests.io.matlab_files import FILES

STORED = read_plain(FILES / "learners.mat")
CASES = {case["recipe"]: case for case in STORED["cases"]}
CALLS = {case["recipe"]: case["w"] for case in STORED["calls"]}
ANSWERS = STORED["answers"]

X, CLASSES = STORED["x"], STORED["classes"].ravel().astype(int)
A = prdataset(X, np.array(["apple", "fig", "pear"])[CLASSES - 1])
TWO = remclass(A[CLASSES != 2])
SKEW = setprior(A, [0.6, 0.1, 0.3])
TRIO = stacked([ldc * classc, nmc * classc, udc * classc])


def assert_as_in_prtools(recipe, w, tolerance=1e-8, *, any_sign=False):
    """The mapping gives the outputs of the one that PRTools made by this recipe."""
    case = CASES[recipe]
    d, expected = prdataset(case["inputs"]) * w, case["outputs"]
    names = names_of(case["names"])
    if d.classified and sorted(names.tolist()) == d.featlab.tolist():
        expected = expected[:, names.argsort()]
    signs = np.sign((+d * expected).sum(axis=0)) if any_sign else 1
    assert_allclose(+d * signs, expected, rtol=0, atol=tolerance * np.abs(expected).max())
