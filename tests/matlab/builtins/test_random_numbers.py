import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prpy
from prpy import matlab as ml


def draws():
    parts = ml.rand(1, 2), ml.randn(), ml.randi(9), ml.randperm(4), +prpy.gendatb(4)
    return np.concatenate([np.ravel(part) for part in parts])


@pytest.mark.parametrize(
    "call",
    ["rng 1", "rng default", "rand state 1", "rand twister 1", "randn seed 1", "randreset 1"],
)
def test_any_seed_repeats_everything(call):
    name, *args = (int(word) if word.isdigit() else word for word in call.split())
    getattr(ml, name)(*args, nargout=0)
    first, second = draws(), draws()
    getattr(ml, name)(*args, nargout=0)
    assert_array_equal(draws(), first)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("call", ["rng", "rand state", "randn state", "rand seed"])
def test_a_state_is_restored(call):
    name, *args = call.split()
    ml.rng(2)
    ml.randi(9)  # leaves half a number in the generator
    state, first = getattr(ml, name)(*args), draws()
    getattr(ml, name)(*args, state, nargout=0)
    assert_array_equal(draws(), first)


def test_arrays_are_filled_column_by_column():
    ml.rng(3)
    singly = [ml.rand() for _ in range(6)]
    ml.rng(3)
    assert ml.rand(2, 3).ravel("F").tolist() == singly


def test_whole_numbers_cover_their_range():
    ml.rng(4)
    assert set(ml.randi([-1, 1], 1, 50).flat) == {-1, 0, 1}
    assert set(ml.randi(2, 1, 50).flat) == {1, 2}
    assert sorted(ml.randperm(5)[0]) == sorted(ml.randsample(5, 5)[:, 0]) == [1, 2, 3, 4, 5]
    assert len(set(ml.randperm(9, 4).flat)) == 4
    assert set(ml.randsample([7, 8, 9], 50, True, [1, 0, 1]).flat) == {7, 9}


@pytest.mark.parametrize(
    ("name", "parameters", "mean", "variance"),
    [
        ("normrnd", (3, 2), 3, 4),
        ("unifrnd", (1, 7), 4, 3),
        ("exprnd", (2,), 2, 4),
        ("poissrnd", (3,), 3, 3),
        ("chi2rnd", (3,), 3, 6),
        ("gamrnd", (3, 2), 6, 12),
        ("betarnd", (1, 3), 1 / 4, 3 / 80),
        ("binornd", (10, 0.2), 2, 1.6),
    ],
)
def test_moments(name, parameters, mean, variance):
    ml.rng(5)
    x = getattr(ml, name)(*parameters, 200, 100)
    assert x.shape == (200, 100)
    assert_allclose([x.mean(), x.var()], [mean, variance], rtol=0.06)


def test_mvnrnd_and_awgn():
    ml.rng(6)
    x = ml.mvnrnd([1, -2], [[4, 1], [1, 2]], 20000)
    assert_allclose([x.mean(axis=0), *np.cov(x.T)], [[1, -2], [4, 1], [1, 2]], atol=0.12)
    signal = np.full((1, 20000), 3.0)
    assert_allclose(
        [ml.awgn(signal, 10).var(), ml.awgn(signal, 10, "measured").var()], [0.1, 0.9], rtol=0.05
    )


def test_a_shuffled_seed_can_be_read_and_used_again():
    ml.rng("shuffle")
    seed, first = ml.rng().Seed, draws()
    ml.rng(seed)
    assert_array_equal(draws(), first)
