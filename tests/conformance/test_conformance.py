"""The values that PRTools 5.4.2 gave under Octave, for expressions on synthetic data."""

import re
from pathlib import Path

import pytest

from tests.conformance.recorded import cases_in, check, scope_in

HERE = Path(__file__).parent
CASES = cases_in(HERE / "cases.jsonl", HERE / "centred.jsonl")
# centred.jsonl has the same expressions on centred data, where the slip has no effect.
MEAN_TAKEN_TWICE = pytest.mark.xfail(
    reason="PRTools fits svc's sigmoid on data from which it has taken the mean twice",
    raises=AssertionError,
    strict=True,
)


def marked(case):
    slip = re.match(r"\+\([ts]\*\(svc\([ab][,)]", case["python"])
    return pytest.param(case, id=case["python"], marks=[MEAN_TAKEN_TWICE] if slip else [])


@pytest.fixture(scope="module")
def scope():
    return scope_in(HERE)


@pytest.mark.parametrize("case", list(map(marked, CASES)))
def test_gives_what_prtools_gave(case, scope):
    check(case, scope)
