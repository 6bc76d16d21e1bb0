"""Getting and setting the misclassification costs of a dataset or a classifier."""

import copy
from typing import Any

import numpy as np

from prpy.classify.decisions.bayes_rule import Costs, Names, costm, named_costs
from prpy.classify.decisions.labels import classc
from prpy.core.alignment import has_names
from prpy.core.arrays import as_matrix, frozen
from prpy.core.chains import NamedColumns, Sequential
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.labelling import costs_of
from prpy.core.mapping import Mapping
from prpy.core.trained import Applied, Trained
from prpy.data.fields import DataOrMapping, SameKind
from prpy.data.labels import WithNames, setlabels, with_names
from prpy.data.priors import class_order


def _changed(w: Trained, **fields: Any) -> Trained:
    copied = copy.copy(w)
    vars(copied).update(fields)
    return copied


def _split_chain(w: Sequential) -> tuple[Mapping, np.ndarray | None]:
    steps, after = list(w.steps), list[Mapping]()
    while len(steps) > 1 and (
        isinstance(steps[-1], NamedColumns) or getattr(steps[-1], "routine", None) is classc
    ):
        after.insert(0, steps.pop())
    last, cost = steps.pop(), None
    if isinstance(last, Costs) and steps:
        before = Sequential(steps)
        cost = last.matched(before.size_out, before.labels)[0] if before.size_out else last.cost
    else:
        last, cost = split_costs(last)
        steps.append(last)
    if cost is None:
        return w, None
    bare = Sequential(steps + [step for step in after if not isinstance(step, NamedColumns)])
    names = w.labels[: len(cost)]
    named = bare if np.array_equal(names, bare.labels) else setlabels(bare, names)
    return named.annotated_as(w), cost


def split_costs(w: Mapping) -> tuple[Mapping, np.ndarray | None]:
    """The classifier without its costs, and those costs in the order of its outputs."""
    if isinstance(w, Sequential):
        return _split_chain(w)
    if not isinstance(w, Trained):
        return w, None
    model, cost = w.model, w.cost
    if cost is None and type(model) is Applied and w.columns is None:
        inner, cost = split_costs(model.mapping)
        model = Applied(inner)
    if cost is None:
        return w, None
    return _changed(
        w, model=model, cost=None, size_out=len(cost), labels=w.labels[: len(cost)]
    ), cost


@checked
def getcost(a: DataOrMapping) -> np.ndarray:
    """The cost of deciding on class j for an object of class i; by default 1 for each error.

    It takes a dataset or a classifier. A mapping without class names has an empty matrix.

    See Also
    --------
    setcost, getprior

    Examples
    --------
    >>> getcost(prdataset([5, 6], ["x", "y"])).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    if isinstance(a, Dataset):
        return with_names(a.cost, a)
    w, cost = split_costs(a)
    both: Any = WithNames(
        1 - np.eye(len(w.labels)) if cost is None else cost.copy(), w.labels.copy()
    )
    return both


def _with_costs(w: Mapping, cost: Any, lablist: np.ndarray | None) -> Mapping:
    w, _ = split_costs(w)
    if isinstance(cost, Dataset):
        cost, lablist = cost.labelling.cost, cost.lablist
    elif isinstance(cost, Mapping):
        other, cost = split_costs(cost)
        lablist = other.labels if len(other.labels) else None
    if cost is None:
        return w
    chain = costm(w, *named_costs(cost, lablist))
    if not isinstance(w, Trained):
        return chain.annotated_as(w)
    matrix, names = chain.steps[-1].matched(w.size_out, w.labels)  # so that its attributes stay
    return _changed(w, cost=frozen(matrix), size_out=matrix.shape[1], labels=frozen(names))


@checked
def setcost(a: DataOrMapping, cost: Any = None, lablist: Names | None = None) -> SameKind:
    """The dataset or classifier with these costs, in the order of its classes or of ``lablist``.

    A classifier with costs, or one that is trained on a dataset with costs, outputs minus the
    expected cost of each decision. One more column is the cost of rejecting an object. A DataFrame
    is matched by its names, and None removes the costs. For a classifier, ``cost`` may also be a
    dataset or another classifier, whose costs it then gets.

    See Also
    --------
    getcost, costm, testcost

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 2, 3, 4], ["x", "x", "x", "y", "y", "y"])
    >>> ([1.9] * ldc(setcost(a, [[0, 1], [9, 0]])) * labeld).tolist()
    ['y']
    >>> ([1.9] * setcost(ldc(a), [[0, 1], [9, 0]]) * labeld).tolist()
    ['y']
    """
    if isinstance(a, Mapping):
        return _with_costs(a, cost, lablist)
    if lablist is not None and cost is not None and not has_names(cost):
        cost = a.labelling.with_cost(as_matrix(cost, copy=False)).cost
        cost = costs_of(cost, class_order(a, lablist, len(cost)))
    return a.relabelled(a.labelling.with_cost(cost))
