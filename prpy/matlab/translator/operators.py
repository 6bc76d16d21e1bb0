"""Operators: Python's where the kinds show that they do what MATLAB's do, and otherwise helpers."""

import math

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.code import Code, Precedence, called, infix
from prpy.matlab.translator.kinds import Kind, Size
from prpy.matlab.translator.name_resolution import calls_user_function
from prpy.matlab.translator.routine_calls import product
from prpy.matlab.translator.scope import Scope, translated

_HELPERS = {
    "+": "plus",
    "-": "minus",
    ".*": "times",
    "./": "rdivide",
    ".\\": "ldivide",
    ".^": "power",
    "*": "mtimes",
    "/": "mrdivide",
    "\\": "mldivide",
    "^": "mpower",
    "&": "and_",
    "|": "or_",
    "==": "eq",
    "~=": "ne",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
}
_UNARY_HELPERS = {"-": "uminus", "+": "uplus", "~": "not_", "'": "ctranspose", ".'": "transpose"}
_COMPARISONS = ("==", "~=", "<", "<=", ">", ">=")


@translated.register
def _parentheses(node: s.Parentheses, scope: Scope) -> Code:
    return translated(node.inner, scope)._replace(factors=())


@translated.register
def _unary(node: s.Unary, scope: Scope) -> Code:
    return _unary_of(node.operator, translated(node.operand, scope))


def _unary_of(operator: str, operand: Code) -> Code:
    kind, helper = operand.kind, f"ml.{_UNARY_HELPERS[operator]}"
    signed = operator + operand.at(Precedence.POWER)
    if operator == "+" and kind.of == "dataset":
        matrix = k.MATRIX.but(form="array", rows=kind.rows, columns=kind.columns)
        return Code(signed, matrix, Precedence.UNARY)
    if operator == "+" and kind.of == "double":
        return operand
    if operator == "-" and kind.of == "double" and kind.is_matrix:
        return Code(signed, _negated(kind), Precedence.UNARY, is_numpy=operand.is_numpy)
    if operator == "~" and kind.is_matrix and kind.real:
        if kind.form == "scalar":
            return _negation(operand)
        if kind.of == "logical" and kind.form == "array":
            return Code(signed, kind, Precedence.UNARY)
        return called(helper, operand, kind=_elementwise(kind, kind, "logical").but(form="matrix"))
    if operator in ("'", ".'") and kind.is_matrix:
        turned = kind.but(rows=kind.columns, columns=kind.rows)
        if kind.form == "array" and (kind.real or operator == ".'"):
            return Code(f"{operand.atom}.T", turned, shares=operand.shares)
        return called(helper, operand, kind=k.from_helper(turned))
    return called(helper, operand.text)


def _negated(kind: Kind) -> Kind:
    if isinstance(kind.symbol, int):
        return k.constant(-kind.symbol)
    high = math.ceil(-kind.low) if math.isfinite(kind.low) else None
    return kind.but(low=-_highest(kind), high=high, symbol=None)


def _highest(kind: Kind) -> float:
    return kind.high if isinstance(kind.high, int) else math.inf


def _negation(test: Code) -> Code:
    return Code(f"not {test.at(Precedence.NOT)}", k.TRUTH, Precedence.NOT)


def condition(node: s.Expression, scope: Scope, *, short_circuits: bool = True) -> Code:
    """A test for Python's ``if``. At the top of MATLAB's, ``|`` and ``&`` may skip their right."""
    while isinstance(node, s.Parentheses):
        node = node.inner
    if short_circuits and isinstance(node, s.Binary) and node.operator in ("|", "&"):
        return _short_circuit(node, scope)[0]
    return truth(translated(node, scope))


def truth(value: Code) -> Code:
    if value.kind.is_matrix and value.kind.form == "scalar":
        return value
    return called("ml.holds", value.text, kind=k.TRUTH)


def _short_circuit(node: s.Expression, scope: Scope) -> tuple[Code, Code]:
    """An operand of ``|`` or ``&`` in a test: as a test, and as a value."""
    while isinstance(node, s.Parentheses):
        node = node.inner
    if not (isinstance(node, s.Binary) and node.operator in ("|", "&")):
        value = translated(node, scope)
        return truth(value), value
    left_test, left = _short_circuit(node.left, scope)
    word, helper = ("or", "ml.either") if node.operator == "|" else ("and", "ml.both")
    is_scalar = left is left_test
    with scope.conditionally(), scope.deferred(applies=not is_scalar):
        right_test, right = _short_circuit(node.right, scope)
    header = f"lambda _locals={scope.workspace}" if "=_locals" in right.text else "lambda"
    value = called(helper, left.text, f"{header}: {right.text}")
    if not is_scalar:
        return truth(value), value
    test = infix(left_test, word, right_test, k.TRUTH)
    if right is not right_test and "=locals()" in right.text:
        return test, test  # a lambda would hide the variables from exist
    return test, test if right is right_test else value


@translated.register
def _binary(node: s.Binary, scope: Scope) -> Code:
    if node.operator in ("&&", "||"):
        left = _logical(node.left, scope)
        with scope.conditionally():
            right = _logical(node.right, scope)
        return infix(left, "and" if node.operator == "&&" else "or", right, k.TRUTH)
    if node.operator == "*":
        return multiplied(node, scope, 1)
    left, right = _operands(node, scope)
    return _operation(left, node.operator, right)


def _operands(node: s.Binary, scope: Scope) -> tuple[Code, Code]:
    left = translated(node.left, scope)
    if scope.usage.declared and calls_user_function(node.right, scope):
        left = scope.as_argument(left)
    return left, translated(node.right, scope)


def _logical(node: s.Expression, scope: Scope) -> Code:
    test = truth(translated(node, scope))
    return test if test.kind.of == "logical" else called("bool", test.text, kind=k.TRUTH)


def multiplied(node: s.Binary, scope: Scope, nargout: int | str) -> Code:
    """``left * right``, which with a mapping may give several outputs, or print."""
    left, right = _operands(node, scope)
    if left.kind.is_matrix and right.kind.is_matrix and nargout in (0, 1):
        return _operation(left, "*", right)
    kind = k.UNKNOWN
    if "mapping" in (left.kind.of, right.kind.of) and isinstance(nargout, int):
        kind, is_plain = product(left.kind, right.kind, nargout)
        if is_plain:
            return infix(left, "*", right, kind)
    factors = (*(left.factors or [left.text]), right.text)
    if nargout == 1:
        return called("ml.mtimes", *factors, kind=kind)._replace(factors=factors)
    return called("ml.mtimes", *factors, f"nargout={nargout}")


def _operation(left: Code, operator: str, right: Code) -> Code:
    a, b = left.kind, right.kind
    if not (a.is_matrix and b.is_matrix):
        return called(f"ml.{_HELPERS[operator]}", left.text, right.text)
    is_scalar = a.form == "scalar", b.form == "scalar"
    if {"*": any(is_scalar), "/": is_scalar[1], "^": all(is_scalar)}.get(operator):
        operator = f".{operator}"
    if operator in ("*", "/", "\\", "^"):
        kind, symbol = _of_matrices(a, operator, b)
    elif operator in ("&", "|", *_COMPARISONS):
        kind, symbol = _elementwise(a, b, "logical"), _logical_symbol(a, operator, b)
    else:
        kind, symbol = _arithmetic(a, operator, b), _arithmetic_symbol(left, operator, right)
    if symbol is None:
        return called(f"ml.{_HELPERS[operator]}", left.text, right.text, kind=k.from_helper(kind))
    if symbol == "np.divide":
        return called(symbol, left.text, right.text, kind=kind)._replace(is_numpy=True)
    if symbol in ("+", "-", "*", "**") and a.bit_length and b.bit_length:
        kind = kind.but(bits=_bit_length(a, symbol, b))
        if kind.bits > k.EXACT_BITS:
            left = Code(f"{left.text}.0") if left.text.isdecimal() else called("float", left.text)
            kind = k.from_helper(kind)
    result = infix(left, symbol, right, kind)
    return result._replace(is_numpy=kind.of == "double" and (left.is_numpy or right.is_numpy))


def _bit_length(a: Kind, symbol: str, b: Kind) -> int:
    """Of the result of two ints. A counter stays small, but a sum of sums may double each round."""
    m, n = a.bit_length, b.bit_length
    if symbol == "**":
        return m * b.symbol if isinstance(b.symbol, int) else k.EXACT_BITS + 1
    return m + n if symbol == "*" else max(m, n, k.SUM_BITS) + (min(m, n) >= k.SUM_BITS)


def _elementwise(a: Kind, b: Kind, of: k.Class) -> Kind:
    forms = {a.form, b.form}
    form = "array" if "array" in forms else "matrix" if "matrix" in forms else "scalar"
    kind = k.TRUTH if of == "logical" else k.NUMBER.but(real=a.real and b.real)
    return kind.but(
        form=form, rows=_expanded(a.rows, b.rows), columns=_expanded(a.columns, b.columns)
    )


def _expanded(a: Size, b: Size) -> Size:
    if a == b or b == 1:
        return a
    return b if a == 1 else next((one for one in (a, b) if isinstance(one, int)), None)


def _of_matrices(a: Kind, operator: str, b: Kind) -> tuple[Kind, str | None]:
    kind = k.MATRIX.but(real=a.real and b.real and operator != "^")
    # A matrix that turns out to be 1 x 1 scales the other, unless the inner sizes are equal.
    are_large = all(any(isinstance(n, int) and n != 1 for n in (x.rows, x.columns)) for x in (a, b))
    if operator != "*" or not (are_large or (a.columns is not None and a.columns == b.rows)):
        return kind, None
    kind = kind.but(rows=a.rows, columns=b.columns)
    is_scalar = kind.rows == kind.columns == 1
    if a.form == b.form == "array" and "double" in (a.of, b.of) and not is_scalar:
        return kind.but(form="array"), "@"
    return kind, None


def _logical_symbol(a: Kind, operator: str, b: Kind) -> str | None:
    if operator in ("&", "|"):
        return operator if a.of == b.of == "logical" else None
    return operator.replace("~", "!") if (a.real and b.real) or operator in ("==", "~=") else None


def _arithmetic(a: Kind, operator: str, b: Kind) -> Kind:
    kind = _elementwise(a, b, "double")
    whole = a.whole and b.whole and operator in ("+", "-", ".*")
    if whole and isinstance(a.symbol, int) and isinstance(b.symbol, int):
        value = {"+": a.symbol + b.symbol, "-": a.symbol - b.symbol, ".*": a.symbol * b.symbol}
        return k.constant(value[operator])
    if operator == ".^":
        is_even = isinstance(b.symbol, int) and b.symbol % 2 == 0
        kind = kind.but(real=kind.real and (b.whole or a.low >= 0))
        return kind.but(low=0) if kind.real and (is_even or a.low >= 0) else kind
    if not kind.real:
        return kind
    if operator == "+":
        return kind.but(whole=whole, low=a.low + b.low)
    if operator == "-":
        # Only this symbol has a minus after another, which is how `fits` sees that it is smaller.
        is_smaller = whole and isinstance(b.symbol, int) and b.symbol >= 0
        symbol = f"{a.symbol}-{b.symbol}" if is_smaller and isinstance(a.symbol, str) else None
        high = a.high if b.low >= 0 else None
        return kind.but(whole=whole, low=a.low - _highest(b), high=high, symbol=symbol)
    if a.low < 0 or b.low < 0 or (operator != ".*" and min(a.low, b.low) == 0 == b.low):
        return kind.but(whole=whole)  # 1 / -0 is -Inf
    return kind.but(whole=whole, low=a.low * b.low if operator == ".*" else 0)


def _arithmetic_symbol(left: Code, operator: str, right: Code) -> str | None:
    a, b = left.kind, right.kind
    for one, other in ((a, b), (b, a)):  # NumPy would make integers or logicals of logicals
        if one.of == "logical" and not (other.of == "double" and other.form == "array"):
            return None if one.form != "scalar" or other.of != "double" else _simple(operator)
    by_numpy = "array" in (a.form, b.form) or left.is_numpy or right.is_numpy
    if operator == "./":
        return "/" if by_numpy or b.low > 0 or _highest(b) < 0 else "np.divide"
    if operator == ".^":
        is_small = isinstance(b.symbol, int) and 0 <= b.symbol <= 10
        is_safe = "array" in (a.form, b.form) or (left.is_numpy and not a.bit_length)
        is_safe = is_safe or (is_small and (a.is_int or max(_highest(a), -a.low) < math.inf))
        return "**" if a.real and b.real and (b.whole or a.low >= 0) and is_safe else None
    return _simple(operator)


def _simple(operator: str) -> str | None:
    return {"+": "+", "-": "-", ".*": "*"}.get(operator)
