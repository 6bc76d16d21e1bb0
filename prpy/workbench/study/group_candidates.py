"""The columns that may hold groups, by their names, their values and the features of their rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from prpy.io.spreadsheet.layout import is_identifier_name, normalize_name
from prpy.workbench.study import group_names as naming
from prpy.workbench.study.anova import Anova, anova, crossed, group_means, standardised
from prpy.workbench.study.group_columns import Partition, shortenings, tidied, written_groups
from prpy.workbench.study.group_names import Level

if TYPE_CHECKING:
    from prpy.workbench.study.config import Study
    from prpy.workbench.study.selection import Selection
    from prpy.workbench.study.table import Table

MANY = 10  # values: a factor of a design seldom has more
_MAX_FEATURES = 200  # that are examined, evenly spread over the columns
_MAX_NAMES = 300  # that are read to see how a column is spelled
_NESTED = 0.9  # agreement in class within the groups, from 0 by chance to 1
_SIGNIFICANCE = 1e-3
_WEAK, _STRONG = 0.04, 0.15  # intraclass correlations


@dataclass(frozen=True, eq=False)
class Design:
    """The selected rows, with their classes numbered from 0."""

    table: "Table"
    selection: "Selection"

    @cached_property
    def classes(self) -> np.ndarray:
        return self.selection.nlab - 1

    @cached_property
    def _features(self) -> dict[str, np.ndarray]:
        names = [n for n in self.selection.features if self.table.frame[n].dtype.kind in "iuf"]
        names = names[:: 1 + (len(names) - 1) // _MAX_FEATURES or 1]
        numbers = {n: standardised(self.table.numbers(n)[self.selection.rows]) for n in names}
        return {name: values for name, values in numbers.items() if values.any()}

    @cached_property
    def _x(self) -> np.ndarray:
        return np.column_stack([np.empty((len(self.classes), 0)), *self._features.values()])

    def x(self, rows: np.ndarray, without: tuple[str, ...]) -> np.ndarray:
        """The standardised features of some rows, apart from the columns under examination."""
        x, kept = self._x, [name not in without for name in self._features]
        x = x if rows.all() else x[rows]
        return x if all(kept) else x.compress(kept, axis=1)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A grouping of the selected rows. A doubtful one yields to any other."""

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
    def x(self) -> np.ndarray:
        return self.design.x(self.known, self.columns)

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
    def is_nested(self) -> bool:
        """Whether two rows of a group nearly always have the same class, and not by chance."""
        sizes = self.counts.sum(axis=1)
        chance = np.sum((self.counts.sum(axis=0) / sizes.sum()) ** 2)
        if chance ** (sizes.sum() - self.count) > _SIGNIFICANCE:
            return False
        agreeing = (self.counts * (self.counts - 1)).sum(axis=1) / np.maximum(sizes - 1, 1)
        return bool(agreeing.sum() / sizes[sizes > 1].sum() >= chance + _NESTED * (1 - chance))

    @cached_property
    def effect(self) -> Anova:
        return anova(self.x, self.codes, self.classes)

    @cached_property
    def effect_in_classes(self) -> Anova:
        """Of the groups as if those of different classes only shared their names."""
        return anova(self.x, crossed(self.codes, self.classes), self.classes)

    def keeps_whole(self, inner: "Candidate") -> bool:
        """Whether each of the other's groups lies in one of these."""
        both = self.known & inner.known
        outer_codes, inner_codes = self.groups.codes[both], inner.groups.codes[both]
        lookup = np.empty(inner.count, outer_codes.dtype)
        lookup[inner_codes] = outer_codes
        return np.array_equal(lookup[inner_codes], outer_codes)

    @property
    def is_alike(self) -> bool:
        return is_evident(self.effect) or is_evident(self.effect_in_classes)

    @property
    def is_in_runs(self) -> bool:
        """Whether the rows of a group and class follow each other, give or take a second visit."""
        runs = 1 + np.count_nonzero(np.diff(self.codes))
        return bool(runs <= min(2 * np.count_nonzero(self.counts), len(self.codes) / 2))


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
    is_serial = is_id or naming.are_serial(values)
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
        is_group = found.count > MANY and _is_strong(found.effect)
    return Candidate(design, (name,), groups, is_doubtful=True) if is_group else None


def _effect_beyond_trend(found: Candidate, numbers: np.ndarray) -> Anova:
    """Features follow a measurement or a dose smoothly, but not the number of a cage."""
    order = np.unique(numbers, return_inverse=True)[1]
    classes = crossed(found.classes)
    powers = np.vander(order / order.max(), 4 if found.count > 8 else 2)[:, :-1]
    powers -= group_means(powers, classes)[classes]
    x = found.x
    residuals = x - powers @ (np.linalg.pinv(powers) @ x)
    return anova(residuals, crossed(found.codes, classes), classes)


def _judge_numbers(design: Design, name: str) -> Candidate | None:
    """A column of whole numbers that would otherwise be a feature."""
    import pandas as pd

    numbers = design.table.numbers(name)[design.selection.rows]
    numbers = numbers[~np.isnan(numbers)]
    if (numbers[:100] % 1).any() or (numbers % 1).any() or (numbers < 0).any():
        return None
    distinct = pd.unique(numbers)
    if not 2 <= len(distinct) <= len(numbers) / 2 or distinct.max() < 2:
        return None
    groups = written_groups(design.table, name).at(design.selection.rows)
    found = Candidate(design, (name,), groups)
    sizes = found.counts.sum(axis=1)
    is_even = sizes.std() < 0.4 * sizes.mean()  # a measurement has rare values in its tails
    is_numbering = np.ptp(distinct) < 1.25 * len(distinct)
    is_sorted = found.is_in_runs and np.mean(sizes == 1) < 0.2
    if found.groups_per_class.min() < 2 or not (is_sorted or is_even):
        return None
    if found.is_nested:
        is_group = found.is_in_runs and (is_numbering or found.count > MANY)
        is_group = is_group or is_evident(_effect_beyond_trend(found, numbers))
    elif naming.names_factor(name) or not (is_numbering or found.count > MANY):
        return None
    else:
        effect = _effect_beyond_trend(found, numbers)
        is_plain = found.is_in_runs and is_numbering and found.count > 2
        is_group = is_evident(effect) if is_plain else _is_strong(effect)
    if not is_group:
        return None
    is_doubtful = not (is_numbering and (found.is_nested or found.is_in_runs))
    groups = tidied(name, written_groups(design.table, name)).at(design.selection.rows)
    return Candidate(design, (name,), groups, is_doubtful=is_doubtful)


def _text_candidates(design: Design, column: str) -> Iterator[Candidate | None]:
    written, rows = written_groups(design.table, column), design.selection.rows
    readings = [(column, written)]
    is_text = design.table.frame[column].dtype.kind not in "iuf"
    has_parts = is_text and len(written.names) > 3 and not naming.names_factor(column)
    if has_parts and not naming.are_quantities(_some_names(written)):
        readings += shortenings(column, written)
    for name, groups in readings:
        is_whole = name == column
        if len(groups.names) == len(groups.codes):
            continue
        if not is_whole and all(map(naming.is_piece_of_date, groups.names)):
            continue
        groups = tidied(column, groups).at(rows)
        if 0 < len(groups.names) < np.count_nonzero(groups.codes >= 0):
            yield _judge_text(design, name, groups, column if is_whole else "")


def free_columns(table: "Table", study: "Study") -> list[str]:
    """Those to which the user has given no other role."""
    taken = [*study.by, *(study.features or ()), *study.include]
    taken += filter(None, [study.test and study.test.column, table.test_column])
    keys = set(map(normalize_name, taken))
    return [name for name in table.frame.columns if normalize_name(name) not in keys]


def find_candidates(design: Design, study: "Study") -> list[Candidate]:
    """In the order of the table's columns, whether or not they allow a split."""
    found: list[Candidate | None] = []
    texts = {*design.table.categories, design.table.ident}
    for name in free_columns(design.table, study):
        if naming.names_class_detail(name) and not naming.names_group(name):
            continue
        found += _text_candidates(design, name) if name in texts else [_judge_numbers(design, name)]
    candidates = list(filter(None, found))

    def is_covariate(one: Candidate) -> bool:
        """Numbers that only change from group to group, such as the size of a litter."""
        is_feature = one.columns[0] not in texts and one.columns[0] in design.table.frame
        inner = (other for other in candidates if other.count > one.count)
        return is_feature and not one.is_nested and any(map(one.keeps_whole, inner))

    return [one for one in candidates if not is_covariate(one)]
