"""The signature of a pseudo-Euclidean space, which a dataset keeps with its features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prpy.core.arrays import frozen
from prpy.core.stored import stored


@stored(
    "signature",
    "signs eigenvalues",
    shapes="signs[n] eigenvalues[n]",
    holds=lambda x: np.all(np.abs(x.signs) == 1),
)
@dataclass(frozen=True, eq=False)
class Signature:
    """For each feature 1 or -1: whether it adds to a squared distance, or is taken from it.

    The axes of an embedding also have their ``eigenvalues``.
    """

    signs: np.ndarray
    eigenvalues: np.ndarray | None = None

    def __post_init__(self) -> None:
        for array in (self.signs, self.eigenvalues):
            if array is not None:
                frozen(array)

    @classmethod
    def of(cls, positive: int, negative: int = 0) -> "Signature":
        """With the positive axes first."""
        return cls(np.repeat([1, -1], [positive, negative]))

    @classmethod
    def of_axes(cls, eigenvalues: np.ndarray) -> "Signature":
        return cls(np.where(eigenvalues < 0, -1, 1), eigenvalues)

    @property
    def counts(self) -> np.ndarray:
        """(p, q), the numbers of positive and negative axes."""
        return np.array([np.count_nonzero(self.signs > 0), np.count_nonzero(self.signs < 0)])

    def take(self, columns: np.ndarray | slice) -> "Signature":
        eigenvalues = None if self.eigenvalues is None else self.eigenvalues[columns]
        return Signature(self.signs[columns], eigenvalues)


def joined_signature(parts: Sequence[Signature | None], widths: Sequence[int]) -> Signature | None:
    """That of sets side by side, of which those without one are Euclidean."""
    if not any(parts):
        return None
    every = [part or Signature.of(width) for part, width in zip(parts, widths, strict=True)]
    return Signature(np.concatenate([part.signs for part in every]))
