"""The span of a dataset: standardised coordinates for the directions in which it varies.

Constant, repeated and one-hot features make every covariance matrix singular. In the span they
are gone, and so are the units of the features.
"""

import math
from dataclasses import dataclass

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.memory import check_decomposition, check_feature_matrices
from prpy.data.moments import class_scatters, scatter_of
from prpy.transform.normal import FLOOR_SHARE
from prpy.transform.projection import principal_axes
from prpy.transform.rounding import is_rounding, rounding_along
from prpy.transform.rowwise import by_rows

# Objects to a feature, from which the correlations are known well enough to whiten by.
ENOUGH_TO_WHITEN = 4
# In these coordinates, a class with a smaller standard deviation in some direction has none.
LEAST_SPREAD = 1e-9
_LEAST_BY_PRODUCTS = 1e-6  # of the largest eigenvalue
_SVD_NOISE = 1e-12  # of the largest singular value


def singular_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The singular values of centred rows, and the axes in columns; small values are accurate."""
    if len(rows) <= rows.shape[1]:
        squares, axes = principal_axes(rows)
        return np.sqrt(squares), axes
    check_decomposition(*rows.shape)
    squares, axes = np.linalg.eigh(rows.T @ rows)
    values = np.sqrt(squares.clip(0))
    # The products lose half of the digits, so go back to the rows for the few small values.
    small = squares < _LEAST_BY_PRODUCTS * squares.max(initial=0)
    if small.any():
        _, values[small], turn = np.linalg.svd(np.linalg.qr(rows @ axes[:, small], mode="r"))
        axes[:, small] = axes[:, small] @ turn.T
    return values, axes


@dataclass(frozen=True)
class Span:
    """The coordinates ``(x - origin)[:, features] / scale @ axes / lengths``.

    The ``axes`` are orthonormal, or None for the features themselves. A density in these
    coordinates extends to all features: across the axes with the variance ``noise``, and along a
    feature that is left out with the variance at which it peaks at 1.
    """

    origin: np.ndarray
    features: np.ndarray
    scale: np.ndarray
    axes: np.ndarray | None = None
    lengths: np.ndarray | float = 1.0
    noise: float = 1.0

    @classmethod
    def whole(cls, width: int) -> "Span":
        """All features, as they are."""
        return cls(np.zeros(width), np.arange(width), np.ones(width))

    @classmethod
    def of_features(cls, means: np.ndarray, rows: np.ndarray) -> "Span":
        """The features that vary in ``rows`` or ``means``, scaled by their length in ``rows``."""
        lengths = np.sqrt(np.einsum("ij,ij->j", rows, rows))
        origin = scatter_of(means).mean
        constant = is_rounding(np.maximum(lengths, np.ptp(means, axis=0) / 2), origin)
        features = np.flatnonzero(~constant & (lengths > 0))
        return cls(origin, features, lengths[features])

    def turned(self, rows: np.ndarray, rounding: np.ndarray, count: int, whiten: bool) -> "Span":
        """On the principal axes of ``rows``, without those that hold only the ``rounding``."""
        if not len(self.features):
            return self
        values, axes = singular_axes(self._standardised(rows))
        noise = rounding_along(axes, rounding[self.features] / self.scale)
        kept = values > np.maximum(noise, _SVD_NOISE * values.max())
        lengths = values[kept] if whiten else 1.0
        axes = np.ascontiguousarray(axes[:, kept])
        return Span(self.origin, self.features, self.scale, axes, lengths, 1 / count)

    def _standardised(self, centred: np.ndarray) -> np.ndarray:
        every = len(self.features) == centred.shape[1]
        return (centred if every else centred.take(self.features, axis=1)) / self.scale

    def directions(self, centred: np.ndarray) -> np.ndarray:
        """The coordinates of differences between objects."""
        scaled = self._standardised(centred)
        return scaled if self.axes is None else scaled @ self.axes / self.lengths

    def coordinates(self, x: np.ndarray) -> np.ndarray:
        return by_rows(lambda part: self.directions(part - self.origin), x)

    def feature_weights(self, weights: np.ndarray) -> np.ndarray:
        """Columns of weights for the coordinates, as weights for ``x - origin``."""
        if self.axes is not None:
            weights = self.axes @ (weights.T / self.lengths).T
        whole = np.zeros((len(self.origin), weights.shape[1]))
        whole[self.features] = weights / self.scale[:, None]
        return whole

    def log_rest(self, x: np.ndarray) -> np.ndarray:
        """What turns a log density of the coordinates into that of the objects."""
        centred = x - self.origin
        log = -math.pi * np.square(np.delete(centred, self.features, axis=1)).sum(axis=1)
        log -= np.log(self.scale).sum() + np.log(self.lengths).sum()
        if self.axes is not None and (across := len(self.axes) - self.axes.shape[1]):
            off = self._standardised(centred)
            off -= off @ self.axes @ self.axes.T
            squares = np.einsum("ij,ij->i", off, off) / self.noise
            log -= (squares + across * math.log(2 * math.pi * self.noise)) / 2
        return log

    def feature_covariances(self, covs: np.ndarray) -> np.ndarray:
        """Covariance matrices of the coordinates, as those of the features."""
        check_feature_matrices(3 * len(covs) + 2, len(self.origin))
        if self.axes is not None:
            root = self.axes * self.lengths
            covs = root @ covs @ root.T
            if len(root) > root.shape[1]:
                covs += self.noise * (np.eye(len(root)) - self.axes @ self.axes.T)
        whole = np.tile(np.eye(len(self.origin)) / (2 * math.pi), (len(covs), 1, 1))
        whole[:, self.features[:, None], self.features] = covs * np.outer(self.scale, self.scale)
        return whole


def between_rows(means: np.ndarray) -> np.ndarray:
    """Rows whose products are the share of the covariance of the means that serves as a floor."""
    apart = means - means[0]
    return (apart - apart.mean(axis=0)) * math.sqrt(FLOOR_SHARE / len(means))


def span_of(a: Dataset, *, turned: bool = True) -> Span:
    """The span of labelled objects, in units of their pooled standard deviations.

    With enough objects the pooled covariance is the identity there. Unless ``turned``, only
    constant features are left out.
    """
    b = a.relabelled(a.labelling.as_kind("crisp").without_empty_classes())
    means, rows = [], np.empty((len(a) + len(b.lablist), a.shape[1]))
    ends = np.cumsum(b.labelling.sizes, dtype=np.int64)
    for end, (mean, deviations) in zip(ends, class_scatters(b), strict=True):
        means.append(mean)
        np.divide(deviations, math.sqrt(len(a)), out=rows[end - len(deviations) : end])
    centres = np.array(means)
    rows[len(a) :] = between_rows(centres)
    span = Span.of_features(centres, rows)
    if not turned:
        return span
    if not (whiten := len(a) > ENOUGH_TO_WHITEN * len(span.features)):
        rows = np.subtract(a.data, a.data[0], out=rows[: len(a)], dtype=np.float64)
        rows -= rows.mean(axis=0)
        rows /= math.sqrt(len(a))
    sizes = np.abs(centres).max(axis=0)
    sizes[span.features] += span.scale
    return span.turned(rows, np.finfo(a.data.dtype).eps * sizes, len(a), whiten)
