"""The classifiers of bags against plain versions, and in scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import prpy as pr
from prpy import PrpyError
from prpy.bags import one_norm_svm
from tests.bags.data import bag_labels, random_bags

A, T = random_bags(24, rng=4), random_bags(30, rng=5)
BAGS, POSITIVE = pr.getbags(A), bag_labels(A) == "positive"
CLASSIFIERS = [pr.simple_mil, pr.citation_mil, pr.miles, pr.misvm]


@pytest.mark.parametrize("unused", ["by_interior_point", "by_column_generation"])
@pytest.mark.parametrize(("c", "width"), [(1, 5), (0.05, 1), (100, 0.5), (1e-4, 2)])
def test_miles_reaches_the_optimum_of_the_whole_programme(c, width, unused, monkeypatch):
    monkeypatch.setattr(one_norm_svm, unused, lambda *_: None)
    m = np.array([np.exp(-cdist(x, +A, "sqeuclidean") / width**2).max(axis=0) for x in BAGS])
    y, costs = np.where(POSITIVE, 1, -1)[:, None], np.full(24, c / 12)
    whole = linprog(
        np.r_[np.full(2 * len(A), 0.5 / len(A)), costs, 0],
        -np.hstack([y * m, -y * m, np.eye(24), y]),
        -np.ones(24),
        bounds=[(0, None)] * (2 * len(A) + 24) + [(None, None)],
    )
    w = pr.miles(A, c, "r", width)
    values = m[:, w.support] @ w.weights + w.intercept
    reached = np.abs(w.weights).sum() / (2 * len(A)) + costs @ np.maximum(1 - y[:, 0] * values, 0)
    assert reached == pytest.approx(whole.fun, rel=1e-6)
    assert_allclose((A * w).data[:, 1], 1 / (1 + np.exp(-values)))


def test_miles_takes_the_mean_neighbour_distance_for_an_open_width():
    width = np.sort(cdist(+A, +A))[:, 1].mean()
    assert pr.miles(A, 1, "r", np.nan).kernel.p == pytest.approx(width)


@pytest.mark.parametrize(("ktype", "kernel"), [("p", "linear"), ("r", "rbf")])
def test_misvm_imputes_as_the_published_loop(ktype, kernel):
    rows = [
        own for own, one in zip(pr.getbags(A, full_output=True).rows, POSITIVE, strict=True) if one
    ]
    labels, previous = np.isin(np.arange(len(A)), np.concatenate(rows)), None
    while not np.array_equal(labels, previous):
        values = SVC(kernel=kernel, gamma=1, tol=1e-8).fit(+A, labels).decision_function(+A)
        previous = labels.copy()
        for own in rows:
            labels[own] = (values[own] > 0) | (values[own] == values[own].max())
    w = pr.misvm(A, "presence", 1, ktype, 1, rng=1)
    assert_array_equal(w.positive, labels)
    assert labels.sum() < sum(map(len, rows))
    relabelled = pr.setlabels(A, np.where(labels, "positive", "negative"))
    instances = pr.libsvc(relabelled, pr.proxm(ktype, 1), 1, rng=1)
    assert_allclose(+(T * w), +(T * instances * pr.milcombine), atol=1e-6)


def test_citation_knn_counts_references_and_citers():
    d, own = +pr.milkernel(T, A), +pr.milkernel(A)
    votes = [
        np.r_[POSITIVE[row.argsort()[:3]], POSITIVE[row < np.sort(own, axis=0)[2]]].mean()
        for row in d
    ]
    outputs = T * pr.citation_mil(A, k=3, citerank=2)
    assert outputs.featlab.tolist() == ["positive", "negative"]
    assert_allclose(outputs.data[:, 0], votes)


def test_bags_that_tie_share_a_vote():
    a = pr.genmil([0, 2, 2, 9], ["positive", "negative", "negative", "positive"])
    assert_allclose(+(pr.genmil([1]) * pr.citation_mil(a, k=1, citerank=0)), [[1 / 3, 2 / 3]])


def test_combining_rules_by_hand():
    q = np.array([[0.9, 0.1], [0.6, 0.4], [0.7, 0.3]])
    assert pr.milcombine(q, "majority").tolist() == [[1, 0]]
    assert pr.milcombine(q, 2).tolist() == [[0.7, 0.3]]
    assert pr.milcombine(q, pfeat=1).tolist() == [[0.6, 0.4]]
    only = pr.genmil(pr.prdataset(q[:, :1], featlab=["negative"]), None, [1, 1, 1])
    assert (+pr.milcombine(only)).tolist() == [[0.6]]
    assert np.isfinite(pr.milcombine(np.eye(2), "sumlog")).all()
    with pytest.raises(PrpyError, match="classc"):
        pr.milcombine(3 * q, "noisyor")


def test_milroc_is_the_curve_of_the_bags():
    w = pr.citation_mil(A, k=5)
    assert pr.dd_auc(pr.milroc(T, w)) == pytest.approx(1 - T * w * pr.testauc)
    assert pr.milroc(T, w).N.tolist() == [15, 15]
    with pytest.raises(PrpyError, match="both 'positive' and 'negative'"):
        pr.milroc((T * w)[:1])


@pytest.mark.parametrize("u", CLASSIFIERS)
def test_unusable_training_sets(u):
    names = pr.getbagid(A)
    for a, message in (
        (pr.prdataset(+A, A.labels), "no bag identifiers"),
        (pr.genmil(+A, names % 2, names), "must be 'positive' and 'negative'"),
        (pr.genmil(+A, pr.ispositive(A) * 1, names), "conflicting labels"),
        (pr.genmil(+A, "negative", names), "every bag is negative"),
        (pr.genmil(+A, "positive", names), "no bag is negative"),
        (pr.genmil(+A, None, names), "no labels"),
    ):
        with pytest.raises(PrpyError, match=f"^{u.__name__}: .*{message}"):
            a * u


@pytest.mark.parametrize("u", CLASSIFIERS)
def test_bags_of_one_instance_and_costs(u):
    a = pr.genmil(pr.gendats([15, 15], 2, 8, rng=1), 2)
    assert a * (a * u) * pr.testc == 0
    decided = a * (pr.setcost(a, [[0, 0], [1, 0]]) * u) * pr.labeld
    assert np.all(decided[pr.ispositive(a)] == "positive")


def test_parameters_are_tuned_on_folds_of_bags():
    assert T * pr.citation_mil(A, k="auto") * pr.testc < 0.3


def test_other_classes_and_targets_if_each_bag_has_one():
    names = pr.getbagid(A)
    a = pr.genmil(+A + 9 * (names % 3)[:, None], names % 3, names)
    assert a * pr.simple_mil(a, "mean", pr.nmc) * pr.testc == 0
    r = pr.genmil(pr.gendatr(np.c_[names, A.data], 2.0 * names), None, names)
    assert pr.prcrossval(r, pr.milvector * pr.linearr, 3) < 1e-12


def test_in_scikit_learn_x_is_a_sequence_of_bags():
    y, bags = np.where(POSITIVE, "yes", "no"), pr.getbags(T)
    estimator = pr.to_sklearn(pr.scalem("variance") * pr.miles).fit(BAGS, y)
    d = T * (A * (pr.scalem("variance") * pr.miles))
    assert_allclose(estimator.predict_proba(bags), +d, atol=1e-6)
    assert_array_equal(estimator.predict(bags) == "yes", d * pr.labeld == "positive")
    w = pr.citation_mil(A)
    assert pr.to_sklearn(w).score(bags, bag_labels(T)) == pytest.approx(1 - T * w * pr.testd)
    search = GridSearchCV(pr.to_sklearn(pr.citation_mil), {"k": [3, 15]}, cv=3).fit(BAGS, y)
    assert search.best_params_ == {"k": 3}
    pipeline = make_pipeline(pr.to_sklearn(pr.milvector("e")), LogisticRegression())
    expected = cross_val_predict(LogisticRegression(), +(A * pr.milvector(A, "e")), y, cv=3)
    assert_array_equal(cross_val_predict(pipeline, BAGS, y, cv=3), expected)
    with pytest.raises(PrpyError, match="sequence of bags"):
        estimator.predict(+T)


def test_miles_with_a_kernel_of_huge_values():
    a = A * 1e3
    assert a * pr.miles(a, 1, "p", 2) * pr.testc == 0


def test_miles_selects_the_same_instances_by_either_method(monkeypatch):
    x = np.random.default_rng(0).normal(size=(60, 4, 8))[:, [0, 1, 2, 3, 3]]  # with duplicates
    a = pr.genmil(x, ["positive", "negative"] * 30)
    vertex = pr.miles(a)
    monkeypatch.setattr(one_norm_svm, "by_column_generation", lambda *_: None)
    w = pr.miles(a)
    assert_array_equal(w.support, vertex.support)
    assert_allclose(+(a * w), +(a * vertex), atol=1e-6)


def test_an_ensemble_of_instance_classifiers_needs_a_rule():
    u = pr.stacked([pr.nmc, pr.qdc])
    expected = T * (A * (u * pr.classc * pr.maxc)) * pr.milcombine
    assert_allclose(+(T * pr.simple_mil(A, "presence", u)), +expected)
    with pytest.raises(PrpyError, match="several classifiers"):
        T * (A * u) * pr.milcombine


def test_positive_is_the_positive_class_by_default():
    d = T * pr.simple_mil(A)
    assert pr.contingency(d).positive == "positive"
    assert "positive" in pr.plotroc(d)[0].get_label()
