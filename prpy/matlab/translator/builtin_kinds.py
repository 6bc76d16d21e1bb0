"""What MATLAB's commonest functions give, where its rules say more than an annotation can."""

import math

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator.code import Code
from prpy.matlab.translator.kinds import Kind
from prpy.matlab.translator.subscripts import size_along

# Each with its name in NumPy, the least argument for which it is real, and its least value.
UFUNCS = {
    **{name: (name, -math.inf, -math.inf) for name in ("sin", "cos", "tan", "tanh", "sign")},
    **{name: (name, 0, -math.inf) for name in ("log", "log2", "log10")},
    **{name: (name, -math.inf, -math.inf) for name in ("floor", "ceil")},
    "atan": ("arctan", -math.inf, -math.inf),
    "exp": ("exp", -math.inf, 0),
    "sqrt": ("sqrt", 0, 0),
}
# With the least value of each.
FILLED = {"zeros": 0, "ones": 1, "eye": 0, "rand": 0, "randn": -math.inf, "nan": -math.inf}
_REDUCTIONS = ("sum", "mean", "prod", "median", "std", "var", "min", "max", "any", "all")


def axis_of(name: str, arguments: list[Code]) -> int | None:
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


def reduction(name: str, arguments: list[Code]) -> Kind | None:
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
    axis = axis_of(name, arguments)
    if axis is None:
        return k.from_helper(kind if is_extreme or len(arguments) > 1 else kind.but(rows=1))
    length = (x.rows, x.columns)[axis]
    one = 1 if not is_extreme or (isinstance(length, int) and length > 0) else None  # max([]) is []
    return k.from_helper(kind.but(rows=x.rows if axis else one, columns=one if axis else x.columns))


def output_kinds(name: str, arguments: list[Code], nargout: int) -> list[Kind] | None:
    """The kinds of the outputs that are asked for, if they are known."""
    found = _output_kinds(name, arguments, [one.kind for one in arguments], nargout)
    return found and [*found, *[k.UNKNOWN] * nargout][: max(nargout, 1)]


def _output_kinds(
    name: str, arguments: list[Code], kinds: list[Kind], nargout: int
) -> list[Kind] | None:
    indices = k.MATRIX.but(low=1)
    if name in FILLED or name == "NaN":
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
    if name in _REDUCTIONS and (kind := reduction(name, arguments)):
        return [kind, kind.but(of="double", real=True, low=1)] if name in ("min", "max") else [kind]
    return _of_matrices(name, kinds) if x.of == "double" else None


def _of_sizes(name: str, sizes: list[Kind]) -> list[Kind] | None:
    if any(one.of == "char" for one in sizes) or len(sizes) > 2:
        return None
    kind = Kind("double", real=True, low=FILLED[name])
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
    if name in UFUNCS:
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
