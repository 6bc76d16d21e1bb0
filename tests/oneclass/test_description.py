import pickle
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.core.parameters import Tunable, number
from prpy.oneclass.description import Scored
from prpy.testing import check_routine

HUGE = np.finfo(np.float64).max
LEVELS = np.array([-np.inf, -HUGE, -1e300, -800, -3, 0, 1e-300, 2, 5, 900, 1e300, HUGE, np.inf])


@dataclass(frozen=True)
class Similarity:
    def similarity(self, x):
        return LEVELS[x[:, 0].astype(int)]


@dataclass(frozen=True)
class Distance:
    def distance(self, x):
        return -LEVELS[x[:, 0].astype(int)]


@dataclass(frozen=True)
class Density:
    def log_density(self, x):
        # As densities, exp(1e-300) equals exp(0), and exp(HUGE) stands for infinity.
        logs = np.select([LEVELS == 1e-300, LEVELS == HUGE], [1e-3, 1e305], LEVELS)
        return logs[x[:, 0].astype(int)]


@dataclass(frozen=True)
class ToMedian:
    centre: np.ndarray
    weight: float = 1

    def distance(self, x):
        return np.abs(x - self.centre) @ self.weight ** np.arange(x.shape[1])


@data_description
def median_dd(a, fracrej=0.1, weight: Annotated[float, Tunable(number(0), 0.01, 100)] = 1):
    return ToMedian(np.median(a.data, axis=0), weight)


@data_description
def given_dd(a, fracrej=0.1, model=None):
    return model


def column(values):
    return np.array(values, float)[:, None]


RANKS = st.lists(st.integers(0, len(LEVELS) - 1), min_size=1, max_size=12)


@pytest.mark.parametrize("record", [Similarity(), Distance(), Density()], ids=repr)
@given(RANKS, RANKS, st.sampled_from([0, 0.13, 0.37, 0.71, 1]))
def test_huge_infinite_and_tied_scores_act_as_their_ranks(record, targets, outliers, fracrej):
    a = gendatoc(column(targets), column(outliers))
    w, ranks = given_dd(a, fracrej, record), a
    d = a * w
    assert_array_equal(dd_roc(d), dd_roc(ranks))
    assert_array_equal(dd_prc(d), dd_prc(ranks))
    pairs = np.sign(np.subtract.outer(targets, outliers))
    assert dd_auc(d) == pytest.approx((pairs.mean() + 1) / 2) == 1 - testauc(d)
    lowest = sorted(targets)[min(round(fracrej * len(targets)), len(targets) - 1)]
    accepted = istarget(d * labeld)
    assert_array_equal(accepted[: len(targets)], np.array(targets) >= lowest)
    assert_array_equal(istarget(d * dd_normc * labeld), accepted)
    assert not np.isnan(+(d * dd_normc)).any()
    assert_array_equal(to_sklearn(w).predict(+a) == 1, accepted)


def test_the_columns_are_the_score_and_the_threshold():
    w = median_dd(column([1, 2, 3, 4, 9]), 0.2)
    d = column([3, 7, 7.5]) * w
    assert d.featlab.tolist() == ["target", "outlier"]
    assert (+d).tolist() == [[0, -4], [-4, -4], [-4.5, -4]]
    assert (d * labeld).tolist() == ["target", "target", "outlier"]
    assert_allclose(+(d * classc), [[1, 0], [0.5, 0.5], [4 / 8.5, 4.5 / 8.5]])
    assert_array_equal(+(d * classc), +(d * dd_normc))
    assert (w.centre.tolist(), w.threshold) == ([3], 4)
    assert not pickle.loads(pickle.dumps(w)).centre.flags.writeable


def test_a_description_may_bring_its_scores_or_its_threshold():
    x, record = column([0, 1, 2, 3]), ToMedian(np.zeros(1))
    assert given_dd(x, 0.25, Scored(record, [10, 20, 30, 40])).threshold == 35
    assert given_dd(x, 0.25, Scored(record, threshold=7)).threshold == 7
    assert given_dd(x, [0.25, 0.9], record).threshold == 2.5


@pytest.mark.parametrize(
    ("learns_from", "labels"),
    [
        ("targets", ["target"] * 2),
        ("both", ["target", "outlier", "target"]),
        ("all", ["target", "outlier", "", "target"]),
    ],
)
def test_what_the_function_gets(learns_from, labels):
    seen = []

    @data_description(learns_from=learns_from)
    def spy_dd(a, fracrej=0):
        seen.extend(a.labels)
        return ToMedian(np.zeros(1))

    w = spy_dd(prdataset([1, 50, 60, 2], ["target", "outlier", None, "target"]))
    assert seen == labels
    assert w.threshold == (60 if learns_from == "all" else 2)


def test_a_lone_class_or_no_labels_are_the_targets(a):
    figs = selclass(a, 1)
    assert median_dd(figs).threshold == median_dd(+figs).threshold
    assert median_dd(figs).threshold == median_dd(oc_set(a, "fig")).threshold


def test_one_target_is_accepted_alone():
    assert (column([4, 5]) * median_dd(column([4])) * labeld).tolist() == ["target", "outlier"]


class Broken:
    def __init__(self, scores):
        self.distance = scores


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda a: median_dd(a), r"^median_dd: this is not a one-class set.*oc_set\(a, 'fig'\)"),
        (lambda a: median_dd(oc_set(a, "kiwi")), "no target objects"),
        (lambda a: median_dd(oc_set(a)[a.nlab > 1]), "no target objects"),
        (lambda a: dknndd(gendatoc(None, distm(+a))), "^dknndd: .*no target objects"),
        (lambda a: median_dd(setlablist(oc_set(a), ["outlier", "x"])), r"oc_set\(a, 'x'\)"),
        (lambda a: median_dd(+a, 1.5), "fracrej must be a number from 0 to 1"),
        (lambda a: gauss_dd(-0.1), "fracrej must be a number from 0 to 1"),
        (lambda a: gauss_dd(np.nan), "fracrej must be a number from 0 to 1"),
        (lambda a: given_dd(+a, 0.1, "text"), r"a method distance\(x\)"),
        (lambda a: given_dd(+a, 0.1, Broken(lambda x: x[:, 0] * np.nan)), "object 0 is NaN"),
        (lambda a: given_dd(+a, 0.1, Broken(lambda x: x)), "240 scores for 60 objects"),
        (lambda a: median_dd(+a, 0.1, "auto"), "example outliers.*consistent_occ"),
    ],
)
def test_bad_input(a, attempt, message):
    with pytest.raises(PrpyError, match=message):
        attempt(a)


def test_auto_is_tuned_against_the_example_outliers():
    x = np.random.default_rng(0).normal(size=(200, 2)) * [1, 30]
    a = gendatoc(x[:100], x[100:] + np.array([6, 0]))
    assert dd_error(a * median_dd(a))[1] > 0.5
    assert dd_error(a * median_dd(a, 0.1, "auto"))[1] < 0.1


def test_a_users_description_obeys_the_laws_and_can_be_saved(a, tmp_path):
    check_routine(median_dd, a := oc_set(a))
    save(tmp_path / "w.prpy", [w := median_dd(a), a * w], own=[ToMedian])
    v, d = load(tmp_path / "w.prpy", own=[ToMedian])
    assert_array_equal(+(a * v * classc), +(d * classc))


def test_the_general_measures_read_a_description(a):
    a = oc_set(a)
    d = a * gauss_dd(a)
    assert testc(d) == pytest.approx(dd_error(d) @ a.prior[::-1])
    assert testc(d, "soft") == pytest.approx(testc(d * dd_normc, "soft"))
    assert testauc(d) == pytest.approx(1 - dd_auc(d)) == testc(d, "auc")
    assert_array_equal(confmat(d), dd_confmat(d))
    assert_array_equal(prroc(d).error, prroc(d * dd_normc).error)
    folds = prcrossval(a, None, 3, rng=1)
    parts = vertcat([a[folds == k] * gauss_dd(a[folds != k]) for k in np.unique(folds)])
    assert prcrossval(a, gauss_dd, 3, rng=1) == pytest.approx(testc(parts))
    few, many = cleval(a, gauss_dd, [3, 20], 5).error[0]
    assert many < few


@pytest.mark.parametrize("routine", [gauss_dd, parzen_dd, nparzen_dd], ids=repr)
def test_the_threshold_is_a_field_that_can_be_set(routine, a):
    strict, lenient = routine(+a, 0.5), routine(+a, 0.1)
    moved = setdata(strict, getdata(lenient, "threshold"), "threshold")
    assert_allclose(+(a * moved), +(a * lenient))
    assert strict.data.threshold == strict.threshold != moved.threshold


def test_the_fields_have_the_names_of_dd_tools(a):
    x, w = +a, pca_dd(+a, 0.1, 2).data
    residuals = (x - w.mean) - (x - w.mean) @ w.P
    assert_allclose(np.vecdot(residuals, residuals), w.distance(x))
    w = mog_dd(x, 0.1, 2, rng=1).data
    assert_allclose(w.pt @ w.mt, x.mean(axis=0))
    with pytest.raises(PrpyError, match="the fields 'threshold', 'm', 'sinv'"):
        getdata(gauss_dd(x), "mean")
