"""Which class a typed name means. It is kept as typed, unless it is a known name spelled otherwise.

A name in square brackets, which no spreadsheet rewrites, is always taken as typed.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from prpy.core.errors import PrpyError, listed
from prpy.io.spreadsheet.cell_values import is_number
from prpy.workbench.label.retyping import may_become, shows_text_is_kept

if TYPE_CHECKING:
    import pandas as pd

_MAX_ROWS = 10
_WITH_ZEROS = re.compile(r"(-?(?:0|[1-9][0-9]*))[.,]0+")  # as pandas writes whole numbers
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # such as AaBb, in lower case


class Ambiguous(PrpyError):
    """A name that may stand for either of two classes."""

    def __init__(self, name: str, others: Iterable[str], cause: str) -> None:
        choices = " or ".join(f"[{one}]" for one in sorted({name, *others}))
        super().__init__(f"{cause}. Write the class that you mean in square brackets: {choices}.")
        self.name = name

    def located(self, cells: "pd.Series[str]") -> PrpyError:
        """With the rows that have the name, in a column that is indexed by them."""
        rows = cells.index[cells == self.name]
        more = f" and {len(rows) - _MAX_ROWS} more" if len(rows) > _MAX_ROWS else ""
        where = f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_MAX_ROWS]))}{more}"
        return PrpyError(f"{where}, column {cells.name!r}: {self}")


def bracketed(text: str) -> str | None:
    """The name between the brackets, if it has them."""
    match = re.fullmatch(r"\[(.+)\]", text)
    return match[1].strip() or None if match else None


def _whole(name: str) -> str:
    """Without the .0 of a whole number."""
    return match[1] if (match := _WITH_ZEROS.fullmatch(name)) else name


def _in_known_case(name: str, classes: Collection[str]) -> str:
    """Drug and DRUG are drug, and Aa is not aa. Whether B is b cannot be told."""
    word = name.casefold()
    twins = sorted(one for one in classes if one.casefold() == word)
    if not twins or _GENOTYPE.fullmatch(word):
        return name
    usual = {name.lower(), name.upper(), name.capitalize(), name.title()}
    if len(word) > 2 and len(twins) == 1 and {name, *twins} <= usual:
        return twins[0]
    raise Ambiguous(name, twins, f"{name!r} differs from {listed(twins)} only in letter case")


def class_of(typed: str, classes: Collection[str]) -> str:
    """For a name that no spreadsheet has changed, given the set of known classes."""
    if typed in classes:
        return typed
    if name := bracketed(typed):
        return name
    if not is_number(typed):
        return _in_known_case(typed, classes)
    twins = [one for one in classes if one.replace(",", ".") == typed.replace(",", ".")]
    if all(map(_WITH_ZEROS.fullmatch, filter(is_number, classes))):
        twins += [one for one in classes if _whole(one) == typed]
    return twins[0] if len(twins) == 1 else typed


def _in_turn(cells: Collection[str]) -> list[str]:
    """The most frequent spelling comes first, and so names its class. Those in brackets lead."""
    distinct = (cell for cell, _ in Counter(cells).most_common())
    return sorted(distinct, key=lambda cell: not bracketed(cell))


def classes_of_labels(cells: Collection[str]) -> dict[str, str]:
    """For each different cell of the table's column of labels, its class.

    One cell in brackets keeps all spellings of its name apart. Other brackets are part of a name.
    """
    found: dict[str, str] = {}
    bare = {cell: bracketed(cell) or cell for cell in _in_turn(cells)}
    keys = {cell: _whole(name).casefold() for cell, name in bare.items()}
    spellings = Counter(keys.values())
    apart = {key for cell, key in keys.items() if bracketed(cell) and spellings[key] > 1}
    classes: set[str] = set()
    for cell, key in keys.items():
        if key in apart or spellings[key] == 1:
            found[cell] = bare[cell] if key in apart else cell
        elif twins := [one for one in classes if is_number(cell) and keys[one] == key]:
            raise Ambiguous(cell, twins, f"{cell!r} and {twins[0]!r} may be one class or two")
        else:
            found[cell] = _in_known_case(cell, classes)
            classes.add(found[cell])
    return found


def classes_of_answers(
    cells: Collection[str], known: Collection[str], column: Collection[str]
) -> dict[str, str]:
    """For each different one of the new ``cells`` in a sheet's ``column`` of answers, its class."""
    found: dict[str, str] = {}
    marked = set(filter(None, map(bracketed, column)))
    numbers = set(filter(is_number, column))
    # A column in a number format has 1.00 and 2.00 for the classes 1 and 2.
    is_padded = all(map(_WITH_ZEROS.fullmatch, numbers)) and numbers.isdisjoint(known)
    is_padded &= len(set(map(_whole, numbers)).intersection(known)) > 1
    is_kept = not is_padded and any(map(shows_text_is_kept, column))
    for cell in _in_turn(cells):
        classes, name = {*known, *found.values()}, _whole(cell) if is_padded else cell
        # What stands in this column as it was typed has not been rewritten in its other cells.
        candidates = () if is_kept else {*known, *marked}.difference(column)
        originals = sorted(one for one in candidates if may_become(one, name))
        if not originals:
            found[cell] = class_of(name, classes)
        elif len(originals) == 1 and name not in classes and originals[0] not in marked:
            found[cell] = originals[0]
        else:
            cause = f"{cell!r} may be what a spreadsheet made of {listed(originals)}"
            raise Ambiguous(cell, originals, cause)
    return found
