"""scikit-learn's support vector machine, with confidences that are calibrated on folds."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from prpy.classify.decisions.calibration import Sigmoids, two_class_sigmoids
from prpy.classify.multiclass import OnlyClass
from prpy.classify.sklearn_support import Positive, balancing_weights, rule_or_number, z_scoring
from prpy.classify.svm.bounded_libsvm import fit_discriminants
from prpy.classify.svm.libsvc import platt_scaling
from prpy.classify.svm.svc import Cost
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.memory import check_class_columns, check_class_pairs
from prpy.core.parameters import Count, number, positive
from prpy.core.random import Seed, random_source
from prpy.core.runtime.threads import run_all
from prpy.core.stored import stored
from prpy.core.values import Values
from prpy.data.class_balancing import without_copies
from prpy.data.folds import stratified_folds
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.transform.scaling import Scaling

_FOLDS = 5


def _class_scores(values: np.ndarray, n_classes: int) -> np.ndarray:
    """Each class's one-vs-one votes, plus up to 1/3 to break ties. Two classes have one score."""
    if n_classes == 2:
        return values
    first, second = (np.eye(n_classes)[classes] for classes in np.triu_indices(n_classes, 1))
    totals = values @ (first - second)
    return (values >= 0) @ first + (values < 0) @ second + totals / (3 * (np.abs(totals) + 1))


@stored(
    "calibrated_machine",
    "scaling discriminants lines=platt count=n_classes",
    shapes="discriminants(K,_)",
)
@dataclass(frozen=True)
class CalibratedSVM:
    """Confidences ``sigmoid(slope * score + intercept)``, scaled to sum to 1."""

    scaling: Scaling
    discriminants: KernelExpansion  # one for each pair of classes, positive for the first
    platt: np.ndarray  # a row of slopes and a row of intercepts
    n_classes: int

    def apply(self, x: np.ndarray) -> Values:
        values = self.discriminants.decision_values(self.scaling.apply(x))
        logits = _class_scores(values, self.n_classes) * self.platt[0] + self.platt[1]
        if self.n_classes == 2:
            return two_class_sigmoids(logits[:, 0])
        return Sigmoids(logits).normalised()


@classifier(name="SVM")
def svmc(
    a: Dataset,
    kernel: Literal["linear", "rbf", "poly", "sigmoid"] = "linear",
    c: Cost = 1.0,
    gamma: Annotated[float | str, rule_or_number(("scale", "auto"), positive, float)] = "scale",
    degree: Count = 3,
    coef0: Annotated[float, number(-1e30, 1e30)] = 0.0,
    tol: Positive = 1e-3,
    *,
    balanced: bool = False,
    rng: Seed | None = None,
) -> CalibratedSVM | OnlyClass:
    """scikit-learn's support vector machine on z-scored features, with calibrated confidences.

    The outputs are those of ``CalibratedClassifierCV(SVC(), ensemble=False)``: Platt scaling
    of each class's one-vs-one score, fitted on five stratified folds that keep groups whole. The
    highest confidence decides, so labels and ROC curves agree. A class of one object is in the
    training part of every fold. Priors play no part. The time grows with the square of the number
    of objects, or faster.

    LIBSVM's iterations are limited. A pair of classes that needs more, as with a very large ``c``
    or polynomial, is solved by an interior-point method. If that fails too, it is an error.

    Parameters
    ----------
    kernel : {'linear', 'rbf', 'poly', 'sigmoid'}
        ``x.y``, ``exp(-gamma |x - y|^2)``, ``(gamma x.y + coef0)^degree`` or
        ``tanh(gamma x.y + coef0)``.
    c : float or 'auto'
        The cost of violating the margin.
    gamma : {'scale', 'auto'} or float
        As in scikit-learn, 'auto' is 1 over the number of features, and 'scale' is that over
        the variance of the z-scores.
    degree, coef0
        See ``kernel``.
    tol : float
        The solver's tolerance.
    balanced : bool
        Weigh each object by the inverse of the size of its class, in the calibration too.
    rng : int or Generator, optional
        Draws the folds.

    See Also
    --------
    svc, libsvc : PRTools' SVMs, on unscaled features and with a ``proxm`` kernel.

    References
    ----------
    Platt, Probabilistic outputs for support vector machines, in Advances in Large Margin
      Classifiers, 1999.

    Examples
    --------
    >>> a = prdataset(np.r_[0:10, 20:30, 40:50], np.repeat(["x", "y", "x"], 10))
    >>> ([5, 25, 45] * svmc(a, "rbf", rng=1) * labeld).tolist()
    ['x', 'y', 'x']
    """
    weights, n_classes = balancing_weights(a, balanced), len(a.lablist)
    if n_classes == 1:
        return OnlyClass()
    check_class_pairs((_FOLDS + 1) * (a.shape[1] if kernel == "linear" else len(a)) / 2, n_classes)
    check_class_columns(3 * (_FOLDS + 1), len(a), n_classes)
    scaling, folds = z_scoring(a.data), np.zeros(len(a), np.int64)
    x, alone = scaling.apply(a.data), np.bincount(a.nlab[without_copies(a)])[a.nlab] == 1
    if not alone.all():
        folds[~alone] = stratified_folds(a[np.flatnonzero(~alone)], _FOLDS, random_source(rng))
    weights = np.ones(len(a)) if weights is None else weights
    settings = {"C": c, "kernel": kernel, "degree": degree, "coef0": coef0, "tol": tol}

    def fit_without(fold: int) -> KernelExpansion:
        rows = (folds != fold) | alone
        variance = (x[rows].var() or 1) if gamma == "scale" else 1
        width = float(1 / (x.shape[1] * variance)) if isinstance(gamma, str) else gamma
        return fit_discriminants(x[rows], a.nlab[rows], weights[rows], settings | {"gamma": width})

    full, *fold_models = run_all(fit_without, range(-1, folds.max() + 1))  # no object is in -1
    scores = np.empty((len(a), 1 if n_classes == 2 else n_classes))
    for fold, model in enumerate(fold_models):
        scores[folds == fold] = _class_scores(model.decision_values(x[folds == fold]), n_classes)
    platt = [platt_scaling(column, a.nlab == k, weights) for k, column in enumerate(scores.T, 1)]
    return CalibratedSVM(scaling, full, np.array(platt).T, n_classes)
