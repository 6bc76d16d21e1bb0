"""``milvector``: each bag as one feature vector of statistics of its instances."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy.core.bags import Bags
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.memory import check_memory
from prpy.core.parameters import accepts, refuse
from prpy.core.stored import stored

_NAMES = {"m": "mean-inst", "s": "sum-inst", "e": "extremes", "u": "extremes2"}
_NAMES |= {"c": "cov-coef", "n": "nr.inst"}
_PREFIXES = {"m": ["mean"], "s": ["sum"], "e": ["min", "max"], "u": ["centr", "width"]}


@accepts(str, list)
def check_rtype(value: Any, name: str) -> str:
    letters = "".join(map(str, np.ravel(value)))
    if not letters or not set(letters) <= _NAMES.keys():
        refuse(name, f"one or more of the letters {', '.join(map(repr, _NAMES))}", value)
    return letters


def bag_means(bags: Bags) -> np.ndarray:
    return np.add.reduceat(bags.instances, bags.starts, dtype=np.float64) / bags.sizes[:, None]


def _covariances(bags: Bags) -> np.ndarray:
    upper = np.triu_indices(bags.instances.shape[1])
    out = np.empty((len(bags), len(upper[0])))
    for row, bag, mean in zip(out, bags, bag_means(bags), strict=True):
        deviations = bag - mean
        row[:] = (deviations.T @ deviations)[upper] / max(len(bag) - 1, 1)
    return out


def _statistics(bags: Bags, letter: str) -> np.ndarray:
    if letter == "m":
        return bag_means(bags)
    if letter == "s":
        return np.add.reduceat(bags.instances, bags.starts, dtype=np.float64)
    if letter == "c":
        return _covariances(bags)
    if letter == "n":
        return bags.sizes[:, None].astype(np.float64)
    low, high = (ufunc.reduceat(bags.instances, bags.starts) for ufunc in (np.minimum, np.maximum))
    return np.hstack([low, high] if letter == "e" else [(low + high) / 2, high - low])


def output_count(rtype: str, width: int) -> int:
    """The number of statistics of so many features."""
    counts = {"m": width, "s": width, "c": width * (width + 1) // 2, "n": 1}
    return sum(counts.get(letter, 2 * width) for letter in rtype)


def _output_names(letter: str, features: list[Any]) -> list[str]:
    if letter == "c":
        return [f"cov {one} {other}" for i, one in enumerate(features) for other in features[i:]]
    if letter == "n":
        return ["nr.inst"]
    return [f"{prefix} {feature}" for prefix in _PREFIXES[letter] for feature in features]


@stored("bag_statistics", "rtype featlab", holds=lambda model: check_rtype(model.rtype, "rtype"))
@dataclass(frozen=True)
class BagStatistics:
    """The statistics that the letters of ``rtype`` stand for."""

    rtype: str
    featlab: np.ndarray

    def apply_bags(self, bags: Bags) -> np.ndarray:
        _check_size(len(bags), self.rtype, bags.instances.shape[1])
        return np.hstack([_statistics(bags, letter) for letter in self.rtype])


def _check_size(count: int, rtype: str, width: int) -> None:
    outputs = output_count(rtype, width)
    remedy = "Reduce the features first, as with pcam(100)."
    check_memory(2 * count * outputs, f"{outputs:,} statistics of each bag", remedy)


@trainable(name=lambda rtype="m": _NAMES.get(rtype, "milvector"), per_bag=True)
def milvector(a: Dataset, rtype: Annotated[str, check_rtype] = "m") -> BagStatistics:
    """Map each bag on one vector of statistics, so that any classifier can follow.

    Training learns only the features. The result has a row for each bag, with the bag's label.

    Parameters
    ----------
    rtype : a letter, or several for their statistics side by side
        With K features, and the instances x of a bag:

        ===  ==============================================  ===============
        'm'  ``mean(x)``                                     K
        's'  ``sum(x)``                                      K
        'e'  ``min(x)``, then ``max(x)``                     2 K
        'u'  ``(min(x) + max(x)) / 2``, then their distance  2 K
        'c'  the upper triangle of ``cov(x)``, row by row    K (K + 1) / 2
        'n'  the number of instances                         1
        ===  ==============================================  ===============

        The covariances of one instance are 0.

    See Also
    --------
    milproxm, genmil

    References
    ----------
    Gärtner, Flach, Kowalczyk and Smola, Multi-instance kernels, ICML 2002 (for 'e').

    Examples
    --------
    >>> a = genmil([1, 9, 2, 4], ["positive", "negative"], [1, 1, 2, 2])
    >>> +(a * milvector(a, "e"))
    array([[1., 9.],
           [2., 4.]])
    >>> a * (a * (milvector("e") * nmc)) * testc
    0.0
    """
    _check_size(100, rtype, a.shape[1])  # a name takes the room of many numbers
    features = a.featlab.tolist() if len(a.featlab) else list(range(1, a.shape[1] + 1))
    names = [name for letter in rtype for name in _output_names(letter, features)]
    return BagStatistics(rtype, np.array(names))
