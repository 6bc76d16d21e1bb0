"""Counting and gathering values by bin or by group."""

import math

import numpy as np

from prpy.matlab.builtins.numeric_arguments import (
    along,
    as_ints,
    as_vector,
    choice,
    column,
    is_omitted,
    is_vector,
    named_options,
)
from prpy.matlab.builtins.rearranging import as_positions
from prpy.matlab.runtime.calls import BUILTINS, builtin, call
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import (
    Value,
    as_array,
    as_numbers,
    cast,
    empty,
    is_cell,
    is_char,
)


def _bins(x: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """For each value the last edge that it has reached, from 1, or 0 if it is outside."""
    if not edges.size or not (edges[1:] >= edges[:-1]).all():
        raise MatlabError("the edges must be in ascending order.")
    return np.searchsorted(edges, x, side="right") * (x <= edges[-1])


@builtin()
def histc(x: Value, edges: Value, dim: Value = None) -> tuple[Value, ...]:
    array, limits = as_numbers(x), as_vector(edges)
    array, axis = along(array, dim)
    bins = _bins(array, limits)
    lines = np.moveaxis(bins, axis, -1)
    count, width = math.prod(lines.shape[:-1]), len(limits) + 1
    offsets = width * np.arange(count).reshape(*lines.shape[:-1], 1)
    counts = np.bincount((lines + offsets).ravel(), minlength=count * width)
    counts = np.moveaxis(counts.reshape(*lines.shape[:-1], width)[..., 1:], -1, axis)
    if dim is None and array.size == 1:
        return counts.T, bins
    return (np.zeros(len(limits)) if dim is None and array.shape == (0, 0) else counts), bins


@builtin()
def histcounts(x: Value, edges: Value = None, *args: Value) -> tuple[Value, ...]:
    if not isinstance(edges, np.ndarray) or edges.size < 2:
        raise UnsupportedError("does not choose the bins. Give their edges.")
    array, limits = as_numbers(x), as_vector(edges)
    bins = np.minimum(_bins(array, limits), len(limits) - 1)
    counts = np.bincount(bins.ravel(), minlength=len(limits))[1:]
    kind = named_options(args, normalization="count")["normalization"]
    kind = choice(kind, "count", "probability", "pdf")
    total: Value = {"count": 1, "probability": array.size, "pdf": array.size * np.diff(limits)}[
        kind
    ]
    return counts / total, limits, bins


@builtin()
def accumarray(
    subscripts: Value,
    values: Value,
    size: Value = None,
    function: Value = None,
    fill: Value = None,
    is_sparse: Value = False,
) -> Value:
    if is_cell(subscripts):
        subscripts = np.hstack([column(as_numbers(one)) for one in subscripts.flat])
    positions, items = as_positions(subscripts), as_array(values).ravel("F")
    if positions.shape[1] < 2:
        positions = np.pad(positions, ((0, 0), (0, 2 - positions.shape[1])))
    needed = (positions.max(axis=0, initial=-1) + 1).tolist()
    shape = needed if is_omitted(size) else as_ints(size, "the sizes")
    if as_numbers(subscripts).shape[1] == 1 and shape[0] == 1:
        positions, needed = positions[:, ::-1], needed[::-1]
    if len(shape) != len(needed) or (len(positions) and np.less(shape, needed).any()):
        raise MatlabError("a subscript exceeds the size of the result.")
    if items.size not in (1, len(positions)):
        raise MatlabError("needs one value, or one for each row of subscripts.")
    groups = (
        np.ravel_multi_index(tuple(positions.T), check_size(tuple(shape)))
        if len(positions)
        else positions[:, 0]
    )
    items, total = np.broadcast_to(items, len(groups)), math.prod(shape)
    order = np.argsort(groups, stable=True)
    used, starts = np.unique(groups[order], return_index=True)
    if is_omitted(function) or not len(groups):
        numbers = as_numbers(items[order][None])[0]
        results = np.add.reduceat(numbers if numbers.dtype.kind in "fc" else numbers * 1.0, starts)
    else:
        parts = [
            as_array(call(function, part[:, None])) for part in np.split(items[order], starts[1:])
        ]
        if any(part.size != 1 for part in parts):
            raise MatlabError("the function must give one value for each group.")
        results = np.concatenate(parts)[:, 0]
    result = np.zeros(total, results.dtype)
    if results.dtype == object:
        result.fill(empty())
    if not is_omitted(fill):
        result[:] = (fill if is_cell(fill) else cast(as_array(fill), result.dtype))[0]
    result[used] = results
    return result.reshape(shape)


@builtin()
def confusionmat(known: Value, predicted: Value, *args: Value) -> tuple[Value, ...]:
    """The rows are the known classes. Numbers are sorted, and text is in order of appearance."""
    if is_char(known) or is_char(predicted):
        raise UnsupportedError("takes numbers or cells of text. Convert with cellstr.")
    groups = as_array(known), as_array(predicted)
    if groups[0].size != groups[1].size or not all(map(is_vector, groups)):
        raise MatlabError("needs two vectors of labels with the same length.")
    labels = np.vstack([column(one) for one in groups])
    order = named_options(args, order=None)["order"]
    if order is None:
        present = labels != "" if is_cell(labels) else ~np.isnan(labels)
        order = BUILTINS["unique"](
            labels[present][:, None], "stable" if is_cell(labels) else "sorted"
        )
    order = column(as_array(order))
    places = as_array(BUILTINS["ismember"](labels, order, nargout=2)[1]).astype(int).reshape(2, -1)
    counts = np.zeros((len(order) + 1,) * 2)
    np.add.at(counts, tuple(places), 1)
    return counts[1:, 1:], order
