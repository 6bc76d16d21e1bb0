"""``[a b]`` and ``[a; b]`` with datasets or mappings."""

from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core import joining
from prpy.core.dataset import Dataset
from prpy.core.labelling import Labelling
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES, match_names
from prpy.matlab.prtools.habits.identifiers import with_matlab_idents
from prpy.matlab.runtime.calls import method
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_numbers, is_cell, shape_of


def _is_nothing(part: Value) -> bool:
    if isinstance(part, Dataset):
        return not len(part) and (part.is_lazy or not part.shape[1])
    return not isinstance(part, Mapping) and not all(shape_of(part))


def _joined(parts: tuple[Value, ...], of_datasets: Any, of_mappings: Any) -> Value:
    if any(map(is_cell, parts)):
        return NotImplemented  # the others become cells
    given = [part for part in parts if not _is_nothing(part)]
    if len(given) < 2:
        return given[0] if given else next(part for part in parts if isinstance(part, Dataset))
    are_mappings = [isinstance(part, Mapping) for part in given]
    if all(are_mappings):
        return of_mappings(*given)
    if any(are_mappings):
        raise MatlabError("mappings can be joined with mappings only. Use a cell: {a, w}.")
    sets = [part if isinstance(part, Dataset) else as_numbers(part) for part in given]
    return of_datasets(sets, [part for part in sets if isinstance(part, Dataset)] or None)


@method("horzcat")
def _horzcat(*parts: Value) -> Value:
    return _joined(parts, _side_by_side, joining.horzcat)


@method("vertcat")
def _vertcat(*parts: Value) -> Value:
    return _joined(parts, _one_below_the_other, joining.vertcat)


def _side_by_side(parts: list[Any], sets: list[Dataset] | None) -> Dataset:
    """The labels are the first set's, and names stay only if all sets have them."""
    if not sets:
        return Dataset(joining.horzcat(*parts))
    first, whole = sets[0], joining.horzcat(*parts)
    return whole.replace(
        labellings=first.labellings,
        lablistname=first.lablistname,
        featlab=whole.featlab if all(len(a.featlab) for a in sets) else NO_NAMES,
        name=first.name if all(a.name == first.name for a in sets) else "",
    )


def _one_below_the_other(parts: list[Any], sets: list[Dataset] | None) -> Dataset:
    """Features go by position, and new classes come after those that were there."""
    if not sets:
        return Dataset(joining.vertcat(*parts))
    first = sets[0]
    if len({a.ident.dtype.kind for a in sets}) > 1:
        parts = [with_matlab_idents(a) if isinstance(a, Dataset) else a for a in parts]
    if all(a.is_lazy for a in sets):
        whole = joining.vertcat(*parts)
    else:
        whole = joining.vertcat(*map(_without_feature_names, parts))
        whole = whole.replace(featlab=first.featlab, classified=first.classified)
    labellings = {
        name: _in_order_of_arrival(one, [a.labellings[name] for a in sets if name in a.labellings])
        for name, one in whole.labellings.items()
    }
    return whole.replace(labellings=labellings)


def _without_feature_names(part: Any) -> Any:
    if not isinstance(part, Dataset):
        return part
    return part.loaded().replace(featlab=NO_NAMES, classified=False)


def _in_order_of_arrival(whole: Labelling, parts: list[Labelling]) -> Labelling:
    if whole.kind != "crisp" or whole.names is parts[0].names or not len(whole.names):
        return whole
    numbers = np.concatenate([match_names(part.names, whole.names) for part in parts])
    order = numbers[np.sort(np.unique(numbers, return_index=True)[1])] - 1
    return replace(whole.with_classes(order), prior=whole.prior, cost=whole.cost)
