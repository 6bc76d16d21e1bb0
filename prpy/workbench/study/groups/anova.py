"""Analyses of variance that tell whether the rows of a group are alike in their features."""

from typing import NamedTuple

import numpy as np

_TINY = 1e-12  # of a standardised feature's variance


class Anova(NamedTuple):
    """Each feature's mean squares, their degrees of freedom, and the mean size of a group."""

    between: np.ndarray
    within: np.ndarray
    df_between: int
    df_within: int
    size: float

    @property
    def f(self) -> np.ndarray:
        return (self.between + _TINY) / (self.within + _TINY)

    @property
    def pooled_f(self) -> float:
        return float((self.between.sum() + _TINY) / (self.within.sum() + _TINY))

    @property
    def correlations(self) -> np.ndarray:
        """The intraclass correlations, ICC(1)."""
        return (self.f - 1) / (self.f - 1 + self.size)

    @property
    def p(self) -> float:
        """Of the strongest feature with Bonferroni's correction, or of the median one."""
        from scipy.special import fdtrc

        if min(self.df_between, self.df_within, len(self.f)) < 1:
            return 1.0
        p = fdtrc(self.df_between, self.df_within, self.f)
        return float(min(p.min() * len(p), 2 * np.median(p)))


def standardised(values: np.ndarray) -> np.ndarray:
    """Also winsorised, so that one outlier does not set its group apart; 0 if they never vary."""
    values = np.clip(values, *np.quantile(values[:: 1 + len(values) // 5000], [0.02, 0.98]))
    return (values - values.mean()) / values.std() if np.ptp(values) else np.zeros(len(values))


def crossed(*codes: np.ndarray) -> np.ndarray:
    """A number from 0 for each combination."""
    import pandas as pd

    cells = np.zeros(len(codes[0]), np.int64)
    for one in codes:
        cells = pd.factorize(cells * (one.max(initial=0) + 2) + one + 1)[0]
    return cells


def group_means(x: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A row for each group; they are numbered from 0 without a gap."""
    from scipy.sparse import csr_array

    weights = 1 / np.bincount(groups)[groups]
    return np.asarray(csr_array((weights, (groups, np.arange(len(groups))))) @ x)


def _between_squares(centred: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each column, the sum of squares between the groups."""
    groups = crossed(groups)
    return np.asarray(np.bincount(groups) @ group_means(centred, groups) ** 2)


def _components(first: np.ndarray, second: np.ndarray) -> int:
    """Into how many parts the rows fall that share neither kind of group."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = first.max() + second.max() + 2
    edges = coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), (size, size))
    return int(connected_components(edges, directed=False)[0])


def anova(x: np.ndarray, groups: np.ndarray, strata: np.ndarray) -> Anova:
    """One-way, of what the means of the strata, such as the classes, leave unexplained."""
    if not len(x):
        return Anova(x.sum(axis=0), x.sum(axis=0), 0, 0, 1)
    groups, strata = crossed(groups), crossed(strata)
    residuals = x - group_means(x, strata)[strata]
    sizes = np.bincount(groups)
    between = _between_squares(residuals, groups)
    within = np.maximum(np.einsum("ij,ij->j", residuals, residuals) - between, 0)
    df_between = len(sizes) - _components(groups, strata)
    df_within = len(x) - (int(strata.max()) + 1) - df_between
    between, within = between / max(df_between, 1), within / max(df_within, 1)
    return Anova(between, within, df_between, df_within, len(x) / len(sizes))


def anova_of_cells(
    x: np.ndarray, groups: np.ndarray, parts: np.ndarray, strata: np.ndarray
) -> Anova:
    """Whether the parts of a group are alike; each part counts once, however many its rows."""
    cells = crossed(groups, parts, strata)
    if not len(cells):
        return anova(x, groups, strata)
    one_row = np.unique(cells, return_index=True)[1]
    return anova(group_means(x, cells), groups[one_row], strata[one_row])


def weighted_icc(x: np.ndarray, nlab: np.ndarray, groups: np.ndarray) -> float:
    """The features' mean ICC within the classes, on ranks so that outliers play no part.

    Each feature weighs by how much the classes differ in it.
    """
    from scipy.stats import rankdata

    ranks = rankdata(x, axis=0) / (len(x) + 1) - 0.5
    weights = _between_squares(ranks, nlab) / (np.square(ranks).sum(axis=0) + _TINY) + _TINY
    iccs = anova(ranks, crossed(groups, nlab), nlab).correlations
    return float(np.average(iccs.clip(0, 1), weights=weights))
