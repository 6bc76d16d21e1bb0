"""Data descriptions beside scikit-learn and PyOD, with equal scores.

python benchmarks/one_class.py

Each side trains, scores its training objects for the threshold, and scores as many new objects.
"""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from pyod.models.knn import KNN
from pyod.models.lof import LOF
from sklearn.covariance import MinCovDet
from sklearn.neighbors import KernelDensity, LocalOutlierFactor, NearestNeighbors
from timing import gain, header, row, run_parts

from prpy import *

SIZES = [(200, 2), (200, 30), (20_000, 2), (20_000, 30)]
PATIENCE = 0.5  # seconds, for which a side is run again and again


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The median seconds, and the result. A slow peer runs once, so that all this ends soon."""
    time.sleep(0.15)  # lets the previous side's spinning threads go to sleep
    times: list[float] = []
    while sum(times) < PATIENCE:
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return median(times), result


def draw(count: int, n_features: int) -> tuple[np.ndarray, np.ndarray]:
    """Training and test objects: correlated normal features, of falling variance along the axes."""
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(rng.normal(size=(n_features, n_features)))[0]
    x, z = rng.normal(size=(2, count, n_features)) * np.geomspace(1, 0.2, n_features) @ axes
    return x, z


def ours(u: Mapping, x: np.ndarray, z: np.ndarray) -> tuple[float, np.ndarray]:
    z[:200] * (x[:3000] * u)  # compiles
    return timed(lambda: (z * (x * u)).data[:, 0])


def report(title: str, x: np.ndarray, taken: float, *peers: float) -> None:
    cells = [*peers, ""][:2]
    row(title, "{:,} x {}".format(*x.shape), taken, *cells, gain(taken, *peers))


def knn(x: np.ndarray, z: np.ndarray, k: int | None) -> None:
    """Without ``k``, the peers are given the one that prpy spends time to choose."""
    taken, scores = ours(knndd(0.1, k), x, z)
    title, k = f"`knndd`, k = {k}" if k else "`knndd`, choosing k", knndd(x, 0.1, k).k

    def scikit_learn() -> np.ndarray:
        search = NearestNeighbors(n_neighbors=k).fit(x)
        search.kneighbors()
        return search.kneighbors(z)[0][:, -1]

    peers = timed(scikit_learn), timed(lambda: KNN(n_neighbors=k).fit(x).decision_function(z))
    for _, distances in peers:
        assert_allclose(np.sqrt(-scores), distances)
    report(title, x, taken, *(seconds for seconds, _ in peers))


def lof(x: np.ndarray, z: np.ndarray, k: int) -> None:
    """The peers only approximate the factor of a new object; training on it too gives prpy's."""
    taken, scores = ours(lofdd(0.1, k), x, z)
    peers = (
        timed(lambda: LocalOutlierFactor(k, novelty=True).fit(x).score_samples(z))[0],
        timed(lambda: LOF(k).fit(x).decision_function(z))[0],
    )
    enlarged = np.vstack([x, z[0]])
    factors = LocalOutlierFactor(k).fit(enlarged).negative_outlier_factor_
    assert_allclose(scores[0], factors[-1], rtol=1e-6)
    assert_allclose(lofdd(enlarged, 0.1, k).lof, -factors, rtol=1e-6)
    report(f"`lofdd`, k = {k}", x, taken, *peers)


def parzen(x: np.ndarray, z: np.ndarray, h: float = 0.5) -> None:
    """The peer's time for a large set is from one query in twenty, as it is linear in them."""
    taken, scores = ours(parzen_dd(0.1, h), x, z)
    step = 20 if len(x) > 1000 else 1
    fitting, density = timed(lambda: KernelDensity(bandwidth=h).fit(x))
    scoring, logs = timed(lambda: density.score_samples(np.vstack([z[::step], x[::step]])))
    # Its tree loses digits where the density is very low.
    assert_allclose(scores[::step], np.exp(logs[: len(z) // step]), atol=1e-6 * scores.max())
    title = "`parzen_dd`" + " (peer extrapolated)" * (step > 1)
    report(title, x, taken, fitting + step * scoring)


def mcd(count: int, n_features: int) -> None:
    """A box with far outliers, which both reweight alike. Their corrections differ by a factor."""
    rng = np.random.default_rng(0)
    x, z = rng.uniform(-1, 1, (2, count, n_features))
    x[: count // 10] = 10 * (1 + rng.random((count // 10, n_features)))
    taken, scores = ours(mcd_gauss_dd(0.1), x, z)
    peer, squared = timed(lambda: MinCovDet(support_fraction=0.9).fit(x).mahalanobis(z))
    assert_allclose(scores / scores.mean(), squared / squared.mean(), rtol=0.01)
    report("`mcd_gauss_dd`", x, taken, peer)


def targets() -> None:
    header("Work", "Objects x features", "prpy", "scikit-learn", "PyOD", "Gain")
    for compare, parameter in (knn, 5), (knn, None), (lof, 3), (lof, 20), (parzen, 0.5):
        for size in SIZES:
            compare(*draw(*size), parameter)
    for size in SIZES:
        mcd(*size)


if __name__ == "__main__":
    run_parts(targets)
