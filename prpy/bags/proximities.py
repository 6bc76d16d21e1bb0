"""``milproxm`` and ``milkernel``: distances and kernels between bags, by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np

from prpy import _compiled
from prpy.bags import kernels
from prpy.bags.distances import mahalanobis_distances, set_distances
from prpy.core.bag_labels import bag_labelling, one_row_per_bag
from prpy.core.bags import BagIndex, Bags
from prpy.core.dataset import Dataset, align_features
from prpy.core.decorators import fixed, trainable
from prpy.core.errors import PrpyError
from prpy.core.inputs import Features
from prpy.core.mapping import Mapping
from prpy.core.parameters import accepts, number, one_of, positive, refuse
from prpy.core.routine import Step
from prpy.core.stored import stored
from prpy.oneclass.proximities import DDKernel, check_parameter, check_type, kernel_of

_SHORT = {"minmin": "min", "summin": "sm", "meanmin": "mm", "meanmean": "mean", "hausdorff": "h"}
_SHORT |= {"emd": "e", "linass": "l"}
_SET_DISTANCES = tuple(_SHORT)
_SHORT |= {"mahalanobis": "m", "miRBF": "r", "mmdiscr": "mmd"}
_SHORT |= {"miGraph": "g", "rwk": "rw", "spk": "sp"}
_LONG = {short: long for long, short in _SHORT.items()}
# The function, the names of its parameters, and how many of those are required.
_WITH_NUMBERS: dict[str, tuple[Callable[..., np.ndarray], tuple[str, ...], int]] = {
    "miRBF": (kernels.mi_kernel, ("width",), 1),
    "mmdiscr": (kernels.mean_discrepancy, ("width",), 1),
    "miGraph": (kernels.mi_graph_kernel, ("threshold", "gamma"), 2),
    "rwk": (kernels.random_walk_kernel, ("threshold", "width", "lambda"), 2),
    "spk": (kernels.shortest_path_kernel, ("threshold", "width", "edge width", "alpha"), 3),
}
_spelling = one_of(*_SHORT, *_LONG)


@accepts(_spelling)
def check_ktype(value: Any, name: str) -> str:
    given: str = _spelling(value, name)
    return _LONG.get(given, given)


@accepts(float, str, list, np.ndarray)
def check_kpar(value: Any, name: str) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else np.ravel(value).tolist()


BagProximity = Annotated[str, check_ktype]
BagParameters = Annotated[list[Any], check_kpar]


def _numbers(ktype: str, kpar: list[Any]) -> tuple[float, ...]:
    _, names, required = _WITH_NUMBERS[ktype]
    if not required <= len(kpar) <= len(names):
        refuse(f"kpar of {ktype!r}", f"[{', '.join(names)}]", kpar)
    return tuple(
        (number(0, 1) if name == "alpha" else positive)(value, f"the {name} in kpar")
        for name, value in zip(names, kpar, strict=False)
    )


def _instance_kernel(a: Dataset, kpar: list[Any]) -> DDKernel | None:
    """The proximity of instances that ``kpar`` names, if it does, as yet without objects."""
    if not kpar or not isinstance(kpar[0], str):
        return None
    type, p = check_type(kpar[0], "the type in kpar"), check_parameter(kpar[1:] or 1, "p in kpar")
    return replace(kernel_of(a, type, p, "p in kpar"), objects=np.empty((0, a.shape[1])))


def _fits(model: "BagProximities") -> bool:
    if model.ktype in _WITH_NUMBERS:
        _numbers(model.ktype, list(model.numbers))
    sizes = model.sizes
    return bool(model.ktype in _SHORT and len(sizes) and sizes.sum() == len(model.instances))


@stored(
    "bag_proximities",
    "instances sizes ktype numbers instance_kernel featlab",
    shapes="instances[m,K] 1<=sizes[C]<m+1 instance_kernel(K,_)",
    holds=_fits,
)
@dataclass(frozen=True)
class BagProximities:
    """The proximity to each of some bags, whose ``instances`` are in runs of these ``sizes``."""

    instances: np.ndarray
    sizes: np.ndarray
    ktype: str
    numbers: tuple[float, ...]
    instance_kernel: DDKernel | None
    featlab: np.ndarray

    @classmethod
    def of(cls, a: Dataset, ktype: str, kpar: list[Any] | None) -> Self:
        """The proximities to the bags of ``a``, named by their labels if they have any."""
        index, kpar = BagIndex.of(a), kpar or []
        bags, labelling = Bags.of(a, index), bag_labelling(a, index)
        if not kpar and ktype in ("miRBF", "mmdiscr"):
            kpar = [a.shape[1] ** 0.5]
        numbers = _numbers(ktype, kpar) if ktype in _WITH_NUMBERS else ()
        kernel = _instance_kernel(a, kpar) if ktype in _SET_DISTANCES else None
        names = labelling.labels if labelling.nlab.any() else index.names
        return cls(bags.instances, bags.sizes, ktype, numbers, kernel, names)

    @property
    def bags(self) -> Bags:
        return Bags(self.instances, self.sizes)

    def _between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        if self.instance_kernel is None:
            return _compiled.distances.pairwise.squared_distances(x, y)
        return replace(self.instance_kernel, objects=y)(x)

    def apply_bags(self, bags: Bags) -> np.ndarray:
        if self.ktype in _WITH_NUMBERS:
            return _WITH_NUMBERS[self.ktype][0](bags, self.bags, *self.numbers)
        if self.ktype == "mahalanobis":
            return mahalanobis_distances(bags, self.bags)
        return set_distances(bags, self.bags, self.ktype, self._between)


@trainable(name=lambda ktype="hausdorff", **_: ktype, per_bag=True)
def milproxm(
    a: Dataset, ktype: BagProximity = "hausdorff", kpar: BagParameters | None = None
) -> BagProximities:
    """Map bags on their distances or kernel values to the bags of ``a``.

    The result has a row for each bag, and the labels of the bags of ``a`` name its columns. Time
    grows as the product of the numbers of instances, but no matrix of all those pairs is built.

    Parameters
    ----------
    ktype : str, default 'hausdorff'
        For bags of n and m instances, with the n x m matrix D of their **squared** distances, the
        minima r of its rows and c of its columns, and ``K = exp(-D / width**2)``:

        =============  ======  ==================================================================
        'minmin'       'min'   ``min(D)``
        'summin'       'sm'    ``(sum(r) + sum(c)) / 2``
        'meanmin'      'mm'    ``(mean(r) + mean(c)) / 2``
        'meanmean'     'mean'  ``mean(D)``
        'hausdorff'    'h'     ``max(max(r), max(c))``
        'emd'          'e'     The earth mover's distance, with masses 1/n and 1/m and costs D
        'linass'       'l'     The least sum of D over ``min(n, m)`` disjoint pairs
        'mahalanobis'  'm'     ``d @ pinv(C1 + C2) @ d / 2``, d being the difference of the means
        'mmdiscr'      'mmd'   ``mean(K11) - 2 mean(K12) + mean(K22)``
        'miRBF'        'r'     ``sum(K12) / sqrt(sum(K11) sum(K22))``
        'miGraph'      'g'     The same of ``exp(-gamma D)``, each instance weighing 1 / degree
        'rwk'          'rw'    The random walk kernel ``sum(inv(I - lambda A))``
        'spk'          'sp'    The shortest path kernel
        =============  ======  ==================================================================

        The last four are similarities. In the last three a bag is a graph, with an edge between
        instances that are nearer than a threshold. In the last two, nodes are compared by
        ``k = exp(-D / width)``. A holds ``k * k`` of the two ends of each pair of edges. 'spk'
        sums ``(k * k)**alpha * exp(-|l1 - l2| / edge_width)**(1 - alpha)`` over all pairs of
        shortest paths, of lengths l1 and l2.
    kpar : list, optional
        - The first seven: ``[type, p]`` as for ``dd_proxm``, in place of D. ``['d', 1]`` gives
          distances that are not squared.
        - 'mmdiscr', 'miRBF': ``[width]``, by default the root of the number of features.
        - 'miGraph': ``[threshold, gamma]``.
        - 'rwk': ``[threshold, width, lambda]``, where lambda is 0.25 by default.
        - 'spk': ``[threshold, width, edge_width, alpha]``, where alpha is 0.5 by default.

    See Also
    --------
    milkernel, milvector, citation_mil

    References
    ----------
    Cheplygina, Tax and Loog, Multiple instance learning with bag dissimilarities, Pattern
      Recognition 48, 2015.
    Gärtner, Flach, Kowalczyk and Smola, Multi-instance kernels, ICML 2002.
    Zhou, Sun and Li, Multi-instance learning by treating instances as non-i.i.d. samples,
      ICML 2009.
    Gärtner, Flach and Wrobel, On graph kernels, COLT 2003.
    Borgwardt and Kriegel, Shortest-path kernels on graphs, ICDM 2005.

    Examples
    --------
    >>> a = genmil([0, 1, 3, 7], ["negative", "positive"], [1, 1, 2, 2])
    >>> +(a * milproxm(a, "minmin"))
    array([[0., 4.],
           [4., 0.]])
    """
    return BagProximities.of(a, ktype, kpar)


def _to_training_set(step: Step, a: Dataset) -> Mapping:
    return step if "b" in step.parameters else milkernel(None, a, **step.parameters)


@fixed(when_trained=_to_training_set, per_bag=True)
def milkernel(
    a: Dataset,
    b: Features | None = None,
    ktype: BagProximity = "hausdorff",
    kpar: BagParameters | None = None,
) -> Dataset:
    """The distance or kernel value between each bag of ``a`` and each bag of ``b``.

    It is ``a * milproxm(b, ktype, kpar)``.

    Parameters
    ----------
    b : Dataset with bags, default ``a``
        Before a classifier in a chain, the default is the set that the chain was trained on.
    ktype, kpar
        As for ``milproxm``.

    See Also
    --------
    milproxm, distm

    Examples
    --------
    >>> +milkernel(genmil([0, 1, 3, 7], None, [1, 1, 2, 2]))
    array([[ 0., 36.],
           [36.,  0.]])
    """
    b, index = a if b is None else b, BagIndex.of(a)
    if a.shape[1] != b.shape[1]:
        raise PrpyError(
            f"the two sets have {a.shape[1]} and {b.shape[1]} features. Give them the same."
        )
    model = BagProximities.of(align_features(b, a.featlab), ktype, kpar)
    return one_row_per_bag(a, index, model.apply_bags(Bags.of(a, index)), model.featlab)
