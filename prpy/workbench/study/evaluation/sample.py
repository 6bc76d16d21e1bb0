"""The rows that a study uses, as a dataset, with their groups and their split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from prpy.core.dataset import GROUPS, Dataset
from prpy.core.errors import PrpyError, counted, listed
from prpy.core.labelling import Labelling
from prpy.data.groups import setgroups
from prpy.workbench.study.config import Study
from prpy.workbench.study.evaluation.splits import groups_of, random_split
from prpy.workbench.study.groups.anova import weighted_icc
from prpy.workbench.study.groups.choice import find_grouping
from prpy.workbench.study.tables import choices
from prpy.workbench.study.tables.selection import in_test_set, select
from prpy.workbench.study.tables.table import Table

_MAX_NAMED = 10  # columns, in a remedy


@dataclass(frozen=True, eq=False)
class Sample:
    """``rows`` are the objects' indices in the table, and ``folds`` their split.

    ``by`` and ``groups`` are the columns that were used, also if the study left them open.
    ``test_origin`` says in words where the test set is from; it is empty if that was drawn at
    random.
    """

    a: Dataset
    rows: np.ndarray
    folds: np.ndarray
    by: tuple[str, ...]
    groups: tuple[str, ...]
    test_origin: str
    missing: int
    caveats: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def in_turn(self) -> bool:
        """Whether every object is tested, by a classifier that was trained on the other folds."""
        return bool(self.folds.min() >= 0)

    @property
    def test(self) -> np.ndarray:
        """The indices in ``a`` of the objects that are tested."""
        return np.flatnonzero(self.folds >= 0)

    @property
    def train(self) -> np.ndarray:
        """The indices in ``a`` of the objects that are trained on, in any fold."""
        return np.flatnonzero((self.folds < 0) | self.in_turn)

    @cached_property
    def icc(self) -> float | None:
        """How alike the objects of one group are."""
        groups = groups_of(self.a)
        return None if groups is None else weighted_icc(self.a.data, self.a.nlab, groups)

    @property
    def description(self) -> str:
        """The split in words."""
        text = f"{len(self.train)} rows to train and {len(self.test)} to test"
        if self.test_origin:
            return f"{text}, {self.test_origin}"
        if not self.groups:
            return f"row by row; {text}"
        by, n_groups = " and ".join(self.groups), len(_group_names(self.a))
        if self.in_turn:
            return (
                f"by {by}; each of {n_groups} groups is held out in turn, in "
                f"{self.folds.max() + 1} folds, so all {len(self.a)} rows are tested"
            )
        return f"by {by}; {len(self.held_out)} of {n_groups} groups are held out, {text}"

    @property
    def held_out(self) -> list[str]:
        """The names of the groups that are tested."""
        return _group_names(self.a[self.test]) if self.groups else []


def _group_names(a: Dataset) -> list[str]:
    """In the order of the table."""
    return list(dict.fromkeys(a.labellings[GROUPS].labels.tolist()))


def _dataset(table: Table, features: list[str], rows: np.ndarray) -> Dataset:
    """A column of text becomes a categorical feature."""
    x, featdom = np.empty((len(rows), len(features))), []
    for index, name in enumerate(features):
        if table.is_numeric(name):
            x[:, index], categories = table.numbers(name)[rows], None
        else:
            categories, codes = np.unique(table.text(name)[rows].astype(str), return_inverse=True)
            x[:, index] = codes + 1
        featdom.append(categories)
    a = Dataset(x).with_featlab(features)
    return a if all(one is None for one in featdom) else a.replace(featdom=tuple(featdom))


def _test_origin(table: Table, study: Study) -> str:
    if table.test_column is None:
        return f"where {study.test}" if study.test else ""
    if study.test or study.train_share:
        raise PrpyError(
            "the second file is the test set already. Choose no other test set and no training "
            "share, or open the table without that file."
        )
    return f"from {Path(table.options['test']).name}"


def _check_test_rows(table: Table, study: Study, origin: str) -> None:
    """They pass the filters, and have the columns that the training rows have."""
    is_test, passes = in_test_set(table, study), choices.passing(table, study.filters)
    if not (is_test & passes).any():
        raise PrpyError(f"the filters leave none of the test rows, {origin}. Filter less.")
    by, features = [*map(table.column, study.by)], choices.chosen_features(table, study)
    test, training = (
        table.frame.loc[passes & side, [*by, *features]] for side in (is_test, ~is_test)
    )
    absent = test.columns[(test.count() == 0) & (2 * training.count() > len(training))].tolist()
    if classes := [name for name in by if name in absent]:
        raise PrpyError(
            f"the test rows, {origin}, have no class in {listed(classes)}. Fill that in; or, to "
            "classify rows of unknown class, save a model and predict with it."
        )
    if absent:
        raise PrpyError(
            f"the test rows, {origin}, have no value of {listed(absent)}. Give those columns the "
            "names that they have in the training rows, or leave them out of the features"
            + (f": without={absent!r}." if len(absent) <= _MAX_NAMED else ".")
        )


def _chosen_split(
    a: Dataset, is_test: np.ndarray, origin: str, notes: Sequence[str]
) -> tuple[np.ndarray, list[str]]:
    """The objects that can take part, and caveats. A class must be learned to be tested."""
    if not is_test.any():
        causes = (note for note in notes if note.startswith("Left out"))
        raise PrpyError(" ".join([f"none of the test rows, {origin}, can be used.", *causes]))
    if len(learned := np.unique(a.labels[~is_test]).tolist()) < 2:
        raise PrpyError(
            f"without the test rows, {origin}, the classes to train on are {listed(learned)}. "
            "It takes two. Choose another test set, or filter less."
        )
    is_known = np.isin(a.nlab, a.nlab[~is_test])
    unknown, caveats = np.unique(a.labels[~is_known]).tolist(), []
    if not (is_test & is_known).any():
        raise PrpyError(
            f"the test rows have the classes {listed(unknown)}, and the training rows "
            f"{listed(np.unique(a.labels[is_known]).tolist())}. Give both the same names."
        )
    if unknown:
        caveats.append(
            f"No training row has the class {listed(unknown)}, so the "
            f"{counted((~is_known).sum(), 'test row')} of it played no part."
        )
    if untested := np.setdiff1d(a.labels, a.labels[is_test]).tolist():
        caveats.append(f"The test set says nothing of {listed(untested)}, as it has no such row.")
    groups = groups_of(a)
    if groups is not None and (shared := is_test & np.isin(groups, groups[~is_test])).any():
        caveats.append(
            f"The training and the test set both have rows of {listed(_group_names(a[shared]), 4)}."
            " Unless those only share their names, this cannot tell how new groups would do."
        )
    return is_known, caveats


def draw_sample(table: Table, study: Study) -> Sample:
    """Select the rows and the features, find the groups, and split. This trains nothing."""
    origin = _test_origin(table, study)
    study = replace(study, by=study.by or choices.default_class_column(table, study.filters) or ())
    if origin:
        _check_test_rows(table, study, origin)
    chosen = select(table, study)
    grouping = find_grouping(table, study, chosen)
    features = [name for name in chosen.features if name not in grouping.columns]
    if not features:
        raise PrpyError(f"no feature is left beside the groups {listed(grouping.columns)}.")
    rows, notes, caveats = chosen.rows, [*chosen.notes, *grouping.notes], list(grouping.caveats)
    a = _dataset(table, features, rows).relabelled(Labelling(chosen.nlab, np.array(chosen.classes)))
    if grouping.labels is not None:
        if not (has_group := grouping.labels != "").all():
            notes.append(
                f"Left out {counted((~has_group).sum(), 'row')} without a group in "
                f"{listed(grouping.columns)}, first row {table.frame.index[rows[~has_group][0]]}."
            )
        a, rows = setgroups(a[has_group], grouping.labels[has_group]), rows[has_group]
        if not a.labelling.sizes.all():
            raise PrpyError(
                f"no row of class {chosen.classes[a.labelling.sizes.argmin()]!r} has a group in "
                f"{listed(grouping.columns)}. Fill those in, or pass groups='none'."
            )
    if not origin:
        folds = random_split(a, study)
    else:
        is_test = in_test_set(table, study)[rows]
        kept, more = _chosen_split(a, is_test, origin, notes)
        a, rows, folds, caveats = a[kept], rows[kept], is_test[kept] - 1, caveats + more
        a = a.relabelled(a.labelling.without_empty_classes())
    by = tuple(map(table.column, study.by))
    return Sample(
        a, rows, folds, by, grouping.columns, origin, chosen.missing, tuple(caveats), tuple(notes)
    )
