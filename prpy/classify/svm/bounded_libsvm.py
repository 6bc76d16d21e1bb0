"""scikit-learn's one-vs-one SVC, with a limit on its iterations and an interior-point fallback.

Where classes overlap, the iterations of SMO grow with c times the size of the kernel's values, and
LIBSVM may run for hours. Those of the interior-point method hardly depend on either.
"""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from prpy.classify.svm.libsvc import pair_weights
from prpy.core.errors import PrpyError
from prpy.svm.incomplete_cholesky import incomplete_cholesky
from prpy.svm.kernel_expansion import KernelExpansion
from prpy.svm.kernels import LINEAR, StandardKernel
from prpy.svm.svc_dual import SVCSolver

_EXTREME_COST = (
    1e5  # c times the largest kernel value, from which SMO ends either soon or hardly ever
)
_ITER_PER_OBJECT, _ITER_PER_OBJECT_IF_EXTREME = 2000, 200
_SAMPLE_SIZE = 500  # objects; more get no more iterations if there is a fallback
_MAX_DENSE, _MAX_RANK = 1500, 200  # with more objects and a higher rank, it would take minutes
_MAX_ERROR = 0.05  # in decision values, whose margin is 1
_REMEDIES = {
    "linear": "Lower c",
    "rbf": "Lower c",
    "poly": "Lower c, gamma or degree",
    "sigmoid": "Lower c or gamma, or raise tol",
}


@cache
def _quiet_svc() -> Any:
    from sklearn.svm import SVC

    class QuietSVC(SVC):
        def _warn_from_fit_status(self) -> None:
            """No warning at ``max_iter``. A filter for it would not be safe among threads."""

    return QuietSVC


def _no_convergence(kernel: str) -> PrpyError:
    return PrpyError(
        "the SVM's solver does not converge with these settings, as happens if the classes "
        f"overlap and errors cost very much. {_REMEDIES[kernel]}."
    )


def _libsvm(
    x: np.ndarray, nlab: np.ndarray, weights: np.ndarray, settings: dict[str, Any], max_iter: int
) -> Any:
    try:
        return _quiet_svc()(**settings, max_iter=max_iter, random_state=0).fit(x, nlab, weights)
    except ValueError as error:
        raise PrpyError("the kernel's values overflow. Lower gamma, degree or coef0.") from error


def _basis(objects: np.ndarray, settings: dict[str, Any]) -> StandardKernel:
    parameters = (settings[name] for name in ("kernel", "gamma", "degree", "coef0"))
    return StandardKernel(objects, *parameters)


def _features(x: np.ndarray, settings: dict[str, Any]) -> np.ndarray | None:
    """With a few features that stand for the kernel, the fallback takes linear time."""
    if settings["kernel"] == "linear":
        return x
    if settings["kernel"] == "sigmoid" or (settings["kernel"] == "poly" and settings["coef0"] < 0):
        return None
    return incomplete_cholesky(_basis(x, settings), min(len(x) // 4, _MAX_RANK))


def _max_iter(
    x: np.ndarray, nlab: np.ndarray, weights: np.ndarray, settings: dict[str, Any]
) -> int:
    """For each pair of classes."""
    longest = x[np.vecdot(x, x).argmax(keepdims=True)]
    is_extreme = abs(_basis(longest, settings)(longest).item()) > _EXTREME_COST / settings["C"]
    per_object = _ITER_PER_OBJECT_IF_EXTREME if is_extreme else _ITER_PER_OBJECT
    largest = [np.flatnonzero(nlab == k) for k in np.bincount(nlab).argsort(kind="stable")[-2:]]
    count = sum(map(len, largest))
    limit = per_object * min(count, _SAMPLE_SIZE)
    if count <= _MAX_DENSE:
        return limit
    # Here many iterations take minutes. A sample shows within a second if they would be in vain.
    rows = np.concatenate([one[:: 2 * len(one) // _SAMPLE_SIZE + 1] for one in largest])
    is_in_vain = _libsvm(x[rows], nlab[rows], weights[rows], settings, limit).fit_status_
    if _features(x[np.concatenate(largest)], settings) is not None:
        return count if is_in_vain else limit
    if is_in_vain:
        raise _no_convergence(settings["kernel"])
    return per_object * count


def _interior_point(
    x: np.ndarray, positive: np.ndarray, weights: np.ndarray, settings: dict[str, Any]
) -> tuple[np.ndarray, float]:
    """The dual coefficients and the intercept."""
    features, basis = _features(x, settings), _basis(x, settings)
    if features is None and len(x) > _MAX_DENSE:
        raise _no_convergence(basis.kernel)
    try:
        solver = SVCSolver(basis(x), 0) if features is None else SVCSolver(features, LINEAR)
        solution = solver.solve_by_interior_point(positive, settings["C"], weights)
    except PrpyError:  # its advice is for features that are not scaled
        raise _no_convergence(basis.kernel) from None
    # The solver has centred the features, and they may fall short of the kernel.
    intercepts = solution.decision_values - basis.weighted_sums(x, solution.dual_coef)
    if not intercepts.std() < _MAX_ERROR:
        raise _no_convergence(basis.kernel)
    return solution.dual_coef, float(intercepts.mean())


def fit_discriminants(
    x: np.ndarray, nlab: np.ndarray, weights: np.ndarray, settings: dict[str, Any]
) -> KernelExpansion:
    """One for each pair of classes, positive for the first.

    The ``settings`` are those of ``SVC``, with a number for gamma.
    """
    max_iter = _max_iter(x, nlab, weights, settings)
    model = _libsvm(x, nlab, weights, settings, max_iter)
    sign = -1 if len(model.classes_) == 2 else 1  # with two, scikit-learn points to the second
    dual_coef, intercept = np.zeros((len(x), len(model.intercept_))), sign * model.intercept_
    dual_coef[model.support_] = sign * pair_weights(model.dual_coef_, model.n_support_)
    for pair, (first, second) in enumerate(combinations(model.classes_, 2)):
        if model.n_iter_[pair] >= max_iter:
            rows = np.flatnonzero((nlab == first) | (nlab == second))
            dual_coef[rows, pair], intercept[pair] = _interior_point(
                x[rows], nlab[rows] == first, weights[rows], settings
            )
    support = np.flatnonzero(dual_coef.any(axis=1))
    support = support[nlab[support].argsort(kind="stable")]  # by class, as in LIBSVM
    objects, dual_coef, centre = x[support], dual_coef[support], np.zeros(x.shape[1])
    if settings["kernel"] == "linear":
        return KernelExpansion(centre, None, objects.T @ dual_coef, intercept)
    return KernelExpansion(centre, _basis(objects, settings), dual_coef, intercept)
