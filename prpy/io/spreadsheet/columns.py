"""Type inference for one column of cells: numbers, dates or text."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from itertools import compress
from typing import Literal, NoReturn

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.io.integers import int_if_whole
from prpy.io.spreadsheet import cell_values, class_names
from prpy.io.spreadsheet.cell_values import DATE, MISSING, normal_form, unescape, unquote
from prpy.io.spreadsheet.text_columns import Factor, Strings, TextColumn, containing

# Gets a column's name, the rows of the words among its numbers, the first word, and its length.
OnWords = Callable[[str, np.ndarray, str, int], Literal["missing", "text"]]
Cells = np.ndarray | TextColumn
_SAMPLE_SIZE = 200


class Column:
    """Cells of text with their row numbers. Each distinct cell is looked at once.

    ``may_be_key`` says that the column identifies the rows if its cells all differ. They are then
    kept to the letter, since they may be the names of files, or NA for Namibia.
    """

    def __init__(
        self, name: str, cells: Cells, rows: np.ndarray, *, may_be_key: bool = False
    ) -> None:
        self._name, self._cells, self._rows, self._may_be_key = name, cells, rows, may_be_key

    @cached_property
    def _factor(self) -> Factor:
        return Factor.of(self._cells)

    @property
    def _inverse(self) -> np.ndarray:
        """For each cell, its index in ``distinct``."""
        return self._factor.codes

    @cached_property
    def distinct(self) -> list[str]:
        """The different cells, stripped."""
        cells = list(map(str.strip, self._factor.levels.tolist()))
        is_split = isinstance(self._cells, TextColumn)  # by Arrow, which knows one kind of quote
        return list(map(unquote, cells)) if is_split and "'" in "".join(cells) else cells

    @property
    def marked(self) -> list[str]:
        """The different cells that may show the decimal mark."""
        if not isinstance(self._cells, Strings):
            return self.distinct
        has_marks = not self._is_free_text and any(containing(self._cells, m) for m in ".,")
        return self.distinct if has_marks else []

    @cached_property
    def _is_free_text(self) -> bool:
        """Whether a sample shows a long column of different cells to be no numbers or dates."""
        if not isinstance(self._cells, Strings) or len(self._cells) < 50 * _SAMPLE_SIZE:
            return False
        cells = {unquote(cell.strip()) for cell in self._cells.sample(_SAMPLE_SIZE)}
        values = sum(cell_values.is_number(cell) or bool(DATE.fullmatch(cell)) for cell in cells)
        return len(cells) > _SAMPLE_SIZE / 2 and values < len(cells) / 10

    def _refuse(self, index: int, problem: str) -> NoReturn:
        row, cell = self._rows[np.argmax(self._inverse == index)], described(self.distinct[index])
        raise PrpyError(f"row {row}, column {self._name!r}: {cell} {problem}")

    def _with_levels(self, levels: Iterable[str]) -> Factor:
        """With None for an empty one."""
        texts = (unescape(level) or None for level in levels)
        return Factor(self._inverse, np.fromiter(texts, object, len(self.distinct)))

    @cached_property
    def _is_key(self) -> bool:
        return self._may_be_key and len(self.distinct) == len(self._rows)

    @cached_property
    def _names(self) -> list[str]:
        """For each of ``distinct``, the name that it stands for, still escaped."""
        return self.distinct if self._is_key else list(map(class_names.tidy, self.distinct))

    def as_typed(self) -> Factor:
        """In normal form, but with NA and 1.0 as they are."""
        names = zip(self._names, self.distinct, strict=True)
        return self._with_levels(name or normal_form(cell) for name, cell in names)

    def as_text(self, decimal: str | None = ".") -> Cells:
        """The names, with one spelling for each, and None for an empty cell or a bare NA."""
        if isinstance(self._cells, Strings) and (self._may_be_key or self._is_free_text):
            text = self._cells.distinct_text()
            if text is not None and (self._may_be_key or class_names.are_tidy(text)):
                return text
        if self._is_key:
            return self._with_levels(self._names)
        return self._with_levels(class_names.merge_numbers(self._names, decimal))

    def as_names(self, decimal: str | None) -> Cells:
        """As text, unless numbers say the same."""
        if self._is_free_text:
            return self.as_text(decimal)
        if isinstance(self._cells, Strings) and (whole := self._cells.whole_numbers()) is not None:
            return whole
        values = class_names.as_numbers(self._names, decimal)
        if values is None or (self._is_key and len(set(values.values())) < len(values)):
            return self.as_text(decimal)
        numbers = np.array([values.get(name, np.nan) for name in self._names])
        return Factor(self._inverse, int_if_whole(numbers))

    def infer(
        self,
        decimal: str | None,
        usual_mark: str | None,
        dayfirst: bool | None,
        on_words: OnWords | None = None,
        *,
        is_measurement: bool = False,
    ) -> Cells:
        """Numbers if half of the cells or most distinct ones are, else ISO dates, else text.

        For a column that is known to be a measurement, one number is enough.
        Without a ``decimal`` mark, 1.234 and 1,234 are refused, unless they have the usual one.
        """
        mark = decimal or usual_mark
        if self._is_free_text:
            return self.as_text(mark)
        if isinstance(self._cells, Strings) and (times := self._cells.distinct_times()) is not None:
            return times
        is_factor = isinstance(self._cells, Factor)
        cells = self.distinct if is_factor else self._cells.tolist()
        # Words such as None count as missing values only beside a number.
        if not MISSING.issuperset(cells):
            plain = cell_values.plain_numbers(cells, mark)
            if plain is not None:
                return plain[self._inverse] if is_factor else plain
        present = np.array([cell not in MISSING for cell in self.distinct], bool)
        numbers = np.array([cell_values.is_number(cell) for cell in self.distinct], bool)
        if not present.any() and not any(self._names):
            return np.full(len(self._inverse), np.nan)
        counts = np.bincount(self._inverse) if numbers.any() else np.zeros(len(numbers))
        # One word, such as n.d., may fill most of a column of measurements.
        most_distinct = 2 * numbers.sum() > present.sum()
        half_of_cells = 2 * counts[numbers].sum() >= counts[present].sum()
        if not numbers.any() or not (is_measurement or most_distinct or half_of_cells):
            are_dates = all(DATE.fullmatch(cell) for cell in compress(self.distinct, present))
            is_dated = present.any() and are_dates
            return self._parse_dates(dayfirst) if is_dated else self.as_text(mark)
        if not is_measurement and cell_values.are_codes(list(compress(self.distinct, numbers))):
            return self.as_text(mark)
        if on_words and len(words := np.flatnonzero((present & ~numbers)[self._inverse])):
            first = self.distinct[self._inverse[words[0]]]
            if on_words(self._name, self._rows[words], first, len(self._rows)) == "text":
                return self.as_text(mark)
            present &= numbers
        values = np.full(len(self.distinct), np.nan)
        for index in np.flatnonzero(present).tolist():
            values[index] = self._parse_number(index, decimal, usual_mark)
        return values[self._inverse]

    def _parse_number(self, index: int, decimal: str | None, usual_mark: str | None) -> float:
        cell = self.distinct[index]
        is_ambiguous = decimal is None and any(mark in cell for mark in ".," if mark != usual_mark)
        if is_ambiguous and cell_values.is_number(cell):
            self._refuse(index, cell_values.AMBIGUOUS)
        if (value := cell_values.parse_number(cell, decimal or ".")) is None:
            self._refuse(
                index,
                f"is no number with the table's decimal mark, {decimal!r}. Use one mark throughout."
                if cell_values.is_number(cell)
                else "is not a number, as the rest of the column is. Correct the cell or empty it. "
                f"If the column is not a measurement, pass groups=[{self._name!r}].",
            )
        return value

    def _parse_dates(self, dayfirst: bool | None) -> Cells:
        found = {cell: match for cell in self.distinct if (match := DATE.fullmatch(cell))}
        pairs = {c: (int(m["first"]), int(m["second"])) for c, m in found.items() if m["first"]}
        days_first = any(first > 12 for first, _ in pairs.values())
        if dayfirst is None and days_first != any(second > 12 for _, second in pairs.values()):
            dayfirst = days_first
        for cell, (first, second) in pairs.items():
            if dayfirst is None and first != second and max(first, second) <= 12:
                self._refuse(
                    self.distinct.index(cell),
                    "may start with the day or with the month. Say which: dayfirst=True or "
                    f"dayfirst=False. To keep it as text, pass groups=[{self._name!r}].",
                )
        try:
            parsed = {
                cell: _parse_date(cell, bool(match["dotted"] or (match["first"] and dayfirst)))
                for cell, match in found.items()
            }
        except ValueError:  # codes that only look like dates
            return self.as_text()
        texts = {cell: moment.isoformat(" ") for cell, moment in parsed.items()}
        if all(text.endswith(" 00:00:00") for text in texts.values()):
            texts = {cell: text[:10] for cell, text in texts.items()}
        return self._with_levels(texts.get(cell, "") for cell in self.distinct)


def _parse_date(cell: str, dayfirst: bool) -> datetime:
    try:
        return datetime.fromisoformat(cell)  # a hundred times as quick
    except ValueError:
        from dateutil.parser import parse

        return parse(cell, dayfirst=dayfirst)
