"""Slow, obvious twins of the optimised routines."""

from collections import Counter

import numpy as np


def distances(a, b):
    b = np.asarray(b, float)
    return np.array([((row - b) ** 2).sum(axis=1) for row in np.asarray(a, float)])


def neighbours(queries, references, k):
    d = distances(queries, references)
    order = np.argsort(d, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(d, order, axis=1), order


def modes(d, k, candidates=None):
    """Mode seeking on a distance matrix, optionally among each object's own candidates."""
    near = []
    for i in range(len(d)):
        among = range(len(d)) if candidates is None else candidates[i]
        near.append(sorted(among, key=lambda j, i=i: (d[i, j], j))[:k])
    radius = [d[i, near[i][-1]] for i in range(len(d))]
    link = [min(near[i], key=lambda j: radius[j]) for i in range(len(d))]
    result = []
    for i in range(len(d)):
        while link[i] != i:
            i = link[i]
        result.append(i)
    return np.array(result)


def kmeans(x, start):
    """The cluster numbers after Lloyd's iteration; None if a cluster runs empty."""
    x = np.asarray(x, float) - x[0]
    means, labels = x[start], None
    while True:
        new = distances(x, means).argmin(axis=1)
        if len(set(new)) < len(start):
            return None
        if labels is not None and np.array_equal(new, labels):
            return labels
        labels = new
        means = np.array([x[labels == j].mean(axis=0) for j in range(len(start))])


def alternate(x, start, criterion):
    d, prototypes = np.sqrt(distances(x, x)), sorted(start)
    while True:
        assigned = np.array(prototypes)[d[:, prototypes].argmin(axis=1)]
        clusters = [np.flatnonzero(assigned == p) for p in prototypes]
        elected = sorted(c[criterion(d[np.ix_(c, c)], axis=1).argmin()] for c in clusters)
        if elected == prototypes:
            return assigned
        prototypes = elected


def ward(means, sizes, count):
    clusters = list(zip(means, sizes, strict=True))
    while len(clusters) > count:
        _, i, j = min(
            (n * m / (n + m) * ((u - v) ** 2).sum(), i, j)
            for i, (u, n) in enumerate(clusters)
            for j, (v, m) in enumerate(clusters[:i])
        )
        (u, n), (v, m) = clusters.pop(i), clusters[j]
        clusters[j] = (n * u + m * v) / (n + m), n + m
    return np.array([mean for mean, _ in clusters])


def vote_weights(d, k):
    """Per distance its share of a vote: 1 before the k-th place, and the rest for those tied."""
    last = np.sort(d)[k - 1]
    return (d < last) + (d == last) * (k - np.sum(d < last)) / np.sum(d == last)


def votes(d, values, k):
    """For each row of distances the shared votes; rounded, so that equal ones are equal."""
    return np.array([vote_weights(row, k) @ values for row in d]).round(10)


def left_out_distances(x, groups=None):
    groups = np.arange(len(x)) if groups is None else np.asarray(groups)
    return np.where(groups[:, None] == groups, np.inf, distances(x, x))


def leave_one_out_errors(x, nlab, groups=None):
    """For k = 1, 2, ... the error that chooses k, and the error of the first winning class."""
    d, rows, errors = left_out_distances(x, groups), np.arange(len(x)), []
    for k in range(1, np.isfinite(d).sum(axis=1).min() + 1):
        shares = votes(d, np.eye(nlab.max() + 1)[nlab], k)
        wins, wrong = shares == shares.max(axis=1, keepdims=True), shares.argmax(axis=1) != nlab
        is_tied = (d == np.sort(d)[:, [k - 1]]).sum(axis=1) > 1
        fair = np.where(is_tied, 1 - wins[rows, nlab] / wins.sum(axis=1), wrong)
        errors.append([fair.mean().round(10), wrong.mean()])
    return np.transpose(errors)


def nested(labc):
    labc = np.array(labc)
    order = sorted(range(labc.shape[1]), key=lambda j: len(set(labc[:, j])))
    for coarse, fine in zip(order[-2::-1], order[::-1], strict=False):
        moved = labc[labc[:, fine], coarse]
        for prototype in set(moved):
            inside = moved == prototype
            sizes = Counter(labc[inside, fine])
            heir = min(sizes, key=lambda p, sizes=sizes: (-sizes[p], p))
            labc[inside, coarse] = prototype if inside[prototype] else heir
    return labc


def confidences(labc, labt):
    conf = (np.array(labt)[:, None] == np.arange(1, max(labt) + 1)) * 1.0
    for level in sorted(np.asarray(labc).T, key=lambda level: len(set(level))):
        conf = conf + np.array([conf[level == p].mean(axis=0) for p in level])
    totals = conf.sum(axis=1, keepdims=True)
    return conf / np.where(totals > 0, totals, 1)


def same_partition(first, second):
    pairs = set(zip(np.ravel(first).tolist(), np.ravel(second).tolist(), strict=True))
    return len(pairs) == len(np.unique(first)) == len(np.unique(second))


def scatter(x, level):
    level = np.asarray(level)
    return sum(((x[level == p] - x[level == p].mean(axis=0)) ** 2).sum() for p in set(level))
