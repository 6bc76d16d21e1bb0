"""Reading from a variable: ``x(i, :)``, ``c{k}`` and ``s.name``."""

from typing import NamedTuple

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.code import Code, called, listed, shifted
from prpy.matlab.translator.kinds import Kind, Size
from prpy.matlab.translator.names import split_target, walk
from prpy.matlab.translator.scope import Scope, is_attribute, translated

ALL = Code('":"')


class Subscript(NamedTuple):
    """A subscript as NumPy takes it."""

    text: str
    sort: str  # 'number', 'slice' or 'list'
    length: Size
    is_inside: bool  # whether it is certain to stay within the array


@translated.register
def _colon(node: s.Colon, scope: Scope) -> Code:
    return ALL


@translated.register
def _end(node: s.End, scope: Scope) -> Code:
    if not scope.ends:
        return scope.faulty("end stands outside the subscripts of a variable")
    base, position, count = scope.ends[-1]
    kind = base.kind
    if count == 2 and (kind.form == "array" or kind.of == "dataset"):
        return Code(f"{base.atom}.shape[{position}]", k.size_kind(size_along(kind, position, 2)))
    if count == 1 and kind.form == "array":
        return Code(f"{base.atom}.size", k.size_kind(size_along(kind, 0, 1)))
    where = [str(position + 1), str(count)] if count > 1 else []
    return called("ml.end", base.text, *where, kind=k.COUNT)


def size_along(kind: Kind, position: int, count: int) -> Size:
    """What a subscript in this position counts up to."""
    if count == 2:
        return (kind.rows, kind.columns)[position]
    return kind.columns if kind.rows == 1 else kind.rows if kind.columns == 1 else None


def subscripts_of(node: s.Index, base: Code, scope: Scope) -> list[Code]:
    codes = []
    for position, argument in enumerate(node.arguments):
        scope.ends.append((base, position, len(node.arguments)))
        code = spread(argument, scope)
        codes.append(
            _as_range(code) if isinstance(argument, s.Range) and not argument.step else code
        )
        scope.ends.pop()
    if any(one.is_starred for one in codes):
        plain = [
            one for one, code in zip(node.arguments, codes, strict=True) if code.text[0] != "*"
        ]
        if any(isinstance(part, s.End) for one in plain for part in walk(one)):
            return [scope.refused("end beside a comma-separated list")]
    return codes


def _as_range(code: Code) -> Code:
    """``a:b`` in a spelling with which helpers take a slice."""
    if code.bounds:
        return code._replace(
            short=f"range({code.bounds[0].text}, {shifted(code.bounds[1], 1).text})"
        )
    return code._replace(short=code.text.replace("ml.colon", "ml.inclusive", 1))


def spread(node: s.Expression, scope: Scope, *, in_list: bool = False) -> Code:
    """An argument or an element, which may be a comma-separated list such as ``c{:}``.

    Outside ``in_list``, what looks like one value is taken for one, and checked when it runs.
    """
    if not is_reading(node, scope):
        return translated(node, scope)
    assert isinstance(node, s.Index | s.Field)
    base = container(node.base, scope)
    if isinstance(node, s.Field):
        several = in_list or _selects_several(node.base)
        return field(base, translated(node.name, scope), several=several)
    subscripts = subscripts_of(node, base, scope)
    several = _selects_several(node) or any(one.kind.form == "array" for one in subscripts)
    several = several or (in_list and not all(one.kind.is_number for one in subscripts))
    return content(base, subscripts, several=several)


def is_reading(node: s.Expression, scope: Scope) -> bool:
    """Whether this is a field or the content of a cell, from a variable."""
    if not (isinstance(node, s.Field) or (isinstance(node, s.Index) and node.braces)):
        return False
    root, _ = split_target(node)
    return isinstance(root, s.Name) and (root.name in scope.state.kinds or scope.state.is_open)


def _selects_several(node: s.Expression) -> bool:
    several = s.Colon | s.Range | s.Matrix
    return isinstance(node, s.Index) and any(isinstance(one, several) for one in node.arguments)


def container(node: s.Expression, scope: Scope) -> Code:
    """A value to read a part from, for which ``s(i)`` in ``s(i).name`` need not be a copy."""
    code = translated(node, scope)
    if isinstance(node, s.Index) and code.text.startswith("ml.index("):
        root = split_target(node)[0]
        shares = frozenset([root.name if isinstance(root, s.Name) else ""])
        return code._replace(text=code.text.replace("index", "element", 1), shares=shares)
    return code


def _inside(base: Code) -> frozenset[str]:
    return frozenset(name.removesuffix(".") + "." for name in base.shares) or frozenset([""])


def field(base: Code, name: Code, *, several: bool = False) -> Code:
    text = name.kind.text
    if base.kind.of == "struct" and base.kind.form == "scalar" and text and is_attribute(text):
        return Code(f"{base.atom}.{text}", shares=_inside(base))
    helper = "*ml.fields" if several and base.kind.of not in ("dataset", "mapping") else "ml.field"
    return called(helper, base.text, name)._replace(shares=_inside(base))


def content(base: Code, subscripts: list[Code], *, several: bool = False) -> Code:
    helper = "*ml.contents" if several else "ml.content"
    return called(helper, base.text, *subscripts)._replace(shares=_inside(base))


def indexed(base: Code, node: s.Index, scope: Scope, nargout: int | str = 1) -> Code:
    """``base(...)``, where the base is a value: an array, a dataset or a handle."""
    codes, kind = subscripts_of(node, base, scope), base.kind
    if kind.of in (None, "handle"):
        codes = list(map(scope.as_argument, codes))
    if nargout not in (0, 1) or (nargout == 0 and kind.of in (None, "handle")):
        return called("ml.index", base.text, *codes, f"nargout={nargout}")
    if kind.of == "dataset" and len(codes) == 2:
        parts = [_for_dataset(node, codes, position, kind) for position in (0, 1)]
        if parts[0] and parts[1]:
            return Code(f"{base.atom}[{parts[0]}, {parts[1]}]", k.DATASET)
        return called("ml.index", base.text, *codes, kind=k.DATASET)
    if not kind.is_matrix or any(one.is_starred for one in codes):
        return called("ml.index", base.text, *codes)
    elements = Kind(kind.of, real=kind.real, low=kind.low)
    if kind.form == "array" and len(codes) == 1 and codes[0] is ALL:
        column = elements.but(form="array", rows=size_along(kind, 0, 1), columns=1)
        return Code(f'{base.atom}.reshape(-1, 1, order="F")', column, shares=base.shares)
    if pair := numpy_subscripts(node, codes, kind):
        return _numpy_selection(base, *pair, elements)
    return called("ml.index", base.text, *codes, kind=_selection(kind, codes, elements))


def _numpy_selection(base: Code, rows: Subscript, columns: Subscript, elements: Kind) -> Code:
    if rows.sort == columns.sort == "number":
        kind = elements.but(form="scalar", rows=1, columns=1)
        return Code(f"{base.atom}[{rows.text}, {columns.text}]", kind, is_numpy=True)
    kind = elements.but(form="array", rows=rows.length, columns=columns.length)
    kind = kind.but(whole=base.kind.whole)
    shares = base.shares if rows.sort == columns.sort == "slice" else frozenset()
    return Code(f"{base.atom}[{as_block(rows, columns)}]", kind, shares=shares)


def as_block(rows: Subscript, columns: Subscript) -> str:
    """Subscripts that keep two dimensions."""
    return listed(f"[{one.text}]" if one.sort == "number" else one.text for one in (rows, columns))


def _selection(base: Kind, codes: list[Code], elements: Kind) -> Kind:
    if codes and all(one.kind.is_number for one in codes):
        return k.from_helper(elements.but(rows=1, columns=1))
    if len(codes) == 2:
        rows, columns = (
            size if one is ALL else 1 if one.kind.is_number else None
            for one, size in zip(codes, (base.rows, base.columns), strict=True)
        )
        return k.from_helper(elements.but(rows=rows, columns=columns))
    if len(codes) == 1 and codes[0] is ALL:
        return k.from_helper(elements.but(columns=1))
    is_matrix = len(codes) == 1 and codes[0].kind.is_matrix
    return k.from_helper(elements) if is_matrix else elements


def numpy_subscripts(
    node: s.Index, codes: list[Code], base: Kind
) -> tuple[Subscript, Subscript] | None:
    """The rows and the columns, if NumPy then selects what MATLAB does, or else raises an error."""
    if base.form != "array" or len(codes) not in (1, 2):
        return None
    found = [
        _subscript(argument, code, size_along(base, position, len(codes)))
        for position, (argument, code) in enumerate(zip(node.arguments, codes, strict=True))
    ]
    first, last = found[0], found[-1]
    if first is None or last is None:
        return None
    if len(codes) == 2:
        sorts = {first.sort, last.sort}
        return None if "list" in sorts and "slice" not in sorts else (first, last)
    only = (
        Subscript("0", "number", 1, True) if first.sort == "number" else _EVERY._replace(length=1)
    )
    if codes[0] is ALL:
        return None
    if base.rows == 1 and (first.sort == "number" or codes[0].kind.rows == 1):
        return only, first
    # A column that turns out to be 1 x 1 would give the shape of the subscript.
    is_column = base.columns == 1 and (first.sort == "number" or isinstance(base.rows, int))
    return (first, only) if is_column and base.rows != 1 else None


_EVERY = Subscript(":", "slice", None, True)


def _subscript(node: s.Expression, code: Code, size: Size) -> Subscript | None:
    kind = code.kind
    if code is ALL:
        return _EVERY._replace(length=size)
    if (back := _from_end(node)) is not None:
        return Subscript(str(-1 - back), "number", 1, isinstance(size, int) and back < size)
    if kind.is_int and kind.low >= 1:  # NumPy would take 0 - 1 for the last
        return Subscript(shifted(code, -1).text, "number", 1, k.fits(kind, size))
    if isinstance(node, s.Range) and node.step is None and code.bounds and kind.low >= 1:
        start, stop = code.bounds
        first = shifted(start, -1).text
        begin = "" if first == "0" else first
        back = _from_end(node.stop)
        if start.kind.is_int and back is not None:
            text = f"{begin}:{-back or ''}"
            return Subscript(text, "slice", None, back > 0 or start.kind.symbol == 1)
        if start.kind.is_int and stop.kind.is_int:
            if k.fits(stop.kind, size) and stop.kind.low >= 0:
                text = f"{begin}:{stop.text}"
                return Subscript(text, "slice", kind.columns, True)
            text = f"range({listed(filter(None, [begin, stop.text]))})"  # a slice would be cut
            return Subscript(text, "list", kind.columns, False)
    if code.is_list and kind.whole and kind.low >= 1:
        numbers = code.argument[1:-1].split(", ")
        if all(map(str.isdecimal, numbers)):
            return Subscript(str([int(one) - 1 for one in numbers]), "list", len(numbers), False)
    return None


def _from_end(node: s.Expression) -> int | None:
    """0 for ``end``, 1 for ``end - 1``, and so on."""
    match node:
        case s.End():
            return 0
        case s.Binary(operator="-", left=s.End(), right=s.Number(text=text)) if text.isdecimal():
            return int(text)
    return None


def _for_dataset(node: s.Index, codes: list[Code], position: int, base: Kind) -> str | None:
    code, kind = codes[position], codes[position].kind
    if found := _subscript(node.arguments[position], code, size_along(base, position, 2)):
        return found.text
    if kind.of == "double" and kind.is_matrix and kind.real and kind.low >= 1:
        return shifted(code, -1).text if 1 in (kind.rows, kind.columns) else None
    return None
