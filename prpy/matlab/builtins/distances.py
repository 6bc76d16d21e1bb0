"""The Statistics Toolbox's distances between the rows of matrices."""

import math
from typing import Any

import numpy as np

from prpy.matlab.builtins.correlation import complete_rows, cov, mean_ranks
from prpy.matlab.builtins.numeric_arguments import (
    as_float,
    as_matrix,
    as_vector,
    choice,
    is_omitted,
    is_vector,
    named_options,
)
from prpy.matlab.builtins.statistics import nanvar
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Value, as_array, as_int, as_numbers, is_handle

_SAME_IN_SCIPY = "euclidean seuclidean cityblock minkowski mahalanobis cosine correlation hamming"
_METRICS = {name: name for name in _SAME_IN_SCIPY.split()} | {
    "squaredeuclidean": "sqeuclidean",
    "chebychev": "chebyshev",
    "spearman": "correlation",
    "jaccard": "hamming",
}


def _parameters(metric: str, x: np.ndarray, given: Value) -> dict[str, Any]:
    is_default = is_omitted(given)
    if metric == "minkowski":
        return {"p": 2 if is_default else as_float(given, "the exponent")}
    if metric == "seuclidean":
        return {"V": nanvar(x, 0, 1)[0] if is_default else as_vector(given) ** 2}
    if metric != "mahalanobis":
        return {}
    try:
        whitening = np.linalg.inv(
            np.linalg.cholesky(cov(x, "omitrows") if is_default else as_matrix(given))
        )
    except np.linalg.LinAlgError:
        raise MatlabError("the covariance matrix must be positive definite.") from None
    return {"VI": whitening.T @ whitening}


def _distances(matrices: list[Value], metric: Value = "euclidean", parameter: Value = None) -> Any:
    """The condensed distances within one matrix, or all those between two."""
    from scipy.spatial import distance

    if is_handle(metric):
        raise UnsupportedError("takes the name of a distance, not a function.")
    name = choice(metric, *_METRICS)
    arrays = [as_matrix(as_numbers(one) * 1.0) for one in matrices]
    if arrays[0].shape[1] != arrays[-1].shape[1]:
        raise MatlabError("the two matrices must have the same number of columns.")
    check_size((len(arrays[0]), len(arrays[-1])), 4 * len(arrays))
    between = distance.pdist if len(arrays) == 1 else distance.cdist
    compared = [mean_ranks(one, 1) for one in arrays] if name == "spearman" else arrays
    d = between(*compared, _METRICS[name], **_parameters(name, arrays[0], parameter))
    if name == "jaccard":  # the differences, among the places where either is not 0
        nonzero = [one != 0 for one in arrays]
        counts = [one.mean(axis=1, keepdims=True) for one in nonzero]
        sums = counts[0] + counts[-1].T
        sums = distance.squareform(sums, checks=False) if len(arrays) == 1 else sums
        d = 2 * d / (between(*nonzero, "hamming") + sums)
    if not all(complete_rows(one).all() for one in arrays):  # some metrics would skip NaN
        d += between(*(np.where(complete_rows(one), 0, np.nan)[:, None] for one in arrays))
    return d.astype(np.float32) if any(one.itemsize == 4 for one in arrays) else d


@builtin()
def pdist(x: Value, metric: Value = "euclidean", parameter: Value = None) -> Value:
    return _distances([x], metric, parameter)[None]


def _nearest(d: np.ndarray, count: Value, sign: int = 1) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(sign * d, axis=0, stable=True)[: as_int(count, "the number of neighbours")]
    return np.take_along_axis(d, order, 0), order + 1.0


@builtin()
def pdist2(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    if len(args) < 3:
        return (_distances([x, y], *args),)
    if len(args) > 4:
        raise MatlabError(
            "takes a distance, its parameter, and 'Smallest' or 'Largest' with a count."
        )
    sign = 1 if choice(args[-2], "smallest", "largest") == "smallest" else -1
    return _nearest(_distances([x, y], *args[:-2]), args[-1], sign)


@builtin()
def knnsearch(x: Value, y: Value, *args: Value) -> tuple[Value, ...]:
    options = named_options(
        args, k=1, distance="euclidean", p=None, cov=None, scale=None, nsmethod=""
    )
    parameter = next((options[k] for k in ("p", "cov", "scale") if options[k] is not None), None)
    queries = as_matrix(y)
    blocks = np.array_split(queries, len(queries) * len(as_matrix(x)) // 2**22 + 1)
    found = [
        _nearest(_distances([x, one], options["distance"], parameter), options["k"])
        for one in blocks
    ]
    distances, indices = map(np.hstack, zip(*found, strict=True))
    return indices.T, distances.T


@builtin()
def squareform(x: Value, direction: Value = None) -> Value:
    from scipy.spatial import distance

    array = as_array(x)
    to_matrix = (
        is_vector(array)
        if direction is None
        else choice(direction, "tomatrix", "tovector") == "tomatrix"
    )
    if to_matrix:
        if math.isqrt(8 * array.size + 1) ** 2 != 8 * array.size + 1:
            raise MatlabError(f"{array.size} distances are not those of all pairs of a set.")
        return distance.squareform(array.ravel())
    if array.shape != (len(array),) * 2 or array.diagonal().any():
        raise MatlabError("needs a square matrix with zeros on its diagonal.")
    return distance.squareform(array.T, checks=False)[None]


@builtin()
def mahal(y: Value, x: Value) -> Value:
    points, sample = as_matrix(y), as_matrix(x)
    if points.shape[1] != sample.shape[1] or len(sample) < sample.shape[1]:
        raise MatlabError(
            "needs equal numbers of columns, and at least as many rows in the sample."
        )
    mean = sample.mean(axis=0)
    whitened = np.linalg.solve(np.linalg.qr(sample - mean).R.T, (points - mean).T)
    return (len(sample) - 1) * (whitened**2).sum(axis=0)[:, None]
