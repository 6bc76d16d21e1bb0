import pickle

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.cluster import DBSCAN, KMeans
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.manifold import SpectralEmbedding
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, KFold
from sklearn.multiclass import OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, Normalizer, StandardScaler
from sklearn.svm import SVC

from prpy import *

CLASSIFIERS = [
    LogisticRegression(class_weight={"fig": 3}),
    SVC(),
    SVC(decision_function_shape="ovo"),
    RidgeClassifier(),
    OutputCodeClassifier(RidgeClassifier(), random_state=0),
    make_pipeline(StandardScaler(copy=False), PCA(3), SVC()),
    GridSearchCV(SVC(), {"C": [0.1, 1]}, cv=2),
]


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=repr)
@pytest.mark.parametrize("classes", [["plum", "fig"], ["plum", "fig", "pear"]])
def test_a_classifier_decides_as_its_estimator_fitted_or_not(a, t, estimator, classes):
    a = selclass(a, classes)
    fitted = clone(estimator).fit(+a, a.labels)
    for w in (a * from_sklearn(estimator), from_sklearn(fitted)):
        assert_array_equal(t * w * labeld, fitted.predict(+t))
        assert_allclose((t * w).sum(axis=1), 1)
        assert_array_equal(t * pickle.loads(pickle.dumps(w)) * labeld, fitted.predict(+t))


def test_probabilities_go_by_class_name(a):
    b = a.relabelled(a.labelling.with_classes(np.array([2, 0, 1])))
    d = a * (b * from_sklearn(LogisticRegression()))
    expected = LogisticRegression().fit(+a, a.labels).predict_proba(+a)
    assert d.featlab.tolist() == ["plum", "fig", "pear"]
    assert_allclose(+d, expected[:, [2, 0, 1]], atol=1e-6)


def test_a_decision_function_keeps_its_ranking(a):
    b = selclass(a, ["fig", "pear"])
    scores = SVC().fit(+b, b.labels).decision_function(+b)
    error = b * (b * from_sklearn(SVC())) * testauc
    assert error == pytest.approx(1 - roc_auc_score(b.labels, scores))


@pytest.mark.parametrize("names", [[0, 1, 2], [-1, 7, 3], [0.5, 10.5, 2.5], [1.0, 2.0, 3.0]])
def test_any_numbers_are_class_names(a, names):
    b = prdataset(+a, np.array(names)[a.nlab - 1])
    u = from_sklearn(LogisticRegression())
    assert_allclose(+(b * (b * u))[:, np.argsort(np.argsort(names))], +(a * (a * u)), atol=1e-6)


def test_a_moved_threshold_holds_in_every_measure(a):
    b = selclass(a, ["fig", "pear"])
    u = from_sklearn(FixedThresholdClassifier(LogisticRegression(), threshold=0.9999))
    assert set((b * (b * u))[::2] * labeld) == {"fig"}
    assert prcrossval(b, u, 3) == loso(b, u, np.arange(len(b)) % 3) == pytest.approx(20 / 45)


def test_the_users_estimator_and_the_mapping_leave_each_other_alone(a):
    forest = RandomForestClassifier(5)
    before, u = joblib.hash(forest), from_sklearn(forest)
    forest_mapping = a * u
    assert joblib.hash(forest) == before
    w = from_sklearn(forest.fit(+a, a.labels))
    outputs = +(a * w)
    forest.set_params(n_estimators=2).fit(-(+a), a.labels)
    assert_array_equal(+(a * w), outputs)
    assert len((a * u).estimator) == len(forest_mapping.estimator) == 5


def test_seeds_follow_prpy_unless_the_estimator_has_its_own(a, t):
    def outputs(seed, forest, **options):
        randreset(seed)
        search = GridSearchCV(forest, {"max_depth": [1, 2]}, cv=KFold(2, shuffle=True))
        return +(t * (a * from_sklearn(search, **options)))

    state = joblib.hash(np.random.get_state())  # noqa: NPY002
    forest = RandomForestClassifier(3)
    assert_array_equal(outputs(1, forest), outputs(1, forest))
    assert not np.array_equal(outputs(1, forest), outputs(2, forest))
    assert_array_equal(outputs(1, forest, rng=4), outputs(2, forest, rng=4))
    assert joblib.hash(np.random.get_state()) == state  # noqa: NPY002
    assert (a * from_sklearn(forest.set_params(random_state=9))).estimator.random_state == 9


@pytest.mark.parametrize(
    ("estimator", "method"),
    [
        (PCA(2), None),
        (Normalizer(), None),
        (make_pipeline(PCA(2), Normalizer()), None),
        (SelectKBest(k=2), None),
        (LinearDiscriminantAnalysis(), "transform"),
        (KMeans(3, random_state=0), "transform"),
    ],
    ids=repr,
)
def test_a_transformer_gives_its_features(a, t, estimator, method):
    fitted, u = clone(estimator).fit(+a, a.labels), from_sklearn(estimator, method)
    assert isuntrained(u)
    for w in (a * u, from_sklearn(fitted, method)):
        assert_allclose(+(t * w), fitted.transform(+t), atol=1e-9)
        assert_array_equal((t * w).labels, t.labels)
    assert t * (a * (u * ldc)) * testc < 0.5


def test_sparse_results_and_columns_by_name(a):
    assert (a * (a * from_sklearn(KBinsDiscretizer(3, strategy="uniform")))).shape == (60, 12)
    w = a * from_sklearn(make_column_transformer((StandardScaler(), ["y"])))
    assert_allclose(+(a[:, ::-1] * w), StandardScaler().fit_transform(+a[:, 2]))


def test_unlabelled_objects_are_left_out_only_where_labels_are_needed(a):
    partly = prdataset(+a, np.where(np.arange(len(a)) < 40, a.labels, ""))
    assert (partly * from_sklearn(PCA())).estimator.n_samples_ == 60
    scores = (partly * from_sklearn(SelectKBest(k=1))).estimator.scores_
    assert_allclose(scores, SelectKBest(k=1).fit(+a[:40], a.labels[:40]).scores_)


def test_missing_values_are_for_the_estimator_to_judge(a):
    x = +a
    x[3, 1] = np.nan
    b = setdata(a, x)
    assert b * (b * (from_sklearn(SimpleImputer()) * ldc)) * testc < 0.2
    with pytest.raises(PrpyError, match=r"^from_sklearn: SVC refused: .*NaN"):
        b * (a * from_sklearn(SVC()))


@pytest.mark.parametrize("weights", [[1, 2, 3, 4], [[1, 0], [2, 0], [3, 1], [4, 1]]])
def test_a_regressor_gives_its_predictions(a, weights):
    b = prdataset(a, +a @ weights, labtype="targets")
    assert_allclose(+(b * (b * (pcam * from_sklearn(LinearRegression())))), b.targets)
    assert_allclose(+(b * from_sklearn(LinearRegression().fit(+b, b.targets))), b.targets)


def test_a_clusterer_gives_a_clustering():
    a = prdataset([0, 1, 2, 50, 100, 101, 102, 200], list("xxxyzzzw"))
    labc = a * from_sklearn(DBSCAN(1.5, min_samples=2))
    assert np.ravel(labc).tolist() == [1, 1, 1, 3, 5, 5, 5, 7]
    assert (a * from_sklearn(KMeans(4, n_init=3)) * clustcerr())[0] == 0
    fitted = KMeans(4).fit(+a)
    assert_array_equal(np.ravel(a * from_sklearn(fitted)), fitted.labels_)


def test_densities_outliers_and_embeddings(a):
    w = a * from_sklearn(GaussianMixture(2))
    assert_allclose(+(a * w), w.estimator.predict_proba(a.to_frame(None)))
    assert (a * (a * from_sklearn(IsolationForest(n_estimators=3)))).shape == (60, 1)
    assert (a * from_sklearn(SpectralEmbedding(affinity="rbf"))).shape == (60, 2)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda a: from_sklearn(SVC), r"is a class.*SVC\(\)"),
        (lambda a: from_sklearn(a), "must be a scikit-learn estimator"),
        (lambda a: from_sklearn(SVC(), "transform"), "SVC has no method transform"),
        (lambda a: a * from_sklearn(LinearRegression()), "labtype='targets'"),
        (lambda a: cleval(a, from_sklearn(SVC(C=-1)), [9]), "'C' parameter"),
    ],
)
def test_mistakes_are_explained(a, attempt, message):
    with pytest.raises(PrpyError, match=f"^from_sklearn: .*{message}"):
        attempt(a)


def test_a_bare_estimator_gets_the_right_spelling(a):
    for attempt in (lambda: a * SVC(), lambda: pcam * SVC(), lambda: prcrossval(a, SVC())):
        with pytest.raises(PrpyError, match=r"from_sklearn\(SVC\("):
            attempt()


def test_only_a_bare_clusterer_is_pointed_to_its_labels(a):
    with pytest.raises(PrpyError, match=r"from_sklearn\(KMeans.* labels_"):
        clustcerr(KMeans(2).fit(+a), a)
    with pytest.raises(PrpyError, match=r"from_sklearn\(IsolationForest\(\.\.\.\)\)\.$"):
        a * IsolationForest()
