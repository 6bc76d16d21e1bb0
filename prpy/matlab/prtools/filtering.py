"""Any MATLAB function as a mapping: on each image, on each object, or on all the data."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from prpy import matlab as ml
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.mapping import Mapping
from prpy.core.routine import Step
from prpy.images import filters
from prpy.images.decorator import on_images
from prpy.matlab.builtins.numeric_arguments import as_ints, is_omitted
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import METHODS, Function, builtin, call
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    Value,
    as_array,
    as_cell,
    as_numbers,
    as_value,
    class_of,
    copy,
    is_cell,
    is_handle,
    shape_of,
)
from prpy.transform import function_transformer

# A datafile is read on several threads, and MATLAB code is written for one.
_ONE_AT_A_TIME = threading.RLock()


def _function(command: Value) -> Function:
    if isinstance(command, Mapping):
        return lambda x, *_, nargout=1: ml.mtimes(x, command, nargout=nargout)
    if is_handle(command):
        return command
    if not isinstance(command, str):
        raise MatlabError(f"the command must be the name of a function, not a {class_of(command)}.")
    return session.find_function(str(command)) or ml.missing(str(command))


def _bound(command: Value, parameters: Value) -> Callable[[Value], Value]:
    function = _function(command)
    given = [] if is_omitted(parameters) else [parameters]
    arguments = list(parameters.ravel("F")) if given and is_cell(parameters) else given
    return lambda x: call(function, as_value(np.array(x)), *map(copy, arguments))


def _giving_numbers(function: Callable[[Value], Value], a: Value) -> Callable[[Any], np.ndarray]:
    is_queued = is_lazy(a)

    def compute(x: np.ndarray) -> np.ndarray:
        with _ONE_AT_A_TIME:
            result = as_numbers(function(x))
        if is_queued and result.dtype.kind == "u":  # PRTools would scale it, if no step follows
            raise UnsupportedError("a datafile cannot hold unsigned integers here. Use double.")
        return result

    return compute


def _filled(args: tuple[Value, ...], count: int) -> list[Value]:
    return [*args, *[None] * count][:count]


def _definition(name: str, title: str, kind: str, args: tuple[Value, ...]) -> Mapping | None:
    """The mapping, if no data was given."""
    if not args:
        raise MatlabError("needs a command.")
    starts_with_command = isinstance(args[0], str) or is_handle(args[0])
    if not starts_with_command and not is_omitted(args[0]):
        return None
    data = list(args if starts_with_command else args[1:])
    if data and isinstance(data[0], str):  # now, as it may be applied where no script is running
        data[0] = session.find_function(str(data[0])) or data[0]
    return ml.prmapping(name, kind, as_cell(data)).named(title)


@builtin()
def filtim(*args: Value) -> Value:
    if w := _definition("filtim", "ImageFilt", "fixed", args):
        return w
    a, command, parameters = _filled(args, 3)  # a size only announces that of the results
    if is_cell(parameters) and parameters.size == 1 and is_omitted(parameters.item()):
        parameters = None
    function = _bound(command, parameters)
    if not isinstance(a, Dataset) and len(shape_of(a)) == 2:
        return function(a)
    if isinstance(a, Dataset):
        return a * filters.filtim(_giving_numbers(function, a))
    images = as_array(a).reshape((*a.shape[:3], -1))
    results = [
        [np.atleast_3d(as_numbers(function(band))) for band in np.moveaxis(image, 2, 0)]
        for image in np.moveaxis(images, 3, 0)
    ]
    if len({band.shape for image in results for band in image}) > 1:
        raise MatlabError("the command must give one size for all images.")
    by_image = [
        np.stack(bands, 2).reshape((*bands[0].shape[:2], -1), order="F") for bands in results
    ]
    return np.stack(by_image, 3).astype(float)


@on_images(bands="together", allows_missing=True, name="DataFilt")
def _on_whole_images(a: np.ndarray, command: function_transformer.Command) -> list[np.ndarray]:
    return [command(image) for image in a]


def _on_objects(a: Dataset, function: Callable[[Value], Value]) -> Dataset:
    compute = _giving_numbers(function, a)
    are_images = len(a.featsize) > 1
    step: Step = (_on_whole_images if is_lazy(a) and are_images else function_transformer.filtm)(
        compute
    )
    b = a * step
    return b if is_lazy(b) or are_images or b.featsize[0] > 1 else b.replace(featsize=b.shape[1:])


@builtin()
def filtm(*args: Value) -> Value:
    if w := _definition("filtm", "DataFilt", "fixed_cell", args):
        return w
    a, command, parameters, size = _filled(args, 4)
    if is_cell(a):
        return as_cell((filtm(one, *args[1:]) for one in a.ravel("F")), a.shape)
    if not isinstance(a, Dataset):
        return +_on_objects(Dataset(as_numbers(a)), _bound(command, parameters))
    b = _on_objects(a, _bound(command, parameters))
    return b if is_omitted(size) or is_lazy(b) else ml.setfeatsize(b, as_ints(size, "the size"))


@builtin()
def mapm(*args: Value, nargout: int = 1) -> Any:
    if w := _definition("mapm", "AnyMap", "fixed_cell", args):
        return w
    a, command, *parameters = _filled(args, max(len(args), 2))
    function = _function(command)
    if is_lazy(a):
        return _on_objects(a, _bound(command, as_cell(parameters)))
    if is_cell(a):
        results = [call(function, one, *parameters, nargout=nargout) for one in a.ravel("F")]
        columns = zip(*results, strict=True) if nargout > 1 else [results]
        return tuple(as_cell(column, a.shape) for column in columns)
    if not isinstance(a, Dataset):
        return call(function, a, *parameters, nargout=nargout)
    if _may_take_datasets(function):
        try:
            return call(function, a, *parameters, nargout=nargout)
        except MatlabError:
            pass  # PRTools then tries the numbers
    results = call(function, +a, *parameters, nargout=nargout)
    first, *others = results if nargout > 1 else [results]
    fits = shape_of(first)[0] == len(a)
    return ml.setdata(a, first) if fits else Dataset(as_array(first), user=a.user), *others


def _may_take_datasets(function: Function) -> bool:
    """MATLAB's own functions do not, unless PRTools overloads them."""
    is_matlabs = getattr(function, "__module__", "").startswith("prpy.matlab.builtins")
    return not is_matlabs or function.__name__ in {*METHODS, "size"}
