"""Rows of any form, dense or sparse and with or without a weight, from their tokens."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from prpy.core.errors import PrpyError, counted, described
from prpy.io.arff.header import Attribute, as_number
from prpy.io.arff.tokens import AS_SPACES, QUOTED_OR_COMMENT


class Cells(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray


class _Tokens:
    """All ``tokens`` of a block; row i has those from ``starts[i]`` to before ``ends[i]``."""

    def __init__(self, text: bytes, lineno: int) -> None:
        import pyarrow as pa
        import pyarrow.compute as pc

        # Quoted strings may hold blanks, so each waits as %n, which no bare word can be.
        stand_ins: dict[bytes, bytes] = {}

        def stand_in(match: re.Match[bytes]) -> bytes:
            is_comment = match[0].startswith(b"%")
            return b"" if is_comment else stand_ins.setdefault(match[0], b"%%%d " % len(stand_ins))

        if any(mark in text for mark in b"%'\""):
            text = QUOTED_OR_COMMENT.sub(stand_in, text)
        self._quoted = {word.rstrip(): quoted for quoted, word in stand_ins.items()}
        text = text.translate(AS_SPACES).replace(b"{", b" { ").replace(b"}", b" } ")
        lines = pc.split_pattern(pa.array([text]).view(pa.string()), "\n").flatten()
        lines = pc.ascii_trim_whitespace(lines)
        filled = np.flatnonzero(pc.binary_length(lines).to_numpy())
        words = pc.ascii_split_whitespace(lines.take(filled))
        offsets = words.offsets.to_numpy().astype(np.int64)
        self.tokens, self.starts, self.ends = words.flatten(), offsets[:-1], offsets[1:]
        self.linenos = lineno + filled

    def are(self, token: str, positions: np.ndarray) -> np.ndarray:
        """Which of these positions hold the token."""
        import pyarrow.compute as pc

        return np.asarray(pc.equal(self.tokens.take(positions), token))

    def at(self, positions: np.ndarray) -> list[bytes]:
        """The tokens as they were written."""
        words = self.tokens.take(positions).view("binary").to_pylist()
        return list(map(self._quoted.get, words, words))

    def fault(self, position: Any, cause: object, attribute: Attribute | None = None) -> PrpyError:
        """The error for the token at this position."""
        lineno = self.linenos[np.searchsorted(self.ends, position, "right")]
        place = f", attribute {attribute.name!r}" if attribute else ""
        return PrpyError(f"line {lineno}{place}: {cause}")


def _shown(token: bytes) -> str:
    return described(token.decode(errors="replace"))


def _weights(block: _Tokens, positions: np.ndarray) -> list[float]:
    weights = []
    for position, token in zip(positions, block.at(positions), strict=True):
        if (weight := as_number(token.decode(errors="replace"))) is None:
            raise block.fault(position, f"the weight {_shown(token)} is no number. Correct it.")
        weights.append(weight)
    return weights


def _indices(block: _Tokens, positions: np.ndarray, rows: np.ndarray, width: int) -> np.ndarray:
    """The attributes that the pairs of sparse rows name."""
    import pyarrow as pa

    try:
        indices = block.tokens.take(positions).cast("int64").to_numpy()
    except pa.ArrowInvalid:
        words = (word.strip(b"'\"") for word in block.at(positions))
        indices = np.array([int(w) if w.isdigit() and len(w) < 19 else -1 for w in words])
    if len(wrong := positions[(indices < 0) | (indices >= width)]):
        index = _shown(block.at(wrong[:1])[0])[1:-1]
        raise block.fault(wrong[0], f"there is no attribute {index}. Count from 0 to {width - 1}.")
    keys = rows * width + indices
    if np.any(keys[1:] <= keys[:-1]):
        order = np.argsort(keys, kind="stable")
        if len(twice := order[1:][np.diff(keys[order]) == 0]):
            cause = f"attribute {indices[twice[0]]} has two values. Remove one."
            raise block.fault(positions[twice[0]], cause)
    return indices


def _values(
    block: _Tokens,
    positions: np.ndarray,
    columns: np.ndarray,
    attributes: list[Attribute],
    is_numeric: np.ndarray,
) -> np.ndarray:
    import pyarrow as pa
    import pyarrow.compute as pc

    values, is_done = np.empty(len(positions)), np.zeros(len(positions), bool)
    with suppress(pa.ArrowInvalid):  # a number has quotes or a fault
        numbers = block.tokens.take(positions[is_numeric[columns]])
        numbers = pc.if_else(pc.equal(numbers, "?"), "nan", numbers).cast("float64")
        is_done = is_numeric[columns]
        values[is_done] = numbers.to_numpy()
    positions, columns = positions[~is_done], columns[~is_done]
    words = block.tokens.take(positions).dictionary_encode().indices.to_numpy().astype(np.int64)
    pairs = pa.array(words * len(attributes) + columns).dictionary_encode().indices.to_numpy()
    # Pairs of a word and an attribute are numbered as they appear, so a new maximum is a new pair.
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(pairs), prepend=-1))
    distinct: list[float] = []
    for column, token in zip(columns[firsts].tolist(), block.at(positions[firsts]), strict=True):
        try:
            distinct.append(attributes[column].value_of(token))
        except PrpyError as error:
            raise block.fault(positions[firsts[len(distinct)]], error, attributes[column]) from None
    values[~is_done] = np.array(distinct, float)[pairs]
    return values


def _count_values(
    block: _Tokens, ends: np.ndarray, is_sparse: np.ndarray, width: int
) -> np.ndarray:
    """How many values each row has between its start and these ends."""
    lengths = ends - block.starts
    is_whole = np.where(is_sparse, block.are("}", ends - 1) & (lengths % 2 == 0), lengths == width)
    if is_whole.all():
        return np.where(is_sparse, lengths // 2 - 1, lengths)
    row = is_whole.argmin()
    if is_sparse[row]:
        cause = "a sparse row has pairs of an index and a value, and ends in }, as {0 1.5, 3 red}."
        raise block.fault(block.starts[row], cause)
    remedy = (
        "Write ? for a missing value: as in Weka, nothing between two commas is no value."
        if lengths[row] < width
        else "Put quotes round a value with spaces or commas, and write decimals with a point."
    )
    counts = f"{counted(lengths[row], 'value')} for {counted(width, 'attribute')}"
    raise PrpyError(f"line {block.linenos[row]} has {counts}. {remedy}")


def read_token_rows(
    text: bytes, lineno: int, attributes: list[Attribute], is_numeric: np.ndarray
) -> tuple[Cells, np.ndarray]:
    """The values that are written, and the weights of the rows. The text starts in ``lineno``."""
    block = _Tokens(text, lineno)
    starts, ends = block.starts, block.ends
    is_weighted = block.are("{", np.maximum(ends - 3, starts)) & block.are("}", ends - 1)
    is_weighted &= ends - starts > 3
    weights = np.ones(len(starts))
    weights[is_weighted] = _weights(block, ends[is_weighted] - 2)
    is_sparse = block.are("{", starts)
    counts = _count_values(block, ends - 3 * is_weighted, is_sparse, len(attributes))
    rows = np.repeat(np.arange(len(starts)), counts)
    columns = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    in_pair = is_sparse[rows]
    positions = starts[rows] + np.where(in_pair, 2 * columns + 2, columns)
    columns[in_pair] = _indices(block, positions[in_pair] - 1, rows[in_pair], len(attributes))
    return Cells(rows, columns, _values(block, positions, columns, attributes, is_numeric)), weights
