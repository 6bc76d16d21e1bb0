"""Type inference: what is certain about a value before the program runs."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

Class = Literal["double", "logical", "char", "cell", "struct", "dataset", "mapping", "handle"]
# A number, or a symbol: two sizes with the same symbol are equal. None is unknown.
Size: TypeAlias = int | str | None
# Python's ints never round and NumPy's wrap, so only those that stay small can stand for doubles.
SIZE_BITS, SUM_BITS, EXACT_BITS = 20, 26, 53


@dataclass(frozen=True, slots=True)
class Kind:
    """The facts about a value. Each default says nothing."""

    of: Class | None = None
    # 'scalar' is a Python number, str or Struct, and 'array' a 2-D ndarray. A 'matrix' is either.
    form: Literal["scalar", "array", "matrix"] | None = None
    rows: Size = None
    columns: Size = None
    real: bool = False
    whole: bool = False  # whole numbers; a scalar is then a Python int
    low: float = -math.inf  # no element is smaller, though some may be NaN unless they are whole
    high: Size = None  # no element is larger
    symbol: Size = None  # a whole scalar's value
    bits: int = 0  # of a computed scalar that may be an int: an estimate of its bit length
    text: str | None = None  # the value of a char
    is_list: bool = False  # an argument of a routine that is written as a list: [] or [20, 25]
    # Of a mapping: the kinds of ``dataset * mapping`` and of its parts follow from this.
    mapping: Any = None

    @property
    def is_number(self) -> bool:
        """Whether it is one real double."""
        return self.of == "double" and self.form == "scalar" and self.real

    @property
    def is_int(self) -> bool:
        return self.is_number and self.whole

    @property
    def bit_length(self) -> int:
        """How large it is likely to get as an int. It is 0 for a float or an array."""
        if self.form == "array" or not (self.bits or self.whole or self.of == "logical"):
            return 0
        if isinstance(self.symbol, int):
            return self.symbol.bit_length() or 1
        return self.bits or (SIZE_BITS if self.whole else 1)

    @property
    def is_str(self) -> bool:
        return self.of == "char" and self.form == "scalar"

    @property
    def is_matrix(self) -> bool:
        """Whether it is doubles or logicals, in two dimensions."""
        return self.of in ("double", "logical") and self.form is not None

    @property
    def is_immutable(self) -> bool:
        if self.of in ("dataset", "mapping", "handle"):
            return True
        return self.form == "scalar" and self.of != "struct"

    def but(self, **facts: Any) -> "Kind":
        return replace(self, **facts)


UNKNOWN = Kind()
NUMBER = Kind("double", "scalar", 1, 1, real=True)
INTEGER = NUMBER.but(whole=True)
COUNT = INTEGER.but(low=0)
TRUTH = Kind("logical", "scalar", 1, 1, real=True, low=0)
MATRIX = Kind("double", "matrix", real=True)
STR = Kind("char", "scalar")
CELL = Kind("cell", "array")
STRUCT = Kind("struct", "scalar", 1, 1)
DATASET = Kind("dataset")  # or a datafile
MAPPING = Kind("mapping")
HANDLE = Kind("handle")


def constant(value: int) -> Kind:
    return INTEGER.but(low=value, high=value, symbol=value)


def size_kind(size: Size) -> Kind:
    """The kind of the number that is this size."""
    return constant(size) if isinstance(size, int) else COUNT.but(symbol=size)


def joined(a: Kind, b: Kind) -> Kind:
    """What holds for a value that is of one kind or the other."""
    if a == b:
        return a
    if a.of != b.of:
        return UNKNOWN
    form = a.form
    if a.form != b.form:
        form = "matrix" if a.is_matrix and b.is_matrix else None

    def same(fact: str) -> Any:
        return getattr(a, fact) if getattr(a, fact) == getattr(b, fact) else None

    facts = {fact: same(fact) for fact in ("rows", "columns", "high", "symbol", "text", "mapping")}
    real, whole, low = a.real and b.real, a.whole and b.whole, min(a.low, b.low)
    bits = max(a.bit_length, b.bit_length)
    return Kind(a.of, form, real=real, whole=whole, low=low, bits=bits, **facts)


def from_helper(kind: Kind) -> Kind:
    """As a helper gives such a value: a scalar if it is 1 x 1, and perhaps as a float."""
    if kind.rows == kind.columns == 1:
        return kind.but(form="scalar", whole=False, symbol=None, bits=0)
    is_array = any(isinstance(size, int) and size != 1 for size in (kind.rows, kind.columns))
    return kind.but(form="array" if is_array else "matrix", symbol=None)


def fits(index: Kind, size: Size) -> bool:
    """Whether these indices are certain to be at most this size."""
    for bound in (index.symbol, index.high):
        if isinstance(bound, int) and isinstance(size, int) and bound <= size:
            return True
        if isinstance(bound, str) and (bound == size or bound.startswith(f"{size}-")):
            return True
    return False
