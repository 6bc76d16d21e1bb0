"""Each description on features, with its defaults, on data such as real tables have."""

import numpy as np
import pytest

from prpy import *
from tests.contract.oneclass import ON_FEATURES
from tests.oneclass.scores import normal

X = normal(60, 4)
SETS = {
    "duplicates": X[np.arange(60) ** 2 // 200],
    "constant": np.c_[X, np.full(60, 0.1)],
    "discrete": np.c_[X.round(), X[:, 0] > 2],
    "collinear": np.c_[X, X.sum(axis=1)],
    "wide": normal(12, 200),
    "underflowing": 1e6 * normal(40, 60),
    "single": X.astype(np.float32),
    "three": X[:3],
}
ROUTINES = pytest.mark.parametrize("routine", [gauss_dd, *ON_FEATURES], ids=lambda r: r.__name__)


@ROUTINES
@pytest.mark.parametrize("kind", SETS)
def test_scores_are_finite_and_tell_far_objects(routine, kind):
    x = SETS[kind]
    if kind == "three" and routine in (lofdd, abof_dd):
        x = X[:4]
    far = x[:5] + 20 * x.std() * normal(*x[:5].shape, seed=1)
    randreset()
    w = routine(x)
    d = gendatoc(x, far) * w
    assert np.isfinite(d.data).all()
    assert np.isfinite(w.level)
    assert dd_auc(d) > 0.95
    assert not istarget(far * w * labeld).any()


@ROUTINES
@pytest.mark.parametrize("count", [1, 6])
def test_one_target_or_its_copies(routine, count):
    x = np.ones((count, 3))
    if routine in (kmeans_dd, kcenter_dd, pca_dd, som_dd) or (routine is knndd and count > 1):
        decided = np.array([[1, 1, 1], [9, 1, 1]]) * routine(x) * labeld
        assert decided.tolist() == ["target", "outlier"]
    else:
        with pytest.raises(PrpyError, match=rf"^{routine.__name__}: .*needs .* targets"):
            routine(x)
