"""PRTools' tests of datasets and mappings. One that fails is an error, if no output is taken."""

from collections.abc import Callable

import numpy as np

from prpy.core.chains import Sequential
from prpy.core.composites import SideBySide
from prpy.core.dataset import Dataset, is_lazy
from prpy.core.mapping import Mapping
from prpy.core.settings import prmemory
from prpy.matlab.prtools.defining_mappings import is_empty, prmapping
from prpy.matlab.prtools.user_mappings import NO_DATAFILE, UserMapping
from prpy.matlab.runtime.calls import METHODS, builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.values import Value, as_int, as_text, class_of, is_cell, shape_of
from prpy.transform.affine import affine_steps

Test = Callable[..., bool]
_GIVE_DOUBLES = ("isvaldset", "isvaldfile", "isstacked", "isparallel", "issequential")


def _check(name: str, expected: str) -> Callable[[Test], Test]:
    def declare(test: Test) -> Test:
        @builtin(name, alone="command")
        def check(value: Value, *more: Value, nargout: int = 1) -> Value:
            if len(more) >= test.__code__.co_argcount and name != "islabtype":
                raise MatlabError("got too many arguments.")
            holds = bool(test(value, *more))
            if not holds and not nargout:
                raise MatlabError(f"expected {expected}, which this {class_of(value)} is not.")
            return (float(holds) if name in _GIVE_DOUBLES else holds) if nargout else None

        return test

    return declare


def _is_dataset(a: Value) -> bool:
    return isinstance(a, Dataset) and not a.is_lazy


def _has_kind(kind: str) -> Test:
    def has_kind(w: Value) -> bool:
        answers = {_mapping(one).kind == kind for one in (w.flat if is_cell(w) else [w])}
        if len(answers) != 1:
            raise MatlabError(f"either all mappings in the cell must be {kind}, or none.")
        return answers.pop()

    return has_kind


def _mapping(w: Value) -> Mapping:
    if not isinstance(w, Mapping):
        raise MatlabError(f"expected a mapping, but got a {class_of(w)}.")
    return w


def _is_image(a: Value, field: str) -> bool:
    return isinstance(a, Dataset) and len(getattr(a, field)) > 1


_check("isdataset", "a dataset")(_is_dataset)
_check("isdatafile", "a datafile")(is_lazy)
_check("ismapping", "a mapping")(lambda w: isinstance(w, Mapping))
_check("istrained", "a trained mapping")(_has_kind("trained"))
_check("isuntrained", "an untrained mapping")(_has_kind("untrained"))
_check("isfixed", "a fixed mapping")(_has_kind("fixed"))
_check("iscombiner", "a combiner")(_has_kind("combiner"))
_check("isstacked", "stacked mappings")(lambda w: isinstance(w, SideBySide) and not w.split)
_check("isparallel", "parallel mappings")(lambda w: isinstance(w, SideBySide) and w.split)
_check("is_scalar", "a single value")(lambda value: shape_of(value) == (1, 1))
_check("isobjim", "images as objects")(lambda a: is_lazy(a) or _is_image(a, "featsize"))
_check("isfeatim", "images as features")(lambda a: _is_image(a, "objsize"))
_check("isdataim", "images")(lambda a: _is_image(a, "featsize") or _is_image(a, "objsize"))
_check("isclassifier", "a classifier")(lambda w: METHODS["field"](_mapping(w), "out_conv") > 0)


@_check("issequential", "a chain of mappings")
def _is_sequential(w: Value) -> bool:
    return isinstance(w, Sequential) and METHODS["field"](w, "mapping_file") == "sequential"


@_check("isaffine", "an affine mapping")
def _is_affine(w: Value) -> bool:
    if isinstance(_mapping(w), SideBySide):
        return all(map(_is_affine, w.parts))
    if isinstance(w, UserMapping):
        return w.routine == "affine"
    return bool(affine_steps(w)) or METHODS["field"](w, "mapping_file") == "affine"


@_check("islabtype", "a dataset with another type of labels")
def _has_label_type(a: Value, *types: Value) -> bool:
    if not isinstance(a, Dataset):
        raise MatlabError(f"expected a dataset, but got a {class_of(a)}.")
    return a.labtype in types


def _count(value: Value, default: int) -> int:
    return default if value is None or is_empty(value) else as_int(value, "a least number")


def _is_large_enough(a: Dataset, objects: int, classes: int) -> bool:
    sizes = a.labelling.sizes if a.labtype == "crisp" else np.array([len(a)])
    return len(a.lablist) >= classes and bool(np.all(sizes >= objects))


@_check("isvaldset", "a dataset with enough classes, and enough objects in each")
def _is_valid_dataset(a: Value, objects: Value = None, classes: Value = None) -> bool:
    return _is_dataset(a) and _is_large_enough(a, _count(objects, 1), _count(classes, 0))


@_check("isvaldfile", "a dataset or datafile with enough classes, and enough objects in each")
def _is_valid_datafile(a: Value, objects: Value = None, classes: Value = None) -> bool:
    least = _count(classes, 0)  # a set without labels counts as one class
    return isinstance(a, Dataset) and _is_large_enough(a, _count(objects, 0), least * (least > 1))


@_check("iscomdset", "two datasets with the same features and classes, in the same order")
def _are_compatible(a: Value, b: Value, with_classes: Value = True) -> bool:
    if is_empty(b):
        return True
    if not (_is_dataset(a) and _is_dataset(b) and np.array_equal(a.featlab, b.featlab)):
        return False
    return not with_classes or np.array_equal(a.lablist, b.lablist)


@builtin(alone="command")
def nodatafile(a: Value = None, nargout: int = 1) -> Value:
    if nargout:
        return prmapping("nodatafile", "fixed") if a is None else a
    if a is None or is_lazy(a):
        raise MatlabError("a datafile cannot be used here. Convert it: prdataset(a).", NO_DATAFILE)
    return None


@builtin(alone="dropped")
def testdatasize(a: Value, test: Value = "data", converts: Value = True) -> Value:
    """A datafile as a dataset, or without ``converts`` whether it fits within ``prmemory``."""
    if not is_lazy(a):
        return a if converts else True
    if converts:
        return a.loaded()
    objects, features = a.shape
    sizes = {"data": objects * features, "objects": objects**2, "features": features**2}
    if as_text(test, "the test") not in sizes:
        raise MatlabError(f"the test is 'data', 'objects' or 'features', not {test!r}.")
    return sizes[test] <= prmemory()
