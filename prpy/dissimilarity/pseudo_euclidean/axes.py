"""Which axes of a pseudo-Euclidean embedding are kept: DisTools' parameter ALF."""

import math
import re
from typing import Annotated, Any

import numpy as np

from prpy.core.arrays import as_vector
from prpy.core.errors import PrpyError
from prpy.core.parameters import accepts, refuse

_PART = re.compile(r"\s*(\d+\.?\d*|\.\d+)?\s*([pn])\s*")
_ALLOWED = "a number of axes or a fraction below 1, a pair of those, or text such as '0.9p2n'"

# One amount for all axes, or one for the positive and one for the negative ones.
Amounts = tuple[float, ...]


def _from_text(text: str) -> list[float]:
    parts = _PART.findall(text)
    amounts = {sign: float(amount or math.inf) for amount, sign in parts}
    is_valid = len(amounts) == len(parts) and not _PART.sub("", text)
    return [amounts.get("p", 0), amounts.get("n", 0)] if is_valid else []


@accepts(str, float, np.ndarray)
def _check_amounts(value: Any, name: str) -> Amounts:
    amounts = as_vector(_from_text(value.lower()) if isinstance(value, str) else value, name)
    numeric = amounts.dtype.kind in "iuf" and len(amounts) in (1, 2) and amounts.any()
    if not numeric or not np.all((amounts >= 0) & ((amounts < 1) | (amounts == amounts.round()))):
        refuse(name, _ALLOWED, value)
    return tuple(map(float, amounts))


AxisAmounts = Annotated[Amounts, _check_amounts]


def are_counts(amounts: Amounts) -> bool:
    """Whether the axes can be chosen without knowing all eigenvalues."""
    return all(float(amount).is_integer() for amount in amounts)


def _leading(axes: np.ndarray, magnitudes: np.ndarray, amount: float) -> np.ndarray:
    if not 0 < amount < 1 or not len(axes):
        return axes[: int(min(amount, len(axes)))]
    totals = magnitudes[axes].cumsum()
    return axes[: totals.searchsorted(amount * totals[-1]) + 1]


def kept_axes(eigenvalues: np.ndarray, amounts: Amounts, noise: float = 0) -> np.ndarray:
    """The indices of the positive axes and then the negative ones, each by falling magnitude.

    Eigenvalues within a share ``noise`` of the largest are 0, and have no axis.
    """
    magnitudes = np.abs(eigenvalues)
    order = (-magnitudes).argsort(kind="stable")
    order = order[magnitudes[order] > noise * magnitudes.max()]
    parts = [order[eigenvalues[order] > 0], order[eigenvalues[order] < 0]]
    pairs = zip([order] if len(amounts) == 1 else parts, amounts, strict=True)
    kept = np.concatenate([_leading(axes, magnitudes, amount) for axes, amount in pairs])
    if not len(kept):
        cause = "are all 0" if len(amounts) == 1 else "are all 0, or have no axes of that sign"
        raise PrpyError(f"the dissimilarities {cause}, so nothing is left. Check the data and alf.")
    return kept[(eigenvalues[kept] < 0).argsort(kind="stable")]
