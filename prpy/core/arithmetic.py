"""The operators of a dataset. Elementwise work keeps the labels."""

import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeVar, overload

import numpy as np

from prpy.core.arrays import refuse_slips
from prpy.core.errors import PrpyError, UsageError, described

if TYPE_CHECKING:
    from prpy.core.algebra import (
        FixedMapping,
        Number,
        TrainedMapping,
        UnknownList,
        UntrainedMapping,
    )

R = TypeVar("R")


def is_mapping(value: object) -> bool:
    """Whether this is a mapping; the modules below ``mapping`` cannot import the class."""
    return hasattr(type(value), "_map")


def are_mappings(value: object) -> bool:
    """Whether this is a list of mappings, or of such lists."""
    if not isinstance(value, list | tuple) or not value:
        return False
    return all(is_mapping(item) or are_mappings(item) for item in value)


def as_operand(value: Any) -> Any:
    """An operand as NumPy needs it. Truth values count as 0 and 1, as in MATLAB."""
    if is_mapping(value):
        raise UsageError(
            "data and a mapping cannot be combined by arithmetic. Apply the mapping, and mind that "
            "* binds more tightly than + and -: write (a + b) * w, or a * (w1 + w2)."
        )
    refuse_slips(value)
    if isinstance(value, int | float):
        return value
    array = np.asarray(value)
    return array.astype(np.float64) if array.dtype == bool else array


def _operator(function: np.ufunc, *, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def operate(self: "Arithmetic", other: Any) -> Any:
        operands = [as_operand(self), as_operand(self._aligned(other))]
        try:
            result = function(*(operands[::-1] if reflected else operands))
        except ValueError:
            raise PrpyError(
                f"cannot {function.__name__} {described(self)} and {described(other)}: "
                "the sizes do not match."
            ) from None
        except TypeError:
            return NotImplemented
        return self._elementwise(result, other)

    return operate


def _reduction(name: str) -> Callable[..., Any]:
    def reduce(self: "Arithmetic", *args: Any, **options: Any) -> Any:
        return getattr(np.asarray(self), name)(*args, **options)

    return reduce


class Arithmetic:
    """Mixed into Dataset. NumPy's functions reach it through ``__array_wrap__``."""

    __array_priority__ = 100.0
    __pandas_priority__ = 4500
    __hash__ = None  # type: ignore[assignment]

    @property
    def shape(self) -> tuple[int, int]:
        raise NotImplementedError

    def with_results(self, results: Any, *, new_features: bool = False) -> Self:
        raise NotImplementedError

    def _aligned(self, other: Any) -> Any:
        """The other operand. It goes by position, unless it is from pandas or both classify."""
        raise NotImplementedError

    def _by_feature(self, matrix: Any) -> Any:
        """The right side of a matrix product, with a row for each feature."""
        raise NotImplementedError

    def _elementwise(self, result: np.ndarray, *others: Any) -> Any:
        stays_complex = result.dtype.kind == "c" and any(
            isinstance(one, Arithmetic) and np.iscomplexobj(np.asarray(one))
            for one in (self, *others)
        )
        are_features = result.dtype.kind in "biuf" or stays_complex
        if result.ndim != 2 or len(result) != self.shape[0] or not are_features:
            return result
        return self.with_results(result)

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if context is None or context[0].signature:  # a reduction or a matrix product
            return result[()] if return_scalar else result
        return self._elementwise(result, *context[1])

    __add__, __radd__ = _operator(np.add), _operator(np.add, reflected=True)
    __sub__, __rsub__ = _operator(np.subtract), _operator(np.subtract, reflected=True)
    __truediv__, __rtruediv__ = _operator(np.divide), _operator(np.divide, reflected=True)
    __pow__, __rpow__ = _operator(np.power), _operator(np.power, reflected=True)
    __floordiv__, __mod__ = _operator(np.floor_divide), _operator(np.mod)
    __and__ = __rand__ = _operator(np.logical_and)
    __or__ = __ror__ = _operator(np.logical_or)
    __xor__ = __rxor__ = _operator(np.logical_xor)
    __lt__, __le__ = _operator(np.less), _operator(np.less_equal)
    __gt__, __ge__ = _operator(np.greater), _operator(np.greater_equal)
    __eq__, __ne__ = _operator(np.equal), _operator(np.not_equal)
    _times = _operator(np.multiply)

    # For a single mapping, type checkers go on to its __rmul__, as Python does.
    @overload
    def __mul__(self, other: "Number | np.ndarray") -> Self: ...
    @overload
    def __mul__(self, other: "UnknownList") -> list[Any]: ...
    @overload
    def __mul__(self, other: "Sequence[UntrainedMapping[R]]") -> "list[TrainedMapping[R]]": ...
    @overload
    def __mul__(self, other: "Sequence[TrainedMapping[R] | FixedMapping[R, Any]]") -> list[R]: ...
    @overload
    def __mul__(self, other: Sequence[object]) -> list[Any]: ...
    def __mul__(self, other: Any) -> Any:
        if is_mapping(other):
            return NotImplemented
        if are_mappings(other):
            return [self * mapping for mapping in other]
        if inspect.isfunction(other):
            name = other.__name__
            raise UsageError(f"{name} is a function, not a mapping. Write {name}(a).")
        return self._scaled(other, "a @ M")

    def __rmul__(self, other: Any) -> Any:
        if are_mappings(other):
            raise UsageError("the data goes on the left of the mappings: write a * [w1, w2].")
        return self._scaled(other, "M @ a")

    def _scaled(self, factor: Any, product: str) -> Any:
        if isinstance(factor, set):
            raise UsageError("MATLAB's {ldc, qdc} is a list in Python: write a * [ldc, qdc].")
        computed = hasattr(factor, "labelling")  # a dataset or a clustering, whatever its size
        if computed or np.size(as_operand(factor)) != 1:
            hint = " A routine that is given data computes at once: write distm(a, b)."
            raise UsageError(
                f"* multiplies a dataset by a number or a mapping, not by {described(factor)}. "
                f"Write {product} for the matrix product, or np.multiply(a, M) to multiply "
                f"elementwise.{hint if computed else ''}"
            )
        return self._times(factor)

    def __matmul__(self, other: Any) -> Self:
        matrix = as_operand(self._by_feature(other))
        if np.ndim(matrix) not in (1, 2) or len(matrix) != self.shape[1]:
            raise PrpyError(
                f"a @ M needs a row in M for each of the {self.shape[1]} features, "
                f"but M is {described(other)}."
            )
        product = as_operand(self) @ matrix.reshape(len(matrix), -1)
        return self.with_results(product, new_features=True)

    def __rmatmul__(self, other: Any) -> np.ndarray:
        return as_operand(other) @ as_operand(self)

    def __pos__(self) -> np.ndarray:
        return np.array(self)

    def __neg__(self) -> Any:
        return self._elementwise(-as_operand(self))

    def __abs__(self) -> Any:
        return self._elementwise(np.abs(as_operand(self)))

    def __invert__(self) -> Any:
        return self._elementwise(np.logical_not(np.asarray(self)))

    mean, std, var, sum, min, max = map(_reduction, ("mean", "std", "var", "sum", "min", "max"))

    def round(self, decimals: int = 0, out: None = None) -> Any:
        """Rounded values with the same labels, as ``np.round(a)``."""
        return self._elementwise(as_operand(self).round(decimals, out))

    def clip(self, min: Any = None, max: Any = None, out: None = None) -> Any:
        """Clipped values with the same labels, as ``np.clip(a, min, max)``."""
        return self._elementwise(as_operand(self).clip(min, max, out))

    def __int__(self) -> int:
        return int(float(self))

    def __float__(self) -> float:
        return float(np.asarray(self).item())

    def __bool__(self) -> NoReturn:
        raise UsageError(
            "a dataset is neither true nor false. Write a | b, a & b and ~a for elementwise "
            "logic, np.any(a) or np.all(a) for one answer, and len(a) > 0 to see if it has objects."
        )
