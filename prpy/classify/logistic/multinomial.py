"""Multinomial logistic regression by maximum likelihood, and temperature scaling."""

from dataclasses import dataclass, fields
from functools import reduce
from typing import Annotated, Any

import numpy as np

from prpy.classify.logistic.softmax_solver import (
    FeatureLogits,
    Fit,
    FreeLogits,
    LinearLogits,
    NewtonOptions,
    ScaledLogits,
    fit_softmax,
)
from prpy.classify.training import check_crisp
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.errors import PrpyError, described
from prpy.core.groupby import first_occurrence
from prpy.core.labelling import Labelling
from prpy.core.memory import check_class_columns
from prpy.core.names import match_names
from prpy.core.parameters import Check, accepts, flag, number, one_of, positive, refuse
from prpy.core.runtime.blas import with_blas_threads_for
from prpy.core.stored import stored
from prpy.core.values import LogValues, Values
from prpy.linalg.moments import scatter_of
from prpy.linalg.orthonormal_basis import basis_factors
from prpy.transform.density.gaussian import centred_product

_PENALISED_OBJECTS = 10_000  # beyond these, the penalty grows no further against the likelihood
_NAMES = "reweighing_lablist_names"


def _check_names(value: Any, name: str) -> list[str]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not all(isinstance(one, str) for one in names):
        refuse(name, "the name of a labelling, or a list of them", value)
    return [one for one in names if one]


_CHECKS: dict[str, Check] = {
    "mode": one_of("full", "score_scaling"),
    "acc": number(0),
    "hessian_reg": number(1e-9, 1),
    "wahba_reg": number(0, 1e100),
    "platt_reg": flag,
    "alpha": number(0, 0.5),
    "beta": number(0.01, 0.99),
    "t0": number(1e-3, 1e3),
    "t1": positive,
    _NAMES: _check_names,
}


@accepts(dict, str, list)
def _check_options(value: Any, name: str) -> dict[str, Any]:
    given = value if isinstance(value, dict) else {_NAMES: _check_names(value, name)}
    return {
        key: _CHECKS[one_of(*_CHECKS)(key, "an option")](option, key)
        for key, option in given.items()
        if option is not None and key != "fid"  # where PRTools reports its progress
    }


@stored("softmax", "centre rot intercept res", shapes="rot[K,C] centre[K] intercept[C]")
@dataclass(frozen=True)
class Softmax:
    """The softmax of ``(x - centre) @ rot + intercept``."""

    centre: np.ndarray
    rot: np.ndarray
    intercept: np.ndarray
    res: dict[str, Any]

    @property
    def offset(self) -> np.ndarray:
        return self.intercept - self.centre @ self.rot

    def apply(self, x: np.ndarray) -> Values:
        logits = centred_product(x, self.centre, self.rot)
        return LogValues(np.add(logits, self.intercept, order="F")).normalised()


@stored("scaled_softmax", "s featlab res", shapes="s[]")
@dataclass(frozen=True)
class ScaledSoftmax:
    """The softmax of ``s`` times a score for each class."""

    s: float
    featlab: np.ndarray
    res: dict[str, Any]

    def apply(self, x: np.ndarray) -> Values:
        return LogValues(self.s * np.asarray(x, np.float64)).normalised()


def _prior_weights(labelling: Labelling) -> np.ndarray:
    """For each object, the prior of its class divided by the size of that."""
    classes = labelling.nlab - 1
    return labelling.effective_prior[classes] / np.bincount(classes)[classes]


def _object_weights(a: Dataset, names: list[str]) -> np.ndarray:
    weights = _prior_weights(a.labelling)
    for name in names:
        labelling = a.labellings[one_of(*a.labellings)(name, "the name of a labelling")]
        if not labelling.nlab.all():
            raise PrpyError(
                f"some objects have no class in the labelling {name!r}. Label them, or drop them."
            )
        weights = weights * _prior_weights(labelling)
    if not weights.any():
        raise PrpyError("the priors leave no object any weight. Give them priors above 0.")
    return weights / weights.sum()


def _targets(columns: np.ndarray, weights: np.ndarray, width: int, platt: bool) -> np.ndarray:
    """Each object's weight in its own column; by Platt's rule, a little of it in the others."""
    check_class_columns(6, len(columns), width)
    counts = len(columns) * np.bincount(columns, weights, width)[columns]
    others = weights / (counts + width) if platt else np.zeros(len(columns))
    targets = np.tile(others, (width, 1)).T
    targets[np.arange(len(columns)), columns] = weights - (width - 1) * others
    return targets


def _report(a: Dataset, fit: Fit, **more: Any) -> dict[str, Any]:
    sizes = {"m": len(a), "k": a.shape[1], "c": len(a.lablist)}
    progress = {"L_start": fit.start, "L_end": fit.end, "crit": fit.crit, "num_iter": fit.num_iter}
    return sizes | progress | more


def _has_more_distinct(x: np.ndarray, count: int) -> bool:
    return any(len(np.unique(first_occurrence(part))) > count for part in (x[: 2 * count], x))


def _fit_full(a: Dataset, targets: np.ndarray, penalty: float, options: NewtonOptions) -> Softmax:
    """The weights are found on an orthonormal basis of the features and the constant."""
    count, n_classes = targets.shape
    scatter = scatter_of(a.data)
    basis = reduce(np.matmul, basis_factors(scatter, in_own_units=False, dtype=a.data.dtype))
    rank = basis.shape[1] + 1
    z = np.full((count, rank), count**-0.5, order="F")
    np.matmul(basis.T, scatter.deviations.T, out=z.T[:-1])
    ridge = penalty / (rank * max(n_classes - 1, 1)) * min(1, _PENALISED_OBJECTS / count)
    if n_classes == 1 or not _has_more_distinct(a.data, rank):
        # Any logits can be had, as on a distance matrix.
        _, distinct, copies = np.unique(
            first_occurrence(a.data), return_inverse=True, return_counts=True
        )
        merged = np.column_stack([np.bincount(distinct, column) for column in targets.T])
        function: LinearLogits = FreeLogits(copies**-0.5, n_classes)
        fit = fit_softmax(function, merged, ridge, options)
        weights = z.T @ function.logits(fit.weights)[distinct]
    else:
        function, work = FeatureLogits(z, n_classes), z.size * rank * (n_classes - 1) ** 2
        fit = with_blas_threads_for(work, lambda: fit_softmax(function, targets, ridge, options))
        weights = np.column_stack([fit.weights, np.zeros(rank)])
    varying = int(np.count_nonzero(scatter.variances()))
    res = _report(a, fit, num_indep_feat=rank - 1, num_non_const_feat=varying)
    return Softmax(scatter.mean, basis @ weights[:-1], weights[-1] * count**-0.5, res)


def _score_columns(a: Dataset) -> np.ndarray:
    """The column that has the score for each object's own class."""
    named = len(np.unique(a.featlab)) == a.shape[1]
    columns = match_names(a.lablist, a.featlab) - 1 if named else np.full(len(a.lablist), -1)
    if columns.min() < 0:
        raise PrpyError(
            f"'score_scaling' needs one column named after each class, such as "
            f"{described(a.lablist[columns.argmin()])}. Give it a classifier's outputs."
        )
    return columns[a.nlab - 1]


@classifier(name="Logistic Multi-Class Linear Classifier", outputs=("res",))
def logmlc(
    a: Dataset, options: Annotated[dict[str, Any], _check_options] | None = None
) -> Softmax | ScaledSoftmax:
    """Multinomial logistic regression: posteriors ``softmax(x @ rot + offset)``.

    The weights of all classes are fitted together, by maximum likelihood with Newton's method.
    Each object weighs its class's prior divided by its class's size. A very small penalty on the
    squares of the training objects' logits, taken against those of the last class, keeps the
    weights finite if the classes are separable. The units of the features do not matter.

    For M objects, K features and C classes a step takes time in proportion to ``M (K C)**2``.
    With K >= M - 1, as on a distance matrix, all the time goes into one factorisation, ``M**2 K``.

    Parameters
    ----------
    options : the name of another labelling, a list of such names, or a dict
        The priors of those labellings weigh the objects too, for subgroups that were sampled out
        of proportion. A dict may have them under 'reweighing_lablist_names', and also:

        ==================  ==============================================================
        'mode'              'full', or 'score_scaling' (temperature scaling): the features
                            are a classifier's scores, and one factor ``s`` is fitted
        'wahba_reg'         the penalty; by default 1e-7, and 0 for 'score_scaling'
        'platt_reg'         Platt's soft targets; by default only for 'score_scaling'
        'acc'               the expected gain in mean log-likelihood to stop at, 1e-6
        'alpha', 'beta'     of the backtracking line search, 0.3 and 0.5
        't0', 't1'          its first and its shortest step, 1 and 2**-32
        'hessian_reg'       shrinks a singular Hessian towards its diagonal, 0.001
        ==================  ==============================================================

    Returns
    -------
    Mapping
        With ``rot`` and ``offset``, or ``s``. The dict ``res`` has 'num_iter', the last expected
        gain 'crit', and the objective at the start and the end, 'L_start' and 'L_end'.

    See Also
    --------
    loglc, logregc : One-vs-rest; with a penalty that is meant to improve the fit.

    References
    ----------
    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, 2nd ed., 2009, 4.4.

    Examples
    --------
    >>> a = prdataset([0, 0, 0, 0, 1, 1, 1, 1], list("xxyzxyzz"))
    >>> (+([0, 1] * logmlc(a))).round(2)
    array([[0.5 , 0.25, 0.25],
           [0.25, 0.25, 0.5 ]])
    """
    check_crisp(a)
    given = options or {}
    names = [one.name for one in fields(NewtonOptions)]
    newton = NewtonOptions(**{name: given[name] for name in names if name in given})
    weights = _object_weights(a, given.get(_NAMES, []))
    if given.get("mode", "full") == "full":
        targets = _targets(a.nlab - 1, weights, len(a.lablist), given.get("platt_reg", False))
        return _fit_full(a, targets, given.get("wahba_reg", 1e-7), newton)
    targets = _targets(_score_columns(a), weights, a.shape[1], given.get("platt_reg", True))
    scores = ScaledLogits(a.data.astype(np.float64))
    fit = fit_softmax(scores, targets, given.get("wahba_reg", 0.0), newton)
    return ScaledSoftmax(float(fit.weights), a.featlab, _report(a, fit, s=float(fit.weights)))
