"""What is free of units on paper is so on untidy tables."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from prpy import *

SIZE = 240
Y = np.arange(SIZE) % 3
EXTRAS = {
    "timestamp": lambda x, rng: 1.7e12 + rng.integers(0, 3e10, SIZE),
    "constant": lambda x, rng: np.tile([0.1, 1.7e12], (SIZE, 1)),
    "one-hot": lambda x, rng: np.eye(3)[rng.integers(3, size=SIZE)],
    "repeated": lambda x, rng: np.c_[x[:, 0], x[:, 1] - x[:, 2]],
    "constant in a class": lambda x, rng: (Y > 0) * rng.integers(2, size=SIZE),
    "whole": lambda x, rng: rng.integers(0, 11, SIZE),
    "perfect": lambda x, rng: Y == 2,
}
NORMAL = [ldc, qdc, ldc(0.1), qdc(0.1), udc, nmsc, klldc, pcldc, mogc(rng=1)]
FREE = [*NORMAL, quadrc, fisherc, loglc, lkc, naivebc, naivebc(gaussm), polyc(ldc, 2)]
FREE += [chernoffm(2, 0.1) * nmc, fisherm * nmc, scalem("c-variance") * nmc]


def table(rng, *extras):
    x = rng.normal(size=(SIZE, 4)) * (1 + 0.3 * Y[:, None]) + 2.5 * np.eye(4)[Y]
    return np.column_stack([x, *(EXTRAS[name](x, rng) for name in extras)])


def in_other_units(x, rng, remoteness=100):
    shifted = x + remoteness * rng.normal(size=x.shape[1])
    return (shifted * 10 ** rng.uniform(-10, 12, x.shape[1])).astype(x.dtype)


def posteriors(u, x, y=Y):
    half = len(x) // 2
    return +(x[half:] * (prdataset(x[:half], y[:half]) * u) * classc)


def error(u, x, y=Y):
    return np.mean(posteriors(u, x, y).argmax(axis=1) != y[len(x) // 2 :])


@pytest.mark.parametrize("u", FREE, ids=repr)
@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sets(st.sampled_from(sorted(EXTRAS))))
def test_units_change_no_posterior(u, seed, extras):
    rng = np.random.default_rng(seed)
    x = table(rng, *sorted(extras))
    assert_allclose(posteriors(u, in_other_units(x, rng)), posteriors(u, x), atol=1e-5)


@pytest.mark.parametrize("u", [*NORMAL, fisherm * nmc, loglc], ids=repr)
@pytest.mark.parametrize("kind", ["wide", "rare", "single"])
def test_units_do_not_matter_with_few_objects_or_digits(u, kind):
    rng = np.random.default_rng(0)
    x, y = table(rng, "one-hot", "repeated", "constant"), Y
    if kind == "wide":
        x = np.c_[x, rng.normal(size=(SIZE, 300))][:60]
    y = np.r_[3, 3, 3, 4, y[4:]] if kind == "rare" else y
    x = x.astype(np.float32) if kind == "single" else x
    assert_allclose(posteriors(u, in_other_units(x, rng, 3), y), posteriors(u, x, y), atol=1e-3)


@pytest.mark.parametrize("u", [ldc, qdc, quadrc, fisherc, polyc(qdc), pcam * qdc], ids=repr)
def test_columns_that_add_nothing_change_nothing(u):
    x = table(np.random.default_rng(0), "one-hot", "repeated", "constant")
    x = np.c_[x, (x[:, 0] + 0.3) / 3 - x[:, 0] / 3 + 1]  # constant but for its last digit
    x = x if u in (ldc, qdc, quadrc) else x[:, :-1]
    assert_allclose(posteriors(u, x), posteriors(u, x[:, :6]), atol=1e-7)


@pytest.mark.parametrize("u", [*NORMAL, quadrc, rnnc(rng=1), rbnc, lmnc(3, 5, rng=1)], ids=repr)
def test_a_feature_that_was_constant_in_training_has_no_say(u):
    x = table(np.random.default_rng(0), "constant")
    moved = x.copy()
    moved[SIZE // 2 :, 4:] += 1e12
    assert_allclose(posteriors(u, moved), posteriors(u, x), atol=1e-9)


COMBINED = {
    "alone": lambda u: u,
    "bagged": lambda u: baggingc(u, 3, rng=0),
    "mean": lambda u: stacked([u, baggingc(u, 1, rng=0)]) * meanc,
    "product": lambda u: stacked([ldc, u]) * prodc,
    "priors": lambda u: u * bayesc([0.2, 0.3, 0.5]),
    "pairs": lambda u: mclassc(u, "multi"),
}


@pytest.mark.parametrize("u", [ldc, qdc, udc, mogc(rng=1), nmsc, naivebc, parzendc], ids=repr)
@pytest.mark.parametrize("way", COMBINED)
@pytest.mark.parametrize("shift", [6e8, 1e100])
def test_combiners_keep_the_immunity_to_a_constant_feature(u, way, shift):
    x = table(np.random.default_rng(0), "constant")
    moved, u = x.copy(), COMBINED[way](u)
    moved[SIZE // 2 :, 4:] += shift
    assert_allclose(posteriors(u, moved), posteriors(u, x), atol=1e-8)


@pytest.mark.parametrize("u", [ldc(0, 0.1), nmc, parzenc, ldc(dim=2)], ids=repr)
def test_members_that_share_a_unit_still_decide_far_along_a_constant_feature(u):
    x = table(np.random.default_rng(0), "constant")
    x[SIZE // 2 :, 4:] += 1e12
    assert error(baggingc(u, 3, maxc, rng=0), x) < error(u, x[:, :4]) + 0.03


def test_a_constant_feature_favours_no_member():
    x, u = table(np.random.default_rng(0), "constant"), stacked([ldc, qdc, udc, nmsc]) * meanc
    x[SIZE // 2 :, 4:] += 3
    assert_allclose(posteriors(u, x), posteriors(u, x[:, :4]), atol=1e-9)


@pytest.mark.parametrize("u", [ldc, qdc, udc, nmsc, gaussm, parzendc, parzenm], ids=repr)
def test_densities_keep_falling_along_a_constant_feature(u):
    x = table(np.random.default_rng(0), "constant")
    t = x[0] + np.outer([0, 1, 1e2, 1e4, 1e8, 1e20], np.eye(6)[4])
    d = t * (prdataset(x, Y) * u)
    assert (np.diff(d.values.log, axis=0) < 0).all()
    assert not d.data[3:].any()


@pytest.mark.parametrize("u", [ldc, qdc, mogc(rng=1), fisherm * ldc, pcam * ldc], ids=repr)
def test_the_difference_of_two_timestamps_counts(u):
    rng = np.random.default_rng(0)
    x = table(rng, "timestamp", "one-hot")[:, 4:]
    assert error(u, np.c_[x, x[:, 0] + 1000 * Y + rng.integers(300, size=SIZE)]) < 0.03


@pytest.mark.parametrize("u", [pcam(4) * ldc, klms(4) * nmc, klldc(4), subsc(2)], ids=repr)
def test_small_axes_survive_a_huge_feature(u):
    x = table(np.random.default_rng(0), "timestamp")[:, [0, 1, 4, 2, 3]]
    assert_allclose(posteriors(u, x), posteriors(u, x * [1, 1, 1e-6, 1, 1]), atol=1e-3)


@pytest.mark.parametrize("u", [linearr, linearr(0, 2), pinvr, plsr(centre=True)], ids=repr)
def test_units_change_no_prediction(u):
    rng = np.random.default_rng(0)
    x = table(rng, *EXTRAS)
    y = x[:, 0] + rng.normal(size=SIZE)
    plain, other = (
        +(z[120:] * (gendatr(z[:120], y[:120]) * u)) for z in (x, in_other_units(x, rng))
    )
    assert_allclose(other, plain, atol=1e-6)


def test_a_few_latent_variables_look_past_a_timestamp():
    x = table(np.random.default_rng(0), "timestamp", "repeated") * [1, 1, 1, 1, 100, 1, 1]
    a = gendatr(x, x[:, 0])
    assert a * plsr(a, 6, centre=True) * testr < 1e-6


@pytest.mark.parametrize(
    "measure",
    [
        distmaha,
        lambda a: +distmaha(a, *meancov(a)),
        lambda a: +(a * nbayesc(*meancov(a)) * classc),
        lambda a: [feateval(a, criterion) for criterion in ("maha-s", "maha-m", "in-in")],
        lambda a: np.diff((a * gaussm(a, 2, rng=0)).values.log, axis=0),
        lambda a: np.diff((a * knnm(a)).values.log, axis=0),
        lambda a: np.diff((a * parzenm(a)).values.log, axis=0),
    ],
)
def test_units_change_no_distance_or_density_ratio(measure):
    rng = np.random.default_rng(0)
    x = table(rng, *list(EXTRAS)[:-1])
    plain, other = (measure(prdataset(z, Y)) for z in (x, in_other_units(x, rng)))
    assert_allclose(other, plain, rtol=1e-5, atol=1e-5)
