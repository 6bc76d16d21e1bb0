"""Function handles, and applying one to each element."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from prpy.matlab.builtins.cells import checked_cell, num2cell
from prpy.matlab.builtins.numeric_arguments import aligned, choice, named_options
from prpy.matlab.builtins.structs import checked_struct
from prpy.matlab.runtime.calls import BUILTINS, Function, builtin, call
from prpy.matlab.runtime.concatenation import concatenated
from prpy.matlab.runtime.conditions import holds
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.indexing import index
from prpy.matlab.runtime.linking import found_later
from prpy.matlab.runtime.values import (
    OBJECTS,
    Struct,
    Value,
    as_array,
    as_cell,
    as_value,
    class_of,
    defined,
    empty,
    is_handle,
    shape_of,
    size_text,
)
from prpy.matlab.runtime.workspace import Workspace, matlab_name

_OPTIONS = ("uniformoutput", "errorhandler")
_EXPANDING = "plus minus times rdivide ldivide power eq ne lt le gt ge and or xor max min"


def as_function(value: Value) -> Function:
    """What a handle or a name stands for."""
    if is_handle(value):
        return value
    if not isinstance(value, str):
        raise MatlabError(f"expected a function handle or a name, not a {class_of(value)}.")
    return found_later(value)


@builtin(alone="nargout", raw=True)
def feval(function: Value, *args: Value, nargout: int = 1) -> Any:
    return index(as_function(function), *args, nargout=nargout)


@builtin()
def func2str(function: Value) -> str:
    if not is_handle(function):
        raise MatlabError(f"needs a function handle, not a {class_of(function)}.")
    if function.__name__ == "<lambda>":
        raise UnsupportedError("the text of an anonymous function is not kept.")
    return matlab_name(function.__name__)


def _split_options(args: Sequence[Value]) -> tuple[Sequence[Value], bool]:
    """The arrays, and whether the results are to form an array too."""
    count = len(args)
    while count > 2 and isinstance(name := args[count - 2], str) and len(name) > 1:
        if not any(option.startswith(name.lower()) for option in _OPTIONS):
            break
        count -= 2
    return args[:count], holds(named_options(args[count:], uniformoutput=True)["uniformoutput"])


def _applied(
    function: Function, cells: Sequence[np.ndarray], is_uniform: bool, nargout: int
) -> tuple[Value, ...]:
    """The outputs of one call for each position in the cells."""
    if len(shapes := {cell.shape for cell in cells}) > 1:
        raise MatlabError(f"the arguments differ in size: {' and '.join(map(size_text, shapes))}.")
    arguments = zip(*(cell.ravel("F").tolist() for cell in cells), strict=True)
    results = [call(function, *args, nargout=nargout) for args in arguments]
    if nargout == 0 and all(result is None for result in results):
        return (None,)
    outputs = [[one[k] for one in results] for k in range(nargout)] if nargout > 1 else [results]
    collect = _as_uniform if is_uniform else as_cell
    return tuple(collect(map(defined, values), cells[0].shape) for values in outputs)


def _as_uniform(results: Iterable[Value], shape: tuple[int, ...]) -> np.ndarray:
    values = list(results)
    if (kinds := set(map(type, values))) <= {float, int} or kinds == {bool}:
        return np.array(values, bool if bool in kinds else float).reshape(shape, order="F")
    for number, value in enumerate(values := list(map(as_value, values)), 1):
        if shape_of(value) != (1, 1) or callable(value) or isinstance(value, OBJECTS):
            kind = f"{size_text(shape_of(value))} {class_of(value)}"
            raise MatlabError(f"result {number} is a {kind}. Set 'UniformOutput' to false.")
    if len(classes := set(map(class_of, values))) > 1:
        raise MatlabError(f"the results are of several classes: {', '.join(sorted(classes))}.")
    return as_array(concatenated(values, 1)).reshape(shape, order="F")


@builtin(alone="nargout")
def cellfun(function: Value, first: Value, *others: Value, nargout: int = 1) -> tuple[Value, ...]:
    cells, is_uniform = _split_options((first, *others))
    if isinstance(function, str) and function in ("size", "isclass") and len(cells) == 2:
        name, detail = function, cells[1]
        cells = cells[:1]

        def function(x: Value) -> Value:
            return BUILTINS["size"](x, detail) if name == "size" else class_of(x) == detail

    elif isinstance(function, str) and function == "prodofsize":
        function = BUILTINS["numel"]
    return _applied(as_function(function), list(map(checked_cell, cells)), is_uniform, nargout)


@builtin(alone="nargout")
def arrayfun(function: Value, first: Value, *others: Value, nargout: int = 1) -> tuple[Value, ...]:
    arrays, is_uniform = _split_options((first, *others))
    if any(isinstance(one, OBJECTS) for one in arrays):
        raise UnsupportedError("datasets and mappings are not supported here. Use +a.")
    return _applied(as_function(function), list(map(num2cell, arrays)), is_uniform, nargout)


@builtin(alone="nargout")
def structfun(function: Value, s: Value, *options: Value, nargout: int = 1) -> tuple[Value, ...]:
    if checked_struct(s).size != 1:
        raise MatlabError("needs one struct, not an array of them.")
    is_uniform = holds(named_options(options, uniformoutput=True)["uniformoutput"])
    cell = as_cell(vars(s).values()).T
    outputs = _applied(as_function(function), [cell], is_uniform, nargout)
    if is_uniform or outputs[0] is None:
        return outputs
    return tuple(Struct(**dict(zip(vars(s), one.flat, strict=True))) for one in outputs)


@builtin()
def bsxfun(function: Value, a: Value, b: Value) -> Value:
    function = as_function(function)
    if isinstance(a, OBJECTS) or isinstance(b, OBJECTS):
        raise MatlabError("needs numbers, not a dataset or a mapping. Use +a.")
    a, b = aligned(as_array(a), as_array(b))
    if function in map(BUILTINS.get, _EXPANDING.split()):
        return function(a, b)
    # Any other function is promised no more than two columns, or a column and a scalar.
    shape = np.broadcast_shapes(a.shape, b.shape)
    if 0 in shape:
        return np.empty(shape)
    a, b = (_columns(one, shape) for one in (a, b))
    columns = [call(function, as_value(x), as_value(y)) for x, y in zip(a, b, strict=True)]
    if any(shape_of(column) != (shape[0], 1) for column in columns):
        raise MatlabError("the function must give one element for each pair.")
    return as_array(concatenated(columns, 1)).reshape(shape, order="F")


def _columns(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    full = np.broadcast_to(array, (len(array), *shape[1:]))
    return full.reshape(len(array), -1, order="F").T[:, :, None]


def _count_fault(low: Value, high: Value, count: Value) -> tuple[str, str]:
    """The message and the identifier for a wrong number of arguments."""
    if holds(count < low):
        return "Not enough input arguments.", "notEnoughInputs"
    return ("Too many input arguments.", "tooManyInputs") if holds(count > high) else ("", "")


@builtin()
def nargchk(low: Value, high: Value, count: Value, form: Value = "string") -> Value:
    message, identifier = _count_fault(low, high, count)
    if choice(form, "string", "struct") == "string":
        return message or empty()
    fault = Struct(message=message, identifier=f"MATLAB:nargchk:{identifier}")
    return fault if message else as_array(fault)[:0]


@builtin(workspace="reads")
def narginchk(low: Value, high: Value, *, workspace: Workspace) -> None:
    if workspace.get("nargin") is None:
        raise MatlabError("can be called only in a function.")
    message, identifier = _count_fault(low, high, workspace["nargin"])
    if message:
        raise MatlabError(message, f"MATLAB:narginchk:{identifier}")
