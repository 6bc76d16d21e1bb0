"""Headers that are more or less than one row of names, as various programs write them."""

import itertools
import re
from dataclasses import replace

from prpy.core.errors import PrpyError, counted
from prpy.io.spreadsheet import row_kinds
from prpy.io.spreadsheet.cell_values import is_number
from prpy.io.spreadsheet.layout import (
    LEVEL_SEPARATOR,
    Grid,
    Layout,
    filled_width,
    is_identifier_name,
    n_filled,
)

_SAMPLE = 200  # rows
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_LABEL = {"class", "c"}
_ORANGE_NO_FEATURE = {"meta", "m", "ignore", "i", "weight", "w", *_ORANGE_LABEL}


def read_header(grid: Grid, number: int, sep: str | None, *, is_given: bool) -> Layout:
    """The layout of a table that has its names in the row with this number."""
    names, below = grid[number - 1], [row for row in grid[number : number + _SAMPLE] if any(row)]
    width = max(map(filled_width, below), default=0)
    names = _without_comment_mark(names, width)
    if sep == " " and len(names) > width > 0:  # no cell is empty, so the others would shift
        if names[0].startswith("#") and not is_given:
            return Layout([], 0, grid[:number])
        if names[0] != "#":
            raise PrpyError(
                f"row {number} has {counted(len(names), 'name')} for "
                f"{counted(width, 'column')}. Put quotes round names that hold a space."
            )
    if has_unnamed_index(names, below, sep):
        names = ["", *names]
    elif names and names[0].startswith("#") and len(names) < width and not is_given:
        return Layout([], 0, grid[:number])
    layout = Layout(_joined(names, grid[: number - 1], is_given), number, grid[:number])
    if len(grid) > number + 1 and _is_orange(grid[number], grid[number + 1]):
        return _with_orange_flags(layout, grid[number], grid[number + 1])
    # Units, and other rows of words that the user has decided against as the header.
    for i in range(number, min(number + _SAMPLE, len(grid) - 1)):
        row, below = grid[i], [row for row in grid[i + 1 : i + _SAMPLE] if any(row)]
        if not any(row):
            continue
        describes = (
            is_given and not row_kinds.has_repeated_words(row) and row_kinds.is_names(row, below)
        )
        describes = describes and len(row_kinds.numeric_columns(below)) > 1
        describes = describes or row_kinds.describes(row, names, below)
        describes = describes or row_kinds.restates(row, names, below)
        # Below names of two parts, pandas gives the name of the index a row of its own.
        is_index_name = n_filled(row) == 1 and row[0] and not names[0] and layout.header != names
        if not (describes or (is_index_name and i == number) or row_kinds.is_units(row, below)):
            break
        layout = replace(layout, above=grid[: i + 1])
    return layout


def _without_comment_mark(names: list[str], width: int) -> list[str]:
    """NumPy's savetxt writes '# ' before the header, whose separator is the user's choice."""
    if not names or not re.match(r"#( (?!of )|$)", names[0]):
        return names
    if any(name.startswith("#") for name in names[1:]):  # it stands for 'number of'
        return names
    if names[0] != "#":
        return [names[0][1:].strip(), *names[1:]]
    parts = re.split(r" ?[,;] ?", " ".join(names[1:]))
    if len(parts) == width > 1:
        return parts
    return names[1:] if len(names) == width + 1 else names


def has_unnamed_index(names: list[str], below: Grid, sep: str | None) -> bool:
    """Whether each row starts with its own name, above which R's write.table writes nothing."""
    if not sep or not below or not all(names) or any(map(is_number, names)):
        return False
    if {len(row) for row in below} != {len(names) + 1} or not any(row[-1] for row in below):
        return False
    row_names = {row[0] for row in below}
    if len(row_names) < len(below) or any(is_number(n) and not n.isdecimal() for n in row_names):
        return False
    if names[0].startswith("#") or is_identifier_name(names[0]):
        return False
    # Without a decimal point in sight, the extra cell may be the decimals of 1,5.
    has_points = any("." in cell and is_number(cell) for row in below for cell in row)
    return len(names) > 1 and has_points if sep == "," else len(below) > 1


def _fill_forward(left: str, cell: str) -> str:
    """A merged cell has its text on the left."""
    return cell or left


def _joined(names: list[str], above: Grid, is_given: bool) -> list[str]:
    """With the rows above, where those tell names apart, as in CellProfiler, or fill gaps."""
    parts = [[name] for name in names]
    for level, upper in enumerate(reversed(above)):
        if not any(upper) or any(cell.endswith(":") for cell in upper):
            break
        upper = (upper + [""] * len(names))[: len(names)]
        filled = [tuple(part) for part in parts if any(part)]
        is_full = n_filled(upper) >= len(filled) and row_kinds.has_repeated_words(upper)
        if len(set(filled)) == len(filled) and (is_given or level or not is_full):
            if not level and not is_given and (n_filled(upper) > 1 or not upper[0]):
                parts = [[name or other] for name, other in zip(names, upper, strict=True)]
            break
        spread = itertools.accumulate(upper, _fill_forward)
        for part, own, name in zip(parts, upper, spread, strict=True):
            part.insert(0, name if any(part) else own)
    joined = [LEVEL_SEPARATOR.join(dict.fromkeys(filter(None, part))) for part in parts]
    return joined if len(set(filter(None, joined))) == n_filled(joined) else names


def is_orange_types(row: list[str]) -> bool:
    """Whether it has Orange's types, of which a list of categories is one."""
    cells = list(filter(None, row))
    types = [cell in _ORANGE_TYPES for cell in cells]
    return any(types) and all(cell in _ORANGE_TYPES or " " in cell for cell in cells)


def _is_orange(types: list[str], flags: list[str]) -> bool:
    words = (cell.split()[0] for cell in flags if cell)
    has_flags = all(word in _ORANGE_NO_FEATURE or "=" in word for word in words)
    return has_flags and is_orange_types(types) and types != flags


def _with_orange_flags(layout: Layout, types: list[str], flags: list[str]) -> Layout:
    """Orange's second row has types, and its third says which columns are no features."""
    columns = itertools.zip_longest(layout.header, types, flags, fillvalue="")
    roles = {name: (kind, set(flag.split())) for name, kind, flag in columns if name}
    label = next((name for name, (_, flag) in roles.items() if flag & _ORANGE_LABEL), None)
    groups = [
        name
        for name, (kind, flag) in roles.items()
        if name != label and (flag & _ORANGE_NO_FEATURE or kind in ("s", "string", "text"))
    ]
    return replace(layout, above=[*layout.above, types, flags], label=label, groups=tuple(groups))
