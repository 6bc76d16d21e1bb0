"""Moving the elements of an array of any class, and converting between indices and subscripts."""

import math

import numpy as np

from prpy.matlab.builtins.casting import common_dtype
from prpy.matlab.builtins.numeric_arguments import (
    aligned,
    along,
    as_elements,
    as_ints,
    as_shape,
    as_vector,
    is_omitted,
    is_vector,
    padded,
)
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.subscripts import folded
from prpy.matlab.runtime.values import Value, as_int, as_numbers, cast


@builtin()
def reshape(x: Value, *sizes: Value) -> Value:
    array = as_elements(x)
    if len(sizes) == 1:
        shape = as_ints(sizes[0], "the sizes")
    else:
        shape = [1 if is_omitted(one) else as_int(one, "a size") for one in sizes]
    free = [axis for axis, one in enumerate(sizes) if is_omitted(one)]
    if len(shape) < 2 or min(shape) < 0 or len(free) > 1:
        raise MatlabError("needs two or more sizes, none negative and at most one left as [].")
    if free:
        shape[free[0]] = array.size // max(math.prod(shape), 1)
    if math.prod(shape) != array.size:
        wanted = " x ".join("[]" if axis in free else str(n) for axis, n in enumerate(shape))
        raise MatlabError(f"{array.size} elements do not make an array of {wanted}.")
    return array.reshape(shape, order="F")


@builtin()
def repmat(x: Value, count: Value, *counts: Value) -> Value:
    array, times = as_elements(x), as_shape((count, *counts), 0)
    array = padded(array, len(times))
    times += (1,) * (array.ndim - len(times))
    check_size(tuple(n * k for n, k in zip(array.shape, times, strict=True)), array.itemsize)
    if array.ndim == 2 and all(1 in pair for pair in zip(array.shape, times, strict=True)):
        return array.repeat(times[0], 0).repeat(times[1], 1)  # the same, and quicker
    return np.tile(array, times)


@builtin()
def repelem(x: Value, count: Value, *counts: Value) -> Value:
    array = padded(as_elements(x), len(counts) + 1)
    if not counts and not is_vector(array):
        raise MatlabError("needs a vector, or a count for each dimension.")
    for axis, one in enumerate((count, *counts), 0 if counts else int(len(array) == 1)):
        times = as_ints(one, "the counts")
        if len(times) not in (1, array.shape[axis]) or min(times, default=0) < 0:
            raise MatlabError("needs one count, or one for each element, and none negative.")
        total = sum(times) * (array.shape[axis] if len(times) == 1 else 1)
        check_size((*array.shape[:axis], total, *array.shape[axis + 1 :]))
        array = np.repeat(array, times, axis)
    return array


def _permutation(array: np.ndarray, order: Value) -> list[int]:
    axes = [dim - 1 for dim in as_ints(order, "the dimensions")]
    if sorted(axes) != list(range(max(len(axes), array.ndim))):
        raise MatlabError(f"the order must have each of the {array.ndim} dimensions once.")
    return axes


@builtin()
def permute(x: Value, order: Value) -> Value:
    axes = _permutation(as_elements(x), order)
    return padded(as_elements(x), len(axes)).transpose(axes)


@builtin()
def ipermute(x: Value, order: Value) -> Value:
    return permute(x, np.argsort(_permutation(as_elements(x), order)) + 1)


@builtin()
def squeeze(x: Value) -> Value:
    if not isinstance(x, np.ndarray) or x.ndim == 2:
        return x
    return padded(x.squeeze(), 2)


@builtin()
def shiftdim(x: Value, count: Value = None) -> tuple[Value, ...]:
    array = as_elements(x)
    if count is None:
        leading = along(array)[1]
        return padded(array.reshape(array.shape[leading:]), 2), leading
    if (n := as_int(count, "the shift")) < 0:
        return array.reshape((1,) * -n + array.shape), n
    return array.transpose(np.roll(range(array.ndim), -n)), n


@builtin("flip", "flipdim")
def flip(x: Value, dim: Value = None) -> Value:
    return np.flip(*along(as_elements(x), dim))


@builtin()
def flipud(x: Value) -> Value:
    return flip(x, 1)


@builtin()
def fliplr(x: Value) -> Value:
    return flip(x, 2)


@builtin()
def rot90(x: Value, turns: Value = 1) -> Value:
    return np.rot90(as_elements(x), as_int(turns, "the number of turns"))


@builtin()
def circshift(x: Value, shift: Value, dim: Value = None) -> Value:
    shifts = as_ints(shift, "the shifts")
    if len(shifts) == 1 or dim is not None:
        array, axis = along(as_elements(x), dim)
        return np.roll(array, as_int(shift, "the shift"), axis)
    return np.roll(padded(as_elements(x), len(shifts)), shifts, tuple(range(len(shifts))))


def _two_dimensional(x: Value) -> np.ndarray:
    array = as_elements(x)
    if array.ndim > 2 or array.dtype.kind in "OV":
        raise MatlabError("needs a vector or a matrix of numbers.")
    return array


@builtin()
def diag(x: Value, offset: Value = 0) -> Value:
    array, k = _two_dimensional(x), as_int(offset, "the diagonal")
    if is_vector(array) or array.shape == (0, 0):
        check_size((array.size + abs(k),) * 2, array.itemsize)
        return np.diag(array.ravel(), k)
    return np.diag(array, k)[:, None]


@builtin()
def triu(x: Value, offset: Value = 0) -> Value:
    return np.triu(_two_dimensional(x), as_int(offset, "the diagonal"))


@builtin()
def tril(x: Value, offset: Value = 0) -> Value:
    return np.tril(_two_dimensional(x), as_int(offset, "the diagonal"))


@builtin()
def kron(first: Value, second: Value) -> Value:
    a, b = as_numbers(_two_dimensional(first)), as_numbers(_two_dimensional(second))
    check_size((len(a) * len(b), a.shape[1] * b.shape[1]))
    return cast(np.kron(a * 1.0, b), common_dtype(a, b))


@builtin()
def blkdiag(first: Value, *others: Value) -> Value:
    from scipy.linalg import block_diag

    blocks = [as_numbers(_two_dimensional(one)) for one in (first, *others)]
    check_size(tuple(np.sum([block.shape for block in blocks], axis=0).tolist()))
    return cast(block_diag(*blocks), common_dtype(*blocks))


def as_positions(value: Value, limit: float = math.inf) -> np.ndarray:
    """Indices from 1, as NumPy's from 0."""
    numbers = as_numbers(value)
    if ((numbers < 1) | (numbers > limit) | (numbers % 1 != 0)).any():
        highest = f" to {limit}" if limit < math.inf else ""
        raise MatlabError(f"an index is out of range: they must be whole numbers from 1{highest}.")
    return numbers.astype(np.intp) - 1


@builtin()
def sub2ind(size: Value, first: Value, *others: Value) -> Value:
    shape = folded(tuple(as_ints(size, "the sizes")), len(others) + 1)
    subscripts = list(map(as_positions, (first, *others), shape))
    if len({one.shape for one in subscripts if one.size != 1}) > 1:
        raise MatlabError("the subscripts must have the same size.")
    return 1 + sum(one * math.prod(shape[:axis]) for axis, one in enumerate(aligned(*subscripts)))


@builtin()
def ind2sub(size: Value, index: Value, *, nargout: int = 1) -> Value:
    rest, subscripts = as_positions(index), []
    for length in folded(tuple(as_ints(size, "the sizes")), max(nargout, 1))[:-1]:
        rest, subscript = np.divmod(rest, length)
        subscripts.append(subscript + 1)
    return *subscripts, rest + 1


@builtin()
def full(x: Value) -> Value:
    return x


@builtin()
def sparse(first: Value, *args: Value) -> Value:
    """A dense matrix with the same elements."""
    if not args:
        return _two_dimensional(first)
    if len(args) == 1:
        return np.zeros(as_shape((first, *args)))
    if len(args) not in (2, 4, 5):
        raise MatlabError("takes (m, n), (i, j, values) or (i, j, values, m, n).")
    limits = as_shape(args[2:4]) if len(args) > 2 else (math.inf, math.inf)
    rows, columns = (
        as_positions(as_vector(k)[None], n) for k, n in zip((first, args[0]), limits, strict=True)
    )
    rows, columns, values = np.broadcast_arrays(*aligned(rows, columns, as_vector(args[1])[None]))
    sizes = args[2:4] or [int(one.max(initial=-1)) + 1 for one in (rows, columns)]
    matrix = np.zeros(as_shape(sizes), np.result_type(values, float))
    np.add.at(matrix, (rows, columns), values)
    return matrix != 0 if as_elements(args[1]).dtype == bool else matrix


@builtin()
def spalloc(rows: Value, columns: Value, capacity: Value = 0) -> Value:
    return sparse(rows, columns)
