"""``vpc``, of which PRTools keeps every weight vector."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from prpy.classify.neural.voted_perceptron import VotedPerceptrons
from prpy.core.runtime.threads import batch_slices
from prpy.core.stored import stored
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, finite, unusable

_BLOCK = 512  # weight vectors whose decision values stay in the cache


def _signs(weights: np.ndarray, z: np.ndarray, rounding: np.ndarray) -> np.ndarray:
    """Of ``weights @ z.T``. Where rounding decides, the terms are added from first to last.

    Data with few decimals has many such ties, which BLAS breaks by the processor and the batch.
    """
    signs = weights @ (z.T / rounding)
    signs.clip(-1, 1, out=signs)  # much faster than np.sign, and leaves the ties in between
    if np.vdot(signs, signs) < signs.size:
        voters, objects = np.nonzero(np.abs(signs) < 1)
        for some in batch_slices(len(voters), _BLOCK):
            terms = weights[voters[some]] * z[objects[some]]
            signs[voters[some], objects[some]] = np.sign(terms.cumsum(axis=1)[:, -1])
    return signs


@stored("perceptron_weights", "weights survival_times", shapes="weights[n,K+1] survival_times[n]")
@dataclass(frozen=True)
class WeightVectors:
    """The rows of ``weights``, which vote with their ``survival_times``.

    Summing their differences, as ``WeightSequence`` does, would round otherwise than PRTools.
    """

    weights: np.ndarray
    survival_times: np.ndarray

    @cached_property
    def _rounding(self) -> float:
        """A bound on the error of a decision value, for features up to 1."""
        largest = np.abs(self.weights).sum(axis=1).max()
        return float((largest or 1) * self.weights.shape[1] * np.finfo(np.float64).eps)

    def fractions(self, z: np.ndarray) -> np.ndarray:
        """The fraction of the votes that each row gets; a decision value of 0 gives half a vote."""
        votes, rounding = np.zeros(len(z)), self._rounding * np.abs(z).max(axis=1)
        for block in batch_slices(len(self.weights), _BLOCK):
            votes += self.survival_times[block] @ _signs(self.weights[block], z, rounding)
        return (1 + votes / self.survival_times.sum()) / 2


@leaf("vpc")
def _vpc(data: Any, inputs: int, outputs: int) -> Leaf:
    perceptrons = []
    for weights, times in zip(data["v"], data["c"], strict=True):
        times = finite(times, "survival times", ANY)
        weights = finite(weights, "weights", inputs + 1, len(times))
        if times.min() < 0 or not times.any():
            raise unusable("its perceptrons have no votes, or negative ones")
        perceptrons.append(WeightVectors(weights.T[times > 0], times[times > 0]))
    return Leaf(VotedPerceptrons(tuple(perceptrons)), classifies=True)
