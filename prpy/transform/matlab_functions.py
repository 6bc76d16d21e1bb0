"""Functions by name, with MATLAB's meaning where NumPy gives the name another."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import Any

import numpy as np

from prpy.core.arrays import is_skipped
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.values import as_doubles, refuse_complex

Function = Callable[..., np.ndarray]

# In MATLAB or PRTools these have other arguments, axes, indices or types than in NumPy.
_REFUSED = """
    append argmax argmin argsort corrcoef cross delete diag dot empty extract eye
    full gradient histogram insert int8 int16 int32 int64 iscomplex isreal isscalar kron linspace
    logspace meshgrid ones pad partition poly polyder polyfit polyint polyval quantile reshape
    resize roots size split squeeze stack trace trapz uint8 uint16 uint32 uint64 unique unwrap
    vander zeros
""".split()  # noqa: SIM905


def _whole_number(value: Any, name: str, minimum: int) -> int:
    if not isinstance(value, Real) or value % 1 or value < minimum:
        raise UsageError(
            f"{name} must be a whole number from {minimum}, as in MATLAB, but got "
            f"{described(value)}. For NumPy's arguments, pass NumPy's function without quotes."
        )
    return int(float(value))


def _axis(x: np.ndarray, dim: Any) -> int:
    """The axis of a dimension that counts from 1; by default the first that is longer than 1."""
    if is_skipped(dim):
        return int(np.argmax(np.array(x.shape) != 1))
    if (axis := _whole_number(dim, "the dimension", 1) - 1) >= x.ndim:
        raise PrpyError(f"the data has no dimension {dim}. Columns are 1, and rows 2.")
    return axis


def _along(function: Function, x: np.ndarray, dim: Any = None) -> np.ndarray:
    return function(x, axis=_axis(x, dim))


def _reduced(function: Function, x: np.ndarray, dim: Any = None) -> np.ndarray:
    axes = None if isinstance(dim, str) and dim == "all" else _axis(x, dim)
    return function(x, axis=axes, keepdims=True)


def _variance(function: Function, x: np.ndarray, w: Any = None, dim: Any = None) -> np.ndarray:
    if not is_skipped(w) and (not isinstance(w, Real) or w not in (0, 1)):
        raise UsageError(
            f"got the weights {described(w)}. Pass 0 to divide by n - 1, or 1 to divide by n."
        )
    biased = _reduced(function, x, dim)
    if w == 1:
        return biased
    count = _reduced(np.sum, ~np.isnan(x), dim)
    return biased * count / np.maximum(count - 1, 1)


def _std(function: Function, x: np.ndarray, w: Any = None, dim: Any = None) -> np.ndarray:
    return np.sqrt(_variance(function, x, w, dim))


def _max_or_min(
    function: np.ufunc, x: np.ndarray, other: Any = None, dim: Any = None
) -> np.ndarray:
    if is_skipped(other):
        return _reduced(function.reduce, x, dim)
    if not is_skipped(dim):
        raise UsageError("got both a second matrix and a dimension. Put [] before the dimension.")
    return function(x, np.asarray(other))


def _sort(x: np.ndarray, dim: Any = None, direction: Any = "ascend") -> np.ndarray:
    if isinstance(dim, str):
        dim, direction = None, dim
    if direction not in ("ascend", "descend"):
        raise UsageError(f"got the direction {described(direction)}. Pass 'ascend' or 'descend'.")
    axis = _axis(x, dim)
    return np.sort(x, axis) if direction == "ascend" else np.flip(np.sort(x, axis), axis)


def _diff(x: np.ndarray, n: Any = None, dim: Any = None) -> np.ndarray:
    for _ in range(1 if is_skipped(n) else _whole_number(n, "the order", 1)):
        x = _along(np.diff, x, dim)
    return x


def _histc(x: np.ndarray, edges: Any) -> np.ndarray:
    """Counts from each edge up to the next; the last counts the values on the last edge."""
    edges = np.ravel(edges)

    def counts(values: np.ndarray) -> np.ndarray:
        bins = np.searchsorted(edges, values[values <= edges[-1]], "right")
        return np.bincount(bins, minlength=len(edges) + 1)[1:].astype(np.float64)

    if not len(edges) or np.any(np.diff(edges) < 0):
        raise PrpyError(f"the edges must be in rising order, but got {described(edges.tolist())}.")
    return np.apply_along_axis(counts, _axis(x, None), x)


def _round(x: np.ndarray, digits: Any = 0) -> np.ndarray:
    scale = 10.0 ** _whole_number(digits, "the number of digits", -308)
    fraction, whole = np.modf(x * scale)
    return (whole + np.trunc(2 * fraction)) / scale  # halves go away from 0


def _mod(x: np.ndarray, divisor: Any) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.where(np.equal(divisor, 0), x, np.mod(x, divisor))


def _fourier(name: str, x: np.ndarray) -> np.ndarray:
    from scipy import fft

    return np.asarray(getattr(fft, name)(x, axes=(-2, -1)))


# These take complex numbers, and treat the images of a stack one by one.
COMPLEX_FUNCTIONS: dict[str, Function] = {
    **{name: partial(_fourier, name) for name in ("fft2", "ifft2", "fftshift", "ifftshift")},
    "angle": lambda x: np.angle(x),  # MATLAB's has no degrees
    "conj": lambda x: np.conj(x),
    "imag": np.imag,
    "real": np.real,
}


def _cov(x: np.ndarray) -> np.ndarray:
    objects = x.T if len(x) == 1 else x
    return np.atleast_2d(np.cov(objects, rowvar=False))


@dataclass(frozen=True, repr=False)
class MatlabFunction:
    """A function of a matrix, with MATLAB's further arguments. A vector is taken as a row."""

    name: str
    function: Function

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    def __call__(self, x: Any, *pars: Any) -> np.ndarray:
        try:
            self._signature.bind(x, *pars)
        except TypeError:
            raise UsageError(
                f"'{self.name}' cannot take the arguments {described(list(pars))} here. "
                "Pass a function of your own."
            ) from None
        matrix = np.array(as_doubles(x), ndmin=2)
        if self.name not in COMPLEX_FUNCTIONS:
            refuse_complex(matrix)
        result = self.function(matrix, *pars)
        return result[0] if np.ndim(x) == 1 and len(result) == 1 else result

    def __reduce__(self) -> Any:
        return function_named, (self.name,)

    def __repr__(self) -> str:
        return repr(self.name)


_REDUCTIONS = "all any mean median prod sum nanmean nanmedian nansum".split()  # noqa: SIM905
_FUNCTIONS: dict[str, Function] = {
    **{name: partial(_reduced, getattr(np, name)) for name in _REDUCTIONS},
    **{name: partial(_along, getattr(np, name)) for name in ("cumprod", "cumsum", "flip")},
    **dict.fromkeys(["max", "nanmax"], partial(_max_or_min, np.fmax)),
    **dict.fromkeys(["min", "nanmin"], partial(_max_or_min, np.fmin)),
    "var": partial(_variance, np.var),
    "nanvar": partial(_variance, np.nanvar),
    "std": partial(_std, np.var),
    "nanstd": partial(_std, np.nanvar),
    "sort": _sort,
    "diff": _diff,
    "histc": _histc,
    "round": _round,
    "mod": _mod,
    "cov": _cov,
    **COMPLEX_FUNCTIONS,
    # These differ only in that a vector is a row.
    "fliplr": np.fliplr,
    "flipud": np.flipud,
    "rot90": np.rot90,
    "tril": np.tril,
    "triu": np.triu,
}
MATLAB_FUNCTIONS = {name: MatlabFunction(name, one) for name, one in _FUNCTIONS.items()}


def function_named(name: str) -> Any:
    """MATLAB's function of this name, or NumPy's if that is the same or the only one, or None."""
    if name in _REFUSED:
        raise UsageError(
            f"'{name}' does not mean the same in MATLAB as in NumPy. Pass the function itself, "
            f"without quotes: np.{name} has NumPy's meaning."
        )
    return MATLAB_FUNCTIONS.get(name) or getattr(np, "negative" if name == "uminus" else name, None)
