"""The Statistics Toolbox's ``pca`` and ``kmeans``, whose names PRTools 4 has too."""

import numpy as np

from prpy.core.random import random_source
from prpy.matlab.builtins.correlation import complete_rows
from prpy.matlab.builtins.numeric_arguments import (
    as_float,
    as_matrix,
    choice,
    is_omitted,
    named_options,
)
from prpy.matlab.builtins.solver_options import option
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int

_METRICS = ("sqeuclidean", "cityblock", "cosine", "correlation")


def _is_on(value: Value, name: str) -> bool:
    return (
        choice(value, "on", "off") == "on"
        if isinstance(value, str)
        else bool(as_float(value, name))
    )


def _with_missing_rows(values: np.ndarray, complete: np.ndarray) -> np.ndarray:
    result = np.full((len(complete), values.shape[1]), np.nan, np.result_type(values, np.float32))
    result[complete] = values
    return result


@builtin()
def statistics_pca(x: Value, *args: Value) -> tuple[Value, ...]:
    """The coefficients, scores, variances, Hotelling's T squared, percentages and mean."""
    options = named_options(
        args, numcomponents=None, centered=True, economy=True, algorithm="svd", rows="complete"
    )
    choice(options["algorithm"], "svd", "eig")
    choice(options["rows"], "complete")
    complete = complete_rows(as_matrix(x))
    data, is_centred = as_matrix(x)[complete], _is_on(options["centered"], "Centered")
    (n, width), is_economy = data.shape, _is_on(options["economy"], "Economy")
    freedom = n - is_centred
    mean = data.mean(axis=0) if is_centred else np.zeros(width, data.dtype)
    u, values, vh = np.linalg.svd(data - mean, full_matrices=not is_economy and n < width)
    count = min(freedom, width)
    coefficients = vh[: count if is_economy else width].T
    # The largest element of each component is positive.
    largest = np.abs(coefficients).argmax(axis=0)
    coefficients = coefficients * np.sign(coefficients[largest, np.arange(len(largest))])
    scores = (data - mean) @ coefficients
    scores[:, count:] = 0
    variances = np.pad(values[:count] ** 2 / freedom, (0, len(largest) - count))[:, None]
    is_spanned = values[:count] > max(n, width) * np.spacing(values.max(initial=0))
    t_squared = freedom * (u[:, :count][:, is_spanned] ** 2).sum(axis=1, keepdims=True)
    kept = (
        width
        if options["numcomponents"] is None
        else as_int(options["numcomponents"], "NumComponents")
    )
    if not 0 < kept <= width:
        raise MatlabError(f"NumComponents must be from 1 to {width}.")
    scores, t_squared = (_with_missing_rows(one, complete) for one in (scores[:, :kept], t_squared))
    return (
        coefficients[:, :kept],
        scores,
        variances,
        t_squared,
        100 * variances / variances.sum(),
        mean,
    )


def _distances(x: np.ndarray, centres: np.ndarray, metric: str) -> np.ndarray:
    from scipy.spatial.distance import cdist

    return cdist(x, centres, metric)


def _seeds(x: np.ndarray, k: int, start: str, metric: str) -> np.ndarray:
    source = random_source(None)
    if start == "sample":
        return x[source.choice(len(x), k, replace=False)]
    if start == "uniform":
        return source.uniform(x.min(axis=0), x.max(axis=0), (k, x.shape[1]))
    chosen, nearest = [int(source.integers(len(x)))], np.full(len(x), np.inf)
    while len(chosen) < k:  # k-means++
        nearest = np.minimum(nearest, _distances(x, x[chosen[-1:]], metric)[:, 0].clip(0))
        chosen.append(source.choice(len(x), p=nearest / nearest.sum() if nearest.any() else None))
    return x[chosen]


def _lloyd(x: np.ndarray, centres: np.ndarray, metric: str, iterations: int) -> tuple[Value, ...]:
    """The clusters, their centres and sums of distances, and the distances to each centre."""
    k, rows = len(centres), np.arange(len(x))
    middle = np.median if metric == "cityblock" else np.mean
    d = _distances(x, centres, metric)
    clusters = d.argmin(axis=1)
    for iteration in range(1, iterations + 1):
        for lost in np.setdiff1d(range(k), clusters):  # it gets the object that fits worst
            can_leave = np.bincount(clusters)[clusters] > 1
            clusters[np.where(can_leave, d[rows, clusters], -1).argmax()] = lost
        centres = np.array([middle(x[clusters == one], axis=0) for one in range(k)])
        d = _distances(x, centres, metric)
        moves = d.min(axis=1) < d[rows, clusters]
        if not moves.any() or iteration == iterations:
            break
        clusters[moves] = d[moves].argmin(axis=1)
    return clusters, centres, np.bincount(clusters, d[rows, clusters], k), d


@builtin()
def statistics_kmeans(x: Value, count: Value, *args: Value) -> tuple[Value, ...]:
    """The cluster numbers, centres, sums of distances, and distances to each centre."""
    options = named_options(
        args,
        distance="sqeuclidean",
        start="plus",
        replicates=1,
        maxiter=None,
        options=None,
        emptyaction="singleton",
        onlinephase="off",
        display="off",
    )
    metric, start = choice(options["distance"], *_METRICS), options["start"]
    choice(options["emptyaction"], "singleton")
    choice(options["onlinephase"], "off")
    data = as_matrix(x).T if len(as_matrix(x)) == 1 else as_matrix(x)
    complete = complete_rows(data)
    data = data[complete]
    if metric == "correlation":
        data = data - data.mean(axis=1, keepdims=True)
    if metric in ("cosine", "correlation"):
        data = data / np.linalg.norm(data, axis=1, keepdims=True)
    if not np.isfinite(data).all():
        raise MatlabError(f"some rows have no {metric} distance to the others.")
    if isinstance(start, np.ndarray) and start.ndim > 2:
        raise UnsupportedError("takes one matrix of initial centres.")
    k = len(as_matrix(start)) if is_omitted(count) else as_int(count, "the number of clusters")
    if not 0 < k <= len(data):
        raise MatlabError(f"the number of clusters must be from 1 to {len(data)}.")
    if isinstance(start, str):
        start = choice(start, "plus", "sample", "uniform")
        starts = [
            _seeds(data, k, start, metric)
            for _ in range(as_int(options["replicates"], "Replicates"))
        ]
    elif (starts := [as_matrix(start)])[0].shape != (k, data.shape[1]):
        raise MatlabError(f"the initial centres must be {k} x {data.shape[1]}.")
    limit = (
        option(options["options"], "MaxIter", 100)
        if options["maxiter"] is None
        else options["maxiter"]
    )
    runs = (_lloyd(data, one, metric, int(min(as_float(limit, "MaxIter"), 1e9))) for one in starts)
    clusters, centres, sums, d = min(runs, key=lambda run: run[2].sum())
    return (
        _with_missing_rows(clusters[:, None] + 1.0, complete),
        centres,
        sums[:, None],
        _with_missing_rows(d, complete),
    )
