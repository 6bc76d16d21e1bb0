"""Making a dissimilarity matrix symmetric, scaling it, and turning it into similarities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from prpy.core.chains import left_out
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed, trainable
from prpy.core.errors import PrpyError, described
from prpy.core.inputs import columns_as_rows, distances
from prpy.core.mapping import Mapping
from prpy.core.parameters import positive
from prpy.core.routine import Step
from prpy.core.stored import stored
from prpy.data.prototypes import check_square_shape, own_rows
from prpy.dissimilarity.options import any_case
from prpy.transform.manifold.stress import inner_products

_SYMMETRIC: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "average": lambda x: (x + x.T) / 2,
    "min": lambda x: np.minimum(x, x.T),
    "max": lambda x: np.maximum(x, x.T),
    "lower": lambda x: np.tril(x) + np.tril(x, -1).T,
    "upper": lambda x: np.triu(x) + np.triu(x, 1).T,
}


def square_proximities(d: Dataset) -> Dataset:
    """A square matrix that may hold similarities too, with named columns in the rows' order."""
    check_square_shape(d)
    return columns_as_rows(d)


class SymmetricParts(NamedTuple):
    symmetric: Dataset
    antisymmetric: Dataset


@fixed(when_trained=left_out, keeps_features=True)
def makesym(d: Dataset, proc: Annotated[str, any_case(*_SYMMETRIC)] = "average") -> SymmetricParts:
    """Make a square matrix symmetric. In a chain it acts on the training set only.

    Parameters
    ----------
    proc : {'average', 'min', 'max', 'lower', 'upper'}
        How ``d[i, j]`` and ``d[j, i]`` are joined, or which triangle is mirrored.

    Returns
    -------
    Dataset or ndarray, as ``d``
        With ``full_output``, also ``(d - d.T) / 2``.

    See Also
    --------
    issym, asymmetry, makemetric

    Examples
    --------
    >>> makesym(np.array([[0, 1], [3, 0]]))
    array([[0., 2.],
           [2., 0.]])
    """
    d = square_proximities(d)
    x = d.data
    return SymmetricParts(d.with_results(_SYMMETRIC[proc](x)), d.with_results((x - x.T) / 2))


@stored("dissimilarity_scale", "scale", holds=lambda x: 0 < x.scale < np.inf)
@dataclass(frozen=True)
class DissimilarityScale:
    """One divisor for all dissimilarities."""

    scale: float

    takes_prototypes = True

    def apply(self, x: np.ndarray) -> np.ndarray:
        return x / self.scale


@trainable(name="Disnorm", takes="distances", keeps_features=True)
def disnorm(
    d: Dataset, opt: Annotated[str, any_case("mean", "max")] = "mean"
) -> DissimilarityScale:
    """Divide dissimilarities by one number, so that the mean or the largest in ``d`` becomes 1.

    Parameters
    ----------
    opt : {'mean', 'max'}
        The mean does not count the dissimilarities of objects to themselves.

    Returns
    -------
    Mapping
        With the divisor in ``scale``.

    See Also
    --------
    dissimt, scalem

    Examples
    --------
    >>> w = disnorm(np.array([[0, 4], [4, 0]]))
    >>> +([1, 6] * w)
    array([[0.25, 1.5 ]])
    """
    x = distances(d).data
    if not x.any():
        raise PrpyError("all dissimilarities are 0, so they have no scale. Check the data.")
    if opt == "max":
        return DissimilarityScale(float(x.max()))
    count = x.size - np.count_nonzero(own_rows(d) >= 0)
    return DissimilarityScale(float(x.sum(dtype=np.float64) / max(count, 1)))


def _complement(x: np.ndarray) -> np.ndarray:
    if x.min() < 0 or x.max() > 1:
        raise PrpyError(
            f"1 - d needs values from 0 to 1, but they run from {x.min():g} to {x.max():g}. "
            "Scale them first, as disnorm('max') does."
        )
    return 1 - x


def _induced_distances(s: np.ndarray) -> np.ndarray:
    squared = s.diagonal() + s.diagonal()[:, None] - (s + s.T)
    return np.sqrt(squared.clip(0))


# With each formula of the values x and the parameter p, its names.
_FORMULAS: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    "i identity": lambda x, p: x,
    "scale": lambda x, p: x / p,
    "neg negative": lambda x, p: -x,
    "neg2 negative2": lambda x, p: -(x**2),
    "rev reverse": lambda x, p: 1 / (p + x),
    "rev2 reverse2": lambda x, p: 1 / (p**2 + x**2),
    "d2s s2d": lambda x, p: _complement(x),
    "d2ssq s2dsq": lambda x, p: np.sqrt(_complement(x)),
    "pow power": lambda x, p: x**p,
    "exp exponent": lambda x, p: np.exp(-x / p),
    "exp2 exponent2": lambda x, p: np.exp(-((x / p) ** 2)),
    "gauss": lambda x, p: np.exp(-((x / p) ** 2) / 2),
    "log logarithm": lambda x, p: np.log(x / p),
    "nlog neglog": lambda x, p: np.log(p) - np.log1p(x),
    "nlog2 neglog2": lambda x, p: 2 * np.log(p) - np.log1p(x**2),
    "sigm sigmoid": lambda x, p: np.tanh(x / p / 2),
    "sigm2 sigmoid2": lambda x, p: np.tanh((x / p) ** 2 / 2),
    "dis2sim": lambda x, p: inner_products(x),
    "sim2dis": lambda x, p: _induced_distances(x),
}
_BY_NAME = {name: formula for names, formula in _FORMULAS.items() for name in names.split()}


def _is_elementwise(type: str = "pow", **_: float) -> bool:
    return type not in ("dis2sim", "sim2dis")


def _if_elementwise(step: Step, d: Dataset) -> Mapping:
    if not _is_elementwise(**step.parameters):
        raise PrpyError(
            f"{step.parameters['type']!r} needs all pairs of objects, so it cannot map new ones. "
            "Apply it to the whole matrix first, or embed the objects with pe_em."
        )
    return step


@fixed(per_object=_is_elementwise, when_trained=_if_elementwise, keeps_features=True)
def dissimt(
    d: Dataset,
    type: Annotated[str, any_case(*_BY_NAME)] = "pow",
    par: Annotated[float, positive] = 1,
) -> Dataset:
    """Transform dissimilarities, or turn them into similarities and back.

    Parameters
    ----------
    type : str, default 'pow'
        With p for ``par``:

        ====================  ===========================================================
        'i', 'identity'       ``d``
        'scale'               ``d / p``
        'pow', 'power'        ``d**p``
        'log', 'logarithm'    ``log(d / p)``
        'sigm', 'sigmoid'     ``2 / (1 + exp(-d / p)) - 1``
        'sigm2', 'sigmoid2'   ``2 / (1 + exp(-d**2 / p**2)) - 1``
        'neg', 'negative'     ``-d``
        'neg2', 'negative2'   ``-d**2``
        'rev', 'reverse'      ``1 / (p + d)``
        'rev2', 'reverse2'    ``1 / (p**2 + d**2)``
        'exp', 'exponent'     ``exp(-d / p)``
        'exp2', 'exponent2'   ``exp(-d**2 / p**2)``
        'gauss'               ``exp(-d**2 / (2 * p**2))``
        'nlog', 'neglog'      ``-log((d + 1) / p)``
        'nlog2', 'neglog2'    ``-log((d**2 + 1) / p**2)``
        'd2s', 's2d'          ``1 - d``, for d from 0 to 1
        'd2ssq', 's2dsq'      ``sqrt(1 - d)``, for d from 0 to 1
        'dis2sim'             ``-d**2 / 2``, with rows and columns centred
        'sim2dis'             ``sqrt(d[i, i] + d[j, j] - d[i, j] - d[j, i])``, or else 0
        ====================  ===========================================================

        The last two take a square matrix.
    par : float above 0, default 1

    See Also
    --------
    disnorm, makesym, proxm

    Examples
    --------
    >>> dissimt(np.array([[0, 1, 3]]), "rev")
    array([[1.  , 0.5 , 0.25]])
    """
    d = d if _is_elementwise(type) else square_proximities(d)
    with np.errstate(all="ignore"):
        result = _BY_NAME[type](d.data, par)
    if (undefined := np.isnan(result)).any():
        raise PrpyError(
            f"{type!r} is undefined for {described(d.data[undefined][0])}. "
            "Give it values of 0 or more."
        )
    return d.with_results(result)
