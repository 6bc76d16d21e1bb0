import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import is_outlier_detector
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM
from sklearn.utils.estimator_checks import check_estimator

from prpy import *


@pytest.mark.parametrize("u", [gauss_dd, scalem("variance") * parzen_dd * dd_normc], ids=repr)
def test_check_estimator(u):
    assert is_outlier_detector(to_sklearn(u))
    check_estimator(to_sklearn(u), on_skip=None)


def test_the_numbers_are_those_of_the_description(a, t):
    for u, scale in (pcam(2) * gauss_dd, np.positive), (parzen_dd, np.log):
        w = +a * u
        for estimator in to_sklearn(u).fit(+a), to_sklearn(w):
            scores, thresholds = scale(+(+t * w)).T
            assert_allclose(estimator.score_samples(+t), scores)
            assert_allclose(estimator.offset_, thresholds)
            assert_array_equal(estimator.predict(+t), 2 * istarget(+t * w * labeld) - 1)


@pytest.mark.parametrize(
    "estimator",
    [
        IsolationForest(n_estimators=5, random_state=0),
        EllipticEnvelope(random_state=0),
        LocalOutlierFactor(5, novelty=True),
        make_pipeline(StandardScaler(), OneClassSVM(nu=0.2)),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_an_outlier_detector_as_a_description(estimator, a, t, tmp_path):
    a, t = (oc_set(prdataset(+one, one.labels)) for one in (a, t))
    save(tmp_path / "u.prpy", [u := from_sklearn(estimator, "description"), a * u])
    u, trained = load(tmp_path / "u.prpy")
    estimator.fit(+target_class(a))
    for w in a * u, trained, from_sklearn(estimator, "description"):
        assert isocc(w) and is_outlier_detector(to_sklearn(w))
        assert_array_equal(istarget(t * w * labeld), estimator.predict(+t) == 1)
        assert_allclose(+(t * w) @ [1, -1], estimator.decision_function(+t), atol=1e-12)
    assert dd_error(t * dd_setfn(w, t, 0.2))[0] == 0.2


def test_by_default_a_detector_gives_one_column_for_any_dataset(a):
    fitted = OneClassSVM().fit(+a)
    for w in a * from_sklearn(OneClassSVM()), from_sklearn(fitted):
        assert_allclose(+(+a * w), fitted.decision_function(+a)[:, None])
    with pytest.raises(PrpyError, match=r"dd_error: .*one output.*'description'"):
        dd_error(oc_set(a), w)


@pytest.mark.parametrize("estimator", [LocalOutlierFactor(), StandardScaler()], ids=repr)
def test_what_cannot_score_new_objects_is_no_description(estimator):
    with pytest.raises(PrpyError, match="no outlier detector"):
        from_sklearn(estimator, "description")
