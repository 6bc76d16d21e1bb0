"""Datasets from and to the fields that PRTools 3, 4 and 5 store."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from prpy.core.alignment import INDEX
from prpy.core.arrays import are_whole, as_size
from prpy.core.bags import BAG
from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError, counted
from prpy.core.labelling import Labelling, check_labtype
from prpy.core.names import as_name_list, is_missing, number_labels
from prpy.data.domains import setfeatdom
from prpy.io.integers import double_if_exact, int_if_whole
from prpy.io.matlab.signature import SIGNATURE_FIELDS, signature_fields, signature_from
from prpy.io.matlab.values import (
    Fields,
    as_cell,
    as_name_matrix,
    is_empty,
    matrix_of,
    names_of,
    vector_of,
)

_VERSION_3 = {"d", "l", "p", "f", "ll", "c", "s"}
_VERSION_4 = {"data", "lablist", "nlab", "labtype", "targets", "featlab", "objsize", "featsize"}
_VERSION_STAMP = {"Name": "prpy", "Version": "5", "Release": "", "Date": ""}
_EMPTY = np.zeros((0, 0))


def is_dataset(fields: Fields) -> bool:
    """Whether these are a dataset's fields. The class and the version stamp are unreliable."""
    return fields.keys() >= _VERSION_3 or fields.keys() >= _VERSION_4


def _crisp(nlab: np.ndarray, names: np.ndarray, n_objects: int) -> Labelling:
    nlab = np.where(nlab > 0, nlab, 0) if nlab.size else np.zeros(n_objects)
    if len(nlab) != n_objects or not are_whole(nlab) or nlab.max(initial=0) > len(names):
        raise PrpyError(
            f"its class numbers do not fit its {counted(n_objects, 'object')} and "
            f"{counted(len(names), 'class name')}."
        )
    return Labelling(nlab.astype(np.int64), names)


def _labelling(row: list[Any], nlab: np.ndarray, targets: np.ndarray, n_objects: int) -> Labelling:
    """From a row of the label list: names, priors, costs and type."""
    names, prior, cost = names_of(row[0]), vector_of(row[1]), matrix_of(row[2])
    kind = check_labtype(row[3] or "crisp", "its label type")
    if kind == "crisp":
        labelling = _crisp(nlab, names, n_objects)
    else:
        targets = targets if targets.size else np.zeros((n_objects, len(names)))
        labelling = Labelling.from_targets(kind, targets, n_objects, names)
    classes = len(labelling.names)
    if kind == "targets" or not classes:
        return labelling
    # PRTools leaves priors of NaN on sets without labels, and keeps some for classes that are gone.
    if len(prior) == classes and np.all(prior >= 0) and prior.any():
        labelling = labelling.with_prior(prior)
    if len(cost) == classes:
        labelling = labelling.with_cost(cost)
    if (blank := is_missing(labelling.names)).any():
        labelling = labelling.with_classes(np.flatnonzero(~blank))
    return replace(labelling, names=as_name_list(labelling.names))


def _labellings(fields: Fields, n_objects: int) -> tuple[dict[str, Labelling], str]:
    table = fields["lablist"]
    nlab, targets = matrix_of(fields["nlab"]), matrix_of(fields["targets"])
    if not (isinstance(table, list) and table and isinstance(table[0], list)):  # before 4.1
        table = [[table], ["default", 1, targets.shape[1]]]
    *rows, (lablist_names, current, widths, *_) = table
    lablist_names, current = names_of(lablist_names).tolist(), int(current) - 1
    # What is in force is in the dataset's own fields; the table may be behind.
    rows[current] = [rows[current][0], fields.get("prior"), fields.get("cost"), fields["labtype"]]
    blocks = np.hsplit(targets, np.cumsum(vector_of(widths), dtype=np.int64))
    nlab = nlab.reshape(-1, len(rows))
    return {
        lablist_names[j]: _labelling(row, nlab[:, j], blocks[j], n_objects)
        for j, row in enumerate(rows)
    }, lablist_names[current]


def _from_version_3(fields: Fields) -> Fields:
    data, height = matrix_of(fields["d"]), float(fields["c"]) if np.size(fields["c"]) else 0
    if isinstance(fields["ll"], list) and fields["ll"]:
        nlab, lablist = fields["l"], fields["ll"][0]
    else:
        nlab, lablist = number_labels(names_of(fields["l"]))
    return Fields(
        data=data,
        lablist=lablist,
        nlab=nlab,
        labtype="crisp",
        targets=None,
        featlab=fields["f"],
        prior=fields["p"],
        objsize=np.array([-height, len(data) / -height]) if height < 0 else None,
        featsize=np.array([height, data.shape[1] / height]) if height > 0 else None,
    )


def _identifiers(stored: Any) -> dict[str, np.ndarray]:
    if isinstance(stored, list) and stored and isinstance(stored[0], Fields):  # one to an object
        stored = Fields({field: [one[field] for one in stored] for field in stored[0]})
    found = {}
    for field, ident in (stored if isinstance(stored, Fields) else {"ident": stored}).items():
        if isinstance(ident, list):
            rows = all(isinstance(row, list) and len(row) == len(ident[0]) for row in ident)
            kinds = {type(item) for row in (ident if rows else [ident]) for item in row}
            same_type = len(kinds) == 1 and issubclass(kinds.pop(), str | np.generic)
            ident = np.array(ident) if same_type else as_cell(ident, (len(ident),))
        if not is_empty(ident):
            found[field] = int_if_whole(np.atleast_1d(ident))
    return found


def _domain(stored: Any) -> np.ndarray | None:
    if is_empty(stored):
        return None
    if np.asarray(stored).dtype.kind == "U":
        return names_of(stored)
    return vector_of(stored) if len(matrix_of(stored)) == 1 else matrix_of(stored)


def _stored_domain(domain: np.ndarray | None) -> np.ndarray:
    if domain is None:
        return _EMPTY
    if domain.dtype.kind == "U":
        return as_name_matrix(domain)
    # One row is a list of values to PRTools, so a single range is given twice.
    return domain[None] if domain.ndim == 1 else np.resize(domain, (max(len(domain), 2), 2))


def user_from(user: Any, convert: Callable[[Any], Any]) -> Any:
    """What ``setuser`` gave a dataset or a mapping, or None."""
    if isinstance(user, Fields) and not user.classname:
        user = {key: value for key, value in user.items() if key != "user" or not is_empty(value)}
        user.pop("featsets", None)
        user = user.get("user") if user.keys() <= {"user"} else user
    return None if is_empty(user) else convert(user)


def _with_user(a: Dataset, user: Any, convert: Callable[[Any], Any]) -> Dataset:
    if isinstance(user, Fields) and not user.classname:
        widths = vector_of(user.get("featsets"))
        if are_whole(widths) and widths.sum() == a.shape[1] > 0:
            a = a.replace(featsets=tuple(map(int, widths)))
        if signature := signature_from(user, a.shape[1]):
            a = a.replace(signature=signature)
            user = Fields({key: one for key, one in user.items() if key not in SIGNATURE_FIELDS})
    return a.replace(user=user_from(user, convert))


def _without_instance_prior(a: Dataset) -> Dataset:
    """mil's ``genmil`` makes the instances' frequencies the priors, which is wrong for bags."""
    prior, sizes = a.labelling.prior, a.labelling.sizes
    if BAG in a.idents and prior is not None and np.allclose(prior * sizes.sum(), sizes):
        return a.relabelled(a.labelling.with_prior(None))
    return a


def dataset_from(fields: Fields, convert_user: Callable[[Any], Any] = lambda _: None) -> Dataset:
    """The dataset in these fields. Sizes come from the data: fields that disagree are stale."""
    if fields.keys() >= _VERSION_3:
        fields = _from_version_3(fields)
    a = Dataset(matrix_of(fields["data"]))
    labellings, current = _labellings(fields, len(a))
    name = fields.get("name", "")
    name = "" if is_empty(name) else " ".join(map(str, np.ravel(name)))
    a = a.replace(labellings=labellings, lablistname=current, name=name)
    if len(featlab := names_of(fields["featlab"])) == a.shape[1]:
        a = a.with_featlab(featlab)
    for field, total in (("objsize", len(a)), ("featsize", a.shape[1])):
        with suppress(PrpyError):
            if not is_empty(fields[field]):
                a = a.replace(**{field: as_size(vector_of(fields[field]), total, "")})
    if isinstance(domains := fields.get("featdom"), list):
        with suppress(PrpyError):
            a = setfeatdom(a, [_domain(stored) for stored in domains])
    for field, ident in _identifiers(fields.get("ident")).items():
        with suppress(PrpyError):
            a = a.with_ident(ident, field)
    return _with_user(_without_instance_prior(a), fields.get("user"), convert_user)


def _lablist_row(labelling: Labelling) -> list[Any]:
    prior = _EMPTY if labelling.prior is None else labelling.prior[None]
    cost = _EMPTY if labelling.cost is None else labelling.cost
    return [as_name_matrix(labelling.names), prior, cost, labelling.kind]


def _stored_identifiers(ident: np.ndarray) -> np.ndarray:
    ident = ident.reshape(len(ident), -1) if ident.size else _EMPTY
    if ident.dtype.kind in "biuf":
        return double_if_exact(ident)
    return (ident.astype(str) if ident.dtype.kind in "mM" else ident).astype(object)


def fields_of(a: Dataset) -> dict[str, Any]:
    """The fields of a ``prdataset``, in the order that MATLAB demands of the class."""
    labellings = list(a.labellings.values())
    targets = [np.zeros((len(a), 0)) if one.targets is None else one.targets for one in labellings]
    lablist_names, current = list(a.labellings), list(a.labellings).index(a.lablistname)
    widths = np.array([[block.shape[1] for block in targets]], np.float64)
    table = [item for labelling in labellings for item in _lablist_row(labelling)]
    table += [as_name_matrix(np.array(lablist_names)), current + 1.0, widths, _EMPTY]
    _, prior, cost, labtype = _lablist_row(a.labelling)
    user = a.user if isinstance(a.user, dict) else {"user": a.user}
    if len(a.featsets) > 1:
        user = user | {"featsets": a.featsets}
    user = user | signature_fields(a.signature)
    idents = {
        field: _stored_identifiers(ident) for field, ident in a.idents.items() if field != INDEX
    }
    domains = list(map(_stored_domain, a.featdom))
    return {
        "data": a.data.astype(np.float64, copy=False),  # PRTools cannot train on singles
        "lablist": as_cell(table, (-1, 4)),
        "nlab": np.column_stack([one.nlab for one in labellings]).astype(np.float64),
        "labtype": labtype,
        "targets": np.hstack(targets) if widths.any() else _EMPTY,
        "featlab": as_name_matrix(a.featlab),
        "featdom": as_cell(domains, (min(len(domains), 1), len(domains))),
        "prior": prior,
        "cost": cost,
        "objsize": np.array([a.objsize], np.float64),
        "featsize": np.array([a.featsize], np.float64),
        "ident": idents,
        "version": as_cell([_VERSION_STAMP, ""], (1, 2)),
        "name": a.name or _EMPTY,
        "user": user,
    }
