"""Getting and setting priors."""

from typing import Any

import numpy as np

from prpy.core.alignment import has_names
from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_rows
from prpy.core.errors import PrpyError, described
from prpy.core.inputs import AnyData
from prpy.core.names import as_name_list, match_names
from prpy.data.labels import with_names


@checked
@with_rows("values")
def getprior(a: AnyData, warning: bool = True) -> np.ndarray:
    """The class priors; unless they were set, the class frequencies.

    ``warning`` changes nothing: PRTools warns of priors that were not set, and prpy does not.

    See Also
    --------
    setprior, classsizes

    Examples
    --------
    >>> getprior(prdataset([5, 6, 7, 8], ["x", "y", "y", "y"]))
    array([0.25, 0.75])
    """
    return with_names(a.prior, a)


def class_order(a: Dataset, lablist: Any, size: int) -> np.ndarray:
    """Where each of the dataset's classes stands in ``lablist``."""
    names = as_name_list(lablist)
    numbers = match_names(a.lablist, names)
    if not numbers.all() or not len(names) == len(numbers) == size:
        raise PrpyError(
            f"lablist and the values must have one entry for each of the classes "
            f"{described(a.lablist.tolist())}, in any order."
        )
    return numbers - 1


@checked
def setprior(a: AnyData, prior: Any = None, lablist: Any = None) -> Dataset:
    """The dataset with these class priors, in the order of its classes or of ``lablist``.

    They are scaled to sum to 1. 0 gives equal priors, and None the class frequencies. A Series
    is matched by its index.

    See Also
    --------
    getprior, setcost

    Examples
    --------
    >>> setprior(prdataset([5, 6], ["x", "y"]), [0.9, 0.1], ["y", "x"]).prior
    array([0.1, 0.9])
    """
    if lablist is not None and np.size(prior) > 1 and not has_names(prior):
        prior = as_vector(prior, "the priors")[class_order(a, lablist, np.size(prior))]
    return a.relabelled(a.labelling.with_prior(prior))
