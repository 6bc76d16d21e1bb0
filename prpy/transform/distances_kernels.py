"""Pairwise distances and kernels: Euclidean, Minkowski, cosine, polynomial, RBF and others."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from prpy import _compiled
from prpy.core.alignment import by_feature
from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset, align_features
from prpy.core.decorators import fixed, trainable
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import Features, columns_as_rows
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.parameters import Aligned, Number, accepts, one_of, refuse
from prpy.core.routine import Step
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.core.stored import stored
from prpy.core.values import Values

_MAX_ENTRIES = 2**31  # 16 GiB
_MIN_BLAS_ROWS = 256
_LETTERS = {
    "polynomial": "p",
    "homogeneous": "h",
    "exponential": "e",
    "radial_basis": "r",
    "sigmoid": "s",
    "distance": "d",
    "minkowski": "m",
    "city-block": "c",
    "cosine": "o",
    "ndiff": "n",
    "hellinger": "g",
}


def _check_matrix_size(rows: int, columns: int) -> None:
    if rows * columns > _MAX_ENTRIES:
        raise PrpyError(
            f"a {rows} x {columns} matrix would take {rows * columns / 2**27:.0f} GiB, and the "
            "limit is 16. Work in blocks of rows, or use knnc or a cluster routine on the features."
        )


def check_square(d: Dataset) -> None:
    """Refuse data that cannot be the distances between its own objects."""
    if d.shape[0] != d.shape[1]:
        raise PrpyError(
            f"it takes a square matrix of distances, but got {d.shape[0]} x {d.shape[1]}. "
            "Compute them first: a * proxm(a)."
        )
    if columns_as_rows(d) is not d:
        raise PrpyError(
            "the columns are the objects of the index in another order. Pass frame[frame.index]."
        )


def _to_training_set(step: Step, a: Dataset) -> Mapping:
    return step if "b" in step.parameters else distm(None, a)


@fixed(when_trained=_to_training_set, blockwise=lambda b=None: b is not None)
def distm(a: Dataset, b: Features | None = None) -> Dataset:
    """The squared Euclidean distance from each object of ``a`` to each object of ``b``.

    The differences themselves are squared, so equal objects are at 0 and data far from the
    origin loses no accuracy.

    Parameters
    ----------
    b : Dataset or matrix, default ``a``
        Before a classifier in a chain, the default is the set that the chain was trained on.

    Returns
    -------
    Dataset or ndarray, as ``a``
        M x N, with the labels of ``b`` as feature names. At most 2**31 entries.

    See Also
    --------
    proxm, distmaha

    Examples
    --------
    >>> distm(np.array([[0, 0], [3, 4]]))
    array([[ 0., 25.],
           [25.,  0.]])
    """
    b = a if b is None else b
    if a.shape[1] != b.shape[1]:
        raise PrpyError(
            f"the two sets have {a.shape[1]} and {b.shape[1]} features. "
            "Give them the same features, one object to a row; a single object is x[[i], :]."
        )
    _check_matrix_size(len(a), len(b))
    distances = _compiled.distances.pairwise.squared_distances(
        a.data, align_features(b, a.featlab).data
    )
    return a.with_values(Values(distances), b.labelling.labels if b.nlab.any() else NO_NAMES)


def _from_inner_products(products: np.ndarray, type: str, p: float) -> np.ndarray:
    if type == "s":
        return np.exp(-np.logaddexp(0, -products / p))
    if type == "o":
        return np.clip(1 - products, 0, 2)
    if type == "p":
        products += 1
    if p in (2, 3):  # far quicker than a general power
        return products * (products if p == 2 else products * products)
    return np.sign(products) * np.abs(products) ** p if p % 1 else products**p


def _fill_from_euclidean(
    x: np.ndarray, y: np.ndarray, type: str, p: float, out: np.ndarray
) -> None:
    root = type in "egm" or (type == "d" and p == 1)
    _compiled.distances.pairwise.summed_powers(x, y, 2, out, root)
    if type == "d" and p not in (1, 2):
        out **= p / 2
    elif type in "er":
        out /= -p if root else -p * p
        np.exp(out, out=out)


def _from_differences(x: np.ndarray, y: np.ndarray, type: str, p: float) -> np.ndarray:
    from scipy.spatial.distance import cdist

    if type == "n":
        return np.rint(cdist(x, y, "hamming") * x.shape[1])
    return cdist(x, y, "minkowski", p=p)


def _prepared(x: np.ndarray, type: str, weights: np.ndarray | None) -> np.ndarray:
    """The weighted objects; normalised for the cosine, and their square roots for Hellinger."""
    x = x.astype(np.float64, copy=False) if weights is None else x * weights
    if type == "o":
        norms = np.sqrt(np.einsum("ij,ij->i", x, x))[:, None]
        return x / np.where(norms > 0, norms, 1)
    if type == "g" and x.min() < 0:
        raise PrpyError(
            f"the Hellinger distance takes square roots, but the data holds {x.min():g}. "
            "Use it on histograms or other features that are never negative."
        )
    return np.sqrt(x) if type == "g" else x


@stored("proximities", "objects type p weights featlab", shapes="objects[C,K] weights[K?]")
@dataclass(frozen=True)
class Proximities:
    """The proximity to each of some ``objects``, which are weighted and prepared already."""

    objects: np.ndarray
    type: str
    p: float
    weights: np.ndarray | None
    featlab: np.ndarray

    @classmethod
    def of(
        cls, x: np.ndarray, type: str, p: float, weights: np.ndarray | None, featlab: np.ndarray
    ) -> Self:
        """The proximities to the objects ``x``."""
        if weights is not None and len(weights) != x.shape[1]:
            raise PrpyError(
                f"got {counted(len(weights), 'weight')} for {counted(x.shape[1], 'feature')}. "
                "Give one to each feature."
            )
        return cls(_prepared(x, type, weights), type, p, weights, featlab)

    def apply(self, x: np.ndarray) -> np.ndarray:
        _check_matrix_size(len(x), len(self.objects))
        y, out = self.objects, np.empty((len(x), len(self.objects)))
        power = {"c": 1, "m": self.p, "n": 0}.get(self.type, 2)  # of the differences

        def fill(rows: slice) -> None:
            block = _prepared(x[rows], self.type, self.weights)
            with np.errstate(over="ignore", under="ignore"):
                if self.type in "phso":
                    out[rows] = _from_inner_products(block @ y.T, self.type, self.p)
                elif power == 2:
                    _fill_from_euclidean(block, y, self.type, self.p, out[rows])
                elif power == 1:
                    _compiled.distances.pairwise.summed_powers(block, y, 1, out[rows])
                else:
                    out[rows] = _from_differences(block, y, self.type, self.p)

        if self.type in "phso":  # BLAS has its own threads, and wants taller blocks
            for rows in batch_slices(len(x), max(_MIN_BLAS_ROWS, 2**17 // max(y.shape))):
                fill(rows)
        else:
            run_all(fill, _compiled.distances.pairwise.row_blocks(len(x), max(y.shape)))
        return out


proximity_name = one_of(*(spelling for pair in _LETTERS.items() for spelling in pair))


@accepts(proximity_name)
def _check_type(value: Any, name: str) -> str:
    given: str = proximity_name(value, name)
    return _LETTERS.get(given, given)


ProximityType = Annotated[str, _check_type]


def _check_weights(value: Any, name: str) -> np.ndarray:
    weights = as_vector(value, name, np.float64)
    if not np.isfinite(weights).all():
        refuse(name, "finite numbers", value)
    return weights


@trainable(name="Proximity mapping")
def proxm(
    a: Dataset,
    type: ProximityType = "d",
    p: Number = 1,
    weights: Annotated[np.ndarray, Aligned(_check_weights, by_feature)] | None = None,
) -> Proximities:
    """Map objects on their proximities to the objects of ``a``: a kernel or distance matrix.

    If some objects of ``a`` are labelled, only those count, and their labels name the outputs.
    Time and memory grow as the number of new objects times the number in ``a``.

    Parameters
    ----------
    type : str, default 'd'
        The name or the letter of the proximity between x and y:

        ==============  ===  ===========================================
        'polynomial'    'p'  ``(x @ y + 1)**p``
        'homogeneous'   'h'  ``(x @ y)**p``
        'exponential'   'e'  ``exp(-|x - y| / p)``
        'radial_basis'  'r'  ``exp(-|x - y|**2 / p**2)``
        'sigmoid'       's'  ``1 / (1 + exp(-x @ y / p))``
        'distance'      'd'  ``|x - y|**p``
        'minkowski'     'm'  ``sum(abs(x - y)**p)**(1 / p)``
        'city-block'    'c'  ``sum(abs(x - y))``
        'cosine'        'o'  ``1 - x @ y / (|x| |y|)``; 1 if either is 0
        'ndiff'         'n'  ``sum(x != y)``
        'hellinger'     'g'  ``|sqrt(x) - sqrt(y)|``
        ==============  ===  ===========================================

        A fractional power of a negative number keeps the sign.
    p : float above 0, default 1
    weights : K numbers, optional
        Each feature is first multiplied by its weight.

    See Also
    --------
    distm, kernelm, svc

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 16.2.

    Examples
    --------
    >>> w = proxm(np.array([[0, 0], [3, 4]]), "d")
    >>> +([3, 0] * w)
    array([[3., 4.]])
    """
    if type not in "cong" and not (p > 0 and (p < np.inf or type == "m")):
        refuse("p", "a finite number above 0", p)
    if a.nlab.any() and not a.nlab.all():
        a = a[a.nlab > 0]
    names = a.labelling.labels if a.nlab.any() else NO_NAMES
    return Proximities.of(a.data, type, p, weights, names)
