"""The routines for which PRTools stores something other than the arguments of prpy's call."""

from functools import partial
from typing import Any

import numpy as np

from prpy.core.chains import ChosenColumns
from prpy.core.errors import PrpyError, listed
from prpy.core.mapping import Mapping
from prpy.core.parameters import number
from prpy.images.decorator import ImageRoutine
from prpy.io.matlab.mappings.functions import MappingFilter, function_called
from prpy.io.matlab.mappings.routines import (
    ADAPTERS,
    adapter,
    call,
    is_known,
    mapping_routines,
    stored_call,
)
from prpy.io.matlab.mappings.steps import DyadicOperation, PercentileRule

_RENAMED = {"pca": "pcam", "roc": "prroc"}
# The number of arguments that change the result. The others are unused, or report progress.
_USED = {
    **dict.fromkeys(["classc", "nmc"], 0),
    **dict.fromkeys(["im_harris", "im_resize"], 2),
    **dict.fromkeys(["adaboostc", "featselb", "featself", "featselo", "featselp"], 3),
    **dict.fromkeys(["bpxnc", "lmnc"], 4),
}
# PRTools stores its defaults. These, by position, are ones that prpy lacks or chooses otherwise.
_DEFAULTS = {
    **dict.fromkeys(["im_bdilation", "im_berosion"], (1, -2)),
    "adaboostc": (1, 0),
    "parzenm": (1, 1),
    "rejectm": (1, "reject"),
    "sammonm": (2, 0.01),
    "tsnem": (4, 0.01),
    "udc": (0, 0),
}
_SVM_SOLVER_OPTIONS = {"allow_ub_bias_admreg", "bias_in_admreg", "pd_check", "pf_on_failure"}
_MDS_SOLVER_OPTIONS = {"inspect", "nanid", "optim", "plotlab", "st"}


def _equals(value: Any, scalar: Any) -> bool:
    return isinstance(value, int | float | str) and value == scalar


def _tidied(name: str, *arguments: Any) -> Mapping:
    given = list(arguments[: _USED.get(name)])
    if name in _DEFAULTS:
        place, default = _DEFAULTS[name]
        if place < len(given) and _equals(given[place], default):
            given[place] = None
    return call(_RENAMED.get(name, name), *given)


ADAPTERS.update({name: partial(_tidied, name) for name in (*_RENAMED, *_USED, *_DEFAULTS)})


@adapter("doublem", "unitm")
def _identity() -> Mapping:
    return ChosenColumns(slice(None))


@adapter("featsel")
def _featsel(j: Any, invert: Any = None) -> Mapping:
    return call("featsel", j=j, invert=invert)  # two numbers by position would be k and j


@adapter("featsellr")
def _featsellr(crit: Any, k: Any, t: Any) -> Mapping:
    return call("featsellr", crit, k, t=t)


@adapter("perc")
def _perc(percentile: Any) -> Mapping:
    return PercentileRule(number(0, 100)(percentile, "its percentile"))


@adapter("wvotec")
def _wvotec(voters: Mapping | None = None) -> Mapping:
    return call("wvotec") if voters is None else voters * call("wvotec")


@adapter("mapex")
def _mapex(u: Any = None, *pars: Any) -> Mapping:
    if u is None:
        return mapping_routines()["mapex"]
    return call("mapex", u if isinstance(u, Mapping) else stored_call(u, list(pars)))


@adapter("mds")
def _mds(y: Any = None, options: Any = None, *_: Any) -> Mapping:
    kept = {
        key: value
        for key, value in (options or {}).items()
        if key not in _MDS_SOLVER_OPTIONS and not _equals(value, np.inf) and value is not None
    }
    return call("mds", y, kept or None)


def _svm(name: str, kernel: Any = None, *more: Any) -> Mapping:
    if isinstance(kernel, str):  # svc([], 'r', 2, c)
        kernel, more = call("proxm", kernel, *more[:1]), more[1:]
    constant, options = [*more, None, None][:2]
    options = dict(options) if isinstance(options, dict) else {}  # 1 stands for none
    mode = options.pop("multiclass_mode", "single")
    changed = [key for key in options.keys() - _SVM_SOLVER_OPTIONS if not _equals(options[key], 1)]
    if changed:
        raise PrpyError(
            f"prpy's {name} does not have the option {listed(changed)}. Write the call in Python, "
            "without it."
        )
    u = call(name, kernel, constant)
    return u if mode == "single" else call("mclassc", u, mode)


ADAPTERS.update({name: partial(_svm, name) for name in ("libsvc", "nulibsvc", "nusvc", "svc")})


@adapter("modeclust")
def _modeclust(*arguments: Any) -> Mapping:
    """Its distance may be a name, which must be that of a mapping."""
    given = [stored_call(one, []) if isinstance(one, str) else one for one in arguments]
    return call("modeclust", *given)


def _filter(name: str, command: Any, pars: Any = None, size: Any = None) -> Mapping:
    """``filtim`` or ``filtm``, in which image routines wrap themselves for datafiles."""
    pars = pars if isinstance(pars, list) else [pars]
    pars = [] if len(pars) == 1 and pars[0] is None else pars
    if isinstance(command, str) and is_known(command):
        command, pars = stored_call(command, pars), []
        if isinstance(getattr(command, "routine", None), ImageRoutine):
            return command
        command = MappingFilter(command)
    elif not isinstance(command, Mapping):
        command = function_called(command)
    return call(name, command, pars, size if np.any(size) else None)


ADAPTERS.update({name: partial(_filter, name) for name in ("filtim", "filtm")})


@adapter("setfeatsize")
def _setfeatsize(size: Any) -> Mapping:
    return _filter("filtm", "double", None, size)


@adapter("mapm")
def _mapm(command: Any, *pars: Any) -> Mapping:
    given = pars[0] if len(pars) == 1 and isinstance(pars[0], list) else list(pars)
    if isinstance(command, str) and is_known(command):
        return stored_call(command, given)
    return call("mapm", function_called(command), *given)


@adapter("dyadicm")
def _dyadicm(p: Any = None, q: Any = None, size: Any = None) -> Mapping:
    """An operator by its name, or a sum with weights p and q, of the halves of the features."""
    name, weights = (p, (1, 1)) if isinstance(p, str) else ("plus", (p, q))
    first, second = (1.0 if one is None else number()(one, "its weight") for one in weights)
    return DyadicOperation(function_called(name, elementwise=True), (first, second))
