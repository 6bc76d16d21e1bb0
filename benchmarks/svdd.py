"""svdd and incsvdd against scikit-learn's OneClassSVM: train, and score as many new objects.

With a radial kernel the two have one solution, and their scores differ by an affine map. Both are
timed with their default tolerances. Usage: python benchmarks/svdd.py [radial] [others]
"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.svm import OneClassSVM
from timing import gain, header, race, row, run_parts

from prpy import ball_dd, incsvdd, lpdd, mpm_dd, svdd

FRACREJ = 0.1
# Features, and widths: a tight boundary with many support vectors, a usual one, and a sphere.
SETTINGS = {2: (0.5, 2, 10), 10: (2.5, 5, 20), 64: (8, 30)}
MAX_DIFFERENCE = 1e-3  # between the scores, relative to their range


def clusters(count: int, features: int) -> tuple[np.ndarray, np.ndarray]:
    """A training and a test set of three normal clusters."""
    rng = np.random.default_rng(0)
    means = rng.normal(size=(3, features)) * 3 / features**0.5
    x = means[rng.integers(3, size=2 * count)] + rng.normal(size=(2 * count, features))
    return x[:count], x[count:]


def ours(u: Any, x: np.ndarray, z: np.ndarray) -> np.ndarray:
    return (z * (x * u)).data[:, 0]


def theirs(sigma: float, x: np.ndarray, z: np.ndarray, **options: float) -> np.ndarray:
    """In our units, but for a constant."""
    fitted = OneClassSVM(gamma=sigma**-2.0, nu=FRACREJ, **options).fit(x)
    return 2 * fitted.score_samples(z) / (FRACREJ * len(x))


def once(runner: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    started = time.perf_counter()
    scores = runner()
    return time.perf_counter() - started, scores


def repeated(runner: Callable[[], Any], times: int) -> None:
    for _ in range(times):
        runner()


def radial() -> None:
    header("Objects", "Features", "sigma", "svdd", "incsvdd", "OneClassSVM", "Gain", "Scores off")
    for count in 200, 20_000:
        for features, widths in SETTINGS.items():
            x, z = clusters(count, features)
            for sigma in widths:
                mappings = svdd(FRACREJ, sigma), incsvdd(FRACREJ, "r", sigma)
                runners = [
                    *(partial(ours, u, x, z) for u in mappings),
                    partial(theirs, sigma, x, z),
                ]
                times, (*found, expected) = zip(*map(once, runners), strict=True)
                if count < 1000:  # too short to time once
                    batches = (partial(repeated, runner, 20) for runner in runners)
                    times = [seconds / 20 for seconds in race(*batches, rounds=3)]
                    expected = theirs(sigma, x, z, tol=1e-7)  # its default is too coarse to compare
                off = max(np.ptp(scores - expected) for scores in found) / np.ptp(expected)
                sizes = f"{count:,}", str(features), f"{sigma:g}"
                row(*sizes, *times, gain(max(times[:2]), times[2]), f"{off:.0e}")
                assert off < MAX_DIFFERENCE


def others() -> None:
    """The descriptions without a peer, with their peak memory."""
    header("Description", "Features", "200 objects", "20,000 objects", "Peak memory")
    for features, u in [
        (10, incsvdd()),
        (10, incsvdd(FRACREJ, "e", 5)),
        (2, lpdd()),
        (10, lpdd(FRACREJ, 10)),
        (10, ball_dd()),
        (2, mpm_dd()),
        (10, mpm_dd(FRACREJ, 5)),
    ]:
        (small,) = race(partial(ours, u, *clusters(200, features)), rounds=3)
        tracemalloc.start()
        large, _ = once(partial(ours, u, *clusters(20_000, features)))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(repr(u).split(maxsplit=2)[2][:-1], str(features), small, large, f"{peak >> 20} MiB")


if __name__ == "__main__":
    run_parts(radial, others)
