"""CSV and other delimited text.

Python's csv module splits the first rows, the head, in which the separator and the header are
sought. The other rows are parsed in blocks on threads. Where floats could hide something that
matters, such as the zeros of 007, the column is read as text instead.
"""

import codecs
import io
import itertools
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.runtime.threads import run_all
from prpy.io.spreadsheet.blocks import Block, BlockParser, MisfitError, count_lines
from prpy.io.spreadsheet.cell_values import fewest_digits, plain_numbers
from prpy.io.spreadsheet.dialect import Dialect
from prpy.io.spreadsheet.layout import HEAD_ROWS, Grid, is_comment
from prpy.io.spreadsheet.text_columns import Factor, Strings

HEAD_SIZE = 2**15  # characters
BLOCK_SIZE = 2**21  # bytes, for every 512 columns: Arrow has a cost per column and call
_MAX_BLOCK = 2**24
_TAIL_SIZE = 2**12  # the last block, which often has notes or totals, and is then slow
_HEAD_LINES = 100
_MAX_LINE = 2**26


@contextmanager
def open_text(
    file: IO[bytes], encoding: str, errors: str = "strict", newline: str | None = ""
) -> Iterator[IO[str]]:
    """The file as text, with an error that says what to do if the encoding is wrong."""
    try:
        stream = io.TextIOWrapper(file, encoding, errors, newline)
    except LookupError:
        raise PrpyError(f"there is no encoding {encoding!r}. Try 'cp1252'.") from None
    try:
        yield stream
    except UnicodeError:
        raise PrpyError(
            f"the file is not {encoding} text. Save it as 'CSV UTF-8', or name its encoding: "
            "encoding='cp1252' for Excel's plain CSV in the West, encoding='utf-16' for its "
            "Unicode text."
        ) from None
    finally:
        stream.detach()  # the caller's file stays open


@contextmanager
def open_csv(file: IO[bytes], encoding: str, sep: str | None, n_titles: int) -> Iterator["CsvFile"]:
    """``n_titles`` is the number of rows that are known to stand above the header."""
    with open_text(file, encoding) as stream:
        if not codecs.lookup(encoding).name.startswith("utf-8"):
            file = io.BytesIO()
            file.writelines(part.encode() for part in iter(lambda: stream.read(2**20), ""))
        yield CsvFile(file, sep, n_titles)


class CsvFile:
    """The ``head`` of a UTF-8 file as cells, and where its ``blocks`` of other rows lie."""

    def __init__(self, file: IO[bytes], sep: str | None, n_titles: int) -> None:
        self._file, self._lock = file, threading.Lock()
        self._size = file.seek(0, os.SEEK_END)
        file.seek(0)
        start = 3 * (file.read(3) == codecs.BOM_UTF8)
        with self._lines_from(start, "utf-8") as more_lines:
            lines = _first_lines(more_lines, n_titles)
            self._dialect = Dialect(lines[n_titles:][:_HEAD_LINES], sep)
            self.sep = self._dialect.sep
            self.head: Grid = []
            wanted = n_titles + HEAD_ROWS if self._size > HEAD_SIZE else len(lines)
            lines_used = 0
            all_lines, again = itertools.tee(itertools.chain(lines, more_lines))
            for row, n_lines in self._dialect.rows(all_lines):
                self.head.append(row)
                lines_used += n_lines
                wanted -= any(row) and not is_comment(row)
                if lines_used >= len(lines) or not wanted:
                    break
            start += sum(len(line.encode()) for line in itertools.islice(again, lines_used))
        width = max(map(len, self.head), default=0)
        self.blocks = self._cut(start, min(BLOCK_SIZE * (1 + width // 512), _MAX_BLOCK))

    @contextmanager
    def _lines_from(self, start: int, encoding: str) -> Iterator[Iterator[str]]:
        self._file.seek(start)
        stream = io.TextIOWrapper(self._file, encoding, newline="")
        try:
            yield iter(lambda: _read_line(stream), "")
        finally:
            stream.detach()

    def _cut(self, start: int, size: int) -> list[tuple[int, int]]:
        """Blocks of whole lines."""
        cuts, tail = [start], self._size - _TAIL_SIZE
        while cuts[-1] < self._size:
            aim = min(cuts[-1] + size, tail if cuts[-1] < tail else self._size)
            with self._lines_from(aim, "latin-1") as lines:  # a character for each byte
                cuts.append(aim + len(next(lines, "")))
        return list(itertools.pairwise(cuts))

    def _cut_between_rows(self) -> list[tuple[int, int]]:
        """Blocks that do not end inside quotes. This is slow, and raises for a stray quote."""
        cuts = [position := self.blocks[0][0]]
        lines, again = itertools.tee(self._later_lines())
        for _, n_lines in self._dialect.rows(lines, len(self.head)):
            position += sum(len(line.encode()) for line in itertools.islice(again, n_lines))
            if cuts[-1] + BLOCK_SIZE <= position < self._size:
                cuts.append(position)
        return list(itertools.pairwise([*cuts, self._size]))

    def _read(self, span: tuple[int, int]) -> bytes:
        with self._lock:
            self._file.seek(span[0])
            block = self._file.read(span[1] - span[0])
        if b"\0" in block:
            raise UnicodeError
        is_whole = block.endswith((b"\n", b"\r"))
        return block if is_whole else block + b"\n"

    def _later_lines(self) -> Iterator[str]:
        return (line for span in self.blocks for line in io.StringIO(self._read(span).decode(), ""))

    def later_rows(self) -> Iterator[list[str]]:
        """The rows after the head, by the csv module: slow, but they may have any length."""
        return (row for row, _ in self._dialect.rows(self._later_lines(), len(self.head)))

    def columns(
        self, head: list[np.ndarray], candidates: list[int], decimal: str | None
    ) -> list[Any] | None:
        """The columns that start with the cells in ``head``, or None if a row does not fit.

        Those ``candidates`` that hold plain numbers are floats, and share one matrix. Each other
        column is a ``TextColumn``.
        """
        numeric, digits = {}, {}
        for j in candidates:
            values = plain_numbers(cells := head[j].tolist(), decimal)
            if values is not None and any(cells):
                numeric[j], digits[j] = values, fewest_digits(cells)
        is_recut = False
        while True:
            try:
                columns, doubtful = self._read_columns(head, numeric, digits, decimal)
            except MisfitError:
                if is_recut:
                    return None
                self.blocks, is_recut = self._cut_between_rows(), True
                continue
            if not doubtful:
                return columns
            for j in doubtful:
                del numeric[j], digits[j]
            del columns

    def _read_columns(
        self,
        head: list[np.ndarray],
        numeric: dict[int, np.ndarray],
        digits: dict[int, int],
        decimal: str | None,
    ) -> tuple[list[Any], set[int]]:
        """All columns, unless some of the ``numeric`` ones must be read as text after all."""
        import pyarrow as pa

        varied = {j for j, cells in enumerate(head) if j not in numeric and _mostly_differ(cells)}
        parser = BlockParser(self._dialect, len(head), digits, varied, decimal)
        n_lines = run_all(lambda span: count_lines(self._read(span)), self.blocks)
        starts = np.cumsum([len(head[0]), *n_lines])
        matrix = np.empty((starts[-1], len(numeric)))
        matrix[: starts[0]] = np.transpose(list(numeric.values()))

        def parse(k: int) -> Block:
            return parser.parse(self._read(self.blocks[k]), matrix[starts[k] : starts[k + 1]])

        last = parse(len(self.blocks) - 1)  # first, as totals may show that a column is text
        if last.doubtful:
            return [], set(last.doubtful)
        blocks = [*run_all(parse, range(len(self.blocks) - 1)), last]
        doubtful = {j for block in blocks for j in block.doubtful}
        filled = [matrix[start:][: b.n_rows] for start, b in zip(starts, blocks, strict=False)]
        if doubtful := doubtful or self._ending_in_na(parser, list(numeric), filled):
            return [], doubtful
        if [block.n_rows for block in blocks] != n_lines:  # for line breaks in quotes
            matrix = np.concatenate([matrix[: starts[0]], *filled])
        columns: dict[int, Any] = dict(zip(numeric, matrix.T, strict=True))
        unseen = np.flatnonzero(np.isnan(matrix[: starts[0]]).all(axis=0))
        if no_numbers := {list(numeric)[k] for k in unseen if np.isnan(matrix[:, k]).all()}:
            return [], no_numbers  # words such as None are missing values only beside a number
        parts = zip(parser.text_arrays(head), *(block.texts for block in blocks), strict=True)
        for j, arrays in zip(parser.texts, parts, strict=True):
            columns[j] = Strings(pa.chunked_array(arrays)) if j in varied else Factor.joined(arrays)
        return [columns[j] for j in range(len(head))], set()

    def _ending_in_na(
        self, parser: BlockParser, numeric: list[int], blocks: list[np.ndarray]
    ) -> set[int]:
        """If the file ends in rows without numbers, one column in which those have a written NA.

        Read as text, it shows that such a row is an object, and no footnote.
        """
        for span, values in zip(self.blocks[::-1], blocks[::-1], strict=True):
            if not np.isnan(values[-1]).all() or not numeric:
                break
            for row, numbers in zip(
                parser.split(self._read(span))[::-1], values[::-1], strict=True
            ):
                if not np.isnan(numbers).all():
                    return set()
                if written := [j for j in numeric if row[j]]:
                    return {written[0]}
        return set()


def _mostly_differ(cells: np.ndarray) -> bool:
    return len(set(cells.tolist())) > 0.9 * len(cells)


def _read_line(stream: IO[str]) -> str:
    if len(line := stream.readline(_MAX_LINE)) == _MAX_LINE:
        raise PrpyError(f"a line has over {_MAX_LINE:,} characters. Is this a table?")
    if "\0" in line:
        raise UnicodeError
    return line


def _first_lines(lines: Iterator[str], n_titles: int) -> list[str]:
    """Enough to find the header in. A very long line counts for ten."""
    first = list(itertools.islice(lines, n_titles))
    size = count = 0
    for line in lines:
        first.append(line)
        size, count = size + len(line), count + min(1 + len(line) // 1000, 10)
        if size > HEAD_SIZE and count >= _HEAD_LINES:
            break
    return first
