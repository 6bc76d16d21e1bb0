import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

from prpy import *
from tests.dissimilarity.conftest import tied_objects


def forward_search(x, nlab, first):
    def merit(columns):
        nearest = np.array(columns)[x[:, columns].argmin(axis=1)]
        return np.mean(nlab[nearest] != nlab), x[:, columns].min(axis=1).sum()

    chosen = [first]
    while len(chosen) < len(x):
        rest = [column for column in range(len(x)) if column not in chosen]
        chosen.append(min(rest, key=lambda column: merit([*chosen, column])))
    return chosen, [merit(chosen[:size])[0] for size in range(1, len(x) + 1)]


@settings(max_examples=15)
@given(tied_objects())
def test_it_is_the_plain_forward_search(a):
    d = lpdistm(a)
    for crit, x in [("super", +d), ("nn", +d), ("loo", +d + 99 * np.eye(len(d)))]:
        w = protselfd(d, crit)
        chosen, errors = forward_search(x, d.nlab, w.selected[0])
        assert w.selected.tolist() == chosen
        assert_allclose(w.e, errors)


def test_the_unsupervised_criteria_and_a_shorter_selection(d):
    w = protselfd(+d, "maxdist", 5)
    assert w.e[2] == (+(d * w[:, :3])).min(axis=1).max()
    assert protselfd(d, "meandist", 4).e[-1] == pytest.approx(
        (+(d * protselfd(d, "meandist", 4))).min(axis=1).mean()
    )
    assert len(set(protselfd(d, "random", 9).selected)) == 9


def test_the_selection_keeps_the_classes_of_its_prototypes(d):
    w = protselfd(d, "loo", 6)
    assert (d * w).featlab.tolist() == d.labels[w.selected].tolist()
    assert (d * w * knndc(1)).e == w.e[-1]


def test_bad_input(d):
    with pytest.raises(PrpyError, match="protselfd: k is 31, but there are only 30 candidates"):
        protselfd(d, "loo", 31)
    with pytest.raises(PrpyError, match="no labels"):
        protselfd(+d)
    with pytest.raises(PrpyError, match="below 0"):
        protselfd(d - 1, "maxdist")
