"""A classifier in the space of the dissimilarities to a representation set."""

from typing import Annotated, Any

import numpy as np

from prpy.classify.logistic.multinomial import logmlc
from prpy.classify.multiclass import trained_part
from prpy.classify.training import with_features_of
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError
from prpy.core.inputs import features
from prpy.core.mapping import Mapping, after_training
from prpy.core.mapping_checks import Untrained
from prpy.core.parameters import Number, accepts, positive
from prpy.core.random import Seed
from prpy.data.sampling import gendat
from prpy.select.kernel_classifier import InKernelSpace
from prpy.select.kernel_mapping import check_mapping
from prpy.transform.affine import affine
from prpy.transform.distances_kernels import ProximityType, proxm
from prpy.transform.scaling import scalem

_CANCELLATION = 1e-9  # a sum this much smaller than its terms is rounding


@accepts(Dataset, np.ndarray, float)
def _check_representation(value: Any, name: str) -> Dataset | float:
    return positive(value, name) if np.isscalar(value) else features(value)


@accepts(Mapping)
def _classifier_first(args: tuple[Any, ...]) -> tuple[Any, ...]:
    if isinstance(args[0], Mapping) and len(args) <= 5:
        return (*args[1:], *[None] * (5 - len(args)), args[0])
    return args


def _mean_dissimilarity(d: np.ndarray) -> float:
    """As for a square matrix, whose diagonal does not count; 1 if the sum is 0."""
    total = float(d.sum())
    cancels = d.min() < 0 and abs(total) < _CANCELLATION * np.abs(d).sum()
    return 1.0 if cancels or not total else total / max(len(d) * (len(d) - 1), 1)


@classifier(name=lambda classf=logmlc, **_: f"DisSpace-{classf.name}", shift=_classifier_first)
def fdsc(
    a: Dataset,
    r: Annotated[Any, _check_representation] | None = None,
    featmap: Annotated[Mapping, check_mapping] | None = None,
    type: ProximityType = "distance",
    p: Number = 1,
    classf: Untrained = logmlc,
    *,
    rng: Seed | None = None,
) -> InKernelSpace:
    """Feature-based dissimilarity space classifier: any classifier on the distances to a set.

    The dissimilarities are ``a * featmap * proxm(r * featmap, type, p)``. For M objects they are
    divided by their sum over ``M (M - 1)``, which is their mean if ``r`` is ``a``. By default
    that takes an M x M matrix and time in proportion to M**3, so give ``r`` for a large set.

    Parameters
    ----------
    r : Dataset, matrix or number, default ``a``
        The representation set, or the fraction or number of the objects that ``gendat`` draws
        for it. Those are left out of the training set. For an untrained mapping with a dataset
        here, write ``fdsc(None, r)``.
    featmap : mapping, optional
        Applied to the features first, after training on ``a`` if need be. The default centres them.
    type, p
        As for ``proxm``.
    classf : untrained classifier, default ``logmlc``
        It may also come first: ``fdsc(fisherc)``.
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With ``kernel``, which gives the scaled dissimilarities, and the trained ``classf``.

    See Also
    --------
    kernelc, proxm, logmlc

    References
    ----------
    Pekalska, Duin and Paclik, Prototype selection for dissimilarity-based classifiers, 2006.

    Examples
    --------
    >>> a = prdataset([0, 1, 2, 5, 6, 7, 10, 11, 12], np.repeat(["out", "in", "out"], 3))
    >>> ([1, 6, 11] * fdsc(a) * labeld).tolist()
    ['out', 'in', 'out']
    """
    v = after_training(a, scalem if featmap is None else featmap)
    if isinstance(r, float):
        r, a = gendat(a, r, rng=rng)
        if not len(a):
            raise PrpyError("r takes all objects, and leaves none to train on. Make it smaller.")
    kernel = v * proxm((a if r is None else with_features_of(a, r)) * v, type, p)
    d = a * kernel
    scaling = affine(np.full(d.shape[1], 1 / _mean_dissimilarity(features(d).data)))
    return InKernelSpace(kernel * scaling, trained_part(d * scaling, classf).mapping)
