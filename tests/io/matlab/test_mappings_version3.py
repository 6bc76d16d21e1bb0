"""Mappings of PRTools 3, against the formulas of that release."""

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose
from scipy.io.matlab import MatlabObject
from scipy.special import expit, logit
from scipy.stats import multivariate_normal

from prpy import *

RNG = np.random.default_rng(1)
X, OBJECTS, WEIGHTS = RNG.normal(size=(6, 2)), RNG.normal(size=(8, 2)), RNG.normal(size=(3, 1))
NLAB, TWO, NONE = np.repeat([1.0, 2], 4), np.array([[10.0], [20]]), np.zeros((0, 0))
MEANS, COVS = np.array([[0.0, 0], [2, 1]]), np.dstack([np.eye(2), [[2, 1], [1, 2]]])
PRIOR = np.array([[0.4], [0.6]])
SCORES = X @ WEIGHTS[:2] + WEIGHTS[2]
DISTANCES = ((X[:, None] - OBJECTS) ** 2).sum(axis=2)


def cell(*items):
    return np.fromiter(items, object, len(items))[None]


def instance(classname, **fields):
    record = np.empty((1, 1), [(name, object) for name in fields])
    record[0, 0] = tuple(fields.values())
    return MatlabObject(record, classname)


def mapping(m, d=NONE, labels=NONE, k=0.0, c=0.0, v=1.0, p=NONE, s=0.0, r=-np.inf):
    return instance("mapping", d=d, l=labels, t=NONE, c=c, k=k, v=v, p=p, m=m, s=s, r=r)


def both(scores):
    return np.hstack([scores, -scores])


def normalised(x):
    return x / x.sum(axis=1, keepdims=True)


def scaled_densities(x):
    return np.column_stack(
        [PRIOR[j] * multivariate_normal(MEANS[j], COVS[:, :, j]).pdf(x) for j in (0, 1)]
    )


def by_class(matrix, reduce):
    return reduce(matrix.reshape(-1, 2, 4), axis=2)


@pytest.fixture
def loaded(tmp_path):
    def through_file(w):
        scipy.io.savemat(tmp_path / "w.mat", {"w": w})
        save(tmp_path / "w.prpy", prload(tmp_path / "w.mat", "w"))
        return load(tmp_path / "w.prpy")

    return through_file


DATASET = instance(
    "dataset", d=OBJECTS, l=NLAB[:, None], p=PRIOR, f=NONE, ll=cell(TWO), c=0.0, s=0.0
)
LINEAR = mapping("affine", WEIGHTS, TWO, 2.0, 1.0, 3.0, s=1.0)
NORMAL = mapping("normal_map", cell(MEANS, COVS, PRIOR), TWO, 2.0, 2.0, s=1.0)
BOTH = mapping("stacked", cell(LINEAR, NORMAL), np.vstack([TWO, TWO]), 2.0, 4.0)
CONFIDENCES = np.array([expit(both(3 * SCORES)), normalised(scaled_densities(X))])
SUPPORT, NETWORK = RNG.normal(size=(9, 1)), RNG.normal(size=(13, 1))
KERNELS = np.exp(-((X[:, None] - 1 - OBJECTS) ** 2).sum(axis=2) / 4)
HIDDEN = expit(np.c_[X, np.ones(6)] @ NETWORK[:9].reshape(3, 3, order="F"))
VOTES = np.array([np.bincount(row // 4, minlength=2) for row in DISTANCES.argsort()[:, :3]])
CLASSIFIERS = {
    "linear": (LINEAR, CONFIDENCES[0]),
    "discriminant": (mapping("affine", WEIGHTS, TWO, 2.0, 1.0), both(SCORES)),
    "normal": (NORMAL, CONFIDENCES[1]),
    "log odds": (
        mapping("normal_map", cell(MEANS, COVS, PRIOR), TWO, 2.0, 2.0),
        logit(scaled_densities(X) / scaled_densities(MEANS).diagonal().max()),
    ),
    "quadratic": (
        mapping("quadratic", cell(WEIGHTS[2], WEIGHTS[:2], COVS[:, :, 1]), TWO, 2.0, 1.0),
        both(SCORES + (X @ COVS[:, :, 1] * X).sum(axis=1, keepdims=True)),
    ),
    "3-NN": (mapping("knn_map", DATASET, TWO, 2.0, 2.0, p=3.0), logit((VOTES + 1) / 5)),
    "1-NN": (
        mapping("knn_map", DATASET, TWO, 2.0, 2.0, p=1.0, s=1.0),
        1 - normalised(by_class(DISTANCES, np.min)),
    ),
    "Parzen": (
        mapping("parzen_map", DATASET, TWO, 2.0, 2.0, p=0.5, s=1.0),
        normalised(PRIOR.T * by_class(np.exp(-2 * DISTANCES), np.mean)),
    ),
    "support vectors": (
        mapping(
            "support-vector",
            cell(np.ones((1, 2)), DATASET, SUPPORT),
            TWO,
            2.0,
            1.0,
            p=cell("r", 2.0),
        ),
        both(KERNELS @ SUPPORT[:8] + SUPPORT[8]),
    ),
    "network": (
        mapping("neurnet", NETWORK, TWO, 2.0, 1.0, p=np.array([[2.0, 3, 1]])),
        both(HIDDEN @ NETWORK[9:12] + NETWORK[12]),
    ),
    "scaled features": (
        mapping(
            "sequential",
            cell(
                mapping(
                    "normalize", cell(np.ones((1, 2)), np.full((1, 2), 0.5), 0.0), NONE, 2.0, 2.0
                ),
                LINEAR,
            ),
            TWO,
            2.0,
            1.0,
        ),
        expit(both(3 * ((X - 1) / 2 @ WEIGHTS[:2] + WEIGHTS[2]))),
    ),
    **{
        rule: (
            mapping("sequential", cell(BOTH, mapping(rule, np.nan, TWO, 4.0, 2.0)), TWO, 2.0, 2.0),
            expected,
        )
        for rule, expected in (("maxc", CONFIDENCES.max(0)), ("prodc", CONFIDENCES.prod(0) ** 0.5))
    },
}


@pytest.mark.parametrize(("w", "expected"), CLASSIFIERS.values(), ids=list(CLASSIFIERS))
def test_trained_classifiers(w, expected, loaded):
    d = prdataset(X) * loaded(w)
    assert_allclose(+d, expected, rtol=1e-9)
    assert d.featlab.tolist() == [10, 20]


def test_feature_selection_and_sigmoid(loaded):
    parts = cell(mapping("featsel", 2.0, NONE, 2.0, 1.0), mapping("sigm", "fixed"))
    assert_allclose(+(X * loaded(mapping("sequential", parts, k=2.0))), expit(X[:, 1:]))


def test_untrained_mappings(loaded):
    a, members = prdataset(OBJECTS, NLAB), cell(mapping("udc", s=1.0), mapping("knnc", 3.0))
    for w, written in (
        (
            mapping("sequential", cell(mapping("klm", 1.0), mapping("udc", s=1.0))),
            klm(1) * udc * classc,
        ),
        (mapping("mclassc", cell(mapping("udc"))), mclassc(udc)),
        (
            mapping("sequential", cell(mapping("stacked", members), mapping("majorc", "combiner"))),
            [udc, knnc(3)] * votec,
        ),
    ):
        assert_allclose(+(X * (a * loaded(w))), +(X * (a * written)))


@pytest.mark.parametrize(
    ("w", "reason"),
    [
        (mapping("knn_map", DATASET, TWO, 2.0, 2.0, p=2.0), "two neighbours"),
        (mapping("affine", WEIGHTS, TWO, 2.0, 1.0, s=1.0, r=0.5), "reject value"),
        (mapping("tree_map", NONE, TWO, 2.0, 2.0), "'tree_map'"),
    ],
    ids=["knnc", "reject", "tree"],
)
def test_what_cannot_be_loaded(w, reason, loaded):
    with pytest.raises(PrpyError, match=reason):
        loaded(w)
