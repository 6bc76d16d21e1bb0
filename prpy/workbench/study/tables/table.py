"""A table as a study sees it: features in groups, categories, groupings and an identifier."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.errors import PrpyError, counted, listed
from prpy.io.spreadsheet.cell_values import detect_decimal_mark, parse_number
from prpy.io.spreadsheet.layout import find_column
from prpy.workbench.label.objects import cell_text
from prpy.workbench.study.groups.columns import likely_groupings
from prpy.workbench.study.leakage.times import is_row_number
from prpy.workbench.study.tables.column_names import names_image, names_measurement
from prpy.workbench.study.tables.second_file import TRAINING

if TYPE_CHECKING:
    import pandas as pd

NO_CATEGORY = "N/A"
UNGROUPED = "Other"
MAX_CLASSES = 50
_MAX_LEVELS = 20  # of numbers that may be categories
# 'Shape: area' and 'Shape:area', but not the ratios 'N:C' and 'NADH:FAD ratio'.
_GROUP_AND_COLON = re.compile(r"(?!\w\s*:\s*[A-Z]\b)([^:]+):(?=\s|(?!.+(?i:ratio)))")


def is_whole(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "iuf" and bool((column.dropna() % 1 == 0).all())


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A cleaned table. The frame's index has the row numbers that a spreadsheet shows.

    ``notes`` say what was dropped or changed. ``path`` and ``options`` are what ``open_table``
    needs to read it again; for an example, ``path`` is None. ``declared`` are the columns that
    the user or the file says are categories, and ``label`` is the file's own class column.
    With a test file, ``test_column`` says 'training' or 'test', and each file has its own row
    numbers.
    """

    frame: "pd.DataFrame"
    name: str
    features: tuple[str, ...]
    categories: tuple[str, ...]
    ident: str | None = None
    notes: tuple[str, ...] = ()
    path: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    declared: tuple[str, ...] = ()
    label: str | None = None
    test_column: str | None = None

    def __repr__(self) -> str:
        return (
            f"{self.name}: {counted(len(self.frame), 'row')}, "
            f"{counted(len(self.features), 'feature')}, categories {list(self.categories)}"
        )

    def column(self, name: str) -> str:
        """The column's own spelling of a name in any letter case."""
        return name if name in self.frame else find_column(list(self.frame.columns), name)

    def row_name(self, index: int | np.integer) -> str:
        """Where the user finds the row at this position."""
        in_test_file = self.test_column and self.text(self.test_column)[index] != TRAINING
        return f"row {self.frame.index[index]}" + " of the test file" * bool(in_test_file)

    def is_numeric(self, name: str) -> bool:
        """Whether the column, as a feature, is a number. Any other is a category."""
        name = self.column(name)
        is_number = self.frame[name].dtype.kind in "iuf" or name in self._numbers_among_words
        return is_number and name not in self.declared

    @cached_property
    def _numbers_among_words(self) -> dict[str, np.ndarray]:
        """Measurements that are text for their many cells such as 'n.d.', with NaN for those."""
        found: dict[str, np.ndarray] = {}
        for name in self.categories:
            codes, cells = self.frame[name].factorize()
            if cells.dtype.kind == "O" and len(cells) > _MAX_LEVELS:
                mark = detect_decimal_mark(cells.tolist()) or "."
                values = np.array([*(parse_number(cell, mark) for cell in cells), None], float)
                found |= {name: values[codes]} if np.isfinite(values).mean() > 0.5 else {}
        return found

    @cached_property
    def _texts(self) -> dict[str, np.ndarray]:
        return {}

    def text(self, name: str) -> np.ndarray:
        """Any column as strings, with 'N/A' for an empty cell."""
        if (name := self.column(name)) not in self._texts:
            codes, distinct = self.frame[name].factorize()
            self._texts[name] = np.array([*map(cell_text, distinct), NO_CATEGORY], object)[codes]
        return self._texts[name]

    def numbers(self, name: str) -> np.ndarray:
        """A column of numbers, with NaN for what is missing or infinite."""
        column = self.frame[self.column(name)]
        if column.dtype.kind in "iuf":
            values = column.to_numpy(float)
        elif (values := self._numbers_among_words.get(self.column(name))) is None:
            raise PrpyError(f"{name!r} does not hold numbers. Choose from {listed(self.features)}.")
        return np.where(np.isfinite(values), values, np.nan)

    @cached_property
    def feature_groups(self) -> dict[str, tuple[str, ...]]:
        """The features by what precedes a colon in their names, or else by a shared first word."""
        has_colons = any(map(_GROUP_AND_COLON.match, self.features))
        pattern = _GROUP_AND_COLON if has_colons else re.compile(r"([^\s_.]+)[\s_.]")
        prefixes = {n: match[1].strip() for n in self.features if (match := pattern.match(n))}
        sizes = Counter(prefixes.values())
        groups: dict[str, list[str]] = {}
        for name in self.features:
            is_grouped = name in prefixes and (has_colons or sizes[prefixes[name]] > 1)
            groups.setdefault(prefixes[name] if is_grouped else UNGROUPED, []).append(name)
        return {prefix: tuple(groups[prefix]) for prefix in sorted(groups, key=UNGROUPED.__eq__)}

    @cached_property
    def default_features(self) -> tuple[str, ...]:
        """All; but where most are named 'group: feature', several that are not stay out."""
        others = self.feature_groups.get(UNGROUPED, ())
        grouped = [name.split(": ")[0] for name in self.features if ": " in name]
        if 1 < len(others) < sum(size for size in Counter(grouped).values() if size > 1):
            return tuple(name for name in self.features if name not in others)
        return self.features

    @cached_property
    def images(self) -> tuple[str, ...]:
        """The columns that name an image or a field of view, which are not offered as classes."""
        return tuple(name for name in self.categories if names_image(name))

    @cached_property
    def countable(self) -> tuple[str, ...]:
        """Features with a few values, whole or recurring, which could be categories too."""
        sizes = {name: self.frame[name].nunique() for name in self.features}
        return tuple(
            name
            for name, size in sizes.items()
            if 1 < size <= _MAX_LEVELS
            and (is_whole(self.frame[name]) or 3 * size <= self.frame[name].count())
        )

    @cached_property
    def groupings(self) -> tuple[str, ...]:
        """Columns that look like an image, a dish or a patient, with the fewest values first."""
        return likely_groupings(self)

    @cached_property
    def identifiers(self) -> tuple[str, ...]:
        """Columns that tell all rows apart, such as names, or row numbers among the features."""
        unnamed = [name for name in self.features if not names_measurement(name)]
        numbering = [name for name in unnamed if is_row_number(self.numbers(name))]
        names = [name for name in self.categories if self.frame[name].is_unique]
        return (*([self.ident] if self.ident else []), *names, *numbering)
