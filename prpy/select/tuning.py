"""Hyperparameter tuning by cross-validation: ``regoptc``, and parameters that are 'auto'.

It is one pass of coordinate search. Each parameter in turn minimises the two-fold error, by
Brent's method if it is real, and by a coarse-to-fine grid search if it is an integer.
"""

import copy
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np

from prpy.core.bags import bags_to_keep_whole
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, UsageError, described
from prpy.core.mapping import Mapping, trained_on
from prpy.core.mapping_checks import untrained
from prpy.core.namespace import public_names
from prpy.core.parameters import Tunable, WholeNumbers, is_auto, number, refuse
from prpy.core.routine import Step
from prpy.core.runtime.deadline import Deadline
from prpy.core.settings import settings
from prpy.core.traits import Role
from prpy.data.groups import grouped, has_groups
from prpy.evaluate.cross_validation.fit_and_score import Measure
from prpy.evaluate.cross_validation.kfold import (
    DPS,
    CrossValidator,
    default_measure,
    drop_unlabelled,
)
from prpy.evaluate.metrics.classification import testc
from prpy.evaluate.metrics.error_counts import testd
from prpy.evaluate.parallel import Workers, run_tasks

_MAX_EVALUATIONS = 20  # for one parameter
_GRID_POINTS = 7
_FAILED_LOSS = 1e10  # worse than any error, and small enough to do sums with

Objective = Callable[[Sequence[float]], list[float]]


def _integer_search(objective: Objective, low: float, high: float) -> int:
    """Try all values of a short range; else a grid, refined round its best point."""
    low, high = int(low), int(high)
    losses: dict[int, float] = {}
    while True:
        if complete := high - low < (_GRID_POINTS if losses else _MAX_EVALUATIONS):
            steps = np.arange(high - low + 1.0)
        elif losses:
            steps = np.linspace(0, high - low, _GRID_POINTS)
        else:  # a step of 1 matters most among the small values
            steps = np.geomspace(1, high - low + 1, _GRID_POINTS) - 1
        new = sorted({low + round(s) for s in steps} - set(losses))
        losses |= zip(new, objective(new), strict=True)
        best = min(sorted(losses), key=losses.__getitem__)
        if complete:
            return best
        low = max((n for n in losses if n < best), default=best)
        high = min((n for n in losses if n > best), default=best)


def _brent_search(objective: Objective, low: float, high: float) -> float:
    """Brent's method, on a logarithmic scale if the range is positive."""
    from scipy.optimize import minimize_scalar

    to_value, bounds = (math.exp, np.log([low, high])) if low > 0 else (float, (low, high))

    def loss_at(x: float) -> float:
        # Values that a routine refuses are mostly too high: lead the search down from them.
        (loss,) = objective([to_value(x)])
        return loss + x if loss == _FAILED_LOSS else loss

    options = {"maxiter": _MAX_EVALUATIONS, "xatol": 1e-4}
    return to_value(minimize_scalar(loss_at, bounds=bounds, method="bounded", options=options).x)


def coordinate_search(
    a: Dataset,
    build: Callable[[dict[Any, Any]], Mapping],
    start: dict[Any, Any],
    ranges: dict[Any, Tunable],
    testfun: Mapping | None = None,
    n_jobs: int | None = None,
) -> dict[Any, Any]:
    """The parameters in ``start``, with those in ``ranges`` chosen one after the other."""
    a, best_values = drop_unlabelled(a), dict(start)
    if testfun is None:
        use_soft_error = a.labelling.prior is not None and a.labelling.sizes.min() >= 3
        testfun = default_measure(a, testc("soft") if use_soft_error else testd)
    stratified = has_groups(a) or bags_to_keep_whole(a) is not None
    cv = CrossValidator.of(a, 2, 1 if stratified else DPS, 1, n_jobs)
    failures: list[PrpyError] = []
    usable: set[Any] = set()  # the parameters for which some value has worked
    deadline = Deadline()

    def error_with(key: Any, value: float) -> float | PrpyError:
        try:
            return cv.validate(a, build(best_values | {key: value}), testfun).err
        except UsageError:
            raise
        except PrpyError as failure:  # this value does not suit half of the data
            return failure

    def objective(key: Any, values: Sequence[float]) -> list[float]:
        if len(values) > 1 and settings.time_limit < math.inf:
            return [loss for value in values for loss in objective(key, [value])]
        if key in usable and deadline.passed:
            return [_FAILED_LOSS] * len(values)
        results = run_tasks(partial(error_with, key), values, [1] * len(values), n_jobs)
        failed = [result for result in results if isinstance(result, PrpyError)]
        failures.extend(failed)
        if len(failed) < len(results):
            usable.add(key)
        return [
            _FAILED_LOSS if isinstance(result, PrpyError) or not math.isfinite(result) else result
            for result in results
        ]

    for key, tunable in ranges.items():
        if usable and deadline.passed:
            break
        search = _integer_search if tunable.whole else _brent_search
        best_values[key] = search(partial(objective, key), *tunable.ends(a))
    if failures and not usable:
        raise PrpyError(
            "no value could be chosen, as every trial on half of the data failed. Give the "
            f"parameters yourself, or mend the cause. {failures[-1]}"
        )
    return best_values


def tuned_parameters(step: Step, a: Dataset) -> dict[str, Any]:
    """The step's parameters, with a value from cross-validation for each 'auto'."""
    ranges = step.routine.signature.left_open(step.parameters)
    # Until its turn comes, a parameter has its default.
    start = {name: value for name, value in step.parameters.items() if name not in ranges}
    start |= {name: ranges[name].ends(a)[0] for name in ranges if _lacks_default(step, name)}
    build = partial(Step, step.routine, full_output=False)
    return coordinate_search(a, build, start, ranges, _measure_for(step, a), step.n_jobs)


def _measure_for(classf: Any, a: Dataset) -> Mapping | None:
    """For a data description the counted error, as its outputs are no posteriors; else None."""
    if getattr(classf, "role", None) != "outlier_detector":
        return None
    if np.count_nonzero(a.labelling.sizes) < 2:
        raise PrpyError(
            "the error can choose a parameter only if there are example outliers, since without "
            "them accepting everything is best. Add some with gendatout, or use consistent_occ."
        )
    return testd


def _lacks_default(step: Step, name: str) -> bool:
    parameter = step.routine.signature.all[name]
    return parameter.default is parameter.empty or is_auto(parameter.default)


def _check_routine(value: Any, name: str) -> Any:
    routine = public_names().get(value) if isinstance(value, str) else value
    if not callable(routine):
        refuse(name, "a routine such as knnc, or its name", value)
    return routine


def _check_list(value: Any, name: str) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | np.ndarray) else [value]


def _check_ranges(value: Any, name: str) -> np.ndarray:
    try:
        return np.array(value, np.float64).reshape(-1, 2)
    except (TypeError, ValueError):
        refuse(name, "a row of (low, high) for each parameter", value)


ParameterList = Annotated[list[Any], _check_list]


def _name(classf: Any = None, **_: Any) -> str:
    return getattr(classf, "name", "regoptc")


def _role(classf: Any = None, **_: Any) -> Role:
    role = getattr(classf, "role", None)
    return role if role in ("regressor", "outlier_detector") else "classifier"


@trainable(name=_name, outputs=("pars",), role=_role, index_parameters=("npar",))
def regoptc(
    a: Dataset,
    classf: Annotated[Any, _check_routine],
    pars: ParameterList,
    defs: ParameterList | None = None,
    npar: WholeNumbers | None = None,
    par_min_max: Annotated[np.ndarray, _check_ranges] | None = None,
    testfun: Measure | None = None,
    realint: ParameterList | None = None,
    *,
    groups: Any = None,
    n_jobs: Workers | None = None,
) -> Mapping:
    """Hyperparameter tuning: train with the parameters of least cross-validation error.

    This is what a classifier does with a parameter that is 'auto' or NaN. The parameters are chosen
    one after the other, each in some 20 evaluations on the same two density preserving folds, so
    the result is deterministic. Real ones are found by Brent's method, on a logarithmic scale if
    their range is positive; integers by trying all, or on ever finer grids. Either may end in a
    local minimum. A value that the classifier refuses counts as the worst. Besides the evaluations,
    the folds take a few searches for the nearest neighbours within each class.

    Parameters
    ----------
    classf : routine, or its name
        Any function will do for which ``classf(None, *pars)`` is an untrained classifier.
    pars : list
        Its parameters, with 'auto' or NaN for those to choose.
    defs : list, optional
        What each is until its turn comes; by default the classifier's own default.
    npar : indices in ``pars``, optional
        The order of choosing; by default from first to last.
    par_min_max : a row of (low, high) for each of ``pars``
    testfun : mapping, optional
        The measure to minimise. By default the soft error if ``a`` has priors and 3 objects in
        each class, and else the counted error. For targets it is ``testr``. A data description
        gets the counted error, and needs example outliers.
    realint : 1 (real) or 0 (whole) for each of ``pars``; by default all real
    groups
        As for ``prcrossval``. The two folds are then stratified ones of whole groups, and always
        the same. For a classifier with a parameter that is 'auto', use ``setgroups``.
    n_jobs
        As for ``prcrossval``. A classifier with a parameter that is 'auto' takes it too. Brent's
        method tries one value at a time, and so has work for two workers only.

    Returns
    -------
    Mapping
        Trained on all of ``a``, with the parameters in ``pars``.

    See Also
    --------
    prcrossval, to_sklearn

    References
    ----------
    Shalev-Shwartz and Ben-David, Understanding Machine Learning, 2014, 11.2.

    Examples
    --------
    >>> a = prdataset(np.r_[0:20, 30:50], ["x"] * 20 + ["y"] * 20)
    >>> regoptc(a, knnc, ["auto"], par_min_max=[[3, 9]], realint=[0]).pars
    [3]
    """
    defs = [None] * len(pars) if defs is None else defs
    realint = [1] * len(pars) if realint is None else realint
    if par_min_max is None or {len(defs), len(par_min_max), len(realint)} != {len(pars)}:
        raise PrpyError(
            f"par_min_max needs a row of (low, high) for each of the {len(pars)} in pars, and "
            "defs and realint, if given, a value for each."
        )
    order = [] if npar is None else npar.tolist()
    if max(order, default=0) >= len(pars):
        refuse("npar", f"indices in pars, from 0 to {len(pars) - 1}", order)
    ranges = {}
    for index in (index for index in (*order, *range(len(pars))) if is_auto(pars[index])):
        low, high = par_min_max[index].tolist()
        if not -math.inf < low <= high < math.inf:
            refuse(f"row {index} of par_min_max", "a finite (low, high)", [low, high])
        ranges[index] = Tunable(number(), low, high, whole=not realint[index])

    def build(values: dict[int, Any]) -> Mapping:
        return untrained(classf(None, *values.values()), f"what {described(classf)} gives")

    start = {index: defs[index] if index in ranges else par for index, par in enumerate(pars)}
    a = grouped(a, groups)
    testfun = _measure_for(classf, a) if testfun is None else testfun
    best_values = coordinate_search(a, build, start, ranges, testfun, n_jobs)
    w = copy.copy(trained_on(a, build(best_values)))
    vars(w)["pars"] = list(best_values.values())
    return w
