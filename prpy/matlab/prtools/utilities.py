"""The small routines that PRTools offers to those who write mappings."""

import math

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import listed
from prpy.core.mapping import Mapping
from prpy.core.random import random_source
from prpy.core.settings import prmemory
from prpy.matlab.prtools.bridge import called
from prpy.matlab.prtools.conversion import labels_to_matlab
from prpy.matlab.prtools.defining_mappings import is_empty, library_call, prmapping
from prpy.matlab.prtools.user_mappings import names_in
from prpy.matlab.runtime.calls import METHODS, builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import (
    Struct,
    Value,
    as_cell,
    as_int,
    as_numbers,
    class_of,
    empty,
    shape_of,
)

_VERSION, _DATE = "5.4.2", "26-Nov-2018"  # of the PRTools that prpy is checked against


def _alias(name: str, plain: str) -> None:
    @builtin(name)
    def with_progress_bar(*arguments: Value, nargout: int = 1) -> Value:
        return library_call(plain, *arguments, nargout=nargout)


for _plain in ("inv", "pinv", "cov", "eig", "svd", "rank"):
    _alias(f"pr{_plain}", _plain)
_alias("map", "prmap")


@builtin("prtrace", "prwaitbaronce")
def _trace(*_: Value) -> None:
    """PRTools 5 keeps prtrace for old code only, and a bar of one step shows no progress."""


@builtin()
def closemess(destination: Value, length: Value = None) -> None:
    library_call("prprogress", destination, r"\n", nargout=0)


@builtin()
def prwaitbarinit(text: Value, steps: Value) -> tuple[Value, ...]:
    text = library_call("sprintf", text, steps)
    if steps > 1:
        called("prwaitbar", steps, text)
    return steps, text, 0


@builtin()
def prwaitbarnext(steps: Value, text: Value, count: Value) -> Value:
    if count < 0:
        steps, text, count = prwaitbarinit(text, steps)
    if steps <= 1:
        return count
    called("prwaitbar", *([0] if count + 1 == steps else [steps, count + 1]))
    return count + 1


@builtin()
def prnewline() -> str:
    return "\n"


@builtin()
def isoctave() -> bool:
    return False


@builtin()
def prtver() -> Value:
    toolbox = Struct(Name="Pattern Recognition Tools", Version=_VERSION, Release="", Date=_DATE)
    return as_cell([toolbox, library_call("datestr", library_call("now"))])


@builtin()
def prversion() -> tuple[Value, ...]:
    major, minor, patch = map(int, _VERSION.split("."))
    return major + minor / 100 + patch / 10_000, _VERSION, _DATE


@builtin()
def prmem(rows: Value, columns: Value = 1) -> tuple[Value, ...]:
    """The number of blocks of rows within ``prmemory``, their size, and the size of the last."""
    rows, columns = as_int(rows, "the number of rows"), as_int(columns, "the number of columns")
    if (size := int(min(np.floor(np.divide(prmemory(), columns)), rows))) < 1:
        raise MatlabError("not one row fits within prmemory. Raise that limit.")
    blocks = math.ceil(rows / size)
    return blocks, size, rows - (blocks - 1) * size


@builtin()
def updstruct(old: Value, new: Value = None, skips_empty: Value = False) -> Value:
    if new is None or is_empty(new):
        new = Struct()
    if not isinstance(old, Struct) or not isinstance(new, Struct):
        raise MatlabError("both arguments must be 1 x 1 structs.")
    fields = dict(vars(old))
    for name, value in vars(new).items():
        if isinstance(value, Struct) and isinstance(fields.get(name), Struct):
            fields[name] = updstruct(fields[name], value)
        elif not (np.any(skips_empty) and name in fields and is_empty(value)):
            fields[name] = value
    return Struct(**fields)


def _dataset(a: Value) -> Dataset:
    if not isinstance(a, Dataset):
        raise MatlabError(f"expected a dataset, but got a {class_of(a)}.")
    return a


@builtin()
def cdats(a: Value, labelled_only: Value = False) -> tuple[Value, ...]:
    """A set for a density estimate, its number of classes, their names, and their priors."""
    a = a if isinstance(a, Dataset) else called("prdataset", a)
    if a.labtype == "targets":
        return a, 1, empty(), 1
    if not len(a.lablist):
        return called("setlabels", a, 1), 1, 1, 1
    is_mixed = a.labtype == "crisp" and len(a.lablist) > 1
    kept = a[a.nlab > 0] if labelled_only and a.labtype == "crisp" else a
    return kept, len(a.lablist), 1 if is_mixed else labels_to_matlab(a.lablist), a.prior


@builtin()
def classuse(a: Value, least: Value = 1) -> Value:
    return np.flatnonzero(_dataset(a).labelling.sizes >= least) + 1


@builtin()
def cleandset(a: Value, least: Value = 1, fallback: Value = None) -> tuple[Value, ...]:
    """Without its small classes, and a simpler classifier if fewer than two are left."""
    labels, w = labels_to_matlab(_dataset(a).lablist), empty()
    used = np.arange(len(a.lablist)) + 1
    if a.labtype == "crisp":
        used = classuse(a, 1 if is_empty(least) else least)
        if len(used) < 2:
            w = a * (called("onec") if fallback is None or is_empty(fallback) else fallback)
        a = called("selclass", a, used[None]) if len(used) < len(a.lablist) else a
    return a, *a.shape, len(a.lablist), labels, used, w


@builtin()
def allclass(w: Value, labels: Value, used: Value) -> Mapping:
    """With an output of 0 for each class that ``cleandset`` left out."""
    columns, count = as_numbers(used).ravel().astype(int) - 1, shape_of(labels)[0]
    if len(columns) == count:
        return w
    return library_call("setlabels", METHODS["mtimes"](w, np.eye(count)[columns]), labels)


@builtin()
def genclass(total: Value, prior: Value = None) -> Value:
    """Random class sizes."""
    if prior is None or is_empty(prior) or np.size(total) == np.size(prior):
        return total
    if abs((prior := as_numbers(prior).ravel()).sum() - 1) > 1e-10 or prior.min() < 0:
        raise MatlabError("the priors must sum to 1, and none may be negative.")
    return random_source(None).multinomial(
        as_int(total, "the number of objects"), prior / prior.sum()
    )


@builtin()
def getfeat(a: Value) -> Value:
    return library_call("getlabels" if isinstance(a, Mapping) else "getfeatlab", a)


@builtin()
def findfeatlab(a: Value, labels: Value) -> Value:
    found = [np.argwhere(_dataset(a).featlab == name) + 1 for name in names_in(labels)]
    return found[0] if len(found) == 1 else as_cell(one if one.size else empty() for one in found)


@builtin()
def nlabeld(a: Value = None, w: Value = None) -> Value:
    """The number of the winning column."""
    if a is None:
        return prmapping("nlabeld", "fixed")
    d = Dataset(a if w is None else METHODS["mtimes"](a, w))
    return 1 + (d.data < 0 if d.shape[1] == 1 else d.values.winners()[:, None])


@builtin()
def unitm(a: Value = None, w: Value = None) -> Value:
    return prmapping("unitm", "fixed").named("Unit Mapping") if a is None or is_empty(a) else a


@builtin()
def doublem(a: Value = None) -> Value:
    if a is None or is_empty(a):
        return prmapping("doublem", "fixed").named("double")
    if isinstance(a, Dataset):
        return a if a.is_lazy else a.with_results(a.data.astype(float))
    return library_call("double", a)


@builtin()
def out2(w: Value = None, u: Value = None) -> Value:
    """The second output of a mapping."""
    if w is None:
        return prmapping("out2", "combiner")
    if u is None:
        return prmapping("out2", "fixed", w).named(w.name)
    return METHODS["mtimes"](w, u, nargout=2)[1]


@builtin(alone="nargout")
def checktoolbox(name: Value, nargout: int = 1) -> Value:
    is_there = name == "libsvm" or library_call("exist", name, "dir") == 7
    if not is_there and not nargout:
        raise UnsupportedError(f"the toolbox {name} is not on the path, nor part of prpy.")
    return is_there if nargout else None


@builtin()
def setlablistnames(a: Value, new: Value, old: Value = None) -> Dataset:
    """Rename some labellings, given by name or number, or without those put all in this order."""
    present, names = list(_dataset(a).labellings), names_in(new).tolist()
    if old is None or is_empty(old):
        if sorted(names) != sorted(present):
            raise MatlabError(f"the names must be those of the labellings: {listed(present)}.")
        return a.replace(labellings={name: a.labellings[name] for name in names})
    by_key = dict(enumerate(present, 1)) | {name: name for name in present}
    keys = names_in(old).tolist()
    if len(keys) != len(names) or not by_key.keys() >= {*keys}:
        raise MatlabError(f"give one new name to each of some of {listed(present)}.")
    renamed = {name: name for name in present} | dict(
        zip(map(by_key.get, keys), names, strict=True)
    )
    if len({*renamed.values()}) < len(present):
        raise MatlabError("two labellings would have the same name.")
    labellings = {renamed[name]: one for name, one in a.labellings.items()}
    return a.replace(labellings=labellings, lablistname=renamed[a.lablistname])
