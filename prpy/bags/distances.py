"""Distances between bags: Hausdorff and its kin, Mahalanobis, earth mover's and assignment."""

import numpy as np

from prpy import _compiled
from prpy.bags.tiles import Between, along_rows, block_totals, by_tiles, check_pair_size, strips
from prpy.bags.vectors import bag_means
from prpy.core.bags import Bags
from prpy.core.errors import PrpyError


def _nearest(x: Bags, y: Bags, between: Between) -> tuple[np.ndarray, np.ndarray]:
    """From each instance of ``x`` to the nearest in each bag of ``y``, and the other way round."""
    forward, backward = [], np.full((len(x), len(y.instances)), np.inf)
    for rows, starts in strips(x, y):
        distances = between(x.instances[rows], y.instances)
        forward.append(np.minimum.reduceat(distances, y.starts, axis=1))
        np.minimum(backward, along_rows(np.minimum, distances, starts), out=backward)
    return np.vstack(forward), backward


def _from_nearest(x: Bags, y: Bags, between: Between, ktype: str) -> np.ndarray:
    ufunc = np.maximum if ktype == "hausdorff" else np.add
    forward, backward = _nearest(x, y, between)
    forward, backward = ufunc.reduceat(forward, x.starts), ufunc.reduceat(backward, y.starts, 1)
    if ktype == "meanmin":
        forward, backward = forward / x.sizes[:, None], backward / y.sizes
    return np.maximum(forward, backward) if ktype == "hausdorff" else (forward + backward) / 2


def over_all_pairs(ufunc: np.ufunc, x: Bags, y: Bags, between: Between) -> np.ndarray:
    """The least or the sum of the proximities of their instances, for a tile of bags."""
    parts = [
        block_totals(ufunc, between(x.instances[rows], y.instances), starts, y.starts)
        for rows, starts in strips(x, y)
    ]
    return ufunc.reduce(parts)


def _transport(x: Bags, y: Bags, between: Between, ktype: str) -> np.ndarray:
    cost = between(x.instances, y.instances)
    if not np.isfinite(cost).all():
        raise PrpyError("the proximities of the instances overflow. Scale the data down.")
    solve = _compiled.distances.transport.transport_costs
    return solve(cost, x.bounds, y.bounds, assign=ktype == "linass")


def set_distances(x: Bags, y: Bags, ktype: str, between: Between) -> np.ndarray:
    """The distances that build on the proximities ``between`` instances."""
    if ktype in ("emd", "linass"):
        check_pair_size(x, y, 4)

    def tile(rows: slice, columns: slice) -> np.ndarray:
        own, other = x[rows], y[columns]
        if ktype in ("emd", "linass"):
            return _transport(own, other, between, ktype)
        if ktype == "minmin":
            return over_all_pairs(np.minimum, own, other, between)
        if ktype == "meanmean":
            return over_all_pairs(np.add, own, other, between) / np.outer(own.sizes, other.sizes)
        return _from_nearest(own, other, between, ktype)

    return by_tiles(tile, x, y)


def _covariance_factors(bags: Bags, means: np.ndarray) -> list[np.ndarray]:
    """For each bag an R with ``R.T @ R = cov(bag)``, and no more rows than that needs."""
    factors = [
        (bag - mean) / max(len(bag) - 1, 1) ** 0.5 for bag, mean in zip(bags, means, strict=True)
    ]
    return [
        np.asarray(np.linalg.qr(one, "r")) if len(one) > one.shape[1] else one for one in factors
    ]


def _half_mahalanobis(factors: np.ndarray, differences: np.ndarray) -> np.ndarray:
    """``d @ pinv(R.T @ R) @ d / 2`` for a stack of factors R and differences d."""
    _, spreads, axes = np.linalg.svd(factors, full_matrices=False)
    kept = spreads > spreads[:, :1] * (differences.shape[1] * np.finfo(float).eps) ** 0.5
    along = np.vecdot(axes, differences[:, None])
    return np.square(along / np.where(kept, spreads, np.inf)).sum(axis=1) / 2


def mahalanobis_distances(x: Bags, y: Bags) -> np.ndarray:
    """Between the means, under the sum of the two covariance matrices, which are never formed."""
    own_means, means = bag_means(x), bag_means(y)
    own_factors, factors = _covariance_factors(x, own_means), _covariance_factors(y, means)

    def tile(rows: slice, columns: slice) -> np.ndarray:
        others, ranks = factors[columns], np.array([len(one) for one in factors[columns]])
        out = np.empty((len(own_means[rows]), len(ranks)))
        for alike in (np.flatnonzero(ranks == rank) for rank in np.unique(ranks)):
            stack = np.array([others[bag] for bag in alike])
            for row, own, mean in zip(out, own_factors[rows], own_means[rows], strict=True):
                both = np.hstack([np.broadcast_to(own, (len(stack), *own.shape)), stack])
                row[alike] = _half_mahalanobis(both, mean - means[columns][alike])
        return out

    return by_tiles(tile, x, y)
