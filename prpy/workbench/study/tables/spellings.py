"""Values of a category that are probably one, such as 'Ctl' and 'ctl'."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from prpy.core.errors import PrpyError, listed
from prpy.io.spreadsheet.layout import normalize_name

if TYPE_CHECKING:
    import pandas as pd

Spellings = Literal["merge", "keep"]


class SpellingError(PrpyError):
    """Classes that may be one. ``open_table`` takes the answer as ``spellings``."""


def spelling_key(value: str) -> str:
    """What is left without letter case, spacing, a final point and Unicode form."""
    text = normalize_name(unicodedata.normalize("NFKC", value)).rstrip(".")
    return re.sub(r"(?<!\d) | (?!\d)", "", text)  # '1 10' is not '11 0'


def variants(values: Iterable[str]) -> list[tuple[str, ...]]:
    """The sets of values that differ only in spelling, each with the most frequent first."""
    by_key: dict[str, list[str]] = {}
    for value, _ in Counter(values).most_common():
        by_key.setdefault(spelling_key(value), []).append(value)
    return [tuple(found) for found in by_key.values() if len(found) > 1]


def merge_spellings(
    frame: "pd.DataFrame", columns: Sequence[str]
) -> tuple["pd.DataFrame", list[str]]:
    """With the most frequent spelling of each value in these columns; and a note for each."""
    frame, notes = frame.copy(deep=False), []
    for name in (name for name in columns if frame[name].dtype.kind == "O"):
        if found := variants(frame[name].dropna()):
            usual = {other: first for first, *others in found for other in others}
            frame[name] = frame[name].mask(frame[name].isin(usual), frame[name].map(usual))
            notes.append(
                f"In {name!r}, merged {listed(list(usual))} into "
                f"{listed([first for first, *_ in found])}."
            )
    return frame, notes
