"""Getting and setting PRTools' field ``data``, of a dataset or a mapping."""

from typing import Any, NamedTuple

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.decorators import checked
from prpy.core.mapping import Mapping
from prpy.data.fields import DataOrMapping, SameKind, findnlab, with_matrix
from prpy.matlab.mapping_data import data_of, part_of, with_part


class Objects(NamedTuple):
    data: np.ndarray
    nlab: np.ndarray
    ident: np.ndarray


@checked
def getdata(a: DataOrMapping, classes: Any = None) -> Any:
    """The matrix of a dataset, of all objects or of these class numbers; or what a mapping holds.

    For a mapping that is PRTools' field ``data``, with its names and shapes, where ``+w`` is prpy's
    own record. ``classes`` then picks a part: a field by its name, a cell by its number from 1, or
    a list of those. The manual's page on mappings lists them.

    Returns
    -------
    ndarray
        With ``full_output``, also the class numbers and the identifiers of those objects.

    See Also
    --------
    setdata, selclass

    Examples
    --------
    >>> getdata(prdataset([5, 6, 7], ["x", "y", "x"]), 1).tolist()
    [[5.0], [7.0]]
    >>> getdata(pcam(iris(), 2), "rot").shape, getdata(knnc(iris(), 3), 2)
    ((4, 2), 3)
    """
    if isinstance(a, Dataset):
        b = a if classes is None else a[findnlab(a, classes)]
        return Objects(+b, b.nlab.copy(), b.ident.copy())
    return data_of(a) if classes is None else part_of(a, classes)


@checked
def setdata(a: DataOrMapping, data: Any, featlab: Any = None) -> SameKind:
    """The same objects with another matrix, and with ``featlab`` as its feature names.

    ``setdata(w, value, field)`` changes one part of a mapping, as ``getdata`` names or numbers it:
    a parameter of an untrained or fixed mapping, 'rot' or 'offset' of a linear one, 'mean' or
    'prior' of normal densities, or a field of your own record.

    See Also
    --------
    getdata, setdat

    Examples
    --------
    >>> setdata(prdataset([5, 6], ["x", "y"]), [[1, 2], [3, 4]])
    2 x 2 dataset with 2 classes {'x': 1, 'y': 1}
    """
    if isinstance(a, Mapping):
        return with_part(a, featlab, data)
    return with_matrix(a, data, featlab)
