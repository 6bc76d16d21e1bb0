"""The permutation test: the whole study again, with the classes dealt out at random.

The rows of one class in one group keep a common label, so that a dish stays a dish. Groups of one
class exchange their labels, and a group of several classes exchanges its own.

Groups whose size goes with their class are not exchangeable, so the statistic is studentised.

Ojala and Garriga, Permutation tests for studying classifier performance, JMLR 11, 2010.
Chung and Romano, Exact and asymptotically robust permutation tests, Ann. Statist. 41, 2013.
"""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prpy.evaluate.parallel import new_seeds, run_tasks
from prpy.workbench.study.config import Study, Tuning
from prpy.workbench.study.evaluation.fitting import held_out_probabilities
from prpy.workbench.study.evaluation.sample import Sample
from prpy.workbench.study.evaluation.scores import OVERALL, Scores
from prpy.workbench.study.evaluation.splits import groups_of, random_split
from prpy.workbench.study.groups.anova import crossed

_ATTEMPTS = 20  # for each relabelling that is asked for; then there are hardly any others
_Baseline = Callable[[Scores, str], float]


class Null(NamedTuple):
    """For each tuning, a row of ``statistics`` to each of the ``relabellings``.

    The ``renamings`` among those only swap the classes' names, and so do as well as the truth.
    """

    statistics: dict[Tuning, np.ndarray]
    relabellings: int
    renamings: int


class PermutationTest(NamedTuple):
    """The p-value of each overall metric, and the smallest that any effect could have had."""

    p_values: dict[str, float]
    smallest: float
    relabellings: int


def relabeller(sample: Sample) -> Callable[[int], np.ndarray]:
    """A function from a seed to new class numbers. A chosen test set keeps its own labels."""
    nlab, groups = sample.a.nlab, groups_of(sample.a)
    sides = sample.folds + 1 if sample.test_origin else np.zeros_like(nlab)
    groups = 2 * (np.arange(len(nlab)) if groups is None else groups) + sides
    units = crossed(groups, nlab)
    first = np.unique(units, return_index=True)[1]
    is_mixed = np.bincount(groups[first])[groups[first]] > 1
    blocks = np.where(is_mixed, 2 + groups[first], sides[first])
    order = blocks.argsort(kind="stable")

    def relabel(seed: int) -> np.ndarray:
        labels = np.empty(len(first), nlab.dtype)
        shuffled = np.lexsort((np.random.default_rng(seed).random(len(first)), blocks))
        labels[order] = nlab[first][shuffled]
        return labels[units]

    return relabel


def _distinct_seeds(sample: Sample, study: Study) -> list[int]:
    """Seeds of relabellings that differ from the true labels and from each other."""
    relabel, seeds = relabeller(sample), {hashlib.sha256(sample.a.nlab.tobytes()).digest(): -1}
    for seed in new_seeds(study.seed, _ATTEMPTS * (study.permutations + 1)):
        if len(seeds) > study.permutations:
            break
        seeds.setdefault(hashlib.sha256(relabel(seed).tobytes()).digest(), seed)
    return list(seeds.values())[1:]


def statistics(scores: Scores, folds: np.ndarray, baseline: _Baseline) -> np.ndarray:
    """Each overall metric less its baseline, summed over the folds, in units of its spread.

    Pooled folds would not do. A fold that is rich in a class was trained on rows that are poor in
    it, so relabellings that move large groups would score below chance, and flatter the true one.
    """
    total, variance, tested = np.zeros(len(OVERALL)), 0.0, folds[folds >= 0]
    for fold in range(tested.max() + 1):
        part = scores.of(tested == fold)
        if len(sizes := part.a.labelling.sizes[part.a.labelling.sizes > 0]) > 1:
            total += [part.linearised(metric)[0] - baseline(part, metric) for metric in OVERALL]
            variance += np.mean(1 / sizes) / len(sizes)  # but for a factor, of a mean over classes
    return total / np.sqrt(variance or np.inf)


def null_distribution(sample: Sample, study: Study) -> Null | None:
    """The study again for each relabelling, if there is any."""
    relabel = relabeller(sample)

    def repeat_study(seed: int) -> dict[Tuning, np.ndarray]:
        a = sample.a.relabelled(replace(sample.a.labelling, nlab=relabel(seed)))
        folds = sample.folds if sample.test_origin else random_split(a, study)
        outputs, test = held_out_probabilities(a, folds, study)[0], a[folds >= 0]
        return {
            tune: statistics(Scores(test, one), folds, Scores.at_random)
            for tune, one in outputs.items()
        }

    if not (seeds := _distinct_seeds(sample, study)):
        return None
    rows = run_tasks(repeat_study, seeds, seeds)
    nlab, n_classes = sample.a.nlab, len(sample.a.lablist)
    renamings = sum(len(np.unique(nlab * n_classes + relabel(one))) == n_classes for one in seeds)
    return Null({t: np.array([row[t] for row in rows]) for t in rows[0]}, len(seeds), renamings)


def permutation_test(
    scores: Scores, folds: np.ndarray, null: Null, tune: Tuning
) -> PermutationTest:
    """p is the fraction of all labellings, the true one included, that do at least as well."""
    # The true labels' accuracy must also beat that of always naming the largest class.
    observed, total = statistics(scores, folds, Scores.chance), 1 + null.relabellings
    fractions = (1 + (null.statistics[tune] >= observed - 1e-12).sum(axis=0)) / total
    smallest = min(float(fractions.min()), (1 + null.renamings) / total)
    if np.count_nonzero(scores.a.labelling.sizes) < 2:
        fractions[:] = np.nan
    p_values = dict(zip(OVERALL, fractions.tolist(), strict=True))
    return PermutationTest(p_values, smallest, null.relabellings)
