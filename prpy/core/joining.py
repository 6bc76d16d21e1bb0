"""Datasets side by side, or one below the other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.alignment import INDEX, as_index, by_object, is_reordering
from prpy.core.arithmetic import are_mappings, is_mapping
from prpy.core.arrays import (
    frozen,
    is_frame,
    is_pandas,
    is_series,
    is_skipped,
    is_vector,
    one_object,
)
from prpy.core.bag_splits import check_joinable
from prpy.core.bags import BAG
from prpy.core.categories import in_common_categories
from prpy.core.clustering import Clustering
from prpy.core.dask_detection import is_dask, refuse_dask
from prpy.core.dataset import Dataset, align_features
from prpy.core.errors import PrpyError, on_behalf_of
from prpy.core.inputs import any_dataset
from prpy.core.labelling import Labelling, joined
from prpy.core.names import identify_features, match_names, side_by_side, united
from prpy.core.signature import joined_signature
from prpy.core.values import concatenated


def horzcat(*sets: Any) -> Any:
    """Join the features of datasets that hold the same objects: MATLAB's ``[a b]``.

    Parameters
    ----------
    *sets : Datasets or matrices, or one list of them
        The rows of a Series or DataFrame are matched by their index.

    Returns
    -------
    Dataset
        With the labels of the first labelled set; an array if all the sets are arrays.
        Clusterings give a clustering with all their levels, and mappings give ``stacked``.

    See Also
    --------
    vertcat, stacked

    Examples
    --------
    >>> a = prdataset([[1, 2], [3, 4]], ["x", "y"])
    >>> horzcat(a, a * 10)
    2 x 4 dataset with 2 classes {'x': 1, 'y': 1}
    """
    if w := _joined_mappings(sets, below=False):
        return w
    levels = sets[0] if len(sets) == 1 and type(sets[0]) is list else sets
    with on_behalf_of("horzcat"):
        if levels and all(isinstance(labc, Clustering) for labc in levels):
            _check_sizes([any_dataset(labc) for labc in levels], 0)
            return levels[0].with_levels(np.vstack([labc.levels for labc in levels]))
        parts, annotated = _parts(sets, below=False)
        _check_sizes(parts, 0)
    first = next((a for a in parts if len(a.lablist)), parts[min(annotated, default=0)])
    featlab = side_by_side([a.featlab for a in parts], [a.shape[1] for a in parts])
    whole = first.with_values(concatenated([a.values for a in parts], 1), featlab)
    whole = whole.replace(featsets=tuple(size for a in parts for size in a.featsets))
    bagged = [a for a in parts if BAG in a.idents]
    if bagged and BAG not in whole.idents:  # or later splits would divide the bags
        whole = whole.with_ident(bagged[0].idents[BAG], BAG)
    signature = joined_signature([a.signature for a in parts], [a.shape[1] for a in parts])
    whole = whole.replace(signature=signature)
    if any(a.featdom for a in parts):
        domains = (domain for a in parts for domain in a.featdom or [None] * a.shape[1])
        whole = whole.replace(featdom=tuple(domains))
    image = first.featsize[:-1]
    if image and all(a.featsize[:-1] == image for a in parts):
        whole = whole.replace(featsize=(*image, sum(a.featsize[-1] for a in parts)))
    return whole if annotated else +whole


def vertcat(*sets: Any) -> Any:
    """Join the objects of datasets that have the same features: MATLAB's ``[a; b]``.

    Classes are matched by name. The first set's priors and costs stay, unless the others
    bring new classes. Features with the same names in another order are matched by name too;
    with quite different names they go by position, and keep those of the first set. Sets of
    instances must have different bag names; ``milmerge`` sees to that.

    Parameters
    ----------
    *sets : Datasets or matrices, or one list of them

    Returns
    -------
    Dataset
        An array if all the sets are arrays. Mappings give ``parallel``.

    See Also
    --------
    horzcat, selclass

    Examples
    --------
    >>> vertcat(prdataset([[1, 2]], "y"), prdataset([[3, 4], [5, 6]], "x"))
    3 x 2 dataset with 2 classes {'x': 2, 'y': 1}
    """
    if w := _joined_mappings(sets, below=True):
        return w
    with on_behalf_of("vertcat"):
        parts, annotated = _parts(sets, below=True)
        check_joinable(parts)
        if all(a.is_lazy for a in parts):
            return parts[0].joined(parts)  # type: ignore[attr-defined]
        lead = min(annotated, default=0)
        parts = in_common_categories(_with_common_columns(parts, parts[lead].featlab))
        first = parts[lead]
        labellings = {
            name: joined([a.labellings.get(name) or Labelling.unlabelled(len(a)) for a in parts])
            for name in dict.fromkeys(name for a in (first, *parts) for name in a.labellings)
        }
    fields = dict.fromkeys(field for a in parts for field in a.idents)
    whole = first.replace(
        values=concatenated([a.values for a in parts], 0),
        labellings=labellings,
        idents={field: frozen(_joined_idents(parts, field)) for field in fields},
        objsize=(sum(map(len, parts)),),
        featdom=first.featdom if all(_same_domains(a, first) for a in parts) else (),
    )
    return whole if annotated else +whole


def _same_domains(a: Dataset, b: Dataset) -> bool:
    first, second = ([np.asarray(domain).tolist() for domain in one.featdom] for one in (a, b))
    return first == second


def _with_common_columns(parts: list[Dataset], featlab: np.ndarray) -> list[Dataset]:
    """Features matched by name. Classifiers give 0 for the classes that they never saw."""
    if all(a.classified and identify_features(a.featlab, featlab) for a in parts):
        names = united([a.featlab for a in parts])
        parts = [
            a
            if np.array_equal(a.featlab, names)
            else a.with_values(
                a.values.widened(match_names(a.featlab, names) - 1, len(names)), names
            )
            for a in parts
        ]
        featlab = names
    _check_sizes(parts, 1)
    return [align_features(a, featlab) for a in parts]


def _check_sizes(parts: list[Dataset], axis: int) -> None:
    noun, other = ("features", "horzcat") if axis else ("objects", "vertcat")
    if len(set(sizes := [a.shape[axis] for a in parts])) > 1:
        raise PrpyError(
            f"the sets must have the same number of {noun}, but have {sizes}. "
            f"To join their {noun} instead, use {other}."
        )


def _joined_mappings(given: Sequence[Any], *, below: bool) -> Any:
    """MATLAB's ``[w1 w2]`` or ``[w1; w2]``; None for data. They do not nest."""
    given = [part for part in given if not _is_placeholder(part)]
    if not are_mappings(given):
        return None
    from prpy.core.composites import SideBySide, parallel, stacked  # which join their outputs here

    parts, sizes = list[Any](), list[int]()
    for w in (w for part in given for w in ([part] if is_mapping(part) else part)):
        continued = isinstance(w, SideBySide) and w.split == below
        parts += w.parts if continued else [w]
        sizes += (w.sizes or [0]) if continued else [getattr(w, "size_in", 0)]
    return parallel(parts, sizes if all(sizes) else None) if below else stacked(parts)


def _parts(sets: Sequence[Any], *, below: bool) -> tuple[list[Dataset], list[int]]:
    """The sets as datasets, and the indices of those that were more than an array."""
    if len(sets) == 1 and type(sets[0]) in (list, tuple):
        sets = sets[0]
    sets = [part for part in sets if not _is_placeholder(part)]
    if not sets:
        raise PrpyError("there is nothing to join. Pass one dataset or more.")
    if any(map(is_dask, sets)):
        refuse_dask("the sets must be in memory; dask.array.concatenate joins Dask's own.")
    # Under a dataset a vector is one more object, and beside it one more feature.
    rows = [one_object(x) if below and is_vector(x) else x for x in sets]
    rich = [index for index, x in enumerate(sets) if isinstance(x, Dataset) or is_frame(x)]
    if not below:
        rows = _in_row_order(rows, rich)
    return [any_dataset(part, copy=False) for part in rows], rich


def _in_row_order(sets: list[Any], rich: list[int]) -> list[Any]:
    """The sets, with those from pandas in the order of the first dataset, frame or Series."""
    datasets = [index for index in rich if isinstance(sets[index], Dataset)]
    series = [index for index, x in enumerate(sets) if is_series(x)]
    if not (leads := datasets or rich or series):
        return sets
    lead = sets[leads[0]]
    lead = any_dataset(lead.to_frame() if is_series(lead) else lead)
    for other in (sets[index] for index in datasets[1:]):
        own, wanted = other.idents.get(INDEX), lead.idents.get(INDEX)
        if own is None or wanted is None or np.array_equal(own, wanted):
            continue
        if is_reordering(as_index(own), as_index(wanted)):
            raise PrpyError(
                "the sets have the same index in another order. Match them with "
                "b[findident(b, a.ident)], or pass +b to join by position."
            )
    return [
        any_dataset(by_object(x, lead, "a set")).replace(idents=lead.idents)
        if is_pandas(x) and len(x) == len(lead)
        else x
        for x in sets
    ]


def _is_placeholder(value: Any) -> bool:
    """The start of MATLAB's loop a = []; a = [a; b]."""
    return is_skipped(value) or (isinstance(value, Dataset) and not (len(value) or value.shape[1]))


def _joined_idents(parts: list[Dataset], field: str) -> np.ndarray:
    like = next(a.idents[field] for a in parts if field in a.idents)
    idents = [a.idents.get(field, np.full((len(a), *like.shape[1:]), None)) for a in parts]
    alike = len({ident.dtype.kind for ident in idents}) == 1
    return np.concatenate(idents, dtype=None if alike else object)
