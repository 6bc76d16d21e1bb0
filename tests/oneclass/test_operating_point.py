import numpy as np
import pytest
from numpy.testing import assert_array_equal

from prpy import *


@pytest.mark.parametrize(
    "u",
    [
        gauss_dd,
        nparzen_dd(0.1, [1, 1, 1, 1]),
        pcam(2) * parzen_dd * dd_normc,
        qdc,
        scalem * ldc * classc,
        [gauss_dd * dd_normc, knndd * dd_normc] * meanc,
    ],
    ids=repr,
)
def test_dd_setfn_moves_the_threshold_and_keeps_the_curve(u, a, tmp_path):
    w = (a := oc_set(a)) * u
    before = +(a * w)
    save(tmp_path / "v.prpy", dd_setfn(w, a, 0.4))
    v = load(tmp_path / "v.prpy")
    assert dd_error(a * v).tolist() == [0.4, dd_fp(a, w, 0.4)]
    assert_array_equal(dd_roc(a * v), dd_roc(a * w))
    assert_array_equal(+(a * w), before)
    assert isocc(v)


def test_dd_setfn_matches_features_by_name(a):
    w = (a := oc_set(a)) * (scalem * gauss_dd)
    assert_array_equal(+(a * dd_setfn(w, a[:, ::-1], 0.3)), +(a * dd_setfn(w, a, 0.3)))


def test_dd_setfn_refuses_what_has_no_target(a):
    with pytest.raises(PrpyError, match=r"^dd_setfn: w must have the two outputs"):
        dd_setfn(ldc(a), oc_set(a), 0.1)
    with pytest.raises(PrpyError, match="no target objects"):
        dd_setfn(gauss_dd(+a), gendatoc(None, a), 0.1)


def test_isocc(a):
    assert isocc(oc_set(a) * (scalem * gauss_dd * dd_normc))
    assert not any(map(isocc, [multic(a), a, np.eye(2), gauss_dd, oc_set(a) * (scalem * ldc)]))
