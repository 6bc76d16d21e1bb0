"""The kernel (Gram) matrix of the training objects: precomputed, or through a kernel cache."""

from functools import cached_property

import numpy as np

from prpy import _compiled
from prpy.svm.kernels import PairwiseKernel

CACHE_SIZE = 2**25  # kernel values: 256 MiB
_CACHE_PAYS_FROM = 48  # features; with fewer, a value is computed as fast as it is stored
_PREFETCH_FROM = 200  # features, with which a whole row costs less than a part of it many times


class PrecomputedGram:
    """All that the solvers need of the kernel matrix K, read from memory."""

    def __init__(self, matrix: np.ndarray) -> None:
        self._matrix = np.ascontiguousarray(matrix, np.float64).view()
        self._matrix.flags.writeable = False  # so that Numba compiles for one type

    def matrix(self) -> np.ndarray:
        return self._matrix

    def diagonal(self) -> np.ndarray:
        return self._matrix.diagonal()

    def subset(self, rows: np.ndarray) -> "Gram":
        """``K[rows][:, rows]``."""
        return PrecomputedGram(_compiled.distances.pairwise.submatrix(self._matrix, rows, rows))

    def weighted_rows(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """``weights @ K[rows]``."""
        return _compiled.svm.kernel_products.weighted_rows(self._matrix, rows, weights)


class CachedGram:
    """Like ``PrecomputedGram``, but computes rows on demand, and caches expensive ones.

    Unlike LIBSVM's, the cache never evicts a row. Once it is full, other rows are computed anew.
    """

    def __init__(self, kernel: PairwiseKernel) -> None:
        self._kernel, (count, width) = kernel, kernel.objects.shape
        self._prefetch = width >= _PREFETCH_FROM and count**2 <= CACHE_SIZE
        expensive = self._prefetch or (width >= _CACHE_PAYS_FROM and kernel.kernel != "linear")
        self._capacity = min(count, CACHE_SIZE // count) if expensive else 0
        self._slots, self._used = np.full(count, -1), 0  # each object's row in the cache, or -1

    @cached_property
    def _cache(self) -> np.ndarray:
        return np.empty((self._capacity, len(self._slots)))

    def _load(self, rows: np.ndarray) -> None:
        """Put these rows in the cache, as far as they fit."""
        new = np.unique(rows[self._slots[rows] < 0])[: self._capacity - self._used]
        objects, target = self._kernel.objects[new], self._cache[self._used :]

        def fill(block: slice) -> None:
            target[block] = self._kernel(objects[block])

        self._kernel.map_blocks(fill, objects)
        self._slots[new] = self._used + np.arange(len(new))
        self._used += len(new)

    def matrix(self) -> np.ndarray:
        return PrecomputedGram(self._kernel(self._kernel.objects)).matrix()

    def diagonal(self) -> np.ndarray:
        return self._kernel.diagonal(self._kernel.objects)

    def subset(self, rows: np.ndarray) -> "Gram":
        if self._prefetch:
            self._load(rows)
        if self._used and (slots := self._slots[rows]).min() >= 0:
            return PrecomputedGram(_compiled.distances.pairwise.submatrix(self._cache, slots, rows))
        return CachedGram(self._kernel.subset(rows))

    def weighted_rows(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        kernel = self._kernel
        if not self._capacity:
            return kernel.subset(rows).weighted_sums(kernel.objects, weights)
        self._load(rows)
        hits = self._slots[rows] >= 0
        slots = self._slots[rows[hits]]
        total = _compiled.svm.kernel_products.weighted_rows(self._cache, slots, weights[hits])
        if not hits.all():
            total += kernel.subset(rows[~hits]).weighted_sums(kernel.objects, weights[~hits])
        return total


Gram = PrecomputedGram | CachedGram
