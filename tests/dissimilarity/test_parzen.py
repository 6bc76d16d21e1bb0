import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from tests.dissimilarity.conftest import objects


def mean_log_posterior(d, h):
    kernels = np.exp(-((+d) ** 2) / (2 * h**2)) * (1 - np.eye(len(d)))
    same = d.nlab[:, None] == np.arange(1, 4)
    outputs = d.prior * (kernels @ same) / (same.sum(axis=0) - same)
    return np.log(outputs[same] / outputs.sum(axis=1)).mean()


def test_on_euclidean_distances_it_has_the_posteriors_of_parzenc_far_away_too(a):
    a, t = setprior(a, [0.5, 0.3, 0.2]), vertcat(objects(9, 1), objects(3, 2) * 100)
    actual = eudistm(t, a) * parzenddc(eudistm(a), 0.8) * classc
    assert_allclose(+actual, +(t * parzenc(a, 0.8) * classc), atol=1e-9)


def test_the_width_is_the_best_and_follows_the_unit(d):
    h = parzenddc(d).h
    best = max(mean_log_posterior(d, width) for width in np.geomspace(0.5, 20, 200))
    assert mean_log_posterior(d, h) > best - 2e-3
    assert parzenddc(d * 1e6).h == pytest.approx(h * 1e6)
    assert testpd(d, None, "loo") == testpd(d, h, "loo")


def test_duplicates_and_a_class_of_one():
    d = eudistm(prdataset([0, 0, 0, 1, 5, 5, 6, 20], [1, 1, 1, 1, 2, 2, 2, 3]))
    assert d * parzenddc(d) * testc == 0
    assert testpd(d, 1, "loo") == pytest.approx(1 / 8)
    assert parzenddc(d * 0).h == 1


def test_bad_input(a, d):
    for call, message in [
        (lambda: parzenddc(d - 1), "parzenddc: .* below 0"),
        (lambda: (d - 1) * parzenddc(d, 1), "parzenddc: .* below 0"),
        (lambda: parzenddc(d, [1, 2]), "2 widths for 3 classes"),
        (lambda: parzenddc(d, 0), "h must be a number above 0"),
        (lambda: testpd(lpdistm(objects(9, 1), a)), "h cannot be chosen on a test set"),
    ]:
        with pytest.raises(PrpyError, match=message):
            call()
