"""Random training and test sets."""

from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import numpy as np

from prpy.core.alignment import by_class
from prpy.core.arrays import are_whole, as_vector, frozen
from prpy.core.bag_splits import split_units, take_units
from prpy.core.bags import BagIndex, bags_to_keep_whole
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.groupby import members_of
from prpy.core.inputs import any_dataset, not_empty
from prpy.core.mapping import is_list_of_operands
from prpy.core.outputs import always_several
from prpy.core.parameters import Aligned, refuse
from prpy.core.random import Seed, random_source
from prpy.data.folds import class_table, grouped_parts
from prpy.data.groups import grouped, has_groups

T = TypeVar("T")  # a Dataset, an array or a list of those, as was split


@always_several("b, _ = gendat(a, 500)")
class Split(NamedTuple, Generic[T]):
    train: T
    test: T


class FullSplit(NamedTuple):
    train: Any
    test: Any
    train_rows: Any
    test_rows: Any


def _check_sizes(value: Any, name: str) -> np.ndarray:
    sizes = as_vector(value, name)
    numeric = sizes.dtype.kind in "iuf" and len(sizes) and np.all(sizes >= 0)
    if not numeric or not (are_whole(sizes) or np.all(sizes < 1)):
        refuse(name, "whole numbers of objects, or fractions below 1", value)
    return frozen(sizes.astype(np.float64))


Sizes = Annotated[np.ndarray, _check_sizes]


def rounded_up(amount: Any) -> np.ndarray:
    """The whole numbers for fractions times sizes, where 0.07 * 100 is 7 and not a little more."""
    return np.ceil(amount * (1 - 1e-14)).astype(np.int64)


def class_counts(n: np.ndarray, prior: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Objects per class: a total is drawn by the priors, and a sequence stands as it is."""
    if len(n) == 1:
        return rng.multinomial(int(n[0]), prior)
    if len(n) != len(prior):
        raise PrpyError(
            f"got {len(n)} sizes for {len(prior)} classes. Give one total, or one size to each."
        )
    return n.astype(np.int64)


def draw_rows(a: Dataset, n: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """The rows of a random sample, class by class."""
    if a.labtype == "crisp" and a.nlab.any():
        groups, prior = a.labelling.members()[1:], a.labelling.prior
    else:
        groups, prior = [np.arange(len(a))], None
        if n is not None and len(n) == len(a.lablist) and np.all(n % 1 == 0):
            n = n.sum(keepdims=True)  # soft labels divide no objects among the classes
    sizes = np.array([len(rows) for rows in groups])
    if n is None:
        return np.concatenate([rng.choice(rows, len(rows)) for rows in groups])
    if np.all(n < 1) and len(n) in (1, len(sizes)):
        counts = rounded_up(n * sizes)
    else:
        fractions = sizes if prior is None else prior * (sizes > 0)
        counts = class_counts(n, fractions / fractions.sum() if fractions.any() else a.prior, rng)
        if len(n) == 1 and prior is None and n[0] <= sizes.sum():
            # Chance alone must not make a class repeat its objects.
            kept = np.minimum(counts, sizes)
            counts = kept + rng.multivariate_hypergeometric(sizes - kept, (counts - kept).sum())
    if np.any((counts > 0) & (sizes == 0)):
        raise PrpyError("objects were asked of a class that is empty. Remove it with remclass.")
    pairs = zip(groups, counts, strict=True)
    return np.concatenate([np.resize(rng.permutation(rows), count) for rows, count in pairs])


def _class_fractions(a: Dataset, n: np.ndarray) -> np.ndarray:
    """The fraction that ``n`` asks of each class that has objects."""
    sizes = np.bincount(a.nlab, minlength=len(a.lablist) + 1)
    sizes = sizes[1:] if a.nlab.any() else sizes[:1]
    present = sizes > 0
    if len(n) not in (1, len(sizes)):
        refuse("n", f"one size, or one for each of the {len(sizes)} classes", n.tolist())
    if len(n) == 1 and n[0] >= 1 and a.nlab.any():
        n = n * a.prior / a.prior[present].sum()
    elif np.all(n < 1):
        n = n * sizes
    fractions = n[present] / sizes[present]
    if not np.all((fractions > 0) & (fractions < 1)):
        raise PrpyError(
            "a split by groups puts a part of each class on either side, but n asks for all or "
            "none of a class. Change n, or drop the groups with setgroups(a, None)."
        )
    return fractions


def _draw_groups(a: Dataset, n: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """The rows of a random sample of whole groups, class by class."""
    if n is None:
        groups, table = class_table(a)
        kinds = np.unique(table > 0, axis=0, return_inverse=True)[1].ravel()
        drawn = [rng.choice(alike, len(alike)) for alike in members_of(kinds, kinds.max() + 1)]
        times = np.bincount(np.concatenate(drawn), minlength=len(table))[groups]
    else:
        fractions = _class_fractions(a, n)
        times = 1 - grouped_parts(a, np.array([fractions, 1 - fractions]), rng)
    rows = rng.permutation(np.repeat(np.arange(len(a)), times))
    return rows[a.nlab[rows].argsort(kind="stable")]


def _by_class(n: Any, data: Any, name: str) -> Any:
    return by_class(n, any_dataset(data[0] if is_list_of_operands(data) else data), name)


def _split(data: Any, n: np.ndarray | None, groups: Any, rng: np.random.Generator) -> FullSplit:
    a = grouped(not_empty(any_dataset(data, copy=isinstance(data, Dataset))), groups)
    bags = bags_to_keep_whole(a)
    chosen = (_draw_groups if has_groups(a) else draw_rows)(split_units(a, bags), n, rng)
    return split_off(a, bags, chosen, as_arrays=isinstance(data, np.ndarray | list))


def split_off(
    a: Dataset, bags: BagIndex | None, chosen: np.ndarray, *, as_arrays: bool = False
) -> FullSplit:
    """The chosen objects, or bags if there are any, and all others."""
    rows, left = chosen if bags is None else bags.rows_of(chosen), np.ones(len(a), bool)
    left[rows] = False
    rest = np.flatnonzero(left)
    train, test = take_units(a, bags, chosen), a[rest]
    return FullSplit(+train, +test, rows, rest) if as_arrays else FullSplit(train, test, rows, rest)


@fixed(takes="anything", returns=Split, takes_lists=True, index_outputs=("train_rows", "test_rows"))
def gendat(
    a: Any,
    n: Annotated[np.ndarray, Aligned(_check_sizes, _by_class)] | None = None,
    seed: Seed | None = None,
    *,
    groups: Any = None,
    rng: Seed | None = None,
) -> FullSplit:
    """Split a dataset at random into a training set and a test set.

    Parameters
    ----------
    a : Dataset or matrix, or a list of them
        The sets of a list are split with the same random numbers, so aligned sets stay aligned.
    n : number or one per class, optional
        A total, which is shared among the classes at random by their priors; counts per
        class; or fractions below 1 of each class, rounded up. A class that is asked for more
        than it has repeats its objects. By default each class is bootstrapped. Of a set from
        ``genmil`` whole bags are drawn and counted, and a repeated bag gets a new name.
    seed, rng : int or Generator, optional
        Either one; ``seed`` is PRTools' third argument.
    groups : the name of a labelling of ``a``, or a value for each object, optional
        Each group, such as a dish or a patient, goes to one side as a whole, with its unlabelled
        objects. The sizes are then near ``n``, with each class on both sides; without ``n`` whole
        groups are bootstrapped. Both sets keep the groups, as from ``setgroups``, so tuning on
        the training set respects them too. By default the groups that ``a`` has.

    Returns
    -------
    (train, test)
        The selected objects and all others. With ``full_output``, also their rows in ``a``.

    See Also
    --------
    prcrossval, setgroups, gendatw

    Examples
    --------
    >>> train, test = gendat(gendatclust([10] * 10), 0.8)
    >>> len(train), len(test)
    (80, 20)
    """
    source = random_source(seed if rng is None else rng)
    if not is_list_of_operands(a):
        return _split(a, n, groups, source)
    common = source.integers(2**63)
    splits = [_split(one, n, groups, np.random.default_rng(common)) for one in a]
    return FullSplit(*map(list, zip(*splits, strict=True)))
