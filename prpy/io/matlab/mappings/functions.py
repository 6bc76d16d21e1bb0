"""The MATLAB functions that a stored ``mapm``, ``filtm`` or ``filtim`` may name."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, counted, described
from prpy.core.mapping import Mapping
from prpy.core.stored import stored
from prpy.core.values import as_doubles
from prpy.transform.matlab_functions import MATLAB_FUNCTIONS

_SAME_NAME = """
    abs ceil cos cosh exp expm1 floor hypot isfinite isinf isnan log log10 log1p log2 power sign
    sin sinh sqrt tan tanh
""".split()  # noqa: SIM905
_UFUNCS: dict[str, np.ufunc] = {name: getattr(np, name) for name in _SAME_NAME} | {
    **dict.fromkeys(["double", "full", "real", "uplus"], np.positive),
    "acos": np.arccos,
    "and": np.logical_and,
    "asin": np.arcsin,
    "atan": np.arctan,
    "eq": np.equal,
    "fix": np.trunc,
    "ge": np.greater_equal,
    "gt": np.greater,
    "ldivide": np.divide,
    "le": np.less_equal,
    "lt": np.less,
    "max": np.fmax,
    "min": np.fmin,
    "minus": np.subtract,
    "ne": np.not_equal,
    "not": np.logical_not,
    "or": np.logical_or,
    "plus": np.add,
    "rdivide": np.divide,
    "rem": np.fmod,
    "times": np.multiply,
    "uminus": np.negative,
    "xor": np.logical_xor,
}


@stored("matlab_ufunc", "name", holds=lambda function: function.name in _UFUNCS)
@dataclass(frozen=True, repr=False)
class MatlabUfunc:
    """An elementwise function or operator, by its name in MATLAB. It gives doubles."""

    name: str

    def __call__(self, *operands: Any) -> np.ndarray:
        function = _UFUNCS[self.name]
        if len(operands) != function.nin:  # NumPy would write into a further one
            raise PrpyError(
                f"'{self.name}' takes {counted(function.nin, 'operand')}, but got {len(operands)}."
            )
        arrays = list(map(as_doubles, operands))
        return as_doubles(function(*arrays[:: -1 if self.name == "ldivide" else 1]))

    def __repr__(self) -> str:
        return repr(self.name)


@stored("mapping_filter", "mapping", holds=lambda x: isinstance(x.mapping, Mapping))
@dataclass(frozen=True, repr=False)
class MappingFilter:
    """A mapping as the command of ``filtm``, which gets an image as a matrix and not as a row."""

    mapping: Mapping

    def __call__(self, x: np.ndarray) -> np.ndarray:
        result = np.asarray(self.mapping(np.atleast_2d(x)))
        return result.ravel() if x.ndim == 1 else result

    def __repr__(self) -> str:
        return self.mapping._expression()


def function_called(name: Any, *, elementwise: bool = False) -> Any:
    """MATLAB's function of this name. Any other name would be a function of the file's author."""
    if isinstance(name, str) and name in MATLAB_FUNCTIONS and not elementwise:
        return MATLAB_FUNCTIONS[name]
    if isinstance(name, str) and name in _UFUNCS:
        return MatlabUfunc(name)
    if isinstance(name, str) and name in ("transpose", "ctranspose") and not elementwise:
        return np.transpose
    raise PrpyError(
        f"it calls the function {described(name)}, which prpy does not have. Write that function "
        "in Python, and pass it to mapm, filtm or filtim."
    )
