import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *

A = wine()
TWO = selclass(A, [1, 2])
R = gendatr((+A)[:, :3], (+A)[:, 5])


def log_densities(x, data):
    """PRTools' formula for a normal_map, from its fields alone."""
    count, size = data.mean.shape
    cov = data.cov if np.ndim(data.cov) >= 2 else np.eye(size) * data.cov
    cov = np.broadcast_to(np.atleast_3d(cov), (size, size, count))
    squares = [((x - u) @ cov[:, :, j] * (x - u)).sum(axis=1) for j, u in enumerate(data.mean)]
    return np.log(data.prior) - (np.transpose(squares) + data.det + size * np.log(2 * np.pi)) / 2


@pytest.mark.parametrize("u", [ldc, qdc, udc, nmsc, nmc, qdc(0.1, 0.1), mogc(2, rng=0)], ids=repr)
def test_the_fields_of_normal_densities_give_the_posteriors(u):
    data = getdata(w := A * u)
    densities = np.exp(log_densities(+A, data))
    nlab = getattr(data, "nlab", np.arange(1, 4))
    sums = densities @ (nlab[:, None] == np.arange(1, 4))
    assert_allclose(sums / sums.sum(axis=1, keepdims=True), +(A * w * classc), atol=1e-6)


@pytest.mark.parametrize("u", [pcam(3), klms(3), fisherm, scalem("domain") * pcam(2)], ids=repr)
def test_rot_and_offset_give_the_outputs(u):
    rot, offset = getdata(w := A * u, ["rot", "offset"])
    assert_allclose(+A @ rot + offset, +(A * w), atol=1e-9)
    assert_array_equal(+prdataset(w), rot)


@pytest.mark.parametrize("w", [fisherc(A), fisherc(TWO), loglc(TWO), nmc(TWO)], ids=repr)
def test_rot_and_offset_give_the_discriminants(w):
    assert_allclose(+(+A @ w.data.rot + w.data.offset) * sigm, +(A * w), atol=1e-9)


def test_the_cells_of_one_vs_rest_are_its_columns():
    for w in (fisherc(A), quadrc(A)):
        parts = stacked(list(getdata(w)))
        assert_array_equal(A * parts * labeld, A * w * labeld)


def test_beta_is_for_the_plain_powers():
    x, w = +R, linearr(R, None, 3)
    assert_allclose(np.c_[np.ones(len(x)), x, x**2, x**3] @ getdata(w, "beta"), +(R * w), rtol=1e-6)


def test_the_training_set_has_its_classes():
    b, k = getdata(knnc(setlablist(A, ["z", "y", "x"]), 3))
    assert (b.lablist.tolist(), k) == (["z", "y", "x"], 3)
    assert_array_equal(classsizes(b), classsizes(A))


def test_the_own_fields_are_still_there():
    w = pcam(A, 2)
    assert getdata(w, "frac") == getdata(w).frac == w.frac
    assert getdata(treec(A)) is not None and getdata(knnc(3))["k"] == 3


def test_what_getdata_gives_can_be_changed_freely():
    w = pcam(A, 2)
    getdata(w, "rot")[:] = 0
    assert getdata(w, "rot").any()


@dataclass(frozen=True)
class Shift:
    by: float

    def apply(self, x):
        return x + self.by


@dataclass(frozen=True)
class Tempered:
    data: np.ndarray
    T: float

    def apply(self, x):
        return x / self.T


def test_a_users_own_fields_come_before_those_of_prtools():
    w = A * trainable(lambda a: Tempered(np.arange(3), 2.0))
    assert getdata(w) is +w
    assert (w.T, w.data.tolist(), getdata(w, "data").tolist()) == (2, [0, 1, 2], [0, 1, 2])


def test_parameters_can_be_read_as_a_dict():
    held = getdata(ldc(0.1))
    assert "r" in held and "k" not in held and held.get("k", 5) == 5
    assert dict(held) == dict(held.items()) == {"r": 0.1, "s": 0, "dim": None}
    assert_array_equal(+(A * ldc(A, **held)), +(A * ldc(A, 0.1)))


def test_prdataset_gives_the_weights():
    assert_allclose(+prdataset(scalem(A, "domain")), np.diag(1 / np.ptp(+A, axis=0)))
    weights = prdataset(w := fisherc(TWO))
    assert_array_equal(+weights, np.c_[w.rot, -w.rot])
    assert_array_equal(weights.featlab, TWO.lablist)


def test_setdata_changes_a_copy():
    own = A * trainable(lambda a: Shift(1))
    assert_allclose(+(A * setdata(own, 5, "by")), +A + 5)
    assert getdata(own) == Shift(1)
    assert setdata(knnc(1), 3, "k").name == "3-NN" and +setdata(ldc, [0.1, 0.2]) == +ldc(0.1, 0.2)
    w = fisherc(TWO) * classc
    swapped = setdata(w, {"rot": -w.data.rot, "offset": -w.data.offset})
    assert_allclose(+(A * pickle.loads(pickle.dumps(swapped))), (+(A * w))[:, ::-1], atol=1e-12)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("getdata(ldc(A), 'rot')", "getdata: the mapping has no field 'rot'.*'mean', 'cov'"),
        ("getdata(knnc(A, 3), 0)", "no cell 0.*2 cells, numbered from 1"),
        ("getdata(treec(A), 1)", "no cells, and the fields 'feature'"),
        ("getdata(svc(TWO[:, :2]), 3)", "w.discriminants.weights"),
        ("setdata(pcam(A, 2), np.eye(3), 'rot')", "13 x 2, not an array of size 3 x 3"),
        ("setdata(knnc(A, 3), 5, 2)", "cannot be set. Train it with other parameters"),
        ("setdata(knnc(3), -1, 1)", "k must be"),
        ("ldc(A).mapping_type", "w.kind"),
        ("prdataset(ldc(A))", "where data is needed"),
    ],
)
def test_what_is_not_there_is_explained(line, message):
    with pytest.raises(PrpyError, match=message):
        eval(line)
