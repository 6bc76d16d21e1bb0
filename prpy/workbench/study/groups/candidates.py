"""The columns that may hold groups, by their names, their values and the features of their rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prpy.io.spreadsheet.layout import is_identifier_name, normalize_name
from prpy.workbench.study.config import Study
from prpy.workbench.study.groups import names as naming
from prpy.workbench.study.groups.anova import (
    Anova,
    anova,
    anova_of_cells,
    crossed,
    group_means,
    standardised,
)
from prpy.workbench.study.groups.columns import (
    Partition,
    Reading,
    later_parts,
    shortenings,
    tidied,
    written_groups,
)
from prpy.workbench.study.groups.names import MANY, Level
from prpy.workbench.study.tables.column_names import names_measurement
from prpy.workbench.study.tables.selection import Selection
from prpy.workbench.study.tables.table import Table

MIN_KNOWN = 0.5  # of the rows: those without a group are left out
_MAX_ROWS = 20_000  # whose features are examined
_MAX_FEATURES = 200  # that are examined, evenly spread over the columns
_MAX_NAMES = 300  # that are read to see how a column is spelled
_PARTLY_NESTED, _NESTED = 0.3, 0.9  # agreement in class within the groups
_SIGNIFICANCE = 1e-3
_MAX_SLIPS = 0.02  # of the rows
_MAX_NAMESAKE_F = 1.5  # 1 is expected of unrelated groups that share a name
_WEAK, _STRONG = 0.04, 0.15  # intraclass correlations


@dataclass(frozen=True, eq=False)
class Design:
    """The selected rows. ``is_test`` marks those of a test set that the user chose."""

    table: Table
    selection: Selection
    is_test: np.ndarray

    @cached_property
    def classes(self) -> np.ndarray:
        return self.selection.nlab - 1

    @cached_property
    def _sample(self) -> np.ndarray:
        """The indices of the rows whose features are examined."""
        return np.sort(np.random.default_rng(0).permutation(len(self.classes))[:_MAX_ROWS])

    @cached_property
    def _features(self) -> tuple[list[str], np.ndarray]:
        names = [*filter(self.table.is_numeric, self.selection.features)]
        names = names[:: max(1, math.ceil(len(names) / _MAX_FEATURES))]
        x = np.empty((len(self._sample), len(names)))
        for column, name in zip(x.T, names, strict=True):
            column[:] = standardised(self.table.numbers(name)[self.selection.rows[self._sample]])
        return names, x

    def examined(self, *groupings: "Candidate") -> tuple[np.ndarray, ...]:
        """Of rows in known groups: the other features, each grouping's codes, and the classes."""
        names, x = self._features
        own = {name for one in groupings for name in one.columns}
        known = np.all([one.known[self._sample] for one in groupings], axis=0)
        x = x[known].compress(x.any(axis=0) & ~np.isin(names, list(own)), axis=1)
        rows = self._sample[known]
        return x, *(one.groups.codes[rows] for one in groupings), self.classes[rows]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A grouping of the selected rows. A doubtful one may be a factor of the design instead."""

    design: Design
    columns: tuple[str, ...]
    groups: Partition
    level: Level = Level.VESSEL
    is_doubtful: bool = False

    @cached_property
    def known(self) -> np.ndarray:
        return self.groups.codes >= 0

    @cached_property
    def codes(self) -> np.ndarray:
        return self.groups.codes[self.known]

    @cached_property
    def classes(self) -> np.ndarray:
        return self.design.classes[self.known]

    @property
    def count(self) -> int:
        return len(self.groups.names)

    @property
    def examined(self) -> tuple[np.ndarray, ...]:
        return self.design.examined(self)

    @cached_property
    def counts(self) -> np.ndarray:
        """The rows of each group and class."""
        shape = self.count, len(self.design.selection.classes)
        cells = self.codes * shape[1] + self.classes
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    @cached_property
    def groups_per_class(self) -> np.ndarray:
        return np.count_nonzero(self.counts, axis=0)

    @cached_property
    def agreement(self) -> float:
        """How often two rows of a group have the same class: from 0, as by chance, to 1."""
        sizes = self.counts.sum(axis=1)
        chance = np.sum((self.counts.sum(axis=0) / sizes.sum()) ** 2)
        if chance ** (sizes.sum() - self.count) > _SIGNIFICANCE:
            return 0.0
        agreeing = (self.counts * (self.counts - 1)).sum(axis=1) / np.maximum(sizes - 1, 1)
        return float((agreeing.sum() / sizes[sizes > 1].sum() - chance) / (1 - chance))

    @property
    def is_nested(self) -> bool:
        return self.agreement >= _NESTED

    @cached_property
    def effect(self) -> Anova:
        return anova(*self.examined)

    @cached_property
    def effect_in_classes(self) -> Anova:
        """Of the groups as if those of different classes only shared their names."""
        x, codes, classes = self.examined
        return anova(x, crossed(codes, classes), classes)

    def keeps_whole(self, inner: "Candidate") -> bool:
        """Whether each of the other's groups lies in one of these, but for a few slips."""
        both = self.known & inner.known
        outer_codes, inner_codes = self.groups.codes[both], inner.groups.codes[both]
        lookup = np.empty(inner.count, outer_codes.dtype)
        lookup[inner_codes] = outer_codes
        return bool(np.sum(lookup[inner_codes] != outer_codes) <= _MAX_SLIPS * both.sum())

    @property
    def is_alike(self) -> bool:
        return is_evident(self.effect) or is_evident(self.effect_in_classes)

    @property
    def has_namesakes(self) -> bool:
        """Whether 'dish 1' is alike within each class, and unrelated to 'dish 1' of the others."""
        if self.is_nested or not is_evident(self.effect_in_classes):
            return False
        x, codes, classes = self.examined
        return anova_of_cells(x, codes, classes, classes).pooled_f <= _MAX_NAMESAKE_F

    @property
    def is_in_runs(self) -> bool:
        """Whether the rows of a group and class follow each other, give or take a second visit."""
        runs = 1 + np.count_nonzero(np.diff(self.codes))
        return bool(runs <= 2 * np.count_nonzero(self.counts) and 2 * runs <= len(self.codes))


def is_evident(effect: Anova) -> bool:
    return effect.p < _SIGNIFICANCE and bool(effect.correlations.max() >= _WEAK)


def _is_strong(effect: Anova) -> bool:
    return effect.p < _SIGNIFICANCE and bool(effect.correlations.mean() >= _STRONG)


def _some_names(groups: Partition) -> list[str]:
    return list(groups.names[:: 1 + len(groups.names) // _MAX_NAMES])


def _spells_classes(found: Candidate) -> bool:
    """Whether the values have their class's name in them, as 'drug, low' has."""
    classes = np.array(found.design.selection.classes, object)[found.counts.argmax(axis=1)]
    pairs = zip(classes, found.groups.names, strict=True)
    return all(len(name) > 1 and name.casefold() in value.casefold() for name, value in pairs)


def _judge_text(design: Design, name: str, groups: Partition, title: str) -> Candidate | None:
    """``title`` is the column's name, or '' for the first parts of its values."""
    values = _some_names(groups)
    word = naming.shared_word(values)
    levels = [naming.group_level(one) for one in (title, word)]
    if (level := levels[0] if levels[0] is not None else levels[1]) is not None:
        return Candidate(design, (name,), groups, level)
    if naming.names_class_detail(word) or naming.are_quantities(values):
        return None
    found = Candidate(design, (name,), groups)
    is_id = is_identifier_name(title)
    if found.count > 0.75 * len(found.codes):  # too few repeats to judge, and no harm in them
        return found if is_id else None
    if found.count < 2 or naming.are_sentences(values):
        return None
    is_serial = is_id or naming.are_serial(values) or naming.names_day(title)
    if found.is_nested:
        if is_serial or found.count > MANY:
            return found
        is_group = found.is_alike and not _spells_classes(found)
    elif naming.names_factor(title) or naming.names_factor(word):
        return None
    elif is_serial and (
        is_id or found.count > MANY or naming.are_consecutive(values) or naming.is_date(values[0])
    ):
        return found if found.is_alike else None
    else:
        is_many = found.count > (MANY / 2 if found.agreement >= _PARTLY_NESTED else MANY)
        is_many = is_many and any(map(_is_strong, [found.effect, found.effect_in_classes]))
        is_group = is_many or (naming.are_first_letters(values) and found.is_alike)
        is_group |= found.count > 2 and _is_strong(found.effect_in_classes) and found.has_namesakes
    return Candidate(design, (name,), groups, is_doubtful=True) if is_group else None


def _effect_beyond_trend(found: Candidate) -> Anova:
    """Features follow a measurement or a dose smoothly, but not the number of a cage."""
    x, codes, classes = found.examined
    ranks = found.groups.names.astype(float).argsort().argsort()[codes]
    classes = crossed(classes)
    powers = np.vander(ranks / found.count, 4 if found.count > 8 else 2)[:, :-1]
    powers -= group_means(powers, classes)[classes]
    if found.groups_per_class.min() > 4:  # enough for a slope of its own in each class
        powers = np.c_[powers, powers[:, -1:] * np.eye(classes.max() + 1)[classes]]
    residuals = x - powers @ (np.linalg.pinv(powers) @ x)
    return anova(residuals, crossed(codes, classes) if found.counts.max() > 1 else codes, classes)


def _judge_numbers(design: Design, name: str) -> Candidate | None:
    """A column of numbers that the table takes for a feature."""
    import pandas as pd

    numbers = design.table.numbers(name)[design.selection.rows]
    numbers = numbers[~np.isnan(numbers)]
    is_whole, level = not (numbers != numbers.round()).any(), naming.group_level(name)
    is_feature = name in design.selection.features
    if names_measurement(name) or (level is None and not is_whole and is_feature):
        return None
    if len(numbers) < MIN_KNOWN * len(design.classes):
        return None
    distinct = pd.unique(numbers)
    if not 2 <= len(distinct) <= len(numbers) / 2 or distinct.min() < 0 or distinct.max() < 2:
        return None
    written = written_groups(design.table, name)
    found = Candidate(design, (name,), written.at(design.selection.rows))
    sizes = found.counts.sum(axis=1)
    has_tails = np.mean(sizes < max(2, 0.15 * sizes.mean())) > 0.1  # as a measurement has
    is_sorted = found.is_in_runs and not has_tails
    is_numbering = is_whole and np.ptp(distinct) < 1.25 * len(distinct)
    is_even = sizes.std() < 0.5 * sizes.mean()
    if not is_whole and level is not None:  # 'dish' 1.1, 1.2 and 2.1
        is_group = is_sorted or found.is_nested
    elif not is_whole:  # a time or a setting of each dish
        is_group = (
            found.is_nested and found.count > MANY and _is_strong(_effect_beyond_trend(found))
        )
    elif found.groups_per_class.min() < 2:
        is_group = naming.names_day(name) and found.is_nested
    elif found.is_nested:
        test = _is_strong if has_tails and is_feature else is_evident
        is_group = (is_sorted and is_numbering and is_even) or test(_effect_beyond_trend(found))
    elif naming.names_factor(name) or has_tails or not (is_numbering or found.count > MANY):
        return None
    elif is_sorted and is_numbering and found.count > 2:
        is_group = is_evident(_effect_beyond_trend(found))
    else:
        is_group = (is_even or is_sorted) and _is_strong(_effect_beyond_trend(found))
    if not is_group:
        return None
    is_doubtful = (
        not (found.is_nested or (is_numbering and is_sorted)) if is_whole else level is None
    )
    groups = tidied(name, written).at(design.selection.rows)
    return Candidate(design, (name,), groups, is_doubtful=is_doubtful)


def _judge_reading(design: Design, reading: Reading, groups: Partition) -> Candidate | None:
    is_whole = reading == Reading(reading.column)
    if len(groups.names) == len(groups.codes):
        return None
    if not is_whole and all(map(naming.is_piece_of_date, groups.names)):
        return None
    groups = tidied(reading.column, groups).at(design.selection.rows)
    known = groups.codes >= 0
    if not 0 < len(groups.names) < known.sum():
        return None
    if is_whole and reading.column == design.table.ident and not naming.names_group(reading.column):
        # Each of two files may number its rows from 1.
        sides = crossed(groups.codes[known], design.is_test[known].astype(int))
        if design.table.test_column and sides.max() + 1 == known.sum():
            return None
    return _judge_text(design, str(reading), groups, reading.column if is_whole else "")


def _text_candidates(design: Design, column: str) -> list[Candidate]:
    """The column's values, their first parts, or else a later part that is plainly a group."""
    written = written_groups(design.table, column)

    def judged(readings: Iterable[tuple[Reading, Partition]]) -> list[Candidate]:
        return [found for one in readings if (found := _judge_reading(design, *one))]

    whole = judged([(Reading(column), written)])
    is_text = design.table.frame[column].dtype.kind not in "iuf"
    if not is_text or len(written.names) < 4 or naming.names_factor(column):
        return whole
    if naming.are_quantities(_some_names(written)):
        return whole
    if found := whole + judged(shortenings(column, written)):
        return found
    if len(written.names) < 0.75 * len(written.codes):
        return []
    return [
        one
        for one in judged(later_parts(column, written))
        if not one.is_doubtful
        and one.count > 1
        and (one.is_nested or naming.names_group(naming.shared_word(_some_names(one.groups))))
    ]


def free_columns(table: Table, study: Study) -> list[str]:
    """Those to which the user has given no other role."""
    taken = [*study.by, *(study.features or ()), *study.include]
    taken += filter(None, [table.test_column])
    if study.test and len(study.test.values) < 2:  # several, such as dishes, may be groups
        taken.append(study.test.column)
    keys = set(map(normalize_name, taken))
    return [name for name in table.frame.columns if normalize_name(name) not in keys]


def find_candidates(design: Design, study: Study) -> list[Candidate]:
    """In the order of the table's columns, whether or not they allow a split."""
    found: list[Candidate | None] = []
    texts = {*design.table.categories, design.table.ident}
    for name in free_columns(design.table, study):
        if naming.names_class_detail(name) and not naming.names_group(name):
            continue
        found += _text_candidates(design, name) if name in texts else [_judge_numbers(design, name)]
    candidates = [one for one in found if one and one.count]

    def is_covariate(one: Candidate) -> bool:
        """Numbers that only change from dish to dish or the like, such as the size of a litter."""
        is_feature = one.columns[0] not in texts and one.columns[0] in design.table.frame
        inner = (other for other in candidates if other.count > one.count)
        inner = (other for other in inner if other.level < Level.POSITION)
        is_crossed = is_feature and not one.is_nested
        return is_crossed and any(map(one.keeps_whole, inner))

    return [one for one in candidates if not is_covariate(one)]
