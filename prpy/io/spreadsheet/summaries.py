"""Rows that sum up the rows above them, such as FlowJo's Mean and SD."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.io.spreadsheet.cell_values import UNLABELLED, parse_number, plain_numbers
from prpy.io.spreadsheet.row_kinds import is_built_like
from prpy.io.spreadsheet.statistics import (
    STATISTICS,
    Statistic,
    is_certain,
    mentions,
    statistic_called,
)
from prpy.io.spreadsheet.xlsx import UNCALCULATED

_HEAD, _TAIL = 1000, 12  # the rows in which names of statistics are sought first
_MAX_COLUMNS = 12  # that are compared
_MAX_GROUPS = 12  # whose own means are sought
_USUAL: list[Statistic] = [lambda x: [x.sum()], lambda x: [x.mean()], lambda x: [np.median(x)]]
_Block = slice | np.ndarray  # of the rows
_MAX_CHANCE = 0.02  # that an object fits a statistic, for a row in the midst of the table


def _decimals(value: float) -> int:
    """Negative for 21400, which may have been rounded to three significant digits."""
    _, digits, exponent = Decimal(repr(float(value))).normalize().as_tuple()
    return -int(exponent) if len(digits) > 2 else max(-int(exponent), 0)


def _equals(value: float, statistics: Iterable[Statistic], x: np.ndarray) -> bool:
    """Whether it is one of these statistics of x, but for the rounding of both."""
    with np.errstate(all="ignore"):
        exact = np.array([one for statistic in statistics for one in statistic(x)])
        excess = np.abs(exact - value) - 0.51 * 10.0 ** -_decimals(value) - 1e-9 * np.abs(exact)
    excess = excess[excess <= 1e-3 * np.abs(exact)]
    if not len(excess):
        return False
    hidden = 10.0 ** -max(map(_decimals, x[:50])) if np.any(x[:50] % 1) else 0
    return bool(excess.min() <= hidden * len(x) ** 0.5)


class Summaries:
    """Finds them in ``columns`` of floats or text, among the ``rows`` with these indices."""

    def __init__(self, columns: list[np.ndarray], rows: np.ndarray, decimal: str) -> None:
        self._columns, self._rows, self._decimal = columns, rows, decimal
        self._parsed: dict[int, np.ndarray] = {}

    def _cell(self, i: int, j: int) -> str | float:
        cell = self._columns[j][self._rows[i]]
        return cell.strip() if isinstance(cell, str) else cell

    def _number(self, cell: str | float) -> float:
        if not isinstance(cell, str):
            return cell
        cell = cell.partition("±")[0].strip()
        # Below whole numbers, a mean is the first cell that shows the decimal mark.
        values = (parse_number(cell, mark) for mark in (self._decimal, ",", "."))
        return next((value for value in values if value is not None), math.nan)

    def _values(self, j: int, block: _Block) -> np.ndarray:
        """The finite numbers in a part of a column."""
        if j not in self._parsed:
            x = self._columns[j][self._rows]
            if x.dtype == object:
                plain = plain_numbers(x.tolist(), self._decimal)
                x = np.fromiter(map(self._number, x), float) if plain is None else plain
            self._parsed[j] = x
        values = self._parsed[j][block]
        return values[np.isfinite(values)]

    def _matching(self, i: int, block: _Block, statistics: list[Statistic]) -> list[int]:
        """The columns in which row i has such a statistic of the block, if nearly all do."""
        matches, misses = [], 0
        for j in range(len(self._columns)):
            value = self._number(self._cell(i, j))
            if not math.isfinite(value) or len(x := self._values(j, block)) < 2:
                continue
            if _equals(value, statistics, x):
                matches.append(j)
            elif not (value > x[-1] and value % 1 == 0 and np.all(np.diff(x) == 1)):  # row numbers
                misses += 1
            if misses > 1 or len(matches) == _MAX_COLUMNS:
                break
        return matches if len(matches) > 2 * misses and misses < 2 else []

    def _is_confirmed(self, i: int, word: str, blocks: Iterable[_Block]) -> bool:
        statistics = list(filter(None, map(statistic_called, [word, *mentions(word)])))[:1]
        is_last = i == len(self._rows) - 1 and is_certain(word)
        for block in blocks if statistics else ():
            matches = self._matching(i, block, statistics)
            is_whole = is_last and isinstance(block, slice)
            if matches and (is_whole or self._chance(i, block, matches) < _MAX_CHANCE):
                return True
        return False

    def _groups(self, end: int) -> Iterator[np.ndarray]:
        """The rows of each class above row ``end``, by the first and last columns."""
        import pandas as pd

        for column in self._columns[:4] + self._columns[4:][-2:]:
            if len(set(column[self._rows[: min(end, _HEAD)]].tolist())) <= _MAX_GROUPS:
                codes, classes = pd.factorize(np.asarray(column[self._rows[:end]]))
                yield from (np.flatnonzero(codes == k) for k in range(len(classes[:_MAX_GROUPS])))

    def _chance(self, i: int, block: _Block, matches: list[int]) -> float:
        """Roughly the probability that an object equals given numbers, to the digits of row i."""
        chance = 1.0
        for j in matches:
            value, x = self._number(self._cell(i, j)), self._values(j, block)
            spread = max(2 * x.std(), abs(value - x.mean()), 1e-200)
            if abs(value) > 2 * np.abs(x).max():  # few objects are outliers
                spread *= 100
            chance *= min(max(10.0 ** -_decimals(value) / spread, np.mean(x == value)), 1)
        return chance

    def named(self, j: int, row_numbers: np.ndarray) -> list[int]:
        """The rows that name a statistic in column j, unless that is the name of an object."""
        import pandas as pd

        cells, n = self._columns[j], len(self._rows)
        steps = np.diff(self._rows if self._rows[-1] - self._rows[0] >= n else self._rows[:1])
        ends = np.flatnonzero(steps > 1)[:_TAIL]  # above an empty row or a header
        sample = np.r_[0 : min(n, _HEAD), max(n - _TAIL, 0) : n, ends]
        counts = Counter(cells[self._rows[np.unique(sample)]])
        # A class, such as N beside Y, fills more rows than a summary can.
        words = [word for word, count in counts.items() if count <= max(counts.total() / 3, 2)]
        last = cells[self._rows[-_TAIL:]].tolist()
        if not any(map(is_certain, words)):
            words = list(set(words).intersection(last))
        rare = {word for word in last if counts[word] == 1 and mentions(word) and word[0] != "'"}
        rare |= set(filter(statistic_called, words))
        closing = len(list(itertools.takewhile(rare.__contains__, reversed(last))))
        closing *= closing < len(last)  # or else the objects have such names
        if not (words := list(filter(statistic_called, words))) and not closing:
            return []
        cells = np.asarray(cells[self._rows])
        found = np.flatnonzero(pd.Series(cells, dtype=object).isin(words))
        found = np.union1d(found, np.arange(n - closing, n))
        summaries: list[int] = []
        doubtful: list[int] = []
        start = 0
        for run in np.split(found, np.flatnonzero(np.diff(found) > 1) + 1):
            if len(doubtful) > max(_HEAD // 10, len(summaries)):
                return []  # a class, such as 'average' beside 'good'
            own = self._summaries_in(run.tolist(), cells, start)
            if not own and run[0] == 0 and len(run) < n and is_certain(cells[0]):  # above the table
                own = run.tolist() * self._is_confirmed(0, cells[0], [slice(len(run), n)])
            summaries += own
            doubtful += run[: len(run) - len(own)].tolist()
            start = own[-1] + 1 if own else start
        n_sure, n_doubtful = Counter(cells[summaries]), Counter(cells[doubtful])
        for i in doubtful:
            word = cells[i]
            is_last = i == n - 1 > 0 and n_doubtful[word] == 1
            is_apart = i == n - closing and ends.tolist() == [i - 1] and n_doubtful[word] == 1
            if (is_certain(word) and (is_last or n_sure[word] > n_doubtful[word])) or (
                is_apart and any(map(is_certain, mentions(word)))
            ):
                raise PrpyError(
                    f"row {row_numbers[self._rows[i]]} has {described(word)}, so it seems to sum "
                    "up the table, but its numbers do not fit. Delete it, or rename it if it is "
                    "an object."
                )
        classes = {word for word in n_doubtful if is_certain(word) or n_doubtful[word] > 1}
        has_certain = any(is_certain(word) and word not in classes for word in n_sure)
        return [i for i in summaries if has_certain or cells[i] not in classes]

    def _summaries_in(self, run: list[int], cells: np.ndarray, start: int) -> list[int]:
        """The last of these adjacent rows, from the first that surely is a summary."""
        end = run[-1] + 1
        closes = end == len(self._rows) or self._rows[end] > self._rows[end - 1] + 1
        for i in filter(None, run[-_TAIL:]):
            words, first = cells[i:end].tolist(), cells[i]
            gaps = np.flatnonzero(np.diff(self._rows[start : i + 1]) > 1) + start + 1
            blocks: Iterable[_Block] = [slice(one, i) for one in {start, *gaps[gaps < i][-1:]}]
            is_sure = False
            if len(set(words)) < len(words):  # a class, unless each row has a mean of its own
                blocks = []
            elif closes and is_certain(first):
                is_sure = sum(map(bool, map(statistic_called, words))) > 1 or self._has_formula(i)
            if end == len(self._rows) and any(map(is_certain, mentions(first))):
                blocks = itertools.chain(blocks, () if first in cells[:i] else self._groups(i))
            is_sure = is_sure or (
                (closes or is_certain(first)) and self._is_confirmed(i, first, blocks)
            )
            if is_sure or (is_certain(first) and closes and start and self._is_total(i, cells)):
                while i > max(run[0], 2) and self._fits(i - 1, cells[i - 1], slice(start, i - 1)):
                    i -= 1
                return list(range(i, end))
        return []

    def _fits(self, i: int, word: str, block: slice) -> bool:
        statistic = statistic_called(word)
        return bool(statistic and self._matching(i, block, [statistic]))

    def _is_total(self, i: int, cells: np.ndarray) -> bool:
        """Whether it sums up all objects, among which stand subtotals."""
        are_objects = np.array([statistic_called(cell) is None for cell in cells[:i]] + [True])
        objects = Summaries(self._columns, self._rows[: i + 1][are_objects], self._decimal)
        last = int(are_objects.sum()) - 1
        return objects._is_confirmed(last, cells[i], [slice(0, last)])

    def _has_formula(self, i: int) -> bool:
        return any(self._cell(i, j) == UNCALCULATED for j in range(len(self._columns)))

    def unnamed(self) -> list[int]:
        """The closing rows that hold statistics, of which the first cannot be an object."""
        n = len(self._rows)
        gaps = np.flatnonzero(np.diff(self._rows[-_TAIL:]) > 1)[:1] + max(n - _TAIL, 0) + 1
        for i in gaps.tolist():  # a small table of the means of each class
            if all(self._is_confirmed(k, "mean", self._groups(i)) for k in range(i, n)):
                return list(range(i, n))
        for i in range(max(n - 4, 3), n):
            above = slice(0, i)
            if self._stands_out(i) and all(
                self._matching(k, above, [*STATISTICS.values()]) for k in range(i + 1, n)
            ):
                return list(range(i, n))
        return []

    def _stands_out(self, i: int) -> bool:
        """Whether the row has sums or means of the rows above, and not by chance."""
        n_texts, n_gaps = 0, 0
        for j in range(min(len(self._columns), 200)):
            cell, above = self._cell(i, j), self._columns[j][self._rows[max(i - 50, 0) : i]]
            if above.dtype != object or not math.isnan(self._number(cell)):
                continue
            if cell and str(cell) in map(str.strip, above) and cell not in UNLABELLED:
                return False  # it has a class
            is_numbered = any(map(str.isdigit, str(cell)))
            if str(cell).startswith("'") or (is_numbered and is_built_like(str(cell), above)):
                return False  # or a name
            n_texts += bool(cell)
            n_gaps += not cell and all(map(str.strip, above))
        block, is_apart = slice(0, i), self._rows[i] > self._rows[i - 1] + 1
        is_apart = is_apart and self._rows[i - 1] == self._rows[i - 2] + 1
        signs = int(is_apart) + (n_gaps > 0 and not n_texts)
        # Small whole numbers easily equal the sum of one column and the median of another.
        choices = [_USUAL] if signs else [[statistic] for statistic in _USUAL]
        if not (matches := max((self._matching(i, block, one) for one in choices), key=len)):
            return False
        pairs = [(self._number(self._cell(i, j)), self._values(j, block)) for j in matches]
        is_extreme = any(abs(value) > np.abs(x).max() for value, x in pairs)
        is_finer = any(_decimals(value) > max(map(_decimals, x[:200])) + 1 for value, x in pairs)
        has_sd = i + 1 < len(self._rows) and self._fits(i + 1, "SD", block)
        if not (signs or n_gaps or is_extreme or is_finer or has_sd):
            return False  # such as the centre point of a design
        return self._chance(i, block, matches) < _MAX_CHANCE * 20.0 ** (signs - 1) / 4
