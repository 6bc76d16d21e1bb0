"""Scaling, projections, densities, proximities, layouts and feature selection."""

import numpy as np
from scipy import special
from sklearn import impute, manifold, metrics, mixture, neighbors, preprocessing
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector

from cases.case import Case, each, mapping
from cases.classifiers import LDA
from cases.problem import Problem
from prpy import *

UNLABELLED = "features kind threads"


def stepwise(p: Problem, direction: str, k: int) -> object:
    selector = SequentialFeatureSelector(LDA, n_features_to_select=k, direction=direction, cv=5)
    return selector.fit(p.x, p.y)


CASES = {
    "scalem": mapping(scalem("variance"), preprocessing.StandardScaler()).varying(UNLABELLED),
    "pcam": mapping(lambda p: pcam(p.rank), lambda p: PCA(p.rank)).varying(UNLABELLED),
    "fisherm": mapping(fisherm, LinearDiscriminantAnalysis(solver="eigen", shrinkage=1e-6)),
    "gaussm": Case(
        lambda p: (p.t * gaussm(p.x, 2)).data,
        lambda p: mixture.GaussianMixture(2).fit(p.x).score_samples(p.z),
        axes=UNLABELLED,
    ),
    "parzenm": mapping(
        lambda p: parzenm(p.width / 4),
        lambda p: neighbors.KernelDensity(bandwidth=p.width / 4),
        "score_samples",
    ).square(500),
    "knnm": Case(
        lambda p: (p.t * knnm(p.x, 5)).data,
        lambda p: neighbors.NearestNeighbors(n_jobs=-1).fit(p.x).kneighbors(p.z),
        axes=UNLABELLED,
    ).square(5000),
    **each("klm klms nlfisherm bhatm chernoffm som", lambda u, p: (p.t * (p.a * u)).data),
    "proxm": Case(
        lambda p: (p.t * proxm(p.a[:200], "r", p.width)).data,
        lambda p: metrics.pairwise.rbf_kernel(p.z, p.x[:200]),
        axes=UNLABELLED,
    ),
    "distm": Case(
        lambda p: distm(p.t, p.a),
        lambda p: metrics.euclidean_distances(p.z, p.x, squared=True),
        axes=UNLABELLED,
    ).square(1000, 2),
    "kernelm": mapping(kernelm(None, None, "random", 100)),
    "distmaha": Case(lambda p: distmaha(p.a)),
    "normm": Case(lambda p: normm(p.x, 2), lambda p: preprocessing.normalize(p.x), axes=UNLABELLED),
    "sigm": Case(lambda p: sigm(p.a).data, lambda p: special.expit(p.x), "SciPy", axes="features"),
    "invsigm": Case(lambda p: invsigm(p.d)),
    "affine": Case(lambda p: p.a * affine(np.eye(p.features))),
    "featsel": Case(lambda p: featsel(p.a, [0, 3])),
    "cmapm": Case(lambda p: p.a * cmapm(p.features, "exp")),
    "parzenml": Case(lambda p: parzenml(p.a)).square(1000, 2),
    "mds": Case(
        lambda p: mds(p.matrix),
        lambda p: manifold.MDS(n_init=1, metric="precomputed", init="classical_mds").fit(p.matrix),
        axes="kind threads",
    ).square(200, 2),
    "mds_cs": Case(
        lambda p: mds_cs(p.matrix),
        lambda p: manifold.ClassicalMDS(metric="precomputed").fit(p.matrix),
        axes="kind threads",
    ).square(200, 2),
    "sammonm": Case(lambda p: sammonm(p.a)).square(200, 2),
    "tsnem": Case(lambda p: tsnem(p.a), lambda p: manifold.TSNE().fit(p.x))
    .square(200, 2)
    .varying("features kind"),
    "misval": Case(
        lambda p: misval(p.holes, "mean"),
        lambda p: impute.SimpleImputer().fit_transform(p.holes.data),
        axes="features",
    ),
    "remoutl": Case(lambda p: remoutl(p.a)).square(),
    "edicon": Case(lambda p: edicon(prdataset(p.matrix, p.y))).square(500, 2),
    "feat2lab": Case(lambda p: feat2lab(np.round(p.a), 0)),
    "cat2real": Case(lambda p: cat2real(changelablist(addlabels(p.a, p.y, "dish"), 1), "dish")),
    "filtm": Case(lambda p: filtm(p.a, np.sort)),
    "mapm": Case(lambda p: mapm(p.a, np.tanh)),
    **each("feateval featrank", lambda routine, p: routine(p.a), usual=1000, time_power=2),
    "featselo": Case(lambda p: featselo(p.a)),
    **each(
        "featseli featselp featselm", lambda routine, p: routine(p.a, k=3), usual=500, time_power=2
    ),
    "featsellr": Case(lambda p: featsellr(p.a, "maha-s", 3, 2, 1)),
    "featself": Case(
        lambda p: featself(p.a, ldc, 2, 5), lambda p: stepwise(p, "forward", 2), usual=2000
    ).varying("classes threads"),
    "featselb": Case(
        lambda p: featselb(p.a, ldc, 14, 5), lambda p: stepwise(p, "backward", 14), usual=2000
    ).varying("classes threads"),
}
