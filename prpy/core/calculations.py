"""Arithmetic on mappings, which is arithmetic on their outputs: ``2 * w`` and ``w1 + w2``."""

from typing import Any

import numpy as np

from prpy.core.arithmetic import as_operand
from prpy.core.arrays import as_vector, frozen
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, UsageError, counted, described, on_behalf_of
from prpy.core.mapping import Mapping, after_training, kind_of_whole
from prpy.core.ufuncs import UFUNCS
from prpy.core.values import LogValues

_ON_LOGARITHMS = {"+": np.logaddexp, "*": np.add, "/": np.subtract}


def _operand(value: Any) -> Mapping | float | np.ndarray:
    if isinstance(value, Mapping):
        return value
    is_row = isinstance(value, np.ndarray) and value.shape[:-1] in ((), (1,))
    is_list = isinstance(value, list | tuple) and all(map(np.isscalar, value))
    if is_row or is_list or np.isscalar(value):
        numbers = as_vector(value, "the operand")
        if numbers.dtype.kind in "biuf" and len(numbers):
            return float(numbers[0]) if len(numbers) == 1 else frozen(numbers.astype(np.float64))
    raise UsageError(
        "arithmetic on a mapping takes a number, one for each output, or another mapping, but got "
        f"{described(value)}. Apply the mapping first: b * w + x."
    )


def _logarithm(value: Any) -> Any:
    """That of outputs which are kept as logarithms, or of positive numbers; otherwise None."""
    if isinstance(value, Dataset):
        return value.values.log if isinstance(value.values, LogValues) else None
    return np.log(value) if np.all(value > 0) else None


def _on_logarithms(left: Any, symbol: str, right: Any) -> np.ndarray | None:
    """The logarithm of the result, if that can be had without leaving the logarithms."""
    if not any(isinstance(getattr(x, "values", None), LogValues) for x in (left, right)):
        return None
    first, second = _logarithm(left), _logarithm(right)
    if first is None or second is None:
        return None
    if symbol == "**":
        return None if isinstance(right, Dataset) else first * right
    return _ON_LOGARITHMS[symbol](first, second) if symbol in _ON_LOGARITHMS else None


def _spelled(numbers: float | np.ndarray) -> str:
    return f"{numbers:g}" if isinstance(numbers, float) else described(numbers.tolist())


class Calculation(Mapping):
    """``left symbol right`` on the outputs of two mappings, or of one and some numbers."""

    def __init__(self, left: Any, symbol: str, right: Any) -> None:
        self.left, self.symbol, self.right = _operand(left), symbol, _operand(right)
        parts = +self
        self.kind = kind_of_whole(parts)
        self.name = self._written(lambda part: part.name)
        for size, noun in (("size_in", "inputs"), ("size_out", "outputs")):
            if len(sizes := {getattr(part, size) for part in parts} - {0}) > 1:
                raise PrpyError(
                    f"the mappings in {self.name} have different numbers of {noun}: "
                    f"{sorted(sizes)}. To put them side by side, use stacked or parallel."
                )
            setattr(self, size, max(sizes, default=0))
        self.labels, self.labels_in = parts[0].labels, parts[0].labels_in
        self._check_width(self.size_out)

    def _check_width(self, outputs: int) -> None:
        for operand in (self.left, self.right):
            if isinstance(operand, np.ndarray) and outputs not in (0, len(operand)):
                raise PrpyError(
                    f"got {len(operand)} numbers for {counted(outputs, 'output')}. "
                    "Give one to each output, or one for all."
                )

    def _map(self, data: Any) -> Any:
        if self.kind == "untrained":
            return self._learned(data)
        data, operands = self._aligned(data), (self.left, self.right)
        left, right = (
            operand.__rmul__(data) if isinstance(operand, Mapping) else operand
            for operand in operands
        )
        with on_behalf_of(self.name):
            return self._of(left, right)

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return any(part.learns for part in +self)

    def _learned(self, data: Any) -> Mapping:
        data, operands = self._aligned(data), (self.left, self.right)
        left, right = (after_training(data, x) if isinstance(x, Mapping) else x for x in operands)
        return Calculation(left, self.symbol, right).annotated_as(self)._with_feature_names(data)

    def _of(self, left: Any, right: Any) -> Any:
        if isinstance(left, Dataset) and isinstance(right, Dataset):
            right = left._aligned(right)
            if left.classified and right.classified and {*left.featlab} != {*right.featlab}:
                raise PrpyError("the classifiers know different classes. Train them on the same.")
        outputs = left if isinstance(self.left, Mapping) else right
        self._check_width((getattr(outputs, "shape", ()) or (1,))[-1])
        datasets = [x for x in (left, right) if isinstance(x, Dataset)]
        if not datasets:
            return self._computed(left, right)
        if (log := _on_logarithms(left, self.symbol, right)) is not None:
            return datasets[0].with_results(LogValues(log))  # densities that underflow still decide
        return datasets[0].with_results(self._computed(left, right))

    def _computed(self, left: Any, right: Any) -> Any:
        try:
            return UFUNCS[self.symbol](as_operand(left), as_operand(right))
        except ValueError:
            raise PrpyError(
                f"the outputs are {described(left)} and {described(right)}, which do not match. "
                "To put them side by side, use stacked."
            ) from None

    def __pos__(self) -> tuple[Mapping, ...]:
        return tuple(operand for operand in (self.left, self.right) if isinstance(operand, Mapping))

    def _written(self, text_of: Any) -> str:
        left, right = (
            text_of(operand) if isinstance(operand, Mapping) else _spelled(operand)
            for operand in (self.left, self.right)
        )
        return f"({left} {self.symbol} {right})"

    def _expression(self) -> str:
        return self._written(lambda part: part._expression())
