"""The map that gives the mean class covariance unit variance, whatever the units."""

import numpy as np

from prpy.core.dataset import Dataset
from prpy.transform.covariances import Estimator, Sample
from prpy.transform.span import LEAST_SPREAD, between_rows, singular_axes, span_of


def within_whitening(a: Dataset, weights: np.ndarray) -> np.ndarray:
    """Axes in columns, on which the weighted unbiased class covariances sum to the identity.

    Directions without any variance are left out. One in which only the class means differ is
    scaled as if its variance were a millionth of theirs.
    """
    span = span_of(a)
    if not len(span.features):
        return np.zeros((a.shape[1], 0))
    means, samples = Estimator(span).samples(a)
    spreads, axes = singular_axes(Sample.pooled(samples, weights).rows)
    flat = spreads < LEAST_SPREAD
    if flat.any():
        _, apart, turn = np.linalg.svd(between_rows(means) @ axes[:, flat], full_matrices=False)
        spreads, axes = np.r_[spreads[~flat], apart], np.c_[axes[:, ~flat], axes[:, flat] @ turn.T]
    kept = spreads >= LEAST_SPREAD
    return span.feature_weights(axes[:, kept] / spreads[kept])
