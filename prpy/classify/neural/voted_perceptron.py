"""The voted perceptron."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from prpy import _compiled
from prpy.classify.multiclass import OnlyClass
from prpy.classify.training import check_crisp
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.parameters import Count
from prpy.core.random import Seed, random_source
from prpy.core.runtime.threads import batch_slices, run_all
from prpy.core.stored import stored
from prpy.core.trained import Model
from prpy.transform.affine import with_constant

_BLOCK = 144  # objects that are voted on together; a power of 2 would crowd a part of the cache


class Voters(Protocol):
    """The weight vectors that one perceptron went through."""

    def fractions(self, z: np.ndarray) -> np.ndarray:
        """The fraction of their votes that each row gets."""


@stored(
    "perceptron_stages",
    "objects mistakes signs lifetimes=survival_times",
    shapes="objects[m,K+1] mistakes[n]<m signs[n] survival_times[n]<_",
)
@dataclass(frozen=True)
class WeightSequence:
    """Weight vectors, of which each adds ``sign * objects[mistake]`` to the one before it."""

    objects: np.ndarray
    mistakes: np.ndarray
    signs: np.ndarray
    survival_times: np.ndarray

    def fractions(self, z: np.ndarray) -> np.ndarray:
        """The fraction of the votes that each row gets; a decision value of 0 gives half a vote."""
        votes = _compiled.neural.voted_perceptron.votes(
            z, self.objects, self.mistakes, self.signs, self.survival_times
        )
        return (1 + votes / self.survival_times.sum()) / 2


@stored("voted_perceptrons", "stages=sequences", shapes="sequences(K,_)")
@dataclass(frozen=True)
class VotedPerceptrons:
    """The one-vs-rest perceptrons of each class, or of the first of two."""

    sequences: tuple[Voters, ...]

    def apply(self, x: np.ndarray) -> np.ndarray:
        def of_rows(rows: slice) -> np.ndarray:
            z = with_constant(x[rows])
            return np.column_stack([one.fractions(z) for one in self.sequences])

        fractions = np.vstack(run_all(of_rows, batch_slices(len(x), _BLOCK)))
        if len(self.sequences) == 1:
            return np.hstack([fractions, 1 - fractions])
        fractions[~fractions.any(axis=1)] = 1
        return fractions / fractions.sum(axis=1, keepdims=True)


@classifier(name="VotedPerc")
def vpc(a: Dataset, n: Count = 10, *, rng: Seed | None = None) -> Model:
    """Voted perceptron: every weight vector met in training votes, weighted by its survival time.

    The weights start at 0, and ``w += y * [x, 1]`` for each object x that is misclassified, with
    y = +1 or -1. More than two classes are fitted one-vs-rest. The outputs are the classes'
    fractions of the votes. The features are used as they are, so put ``scalem('variance')`` first
    if they are far from 0 or of unlike sizes.
    Each mistake in training adds a voter, so where classes overlap, the time to classify one
    object grows with ``n`` times the size of the training set: M objects to train and M to test
    take time in proportion to ``M**2``, nearly all of it in the test.

    Parameters
    ----------
    n : int, default 10
        The number of epochs. All visit the objects in one random order.
    rng : int or Generator, optional

    See Also
    --------
    perlc, svc : A single perceptron; the maximum-margin classifier.

    References
    ----------
    Freund and Schapire, Large margin classification using the perceptron algorithm, COLT, 1998.

    Examples
    --------
    >>> a = prdataset([-3, -2, -1, 1, 2, 3], ["x", "x", "x", "y", "y", "y"])
    >>> ([-2, 2] * vpc(a, rng=1) * labeld).tolist()
    ['x', 'y']
    """
    count = len(a.lablist)
    if count == 1:
        return OnlyClass()
    check_crisp(a)
    order = random_source(rng).permutation(len(a))
    z = with_constant(a.data[order])

    def fit_class(number: int) -> WeightSequence:
        signs, weights = np.where(a.nlab[order] == number, 1.0, -1.0), np.zeros(z.shape[1])
        train_epoch = _compiled.neural.voted_perceptron.train_epoch
        errors = (np.flatnonzero(train_epoch(z, signs, weights)) for _ in range(n))
        times = np.concatenate([rows + epoch * len(z) for epoch, rows in enumerate(errors)])
        used, mistakes = np.unique(times % len(z), return_inverse=True)
        survival_times = np.diff(times, append=n * len(z))
        return WeightSequence(z[used], mistakes, signs[times % len(z)], survival_times)

    return VotedPerceptrons(tuple(run_all(fit_class, range(1, count + 1 if count > 2 else 2))))
