"""Assigning to elements of a numeric array: ``x(i, :) = v``."""

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.code import Code, listed
from prpy.matlab.translator.kinds import Kind
from prpy.matlab.translator.scope import Scope
from prpy.matlab.translator.subscripts import ALL, as_block, numpy_subscripts


def set_elements(
    name: str, base: Code, target: s.Index, codes: list[Code], value: Code, scope: Scope
) -> bool:
    """Assign as NumPy does, if the array cannot grow and the value has the size of its place."""
    kind, new = base.kind, value.kind
    if not (kind.of == "double" and new.is_matrix and new.real):
        return False
    pair = numpy_subscripts(target, codes, kind)
    if pair is None or not all(one.is_inside for one in pair):
        return False
    if not (_is_never_blank(kind) or any(one.sort == "number" for one in pair)):
        return False
    lengths = tuple(one.length for one in pair)
    if new.form == "scalar":
        place = listed(one.text for one in pair)
    elif None not in lengths and lengths == (new.rows, new.columns):
        place = as_block(*pair)
    else:
        return False
    scope.write(f"{base.text}[{place}] = {value.text}")
    scope.bind(name, kind.but(whole=False, low=min(kind.low, new.low), high=None), target)
    return True


def _is_never_blank(kind: Kind) -> bool:
    """Whether it cannot be 0 x 0, which takes its class and its size from what is assigned."""
    return any(isinstance(size, int) and size > 0 for size in (kind.rows, kind.columns))


def after_assignment(base: Kind, codes: list[Code], value: Kind) -> Kind:
    """The kind of an array into which a helper has assigned."""
    if base.of == "dataset":
        return k.DATASET
    if not (base.of == "double" and base.is_matrix) or len(codes) > 2:
        return k.UNKNOWN
    has_size = _is_never_blank(base)
    if any(one.is_starred for one in codes) or not (value.of == "double" or has_size):
        return k.UNKNOWN
    if value.of not in (None, "double", "logical"):
        return k.UNKNOWN
    kind = Kind("double", "array" if base.form == "array" else "matrix")
    kind = kind.but(real=base.real and value.real, low=min(base.low, value.low, 0))
    if len(codes) == 2:
        rows, columns = (
            size if k.fits(one.kind, size) or (one is ALL and has_size) else None
            for one, size in zip(codes, (base.rows, base.columns), strict=True)
        )
        return kind.but(rows=rows, columns=columns)
    if len(codes) == 1 and base.columns == 1 and k.fits(codes[0].kind, base.rows):
        return kind.but(rows=base.rows, columns=1)
    if len(codes) == 1 and base.rows == 1:
        return kind.but(
            rows=1, columns=base.columns if k.fits(codes[0].kind, base.columns) else None
        )
    return kind
