"""Bayes' rule: from densities, priors and costs to decisions."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy.classify.decisions.labels import classc
from prpy.classify.decisions.outputs import OnOutputs
from prpy.core.alignment import by_name, costs_by_class, has_names
from prpy.core.arithmetic import are_mappings
from prpy.core.arrays import as_matrix, as_vector, frozen, is_frame, is_skipped
from prpy.core.chains import Sequential
from prpy.core.composites import stacked
from prpy.core.dataset import Dataset
from prpy.core.decorators import combiner
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.inputs import outputs
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, as_name_list, is_missing, match_names, names_at
from prpy.core.parameters import accepts, refuse
from prpy.core.stored import stored
from prpy.core.values import LogValues, NegatedCosts, Values

Names = Annotated[np.ndarray, lambda value, _: as_name_list(value)]


def _priors(value: Any, name: str) -> np.ndarray:
    prior = as_vector(value, name)
    if prior.dtype.kind not in "iuf" or not (np.all(prior >= 0) and 0 < prior.sum() < np.inf):
        refuse(name, "shares of 0 or more", value)
    return frozen(prior / prior.sum())


def _priors_or_series(value: Any, name: str) -> Any:
    return value.copy() if has_names(value) else _priors(value, name)


def _priors_by_name(p: Any, w: Dataset | Mapping, lablist: np.ndarray | None) -> np.ndarray:
    size, labels = (w.size_out, w.labels) if isinstance(w, Mapping) else (w.shape[1], w.featlab)
    names = Priors(None, lablist)._outputs_after(size, labels)[1]
    return _priors(by_name(p, names, "p", "class") if len(names) else p, "p")


@stored("priors", "prior lablist")
@dataclass(eq=False, repr=False)
class Priors(OnOutputs):
    """Densities times priors."""

    prior: np.ndarray | None
    lablist: np.ndarray | None
    routine = "bayesc"
    name = "Bayes Classifier"

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        for name, given in (("p", self.prior), ("lablist", self.lablist)):
            if size and given is not None and len(given) != size:
                raise PrpyError(
                    f"{name} has {counted(len(given), 'value')}, but the number of densities is "
                    f"{size}. Give one for each."
                )
        if self.lablist is not None:
            return size, self.lablist
        if len(np.unique(labels[~is_missing(labels)])) == size:
            return size, labels
        return size, np.arange(1, size + 1)

    def _new_outputs(self, d: Dataset) -> Dataset:
        prior = np.full(d.shape[1], 1 / d.shape[1]) if self.prior is None else self.prior
        if not isinstance(d.values, LogValues):
            return d.with_values(Values(d.data * prior))
        with np.errstate(divide="ignore"):
            return d.with_values(LogValues(d.values.log + np.log(prior)))


@accepts(Mapping)
def _further_mappings_last(args: tuple[Any, ...]) -> tuple[Any, ...]:
    count = next((n for n, arg in enumerate(args) if not isinstance(arg, Mapping)), len(args))
    rest = args[count:]
    return (*rest, *[None] * (2 - len(rest)), list(args[:count])) if count else args


@combiner(
    name="Bayes Classifier",
    stacks=True,
    shift=_further_mappings_last,
    blockwise=True,
    role="classifier",
)
def bayesc(
    w: Dataset | Mapping,
    p: Annotated[np.ndarray, _priors_or_series] | None = None,
    lablist: Names | None = None,
    others: list[Mapping] | None = None,
) -> Any:
    """The Bayes classifier for given densities: the output for class j is ``p[j] * density[j]``.

    Call it as ``bayesc(wa, wb, ..., p, lablist)``, or as ``[wa, wb] * bayesc(p)``.

    Parameters
    ----------
    w : mapping, a list of them, or their outputs
        Densities, as from ``gaussm``, ``parzenm`` or ``knnm``. Each output is a class.
    p : sequence of float, default equal
        The priors. A Series is matched with the class names by its index.
    lablist : sequence, optional
        The class names. By default those of the densities, or 1..C if any are missing or equal.
    others : list of Mapping, optional
        The densities after the first, which by position come straight after ``w``.

    See Also
    --------
    nbayesc, gaussm, parzenm, knnm

    Examples
    --------
    >>> wa, wb = gaussm(prdataset([0, 1, 2])), gaussm(prdataset([4, 5, 6]))
    >>> +([3] * bayesc(wa, wb, [0.75, 0.25], ["x", "y"]) * classc)
    array([[0.75, 0.25]])
    """
    if others is not None:
        if not (isinstance(w, Mapping) and are_mappings(others)):
            raise UsageError("the densities must all be mappings: bayesc(wa, wb, p, lablist).")
        w = stacked([w, *others])
    step = Priors(_priors_by_name(p, w, lablist) if has_names(p) else p, lablist)
    return Sequential([w, step]).named(step.name) if isinstance(w, Mapping) else step(w)


@combiner(name="", columns=lambda size, labels: (size, labels), blockwise=True)
def logdens(w: Dataset | Mapping) -> Any:
    """Posteriors ``p[j] f[j](x) / sum(p f(x))`` of a density classifier, accurate in the tails.

    prpy always keeps densities as logarithms, so this is the same as ``classc``.

    See Also
    --------
    classc

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 4, 5, 6], ["x", "x", "x", "y", "y", "y"])
    >>> +([1000] * qdc(a)), +([1000] * logdens(qdc(a)))
    (array([[0., 0.]]), array([[0., 1.]]))
    """
    return classc(w)


@stored("costs", "cost lablist")
@dataclass(eq=False, repr=False)
class Costs(OnOutputs):
    """Minus the expected cost of each decision."""

    cost: np.ndarray
    lablist: np.ndarray | None
    routine = "costm"

    def matched(self, size: int, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The matrix in the order of the classifier's outputs, and the names of its columns."""
        rows, columns = self.cost.shape
        if size != rows or columns < rows:
            raise PrpyError(
                f"the costs are {rows} x {columns}, for {counted(size, 'output')}. Give a row to "
                "each class, and a column to each class and to any further decision."
            )
        names, order = labels, np.arange(columns)
        if self.lablist is not None:
            names = self.lablist
            if len(names) not in (rows, columns):
                raise PrpyError(
                    f"lablist must name the {rows} classes, but has {len(names)} names."
                )
            if len(labels):
                order[:rows] = match_names(labels, names[:rows]) - 1
                if sorted(order[:rows]) != list(range(rows)):
                    raise PrpyError(
                        f"the costs are for the classes {described(names[:rows].tolist())}, but "
                        f"the outputs are {described(labels.tolist())}. Use the same names."
                    )
        if len(names):
            names = names_at(names, np.where(order < len(names), order + 1, 0))
        return self.cost[np.ix_(order[:rows], order)], names

    def _outputs_after(self, size: int, labels: np.ndarray) -> tuple[int, np.ndarray]:
        return (self.cost.shape[1], self.matched(size, labels)[1]) if size else (0, NO_NAMES)

    def _new_outputs(self, d: Dataset) -> Dataset:
        if isinstance(d.values, NegatedCosts):
            raise PrpyError(
                "these outputs are costs already. Train the classifier on data without costs: "
                "setcost(a, [])."
            )
        values = NegatedCosts(d.values, self.matched(d.shape[1], d.featlab)[0])
        return d.relabelled(d.labelling.with_cost(None)).with_values(values)


def _cost_matrix(value: Any, name: str) -> np.ndarray:
    if isinstance(value, Mapping) or not np.isfinite(matrix := as_matrix(value, copy=True)).all():
        refuse(name, "a matrix of finite costs", value)
    return frozen(matrix.astype(np.float64))


def named_costs(cost: Any, lablist: np.ndarray | None) -> tuple[Any, np.ndarray | None]:
    """The costs and the names of their classes, which a DataFrame has in its index."""
    if not is_frame(cost) or not has_names(cost):
        return cost, lablist
    names = as_name_list(cost.index)
    cost = costs_by_class(cost, names)
    further = as_name_list(cost.columns)[len(names) :]
    named = lablist is not None and len(lablist) == cost.shape[1] > len(names)
    return cost, np.concatenate([names, further]) if named else names


def _is_matrix(value: Any) -> bool:
    return np.ndim(value) == 2 and np.shape(value)[0] > 1


@combiner(name="Mis-classification-cost", takes="anything", blockwise=True)
def costm(a: Any, cost: Any = None, lablist: Names | None = None) -> Any:
    """Decide by the least expected cost (Bayes risk): the outputs become ``-(posteriors @ cost)``.

    It follows a classifier, trained or not, or its outputs. Put ``classc`` before it to get the
    expected costs themselves; the decisions are the same without.

    Parameters
    ----------
    cost : (C, C) or wider array, default the costs of the data
        ``cost[i, j]`` is the cost of deciding on j for an object of class i. Further columns
        are further decisions, which reject unless ``lablist`` names them.
    lablist : sequence, optional
        The class names in the order of ``cost``. By default those of a DataFrame, or the order
        of the outputs.

    See Also
    --------
    setcost, testcost, classc

    References
    ----------
    Bishop, Pattern Recognition and Machine Learning, 2006, 1.5.2.

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 4, 5, 6], ["x", "x", "x", "y", "y", "y"])
    >>> +([3] * ldc(a) * classc * costm([[0, 1], [10, 0]]))
    array([[-5. , -0.5]])
    """
    if not isinstance(a, Dataset | Mapping) and (cost is None or not _is_matrix(cost)):
        # In costm(C) and costm(C, lablist), an array C has landed in the data's place.
        cost, lablist = named_costs(a, lablist if is_skipped(cost) else cost)
        return costm(None, _cost_matrix(cost, "cost"), lablist)
    cost, lablist = named_costs(cost, lablist)
    if cost is not None:
        step = Costs(_cost_matrix(cost, "cost"), lablist)
        return Sequential([a, step]).named(a.name) if isinstance(a, Mapping) else step(a)
    if isinstance(a, Mapping):
        return Sequential([a, costm(None, None, lablist)]).named(a.name)
    d = outputs(a)
    if d.labelling.cost is None or isinstance(d.values, NegatedCosts):
        return d
    return Costs(d.cost, d.lablist if lablist is None else lablist)(d)
