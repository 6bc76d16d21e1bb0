"""Numbers as people type them, with a decimal point or a decimal comma."""

import re

from prpy.core.errors import PrpyError

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def format_number(value: float | None) -> str:
    return "" if value is None else f"{value:.15g}"


def parse_number(text: str, low: float, high: float, *, whole: bool = False) -> float:
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS.fullmatch(text) and not whole:
        decimal = format_number(float(text.replace(",", ".")))
        raise PrpyError(
            f"{text} can be read in two ways. Type {text.replace(',', '')} or {decimal}."
        )
    # As a whole number, 1.000 would be one to some and a thousand to others.
    is_number = re.fullmatch(r"[+-]?\d+", text) if whole else _NUMBER.fullmatch(text)
    if not is_number or not low <= (value := float(text.replace(",", "."))) <= high:
        limits = f" from {format_number(low)} to {format_number(high)}" * (high < 1e100)
        given = f"{text!r} will not do" if text else "it is empty"
        raise PrpyError(f"{given}. Type a {'whole ' * whole}number{limits}.")
    return int(value) if whole else value
