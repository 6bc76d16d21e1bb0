"""Metric MDS: minimise ``sum(D**q * (D - distance)**2) / sum(D**(q + 2))``, the stress.

D holds the dissimilarities. The optimiser is L-BFGS, where scikit-learn uses SMACOF.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import numpy as np

from prpy import _compiled
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError
from prpy.core.inputs import AnyData, columns_as_rows
from prpy.core.parameters import Number
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.runtime.deadline import Deadline
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.linalg.eigen import with_fixed_signs
from prpy.linalg.tolerances import EPS

_MAX_OBJECTS = 10_000  # an M x M matrix then takes 0.8 GB
INITS = ("cs", "kl", "maxv", "randp", "randnp", "randv")


def check_size(count: int) -> None:
    """Refuse so many objects that an M x M matrix would be too large."""
    if count > _MAX_OBJECTS:
        raise PrpyError(
            f"it works on all pairs of at most {_MAX_OBJECTS} objects, but got {count}. "
            "Train it on a sample from gendat, and apply it to all."
        )


def work_blocks(rows: int, columns: int) -> list[slice]:
    """Slices of rows that are each worth a thread."""
    return batch_slices(rows, 2**20 // columns)


def leading_eigenpairs(
    matrix: np.ndarray, k: int, which: Literal["LA", "LM"] = "LA"
) -> tuple[np.ndarray, np.ndarray]:
    """k eigenvalues of a symmetric matrix in descending order, and their eigenvectors.

    As in ARPACK, they are the largest, or the largest in magnitude.
    """
    from scipy.sparse.linalg import ArpackError, eigsh

    if len(matrix) >= max(200, 10 * k):
        with suppress(ArpackError):  # Lanczos can break down on few distinct eigenvalues
            # Where it stalls, as among eigenvalues of mere rounding, the dense solver is quicker.
            start, restarts = np.cos(np.arange(len(matrix))), len(matrix) // (2 * max(k, 20))
            values, axes = eigsh(matrix, k, which=which, v0=start, maxiter=max(restarts, 10))
            order = values.argsort(kind="stable")[::-1]
            return values[order], with_fixed_signs(axes[:, order])
    values, axes = with_blas_threads_for(len(matrix) ** 3, lambda: np.linalg.eigh(matrix))
    merit = values if which == "LA" else np.abs(values)
    kept = np.sort(merit.argsort(kind="stable")[::-1][:k])[::-1]
    return values[kept], with_fixed_signs(axes[:, kept])


def inner_products(d: np.ndarray) -> np.ndarray:
    """The double-centred ``-d**2 / 2``: the inner products of objects about their mean."""
    gram = d**2 / -2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    return gram


def classical_axes(d: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k leading eigenvalues and eigenvectors of the double-centred ``-d**2 / 2``."""
    return leading_eigenpairs(inner_products(d), k)


def initial_embedding(d: np.ndarray, k: int, init: str, source: np.random.Generator) -> np.ndarray:
    """A start in ``k`` dimensions, on the scale of the dissimilarities."""
    if init == "cs":
        values, axes = classical_axes(d, k)
        return axes * np.sqrt(values.clip(0))
    if init == "kl":
        y = d @ leading_eigenpairs(np.cov(d, rowvar=False), k)[1]
    elif init == "maxv":
        y = d[:, np.argsort(-d.var(axis=0), kind="stable")[:k]]
    else:
        y = source.normal(size=(len(d), k)) if init == "randnp" else source.random((len(d), k))
        y = y if init == "randv" else d @ y
    return y * np.sqrt(np.vdot(d, d) / d.size / (2 * y.var(axis=0).sum()))


def minimise_stress(
    d: np.ndarray, start: np.ndarray, q: int, maxiter: int, etol: float
) -> tuple[np.ndarray, np.ndarray]:
    """The centred embedding, and the stress at the start and after each iteration."""
    from scipy.optimize import minimize

    stress_and_gradient = _compiled.manifold.stress.stress_and_gradient
    # In this unit the embedding has about norm 1, so the steps are the same in any unit.
    unit = np.sqrt(np.vdot(d, d) / len(d))
    delta, blocks = d / unit, work_blocks(*d.shape)
    normaliser = sum(np.sum(delta[rows][delta[rows] > 0] ** (q + 2)) for rows in blocks)

    def stress(flat: np.ndarray) -> tuple[float, np.ndarray]:
        y, gradient = np.ascontiguousarray(flat.reshape(start.shape).T), np.empty(start.shape)

        def block_stress(rows: slice) -> float:
            return stress_and_gradient(y, delta[rows], q, rows.start, gradient[rows])

        # One factor 2 is from the square, and one from each pair counting twice.
        return sum(run_all(block_stress, blocks)) / normaliser, gradient.ravel() * (4 / normaliser)

    def record(intermediate_result: Any) -> None:
        history.append(intermediate_result.fun)
        if deadline.passed or history[-2] - history[-1] <= etol * history[-1]:
            raise StopIteration

    flat = (start - start.mean(axis=0)).ravel() / unit
    history, deadline = [stress(flat)[0]], Deadline()
    options = {"maxiter": maxiter, "ftol": 0, "gtol": 1e-14}
    result = minimize(stress, flat, jac=True, method="L-BFGS-B", callback=record, options=options)
    y = result.x.reshape(start.shape) * unit
    return y - y.mean(axis=0), np.array(history)


class Stress(NamedTuple):
    e: float
    alpha: float


def _pairs(ds: np.ndarray, d: np.ndarray, q: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The entries of both matrices that count in the stress, a block at a time."""
    has_diagonal = len(d) == d.shape[1] and bool(np.all(np.abs(d.diagonal()) < EPS))
    for rows in work_blocks(*d.shape):
        delta, distances = np.asarray(ds[rows], np.float64), np.asarray(d[rows], np.float64)
        used = ~(np.isnan(delta) | np.isnan(distances))
        if has_diagonal:
            np.fill_diagonal(used[:, rows.start :], False)
        if q < 0:
            used &= delta != 0
        pair = delta[used], distances[used]
        if not all(one.min(initial=0) >= 0 and one.max(initial=0) < np.inf for one in pair):
            raise PrpyError(
                "some dissimilarities are negative or infinite. Mend them, or set them to NaN."
            )
        yield pair


@checked
def mds_stress(q: Number, ds: AnyData, d: AnyData, isratio: bool = False) -> Any:
    """The Sammon stress: how far distances ``d`` are from the dissimilarities ``ds``.

    It is ``sum(ds**q * (ds - d)**2) / sum(ds**(q + 2))``, which ``mds`` minimises. Entries that
    are NaN in either matrix are left out, and so is the diagonal if that of ``d`` is 0. For a
    negative q, so are dissimilarities of 0.

    Parameters
    ----------
    q : number
        Usually -2 to 2. The lower it is, the more the small dissimilarities count; -1 is Sammon's.
    ds, d : matrices of one size
    isratio : bool
        First multiply ``ds`` by the factor alpha that gives the least stress.

    Returns
    -------
    e : float
    alpha : float, with ``full_output``

    See Also
    --------
    mds, sammonm

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 14.8.

    Examples
    --------
    >>> ds = np.array([[0, 2], [2, 0]])
    >>> mds_stress(0, ds, ds / 2), mds_stress(0, ds, ds / 2, True, full_output=True)
    (0.25, Stress(e=0.0, alpha=0.5))
    """
    if ds.shape != d.shape or not d.data.size:
        raise PrpyError(
            f"ds is {ds.shape[0]} x {ds.shape[1]} and d is {d.shape[0]} x {d.shape[1]}. "
            "Give the dissimilarities and the distances between the same objects."
        )
    matrices, alpha = (columns_as_rows(ds).data, columns_as_rows(d).data), 1.0
    if isratio:
        sums = [(s**q @ t**2, s ** (q + 1) @ t) for s, t in _pairs(*matrices, q)]
        squares, products = np.sum(sums, axis=0)
        alpha = float(squares / products) if products else 1.0
    sums = [(s**q @ (s - t / alpha) ** 2, s**q @ s**2) for s, t in _pairs(*matrices, q)]
    misfit, normaliser = np.sum(sums, axis=0)
    if not 0 < normaliser < np.inf:
        raise PrpyError(
            f"the sum of ds**(q + 2) is {normaliser:g}, so there is no stress. Give some "
            "dissimilarities above 0, and a q from -2 to 2."
        )
    return Stress(float(misfit / normaliser), alpha)
