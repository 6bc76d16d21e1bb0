"""The rows after @data, in blocks of whole lines.

A block that is plain CSV goes to pyarrow's reader of that. Any other, with sparse rows, weights,
quoted commas or a fault, is split into Weka's tokens by pyarrow's string functions.
"""

import re
from collections.abc import Sequence
from typing import IO, NamedTuple

import numpy as np

from prpy.core.errors import PrpyError
from prpy.core.memory import check_memory
from prpy.core.runtime.threads import run_all
from prpy.io.arff.header import Header, as_bytes, read_line
from prpy.io.arff.plain_rows import read_plain_rows
from prpy.io.arff.token_rows import read_token_rows
from prpy.io.arff.tokens import BLANK

MAX_VALUES = 2**30  # a sparse file can be far smaller than its matrix
BLOCK_SIZE = 2**20  # characters
_MOST_PLAIN_ATTRIBUTES = 1000  # the reader of CSV has a cost for each column of each block
_EMPTY_LINE = re.compile(rb"\n%s*+(?:%%.*)?(?=\n)" % BLANK)


class Block(NamedTuple):
    text: bytes  # which starts and ends with a line end
    lineno: int  # of the line that ends at its start
    rows: slice
    has_empty_lines: bool  # or lines of comment


class Rows(NamedTuple):
    features: np.ndarray
    others: np.ndarray
    weights: np.ndarray


def _read_blocks(stream: IO[str], header: Header) -> list[Block]:
    """All the text, if the table that it stands for is within the limits."""
    blocks, lineno, n_rows, size, rest = list[Block](), header.lineno - 1, 0, 0, header.rest
    while text := rest + as_bytes(stream.read(BLOCK_SIZE) + read_line(stream)):
        text, rest = b"".join([b"\n", text, b"" if text.endswith(b"\n") else b"\n"]), b""
        n_lines = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n"))) - 1
        start, n_rows = n_rows, n_rows + n_lines - len(_EMPTY_LINE.findall(text))
        if n_rows > start:
            blocks.append(Block(text, lineno, slice(start, n_rows), n_rows - start < n_lines))
            size += len(text)
        lineno += n_lines
        n_values, remedy = n_rows * len(header.attributes), "Use fewer objects or attributes."
        if n_values > MAX_VALUES:
            raise PrpyError(
                f"the data has more than {MAX_VALUES:,} values, counting those that sparse rows "
                f"omit, which is the limit. {remedy}"
            )
        what = f"{n_rows:,} objects of {len(header.attributes):,} attributes"
        check_memory(n_values + n_rows + size / 8, what, remedy)
    return blocks


def read_rows(stream: IO[str], header: Header, is_feature: Sequence[bool]) -> Rows:
    """The values of the features and of the other attributes, and each object's weight."""
    blocks, attributes = _read_blocks(stream, header), header.attributes
    n_rows = blocks[-1].rows.stop if blocks else 0
    parts = np.flatnonzero(is_feature), np.flatnonzero(np.logical_not(is_feature))
    matrices = [np.empty((n_rows, len(part))) for part in parts]
    omitted = np.array([attribute.omitted for attribute in attributes])
    is_numeric = np.array([attribute.kind == "numeric" for attribute in attributes])
    place = np.empty(len(attributes), np.int64)  # of each attribute in its matrix
    place[parts[0]], place[parts[1]] = (np.arange(len(part)) for part in parts)
    weights, in_features = np.ones(n_rows), np.array(is_feature)

    def read(block: Block) -> None:
        text, rows, plain = block.text, block.rows, None
        if len(attributes) <= _MOST_PLAIN_ATTRIBUTES:
            filled = _EMPTY_LINE.sub(b"", text) if block.has_empty_lines else text
            plain = read_plain_rows(filled, attributes)
        if plain is not None:
            for matrix, part in zip(matrices, parts, strict=True):
                if len(part):
                    matrix[rows] = np.array([plain[column] for column in part]).T
            return
        cells, weights[rows] = read_token_rows(text, block.lineno, attributes, is_numeric)
        masks = in_features[cells.columns], ~in_features[cells.columns]
        for matrix, part, mask in zip(matrices, parts, masks, strict=True):
            matrix[rows] = omitted[part]
            matrix[rows][cells.rows[mask], place[cells.columns[mask]]] = cells.values[mask]

    run_all(read, blocks)
    return Rows(matrices[0], matrices[1], weights)
