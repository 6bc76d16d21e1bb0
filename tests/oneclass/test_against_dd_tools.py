"""dd_tools' own answers, which tests/io/matfiles/make_oneclass.m recorded."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *

RECORDED = loadmat(Path(__file__).parents[1] / "io" / "matfiles" / "oneclass.mat")
ANSWERS = {one["recipe"]: one["value"] for one in RECORDED["answers"]}
WIDTHS = [9, 3, 1, 0.5, 0.2, 0.1]
ALL = {"full_output": True}

a, t = RECORDED["a"], RECORDED["t"]
n, weighted = prdataset(+a, 10 * a.nlab), setprior(a, [0.2, 0.3, 0.5])
oa, ot = oc_set(a, "fig"), oc_set(t, "fig")
tied = setdat(ot, np.round(+ot))
w = gauss_dd(oa, 0.2)
e = dd_roc(ot * w)


def p():
    return parzen_dd(oa, 0.1, 0.7)


def second_fold():
    return dd_crossval(a, dd_crossval(a, 4, **ALL).i, **ALL)


def chosen_width(folds):
    return consistent_occ(target_class(oa), "parzen_dd", 0.2, WIDTHS, folds).optval


# In the order of the script.
OURS = [
    lambda: oc_set(a, 3).nlab,
    lambda: oc_set(weighted, 3).prior,
    lambda: oc_set(n, "20").nlab,
    lambda: oc_set(oa, "outlier").nlab,
    lambda: oc_set(oa, -1).nlab,
    lambda: oc_set(oa, 1).nlab,
    lambda: oc_set(a, [1, 3], **ALL).i,
    lambda: oc_set(a, ["pear", "fig"], **ALL).i,
    lambda: target_class(n, 3),
    lambda: target_class(a, "pear", **ALL).c,
    lambda: gendatoc(a[:5], t).prior,
    lambda: find_target(oa, **ALL).io,
    lambda: dd_threshold(+a[:, 0], 0.3, **ALL).frac,
    lambda: dd_threshold(a[:, 0], 0.5),
    lambda: dd_threshold(np.round(+a[:, 1]), 0.7),
    lambda: dd_threshold(+a[:, 0], 0.01),
    lambda: ot * gauss_dd(oa, 0.1),
    lambda: ot * gauss_dd(oa, 0),
    lambda: ot * gauss_dd(oa, 1),
    lambda: ot * dd_setfn(w, ot, 0.1),
    lambda: ot * dd_setfn(w, ot, 0.5),
    lambda: ot * dd_setfn(p(), ot, 0),
    lambda: dd_error(ot * p(), **ALL).g,
    lambda: dd_error(ot, ldc(oa), **ALL).f,
    lambda: dd_error(ot[:2] * w),
    lambda: dd_error((ot * p() * dd_normc)[:, 0]),
    lambda: dd_f1(ot, p()),
    lambda: dd_confmat(ot, p()),
    lambda: dd_confmat(t * multic(a)),
    lambda: dd_confmat([3, 1, 1, 2], [1, 1, 4, 2]),
    lambda: e.thresholds,
    lambda: e.thrcoords,
    lambda: e.op,
    lambda: e.N,
    lambda: dd_roc(ot * p(), **ALL).thr,
    lambda: dd_roc(tied * w),
    lambda: dd_roc(ot * qdc(oa) * classc),
    lambda: dd_prc(ot, p()),
    lambda: dd_auc(tied * w),
    lambda: tied * w * dd_auc([0.12, 0.63]),
    lambda: dd_auc(e, [0, 7]),
    lambda: dd_auc(e.err, [0.3, 1]),
    lambda: dd_auc(np.array([[0.1, 0.8], [0.3, 0.4], [0.6, 0.1]])),
    lambda: dd_eer(tied * w),
    lambda: dd_eer(ot, p()),
    lambda: dd_fp(w, ot, 0.2),
    lambda: dd_fp(ot, p(), 0.3),
    lambda: dd_fp(ot, qdc(oa) * classc, 0.1),
    lambda: second_fold().z,
    lambda: second_fold().y,
    lambda: second_fold().z.prior,
    lambda: dd_crossval(a, 3, **ALL).itst,
    lambda: chosen_width(5),
    lambda: chosen_width([3, 6]),
    lambda: t * multic(weighted, gauss_dd(0.2)),
    lambda: t * multic(a, parzen_dd(0.1, 1)),
    lambda: t * multic(a, [gauss_dd, parzen_dd(0.2, 1), knndd(0.1, 2)]),
    lambda: t * multic(seldat(a, 3), multic(remclass(seldat(a, [1, 2]))), gauss_dd),
    lambda: ot * ([w * dd_normc, p() * dd_normc] * meanc),
    lambda: dd_normc(np.array([[1, 3], [2, -6]])),
    lambda: gendatout(oa, 5, **ALL).r,
    lambda: gendatout(+a, 5, **ALL).centre,
]


@pytest.mark.parametrize(("recipe", "ours"), list(zip(ANSWERS, OURS, strict=True)), ids=ANSWERS)
def test_the_answer_is_that_of_dd_tools(recipe, ours):
    expected = np.squeeze(ANSWERS[recipe])
    assert_allclose(np.squeeze(np.asarray(ours())), expected, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("case", RECORDED["mappings"], ids=lambda case: case["recipe"])
def test_a_stored_mapping_gives_its_outputs(case, tmp_path):
    v = case["w"]
    v = target_class(oa) * v if v.kind == "untrained" else v
    save(tmp_path / "v.prpy", v)
    for d in t * v, t * load(tmp_path / "v.prpy"):
        assert_allclose(+d, case["outputs"], rtol=1e-6, atol=1e-12)
        assert_array_equal(d.featlab, np.ravel(case["names"]))
