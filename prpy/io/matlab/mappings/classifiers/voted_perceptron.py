"""``vpc``, of which PRTools keeps every weight vector."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.classify.neural.voted_perceptron import VotedPerceptrons
from prpy.core.runtime.threads import batch_slices
from prpy.core.stored import stored
from prpy.io.matlab.mappings.classifiers.checks import damaged, finite
from prpy.io.matlab.mappings.registry import Leaf, leaf

_BLOCK = 512  # weight vectors whose decision values stay in the cache


@stored("weight_vectors", "weights survival_times", shapes="weights[n,K+1] survival_times[n]")
@dataclass(frozen=True)
class WeightVectors:
    """The rows of ``weights``, which vote with their ``survival_times``.

    Summing their differences, as ``WeightSequence`` does, would round otherwise than PRTools.
    """

    weights: np.ndarray
    survival_times: np.ndarray

    def fractions(self, z: np.ndarray) -> np.ndarray:
        """The fraction of the votes that each row gets; a decision value of 0 gives half a vote."""
        votes = np.zeros(len(z))
        for block in batch_slices(len(self.weights), _BLOCK):
            votes += self.survival_times[block] @ np.sign(self.weights[block] @ z.T)
        return (1 + votes / self.survival_times.sum()) / 2


@leaf("vpc")
def _vpc(data: Any, inputs: int, outputs: int) -> Leaf:
    perceptrons = []
    for weights, times in zip(data["v"], data["c"], strict=True):
        times = finite(times, "its survival times", -1)
        weights = finite(weights, "its weights", inputs + 1, len(times))
        if times.min() < 0 or not times.any():
            raise damaged("its perceptrons have no votes, or negative ones")
        perceptrons.append(WeightVectors(np.ascontiguousarray(weights.T), times))
    return Leaf(VotedPerceptrons(tuple(perceptrons)), classifies=True)
