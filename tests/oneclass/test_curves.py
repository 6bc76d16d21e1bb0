import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import average_precision_score

from prpy import *

SCORES = st.lists(st.integers(0, 6), min_size=1, max_size=15).map(np.array)


@given(SCORES, SCORES)
def test_the_curves_are_the_counts_at_each_threshold(targets, outliers):
    d = gendatoc(targets, outliers)
    e = dd_roc(d)
    true, false = (np.sum(one >= e.thr[:, None], axis=1) for one in (targets, outliers))
    assert_allclose(e, np.c_[1 - true / len(targets), false / len(outliers)], atol=1e-15)
    precision = [*(true[:-1] / (true + false)[:-1]), np.nan]
    assert_allclose(dd_prc(d), np.c_[precision, true / len(targets)])
    assert dd_avprec(d) == pytest.approx(average_precision_score(istarget(d), +d))
    assert dd_auc(e, [0, 0.3]) + dd_auc(e.err, [0.3, 1]) == pytest.approx(dd_auc(d))
    parts = 0.3 * dd_avprec(d, [0, 0.3]) + 0.7 * dd_avprec(dd_prc(d).err, [0.3, 1])
    assert parts == pytest.approx(dd_avprec(d))


def test_densities_that_underflow_keep_their_order():
    w = parzen_dd(np.array([[0.0], [1.0]]), 0, 0.01)
    d = gendatoc([0, 30, 50], [40, 60]) * w
    assert not (+d)[1:, 0].any()
    assert dd_auc(d) == dd_auc(d * dd_normc) == 5 / 6
    assert dd_fp(gendatoc([0, 30, 50], [40, 60]), w, 0) == 0.5


def test_an_ordinary_classifier_is_ranked_by_its_posteriors(a, t):
    w, t = qdc(oc_set(a)), oc_set(t)
    e = dd_roc(t, w)
    assert_array_equal(e, t * w * classc * dd_roc)
    assert e.op.tolist() in e.err.tolist()


def test_unlabelled_objects_are_left_out(a):
    d = oc_set(a) * gauss_dd(oc_set(a))
    some = setnlab(d, np.where(np.arange(60) < 40, d.nlab, 0))
    assert_array_equal(dd_roc(some), dd_roc(d[:40]))
    assert_array_equal(dd_error(some, full_output=True), dd_error(d[:40], full_output=True))


def test_a_test_set_with_one_class_has_one_error(a):
    w = gauss_dd(a := oc_set(a), 0.2)
    assert_array_equal(dd_error(target_class(a), w), [0.2, np.nan])
    far = gendatoc(None, +a + 99)
    assert_array_equal(dd_error(far, w), [np.nan, 0])
    assert np.isnan(dd_f1(far, w))
    assert dd_f1(oc_set(far, "outlier"), w) == 0


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda a, w: dd_roc(target_class(a, 1), w), "^dd_roc: the test set has no outlier"),
        (lambda a, w: gendatoc(None, a) * w * dd_auc, "^dd_auc: the test set has no target"),
        (lambda a, w: dd_fp(target_class(a, 1), w, 0.1), "no outlier objects"),
        (lambda a, w: dd_error(a * w), "not a one-class set.*oc_set"),
        (lambda a, w: dd_error(+a * w), "no labels.*gendatoc"),
        (lambda a, w: dd_error(oc_set(a)), "no column is named 'target'"),
        (lambda a, w: dd_error(oc_set(a), gauss_dd), "Train it first"),
        (lambda a, w: oc_set(a) * stacked([w, w]) * dd_roc, "Combine the classifiers"),
        (lambda a, w: oc_set(a) * stacked([w, w]) * dd_normc, "Scale each"),
        (lambda a, w: dd_auc(dd_prc(oc_set(a), w)), "needs the curve of dd_roc"),
        (lambda a, w: dd_auc(+(a * w)), "fractions from 0 to 1"),
        (lambda a, w: dd_auc([0.5, 0.1]), "a lower and an upper bound"),
        (lambda a, w: dd_auc(oc_set(a) * w, [0, 99]), "bnd must be"),
        (lambda a, w: dd_roc(gendatoc([np.nan], [1])), "NaN"),
        (lambda a, w: plotroc(dd_roc(oc_set(a), w), "r", "glow", 1), "^plotroc: an option"),
    ],
)
def test_bad_input(a, attempt, message):
    with pytest.raises(PrpyError, match=message):
        attempt(a, gauss_dd(oc_set(a)))


def test_plotroc_takes_the_forms_of_dd_tools(a):
    w = gauss_dd(a := oc_set(a))
    e = dd_roc(a, w)
    for form in (e, "r:"), (w, a, "r:"), (a, w, "r:"), (a * w, "r:"), ([e], "r:", "LineWidth", 2):
        (line,) = plotroc(*form, ax=(ax := Figure().subplots()))
        assert (line.get_color(), line.get_linestyle()) == ("r", ":")
        assert f"AUC {dd_auc(e):.3f}" in line.get_label()
        assert_allclose(line.get_xydata(), np.c_[e.err[:, 1], 1 - e.err[:, 0]])
        assert_allclose(ax.lines[-1].get_xydata(), [[e.op[1], 1 - e.op[0]]])


def test_precision_is_drawn_against_recall(a):
    e = dd_prc(a := oc_set(a), gauss_dd(a))
    for plot in plotroc, plote:
        (line,) = plot(e, ax=(ax := Figure().subplots()))
        assert_array_equal(line.get_xydata()[: len(e.err) - 1], e.err[:-1, ::-1])
        assert ax.get_ylabel() == "Precision"


def test_plotc_draws_where_the_score_meets_the_threshold(a):
    targets, ax = target_class(a[:, :2], 1), Figure().subplots()
    scatterd(targets, ax=ax)
    points = np.asarray(plotc(w := gauss_dd(targets, 0.5), ax=ax))
    assert len(points) > 20
    assert_allclose(w.distance(points[~np.isnan(points[:, 0])]), w.threshold, rtol=0.01)


def test_the_targets_are_the_positive_class(a):
    d = (a := oc_set(a)) * gauss_dd(a, 0.2)
    table = contingency(d)
    assert table.positive == "target"
    assert_allclose([1 - table.sensitivity, 1 - table.specificity], dd_error(d))
