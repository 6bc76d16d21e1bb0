"""Greedy forward selection of the prototypes of a dissimilarity representation."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from prpy import _compiled
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError, counted
from prpy.core.inputs import distances, labelled_part
from prpy.core.parameters import Count
from prpy.core.random import Seed, random_source
from prpy.core.runtime.progress import with_progress
from prpy.core.stored import stored
from prpy.data.prototypes import prototypes_of
from prpy.dissimilarity.left_out import exclusion_for
from prpy.dissimilarity.options import any_case
from prpy.transform.column_selection import Selection

_TIE_RTOL = 1e-12  # share of the first sum of dissimilarities that may be rounding later
Criterion = Annotated[str, any_case("super", "nn", "loo", "maxdist", "meandist", "random", "")]


@stored("prototype_selection", "selected featlab e kopt", shapes="selected[C]<K")
@dataclass(frozen=True)
class PrototypeSelection(Selection):
    e: np.ndarray | None = None
    kopt: int | None = None

    takes_prototypes = True


def _first_prototype(x: np.ndarray, truth: np.ndarray, classes: np.ndarray) -> int:
    """In the largest class, the prototype whose second farthest class member is nearest."""
    sizes = np.bincount(truth, minlength=classes.max() + 1)[classes]
    columns = np.flatnonzero(classes == classes[sizes == sizes.max()].min())
    members = np.sort(x[np.ix_(truth == classes[columns[0]], columns)], axis=0)
    return int(columns[members[-2:][0].argmin() if len(members) else 0])


def _by_errors(
    x: np.ndarray, truth: np.ndarray, classes: np.ndarray, count: int
) -> tuple[list[int], np.ndarray]:
    """The columns that most lower the 1-NN error, or else the sum of the least dissimilarities.

    Both are kept up to date for every candidate, from the rows whose nearest prototype changed.
    """
    chosen, errors = [_first_prototype(x, truth, classes)], np.empty(count)
    nearest, wrong = x[:, chosen[0]].copy(), truth != classes[chosen[0]]
    n_wrong, sums = np.zeros(len(classes), np.int64), np.zeros(len(classes))

    def add(rows: np.ndarray, sign: int) -> None:
        for part in _compiled.distances.pairwise.row_blocks(len(rows), len(classes)):
            block, least = x[own := rows[part]], nearest[own, None]
            is_wrong = np.where(block < least, truth[own, None] != classes, wrong[own, None])
            n_wrong[:] += sign * is_wrong.sum(axis=0)
            sums[:] += sign * np.minimum(block, least).sum(axis=0)

    add(np.arange(len(x)), 1)
    errors[0], rounding = wrong.mean(), _TIE_RTOL * np.abs(nearest).sum()
    is_free = np.arange(len(classes)) != chosen[0]
    for step in with_progress(range(1, count), count - 1):
        fewest = np.where(is_free & (n_wrong == n_wrong[is_free].min()), sums, np.inf)
        chosen.append(best := int(np.argmax(fewest <= fewest.min() + rounding)))
        is_free[best], errors[step] = False, n_wrong[best] / len(x)
        add(rows := np.flatnonzero(x[:, best] < nearest), -1)
        nearest[rows], wrong[rows] = x[rows, best], truth[rows] != classes[best]
        add(rows, 1)
    return chosen, errors


def _check_count(k: int | None, n_candidates: int) -> int:
    if (k or 1) > n_candidates:
        raise PrpyError(
            f"k is {k}, but there are only {counted(n_candidates, 'candidate')}. Lower k."
        )
    return k or n_candidates


def _supervised(d: Dataset, k: int | None, par: str) -> PrototypeSelection:
    nlab = prototypes_of(d := labelled_part(d)).nlab
    columns = np.flatnonzero(nlab)
    x = d.data.take(columns, axis=1).astype(np.float64, copy=False)
    x[exclusion_for(d, par, required=True).take(slice(None), columns).mask] = (
        2 * abs(x).max() + 1e-300
    )
    chosen, errors = _by_errors(x, d.nlab, nlab[columns], _check_count(k, len(columns)))
    best = np.flatnonzero(errors == errors.min()) + 1
    return PrototypeSelection.of(d, columns[chosen], errors, int(best[0] + best[-1]) // 2)


@trainable(name="Forward Prototype Sel", outputs=("e", "kopt"), takes="dissimilarities")
def protselfd(
    d: Dataset, crit: Criterion = "super", k: Count | None = None, *, rng: Seed | None = None
) -> PrototypeSelection:
    """Select the prototypes (columns) of a dissimilarity matrix, by greedy forward search.

    The matrix need not be square. A smaller selection is the start of a larger one, and is
    ``w[:, :k]``. Of equally good candidates, the first is taken.

    Parameters
    ----------
    crit : str, default 'super'
        What each step lowers most:

        =============  ================================================================
        'super', 'nn'  The 1-NN error of the rows, and then their summed dissimilarity
                       to the selection. It starts in the centre of the largest class.
                       The prototypes' classes are as for ``knndc``.
        'loo'          The same, but no object is its own prototype.
        'maxdist'      The largest dissimilarity of a row to the selection.
        'meandist'     The mean one.
        'random'       Nothing: the prototypes are drawn.
        =============  ================================================================
    k : int, default all columns
    rng : int or Generator, optional

    Returns
    -------
    Mapping
        With the ``selected`` columns, and in ``e`` the criterion after each. For the errors
        ``kopt`` is the size midway between the first and the last at which they are least.

    See Also
    --------
    dselproto, knndc, edicon, featself

    References
    ----------
    Pekalska, Duin and Paclik, Prototype selection for dissimilarity-based classifiers, Pattern
    Recognition 39, 2006.

    Examples
    --------
    >>> d = eudistm(prdataset([0, 1, 2, 8, 9], ["x", "x", "x", "y", "y"]))
    >>> w = protselfd(d, "super", 2)
    >>> w.selected, w.e
    (array([0, 3]), array([0.4, 0. ]))
    """
    if crit in ("super", "nn", "loo", ""):
        return _supervised(d, k, "loo" if crit == "loo" else "all")
    count = _check_count(k, d.shape[1])
    if crit == "random":
        return PrototypeSelection.of(d, random_source(rng).permutation(d.shape[1])[:count])
    x = distances(d).data
    chosen = _compiled.kmedoids.pam_build.greedy_build(x, count, minimax=crit == "maxdist")
    nearest = np.minimum.accumulate(x.take(chosen, axis=1), axis=1)
    return PrototypeSelection.of(d, chosen, (np.max if crit == "maxdist" else np.mean)(nearest, 0))
