"""logmlc, dcsc and the others as scikit-learn's estimators."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV

from prpy import *

PAIR = stacked([ldc, udc]) * classc


@pytest.mark.parametrize(
    "u",
    [
        *(logmlc, fdsc, nulibsvc(rng=1), pklibsvc(rng=1), rblibsvc(2, rng=1), ldc * shiftop),
        *(traincc(PAIR, nmc), PAIR * dcsc(5), PAIR * modselc(3, rng=1), PAIR * perc(30)),
        *(m * nmc for m in (featselv, reducm, plsm(2), userkernel(np.inner), mapex(scalem))),
    ],
    ids=lambda u: u.name,
)
def test_it_predicts_what_the_mapping_does(u, a):
    b = prdataset(+a[a.nlab < 3], a.labels[a.nlab < 3])
    w = b * u
    for estimator in clone(to_sklearn(u)).fit(+b, b.labels), to_sklearn(w):
        assert is_classifier(estimator)
        assert (estimator.predict(+b) == b * w * labeld).all()


def test_a_parameter_of_a_selection_can_be_searched(a):
    search = GridSearchCV(to_sklearn(PAIR * dcsc), {"k": [3]}, cv=2).fit(+a, a.labels)
    assert_allclose(search.predict_proba(+a), +(a * dcsc(a, PAIR, 3)))
