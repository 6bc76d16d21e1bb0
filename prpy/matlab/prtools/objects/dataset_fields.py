"""The fields of a dataset, as MATLAB's values."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from prpy import matlab as ml
from prpy.core.dataset import Dataset
from prpy.core.labelling import Labelling
from prpy.matlab.prtools.conversion import labels_to_matlab, labels_to_prpy, to_matlab
from prpy.matlab.prtools.objects.dataset_indexing import with_data
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    Struct,
    Value,
    as_cell,
    as_numbers,
    as_value,
    empty,
    is_cell,
    shape_of,
)

_OF_DATAFILES = ("files", "rootpath", "type", "preproc", "postproc", "prdataset", "dataset")


def _widths(a: Dataset) -> list[int]:
    return [0 if one.targets is None else one.targets.shape[1] for one in a.labellings.values()]


def _label_lists(a: Dataset) -> Value:
    """A row for each labelling: its classes, priors, costs and type. The last row lists those."""
    rows = [
        [labels_to_matlab(one.names), to_matlab(one.prior, row=True), to_matlab(one.cost), one.kind]
        for one in a.labellings.values()
    ]
    names = list(a.labellings)
    rows.append(
        [labels_to_matlab(np.array(names)), names.index(a.lablistname) + 1, _widths(a), empty()]
    )
    return as_cell((cell for column in zip(*rows, strict=True) for cell in column), (-1, 4))


def _targets(a: Dataset) -> Value:
    blocks = [one.targets for one in a.labellings.values() if one.targets is not None]
    return to_matlab(np.hstack(blocks) if blocks else None)


def _class_numbers(a: Dataset) -> Value:
    return to_matlab(np.column_stack([one.nlab for one in a.labellings.values()]))


def _user(a: Dataset) -> Value:
    if a.user is None:
        return empty()
    names = a.user if isinstance(a.user, dict) else ["user"]
    return Struct(**{name: ml.getuser(a, name) for name in names})


_READERS: dict[str, Callable[[Dataset], Value]] = {
    "data": lambda a: empty() if a.is_lazy else as_value(a.data),
    "lablist": _label_lists,
    "nlab": _class_numbers,
    "labtype": lambda a: a.labtype,
    "targets": _targets,
    "featlab": lambda a: labels_to_matlab(a.featlab),
    "featdom": lambda a: ml.getfeatdom(a) if a.featdom else np.empty((0, 0), object),
    "prior": lambda a: to_matlab(a.labelling.prior, row=True),
    "cost": lambda a: to_matlab(a.labelling.cost),
    "objsize": lambda a: to_matlab(a.objsize),
    "featsize": lambda a: ml.getfeatsize(a),
    "ident": lambda a: Struct(**{name: ml.getident(a, name) for name in a.idents}),
    "name": lambda a: a.name or empty(),
    "user": _user,
}


def _known(a: Dataset, name: str) -> str:
    if (field := name.lower()) == "version" or (a.is_lazy and field in _OF_DATAFILES):
        raise UnsupportedError(f"prpy does not keep the field {field!r}.")
    if field != "labels" and field not in _READERS:
        raise MatlabError(f"a dataset has no field {name!r}.")
    return field


def dataset_field(a: Dataset, name: str) -> Value:
    """``a.name``, in any letter case. The data is not copied, and is read-only."""
    if (field := _known(a, name)) == "labels":
        return labels_to_matlab(a.labelling.labels)
    return _READERS[field](a)


def as_struct(a: Dataset) -> Struct:
    """``struct(a)``."""
    return Struct(**{name: read(a) for name, read in _READERS.items()})


def with_dataset_field(a: Dataset, name: str, value: Value) -> Dataset:
    """``a.name = value``."""
    match field := _known(a, name):
        case "data":
            return with_data(a, value)
        case "nlab":
            return _with_class_numbers(a, as_numbers(value))
        case "lablist" if is_cell(value) and value.shape == (len(a.labellings) + 1, 4):
            return _with_label_lists(a, value)
        case "ident" | "user" if isinstance(value, Struct):
            for part, content in vars(value).items():
                a = getattr(ml, f"set{field}")(a, content, part)
            return a
    return getattr(ml, f"set{field}")(a, value)


def _with_class_numbers(a: Dataset, nlab: np.ndarray) -> Dataset:
    """As many as there are given, since the data may be assigned after them."""
    if nlab.shape[1] != len(a.labellings):
        return ml.setnlab(a, nlab)
    labellings = {}
    for (name, old), column in zip(a.labellings.items(), nlab.T, strict=True):
        if not np.isin(column, np.arange(len(old.names) + 1)).all():
            raise UnsupportedError(
                f"class numbers must be from 0 to the {len(old.names)} classes that the dataset "
                "has. For other classes, use setlabels."
            )
        labellings[name] = replace(old, nlab=column.astype(np.int64))
    return a.replace(labellings=labellings)


def _with_label_lists(a: Dataset, table: np.ndarray) -> Dataset:
    """New class names, which is what a script can usefully change in that cell."""
    old = _label_lists(a)
    if not ml.isequal(old[:, 1:], table[:, 1:]) or not ml.isequal(old[-1:], table[-1:]):
        raise UnsupportedError("only class names can be set in a.lablist. See setprior, setcost.")
    labellings: dict[str, Labelling] = {}
    for (name, one), names in zip(a.labellings.items(), table[:-1, 0], strict=True):
        if shape_of(names)[0] < one.nlab.max(initial=0):
            raise UnsupportedError("a.lablist must keep a name for each class that has objects.")
        labellings[name] = replace(one, names=labels_to_prpy(names))
    return a.replace(labellings=labellings)
