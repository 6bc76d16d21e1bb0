"""How numbers, dates and escaped text are written in the cells of a table.

A *plain* number is one that ``float`` reads, apart from its decimal mark. Other numbers have
thousands separators, a currency or a percent sign. A *code* is digits that a float would change.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable
from decimal import Context, Decimal

import numpy as np

from prpy.io.integers import MAX_EXACT_INTEGER
from prpy.io.spreadsheet.statistics import SUMMARY

# What R, MATLAB, Excel, pandas and Weka write for a missing value. In quotes it is a name.
UNLABELLED = frozenset(
    ["?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "<NA>", "<undefined>", "<missing>"]
)
# Among numbers there is no doubt. Among names, these may be a treatment or a genotype.
MISSING = frozenset(
    spelling
    for word in (
        "",
        "Null",
        "None",
        "-nan",
        "-nan(ind)",
        *UNLABELLED,
        *(f"'{word}" for word in UNLABELLED),
    )
    for spelling in (word, word.lower(), word.upper())
)
AMBIGUOUS = (
    "may have decimals or thousands, and no other cell tells which. "
    "Give the decimal mark: decimal='.' or decimal=','."
)

_LENIENT = Context(traps=[])
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))
_CURRENCY = r"(?:[$€£¥]\s?)?"
_GAP = r"\s'\u2019"  # between thousands, whatever the decimal mark


def _number_pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{_GAP}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:e[-+]?[0-9]+)?"
    amount = rf"{_CURRENCY}(?:{digits}|(?a:inf(?:inity)?))(?:\s?[%$€£¥])?"
    return re.compile(rf"{_CURRENCY}[-+\u2212]?{amount}|\({amount}\)", re.IGNORECASE)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_ANY_NUMBER = re.compile("|".join(number.pattern for number in _NUMBER.values()), re.IGNORECASE)
_DECORATION = {mark: re.compile(rf"[{_GAP}$€£¥%(){other}]") for mark, other in (".,", ",.")}
PLAIN = {
    mark: re.compile(rf"[-+]?(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")
    for mark in ".,"
}
_CODE = re.compile(r"0[0-9]+|[0-9]{16,}")
# These search many cells at once, each of which stands between zero bytes.
_CODE_AMONG = re.compile(rf"\0({_CODE.pattern})(?=\0)")
_THOUSANDS_AMONG = {mark: re.compile(rf"[{mark}][0-9]{{3}}[{mark}{_GAP}]") for mark in ".,"}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(?:(?P<iso>\d{4}[-/.]\d\d?[-/.]\d\d?)"
    r"|(?P<dotted>\d\d?\.\d\d?\.\d{4})"
    r"|(?P<first>\d\d?)(?:/|-(?=\d\d?-\d{4}))(?P<second>\d\d?)[-/](?:\d{4}|\d\d)"
    rf"|\d\d?[- ]{_MONTH}[- ](?:\d{{4}}|\d\d)|{_MONTH} \d\d?,? \d{{4}})"
    r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?)?",
    re.IGNORECASE,
)


def is_number(cell: str) -> bool:
    """Whether it is a number with a decimal point or with a decimal comma."""
    return bool(_ANY_NUMBER.fullmatch(cell))


def is_code(cell: str) -> bool:
    """Whether it is digits that would not survive as a number, such as 007."""
    return bool(_CODE.fullmatch(cell)) and (cell[0] == "0" or int(cell[:17]) > MAX_EXACT_INTEGER)


def are_codes(numbers: list[str]) -> bool:
    """Whether all are bare digits, and some are codes. Beside 7, 05 is a number like any other."""
    codes = list(filter(is_code, numbers))
    if not codes or not all(map(str.isdecimal, numbers)):
        return False
    return any(code[0] != "0" for code in codes) or min(map(len, codes)) == min(map(len, numbers))


def fewest_digits(cells: Iterable[str]) -> int:
    """The length of the shortest cell that is not missing, if all are bare digits, and else 0."""
    present = set(cells) - MISSING
    return min(map(len, present), default=16) if all(map(str.isdecimal, present)) else 0


def parse_number(cell: str, decimal: str) -> float | None:
    """Its value under this decimal mark, if it has one."""
    if PLAIN[decimal].fullmatch(cell):
        return float(cell.replace(",", "."))
    if not _NUMBER[decimal].fullmatch(cell):
        return None
    bare = _DECORATION[decimal].sub("", cell).replace(",", ".").replace("\u2212", "-")
    # Moving the point gives 1.1% the very value of 0.011, which dividing does not.
    value = float(Decimal(bare, _LENIENT).scaleb(-2, _LENIENT) if "%" in cell else bare)
    return -value if cell[0] == "(" else value


def plain_numbers(cells: list[str], decimal: str | None) -> np.ndarray | None:
    """The values, if all cells are bare numbers under this mark, or missing, and none is a code."""
    present = cells if MISSING.isdisjoint(cells) else [c for c in cells if c not in MISSING]
    joined = "\0".join(["", *present, ""])
    # Of these characters, float accepts just what PLAIN does.
    if joined.encode().translate(None, f"\0+-0123456789eE{decimal or ''}".encode()):
        return None
    if any(map(is_code, _CODE_AMONG.findall(joined))):
        return None
    with_points = joined.replace(",", ".").split("\0")[1:-1] if decimal == "," else present
    try:
        numbers = np.fromiter(map(float, with_points), float, len(present))
    except ValueError:
        return None
    if present is cells:
        return numbers
    values = np.full(len(cells), np.nan)
    values[[cell not in MISSING for cell in cells]] = numbers
    return values


def detect_decimal_mark(cells: list[str]) -> str | None:
    """The mark of most cells that can be read in one way only, if there are any."""
    joined, votes = "\0".join(cells), {".": 0, ",": 0}
    if "." not in joined and "," not in joined:
        return None

    @functools.cache
    def max_opposing(mark: str) -> int:
        """A vote for the other mark needs that mark, or this one amid groups of thousands."""
        other = "." if mark == "," else ","
        return joined.count(other) + len(_THOUSANDS_AMONG[mark].findall(joined))

    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark, number in _NUMBER.items() if number.fullmatch(cell)]
            if len(marks) == 1:
                votes[marks[0]] += 1
                if votes[marks[0]] > max_opposing(marks[0]):
                    break
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def normal_form(text: str) -> str:
    """One spelling for names that look the same: Unicode's NFC, with single, plain spaces.

    Text of several lines is no name, and stays as it is.
    """
    if "\n" in text or "\r" in text:
        return text
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_ZERO_WIDTH))
    return " ".join(text.split())


def _has_outer_space(text: str) -> bool:
    bare = text.strip("'")
    return bare != bare.strip()


def _is_formula(text: str) -> bool:
    return text.lstrip("'").startswith(("=", "+", "-", "@"))


def _is_value(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.startswith("# ") or any(one.fullmatch(bare) for one in (_ANY_NUMBER, DATE, SUMMARY))


def _is_in_apostrophes(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == "'"


def escape(text: str, *, values_too: bool = False) -> str:
    """Put an apostrophe before a formula, against CSV injection, and two round outer spaces.

    ``values_too`` also marks what would be read as a number, a date, a comment or a total, or be
    given its normal form.
    """
    is_marked = text.startswith("'")
    if is_marked and text.lstrip("'") in UNLABELLED:
        return f"'{text}"
    needs_mark = _is_formula(text) or ((values_too or is_marked) and _is_value(text))
    looks_quoted = (needs_mark or is_marked) and text.endswith("'")
    if looks_quoted or _has_outer_space(text) or (values_too and normal_form(text) != text):
        return f"'{text}'"
    return f"'{text}" if needs_mark else text


def unescape(cell: str) -> str:
    """The text that ``escape`` was given. Other apostrophes stay."""
    if not cell.startswith("'"):
        return cell
    if _is_in_apostrophes(cell):
        return cell[1:-1]
    is_marked = _is_formula(cell) or _is_value(cell) or cell.lstrip("'") in UNLABELLED
    return cell[1:] if is_marked else cell


def unquote(cell: str) -> str:
    """A cell in single quotes, as it is read in double ones. What ``escape`` wrote stays."""
    if not _is_in_apostrophes(cell) or escape(inner := cell[1:-1], values_too=True) == cell:
        return cell
    return f"'{inner}" if inner in UNLABELLED else inner.replace("\\'", "'").replace("''", "'")
