"""``loso``: leave-one-group-out cross-validation. PRTools calls the groups sets."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from prpy.core.alignment import by_object
from prpy.core.bag_splits import in_labelled_bags
from prpy.core.bags import bags_to_keep_whole
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import check_classes
from prpy.core.joining import vertcat
from prpy.core.labelling import Labelling
from prpy.core.mapping import Mapping
from prpy.core.mapping_checks import untrained
from prpy.core.names import as_name_list, renumbered
from prpy.core.random import Seed
from prpy.data.labellings import changelablist
from prpy.evaluate.cross_validation.fit_and_score import tested_units
from prpy.evaluate.cross_validation.kfold import CrossValidator, materialised, predicted_classes
from prpy.evaluate.metrics.error_counts import count_errors
from prpy.evaluate.parallel import Workers, new_seeds


class SetErrors(NamedTuple):
    e: float
    c: np.ndarray
    d: Dataset


def _set_labelling(a: Dataset, set_labels: Any) -> Labelling:
    if np.ndim(set_labels):
        return Labelling.crisp(by_object(set_labels, a, "set_labels"), len(a))
    b = changelablist(a, set_labels)
    if b.lablistname == a.lablistname:
        raise PrpyError(
            f"the sets must be another labelling than the classes, but {b.lablistname!r} is both. "
            "Make the classes current with changelablist."
        )
    return b.labelling


def _errors_and_outputs(d: Dataset) -> tuple[np.ndarray, Dataset]:
    return count_errors(d, predicted_classes(d)).c, materialised(d)


@fixed(takes="dataset", role="measure")
def loso(
    a: Dataset,
    classf: Annotated[Mapping, untrained],
    set_labels: Any,
    set_lablist: Any = None,
    *,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> SetErrors:
    """Leave one set out, or leave-one-group-out cross-validation: each set of objects is a fold.

    Each set, such as the pixels of an image, is classified after training on all other objects.
    The error is ``sum(prior * class error)`` over the classes that were tested.

    Parameters
    ----------
    classf : untrained classifier
    set_labels : a label for each object, or the name or number of another labelling of ``a``
        Objects without a set are only used for training. A bag must lie in one set.
    set_lablist : sequence, optional
        The sets to test, in this order; by default all of them.
    rng, n_jobs
        As for ``prcrossval``.

    Returns
    -------
    e : float
    c : ndarray
        With ``full_output``: the numbers of errors, with a row for each set that has objects and
        a column for each class.
    d : Dataset
        With ``full_output``: the classifier's outputs, set by set, as ``confmat`` takes them.

    See Also
    --------
    prcrossval, setgroups

    References
    ----------
    scikit-learn 1.2 user guide, 3.1.2.3.3, Leave one group out.

    Examples
    --------
    >>> a = prdataset([0, 1, 5, 6, 7, 8], ["x", "x", "x", "y", "y", "y"])
    >>> loso(a, nmc, ["ann", "bo", "cy", "ann", "bo", "cy"], full_output=True).c
    array([[0, 0],
           [0, 0],
           [1, 0]])
    """
    sets, labelled = _set_labelling(a, set_labels), in_labelled_bags(a, a.nlab > 0)
    check_classes(a)
    b, numbers = a[labelled], sets.nlab[labelled]
    if (bags := bags_to_keep_whole(b)) is not None:
        bags.check_whole(numbers, "sets")
    if set_lablist is not None:
        numbers = renumbered(numbers, sets.names, as_name_list(set_lablist))
    used = np.unique(numbers[numbers > 0])
    if not len(used) or (len(used) == 1 and numbers.all()):
        raise PrpyError(
            f"the labelled objects are in {counted(len(used), 'set')}, which leaves nothing to "
            f"{'train on' if len(used) else 'test'}. Check set_labels and set_lablist."
        )
    folds = np.where(numbers > 0, used.searchsorted(numbers), -1)
    cv = CrossValidator(folds[None], new_seeds(rng, len(used)), n_jobs)
    (results,) = cv.map_folds(b, classf, _errors_and_outputs)
    n_errors, d = np.array([c for c, _ in results]), vertcat([d for _, d in results])
    sizes = np.bincount(d.nlab, minlength=len(b.lablist) + 1)[1:]
    tested, prior = sizes > 0, tested_units(b, classf).prior
    error = np.average(n_errors.sum(axis=0)[tested] / sizes[tested], weights=prior[tested])
    return SetErrors(float(error), n_errors, d)
