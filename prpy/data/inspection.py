"""Whether a dataset is fit for use, and what a mapping is made of."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.inputs import AnyData
from prpy.core.mapping import Mapping
from prpy.core.parameters import CountOrZero, refuse


@checked
def ismisval(a: AnyData) -> bool:
    """Whether the data has missing values, which are NaN.

    To stop a script if it has, as the bare call does in MATLAB, write ``assert not ismisval(a)``.

    See Also
    --------
    misval, isvaldset

    Examples
    --------
    >>> ismisval(iris()), ismisval([[1, np.nan]])
    (False, True)
    """
    return bool(np.isnan(a.data).any())


@checked
def isvaldset(a: Any = None, m: CountOrZero = 1, c: CountOrZero = 0) -> bool:
    """Whether this is a dataset with at least ``c`` classes, of at least ``m`` objects each.

    With soft labels or targets, ``m`` counts all objects. To stop a script where the answer is
    no, as the bare call does in MATLAB, write ``assert isvaldset(a, m, c)``.

    See Also
    --------
    isdataset, classsizes

    Examples
    --------
    >>> a = prdataset([1, 2, 3], ["x", "y", "y"])
    >>> isvaldset(a, 1, 2), isvaldset(a, 2, 2), isvaldset(+a)
    (True, False, False)
    """
    if not isinstance(a, Dataset) or len(a.lablist) < c:
        return False
    return bool((a.labelling.sizes >= m).all()) if a.labtype == "crisp" else len(a) >= m


def _mappings_in(held: Any) -> Iterator[Mapping]:
    if isinstance(held, Mapping):
        yield held
    elif is_dataclass(held):
        yield from _mappings_in([getattr(held, field.name) for field in fields(held)])
    elif isinstance(held, list | tuple | dict):
        for item in held.values() if isinstance(held, dict) else held:
            yield from _mappings_in(item)


def _outline(w: Mapping, depth: int) -> Iterator[str]:
    size = f", {w.size_in or '?'} to {w.size_out or '?'}" if w.size_in or w.size_out else ""
    yield f"{'  ' * depth}{w.name or w._expression()}: {w.kind}{size}"
    for part in _mappings_in(+w):
        yield from _outline(part, depth + 1)


@checked
def parsc(w: Mapping) -> str:
    """The structure of a mapping as text: a line for it, and indented lines for its parts.

    See Also
    --------
    Mapping, getdata

    Examples
    --------
    >>> print(parsc(gendatb(rng=1) * ([ldc, knnc(3)] * maxc)))
    Stacked * Maximum combiner: trained, 2 to 2
      Stacked: trained, 2 to 4
        Bayes-Normal-1: trained, 2 to 2
        3-NN: trained, 2 to 2
      Maximum combiner: combiner
    """
    return "\n".join(_outline(w, 0)) if isinstance(w, Mapping) else refuse("w", "one mapping", w)
