"""Confidence intervals for binomial proportions, and for sums of them.

A proportion gets Wilson's score interval. Objects in groups are a cluster sample, so n is then
the effective sample size, p (1 - p) / variance, and the quantile is Student's. A sum gets its
interval from those of its terms, by the method of variance estimates recovery (MOVER); for two
independent proportions that is Newcombe's hybrid score interval. ``contingency`` has references.
"""

from dataclasses import dataclass

import numpy as np


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """The quotient, with NaN for 0/0."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def wilson_interval(p: np.ndarray, n: np.ndarray, z: np.ndarray | float) -> np.ndarray:
    """The lower and upper limits for the proportion p of n trials, at the quantile z."""
    z2_over_n = ratio(np.square(z), n)
    half_width = np.sqrt(z2_over_n * p * (1 - p) + z2_over_n**2 / 4)
    low, high = (p + z2_over_n / 2 + np.array([-half_width, half_width])) / (1 + z2_over_n)
    return np.array([np.clip(low, 0, p), np.clip(high, p, 1)])


def design_effect(sizes: np.ndarray, icc: float) -> np.ndarray:
    """Kish's factor on the variance of a mean, for groups with this intraclass correlation.

    ``sizes`` has a row to each group.
    """
    return 1 + (ratio(np.square(sizes).sum(axis=0), sizes.sum(axis=0)) - 1) * icc


@dataclass(frozen=True)
class Proportions:
    """Estimated proportions, a column each, with two rows of confidence limits."""

    value: np.ndarray
    limits: np.ndarray
    residuals: np.ndarray  # a row to each sampling unit; their squares sum to the variance
    n: np.ndarray  # the trials, over their design effect if that is known beforehand

    @classmethod
    def of(
        cls, successes: np.ndarray, trials: np.ndarray, frequencies: np.ndarray | None, level: float
    ) -> "Proportions":
        """From counts with a column to each proportion, and a row to each sampling unit.

        With ``frequencies`` a row stands for so many independent objects; without, it is a group.
        """
        from scipy.special import ndtri, stdtrit

        weights = np.ones(len(successes)) if frequencies is None else frequencies
        n, upper = weights @ trials, (1 + level) / 2
        p = ratio(weights @ successes, n)
        residuals = ratio(successes - p * trials, n) * np.sqrt(weights)[:, None]
        if frequencies is not None:
            return cls(p, wilson_interval(p, n, ndtri(upper)), residuals, n)
        n_groups = ratio(np.square(n), np.square(trials).sum(axis=0))  # Kish's effective number
        dof = np.where(np.count_nonzero(trials, axis=0) > 1, n_groups - 1, np.nan)
        variance = np.square(residuals).sum(axis=0) * n_groups / dof
        effective_n = np.clip(p * (1 - p) / np.maximum(variance, 1e-300), n_groups, n)
        # At p = 0 or 1 the correlation within groups cannot be estimated: assume that it is 1.
        limits = np.where(
            p * (1 - p) > 0,
            wilson_interval(p, effective_n, stdtrit(np.maximum(dof, 1), upper)),
            wilson_interval(p, n_groups, ndtri(upper)),
        )
        return cls(p, np.where(np.isnan(dof), np.nan, limits), residuals, n)

    @classmethod
    def of_few_groups(
        cls, successes: np.ndarray, trials: np.ndarray, icc: float, dof: float, level: float
    ) -> "Proportions":
        """For groups too few to show their own variance, but of known intraclass correlation.

        The design effect is the observed one or that of ``icc``, whichever is larger.
        """
        from scipy.special import stdtrit

        n = trials.sum(axis=0)
        p = ratio(successes.sum(axis=0), n)
        residuals, n_groups = ratio(successes - p * trials, n), n / design_effect(trials, 1)
        variance = np.square(residuals).sum(axis=0) * n_groups / np.maximum(n_groups - 1, 1e-9)
        observed = np.nan_to_num(ratio(variance * n, p * (1 - p)))
        expected = design_effect(trials, icc)
        effective_n = np.maximum(n / np.maximum(observed, expected), n_groups)
        limits = wilson_interval(p, effective_n, stdtrit(dof, (1 + level) / 2))
        return cls(p, limits, residuals, n / expected)

    def pooled_limits(self, columns: np.ndarray, dof: float, level: float) -> np.ndarray:
        """Wilson's limits for the mean of these columns, as if it were one proportion.

        Those of MOVER lie too close on the side of 0 or 1 if there are many terms, since a term
        at that bound adds nothing to the margin. ``dof`` is infinite for independent objects.
        """
        from scipy.special import stdtrit

        p, residuals = self.value[columns].mean(), self.residuals[:, columns].mean(axis=1)
        inverse_n = ratio(np.ones(len(columns)), self.n[columns]).mean() / len(columns)
        if 0 < p < 1:
            variance = np.square(residuals).sum() * max(len(residuals) / dof, 1)
            inverse_n = max(inverse_n, variance / (p * (1 - p)))
        return wilson_interval(p, 1 / inverse_n, stdtrit(dof, (1 + level) / 2))


def mover_interval(
    value: np.ndarray, limits: np.ndarray, residuals: np.ndarray, shrinkage: float
) -> np.ndarray:
    """The limits of the sum of the estimates: ``sum -+ sqrt(m' R m)``.

    Here m holds the distances to the lower or the upper limits, and R the correlations of the
    residuals. Unlike in MOVER, a variance below that of independent terms is moved towards that
    by the fraction ``shrinkage``.
    """
    norms = np.linalg.norm(residuals, axis=0)
    constant, margins = norms < 1e-12, np.abs(limits - value)
    combined = margins @ (residuals / np.where(constant, np.inf, norms)).T
    squares = np.square(combined).sum(axis=1) + np.square(margins[:, constant]).sum(axis=1)
    squares += shrinkage * np.maximum(np.square(margins).sum(axis=1) - squares, 0)
    return value.sum() + np.array([-1, 1]) * np.sqrt(squares)
