"""Parts of a square dissimilarity matrix, with rows and columns selected together."""

from typing import Annotated, Any, NamedTuple, get_args

import numpy as np

from prpy.core.alignment import by_class
from prpy.core.chains import ChosenColumns
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.core.outputs import always_several
from prpy.core.parameters import Aligned
from prpy.core.random import Seed, random_source
from prpy.core.routine import Step
from prpy.data.classes import Classes, selclass
from prpy.data.prototypes import rows_in_column_order, square, with_prototype_labels
from prpy.data.sampling import Sizes, draw_rows, gendat
from prpy.dissimilarity.options import any_case

ClassSizes = Annotated[np.ndarray, Aligned(get_args(Sizes)[1], by_class)]


@always_several("dt, ds = genddat(d, 0.5)")
class DissimilaritySplit(NamedTuple):
    train: Any
    test: Any


class FullDissimilaritySplit(NamedTuple):
    train: Dataset
    test: Dataset
    train_rows: np.ndarray
    test_rows: np.ndarray
    prototypes: np.ndarray


@fixed(returns=DissimilaritySplit, index_outputs=("train_rows", "test_rows", "prototypes"))
def genddat(
    d: Dataset,
    m: ClassSizes | None = None,
    k: ClassSizes | None = None,
    l: ClassSizes | None = None,  # noqa: E741
    type: Annotated[str, any_case("in", "ex")] = "in",
    *,
    rng: Seed | None = None,
) -> FullDissimilaritySplit:
    """Split a square dissimilarity matrix at random into a training set and a test set.

    Both have the same prototypes in their columns, by default the training objects. Each size is
    as in ``gendat``: a total, a count for each class, or fractions below 1. The groups of
    ``setgroups`` stay whole.

    Parameters
    ----------
    m : size, default all objects
        Of the training set.
    k : size, default all
        The training objects that are prototypes; 0 for none.
    l : size, default none
        The other objects that are prototypes too.
    type : {'in', 'ex'}
        Whether those stay in the test set, which makes its error optimistic.
    rng : int or Generator, optional

    Returns
    -------
    (train, test)
        With ``full_output``, also the indices in ``d`` of their rows and of their columns.

    See Also
    --------
    gendat, crossvald, seldclass

    Examples
    --------
    >>> train, test = genddat(eudistm(iris()), 0.6, [2, 2, 2])
    >>> train.shape, test.shape
    ((90, 6), (60, 6))
    """
    d, source = with_prototype_labels(square(d)), random_source(rng)
    objects, train, test = d[:, :1], np.arange(len(d)), np.arange(0)
    if m is not None:
        train, test = gendat(objects, m, rng=source, full_output=True)[2:]

    def drawn(rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return rows[draw_rows(objects[rows], sizes, source)] if len(rows) else rows

    prototypes = train if k is None else drawn(train, k)
    if l is not None:
        further = drawn(test, l)
        prototypes = np.concatenate([prototypes, further])
        test = np.setdiff1d(test, further) if type == "ex" else test
    if not len(prototypes):
        raise PrpyError("no prototypes are left. Raise m or k, or take some test objects with l.")
    return FullDissimilaritySplit(
        d[train, prototypes], d[test, prototypes], train, test, prototypes
    )


class ClassSelection(NamedTuple):
    d: Dataset
    rows: np.ndarray


def _columns_only(step: Step, d: Dataset) -> Mapping:
    rows = seldclass(d, full_output=True, **step.parameters).rows
    return ChosenColumns(rows_in_column_order(d).argsort()[rows])


@fixed(when_trained=_columns_only, keeps_features=True, index_outputs=("rows",))
def seldclass(d: Dataset, classes: Classes | None = None) -> ClassSelection:
    """The rows and columns of some classes in a square dissimilarity matrix, class by class.

    Parameters
    ----------
    classes : class numbers from 1, or names that are strings, default all objects

    Returns
    -------
    Dataset
        With ``full_output``, also its ``rows`` in ``d``.

    See Also
    --------
    selclass, genddat

    Examples
    --------
    >>> seldclass(eudistm(iris()), [1, 3]).shape
    (100, 100)
    """
    d = with_prototype_labels(square(d))
    if classes is None:
        return ClassSelection(d, np.arange(len(d)))
    part, rows = selclass.function(d, classes)
    return ClassSelection(part[:, rows], rows)
