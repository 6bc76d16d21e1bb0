"""MATLAB's commonest functions: their plain Python where the kinds allow it, and what they give."""

import math
import re

from prpy.matlab.translator import kinds as k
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
# Each with the least argument for which it is real, and its own least value.
_UFUNCS = {
    **{name: (name, -math.inf, -math.inf) for name in ("sin", "cos", "tan", "tanh", "sign")},
    **{name: (name, 0, -math.inf) for name in ("log", "log2", "log10")},
    **{name: (name, -math.inf, -math.inf) for name in ("floor", "ceil")},
    "atan": ("arctan", -math.inf, -math.inf),
    "exp": ("exp", -math.inf, 0),
    "sqrt": ("sqrt", 0, 0),
}
_FILLED = {"zeros": 0, "ones": 1, "eye": 0, "rand": 0, "randn": -math.inf, "nan": -math.inf}
_REDUCTIONS = ("sum", "mean", "prod", "median", "std", "var", "min", "max", "any", "all")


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
    kind = k.MATRIX.but(form="array", rows=rows, columns=columns, low=_FILLED[name])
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
    if name == "abs":
        result = called("abs", x.text, kind=same_size.but(low=0, whole=kind.whole))
        return result._replace(is_numpy=x.is_numpy)
    if name in ("isnan", "isinf", "isfinite"):
        return called(f"np.{name}", x.text, kind=same_size.but(of="logical", low=0))
    if name in _UFUNCS and kind.real and kind.low >= _UFUNCS[name][1]:
        ufunc, _, low = _UFUNCS[name]
        if name in ("floor", "ceil") and math.isfinite(kind.low):
            low = getattr(math, name)(kind.low)
        return called(f"np.{ufunc}", x.text, kind=same_size.but(low=low))._replace(is_numpy=True)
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
    x, kind = arguments[0], _reduction(name, arguments)
    if kind is None or None in (axis := _axis(name, arguments), x.kind.form):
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


def _axis(name: str, arguments: list[Code]) -> int | None:
    """The axis that a reduction goes along, if that is certain."""
    kind, position = arguments[0].kind, 2 if name in ("std", "var", "min", "max") else 1
    if len(arguments) == position + 1:
        dimension = arguments[position].kind.symbol
        return {1: 0, 2: 1}.get(dimension) if isinstance(dimension, int) else None
    if len(arguments) != 1:
        return None
    if kind.rows == 1:
        return 1
    return 0 if kind.columns == 1 or (isinstance(kind.rows, int) and kind.rows > 1) else None


def _reduction(name: str, arguments: list[Code]) -> Kind | None:
    x = arguments[0].kind
    if not all(one.kind.is_matrix for one in arguments):
        return None
    is_extreme = name in ("min", "max")
    if is_extreme and len(arguments) > 1 and arguments[1].short != "[]":
        y = arguments[1].kind
        if x.of != "double" or y.of != "double":
            return None
        low = min(x.low, y.low)  # as a NaN gives way to the other
        kind = Kind("double", real=x.real and y.real, low=low)
        return k.from_helper(kind.but(rows=1, columns=1) if x.form == y.form == "scalar" else kind)
    if name in ("any", "all"):
        kind = Kind("logical", real=True, low=0)
    elif name in ("std", "var"):
        kind = Kind("double", real=True, low=0)
    elif x.of == "double" or name in ("sum", "mean", "prod"):
        low = x.low if is_extreme or name == "median" else 0 if x.low >= 0 else -math.inf
        kind = Kind("double", real=x.real, low=low)
    else:
        return None
    axis = _axis(name, arguments)
    if axis is None:
        return k.from_helper(kind if is_extreme or len(arguments) > 1 else kind.but(rows=1))
    length = (x.rows, x.columns)[axis]
    one = 1 if not is_extreme or (isinstance(length, int) and length > 0) else None  # max([]) is []
    return k.from_helper(kind.but(rows=x.rows if axis else one, columns=one if axis else x.columns))


def output_kinds(name: str, arguments: list[Code], nargout: int) -> list[Kind] | None:
    """What the helper gives, where MATLAB's rules say more than its annotation does."""
    found = _output_kinds(name, arguments, [one.kind for one in arguments], nargout)
    return found and [*found, *[k.UNKNOWN] * nargout][: max(nargout, 1)]


def _output_kinds(
    name: str, arguments: list[Code], kinds: list[Kind], nargout: int
) -> list[Kind] | None:
    indices = k.MATRIX.but(low=1)
    if name in _FILLED or name == "NaN":
        return _of_sizes(name.lower(), kinds)
    if not kinds:
        return [k.NUMBER.but(low=0)] if name in ("eps", "toc", "cputime") and nargout else None
    x = kinds[0]
    if name == "size":
        if nargout > 1:
            return [k.size_kind(x.rows), *[k.COUNT] * (nargout - 1)] if len(kinds) == 1 else None
        if len(kinds) == 1:
            return [k.MATRIX.but(form="array", rows=1, low=0)]
        size = {1: x.rows, 2: x.columns}.get(kinds[1].symbol)  # type: ignore[arg-type]
        return [k.size_kind(size)] if len(kinds) == 2 and kinds[1].is_number else None
    if name in ("length", "numel") and len(kinds) == 1:
        return [k.size_kind(size_along(x, 0, 1) if x.is_matrix or x.of == "cell" else None)]
    if name == "randperm":
        return [indices.but(rows=1)]
    if name == "find":
        return [indices] * min(nargout or 1, 2)
    if name == "num2str" and (x.is_str or (x.is_number and len(kinds) == 1)):
        return [k.STR]
    if name == "strcmp" and len(kinds) == 2 and all(one.of in ("char", "double") for one in kinds):
        return [k.TRUTH]
    if name == "cell" and len(kinds) == 2:
        return [k.CELL]
    if not all(one.is_matrix or one.is_str for one in kinds) or not x.is_matrix:
        return None
    if name in _REDUCTIONS and (kind := _reduction(name, arguments)):
        return [kind, kind.but(of="double", real=True, low=1)] if name in ("min", "max") else [kind]
    return _of_matrices(name, kinds) if x.of == "double" else None


def _of_sizes(name: str, sizes: list[Kind]) -> list[Kind] | None:
    if any(one.of == "char" for one in sizes) or len(sizes) > 2:
        return None
    kind = Kind("double", real=True, low=_FILLED[name])
    if len(sizes) == 1 and not sizes[0].is_number:
        return [kind]  # of any number of dimensions
    known = [
        one.symbol if isinstance(one.symbol, int) and one.symbol >= 0 else None for one in sizes
    ]
    rows, columns = (known[0], known[-1]) if known else (1, 1)
    return [k.from_helper(kind.but(rows=rows, columns=columns))]


def _of_matrices(name: str, kinds: list[Kind]) -> list[Kind] | None:
    x = kinds[0]
    values = Kind("double", real=x.real, low=x.low)
    same_size = k.from_helper(values.but(rows=x.rows, columns=x.columns))
    if name == "sort":
        return [same_size, same_size.but(real=True, low=1)]
    if name == "unique" and len(kinds) == 1:
        return [k.from_helper(values.but(columns=1 if x.columns == 1 else None))]
    if name in ("round", "fix") and len(kinds) == 1:
        return [same_size.but(low=math.floor(x.low) if math.isfinite(x.low) else x.low)]
    if name in ("fliplr", "flipud", "double"):
        return [same_size]
    if name in ("inv", "cumsum"):
        return [same_size.but(low=-math.inf)]
    if name in _UFUNCS:
        return [same_size.but(real=False, low=-math.inf)]
    if name in ("norm", "det", "trace"):
        return [k.NUMBER.but(real=x.real or name == "norm", low=0 if name == "norm" else -math.inf)]
    if any(one.of != "double" for one in kinds):
        return None
    is_flat = len(kinds) == 3 or (len(kinds) == 2 and kinds[1].is_number)
    if name in ("repmat", "reshape") and is_flat and kinds[-1].columns in (0, 1):
        return [k.from_helper(values)]
    if name in ("diag", "cov", "pinv", "kron", "linspace", "diff", "setdiff", "mod", "rem"):
        kind = Kind("double", real=all(one.real for one in kinds))
        is_scalar = name in ("mod", "rem") and all(one.form == "scalar" for one in kinds)
        kind = kind.but(rows=1, columns=1) if is_scalar else kind
        return [k.from_helper(kind.but(low=x.low) if name == "setdiff" else kind)]
    return None
