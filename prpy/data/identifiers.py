"""The objects' identifiers, and other fields with a value to each object."""

from typing import Any

import numpy as np

from prpy.core.alignment import INDEX, by_object
from prpy.core.arrays import as_vector
from prpy.core.dataset import Dataset
from prpy.core.decorators import checked, with_indices
from prpy.core.errors import PrpyError, described, listed
from prpy.core.inputs import AnyData
from prpy.core.parameters import Rows, refuse
from prpy.data.fields import FieldName


@checked
@with_indices(parameters=("rows",))
def getident(a: AnyData, field: str = "ident", rows: Rows | None = None) -> Any:
    """The objects' identifiers, or another field that ``setident`` stored; at first, row numbers.

    The field '' gives a dict of all fields, and 'string' the identifiers as text.

    See Also
    --------
    setident, findident

    Examples
    --------
    >>> getident(prdataset([5, 6, 7])[[2, 0], :])
    array([2, 0])
    """
    if not isinstance(field, str):
        field, rows = "ident", field
    if not field:
        return {name: getident(a, name, rows) for name in a.idents if name != INDEX}
    if field == "string" and field not in a.idents:
        return getident(a, "ident", rows).astype(str)
    if field not in a.idents:
        raise PrpyError(
            f"field must be one of {listed(list(a.idents))}, but got {field!r}. "
            f"To see whether it exists, write {field!r} in getident(a, '')."
        )
    ident = a.idents[field]
    return (ident if rows is None else ident[a.row_indices(rows)]).copy()


@checked
@with_indices(parameters=("rows",))
def setident(
    a: AnyData, ident: Any = None, field: FieldName = "ident", rows: Rows | None = None
) -> Dataset:
    """The dataset with these identifiers in ``field``, for all objects or for ``rows``.

    With the field '', ``ident`` is a dict of fields, which take the place of all the present ones.

    See Also
    --------
    getident, findident

    Examples
    --------
    >>> setident([5, 6], ["left.png", "right.png"], "file")[1].idents["file"].tolist()
    ['right.png']
    """
    if not field:
        if not isinstance(ident, dict):
            refuse("ident", "a dict of fields, as from getident(a, '')", ident)
        a = setident(a.replace(idents={})) if rows is None else a
        for name, values in ident.items():
            a = setident(a, values, name, rows)
        return a
    if ident is not None and rows is not None:
        whole = a.idents.get(field, np.full(len(a), None)).astype(object)
        whole[a.row_indices(rows)] = by_object(ident, a[rows], "ident")
        alike = len({type(value) for value in whole.flat}) == 1
        ident = whole.tolist() if alike else whole
    return a.with_ident(np.arange(len(a)) if ident is None else ident, field)


@checked
@with_indices(outputs=("result",))
def findident(a: AnyData, ident: Any, field: str = "ident") -> np.ndarray:
    """The first object with each of these identifiers; for a single one, all that have it.

    See Also
    --------
    getident, setident

    Examples
    --------
    >>> findident(prdataset([5, 6, 7], ident=["p", "q", "r"]), ["r", "p"])
    array([2, 0])
    """
    own = getident(a, field)
    if np.ndim(ident) == 0:
        return np.flatnonzero(own == ident)
    first = dict(zip(own.tolist()[::-1], range(len(a) - 1, -1, -1), strict=True))
    wanted = as_vector(ident, "ident", object, any_index=True)
    try:
        return np.array([first[one] for one in wanted], np.int64)
    except KeyError as error:
        raise PrpyError(
            f"no object has the identifier {described(error.args[0])}. See getident(a)."
        ) from None
