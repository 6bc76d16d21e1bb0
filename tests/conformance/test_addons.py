"""The values that dd_tools 2.1.3, DisTools 3.04 and mil 1.2.2 gave under Octave."""

from pathlib import Path

import numpy as np
import pytest

from prpy import *
from tests.conformance.recorded import cases_in, check, scope_in

FOLDER = Path(__file__).with_name("addons")
RECORDED = cases_in(FOLDER / "cases.jsonl")
# Two recorded answers hold a slip. These are the answers of the originals with that line mended.
MENDED = cases_in(FOLDER / "mended.jsonl")
SLIPS = {
    "citation_mil": "under PRTools 5.4 it takes the first training bag for all k neighbours",
    "rob_gauss_dd": "it multiplies the factors of the inverse covariance in the wrong order",
}


def marked(case):
    marks = [
        pytest.mark.xfail(reason=f"{name}: {slip}", raises=AssertionError, strict=True)
        for name, slip in SLIPS.items()
        if name in case["python"]
    ]
    return pytest.param(case, id=case["python"], marks=marks)


@pytest.fixture(scope="module")
def scope():
    return scope_in(FOLDER)


@pytest.mark.parametrize("case", [*map(marked, RECORDED), *MENDED])
def test_gives_what_the_toolbox_gave(case, scope):
    check(case, scope)


def test_the_recorded_citation_knn_has_the_first_bag_for_its_three_neighbours(scope):
    ba, bt = scope["ba"], scope["bt"]
    positive = ispositive(getbags(ba, full_output=True)[1])
    citers = np.asarray(milkernel(bt, ba)) < np.sort(milkernel(ba, ba), axis=0)[2]
    shares = (3 * positive[0] + (citers & positive).sum(axis=1)) / (3 + citers.sum(axis=1))
    (case,) = (case for case in RECORDED if "citation_mil" in case["python"])
    assert np.allclose(shares, np.array(case["expect"])[:, 0])
