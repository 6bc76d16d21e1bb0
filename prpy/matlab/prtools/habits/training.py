"""The further outputs of training and clustering, where PRTools has others than prpy."""

from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.composites import stacked
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import to_matlab, to_prpy
from prpy.matlab.prtools.outputs import declared_outputs, habit
from prpy.matlab.prtools.products import mtimes
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import Value, empty
from prpy.transform.column_selection import featsel
from prpy.transform.user_kernel import userkernel


@habit("pcam", "klm", "klms", same_first=True)
def _components(step: Step, data: Any, nargout: int) -> list[Value]:
    """For a number of components, the second output has the cumulative fractions."""
    w, *others = declared_outputs(step, data, nargout)
    if nargout < 2 or not isinstance(w, Mapping):
        return [w, empty()]
    if not 1 <= abs(step.parameters.get("n", np.inf)) < np.inf:
        return [w, *others]
    cumulative = np.cumsum(w.eigenvalues[: w.n])  # type: ignore[attr-defined]
    return [w, to_matlab(cumulative * others[0] / (cumulative[-1] or 1))]


@habit("parzenc", "parzendc", same_first=True)
def _widths(step: Step, data: Any, nargout: int) -> list[Value]:
    """Widths that were given come back with one for each class and feature."""
    values = declared_outputs(step, data, nargout)
    if nargout > 1 and "h" in step.parameters:
        values[1] = to_matlab(values[1] + np.zeros(values[0].shape[::-1]))
    return values


@habit("svc", "nusvc", same_first=True)
def _support(step: Step, data: Any, nargout: int) -> list[Value]:
    values = declared_outputs(step, data, nargout)
    if nargout > 1 and values[0].size_out > 2:
        raise UnsupportedError("gives its further outputs for two classes only here.")
    return values


@habit("adaboostc", same_first=True)
def _members(step: Step, data: Any, nargout: int) -> list[Value]:
    values = declared_outputs(step, data, nargout)
    if nargout > 1:
        values[1] = stacked(list(values[1].flat))
    return values


@habit("protselfd", "pe_em", same_first=True)
def _documented_outputs(step: Step, data: Any, nargout: int) -> list[Value]:
    """DisTools' code gives other values than its help for the outputs that are left off."""
    is_supervised = step.parameters.get("crit", "super") in ("super", "loo", "")
    count = 2 if step.routine.__name__ == "pe_em" or is_supervised else 1
    return declared_outputs(step, data, nargout)[:count]


@habit("featselo", same_first=True)
def _without_history(step: Step, data: Any, nargout: int) -> list[Value]:
    return [*declared_outputs(step, data, 1), empty()]


@habit("hclust")
def _hierarchy(step: Step, data: Any, nargout: int) -> list[Value]:
    """Two outputs without a number of clusters are for as many as there are objects."""
    if nargout > 1 and "k" not in step.parameters:
        step = step.routine(k=len(data), **step.parameters)
    return declared_outputs(step, data, nargout)


@habit("nnprotoc", "clusthc")
def _prototype_classifier(step: Step, data: Any, nargout: int) -> list[Value]:
    """The classes are the indices of the prototypes."""
    w = step.__rmul__(data)
    return [called("setlabels", w, to_matlab(w.labels + 1))]


@builtin("featsel")
def _featsel(*args: Value, nargout: int) -> Any:
    w = called("featsel", *args)
    if not (args and isinstance(w, Step)):
        return w
    rest = featsel(**w.parameters | {"invert": not w.parameters.get("invert")})
    count, k = np.size(w.parameters["j"]), w.parameters.get("k", 0)
    if np.asarray(w.parameters["j"]).dtype.kind == "i" and not w.parameters.get("invert"):
        w.size_in, w.size_out, rest.size_in, rest.size_out = k, count, k, max(k - count, 0)
    return (w, rest) if k else w


@builtin("cmapm")
def _cmapm(k: Value, type: Value) -> Mapping:
    """A row or a column selects features, where prpy would read powers."""
    if isinstance(type, int | float) or (isinstance(type, np.ndarray) and 1 in type.shape):
        return _featsel(k, type, nargout=1)[0]
    return called("cmapm", k, type)


@builtin("userkernel")
def _userkernel(*args: Value) -> Value:
    """The kernel may be named, and is then looked up on the path."""
    given = list(args)
    if (at := next((j for j, one in enumerate(args) if isinstance(one, str)), 3)) < 3:
        given[at] = session.find_function(args[at]) or ml.missing(args[at])
    return to_matlab(userkernel(*map(to_prpy, given)))


@builtin("prmap", alone="nargout")
def _prmap(a: Value, w: Value, *, nargout: int) -> Any:
    return mtimes(a, w, nargout=nargout)
