"""Reading the groups from a column, or from the first parts of an identifier."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from prpy.core.errors import counted
from prpy.io.spreadsheet.layout import is_identifier_name
from prpy.workbench.study.groups.names import MANY, names_group

if TYPE_CHECKING:
    from prpy.workbench.study.tables.table import Table

_SHORTENED = re.compile(r"(.+) without its last (?:part|(\d{1,2}) parts)", re.DOTALL)
_PICKED = re.compile(r"part ([1-9]\d?) of (.+)", re.DOTALL)
_PART = re.compile(r"[^\W\d_]+\d*|\d+")
# After a separator, or where a letter follows a digit.
_LAST_PART = re.compile(r"(.*[^\W_])[\W_]+(?:[^\W\d_]+\d*|\d+)[\W_]*|(.*\d)[^\W\d_]+\d*", re.DOTALL)
_MAX_PARTS = 8
_MIN_RUN = 3  # rows, on average, of a table that is in the order of its groups


class Partition(NamedTuple):
    """For each row an index in ``names``, or -1 if its group is unknown."""

    codes: np.ndarray
    names: np.ndarray

    def at(self, rows: np.ndarray) -> "Partition":
        """These rows, with the names that they have."""
        return self._replace(codes=self.codes[rows]).merged(np.arange(len(self.names)))

    def merged(self, keys: Sequence[object] | np.ndarray) -> "Partition":
        """Names with the same key are one group, under the name that comes first."""
        import pandas as pd

        known = self.codes >= 0
        codes = np.full(len(known), -1)
        codes[known] = pd.factorize(pd.factorize(np.asarray(keys))[0][self.codes[known]])[0]
        first = np.zeros(codes.max(initial=-1) + 1, int)
        first[codes[known][::-1]] = self.codes[known][::-1]
        return Partition(codes, self.names[first])

    @property
    def labels(self) -> np.ndarray:
        return np.append(self.names, "")[self.codes]


class Reading(NamedTuple):
    """A column, without some last parts of its values, or only the part with this number."""

    column: str
    dropped: int = 0
    part: int = 0

    def __str__(self) -> str:
        if self.dropped:
            ending = "part" if self.dropped == 1 else f"{self.dropped} parts"
            return f"{self.column} without its last {ending}"
        return f"part {self.part} of {self.column}" if self.part else self.column


def reading_of(table: "Table", name: str) -> Reading:
    if name not in table.frame.columns:
        if match := _SHORTENED.fullmatch(name):
            return Reading(table.column(match[1]), dropped=int(match[2] or 1))
        if match := _PICKED.fullmatch(name):
            return Reading(table.column(match[2]), part=int(match[1]))
    return Reading(table.column(name))


def source_column(table: "Table", name: str) -> str:
    """The column that a grouping reads: 'cell' for 'cell without its last part'."""
    return reading_of(table, name).column


def _spelling_key(name: str) -> str:
    """'Dish 01' and 'dish_1' are one dish, but '1_11' and '11_1' are two."""
    text = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<!\d)[\s_-]+|[\s_-]+(?!\d)|(?<![\d.])0+(?=\d)", "", text) or text


def one_spelling(groups: Partition) -> Partition:
    return groups.merged(np.array([*map(_spelling_key, groups.names)], object))


def _without_last_part(groups: Partition) -> Partition:
    matches = zip(map(_LAST_PART.fullmatch, groups.names), groups.names, strict=True)
    names = np.array([(match[1] or match[2]) if match else name for match, name in matches], object)
    return Partition(groups.codes, names).merged(names)


def _fill_blanks(groups: Partition, is_named: bool) -> Partition:
    """What the order of the rows tells about the empty cells.

    Merged cells leave a name in the first row of each group alone. Where the rows are in the
    order of their groups, a blank between two equal names has that name, and a stretch as long as
    a group is one that was not named.
    """
    codes, known = groups.codes, np.flatnonzero(groups.codes >= 0)
    if len(known) in (0, len(codes)):
        return groups
    following = np.searchsorted(known, np.arange(len(codes)), side="right")
    above, below = np.append(-1, codes[known])[following], np.append(codes[known], -1)[following]
    runs = 1 + np.count_nonzero(np.diff(codes[known]))
    gaps = np.diff(known, prepend=-1, append=len(codes)) - 1
    if is_named and not gaps[0] and np.mean(gaps[1:] > 0) > 0.8 and runs > 0.8 * len(known):
        return groups._replace(codes=above)
    if len(known) < _MIN_RUN * runs:
        return groups
    filled = np.where((codes >= 0) | (above == below), above, -1)
    filled[(filled < 0) & (gaps[following] >= 0.75 * len(known) / runs)] = len(groups.names)
    return Partition(filled, np.append(groups.names, "(empty)"))


def written_groups(table: "Table", column: str) -> Partition:
    """A group for each value of the column as it is written, in all rows of the table."""
    codes = table.frame[column].factorize()[0]
    names = np.empty(codes.max() + 1, object)
    names[codes[codes >= 0]] = table.text(column)[codes >= 0]
    return Partition(codes, names)


def shortenings(column: str, groups: Partition) -> Iterator[tuple[Reading, Partition]]:
    """The coarser groups that are left as the values lose their last parts."""
    for parts in range(1, _MAX_PARTS + 1):
        shorter = _without_last_part(groups)
        if np.mean(shorter.labels != groups.labels) < 0.8 * np.mean(groups.codes >= 0):
            return
        if len(shorter.names) < len(groups.names):
            yield Reading(column, dropped=parts), shorter
        groups = shorter


def _only_part(groups: Partition, parts: Sequence[list[str]], number: int) -> Partition:
    names = np.array([one[min(number, len(one)) - 1] if one else "?" for one in parts], object)
    return Partition(groups.codes, names).merged(names)


def later_parts(column: str, groups: Partition) -> Iterator[tuple[Reading, Partition]]:
    """The groups by each part of the values but the first, such as 'dish2' of 'cell17_dish2'."""
    parts = [*map(_PART.findall, groups.names)]
    for number in range(2, min(_MAX_PARTS, *map(len, parts)) + 1):
        yield Reading(column, part=number), _only_part(groups, parts, number)


def tidied(column: str, groups: Partition) -> Partition:
    """With one spelling for each group, and the blanks filled that can be."""
    return _fill_blanks(one_spelling(groups), names_group(column))


def combined(partitions: Sequence[Partition]) -> Partition:
    """A group for each combination; unknown where any is."""
    groups = partitions[0]
    for other in partitions[1:]:
        known, size = (groups.codes >= 0) & (other.codes >= 0), len(other.names)
        codes = np.full(len(known), -1)
        pairs = groups.codes[known] * size + other.codes[known]
        distinct, codes[known] = np.unique(pairs, return_inverse=True)
        names = groups.names[distinct // size] + " / " + other.names[distinct % size]
        groups = Partition(codes, names)
    return groups


def read_groups(table: "Table", names: Sequence[str], rows: np.ndarray) -> Partition:
    """The groups that these columns form together among these rows."""
    partitions = []
    for column, dropped, part in (reading_of(table, name) for name in names):
        groups = written_groups(table, column)
        for _ in range(dropped):
            groups = _without_last_part(groups)
        if part:
            groups = _only_part(groups, [*map(_PART.findall, groups.names)], part)
        partitions.append(tidied(column, groups).at(rows))
    return combined(partitions)


def filled_notes(table: "Table", names: Sequence[str], rows: np.ndarray) -> tuple[str, ...]:
    """On those of these rows that have a group although their cell is empty."""
    columns = dict.fromkeys(source_column(table, name) for name in names)
    counts = {name: table.frame[name].iloc[rows].isna().sum() for name in columns}
    return tuple(
        f"Took the group of {counted(count, 'row')} with an empty {name!r} from the rows' order."
        for name, count in counts.items()
        if count
    )


def group_labels(table: "Table", columns: Sequence[str], rows: np.ndarray) -> np.ndarray:
    """For these rows, a name for the combination of their values; '' if one is missing."""
    return read_groups(table, columns, rows).labels


def likely_groupings(table: "Table") -> tuple[str, ...]:
    """The columns that are named like a group or have more than ten values, which recur."""
    names = (*table.categories, *filter(None, [table.ident]))
    sizes = {name: table.frame[name].nunique() for name in names}
    candidates = [
        name
        for name, size in sizes.items()
        if 1 < size < table.frame[name].count()
        and (names_group(name) or is_identifier_name(name) or MANY < size <= len(table.frame) / 2)
    ]
    return tuple(sorted(candidates, key=sizes.__getitem__))
