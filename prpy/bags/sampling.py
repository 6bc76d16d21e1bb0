"""Training and test sets of whole bags: ``gendatmil`` and ``milcrossval``."""

from typing import Annotated, Any

import numpy as np

from prpy.bags.sets import has_mil_labels
from prpy.core.arrays import as_vector, frozen
from prpy.core.bag_labels import NEGATIVE, POSITIVE, bag_labelling
from prpy.core.bags import BAG, BagIndex
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, fixed, with_indices
from prpy.core.errors import PrpyError
from prpy.core.inputs import AnyData, not_empty
from prpy.core.parameters import accepts, refuse
from prpy.core.random import Seed, random_source
from prpy.data.groups import has_groups
from prpy.data.sampling import FullSplit, Split, gendat, rounded_up, split_off
from prpy.oneclass.validation import Fold, Folds, FoldState, consecutive_folds, next_fold


@accepts(float, np.ndarray)
def _check_sizes(value: Any, name: str) -> np.ndarray:
    sizes = as_vector(value, name)
    usable = sizes.dtype.kind in "iuf" and len(sizes) in (1, 2) and np.isfinite(sizes).all()
    if not usable or np.any((sizes < 0) | ((sizes > 1) & (sizes % 1 > 0))):
        refuse(name, "a count or a fraction, or one each for positive and negative bags", value)
    return frozen(sizes.astype(np.float64))


def _counts(n: np.ndarray, strata: list[np.ndarray]) -> np.ndarray:
    sizes = np.array([len(bags) for bags in strata])
    counts = np.where(n < 1, rounded_up(n * sizes), n).astype(np.int64)
    if np.any((counts > 0) & (sizes == 0)):
        raise PrpyError("bags were asked of a class that has none. Ask for 0 of that class.")
    return counts


@fixed(takes="dataset", returns=Split, index_outputs=("train_rows", "test_rows"))
def gendatmil(
    a: Dataset, n: Annotated[np.ndarray, _check_sizes] | None = None, *, rng: Seed | None = None
) -> FullSplit:
    """Split a dataset at random into a training set and a test set of whole bags.

    A set without bags, or with groups from ``setgroups``, is split as by ``gendat``.

    Parameters
    ----------
    n : number, or a pair for the **positive** and the **negative** bags, optional
        A count, or a fraction below 1 that is rounded up. One number draws regardless of the
        classes, where ``gendat`` takes a fraction of each. If there are too few bags they are
        repeated, under new names. By default the bags of each class are bootstrapped.
    rng : int or Generator, optional

    Returns
    -------
    (train, test)
        With ``full_output``, also their rows in ``a``.

    See Also
    --------
    gendat, milcrossval, genmil

    Examples
    --------
    >>> a = genmil(np.zeros((10, 3, 2)), ["positive"] * 4 + ["negative"] * 6)
    >>> train, test = gendatmil(a, [1, 0.5])
    >>> train
    12 x 2 dataset with 2 classes {'negative': 9, 'positive': 3}
    """
    if BAG not in a.idents or n is None:
        return FullSplit(*gendat(a, n, rng=rng, full_output=True))
    index, source = BagIndex.of(not_empty(a)), random_source(rng)
    labels = bag_labelling(a, index).labels
    if len(n) == 2 and not has_mil_labels(a):
        raise PrpyError(
            "two sizes are for the classes 'positive' and 'negative'. Name the positive class "
            "with genmil(a, class_name), or use gendat."
        )
    if len(n) == 1:
        strata = [np.arange(len(index))]
    else:
        strata = [np.flatnonzero(labels == name) for name in (POSITIVE, NEGATIVE)]
    counts = _counts(n, strata)
    if has_groups(a):
        by_name = dict(zip((POSITIVE, NEGATIVE), counts.tolist(), strict=False))
        sizes = counts if len(n) == 1 else [by_name.get(name, 0) for name in a.lablist.tolist()]
        return FullSplit(*gendat(a, sizes, rng=source, full_output=True))
    drawn = [np.resize(source.permutation(bags), k) for bags, k in zip(strata, counts, strict=True)]
    return split_off(a, index, np.concatenate(drawn))


@checked
@with_indices(outputs=("itr", "itst"))
def milcrossval(a: AnyData, i: FoldState) -> Fold:
    """The next training and test set of a cross-validation on whole bags, without shuffling.

    The bags of each class are cut, in their order, into runs of nearly equal length. Unlabelled
    bags are never tested, and groups from ``setgroups`` stay whole. ``prcrossval`` runs a whole
    cross-validation on random folds of bags.

    Parameters
    ----------
    i : int, or the third output of the previous call
        At first, the number of folds.

    Returns
    -------
    y : Dataset
        The training set.
    z, i, itr, itst
        With ``full_output``: the test set, what the next call needs, and the rows in ``a`` of the
        two sets.

    See Also
    --------
    prcrossval, gendatmil, dd_crossval

    Examples
    --------
    >>> a, i = genmil(np.zeros((6, 1, 2)), ["positive"] * 2 + ["negative"] * 4), 2
    >>> for _ in range(2):
    ...     train, test, i, *_ = milcrossval(a, i, full_output=True)
    ...     print(getbagid(test))
    [1 3 4]
    [2 5 6]
    """
    if not isinstance(i, Folds):
        bag_labelling(a, BagIndex.of(a))  # the folds go by the labels, which must be clear
        i = Folds(consecutive_folds(a, i), i, -1)
    return next_fold(a, i)
