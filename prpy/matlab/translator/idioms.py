"""MATLAB's commonest functions in plain Python, where the kinds allow it."""

import math
import re

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator.builtin_kinds import FILLED, UFUNCS, axis_of, reduction
from prpy.matlab.translator.code import Code, called, infix, listed, quoted
from prpy.matlab.translator.kinds import Kind
from prpy.matlab.translator.subscripts import size_along

PRINTING = ("disp", "fprintf")
_CONSTANTS = {
    "pi": Code("np.pi", k.NUMBER.but(low=3, high=4)),
    "true": Code("True", k.TRUTH),
    "false": Code("False", k.TRUTH),
    **dict.fromkeys(["Inf", "inf"], Code("np.inf", k.NUMBER.but(low=1))),
    **dict.fromkeys(["NaN", "nan"], Code("np.nan", k.NUMBER)),
}


def tidied(name: str, arguments: list[Code]) -> list[Code]:
    """With a format's ``\\n`` as Python's own, which means the same and is easier to read."""
    if name not in ("fprintf", "sprintf") or not arguments or not (text := arguments[0].kind.text):
        return arguments
    if arguments[0].text != quoted(text):
        return arguments
    text = re.sub(r"\\.", lambda found: {"\\n": "\n", "\\t": "\t"}.get(found[0], found[0]), text)
    return [Code(quoted(text), k.STR.but(text=text)), *arguments[1:]]


def in_plain_python(
    name: str, arguments: list[Code], nargout: int
) -> tuple[Code, list[Kind]] | None:
    """The call without a helper and the kinds of its outputs, if it can be written so."""
    if (
        name == "size"
        and nargout == 2
        and len(arguments) == 1
        and _has_shape(kind := arguments[0].kind)
    ):
        return Code(f"{arguments[0].atom}.shape"), [
            k.size_kind(kind.rows),
            k.size_kind(kind.columns),
        ]
    if nargout > 1:
        return None
    if not arguments:
        code = _CONSTANTS.get(name)
    elif name in PRINTING:
        code = _printed(name, arguments) if nargout == 0 else None
    elif name in ("zeros", "ones", "eye"):
        code = _filled(name, arguments)
    elif name in ("sum", "mean", "std", "var", "any", "all"):
        code = _reduced(name, arguments)
    else:
        code = _of_one(name, *arguments) if len(arguments) == 1 else _of_two(name, *arguments)
    return (code, [code.kind]) if code else None


def _has_shape(kind: Kind) -> bool:
    return kind.form == "array" or kind.of == "dataset"


def _printed(name: str, arguments: list[Code]) -> Code | None:
    text = arguments[0].kind.text
    if len(arguments) > 1 or not text or arguments[0].text != quoted(text):
        return None
    if name == "disp":
        return called("print", arguments[0])
    if "%" in text or "\\" in text:
        return None
    return called("print", *([quoted(text[:-1])] if text[-1] == "\n" else [quoted(text), 'end=""']))


def _filled(name: str, sizes: list[Code]) -> Code | None:
    if len(sizes) > 2 or not all(one.kind.is_int and one.kind.low >= 0 for one in sizes):
        return None
    rows, columns = sizes[0].kind.symbol, sizes[-1].kind.symbol
    kind = k.MATRIX.but(form="array", rows=rows, columns=columns, low=FILLED[name])
    shape = listed(sizes) if name == "eye" else f"({sizes[0].text}, {sizes[-1].text})"
    return called(f"np.{name}", shape, kind=kind)


def _of_one(name: str, x: Code) -> Code | None:
    kind = x.kind
    count = size_along(kind, 0, 1)
    is_vector = kind.form == "array" and 1 in (kind.rows, kind.columns)
    if name in ("length", "numel") and kind.is_str:
        return called("len", x.text, kind=k.COUNT)
    if (name == "numel" and kind.form == "array") or (name == "length" and is_vector):
        return Code(f"{x.atom}.size", k.size_kind(count))
    if name == "isempty" and kind.form == "array":
        return infix(Code(f"{x.atom}.size"), "==", Code("0"), k.TRUTH)
    if kind.of != "double" or not kind.is_matrix:
        return None
    same_size = Kind("double", kind.form, kind.rows, kind.columns, real=True)
    if name == "unique" and kind.form == "array" and kind.columns == 1 and kind.whole:  # no NaN
        return Code(f"np.unique({x.text})[:, None]", kind.but(rows=None, high=None, symbol=None))
    if name == "abs":
        result_kind = same_size.but(low=0, whole=kind.whole, bits=kind.bit_length)
        return called("abs", x.text, kind=result_kind)._replace(is_numpy=x.is_numpy)
    if name in ("isnan", "isinf", "isfinite"):
        return called(f"np.{name}", x.text, kind=same_size.but(of="logical", low=0))
    if name in UFUNCS and kind.real and kind.low >= UFUNCS[name][1]:
        ufunc, _, low = UFUNCS[name]
        if name in ("floor", "ceil") and math.isfinite(kind.low):
            low = getattr(math, name)(kind.low)
        bits = kind.bit_length if name in ("floor", "ceil", "sign") else 0  # an int stays one
        result = called(f"np.{ufunc}", x.text, kind=same_size.but(low=low, bits=bits))
        return result._replace(is_numpy=True)
    return None


def _of_two(name: str, x: Code, y: Code, *others: Code) -> Code | None:
    if others:
        return None
    if name == "size" and _has_shape(x.kind) and y.kind.symbol in (1, 2):
        size = x.kind.rows if y.kind.symbol == 1 else x.kind.columns
        return Code(f"{x.atom}.shape[{0 if y.kind.symbol == 1 else 1}]", k.size_kind(size))
    if name == "strcmp" and x.kind.is_str and y.kind.is_str:
        return infix(x, "==", y, k.TRUTH)
    if name == "mod" and x.kind.is_int and y.kind.is_int and y.kind.low > 0:
        return infix(x, "%", y, k.COUNT)
    return None


def _reduced(name: str, arguments: list[Code]) -> Code | None:
    x, kind = arguments[0], reduction(name, arguments)
    if kind is None or None in (axis := axis_of(name, arguments), x.kind.form):
        return None
    options = []
    if name in ("std", "var"):  # of one value they are 0, and NumPy's are NaN
        length = (x.kind.rows, x.kind.columns)[axis or 0]
        if not (isinstance(length, int) and length > 1 and len(arguments) == 1):
            return None
        options.append("ddof=1")
    if name in ("any", "all") and x.kind.of != "logical":  # they differ on NaN
        return None
    if kind.rows == kind.columns == 1:
        whole = name == "sum" and x.kind.of == "logical"
        code = called(f"np.{name}", x.text, *options, kind=kind.but(whole=whole))
        return code._replace(is_numpy=kind.of == "double")
    if x.kind.form != "array" or (name == "sum" and x.kind.of == "logical"):
        return None
    options = [f"axis={axis}", *options, "keepdims=True"]
    return called(f"np.{name}", x.text, *options, kind=kind.but(form="array"))
