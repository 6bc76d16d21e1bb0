"""The data descriptions by densities, neighbours and reconstruction."""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.covariance import EmpiricalCovariance, MinCovDet
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity, LocalOutlierFactor

from cases.case import Case
from prpy import *


def describing(u: Mapping, peer: Any = None, method: str = "score_samples") -> Case:
    """Train, and score as many objects."""
    theirs = None if peer is None else lambda p: getattr(peer.fit(p.x), method)(p.z)
    return Case(lambda p: (p.z * (p.x * u)).data, theirs, axes="features kind threads")


def on_dissimilarities(u: Mapping) -> Case:
    def work(p: Any) -> np.ndarray:
        return (p.matrix * (p.matrix * u)).data

    return Case(work, axes="").square(memory_power=2)


CASES = {
    "gauss_dd": describing(gauss_dd, EmpiricalCovariance(), "mahalanobis"),
    "rob_gauss_dd": describing(rob_gauss_dd),
    "mcd_gauss_dd": describing(mcd_gauss_dd, MinCovDet(support_fraction=0.9), "mahalanobis"),
    "mog_dd": describing(mog_dd, GaussianMixture(5)),
    "parzen_dd": describing(parzen_dd(0.1, 1), KernelDensity()).square(),
    "nparzen_dd": describing(nparzen_dd).square(),
    "nndd": describing(nndd).square(5000),
    "knndd": describing(knndd).square(5000),
    "lofdd": describing(lofdd, LocalOutlierFactor(3, novelty=True)).square(5000),
    "lofrangedd": describing(lofrangedd(0.1, [10, 15, 20])).square(5000),
    "mst_dd": describing(mst_dd).square(),
    "abof_dd": describing(abof_dd).square(),
    "kmeans_dd": describing(kmeans_dd, KMeans(5, init="random", n_init=1), "transform"),
    "kcenter_dd": describing(kcenter_dd),
    "pca_dd": describing(pca_dd),
    "som_dd": describing(som_dd),
    "dnndd": on_dissimilarities(dnndd),
    "dknndd": on_dissimilarities(dknndd),
}
