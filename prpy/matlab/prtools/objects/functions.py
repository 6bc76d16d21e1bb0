"""MATLAB's functions of a dataset or a mapping, besides the elementwise ones."""

from functools import partial
from typing import Any

from prpy import matlab as ml
from prpy.core.dataset import Dataset
from prpy.core.mapping import Mapping
from prpy.matlab.prtools.objects.operators import keeping_labels, on_numbers
from prpy.matlab.prtools.user_mappings import UserMapping
from prpy.matlab.runtime.calls import method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_array, shape_of

_GIVING_NUMBERS = "det eig find inv isfinite isnan mean median mldivide pinv prod sum svd"

for _name in _GIVING_NUMBERS.split():
    method(_name)(partial(on_numbers, _name))


def _extreme(name: str, *args: Value, nargout: int = 1) -> Any:
    if len(args) == 2:
        return keeping_labels(name, *args)
    return on_numbers(name, *args, nargout=nargout)


for _name in ("max", "min"):
    method(_name)(partial(_extreme, _name))


@method("cumsum")
def _cumsum(a: Value, *dim: Value) -> Value:
    return (keeping_labels if dim else on_numbers)("cumsum", a, *dim)


@method("sort")
def _sort(a: Value, dim: Value = 1, mode: Value = "ascend") -> tuple[Value, ...]:
    """Down the columns unless told otherwise, also for one object."""
    if isinstance(dim, str):
        dim, mode = 1, dim
    dim, mode = (x if all(shape_of(x)) else y for x, y in ((dim, 1), (mode, "ascend")))
    numbers, order = on_numbers("sort", a, dim, mode, nargout=2)
    return a.loaded().with_results(as_array(numbers)), order


@method("std")
def _std(a: Value, weight: Value = 0, dim: Value = 1) -> tuple[Value, ...]:
    """The second output is the mean."""
    return on_numbers("std", a, weight, dim), on_numbers("mean", a, dim)


@method("var")
def _var(a: Value, *options: Value) -> Any:
    return on_numbers("var", a, *options) if options else (ml.var(a.data), ml.mean(a.data))


@method("corrcoef")
def _corrcoef(*sets: Value) -> Dataset:
    a = ml.horzcat(*sets)
    names = a.featlab if len(a.featlab) else None
    return Dataset(as_array(on_numbers("corrcoef", a)), names, featlab=names)


@method("pdist2")
def _pdist2(a: Value, b: Value, *options: Value) -> Value:
    return (keeping_labels if isinstance(a, Dataset) else on_numbers)("pdist2", a, b, *options)


@method("pdist")
def _pdist(a: Value, *options: Value) -> Value:
    """The square matrix, and not its upper half."""
    return _pdist2(a, a, *options)


@method("double")
def _double(a: Value) -> Value:
    if isinstance(a, Mapping):
        raise MatlabError("a mapping has no numbers of its own. Its data is +w.")
    return +a


@method("repmat")
def _repmat(a: Value, *counts: Value) -> Value:
    raise MatlabError("PRTools does not repeat datasets or mappings. Repeat the numbers: +a.")


@method("length")
def _length(a: Value) -> int:
    return len(a) if isinstance(a, Dataset) else 1


@method("numel")
def _numel(a: Value) -> int:
    return 1


@method("isempty")
def _isempty(a: Value, field: Value = None) -> bool:
    """A dataset without objects is not empty, as long as it has features."""
    if field is not None:
        return ml.isempty(ml.field(a, field))
    if isinstance(a, Mapping):
        return isinstance(a, UserMapping) and not a.routine
    return not len(a) and (a.is_lazy or not a.shape[1])
