"""Dense rows that are plain CSV, as those of most files are."""

from typing import Any

import numpy as np

from prpy.core.errors import PrpyError
from prpy.io.arff.header import Attribute
from prpy.io.arff.tokens import LONE_VALUE

_MISSING = ["?", " ?", "? ", " ? ", "\t?"]


def _codes(cells: Any, attribute: Attribute) -> np.ndarray | None:
    matches = list(map(LONE_VALUE.fullmatch, cells.dictionary.to_pylist()))
    tokens = [match[1] for match in matches if match]
    if len(tokens) < len(matches):
        return None
    return np.array(list(map(attribute.value_of, tokens)), float)[cells.indices.to_numpy()]


def read_plain_rows(text: bytes, attributes: list[Attribute]) -> list[np.ndarray] | None:
    """The values by attribute, or None unless each cell is a single token and a valid value.

    If they all are, splitting at the separator gives the tokens that Weka sees. The text has no
    empty lines.
    """
    import pyarrow as pa
    from pyarrow import csv

    first = text[: text.index(b"\n", 1)]
    if b"{" in first:
        return None
    separator = "," if b"," in first else "\t" if b"\t" in first else " "
    coded = pa.dictionary(pa.int32(), pa.binary())
    types = {
        str(column): pa.float64() if attribute.kind == "numeric" else coded
        for column, attribute in enumerate(attributes)
    }
    try:
        table = csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(use_threads=False, block_size=len(text), column_names=list(types)),
            csv.ParseOptions(delimiter=separator, quote_char=False),
            csv.ConvertOptions(column_types=types, null_values=_MISSING),
        )
        columns = []
        for attribute, cells in zip(attributes, table.columns, strict=True):
            is_numeric = attribute.kind == "numeric"
            values = cells.to_numpy() if is_numeric else _codes(cells.combine_chunks(), attribute)
            if values is None:
                return None
            columns.append(values)
    except (pa.ArrowInvalid, PrpyError):
        return None
    return columns
