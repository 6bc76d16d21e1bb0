"""The columns of a dissimilarity matrix: which objects they are, and of which classes.

Their feature labels may be their classes, as in DisTools; the names of objects in the index of a
frame; or missing.
"""

from typing import NamedTuple

import numpy as np

from prpy.core.alignment import object_names
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, described
from prpy.core.names import are_words, as_names, is_missing, match_names

_ROUNDING = 1e-7  # of the largest dissimilarity: what the root of a rounded square leaves of 0
_NOTE = "prototype_names", "prototype_labels"


class Prototypes(NamedTuple):
    """Each column's class number in ``names``, or 0. The names start with those of the rows."""

    nlab: np.ndarray
    names: np.ndarray


def _known_share(d: Dataset) -> float:
    """The share of the feature labels that are classes of the rows."""
    labels = d.featlab[~is_missing(d.featlab)]
    if not len(labels) or d.labtype == "targets" or are_words(labels) != are_words(d.lablist):
        return 0.0
    return float(np.mean(match_names(labels, d.lablist) > 0))


def _rows_by_name(d: Dataset) -> np.ndarray | None:
    """The row that each column names, or -1; None if the columns name no objects."""
    if np.array_equal(d.featlab, np.arange(len(d.featlab))) or _known_share(d) == 1:
        return None
    for ident in object_names(d.idents).values():
        spelled = str if are_words(d.featlab) else lambda name: name
        rows = {spelled(name): row for row, name in enumerate(ident.tolist()) if ident.ndim == 1}
        found = np.array([rows.get(name, -1) for name in d.featlab.tolist()])
        if len(rows) == len(d) and found.max() >= 0:
            return found
    return None


def labelled_prototypes(d: Dataset) -> Prototypes | None:
    """From the feature labels, if those are classes. Others, such as 1, 2, 3..., never repeat."""
    share = _known_share(d)
    if not share or _rows_by_name(d) is not None:
        return None
    labels = as_names(d.featlab)
    distinct = np.unique(labels[~is_missing(labels)])
    if share < 1 and len(distinct) == len(labels) and (share < 0.5 or len(labels) == len(d)):
        return None
    further = distinct[match_names(distinct, d.lablist) == 0]
    names = np.concatenate([d.lablist, further]) if len(further) else d.lablist
    return Prototypes(match_names(labels, names), names)


def _rows_at_zero(d: Dataset, nlab: np.ndarray | None, own: np.ndarray) -> np.ndarray:
    """``own``, where the columns without a row get a free one of their class at distance 0."""
    x, own, is_free = d.data, own.copy(), np.ones(len(d), bool)
    is_free[own[own >= 0]] = False
    if not is_free.any():
        return own
    zero = _ROUNDING * float(x.max())
    is_zero = (x <= zero) & (x >= -zero)
    for column in np.flatnonzero((own < 0) & is_zero.any(axis=0)):
        rows = np.flatnonzero(is_zero[:, column] & is_free)
        rows = rows if nlab is None else rows[d.nlab[rows] == nlab[column]]
        if len(rows):
            own[column] = rows[np.abs(x[rows, column]).argmin()]
            is_free[own[column]] = False
    return own


def own_rows(d: Dataset) -> np.ndarray:
    """For each column the row of the same object, or -1.

    Without names that is a row at distance 0. Unless such zeros or the classes say otherwise,
    the first rows are the first columns.
    """
    if (named := _rows_by_name(d)) is not None:
        return named
    labelled, size = labelled_prototypes(d), min(d.shape)
    nlab, columns = None if labelled is None else labelled.nlab, np.arange(d.shape[1])
    leading = np.where(columns < size, columns, -1)
    agree = nlab is None or np.array_equal(nlab[:size], d.nlab[:size])
    if agree and not d.data.diagonal().any():
        return _rows_at_zero(d, nlab, leading)
    found = _rows_at_zero(d, nlab, np.full(len(columns), -1))
    elsewhere = (found[:size] >= 0) & (np.abs(d.data.diagonal()) > _ROUNDING * d.data.max())
    plausible = agree and (nlab is not None or len(d) == len(columns))
    return leading if plausible and not elsewhere.any() else found


def _noted_prototypes(d: Dataset) -> Prototypes | None:
    """For named columns, from the note that ``with_prototype_labels`` left."""
    names, labels = (d.user.get(field) if isinstance(d.user, dict) else None for field in _NOTE)
    if not (isinstance(names, np.ndarray) and isinstance(labels, np.ndarray)):
        return None
    classes = dict(zip(np.ravel(names).tolist(), np.ravel(labels).tolist(), strict=False))
    noted = as_names([classes.get(name) for name in d.featlab.tolist()])
    return labelled_prototypes(d.replace(featlab=noted, idents={}))


def has_zeros_across_classes(d: Dataset, own: np.ndarray) -> bool:
    """Whether most columns are 0 in other classes than their own row's, as counts or pixels are."""
    found = np.flatnonzero(own >= 0)
    across = (d.data == 0)[:, found] & (d.nlab[:, None] != d.nlab[own[found]])
    return bool(2 * across.any(axis=0).sum() > len(found))


def _are_own_objects(d: Dataset, own: np.ndarray) -> bool:
    """Whether the rows that were found for the columns can give those their classes."""
    found = np.flatnonzero(own >= 0)
    if len(found) == max(d.shape):
        return True
    if _rows_by_name(d) is not None:
        return len(found) == min(d.shape)
    if has_zeros_across_classes(d, own):
        return False
    # If every row has a column, if only as a duplicate, the other columns were dropped as rows.
    return len(found) == min(d.shape) or bool((d.data == 0)[:, found].any(axis=1).all())


def prototypes_of(d: Dataset) -> Prototypes:
    """The classes of the columns: their feature labels, or else the labels of their own rows."""
    if (labelled := labelled_prototypes(d)) is not None:
        return labelled
    own = own_rows(d)
    if own.min() < 0 and (noted := _noted_prototypes(d)) is not None:
        return noted
    if not _are_own_objects(d, own):
        given = described(d.featlab.tolist()) if len(d.featlab) else "missing"
        raise PrpyError(
            f"the classes of the columns are unknown: the feature labels are {given}, and the "
            f"classes are {described(d.lablist.tolist())}. Give each column the class of its "
            "prototype with setfeatlab(d, labels). If these are features, pass eudistm(a)."
        )
    return Prototypes(np.where(own >= 0, d.nlab[own], 0), d.lablist)


def refuse_similarities(d: Dataset) -> None:
    """Refuse a square matrix in which the objects are farthest from themselves."""
    x, named = d.data, _rows_by_name(d)
    if x.shape[0] != x.shape[1] or (named is not None and named.min() < 0):
        return
    diagonal = x.diagonal() if named is None else x[named, np.arange(len(x))]
    if diagonal.any() and (diagonal.mean() > x.mean() + x.std() or diagonal.min() == x.max()):
        raise PrpyError(
            "the diagonal is larger than the rest, as in a matrix of similarities. "
            "Convert those with dissimt(s, 'sim2dis')."
        )


def check_square_shape(d: Dataset) -> None:
    """Refuse a matrix that cannot have a column for each of its rows."""
    if d.shape[0] != d.shape[1]:
        raise PrpyError(
            f"the matrix must be square, but is {d.shape[0]} x {d.shape[1]}. Select rows and "
            "columns together, as in d[j, j]. If these are features, pass eudistm(a)."
        )


def rows_in_column_order(d: Dataset) -> np.ndarray:
    """``own_rows`` for a matrix that must relate its objects to themselves."""
    check_square_shape(d)
    refuse_similarities(d)
    own = own_rows(d)
    if not np.array_equal(own if _rows_by_name(d) is None else np.sort(own), np.arange(len(d))):
        raise PrpyError(
            "the columns are not the objects of the rows in the same order, as their labels or "
            "their zeros show. Select both together, as d[j, j] and genddat do."
        )
    return own


def square(d: Dataset) -> Dataset:
    """A matrix between its own objects, with named columns in the order of the rows."""
    own = rows_in_column_order(d)
    return d if np.all(np.diff(own) == 1) else d[:, own.argsort()]


def with_prototype_labels(d: Dataset) -> Dataset:
    """A square matrix whose columns keep their classes when their rows are gone.

    Those become the feature labels. Names of objects stay, and the classes go in two user fields.
    """
    if not d.nlab.any():
        return d
    if _rows_by_name(d) is None:
        return d.with_featlab(d.labelling.labels)
    user = d.user if isinstance(d.user, dict) else {} if d.user is None else {"user": d.user}
    return d.replace(user=user | dict(zip(_NOTE, (d.featlab, d.labelling.labels), strict=True)))
