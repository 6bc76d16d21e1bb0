"""The true error of a classifier on known normal distributions."""

import math
from typing import Any

import numpy as np

from prpy.classify.decisions.calibration import Hyperplane
from prpy.classify.decisions.labels import classc
from prpy.classify.logistic.multinomial import Softmax
from prpy.core.chains import Sequential
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.errors import PrpyError, UsageError, counted, described
from prpy.core.mapping import Mapping
from prpy.core.mapping_checks import TrainedMapping
from prpy.core.names import is_missing, match_names
from prpy.core.parameters import WholeNumbers
from prpy.core.random import Seed
from prpy.core.trained import Trained
from prpy.data.generators.basic import Means, gauss
from prpy.data.normals import Normals, covariances_for
from prpy.evaluate.metrics.classification import testc
from prpy.transform.affine import Affine, matrix_form
from prpy.transform.density.gaussian import NormalModel

_OBJECTS = 10_000


def _discriminants(w: Mapping) -> Affine | None:
    """Linear functions of which the highest decides as this step does, if they are known."""
    model = w.model if isinstance(w, Trained) and w.cost is None and w.columns is None else None
    if isinstance(model, Hyperplane) and model.rot.ndim == 1:
        return Affine(np.outer(model.rot, [1, 0]), model.offset * np.array([1, 0]))
    if isinstance(model, NormalModel) and model.is_pooled:
        centre, weights, intercepts = model.discriminants
        return Affine(weights, intercepts - centre @ weights)
    if isinstance(model, Hyperplane | Softmax):
        return Affine(model.rot, model.offset)
    return matrix_form(w) if isinstance(model, Affine) else None


def _hyperplane(w: Mapping) -> tuple[np.ndarray, float] | None:
    """The normal and the offset of a linear two-class classifier, positive for its first class."""
    steps = list(w.steps) if isinstance(w, Sequential) else [w]
    while len(steps) > 1 and steps[-1] is classc:
        steps.pop()
    if (last := _discriminants(steps.pop())) is None or last.rot.shape[1] != 2:
        return None
    normal, offset = last.rot @ [1, -1], (last.offset * np.ones(2)) @ [1, -1]
    for step in reversed(steps):
        try:
            before = matrix_form(step)
        except UsageError:
            return None
        normal, offset = before.rot @ normal, offset + np.sum(before.offset * normal)
    return normal, float(offset)


def _named_means(w: Mapping, u: Dataset | None) -> Dataset:
    """The means, labelled with the classifier's classes."""
    classes = w.labels[~is_missing(w.labels)] if len(w.labels) else np.arange(1, w.size_out + 1)
    u = Dataset(np.zeros((len(classes), w.size_in))) if u is None else u
    if u.nlab.any():
        if {*u.labels.tolist()} <= {*classes.tolist()}:
            return u.relabelled(u.labelling.as_kind("crisp").without_empty_classes())
        if len(w.labels):
            raise PrpyError(
                f"u has the classes {described(u.labels.tolist())}, and w has "
                f"{described(classes.tolist())}. Use the same names, or pass +u to go by position."
            )
    if len(u) != len(classes):
        raise PrpyError(
            f"got {counted(len(u), 'mean')} for {counted(len(classes), 'class')}. "
            "Give u a row for each class."
        )
    return u if u.nlab.any() else u.relabelled(u.read_labels(classes, "crisp"))


@checked
def testn(
    w: TrainedMapping,
    u: Means | None = None,
    g: Any = None,
    n: WholeNumbers | None = None,
    *,
    rng: Seed | None = None,
) -> float:
    """The error of a classifier on normally distributed classes with known parameters.

    For two classes and a boundary ``v @ x + v0 = 0``, class j has the exact error
    ``Phi(-(v @ u_j + v0) / sqrt(v @ G_j @ v))``, with v pointing to its side. That is used for
    ``fisherc``, ``ldc``, ``nmc``, ``loglc`` and the like, also after scaling or a projection,
    unless ``n`` is given. Otherwise the classifier is tested on generated objects.

    Parameters
    ----------
    w : trained classifier
    u : (C, K) matrix or Dataset, default 0
        The means. A dataset also gives the class names and the priors. The rows of a matrix are
        equally likely, and in the order of the outputs of ``w``.
    g : optional
        The covariances, as for ``gauss``.
    n : int or one per row of ``u``, default 10,000
        The objects to generate. A total is shared in proportion to the priors.
    rng : int or Generator, optional

    See Also
    --------
    testc, gauss, nbayesc

    References
    ----------
    Bishop, Pattern Recognition and Machine Learning, 2006, 1.5.1.

    Examples
    --------
    >>> u = prdataset([[-1, 0], [1, 0]], ["x", "y"])
    >>> round(testn(nmc(u), u), 4)
    0.1587
    """
    u = _named_means(w, u)
    if w.size_in not in (0, u.shape[1]):
        raise PrpyError(
            f"w takes {counted(w.size_in, 'feature')}, but the means have {u.shape[1]}. "
            "Give u a row for each class."
        )
    prior, names = u.prior[u.nlab - 1], w.labels if len(w.labels) else u.lablist
    if n is None and (hyperplane := _hyperplane(w)):
        normals = Normals.of(u.data, covariances_for(g, *u.shape, u.featlab))
        assert normals.mixing is not None
        order = u.with_values(np.tile(np.arange(u.shape[1]), (len(u), 1)), u.featlab)
        normal = hyperplane[0][order.as_input_for(w.labels_in).data[0].argsort()]
        signs = np.where(match_names(u.labels, names) == 1, 1, -1)
        margins = signs * (u.data @ normal + hyperplane[1])
        std = np.linalg.norm(normals.spreads * (normals.mixing @ normal), axis=1)
        errors = [
            math.erfc(margin / spread / 2**0.5) / 2 if spread else (margin, sign) < (0, 0)
            for margin, spread, sign in zip(margins, std, signs, strict=True)
        ]
        return float(prior @ errors)
    if n is None or len(n) == 1:
        n = np.maximum(np.rint(prior * (_OBJECTS if n is None else n)), 1).astype(np.int64)
    d = gauss(n, u, g, rng=rng) * w
    return testc(d.with_values(d.values, names))


vars(testn)["__test__"] = False  # so that a user's pytest leaves it alone
