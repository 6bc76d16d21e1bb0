"""The support vector classifiers that choose the width of their RBF kernel by cross-validation."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from prpy.classify.multiclass import OneVsRest, one_vs_rest_dataset
from prpy.classify.svm.libsvc import RbfOneVsOneSVM, fit_rbf_libsvc, libsvc
from prpy.classify.svm.svc import OneVsRestSVM, fit_nusvc, fit_pksvc, nusvc, parzen_kernel
from prpy.classify.training import check_crisp
from prpy.core.dataset import Dataset
from prpy.core.decorators import classifier
from prpy.core.mapping import Mapping
from prpy.core.parameters import AUTO, Tunable, accepts, positive
from prpy.core.random import Seed
from prpy.core.stored import stored
from prpy.core.trained import Model
from prpy.evaluate.parallel import Workers, new_seeds
from prpy.linalg.row_blocks import map_squared_distances
from prpy.select.tuning import coordinate_search
from prpy.transform.distances_kernels import proxm

_MIN_FOR_SEARCH = 20  # objects in each class


@accepts(AUTO, float, Mapping)
def _check_width(value: Any, name: str) -> Any:
    if isinstance(value, Mapping):
        return value
    width = Tunable(positive, 0, 0)(value, name)
    return None if width == AUTO else proxm("r", width)


def _width_range(x: np.ndarray) -> Tunable:
    """Between the largest distance to a nearest object and the least to a farthest one."""

    def extremes(squares: np.ndarray) -> np.ndarray:
        farthest = squares.max(axis=1).min()
        squares[squares == 0] = np.inf
        return np.sqrt([squares.min(axis=1).max(), farthest])

    ends = np.array(map_squared_distances(extremes, x, x))
    low, high = sorted([ends[:, 0].max(), ends[:, 1].min()])
    return Tunable(positive, low, high) if low > 0 else Tunable(positive, 1, 1)


@stored("radial_machines", "models kernel nu c")
@dataclass(frozen=True)
class RbfSVMs(OneVsRest):
    """One-vs-rest SVMs, with a kernel, a nu and a c for each class."""

    kernel: tuple[Mapping, ...]
    nu: np.ndarray
    c: np.ndarray


@classifier(name="RB-SVC", outputs=("kernel", "nu", "c"))
def rbsvc(
    a: Dataset,
    sig: Annotated[Any, _check_width] | None = None,
    *,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> Model:
    """The nu-SVM with an RBF kernel whose width is chosen by cross-validation.

    This is ``nusvc`` with the kernel ``exp(-|x - y|**2 / sig**2)``. More than two classes are
    trained one-vs-rest, each with a width of its own. The search trains some 40 classifiers for
    each, in time quadratic in the number of objects; ``pksvc`` is much faster, and often as good.

    Parameters
    ----------
    sig : float or untrained kernel, optional
        By default, or with 'auto' or NaN, ``regoptc`` chooses between the largest distance from
        an object to its nearest neighbour and the least to its farthest. If a class or the rest
        has fewer than 20 objects, the width is that of ``pksvc``.
    rng : int or Generator, optional
        As for ``pksvc``.
    n_jobs : int, optional
        Workers for the search, as for ``prcrossval``.

    Returns
    -------
    Mapping
        With ``kernel``, ``nu`` and ``c``; with more than two classes, one of each to a class.

    See Also
    --------
    pksvc, nusvc : Estimates the width without a search; takes any kernel.

    References
    ----------
    Schölkopf et al., New support vector algorithms, Neural Computation 12, 2000.

    Examples
    --------
    >>> a = prdataset(np.r_[0:20, 30:50, 60:80], np.repeat(["out", "in", "out"], 20))
    >>> ([10, 40, 70] * rbsvc(a) * labeld).tolist()
    ['out', 'in', 'out']
    """
    check_crisp(a)
    if sig is not None or len(a.lablist) == 1:
        return fit_nusvc(a, sig)
    widths = _width_range(a.data)

    def fit(two: Dataset) -> OneVsRestSVM:
        if two.labelling.sizes.min() < _MIN_FOR_SEARCH:
            return fit_pksvc(two, 1, rng)
        best = coordinate_search(
            two, lambda values: nusvc(proxm("r", values["sig"])), {}, {"sig": widths}, n_jobs=n_jobs
        )
        return fit_nusvc(two, proxm("r", best["sig"]))

    if len(a.lablist) == 2:
        return fit(a)
    models = tuple(fit(one_vs_rest_dataset(a, index)) for index in range(len(a.lablist)))
    nu, c = np.array([(model.nu, model.c) for model in models]).T
    return RbfSVMs(models, tuple(model.kernel for model in models), nu, c)


@classifier(name="RB-LIBSVM", outputs=("kernel",))
def rblibsvc(
    a: Dataset,
    sig: Annotated[Any, _check_width] | None = None,
    *,
    rng: Seed | None = None,
    n_jobs: Workers | None = None,
) -> RbfOneVsOneSVM:
    """LIBSVM's C-SVM with an RBF kernel whose width is chosen by cross-validation.

    This is ``libsvc`` with the kernel ``exp(-|x - y|**2 / sig**2)`` and c = 1. All pairs of
    classes share the width. The search trains some 40 classifiers, each on half of the objects.

    Parameters
    ----------
    sig : float or untrained kernel, optional
        As for ``rbsvc``. If a class has fewer than 20 objects, the default is that of ``pklibsvc``.
    rng : int or Generator, optional
        As for ``pklibsvc``.
    n_jobs : int, optional
        Workers for the search, as for ``prcrossval``.

    Returns
    -------
    Mapping
        With ``kernel``, and ``support`` as for ``libsvc``.

    See Also
    --------
    pklibsvc, rbsvc : Estimates the width without a search; the one-vs-rest nu-SVM.

    References
    ----------
    Chang and Lin, LIBSVM: a library for support vector machines, 2001, updated 2022.

    Examples
    --------
    >>> a = prdataset(np.r_[0:20, 30:50, 60:80], np.repeat(["out", "in", "out"], 20))
    >>> ([10, 40, 70] * rblibsvc(a) * labeld).tolist()
    ['out', 'in', 'out']
    """
    check_crisp(a)
    (seed,) = new_seeds(rng, 1)  # one for all trials, so that only the width sets them apart

    def trial(values: dict[str, float]) -> Mapping:
        return libsvc(proxm("r", values["sig"]), rng=seed)

    if sig is None and (len(a.lablist) == 1 or a.labelling.sizes.min() < _MIN_FOR_SEARCH):
        sig = parzen_kernel(a, 1, seed)
    elif sig is None:
        best = coordinate_search(a, trial, {}, {"sig": _width_range(a.data)}, n_jobs=n_jobs)
        sig = proxm("r", best["sig"])
    return fit_rbf_libsvc(a, sig, seed)
