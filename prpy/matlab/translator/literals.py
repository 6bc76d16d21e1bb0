"""Numbers, texts, ranges, and matrices and cells in brackets."""

import math

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.code import Code, called, infix, listed, quoted, shifted
from prpy.matlab.translator.kinds import Kind, Size
from prpy.matlab.translator.routine_calls import joined_mappings
from prpy.matlab.translator.scope import Scope, translated
from prpy.matlab.translator.subscripts import spread

EMPTY = Code("ml.empty()", k.MATRIX.but(form="array", rows=0, columns=0), short="[]")
_LARGEST_INTEGER = 10**9  # larger ones stay floats, so that their products round as MATLAB's do
_MOST_TERMS = 30  # of a text that is joined by +


@translated.register
def _number(node: s.Number, scope: Scope) -> Code:
    if node.text.endswith("j"):
        return Code(node.text, k.NUMBER.but(real=False))
    value = float(node.text)
    if value.is_integer() and value <= _LARGEST_INTEGER:
        return Code(str(int(value)), k.constant(int(value)))
    high = math.ceil(value) if value <= _LARGEST_INTEGER else None
    return Code(node.text + ".0" * node.text.isdecimal(), k.NUMBER.but(low=value, high=high))


@translated.register
def _text(node: s.Text, scope: Scope) -> Code:
    if node.is_string:
        return called("ml.String", quoted(node.value))
    return text(node.value)


def text(value: str) -> Code:
    return Code(quoted(value), k.STR.but(rows=min(len(value), 1), columns=len(value), text=value))


@translated.register
def _range(node: s.Range, scope: Scope) -> Code:
    parts = [translated(one, scope) for one in (node.start, node.step, node.stop) if one]
    start, stop = parts[0].kind, parts[-1].kind
    if not all(one.kind.of == "double" for one in parts):
        return called("ml.colon", *parts)  # it may be of characters or of integers
    length = stop.symbol if node.step is None and start.symbol == 1 and stop.is_int else None
    if isinstance(start.symbol, int) and isinstance(stop.symbol, int) and node.step is None:
        length = max(stop.symbol - start.symbol + 1, 0)
    kind = element_of(parts).but(form="array", columns=length if stop.low >= 0 else None)
    if (bounds := range_arguments(parts)) is None:
        return called("ml.colon", *parts, kind=kind)
    row, short = f"np.arange({bounds}, dtype=float)[None, :]", called("ml.colon", *parts).text
    return Code(row, kind, short=short, bounds=(parts[0], parts[-1]))


def element_of(parts: list[Code]) -> Kind:
    """The kind of a value in a range that has this start, perhaps this step, and this stop."""
    start, stop = parts[0].kind, parts[-1].kind
    step = parts[1].kind if len(parts) == 3 else k.constant(1)
    first, last = (stop, start) if isinstance(step.high, int) and step.high < 0 else (start, stop)
    kind = k.NUMBER.but(whole=start.is_int and step.is_int)
    if step.low > 0 or first is stop:
        kind = kind.but(low=first.low, high=last.high if last.symbol is None else last.symbol)
    return kind


def range_arguments(parts: list[Code], by: int = 0) -> str | None:
    """The arguments of Python's ``range``, if that gives these values plus ``by``."""
    step = parts[1].kind.symbol if len(parts) == 3 else 1
    if not (all(one.kind.is_int for one in parts) and isinstance(step, int) and step):
        return None
    start, stop = shifted(parts[0], by).text, shifted(parts[-1], by + (1 if step > 0 else -1)).text
    return listed([start, stop, str(step)] if step != 1 else [start, stop][start == "0" :])


@translated.register
def _matrix(node: s.Matrix, scope: Scope) -> Code:
    rows = [[spread(one, scope, in_list=True) for one in row] for row in node.rows]
    if node.is_cell:
        return _cell(rows)
    if not rows:
        return EMPTY
    parts = [one for row in rows for one in row]
    if len(parts) == 1 and (parts[0].kind.is_matrix or parts[0].kind.is_str):
        return parts[0]
    if all(one.kind.is_number for one in parts) and len({*map(len, rows)}) == 1:
        return _array_of_numbers(rows)
    if len(rows) == 1 and len(parts) <= _MOST_TERMS and all(one.kind.is_str for one in parts):
        joined = parts[0]
        for part in parts[1:]:
            joined = infix(joined, "+", part, k.STR)
        return joined
    if len(rows) > 1 and len(parts) > len(rows):
        kind = concatenated([one.kind for one in parts], None)
        return called("ml.block", *(f"[{listed(_texts(row))}]" for row in rows), kind=kind)
    return concatenation(parts, scope, side_by_side=len(rows) == 1)


def _texts(row: list[Code]) -> list[str]:
    return [one.text for one in row]


def _cell(rows: list[list[Code]]) -> Code:
    # A cell in a cell is an element of it, so only comma-separated lists hide the size.
    is_counted = len(rows) == 1 and not any(one.is_starred for one in rows[0])
    kind = k.CELL.but(rows=1, columns=len(rows[0])) if is_counted else k.CELL
    return called("ml.cell_of", *(f"[{listed(_texts(row))}]" for row in rows), kind=kind)


def _array_of_numbers(rows: list[list[Code]]) -> Code:
    kinds = [one.kind for row in rows for one in row]
    kind = k.MATRIX.but(form="array", rows=len(rows), columns=len(rows[0]))
    kind = kind.but(whole=all(one.whole for one in kinds), low=min(one.low for one in kinds))
    nested = f"[{listed(f'[{listed(row)}]' for row in rows)}]"
    short = nested[1:-1] if len(rows) == 1 else None
    return Code(f"np.array({nested}, dtype=float)", kind, short=short)


def concatenation(parts: list[Code], scope: Scope, *, side_by_side: bool) -> Code:
    kinds = [one.kind for one in parts]
    kind = concatenated(kinds, side_by_side)
    # PRTools continues a part that is itself stacked or parallel, where these would nest it.
    if len(parts) > 1 and all(one.of == "mapping" and one.mapping for one in kinds):
        joiner = scope.routine("stacked" if side_by_side else "parallel")
        return called(joiner, f"[{listed(parts)}]", kind=kind)
    shared = {one.rows if side_by_side else one.columns for one in kinds}
    are_arrays = all(one.of == "double" and one.form == "array" for one in kinds)
    if are_arrays and len(shared) == 1 and None not in shared:
        joiner = "np.hstack" if side_by_side else "np.vstack"
        return called(joiner, f"[{listed(_texts(parts))}]", kind=kind.but(form="array"))
    return called("ml.horzcat" if side_by_side else "ml.vertcat", *_texts(parts), kind=kind)


def concatenated(parts: list[Kind], side_by_side: bool | None) -> Kind:
    """The kind of these, joined side by side, one above the other, or in blocks."""
    classes = {one.of for one in parts}
    if classes == {"mapping"}:
        return joined_mappings(parts)
    if classes == {"dataset"}:
        return k.DATASET
    if not all(one.is_matrix for one in parts) or "double" not in classes:
        return k.UNKNOWN
    kind = k.MATRIX.but(real=all(one.real for one in parts), low=min(one.low for one in parts))
    if side_by_side is None:
        return kind
    across, along = ("rows", "columns") if side_by_side else ("columns", "rows")
    # An empty part is left out, whatever its size, so only a full one tells the result's.
    full = [one for one in parts if _is_positive(one.rows) and _is_positive(one.columns)]
    sizes: dict[str, Size] = {across: getattr(full[0], across)} if full else {}
    if len(full) == len(parts):
        sizes[along] = sum(getattr(one, along) for one in parts)
    has_several = len(full) > 1 or any(one.rows != 1 or one.columns != 1 for one in full)
    return kind.but(**sizes, form="array" if has_several else "matrix")


def _is_positive(size: Size) -> bool:
    return isinstance(size, int) and size > 0
