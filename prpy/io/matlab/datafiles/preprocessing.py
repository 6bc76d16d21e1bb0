"""The queue of a stored datafile: the calls in ``preproc``, and the mapping in ``postproc``."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping
from prpy.images.intensity import bandsel
from prpy.images.lazy_loading import Branches
from prpy.images.stacks import size_text
from prpy.io.matlab.mappings import mapping_from
from prpy.io.matlab.mappings.calls import fixed_call
from prpy.io.matlab.mappings.functions import function_called
from prpy.io.matlab.values import Fields, is_empty

Call = tuple[Any, list[Any]]  # a command and its arguments


def calls_in(preproc: Any) -> list[Call]:
    """The elements of ``preproc``. Where files are read by a command, that is the first."""
    calls = []
    for entry in preproc if isinstance(preproc, list) else [] if is_empty(preproc) else [preproc]:
        if isinstance(entry, list):
            raise PrpyError(
                "it joins the outputs of mappings on several datafiles. Load those datafiles, "
                "and join them with horzcat."
            )
        command, pars = entry["preproc"], entry["pars"]
        pars = pars if isinstance(pars, list) else [] if is_empty(pars) else [pars]
        calls.append((None if is_empty(command) else command, pars))
    return calls


def _side_by_side(*objects: np.ndarray) -> np.ndarray:
    """``[a b]``: images of one size become bands, and anything else one vector."""
    if objects[0].ndim > 1 and len({one.shape[:2] for one in objects}) == 1:
        return np.dstack(objects)
    return np.concatenate([one.ravel("F") for one in objects])


@dataclass(frozen=True)
class _Dyadic:
    """``a + b`` and its kin: a function of two objects, each with a weight."""

    function: Callable[..., Any]
    weights: tuple[float, float] = (1, 1)

    def __call__(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if a.shape != b.shape:
            raise PrpyError(
                f"its queue combines sizes {size_text(a.shape)} and {size_text(b.shape)}. Open "
                "the folder with prdatafile, and resize the objects before you combine them."
            )
        result = self.function(self.weights[0] * a, self.weights[1] * b)
        return np.asarray(result, np.float64)


def _dyadic(p: Any = None, q: Any = None) -> _Dyadic:
    if isinstance(p, str):
        return _Dyadic(function_called(p))
    return _Dyadic(np.add, (1 if is_empty(p) else float(p), 1 if is_empty(q) else float(q)))


def preprocessing_steps(calls: list[Call], has_readcmd: bool) -> tuple[Any, ...]:
    """The steps for these calls."""
    steps: tuple[Any, ...] = ()
    for command, pars in calls[has_readcmd:]:
        if command is None or command == "void":
            continue
        if not isinstance(command, str):
            raise PrpyError(
                f"its queue calls {described(command)}, which prpy does not run. Open the folder "
                "with prdatafile, and pass that function, in Python, to filtm."
            )
        if command == "concatenate":
            other = calls_in(pars)
            if has_readcmd and other[0][0] != calls[0][0]:
                raise PrpyError(
                    "it reads each file with two commands. Open the folder with prdatafile for "
                    "each, and join the results with horzcat."
                )
            steps = (Branches((steps, preprocessing_steps(other, has_readcmd)), _side_by_side),)
        elif command == "dyadicm" and len(steps) == 1 and isinstance(steps[0], Branches):
            steps = (Branches(steps[0].queues, _dyadic(*pars)),)
        else:
            steps = (*steps, fixed_call(command, pars))
    return steps


def _chained(fields: Fields) -> list[Fields]:
    """The steps of a chain. One that converts its outputs, or is trained, stays whole."""
    if is_empty(fields["mapping_file"]):
        return []
    is_plain = np.all(fields.get("scale", 1) == 1) and not fields.get("out_conv", 0)
    if fields["mapping_file"] == "sequential" and is_plain and is_empty(fields.get("cost")):
        steps = [step for part in fields["data"] for step in _chained(part)]
        if any(map(_selects_bands, steps)) or len(steps) < 2:
            return steps
    return [fields]


def _selects_bands(fields: Fields) -> bool:
    """Whether this is a ``bandsel`` whose bands are in the identifiers of the objects."""
    data = fields["data"]
    return fields["mapping_file"] == "bandsel" and all(
        map(is_empty, data if isinstance(data, list) else [data])
    )


def postprocessing_steps(postproc: Any, bands: np.ndarray | None) -> tuple[Mapping, ...]:
    """The steps of ``postproc``, for objects of which these bands were selected."""
    steps = []
    for fields in [] if is_empty(postproc) else _chained(postproc):
        if not _selects_bands(fields):
            steps.append(mapping_from(fields))
        elif bands is not None:  # these are the outcome of all selections
            steps.append(bandsel(None, bands.astype(np.int64) - 1))
            bands = None
    return tuple(steps)
