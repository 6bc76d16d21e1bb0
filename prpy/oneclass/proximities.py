"""The proximities of dd_tools: most are ``proxm``'s, under partly other names and conventions."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import as_vector
from prpy.core.categories import is_categorical
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed, trainable
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import Features
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.parameters import accepts, one_of, positive, refuse
from prpy.core.random import Seed, random_source
from prpy.core.routine import Step
from prpy.core.stored import stored
from prpy.svm.kernels import PairwiseKernel
from prpy.transform.distances_kernels import Proximities, distm, proxm

_LETTERS = {
    "linear": "l",
    "polynomial": "p",
    "homogeneous": "h",
    "exponential": "e",
    "radial_basis": "r",
    "sigmoid": "s",
    "distance": "d",
    "negdistance": "n",
    "minkowski": "m",
    "city-block": "c",
    "cityblock": "c",
    "gower": "g",
}
_spelling = one_of(*_LETTERS, *dict.fromkeys(_LETTERS.values()))


@accepts(_spelling)
def check_type(value: Any, name: str) -> str:
    """The letter of a type of proximity."""
    given: str = _spelling(value, name)
    return _LETTERS.get(given, given)


@accepts(float, np.ndarray)
def check_parameter(value: Any, name: str) -> float | tuple[float, ...]:
    """One number, or the sigmoid's two."""
    numbers = as_vector(value, name)
    if numbers.dtype.kind not in "iuf" or len(numbers) not in (1, 2) or np.isnan(numbers).any():
        refuse(name, "a number, or for the sigmoid a scale and an offset", value)
    return float(numbers[0]) if len(numbers) == 1 else tuple(numbers.astype(float).tolist())


KernelType = Annotated[str, check_type]
KernelParameter = Annotated[float | tuple[float, float], check_parameter]


def proxm_step(type: str, p: float) -> Mapping:
    """``proxm(type, p)`` for checked values; to check them again would slow a small SVDD."""
    return Step(proxm, {"type": type, "p": p}, full_output=False)


def _proximities(x: np.ndarray, y: np.ndarray, type: str, p: float = 1) -> np.ndarray:
    return Proximities.of(y, type, p, None, NO_NAMES).apply(x)


@stored(
    "dd_proximities",
    "objects kernel p offset ranges",
    shapes="objects[C,K] p[] offset[] ranges[K]",
    holds=lambda k: k.kernel in _LETTERS.values() and (k.kernel == "g") == (k.ranges is not None),
)
@dataclass(frozen=True)
class DDKernel(PairwiseKernel):
    """The proximity to each of some ``objects``; ``kernel`` is the letter of its type.

    ``offset`` is the sigmoid's. ``ranges`` are Gower's, with 0 for a nominal feature.
    """

    p: float = 1.0
    offset: float = 0.0
    ranges: np.ndarray | None = None

    def __call__(self, x: np.ndarray) -> np.ndarray:
        y = self.objects
        if self.ranges is not None:
            return 1 - self._gower_distances(x, self.ranges) / x.shape[1]
        if self.kernel == "n":
            return -_proximities(x, y, "d", self.p)
        if self.offset:  # the product of one more feature
            x, y = np.c_[x, np.ones(len(x))], np.c_[y, np.full(len(y), self.p * self.offset)]
        return _proximities(x, y, *self._in_proxm())

    def apply(self, x: np.ndarray) -> np.ndarray:
        return self(x)

    def _gower_distances(self, x: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        y, scaled, total = self.objects, ranges > 0, np.zeros((len(x), len(self.objects)))
        if scaled.any():
            total += _proximities(x[:, scaled] / ranges[scaled], y[:, scaled] / ranges[scaled], "c")
        if not scaled.all():
            total += _proximities(x[:, ~scaled], y[:, ~scaled], "n")
        return total

    def _in_proxm(self) -> tuple[str, float]:
        is_linear = self.kernel == "l" or (self.kernel == "p" and self.p == 1)
        return ("h", 1.0) if is_linear else (self.kernel, self.p)

    def for_solver(self) -> "Mapping | DDKernel":
        """The equal ``proxm`` if the SVM solver has quick ways for that, or else this kernel."""
        type, p = self._in_proxm()
        return proxm_step(type, p) if type == "r" or (type in "ph" and p % 1 == 0) else self


def _ranges(a: Dataset) -> np.ndarray:
    ranges = np.ptp(a.data, axis=0).astype(np.float64)
    for feature, domain in enumerate(a.featdom):
        if is_categorical(domain):
            ranges[feature] = 0
        elif domain is not None and np.isfinite(domain).all():
            ranges[feature] = np.ptp(domain)
    return ranges


def kernel_of(a: Dataset, type: str, p: float | tuple[float, ...], name: str = "p") -> DDKernel:
    """The proximities to the objects of ``a``. Errors call the parameter by this name."""
    scale, *offset = np.ravel(p).tolist()
    if offset and (type != "s" or not np.isfinite(offset[0])):
        refuse(name, "one number, or for the sigmoid two finite ones", p)
    if type not in "lcg" and not (type == "m" and scale == np.inf):
        positive(scale, name)
    objects, ranges = np.asarray(a.data, np.float64), _ranges(a) if type == "g" else None
    return DDKernel(objects, type, float(scale), float(sum(offset)), ranges)


@trainable(name="Proximity mapping")
def dd_proxm(
    a: Dataset,
    type: KernelType = "d",
    p: KernelParameter = 1,
    prototypes: Annotated[float, positive] | None = None,
    *,
    rng: Seed | None = None,
) -> DDKernel:
    """Map objects on their proximities to the objects of ``a``, with the types of dd_tools.

    Unlike in ``proxm``, all objects count whatever their labels, and the outputs have no names.

    Parameters
    ----------
    type : str, default 'd'
        The name or the letter of the proximity between x and y:

        ==============  ===  ===============================================
        'linear'        'l'  ``x @ y``
        'polynomial'    'p'  ``(x @ y + 1)**p``, but ``x @ y`` if p is 1
        'homogeneous'   'h'  ``(x @ y)**p``
        'exponential'   'e'  ``exp(-|x - y| / p)``
        'radial_basis'  'r'  ``exp(-|x - y|**2 / p**2)``
        'sigmoid'       's'  ``1 / (1 + exp(-x @ y / p[0] - p[1]))``
        'distance'      'd'  ``|x - y|**p``
        'negdistance'   'n'  ``-|x - y|**p``
        'minkowski'     'm'  ``sum(abs(x - y)**p)**(1 / p)``
        'city-block'    'c'  ``sum(abs(x - y))``
        'gower'         'g'  ``1 - mean(abs(x - y) / range)``
        ==============  ===  ===============================================

        For Gower's similarity a feature's range is that of its domain, or else of the prototypes.
        One that is categorical or constant counts 0 if x and y are equal in it, and otherwise 1.
    p : float above 0, default 1
        The sigmoid takes an offset as a second number, by default 0.
    prototypes : number, optional
        Take so many objects of ``a`` at random; below 1, this fraction of them, rounded up.
    rng : int or Generator, optional

    See Also
    --------
    proxm, sqeucldistm, ksvdd, lpdd, setfeatdom

    References
    ----------
    Gower, A general coefficient of similarity and some of its properties, Biometrics 27, 1971.

    Examples
    --------
    >>> w = dd_proxm(np.array([[0, 0], [4, 2]]), "gower")
    >>> +([1, 0] * w)
    array([[0.875, 0.125]])
    """
    if prototypes is not None:
        count = int(prototypes) if prototypes >= 1 else ceil(prototypes * len(a))
        if count > len(a):
            raise PrpyError(
                f"{count} prototypes cannot be drawn from {counted(len(a), 'object')}. Take fewer."
            )
        a = a[random_source(rng).permutation(len(a))[:count]]
    return kernel_of(a, type, p)


@fixed(blockwise=True)
def sqeucldistm(a: Dataset, b: Features) -> Dataset:
    """The squared Euclidean distance ``sum((x - y)**2)`` from each x in ``a`` to each y in ``b``.

    This is dd_tools' name for ``distm(a, b)``.

    Parameters
    ----------
    b : Dataset or matrix

    See Also
    --------
    distm, dd_proxm

    Examples
    --------
    >>> sqeucldistm(np.array([[0, 0], [3, 4]]), np.array([[3, 0]]))
    array([[ 9.],
           [16.]])
    """
    distances: Dataset = distm.function(a, b)
    return distances
