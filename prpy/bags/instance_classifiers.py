"""Classifiers of bags that classify the instances and combine: ``simple_mil`` and mi-SVM."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.bags.combining import SYMMETRIC_RULES, OutputRule, check_output_rule, combined
from prpy.bags.sets import CLASSES, positive_bags
from prpy.classify.decisions.labels import classc
from prpy.classify.logistic.unpenalised import loglc
from prpy.classify.svm.libsvc import libsvc
from prpy.classify.svm.svc import Cost
from prpy.combine.fixed_rules import maxc
from prpy.core.bag_labels import instances_needed
from prpy.core.bag_mappings import refuse_bag_mapping
from prpy.core.bags import BagIndex, Bags
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.labelling import Labelling
from prpy.core.mapping import Mapping, trained_on
from prpy.core.mapping_checks import Untrained
from prpy.core.random import Seed
from prpy.core.runtime.progress import with_progress
from prpy.core.stored import stored
from prpy.oneclass.proximities import KernelParameter, KernelType, kernel_of
from prpy.svm.svc_dual import SVCSolver

_MAX_ROUNDS = 100


@stored("combined_instances", "w frac", holds=lambda model: check_output_rule(model.frac, "frac"))
@dataclass(frozen=True)
class CombinedInstances:
    """The outputs of the instance classifier ``w``, combined by the rule ``frac``."""

    w: Mapping
    frac: str | float

    @property
    def featlab(self) -> np.ndarray:
        return self.w.labels

    def apply_bags(self, bags: Bags) -> Any:
        instances = bags.as_dataset()
        return combined(instances * self.w, BagIndex.of(instances), self.frac)


@classifier(name=lambda u=loglc, **_: f"SimpleMIL with {u.name}", per_bag=True)
def simple_mil(a: Dataset, frac: OutputRule = "presence", u: Untrained = loglc) -> Any:
    """Train an ordinary classifier on the instances, and combine its outputs for each bag.

    It is ``u * classc * milcombine(frac)``. Each instance is learned with its own label, which
    is that of its bag if only those are known.

    Parameters
    ----------
    frac : str or number
        The combining rule, as for ``milcombine``. Those that treat the classes alike, such as
        'mean' and 'majority', allow any classes.
    u : untrained classifier, default ``loglc``

    Returns
    -------
    Mapping
        With the trained classifier of instances in ``w``.

    See Also
    --------
    milcombine, misvm, milvector

    Examples
    --------
    >>> a = genmil([0, 1, 2, 9, 1, 0], ["negative", "positive"], [1, 1, 2, 2, 1, 1])
    >>> (a * simple_mil(a, "presence", nmc) * labeld).tolist()
    ['negative', 'positive']
    """
    index = BagIndex.of(a)
    if frac not in SYMMETRIC_RULES:
        positive_bags(a, index)
    refuse_bag_mapping(u)
    w = trained_on(a, u) * classc
    is_ensemble = len(set(w.labels.tolist())) < len(w.labels)  # which decides as with maxc
    return CombinedInstances(w * maxc if is_ensemble else w, frac)


def imputed_labels(
    solver: SVCSolver, index: BagIndex, bag_is_positive: np.ndarray, needed: np.ndarray, c: float
) -> np.ndarray:
    """Which instances mi-SVM takes for positive; each positive bag keeps the number ``needed``."""
    positive = candidates = bag_is_positive[index.numbers]
    # Sorted bag by bag and from high to low, these are the places of those that must stay.
    stays = np.arange(len(positive)) < np.repeat(index.bounds[:-1] + needed, index.sizes)
    for _ in with_progress(range(_MAX_ROUNDS)):
        values = solver.solve_c_svc(positive, c).decision_values
        previous, positive = positive, values > 0
        positive[np.lexsort((-values, index.numbers))[stays]] = True
        positive &= candidates
        if np.array_equal(positive, previous):
            break
    return positive


@stored("multiple_instance_svm", "w frac positive")
@dataclass(frozen=True)
class MultipleInstanceSVM(CombinedInstances):
    """With the labels that the training instances ended with."""

    positive: np.ndarray


@classifier(name="mi-SVM", per_bag=True, two_classes_only=True)
def misvm(
    a: Dataset,
    frac: OutputRule = "presence",
    c: Cost = 1.0,
    ktype: KernelType = "p",
    kpar: KernelParameter = 1,
    *,
    rng: Seed | None = None,
) -> MultipleInstanceSVM:
    """mi-SVM: a support vector machine that also decides which instances are positive.

    All instances start with the label of their bag. Then, in turn, an SVM is trained, and the
    instances of the positive bags get the sign of its decision value. In each positive bag the
    highest stays positive. This ends when no label changes, or after 100 rounds. The result is
    ``libsvc`` on those labels, followed by ``milcombine(frac)``.

    Parameters
    ----------
    frac : str or number
        The combining rule. A fraction or a count is also how many instances stay positive.
    c : float or 'auto', default 1
        The cost of margin violations.
    ktype, kpar
        The kernel between instances, as for ``dd_proxm``. By default it is linear.
    rng : int or Generator, optional
        As for ``libsvc``.

    Returns
    -------
    Mapping
        With the classifier of instances in ``w``, and in ``positive`` the final label of each
        instance of the labelled bags.

    See Also
    --------
    simple_mil, miles, libsvc

    References
    ----------
    Andrews, Tsochantaridis and Hofmann, Support vector machines for multiple-instance learning,
      NIPS 15, 2002.

    Examples
    --------
    >>> bags = [[[0], [1]], [[1], [2]], [[0], [2]], [[1], [9]], [[8], [0]]]
    >>> misvm(genmil(bags, ["negative"] * 3 + ["positive"] * 2)).positive[-4:]
    array([False,  True,  True, False])
    """
    index, kernel = BagIndex.of(a), kernel_of(a, ktype, kpar, "kpar").for_solver()
    needed = instances_needed(1 if isinstance(frac, str) else frac, index.sizes)
    solver = SVCSolver(a.data, kernel, centred=False, for_folds=True)
    positive = imputed_labels(solver, index, positive_bags(a, index), needed, c)
    instances = a.relabelled(Labelling(1 + positive, CLASSES))
    return MultipleInstanceSVM(libsvc(instances, kernel, c, rng=rng), frac, positive)
