"""A block of whole lines as a matrix of numbers and columns of text.

``pyarrow.csv`` parses the block if its rows are all alike. Otherwise the csv module does.
"""

import io
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.io.integers import MAX_EXACT_INTEGER
from prpy.io.spreadsheet.cell_values import MISSING, UNLABELLED, plain_numbers
from prpy.io.spreadsheet.dialect import Dialect, escape_quoted_words
from prpy.io.spreadsheet.layout import Grid

_NULLS = frozenset(f"{space}{word}".encode() for word in MISSING for space in ("", " "))
# For each byte of a validity bitmap. Adding -0.0 changes no number, nor its sign.
_NAN_UNLESS_BIT = np.where(np.arange(256)[:, None] >> np.arange(8) & 1, -0.0, np.nan)


class MisfitError(Exception):
    """A row is too long, or a quote is open at the end of the block."""


class Block(NamedTuple):
    """Columns of text as Arrow's arrays, and the numeric columns that must be text after all."""

    n_rows: int
    texts: list[Any]
    doubtful: list[int]


def count_lines(block: bytes) -> int:
    """Of a block that ends with a line's end."""
    codes = np.frombuffer(block, np.uint8)
    feeds = codes == ord("\n")
    lone_returns = (codes[:-1] == ord("\r")) & ~feeds[1:] if b"\r" in block else []
    return int(np.count_nonzero(feeds) + np.count_nonzero(lone_returns) + block.endswith(b"\r"))


def _contains(block: bytes, word: bytes) -> bool:
    """Unlike ``in``, this lets other threads run, and is quick for frequent letters."""
    codes = np.frombuffer(block, np.uint8)
    found = np.ones(n_starts := max(len(block) - len(word) + 1, 0), bool)
    for k, letter in enumerate(word):
        if not (found := found & (codes[k : k + n_starts] == letter)).any():
            return False
    return True


def _occurring(words: Iterable[bytes], text: bytes) -> list[bytes]:
    """Single letters are found much quicker than words."""
    return [word for word in words if all(letter in text for letter in word) and word in text]


def _characters(cells: Any) -> bytes:
    """Of all the different strings in an Arrow array."""
    return getattr(cells, "dictionary", cells).buffers()[2].to_pybytes()


def _copy_numbers(table: Any, out: np.ndarray) -> None:
    """With NaN for a null. Arrow's own conversion takes a branch for each."""
    import pyarrow as pa

    (batch,) = table.to_batches()
    try:
        out[:] = batch.to_tensor()
    except pa.ArrowTypeError:  # there are nulls
        validity, values = pa.concat_arrays(batch.columns).buffers()
        nans = _NAN_UNLESS_BIT.take(np.frombuffer(validity, np.uint8), axis=0).ravel()[: out.size]
        nans += np.frombuffer(values, float, out.size)
        out[:] = nans.reshape(out.T.shape).T


def _squeeze_spaces(block: bytes) -> bytes:
    """With single spaces between the cells, and none round a line."""
    codes = np.frombuffer(b"\n" + block.replace(b"\t", b" "), np.uint8)
    needless = (codes[1:] == ord(" ")) & (codes[:-1] <= ord(" "))
    codes = codes[1:][~needless] if needless.any() else codes[1:]
    trailing = np.r_[(codes[:-1] == ord(" ")) & (codes[1:] < ord(" ")), False]
    return (codes[~trailing] if trailing.any() else codes).tobytes()


class BlockParser:
    """For rows of ``width`` cells.

    ``digits`` has the ``fewest_digits`` of each numeric column. The other columns are dictionary
    encoded, except those whose cells mostly differ, which are ``varied``.
    """

    def __init__(
        self,
        dialect: Dialect,
        width: int,
        digits: dict[int, int],
        varied: Collection[int],
        decimal: str | None,
    ) -> None:
        import pyarrow as pa
        from pyarrow import csv

        self._dialect, self._width, self._decimal = dialect, width, decimal
        self._numeric, self._digits = list(digits), np.fromiter(digits.values(), int)
        self.texts = [j for j in range(width) if j not in digits]
        self._varied = varied
        encoded = pa.dictionary(pa.int32(), pa.string())
        types = dict.fromkeys(map(str, range(width)), pa.float64())
        types |= {str(j): pa.string() if j in varied else encoded for j in self.texts}
        self._reading = csv.ReadOptions(
            column_names=list(types), use_threads=False, block_size=2**31 - 1
        )
        self._types, self._nulls = pa.schema(types), frozenset([b""])

    def parse(self, block: bytes, out: np.ndarray) -> Block:
        """Put the numbers at the top of ``out``, which has a row for each line."""
        table = self._read_csv(block, len(out), '"')
        if table is None and b"'" in block and b'"' not in block and b"\\" not in block:
            table = self._read_csv(block, len(out), "'")
        if table is None:
            return self._parse_rows(self.split(block), out)
        if self._numeric:
            _copy_numbers(table.select(self._numeric), out)
        texts = [table.column(j).chunk(0) for j in self.texts]
        return Block(len(out), texts, self._codes(block, out))

    def split(self, block: bytes) -> Grid:
        """The rows, by the csv module."""
        try:
            rows = [row for row, _ in self._dialect.rows(io.StringIO(block.decode(), ""))]
        except PrpyError:
            raise MisfitError from None
        if any(any(row[self._width :]) for row in rows):
            raise MisfitError
        return [row[: self._width] + [""] * (self._width - len(row)) for row in rows]

    def text_arrays(self, columns: list[Any]) -> list[Any]:
        """The columns of text, of all ``columns`` of strings, as in a ``Block``."""
        import pyarrow as pa

        arrays = {j: pa.array(columns[j], pa.string()) for j in self.texts}
        return [x if j in self._varied else x.dictionary_encode() for j, x in arrays.items()]

    def _parse_rows(self, rows: Grid, out: np.ndarray) -> Block:
        columns, out, doubtful = list(map(list, zip(*rows, strict=True))), out[: len(rows)], []
        for k, j in enumerate(self._numeric):
            if (values := plain_numbers(columns[j], self._decimal)) is None:
                doubtful.append(j)
            else:
                out[:, k] = values
        return Block(len(rows), self.text_arrays(columns), doubtful)

    def _read_csv(self, block: bytes, n_lines: int, quote: str, *, is_escaped: bool = False) -> Any:
        """Arrow's table, or None if it could differ from what the csv module reads."""
        from pyarrow import csv

        sep, mark = self._dialect.sep, quote.encode()
        has_quotes = mark in block
        if sep == " ":
            squeezed = _squeeze_spaces(block)
            if has_quotes and len(squeezed) < len(block):
                return None
            block = squeezed
        if block.startswith(b"\xef\xbb\xbf"):  # which Arrow would drop
            return None
        parsing = csv.ParseOptions(
            delimiter=sep,
            quote_char=has_quotes and quote,
            escape_char=quote == "'" and "\\",
            ignore_empty_lines=False,
        )
        if (table := self._convert(block, parsing)) is None:
            return None
        if len(table) != n_lines or table.column(0).num_chunks != 1:
            return None
        if not self.texts or not has_quotes:
            return table
        if table.column(self.texts[-1])[-1].as_py().endswith(("\r", "\n")):  # a quote is open
            return None
        text = b"".join(_characters(table.column(j).chunk(0)) for j in self.texts)
        if mark in text and b" " + mark in text:  # Arrow takes that for no quote
            return None
        found = _occurring((word.encode() for word in UNLABELLED), text)
        if not is_escaped and any(_contains(block, mark + word + mark) for word in found):
            escaped = escape_quoted_words(block.decode(), sep, quote).encode()
            return self._read_csv(escaped, n_lines, quote, is_escaped=True)
        return table

    def _convert(self, block: bytes, parsing: Any) -> Any:
        """Arrow spends a kilobyte per column on each word for a null, so it gets them as needed."""
        import pyarrow as pa
        from pyarrow import csv

        converting = csv.ConvertOptions(
            column_types=self._types,
            null_values=list(nulls := self._nulls),
            decimal_point=self._decimal or "\1",  # without a mark, 1.234 must stay text
        )
        try:
            return csv.read_csv(pa.BufferReader(block), self._reading, parsing, converting)
        except pa.ArrowInvalid:
            if not (new := set(_occurring(_NULLS - nulls, block))):
                return None
        self._nulls |= new
        return self._convert(block, parsing)

    def _codes(self, block: bytes, values: np.ndarray) -> list[int]:
        """The columns of bare digits whose floats may hide a code, such as 007."""
        if not self._digits.any():
            return []
        hides = np.zeros(len(self._digits), bool)
        if np.fmax.reduce(values, None) >= MAX_EXACT_INTEGER:
            hides |= np.fmax.reduce(values) >= MAX_EXACT_INTEGER
        if self._digits.max() > 1 and self._has_leading_zero(block):
            # A code that is no longer than the other cells has fewer digits without its zeros.
            hides |= (self._digits > 1) & (np.fmin.reduce(values) < 10.0 ** (self._digits - 1))
        return [self._numeric[k] for k in np.flatnonzero(hides & (self._digits > 0))]

    def _has_leading_zero(self, block: bytes) -> bool:
        codes = np.frombuffer(b"\n" + block, np.uint8)
        starts = (codes[:-2] <= ord('"')) | (codes[:-2] == ord(self._dialect.sep))
        return bool(np.any(starts & (codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10)))
