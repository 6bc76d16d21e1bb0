"""The numbers in a dataset.

Most are a plain matrix. A classifier's outputs can hold more than a matrix of floats does,
so that decisions survive underflow and cost no more than they must.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.errors import PrpyError

Index = np.ndarray | slice
# Beyond this, squared distances overflow.
LARGEST_VALUE = 1e150
_LARGEST_LOG = 700  # of a number that a float holds in full
_LEAST_ODDS = 1e-15  # log odds that still tell two posteriors apart


class Values:
    """A read-only matrix."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = frozen(array)
        self.shape: tuple[int, int] = (array.shape[0], array.shape[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Values, (self.array,)

    @cached_property
    def are_finite(self) -> bool:
        """Whether all are finite. Complex numbers are an error."""
        refuse_complex(self.array)
        low, high = self.array.min(initial=0), self.array.max(initial=0)
        return float(low) >= -LARGEST_VALUE and float(high) <= LARGEST_VALUE

    def check_for_parts(self) -> None:
        """Settle ``are_finite`` now, so that the many parts taken later need no pass each."""
        _ = self.are_finite

    def rearranged(self, array: np.ndarray) -> "Values":
        """Numbers that all occur among these, and so are finite if these were found to be."""
        part = Values(array)
        if vars(self).get("are_finite"):
            part.are_finite = True
        return part

    def winners(self) -> np.ndarray:
        """Per row the first column with the largest value."""
        return self.array.argmax(axis=1)

    def take(self, rows: Index, columns: Index) -> "Values":
        part = self.array[rows]
        if isinstance(columns, np.ndarray) and columns.dtype != bool and part.flags.c_contiguous:
            return self.rearranged(part.take(columns, axis=1))  # indexing would transpose twice
        return self.rearranged(np.ascontiguousarray(part[:, columns]))

    def normalised(self) -> "Values":
        """Scaled so that the absolute values of each row sum to 1."""
        totals = np.abs(self.array).sum(axis=1, keepdims=True)
        return Values(self.array / np.where(totals > 0, totals, 1))

    def widened(self, columns: np.ndarray, width: int) -> "Values":
        """These values in the given columns of a wider matrix of zeros."""
        return Values(_in_columns(self.array, columns, width, 0.0))


class LogValues(Values):
    """Positive values kept as their logarithms, such as densities."""

    def __init__(self, log: np.ndarray) -> None:
        self.log = frozen(log)
        self.shape = (log.shape[0], log.shape[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return LogValues, (self.log,)

    @cached_property
    def array(self) -> np.ndarray:  # type: ignore[override]
        with np.errstate(over="ignore", under="ignore"):
            return frozen(np.exp(self.log))

    def winners(self) -> np.ndarray:
        return self.log.argmax(axis=1)

    def take(self, rows: Index, columns: Index) -> Values:
        return LogValues(self.log[rows][:, columns])

    def normalised(self) -> Values:
        tops = self.log.max(axis=1, keepdims=True)
        with np.errstate(over="ignore"):  # to minus infinity, which is as good
            relative = self.log - np.where(tops > -np.inf, tops, 0)
        totals = np.exp(relative).sum(axis=1, keepdims=True)
        return LogValues(relative - np.log(np.maximum(totals, 1)))

    def widened(self, columns: np.ndarray, width: int) -> Values:
        return LogValues(_in_columns(self.log, columns, width, -np.inf))


class ScaledLogValues(LogValues):
    """Logarithms with a term that is common to each row set apart, and computed when read.

    Far from the data that term would swamp the differences between the columns.
    """

    def __init__(self, relative: np.ndarray, common: Callable[[], np.ndarray]) -> None:
        self._relative, self._common = LogValues(relative), common
        self.shape = self._relative.shape

    def __reduce__(self) -> tuple[Any, ...]:
        relative, common = self.terms()
        return ScaledLogValues, (relative, partial(np.asarray, common))

    def terms(self) -> tuple[np.ndarray, np.ndarray]:
        """The matrix of relative logarithms, and the term to add to each of its rows."""
        return self._relative.log, self._common()

    @cached_property
    def log(self) -> np.ndarray:  # type: ignore[override]
        return frozen(self._relative.log + self._common()[:, None])

    def winners(self) -> np.ndarray:
        return self._relative.winners()

    def take(self, rows: Index, columns: Index) -> Values:
        return ScaledLogValues(self._relative.log[rows][:, columns], lambda: self._common()[rows])

    def normalised(self) -> Values:
        return self._relative.normalised()

    def widened(self, columns: np.ndarray, width: int) -> Values:
        return ScaledLogValues(
            _in_columns(self._relative.log, columns, width, -np.inf), self._common
        )


class LazyConfidences(Values):
    """Confidences that sum to 1, computed when read; the winners alone may be much cheaper."""

    def __init__(
        self,
        shape: tuple[int, int],
        compute: Callable[[], np.ndarray],
        decide: Callable[[], np.ndarray],
    ) -> None:
        self.shape, self._compute, self._decide = shape, compute, decide

    @cached_property
    def array(self) -> np.ndarray:  # type: ignore[override]
        return frozen(self._compute())

    @cached_property
    def _winners(self) -> np.ndarray:
        return frozen(self._decide())

    def winners(self) -> np.ndarray:
        return self._winners

    def normalised(self) -> Values:
        return self

    def widened(self, columns: np.ndarray, width: int) -> Values:
        return LazyConfidences(
            (self.shape[0], width),
            lambda: _in_columns(self.array, columns, width, 0.0),
            lambda: columns[self.winners()],
        )


class NegatedCosts(Values):
    """Minus the expected cost of each decision, so that the largest value still wins."""

    def __init__(self, outputs: Values, cost: np.ndarray) -> None:
        self.outputs, self.cost = outputs, cost
        self.shape = (outputs.shape[0], cost.shape[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return NegatedCosts, (self.outputs, self.cost)

    @cached_property
    def array(self) -> np.ndarray:  # type: ignore[override]
        return frozen(-(self.outputs.array @ self.cost))

    def winners(self) -> np.ndarray:
        return self.normalised().array.argmax(axis=1)

    def take(self, rows: Index, columns: Index) -> Values:
        return NegatedCosts(self.outputs.take(rows, slice(None)), self.cost[:, columns])

    def normalised(self) -> Values:
        return NegatedCosts(self.outputs.normalised(), self.cost)

    def widened(self, columns: np.ndarray, width: int) -> Values:
        if len(columns) < width:  # a cost of 0 would win
            raise PrpyError(
                "the costs of these outputs are for different classes. Join their labels."
            )
        return self.take(slice(None), columns.argsort())


class ThresholdedScores(Values):
    """A data description's two columns: a score, which may be infinite, and its threshold."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ThresholdedScores, (self.array,)

    def take(self, rows: Index, columns: Index) -> Values:
        part = super().take(rows, columns)
        return ThresholdedScores(part.array) if np.arange(2)[columns].tolist() == [0, 1] else part

    def normalised(self) -> Values:
        """``s / (s + t)`` for a score and its threshold; for negated distances ``t / (s + t)``."""
        score, threshold = self.array.astype(np.float64).T
        with np.errstate(divide="ignore", invalid="ignore"):
            odds = np.log(np.abs(score)) - np.log(np.abs(threshold))
        odds = np.where(threshold < 0, -odds, odds)
        beyond_zero = np.sign(score) != np.sign(threshold)
        odds = np.where(beyond_zero, np.where(score > threshold, np.inf, -np.inf), odds)
        odds[score == threshold] = 0
        odds = np.where(score < threshold, np.minimum(odds, -_LEAST_ODDS), odds)
        return LogValues(-np.logaddexp(0, np.column_stack([-odds, odds])))


def double_type(array: np.ndarray) -> np.dtype[Any]:
    """Double precision, which is complex for the Fourier transform of images."""
    return np.dtype(np.complex128 if array.dtype.kind == "c" else np.float64)


def as_doubles(numbers: Any) -> np.ndarray:
    """In their ``double_type``, and not copied if they have it."""
    array = np.asarray(numbers)
    return array.astype(double_type(array), copy=False)


def refuse_complex(array: np.ndarray) -> None:
    """For all that would drop the imaginary parts."""
    if array.dtype.kind == "c":
        raise PrpyError(
            "the data is complex, as after im_fft. Take its magnitude first, with abs(a) or "
            "im_fft('abs')."
        )


def as_values(outputs: Any) -> Values:
    """What a mapping computed, as a float matrix; a vector is one column."""
    if isinstance(outputs, Values):
        return outputs
    array = np.asarray(outputs)
    array = array if array.dtype == np.float32 else as_doubles(array)
    return Values(array.view() if array.ndim == 2 else array.reshape(len(array), -1))


def concatenated(parts: Sequence[Values], axis: int) -> Values:
    """The parts below or beside each other: as logarithms if all are, or if some need to be."""
    costed = [part for part in parts if isinstance(part, NegatedCosts)]
    if axis == 0 and len(costed) == len(parts):
        cost = costed[0].cost
        if all(np.array_equal(part.cost, cost) for part in costed):
            return NegatedCosts(concatenated([part.outputs for part in costed], 0), cost)
    if axis == 0 and all(isinstance(part, ThresholdedScores) for part in parts):
        return ThresholdedScores(np.concatenate([part.array for part in parts]))
    logs = [part.log for part in parts if isinstance(part, LogValues)]
    if len(logs) == len(parts):
        return LogValues(np.concatenate(logs, axis))
    joined = np.concatenate([part.array for part in parts], axis)
    if any(np.any((np.abs(log) > _LARGEST_LOG) & np.isfinite(log)) for log in logs) and (
        joined.min() >= 0
    ):
        with np.errstate(divide="ignore"):
            logs = [one.log if isinstance(one, LogValues) else np.log(one.array) for one in parts]
        return LogValues(np.concatenate(logs, axis))
    return Values(joined)


def _in_columns(matrix: np.ndarray, columns: np.ndarray, width: int, filler: float) -> np.ndarray:
    wide = np.full((len(matrix), width), filler)
    wide[:, columns] = matrix
    return wide
