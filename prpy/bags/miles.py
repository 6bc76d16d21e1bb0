"""MILES: a 1-norm SVM on each bag's greatest similarity to each training instance."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy import _compiled
from prpy.bags.one_norm_svm import one_norm_svm
from prpy.bags.sets import CLASSES, positive_bags
from prpy.bags.tiles import along_rows, by_tiles, strips
from prpy.classify.decisions.calibration import sigmoid_of_twice
from prpy.classify.svm.svc import Cost
from prpy.core.bags import BagIndex, Bags
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError
from prpy.core.parameters import AUTO, accepts, is_auto
from prpy.core.stored import stored
from prpy.oneclass.proximities import DDKernel, KernelType, check_parameter, kernel_of


def embedded(bags: Bags, kernel: DDKernel) -> np.ndarray:
    """For each bag and each of the kernel's objects, the greatest similarity of an instance."""
    singles = Bags(kernel.objects, np.ones(len(kernel.objects), np.int64))

    def tile(rows: slice, columns: slice) -> np.ndarray:
        x, part = bags[rows], kernel.subset(np.arange(columns.start, columns.stop))
        pieces = strips(x, singles[columns])
        return np.max([along_rows(np.maximum, part(x.instances[i]), j) for i, j in pieces], axis=0)

    return by_tiles(tile, bags, singles)


@stored(
    "embedded_instances",
    "kernel weights intercept support",
    shapes="kernel(K,m) weights[m] intercept[] support[m]",
)
@dataclass(frozen=True)
class EmbeddedInstances:
    """A sigmoid of a weighted sum of a bag's similarities to the kernel's objects."""

    kernel: DDKernel
    weights: np.ndarray
    intercept: float
    support: np.ndarray

    @property
    def featlab(self) -> np.ndarray:
        return CLASSES

    @property
    def prototypes(self) -> np.ndarray:
        return self.kernel.objects

    def apply_bags(self, bags: Bags) -> np.ndarray:
        values = embedded(bags, self.kernel) @ self.weights + self.intercept
        return sigmoid_of_twice(np.column_stack([-values, values]) / 2)


@accepts(check_parameter, AUTO)
def _check_kpar(value: Any, name: str) -> Any:
    return AUTO if is_auto(value) else check_parameter(value, name)


def _mean_neighbour_distance(x: np.ndarray) -> float:
    squared = _compiled.neighbours.search.nearest(x, x, 2, n_exact=2).distances[:, 1]
    if not squared.any():
        raise PrpyError("every instance has a duplicate, so no width follows from them. Give kpar.")
    return float(np.sqrt(squared).mean())


@classifier(
    name="MILES",
    per_bag=True,
    two_classes_only=True,
    outputs=("support",),
    index_outputs=("support",),
)
def miles(
    a: Dataset, c: Cost = 1.0, ktype: KernelType = "r", kpar: Annotated[Any, _check_kpar] = 5
) -> EmbeddedInstances:
    """MILES: a sparse linear classifier on a bag's similarities to the training instances.

    A bag's feature j is ``m[j] = max(k(x, z[j]))`` over its instances x, for each of the N training
    instances z. A linear programme minimises ``sum(|w|) / (2 N)`` plus c times, for either class,
    its bags' mean of ``max(1 - y (m @ w + b), 0)``. The output for 'positive' is the sigmoid of
    ``m @ w + b``. Priors play no part. Training holds a matrix of bags by instances, and its
    time grows about as the cube of the number of bags.

    Parameters
    ----------
    c : float or 'auto', default 1
        Lower values select fewer instances.
    ktype, kpar
        The similarity k, as for ``dd_proxm``; by default ``exp(-|x - z|**2 / 25)``. For 'r' the
        width may be 'auto' or NaN: the mean distance of an instance to its nearest neighbour.

    Returns
    -------
    Mapping
        With the selected instances in ``prototypes``, their rows among those of the labelled bags
        in ``support``, and their ``weights``.

    See Also
    --------
    misvm, milproxm, dd_proxm

    References
    ----------
    Chen, Bi and Wang, MILES: multiple-instance learning via embedded instance selection, IEEE
      TPAMI 28, 2006.

    Examples
    --------
    >>> bags = [[[0], [1]], [[1], [2]], [[0], [9]], [[9], [2]]]
    >>> miles(genmil(bags, ["negative"] * 2 + ["positive"] * 2), 1, "r", 2).prototypes
    array([[9.]])
    """
    # The optimum need not be unique. In sorted order, the same data always gives the same one.
    given = BagIndex.of(a)
    positive = positive_bags(a, given)[given.numbers]
    a = a[order := np.lexsort((given.names[given.numbers], *a.data.T))]
    positive = positive[order][(index := BagIndex.of(a)).firsts]
    if kpar == AUTO and ktype != "r":
        raise PrpyError("only the width of the kernel 'r' can be 'auto'. Give kpar as a number.")
    kernel = kernel_of(a, ktype, _mean_neighbour_distance(a.data) if kpar == AUTO else kpar, "kpar")
    distinct = np.flatnonzero(np.r_[True, (a.data[1:] != a.data[:-1]).any(axis=1)])
    m = embedded(Bags.of(a, index), kernel.subset(distinct))
    if not np.isfinite([m.min(), m.max()]).all():
        raise PrpyError("the kernel overflows. Scale the features, as with scalem('variance').")
    costs = 2 * len(a) * c / np.where(positive, positive.sum(), (~positive).sum())
    weights, intercept = one_norm_svm(m, np.where(positive, 1.0, -1.0), costs)
    support, weights = distinct[weights != 0], weights[weights != 0]
    return EmbeddedInstances(kernel.subset(support), weights, intercept, order[support])
