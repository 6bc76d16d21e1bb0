"""Each SIMD operation against NumPy."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from prpy._compiled import simd


@numba.njit
def float_operations(x, mask):
    a, b, out = simd.load(x, 0, 0), simd.load(x, 1, 0), np.empty((8, x.shape[1]), x.dtype)
    simd.store(out, 0, 0, simd.add(a, simd.splat(x[1, 2])))
    simd.store(out, 1, 0, simd.subtract(a, simd.broadcast(x, 1, 3)))
    simd.store(out, 2, 0, simd.multiply(a, b))
    simd.store(out, 3, 0, simd.divide(a, b))
    simd.store(out, 4, 0, simd.minimum(a, b))
    simd.store(out, 5, 0, simd.maximum(a, b))
    simd.store(out, 6, 0, simd.fma(a, a, b))
    simd.store(out, 7, 0, simd.select_less(a, b, b, simd.add(a, a)))
    lanes = simd.masked_argmin(a, mask), simd.trailing_zeros(mask), simd.popcount(mask)
    return (
        out,
        (simd.horizontal_sum(a), simd.horizontal_minimum(a)),
        simd.less_equal_mask(a, b),
        lanes,
    )


@numba.njit
def integer_operations(x):
    a, out = simd.load(x, 0, 0), np.empty((2, x.shape[1]), np.float32)
    simd.store(out, 0, 0, simd.to_float32(simd.fma_int16_pairs(a, a, simd.load(x, 1, 0))))
    simd.store(out, 1, 0, simd.bitcast_float32(a))
    return out


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@given(seed=st.integers(0, 999))
def test_float_operations(dtype, seed):
    rng, count = np.random.default_rng(seed), simd.VECTOR_BYTES // np.dtype(dtype).itemsize
    a, b = x = rng.integers(1, 6, size=(2, count)).astype(dtype)
    lanes = np.sort(rng.choice(count, rng.integers(1, count), replace=False))
    out, total, mask, found = float_operations(x, sum(1 << int(lane) for lane in lanes))
    assert_array_equal(out[:4], [a + b[2], a - b[3], a * b, a / b])
    assert_array_equal(out[4:], [x.min(0), x.max(0), a + a * b, np.where(a < b, b, 2 * a)])
    assert (total, mask) == (
        (a.sum(), a.min()),
        sum(1 << int(lane) for lane in np.flatnonzero(a <= b)),
    )
    assert found == (lanes[a[lanes].argmin()], lanes[0], len(lanes))


@numba.njit
def pairs_and_roots(x):
    a, i, b, j = simd.load(x, 0, 0), simd.load(x, 1, 0), simd.load(x, 2, 0), simd.load(x, 3, 0)
    out = np.empty_like(x[0:1])
    simd.store(out, 0, 0, simd.select_less_pair(a, i, b, j, simd.square_root(a), simd.splat(-1.0)))
    return out[0]


@given(seed=st.integers(0, 999))
def test_pairs_compare_as_tuples_do(seed):
    x = np.random.default_rng(seed).integers(3, size=(4, simd.F64_LANES)).astype(np.float64)
    assert_array_equal(
        pairs_and_roots(x), [np.sqrt(a) if (a, i) < (b, j) else -1 for a, i, b, j in x.T]
    )


def test_integer_operations():
    pairs = np.random.default_rng(0).integers(-99, 99, (2, 2 * simd.F32_LANES), np.int16)
    words = pairs.view(np.int32)
    values, bits = integer_operations(words)
    products = (pairs[0] * pairs[1].astype(int)).reshape(-1, 2).sum(axis=1)
    assert_array_equal(values, (words[0] + products).astype(np.float32))
    assert_array_equal(bits.view(np.int32), words[0])
