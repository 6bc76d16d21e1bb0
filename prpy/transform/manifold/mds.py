"""Metric multidimensional scaling (MDS) of a dissimilarity matrix."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.core.alignment import by_object
from prpy.core.arrays import as_matrix
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, counted
from prpy.core.groupby import find_roots
from prpy.core.parameters import Check, flag, number, one_of, refuse
from prpy.core.random import Seed, random_source
from prpy.core.runtime.threads import run_all
from prpy.core.stored import stored
from prpy.linalg.row_blocks import by_rows
from prpy.transform.affine import coefficients
from prpy.transform.distances_kernels import check_square
from prpy.transform.manifold.stress import (
    INITS,
    check_size,
    initial_embedding,
    minimise_stress,
    work_blocks,
)

_POINT_MAX_ITER, _POINT_TOLERANCE = 1000, 1e-12  # for embedding a new object


@stored("mds_options", "q init maxiter etol itmap isratio")
@dataclass(frozen=True)
class Options:
    q: int = 0
    init: str = "cs"
    maxiter: int = 100
    etol: float = 1e-6
    itmap: str = "yes"
    isratio: bool = False


_CHECKS: dict[str, Check] = {
    "q": number(-2, 2, whole=True),
    "init": one_of(*INITS),
    "maxiter": number(1, whole=True),
    "etol": number(0, 0.1),
    "itmap": one_of("yes", "no"),
    "isratio": flag,
}
_NOT_OFFERED = {
    "optim": "the stress is always minimised by L-BFGS",
    "st": "nothing is printed, and the progress is in w.stress",
    "inspect": "nothing is plotted, and the progress is in w.stress",
}


def check_options(given: Any, name: str) -> Options:
    """The options in a dict."""
    if not isinstance(given, dict):
        refuse(name, "a dict, such as {'q': -1}", given)
    checked = {}
    for key, value in given.items():
        if key not in _NOT_OFFERED:
            checked[key] = _CHECKS[one_of(*_CHECKS)(key, "an option")](value, key)
        elif value != 0:
            raise PrpyError(f"there is no option {key!r}: {_NOT_OFFERED[key]}. Leave it out.")
    return Options(**checked)


def _check_signs(d: np.ndarray) -> None:
    if d.min() < 0:
        raise PrpyError(
            f"dissimilarities cannot be negative, but got {d.min():g}. For features, use sammonm."
        )


@stored("mds_layout", "y j stress q linear", shapes="y[K,C] j[_]<K")
@dataclass(frozen=True)
class Embedding:
    """The coordinates ``y`` of the training objects; those in ``j`` repeat an earlier one."""

    y: np.ndarray
    j: np.ndarray
    stress: np.ndarray
    q: int
    linear: np.ndarray | None  # maps new objects, if their stress is not minimised

    def apply(self, x: np.ndarray) -> np.ndarray:
        _check_signs(x)
        return by_rows(self._embedded, x)

    def _embedded(self, x: np.ndarray) -> np.ndarray:
        y, d = np.delete(self.y, self.j, axis=0), np.delete(x, self.j, axis=1)
        d = np.ascontiguousarray(d, np.float64)
        if self.linear is not None:
            return d @ self.linear
        # Start from the point that fits the squared distances best, which is a linear problem.
        inverse = np.linalg.pinv(y - y.mean(axis=0), 1e-6)
        points = np.einsum("ij,kj->ik", (y**2).sum(axis=1) - d**2, inverse, order="C") / 2
        columns, settings = np.ascontiguousarray(y.T), (self.q, _POINT_MAX_ITER, _POINT_TOLERANCE)
        new = np.flatnonzero(d.min(axis=1) > 0)

        def optimise(part: slice) -> None:
            block = points[new[part]]
            _compiled.manifold.stress.embed_points(block, columns, d[new[part]], *settings)
            points[new[part]] = block

        run_all(optimise, work_blocks(len(new), 16 * len(y)))
        return np.where(d.min(axis=1, keepdims=True) > 0, points, y[d.argmin(axis=1)])


@trainable(name="MDS", outputs=("j", "stress"), takes="dissimilarities", index_outputs=("j",))
def mds(
    d: Dataset,
    y: Any = 2,
    options: Annotated[Any, check_options] | None = None,
    *,
    rng: Seed | None = None,
) -> Embedding:
    """Metric multidimensional scaling (MDS): an embedding whose distances match dissimilarities.

    It minimises the stress ``sum(D**q * (D - distance)**2) / sum(D**(q + 2))`` over all pairs, by
    L-BFGS. D is the square matrix ``d``, of at most 10,000 objects, averaged with its transpose.
    The mapping takes the dissimilarities of new objects to those same objects. Memory and the time
    of a step are quadratic in the number of objects.

    Parameters
    ----------
    y : int or (M, K) matrix, default 2
        The number of dimensions, or the embedding to start from.
    options : dict, optional
        'q' is a whole number from -2 to 2, default 0; -1 gives Sammon's stress. 'init' is the
        start: classical scaling 'cs' (default), the principal components 'kl' or most varied
        columns 'maxv' of D, a uniform 'randp' or normal 'randnp' random projection of D, or random
        points 'randv'. The search ends after 'maxiter' steps (100), or at one that lowers the
        stress by less than the fraction 'etol' (1e-6). 'itmap' is 'yes' (default) to minimise the
        stress of each new object, or 'no' for a linear map. 'isratio' frees the scale of the
        embedding, which leaves the optimum as it is.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With the embedding ``y``, the ``stress`` after each step, and the indices ``j`` of repeated
        objects, which count once.

    See Also
    --------
    mds_cs, sammonm, tsnem : By eigenvectors; from features; keeps neighbours together.

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 14.8.

    Examples
    --------
    >>> d = np.array([[0, 3, 4], [3, 0, 5], [4, 5, 0]])
    >>> np.sqrt(distm(+(d * mds(d)))).round(6)
    array([[0., 3., 4.],
           [3., 0., 5.],
           [4., 5., 0.]])
    """
    check_square(d)
    check_size(len(d))
    _check_signs(d.data)
    options, matrix = options or Options(), np.add(d.data, d.data.T, dtype=np.float64) / 2
    np.fill_diagonal(matrix, 0)
    # Objects that are linked by dissimilarities of 0 count as one.
    kept, copies = np.unique(find_roots((matrix == 0).argmax(axis=1)), return_inverse=True)
    matrix = matrix[np.ix_(kept, kept)] if len(kept) < len(d) else matrix
    if np.ndim(y) == 0:
        k = number(1, whole=True)(y, "y")
        check_distinct_count(len(kept), k)
        start = initial_embedding(matrix, k, options.init, random_source(rng))
    else:
        start = coefficients(as_matrix(by_object(y, d, "y"), copy=False), "y")
        if len(start) != len(d) or not np.ptp(start, axis=0).any():
            refuse("y", f"a number, or points for the {len(d)} objects that are not all equal", y)
        check_distinct_count(len(kept), start.shape[1])
        start = start[kept]
    embedding, stress = minimise_stress(matrix, start, options.q, options.maxiter, options.etol)
    embedding -= embedding[copies].mean(axis=0)
    linear = np.linalg.lstsq(matrix, embedding, rcond=None)[0] if options.itmap == "no" else None
    repeats = np.delete(np.arange(len(d)), kept)
    return Embedding(embedding[copies], repeats, stress, options.q, linear)


def check_distinct_count(count: int, k: int) -> None:
    """Refuse too few objects to span ``k`` dimensions."""
    if count <= k:
        raise PrpyError(
            f"an embedding in {counted(k, 'dimension')} needs {k + 1} distinct objects, but the "
            f"data has {count}. Ask for fewer dimensions."
        )
