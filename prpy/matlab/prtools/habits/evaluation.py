"""Measures: their tables as cells and matrices, and what they print when no output is taken."""

from typing import Any

import numpy as np

from prpy.classify.decisions.labels import labeld
from prpy.core.dataset import Dataset
from prpy.core.mapping import is_list_of_operands
from prpy.core.routine import Step
from prpy.evaluate.confusion_matrix import confmat
from prpy.evaluate.results import ErrorTable, as_list, names_of
from prpy.matlab.prtools.bridge import called, function_outputs
from prpy.matlab.prtools.conversion import to_matlab, to_prpy
from prpy.matlab.prtools.outputs import converted, declared_outputs, habit, step_outputs
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import Value, as_array, as_cell, is_cell


def _show(text: Any) -> list[Value]:
    print(text)
    return []


def _as_table(items: list[Any], rows: int) -> Value:
    """A cell with a row for each data set, from a list or a list of rows."""
    flat = [one for item in items for one in (item if isinstance(item, list) else [item])]
    return as_cell(to_matlab(one, row=True) for one in flat).reshape(rows, -1)


@habit("testc", prints=True, same_first=True)
def _testc(step: Step, data: Any, nargout: int) -> list[Value]:
    outputs, w = step_outputs(step, data, nargout), step.parameters.get("w")
    errors, further = outputs.values()
    if not isinstance(errors, list):
        if nargout:
            return converted(outputs, step.routine.traits, step.parameters, nargout)
        kind = step.parameters.get("type", "crisp")
        what = "Classification error" if kind == "crisp" else f"Measure {kind!r}"
        return _show(f"{what} on {len(data)} test objects: {errors:.5g}")
    if not nargout:
        if w is None and np.ndim(errors) == 1:
            errors = ErrorTable(errors, [getattr(d, "name", "") for d in data])
        return _show(errors)
    if w is None:
        rows = len(errors) if np.ndim(errors) > 1 else 1
        return [to_matlab(np.array(errors), row=True), _as_table(further, rows)]
    rows = len(data) if is_list_of_operands(data) else 1
    return [_as_table(errors, rows), _as_table(further, rows)]


@habit("testd", same_first=True)
def _testd(step: Step, data: Any, nargout: int) -> list[Value]:
    """Objects of one class are all wrong if the classifier does not know it, as for labels."""
    if isinstance(data, Dataset) and len(data.lablist) == 1 and not step.parameters:
        step = step.routine(None, data * labeld)
    return declared_outputs(step, data, nargout)


@habit("testr", prints=True, same_first=True)
def _testr(step: Step, data: Any, nargout: int) -> list[Value]:
    if nargout:
        return declared_outputs(step, data, nargout)
    error = data * step
    is_table = isinstance(error, list)
    return _show(error if is_table else f"Regression error on {len(data)} objects: {error:.6g}")


@habit("prcrossval", "crossvald", prints=True, same_first=True)
def _cross_validation(step: Step, data: Any, nargout: int) -> list[Value]:
    outputs, given = step_outputs(step, data, nargout), step.parameters
    if "classf" not in given:
        return [to_matlab(np.array(outputs["result"]) + 1, row=True)]
    error, spread, classes = outputs.values()
    repeats = isinstance(given.get("nrep", 1), int) and given.get("nrep", 1) > 1
    if not nargout:
        kind = f"{given['nfold']}-fold" if "nfold" in given else "Leave-one-out"
        if isinstance(error, ErrorTable):
            return _show(f"{kind} cross-validation\n{error}")
        return _show(f"{kind} cross-validation error on {len(data)} objects: {error:.5g}")
    if not isinstance(error, ErrorTable):
        return [error, to_matlab(spread, row=True), np.nan if repeats else to_matlab(classes)]
    rows = len(error.datasets)
    if repeats:
        return [to_matlab(error), to_matlab(np.reshape(spread, (rows, -1))), np.nan]
    columns = np.frompyfunc(np.transpose, 1, 1)(_as_table(classes, rows))
    return [to_matlab(error), _as_table(spread, rows), columns]


@habit("dd_confmat", prints=True)
def _dd_confmat(step: Step, data: Any, nargout: int) -> list[Value]:
    return declared_outputs(step, data, nargout) if nargout else _show(data * step)


@habit("labeld")
def _labeld(step: Step, data: Any, nargout: int) -> list[Value]:
    """Outputs without names give their columns, from 1."""
    w = step.parameters.get("w")
    if isinstance(w, list):
        return declared_outputs(step, data, nargout)
    outputs = data if w is None else data * w
    if not len(outputs):
        return [np.empty((0, 1))]
    if np.iscomplexobj(outputs.data if isinstance(outputs, Dataset) else outputs):
        outputs = abs(outputs)  # by which MATLAB's max goes
    has_names = isinstance(outputs, Dataset) and len(outputs.featlab)
    labels = step.routine(outputs, thresh=step.parameters.get("thresh"))
    return [to_matlab(labels if has_names else labels + 1)]


@builtin("confmat", alone="command")
def _confmat(
    lab1: Value, lab2: Value = None, method: Value = None, fid: Value = 1, *, nargout: int
) -> Any:
    args = [one for one in (lab1, lab2, method) if one is not None]
    if np.size(fid) and fid != 1:
        raise UnsupportedError("cannot write to a file here. Take the matrix, and use fprintf.")
    if not nargout:
        return print(confmat(*map(to_prpy, args)))
    c, *others = function_outputs(confmat, args, 4)
    if is_cell(c) and c.shape == (len(as_array(others[1])), len(as_array(others[2]))):
        # PRTools always has the row and the column for no class.
        whole = as_cell([np.empty((0, 1))] * ((len(c) + 1) * (c.shape[1] + 1)), (len(c) + 1, -1))
        whole[:-1, :-1] = c
        c = whole
    return c, *others


@builtin("disperror")
def _disperror(data: Value, classf: Value, error: Value, std: Value = None, fid: Value = 1) -> None:
    if fid != 1:
        raise UnsupportedError("cannot write to a file here. Use fprintf.")
    datasets, classifiers = (names_of(as_list(_names(one))) for one in (data, classf))
    spread = None if std is None or not np.size(std) else as_array(std)
    print(ErrorTable(as_array(error), classifiers, datasets, spread))


def _names(value: Value) -> Any:
    names = to_prpy(value)
    return names.tolist() if isinstance(names, np.ndarray) else names


@builtin("parsc")
def _parsc(w: Value) -> None:
    print(called("parsc", w))
