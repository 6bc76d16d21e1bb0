"""What the stored files hold. Add to these; an entry that a stored file holds must not change."""

import datetime
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from scipy import sparse

from prpy import *
from prpy.classify.neural.voted_perceptron import VotedPerceptrons
from prpy.core.bag_mappings import AppliedToBags
from prpy.core.outputs import named_outputs
from prpy.core.trained import Applied, Trained
from prpy.evaluate.results import ErrorTable
from prpy.io.matlab.mappings.calls import fixed_call
from prpy.io.matlab.mappings.classifiers.c45 import C45Tree
from prpy.io.matlab.mappings.classifiers.quadratic import QuadraticForm
from prpy.io.matlab.mappings.classifiers.softmax import SoftmaxStep
from prpy.io.matlab.mappings.classifiers.voted_perceptron import WeightVectors
from prpy.io.matlab.mappings.dissimilarity import UntrainedDistances, VotesByFeatureLabels
from prpy.io.matlab.mappings.models import StoredPrecisionNormals, WeightedOutputs
from prpy.io.matlab.mappings.steps import OutputScale, PercentileRule, TrainingSample
from prpy.io.matlab.matfile import Unconverted
from prpy.io.matlab.values import Fields
from prpy.io.store.sklearn.calibration import with_original_scores
from prpy.transform.column_selection import Selection
from tests.contract import A
from tests.contract.bags import positive_and_negative
from tests.io.matlab import kernel_cases


def full_dataset():
    """One in which no field has its default."""
    a = prdataset(
        np.arange(24, dtype=np.float32).reshape(4, 6),
        ["fig", "poire à cidre", None, "fig"],
        prior=[0.25, 0.75],
        cost=[[0, 1, 0.5], [2, 0, 0.5]],
        featlab=list("uvwxyz"),
        featsize=(2, 3),
        objsize=(2, 2),
        ident=np.array(["p", 2, None, 4.5], object),
        name="Fruit",
        user={"year": 2024, "weights": np.ones(2)},
    )
    a = a.with_ident(np.arange(8).reshape(4, 2), "place")
    soft = a.read_labels([[1, 0], [0.5, 0.5], [0.25, 0.75], [0, 0]], "soft")
    targets = a.read_labels([0.5, 1.5, np.nan, 3.5], "targets")
    others = {"ripeness": soft, "mass": targets}
    return a.replace(labellings=a.labellings | others, featsets=(2, 4), classified=True)


def literals():
    """Values that depend on no computation, so that a loaded one must be identical."""
    table = ErrorTable([0.25, 0.125], ["first", "second"], "Fruit", [0.5, 0.5])
    table.sort()
    noon = datetime.datetime(2024, 7, 1, 12, tzinfo=ZoneInfo("Europe/Amsterdam"))
    return {
        "dataset": full_dataset(),
        "clustering": prclustering([1, 1, 2, 2], prdataset([0, 0, 5, 5], [1, 1, 2, 3])),
        "json": [None, True, -(10**30), 0.1, -0.0, 'a "€"\n\ud800', []],
        "python": [
            (1, (2,)),
            {1, "a"},
            {(1, 2): 3, "$": None},
            [np.nan, np.inf, -np.inf, 1 + 2j, Decimal("1.10"), b"\0\xff"],
            [slice(1, None, 2), range(3), ..., Path("data/fruit.csv")],
            named_outputs({"e": 0.5, "n": 3}),
        ],
        "times": [noon, noon.date(), datetime.timedelta(1, 2, 3)],
        "pandas": [pd.Timestamp(noon) + pd.Timedelta(1, "ns"), pd.NA, pd.NaT],
        "frame": pd.DataFrame({"x": [1.5, 2], "kind": pd.Categorical(["fig", None])}, ["a", "b"]),
        "scalars": [np.float32(0.1), np.uint64(2**64 - 1), np.True_, np.str_("a"), np.float16(1)],
        "arrays": [
            np.asfortranarray(np.arange(6, dtype=np.int16).reshape(2, 3)),
            np.array(["2024-07-01", "NaT"], "datetime64[s]"),
            np.array([["a", "bc"]], object),
            np.empty((0, 3)),
        ],
        "generator": np.random.Generator(np.random.PCG64(1)),
        "types": [np.dtype("<f4"), np.float64, int],
        "masked": np.ma.array([1.0, 2.0], mask=[True, False]),
        "sparse": sparse.csc_array(np.eye(2)),
        "curve": Curve([[0.3, 0.2]], [10, 100], names=["linear"], xlabel="Size"),
        "confusion": confmat(["a", "b", "b"], ["a", "a", "b"]),
        "contingency": contingency(["a", "b", "b"], ["a", "a", "b"]),
        "importances": importance(A, stumpc(A), "impurity"),
        "table": table,
        "folds": dd_crossval(oc_set(A, 1), 3, full_output=True)[2],
        "unconverted": Unconverted("w", "it is a datafile", Fields(size=3)),
    }


def _trained(model):
    """A mapping with a model that only ``loadmat`` makes."""
    return Trained(model, "loadmat", "From MATLAB", 4, 2, A.featlab, A.lablist[:2])


def _from_prtools():
    """As ``computed``, for the records that only MAT files lead to."""
    voters = WeightVectors(np.arange(10.0).reshape(2, 5) - 4.5, np.array([1.0, 3]))
    stump = stumpc(selclass(A, [1, 2])).model
    d = setfeatlab(eudistm(A[:12]), A.labels[:12])
    recipes = {
        "LIBSVM's posteriors": "libsvc(a)",
        "support columns": "svc(two * proxm(two, 'r', 2), 0)",
        "first neighbours": "knnr(r)",
        "batch embedding": "mds(apart(x, x), 2, quiet)",
    }
    return {
        "c45": (A, _trained(C45Tree(stump, np.array([1, 0.25, 0.75])))),
        "quadratic form": (A, _trained(QuadraticForm(np.eye(4), np.arange(4.0), -1.0))),
        "perceptron weights": (A, _trained(VotedPerceptrons((voters,)))),
        "MATLAB operator": (A, fixed_call("times", [2.0])),
        "mapping as a filter": (A, fixed_call("filtm", ["normm"])),
        "dyadic": (A, fixed_call("dyadicm", ["times"])),
        "output scale": (A, OutputScale(np.array([2.0]))),
        "training sample": (A, TrainingSample(gendat(0.5, 1)) * nmc),
        "softmax step": (A * ldc(A), SoftmaxStep(0.5)),
        "untrained distances": (setsig(A[:8], [3, 1]), UntrainedDistances()),
        "votes by feature labels": (d, VotesByFeatureLabels(3, np.arange(12), 12, A.lablist)),
        "percentile rule": (A * stacked([ldc(A), qdc(A)]), PercentileRule(30.0)),
    } | {
        name: (prdataset(kernel_cases.CASES[recipe]["inputs"]), kernel_cases.loaded(recipe))
        for name, recipe in recipes.items()
    }


def computed():
    """Pairs of data and a value, for the records that no contract case reaches."""
    two, outputs = selclass(A, [1, 2]), A * ldc(A)
    found = activelabel(A, 10, lambda rows: A.labels[rows], rng=1)
    stated = StoredPrecisionNormals(
        +A[:2], np.ones((1, 4)), np.full(2, 0.5), np.eye(4)[None], np.ones(1)
    )
    wide = prdataset(np.sin(np.arange(3600.0) ** 2).reshape(6, 600), [1, 2] * 3)
    gaps = setdata(A, np.where(np.eye(60, 4), np.nan, A.data))
    one_class, bags = oc_set(A, 1), positive_and_negative(A)
    return {
        "low rank": (wide, qdc(wide, 0.1)),
        "spanned mixtures": (A, mogc(A, rng=0)),
        "imputation": (gaps, gaps * (misval * nmc)),
        "named clustering": (None, clustk(A.to_frame(None), 3, rng=0)),
        "stated normals": (A, _trained(stated)),
        "weighted": (A, _trained(WeightedOutputs(Applied(qdc(A)), np.ones((3, 2))))),
        "chain": (A, setname(A * (scalem * pcam(3) * qdc * classc), "Chain")[:, [2, 0]]),
        "stack": (A, A * (stacked([ldc, knnc(1)]) * meanc)),
        "parallel": (A, A * (parallel([nmc, nmc], [1, 3]) * prodc)),
        "untrained": (A, mapm(np.clip, -1, 2) * setname(ldc, "Linear")),
        "affine": (A, affine(np.arange(8).reshape(4, 2), [1, 2])),
        "selection": (A, _trained(Selection(np.array([2, 0]), A.featlab[[2, 0]]))),
        "calculation": (A, 2 * ldc(A) - qdc(A)),
        "monomials": (A, cmapm(4, np.eye(4) + 1)),
        "elementwise": (A, cmapm(4, "exp")),
        "priors": (A, qdc(A) * bayesc([0.2, 0.3, 0.5])),
        "costs": (A, ldc(A) * costm(None, 1 - np.eye(3))),
        "function kernel": (two[:, :2], svc(two[:, :2], np.inner)),
        "calibrated": (two, cnormc(fisherc(two), two)),
        "one class": (A, fisherc(selclass(A, 1))),
        "linked": (A, clusthc(clustk(A, 3, rng=0), A, "average")),
        "active": (A, found),
        "signed": (None, setsig(A, [3, 1])),
        "scaled logs": (None, outputs),
        "logs": (None, A * qdc(A)),
        "sigmoids": (None, two * fisherc(two)),
        "confidences": (None, A * knnc(A, 1)),
        "negated costs": (None, outputs * costm(None, 1 - np.eye(3))),
        "pair errors": (None, clustroc(clustk(A, [2, 4], rng=0), A.labels)),
        "untrained votes": (A, stacked([ldc, nmc]) * wvotec),
        "named outputs": (A, setlabels(A * (pcam(2) * sigm), ["p", "q"])),
        "scaled softmax": (outputs, logmlc(outputs, {"mode": "score_scaling"})),
        "low rank description": (wide[:, :10], gauss_dd(+wide[:4, :10])),
        "target odds": (A, dd_setfn(ldc(one_class), one_class, 0.2)),
        "scores": (None, A * gauss_dd(one_class)),
        "operating curve": (None, dd_roc(one_class * gauss_dd(one_class))),
        "tuned on bags": (bags, thresholdc(bags, milvector * ldc, "f1", 3)),
        "applied to bags": (bags, _trained(AppliedToBags(bags * (milvector * nmc)))),
    } | _from_prtools()


def estimators():
    """As ``computed``, for the records of scikit-learn."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.covariance import EllipticEnvelope
    from sklearn.feature_selection import SelectKBest
    from sklearn.linear_model import SGDClassifier
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(max_depth=2, random_state=np.random.RandomState(1))
    calibrated = A * from_sklearn(CalibratedClassifierCV(GaussianNB(), ensemble=False))
    folds = calibrated.estimator.calibrated_classifiers_
    folds[0] = with_original_scores(folds[0], logits=False)
    return {
        "sklearn calibration": (A, calibrated),
        "sklearn tree": (A, A * (from_sklearn(SelectKBest(k=3)) * from_sklearn(tree))),
        "sklearn neighbours": (A, A * from_sklearn(KNeighborsClassifier())),
        "sklearn score": (A, +A * from_sklearn(EllipticEnvelope(), "description", rng=1)),
        "sklearn loss": (A, A * from_sklearn(SGDClassifier(), rng=1)),
    }
