"""Arithmetic on images."""

from prpy import matlab as ml
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, class_of, shape_of

_OPERATORS = {"imadd": "plus", "imsubtract": "minus", "imdivide": "rdivide"}


def _declare(name: str, operator: str) -> None:
    @builtin(name)
    def calculate(x: Value, y: Value) -> Value:
        is_constant = shape_of(y) == (1, 1) and class_of(y) == "double"
        if not is_constant and (shape_of(x), class_of(x)) != (shape_of(y), class_of(y)):
            raise MatlabError("the images must have one size and class, or the second be a number.")
        return getattr(ml, operator)(x, y)


for _name, _operator in _OPERATORS.items():
    _declare(_name, _operator)
