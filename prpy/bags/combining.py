"""``milcombine``: from a classifier's outputs for instances to outputs for bags."""

from typing import Annotated, Any

import numpy as np

from prpy.core import inputs
from prpy.core.arrays import is_frame
from prpy.core.bag_labels import NEGATIVE, POSITIVE, instances_needed, one_row_per_bag, rule_check
from prpy.core.bags import BAG, BagIndex
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.names import positive_index
from prpy.core.parameters import CountOrZero
from prpy.core.values import LogValues, Values

# These treat all classes alike.
SYMMETRIC_RULES = ("first", "majority", "vote", "sumlog", "average", "mean")
check_output_rule = rule_check("presence", "noisyor", "noisy-or", *SYMMETRIC_RULES)
OutputRule = Annotated[str | float, check_output_rule]
_ROUNDING = 1e-6


def _positive_scores(d: Dataset, pfeat: int | None) -> tuple[int, np.ndarray]:
    """The column of the positive class, or -1 if there is none; and a score that rises with it."""
    names, values = d.featlab.tolist(), d.values
    ranked = values.log if isinstance(values, LogValues) else values.array
    if pfeat is None and max(names.count(POSITIVE), names.count(NEGATIVE)) > 1:
        raise PrpyError(
            "these are the outputs of several classifiers. Combine those first, as with meanc, "
            "or choose a column with pfeat."
        )
    if pfeat is None and NEGATIVE in names and POSITIVE not in names:
        return -1, -ranked[:, names.index(NEGATIVE)]
    if pfeat is None:
        pfeat = names.index(POSITIVE) if POSITIVE in names else positive_index(names)
    return pfeat, ranked[:, pfeat]


def _deciding_instances(
    d: Dataset, index: BagIndex, rule: str | float, pfeat: int | None
) -> np.ndarray:
    """For each bag, the row whose outputs become its own."""
    column, scores = _positive_scores(d, pfeat)
    if isinstance(rule, str):
        order = np.lexsort((-scores, d.values.winners() != column, index.numbers))
        return order[index.bounds[:-1]]
    ranks = np.minimum(instances_needed(rule, index.sizes), index.sizes) - 1
    return np.lexsort((-scores, index.numbers))[index.bounds[:-1] + ranks]


def _sums(x: np.ndarray, index: BagIndex) -> np.ndarray:
    return np.add.reduceat(x[index.order], index.bounds[:-1], dtype=np.float64)


def _noisy_or(d: Dataset, index: BagIndex, pfeat: int | None) -> np.ndarray:
    column, q = _positive_scores(d, pfeat)[0], d.data
    if q.shape[1] > 2 or q.min() < 0 or q.max() > 1 + _ROUNDING:
        raise PrpyError("'noisyor' needs the posteriors of two classes. Put classc before it.")
    with np.errstate(divide="ignore"):
        combined = np.exp(_sums(np.log(q), index))
        if column >= 0:
            combined[:, column] = -np.expm1(_sums(np.log1p(-np.minimum(q[:, column], 1)), index))
    return combined


def _logarithms(values: Values) -> np.ndarray:
    if values.array.min() < 0:
        raise PrpyError("'sumlog' needs outputs of 0 or more. Put classc or sigm before it.")
    with np.errstate(divide="ignore"):
        log = values.log if isinstance(values, LogValues) else np.log(values.array, dtype=float)
    return np.where(log > -np.inf, log, np.log(np.finfo(float).smallest_subnormal))


def combined(d: Dataset, index: BagIndex, rule: str | float, pfeat: int | None = None) -> Any:
    """A row of outputs for each bag, from those of its instances."""
    if rule in ("majority", "vote"):
        votes = d.values.winners()[:, None] == np.arange(d.shape[1])
        return _sums(votes, index) / index.sizes[:, None]
    if rule in ("mean", "average"):
        return _sums(d.data, index) / index.sizes[:, None]
    if rule == "sumlog":
        return _sums(_logarithms(d.values), index)
    if rule in ("noisyor", "noisy-or"):
        return _noisy_or(d, index, pfeat)
    rows = index.firsts if rule == "first" else _deciding_instances(d, index, rule, pfeat)
    return d.values.take(rows, slice(None))


@fixed(
    takes="anything",
    name=lambda combrule="presence", **_: (
        combrule if isinstance(combrule, str) else f"{combrule:g}"
    ),
    per_bag=True,
    columns=lambda size, labels: (size, labels),
    index_parameters=("pfeat",),
)
def milcombine(q: Any, combrule: OutputRule = "presence", pfeat: CountOrZero | None = None) -> Any:
    """Combine a classifier's outputs for the instances of each bag into outputs for the bag.

    After it, as in ``ldc * classc * milcombine``, any classifier is one of bags.

    Parameters
    ----------
    q : Dataset with bags, or a matrix of the outputs for one bag
    combrule : str or number
        - 'presence': the outputs of the instance with the highest positive output, among those
          that are classified as positive if there are any.
        - A fraction or a count n: those of the instance with the n-th highest positive output.
          A fraction of the bag's size is rounded up.
        - 'first': those of the first instance.
        - 'majority', 'vote': the fraction of the instances that each class wins.
        - 'mean', 'average': ``mean(q)``.
        - 'sumlog': ``sum(log(q))``, the logarithm of the product rule.
        - 'noisyor': ``1 - prod(1 - q)`` for the positive class, and ``prod(q)`` for the other.
    pfeat : int, optional
        The index of the positive column. By default the one named 'positive', or the opposite of
        that named 'negative'; of the classes 0 and 1 the second, and else the first.

    Returns
    -------
    Dataset, or for a matrix an array of one row

    See Also
    --------
    simple_mil, milroc, classc

    Examples
    --------
    >>> milcombine(np.array([[0.5, 0.5], [0.2, 0.8]]), "noisyor")
    array([[0.6, 0.4]])
    >>> a = genmil([0, 1, 2, 9, 1, 0], ["negative", "positive"], [1, 1, 2, 2, 1, 1])
    >>> (a * (a * (nmc * classc * milcombine)) * labeld).tolist()
    ['negative', 'positive']
    """
    d = inputs.outputs(q)
    if pfeat is not None and pfeat >= d.shape[1]:
        raise PrpyError(
            f"pfeat is {pfeat}, but there are {counted(d.shape[1], 'column')}. It counts from 0."
        )
    is_one_bag = not isinstance(q, Dataset) and not is_frame(q)
    index = BagIndex.of(d.with_ident(np.ones(len(d)), BAG) if is_one_bag else d)
    bags = one_row_per_bag(d, index, combined(d, index, combrule, pfeat), d.featlab)
    return +bags if is_one_bag else bags.replace(classified=d.classified)
