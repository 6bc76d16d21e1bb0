"""What a spreadsheet makes of text that it takes for a number, a truth value, a date or a time."""

import calendar
import math
import re

from prpy.io.spreadsheet.cell_values import DATE, detect_decimal_mark, is_number, parse_number

_SHORTEST = r"-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]*[1-9])?"
_SCIENTIFIC = r"-?[0-9](?:[.,][0-9]+)?[eE][-+][0-9]{2,3}"
_TIME = re.compile(r"(\d\d?):(\d\d?)(?::(\d\d?))?(?: ?[AP]M)?")
_MONTH_AND_NUMBER = r"\d\d?(?:-|\. ?)[A-Z][a-z]{2}|[A-Z][a-z]{2}[- ]\d\d"
# As spreadsheets write values. They never write 007, 1.10, 1e3, true or 3/4 of their own accord.
_WRITTEN = re.compile(
    rf"{_SHORTEST}|{_SCIENTIFIC}|-?\d+[.,]00 ?%|TRUE|FALSE|(?i:{DATE.pattern})"
    rf"|{_MONTH_AND_NUMBER}|\d\d\.\d\d\.\d\d|\d\d?(?::\d\d){{1,2}}(?: [AP]M)?"
)
_DATE_PARTS = re.compile(r"(\d{1,4}|[a-z]+)[-/., ]*(\d{1,4}|[a-z]+)(?:[-/., ]+(\d{1,4}))?\.?")
_DIGITS_KEPT = 1e-14


def _number(text: str) -> float | None:
    return parse_number(text, detect_decimal_mark([text]) or ".")


def _month(part: str) -> int:
    """Its number, or 0."""
    if part.isdecimal():
        return int(part) if int(part) <= 12 else 0
    names = [name.lower() for name in calendar.month_name]
    return next((k for k, name in enumerate(names) if len(part) > 2 and name.startswith(part)), 0)


def _dates(text: str) -> set[tuple[int | None, int, int]]:
    """Each year (of its century, if given), month and day that some country reads in it."""
    if text.isdecimal() or not (match := _DATE_PARTS.fullmatch(text.lower())):
        return set()
    a, b, c = match.groups()
    if c is None:
        orders = [(None, a, b), (None, b, a), (b, a, "1"), (a, b, "1")]
    else:
        orders = [(a, b, c)] if len(a) == 4 else [(c, a, b), (c, b, a)]
    return {
        (None if year is None else int(year) % 100, _month(month), int(day))
        for year, month, day in orders
        if (year or "0").isdecimal() and _month(month) and day.isdecimal() and 0 < int(day) <= 31
        if c or year is None or int(year) > 31 or not month.isdecimal()
    }


def _is_same_date(typed: str, saved: str) -> bool:
    if re.sub(r"\w+", "", typed) == re.sub(r"\w+", "", saved) and DATE.fullmatch(typed):
        # In one format, 03/05/2024 and 05/03/2024 are two days.
        fields = ([part[-2:].zfill(2) for part in re.findall(r"\w+", t)] for t in (typed, saved))
        if next(fields)[:2] != next(fields)[:2]:
            return False
    return any(
        one[1:] == other[1:] and (one[0] == other[0] or None in (one[0], other[0]))
        for one in _dates(typed)
        for other in _dates(saved)
    )


def shows_text_is_kept(cell: str) -> bool:
    """Whether it is a number that no spreadsheet would have left so, such as 007 or 1.10."""
    return bool(re.fullmatch(r"[0-9.]+(?:[eE][0-9]+)?", cell)) and (
        is_number(cell) and not _WRITTEN.fullmatch(cell)
    )


def may_become(typed: str, saved: str) -> bool:
    """Whether a spreadsheet may save the one text as the other, different one."""
    if typed == saved or not _WRITTEN.fullmatch(saved):
        return False
    if (value := _number(saved)) is not None:
        other = _number(typed)
        tolerance = _DIGITS_KEPT if "e" in saved.lower() else 0
        return other is not None and math.isclose(value, other, rel_tol=tolerance)
    if time := _TIME.fullmatch(saved):
        other_time = _TIME.fullmatch(typed)
        return other_time is not None and all(
            int(one) == int(other)
            for one, other in zip(time.groups("0"), other_time.groups("0"), strict=True)
        )
    return typed.upper() == saved or _is_same_date(typed, saved)
