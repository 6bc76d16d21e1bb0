"""Steps that make the classes of a training set equally large."""

from collections.abc import Callable

import numpy as np

from prpy.core.bags import bags_to_keep_whole
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.inputs import check_classes
from prpy.core.random import Seed, random_source
from prpy.data.groups import grouped, has_groups
from prpy.data.priors import setprior

_ORIGINAL = "original row"  # the identifier that an object and its copies share

_in_training = fixed(
    takes="dataset", training_only=True, columns=lambda size, labels: (size, labels)
)


def without_copies(a: Dataset) -> np.ndarray:
    """The rows that hold each object once, however often ``oversample`` repeated it."""
    return np.sort(np.unique(a.idents.get(_ORIGINAL, np.arange(len(a))), return_index=True)[1])


def _equal_classes(a: Dataset, size_of: Callable[[list[int]], int], rng: Seed | None) -> np.ndarray:
    """Rows in their old order, with as many of each class as ``size_of`` picks from the sizes."""
    check_classes(a)
    if a.labtype == "soft":
        raise PrpyError("soft labels have no class sizes to level. Use setlabtype(a, 'crisp').")
    unlabelled, *classes = a.labelling.members()
    classes, source = [rows for rows in classes if len(rows)], random_source(rng)
    size = size_of([len(rows) for rows in classes])
    drawn = [np.resize(source.permutation(rows), size) for rows in classes]
    return np.sort(np.concatenate([unlabelled, *drawn]))


@_in_training
def oversample(a: Dataset, *, rng: Seed | None = None) -> Dataset:
    """Repeat random objects until each class is as large as the largest, in training only.

    A chain such as ``oversample * forestc`` resamples whatever it is trained on, so every fold
    of a cross-validation does so anew. The trained chain leaves the step out.

    All objects stay, and those of one class are repeated equally often, to within one. Priors
    that were set are dropped, as they would undo the balance. An object and its copies form a
    group (see ``setgroups``), unless there are groups already, so that no later split parts them.

    Parameters
    ----------
    rng : int or Generator, optional

    See Also
    --------
    undersample, thresholdc, setprior

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 3, 4, 6], list("xxxxxy"))
    >>> oversample(a)
    10 x 1 dataset with 2 classes {'x': 5, 'y': 5}
    >>> a * (a * (oversample * ldc))
    6 x 2 dataset with 2 classes {'x': 5, 'y': 1}
    """
    rows = _equal_classes(a, max, rng)
    if len(rows) > len(a):
        a = a.with_ident(a.idents.get(_ORIGINAL, np.arange(len(a))), _ORIGINAL)
        if not has_groups(a) and bags_to_keep_whole(a) is None:
            a = grouped(a, np.strings.add("copies of row ", a.idents[_ORIGINAL].astype(str)))
    return setprior(a[rows], None)


@_in_training
def undersample(a: Dataset, *, rng: Seed | None = None) -> Dataset:
    """Keep as many random objects of each class as the smallest has, in training only.

    It acts in a chain as ``oversample`` does, takes the same ``rng``, and drops the priors too.

    See Also
    --------
    oversample, thresholdc, setprior

    Examples
    --------
    >>> undersample(prdataset([0, 1, 2, 3, 5, 6], list("xxxxyy")))
    4 x 1 dataset with 2 classes {'x': 2, 'y': 2}
    """
    return setprior(a[_equal_classes(a, min, rng)], None)
