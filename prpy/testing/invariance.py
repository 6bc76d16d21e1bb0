"""The laws of invariance: the same data in another form gives the same result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from prpy.bags.sets import ismilset
from prpy.core.bag_mappings import gives_bag_rows
from prpy.core.bags import BAG, BagIndex
from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset
from prpy.core.decorators import trainable
from prpy.core.errors import PrpyError
from prpy.core.mapping import Mapping
from prpy.core.names import are_words, match_names
from prpy.core.random import randreset
from prpy.core.values import LogValues
from prpy.oneclass.sets import isocset
from prpy.testing.case import Case, NotApplicable
from prpy.testing.comparing import assert_same
from prpy.transform.function_transformer import mapm

_SCALES = (1e-6, 1e9, 1, 3e-2, 7e4)
_SHIFTS = (0, 5, -100)  # in standard deviations
_SEEDS_TRIED = 20


def _dataset(case: Case) -> Dataset:
    if not isinstance(case.data, Dataset):
        raise NotApplicable("the data is no dataset")
    return case.data


def _table(case: Case) -> Dataset:
    if len((a := _dataset(case)).objsize) > 1:
        raise NotApplicable("the objects are pixels, which have their places")
    return a


def _result(case: Case, data: Any, test: Any = None, seed: int = 1) -> Any:
    """The routine's result on ``data``; of a trained mapping, its outputs for ``test``."""
    state = randreset(seed)
    try:
        result = data * case.step
        return (data if test is None else test) * result if isinstance(result, Mapping) else result
    finally:
        randreset(state)


def _numbers(result: Any) -> np.ndarray:
    """The first output of any kind as an array."""
    while hasattr(result, "_fields"):
        result = result[0]
    if isinstance(result, Dataset) and isinstance(result.values, LogValues):
        log = result.values.log  # densities, whose common factor may underflow
        return np.exp(log - log.max(axis=1 if log.shape[1] > 1 else None, keepdims=True))
    try:
        array = np.asarray(getattr(result, "error", getattr(result, "tp", result)))
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "biufU" or not array.size:
        raise NotApplicable("the result holds no numbers to compare")
    return array


def _is_projection(case: Case, result: Any) -> bool:
    """Whether the outputs may be new axes, each of which has either sign."""
    trained = case.routine.kind == "untrained" and case.routine.traits.role != "regressor"
    return trained and isinstance(result, Dataset) and not len(result.featlab)


def _assert_close(
    case: Case, actual: np.ndarray, expected: np.ndarray, *, any_sign: bool = False
) -> None:
    assert actual.shape == expected.shape, (actual.shape, expected.shape)
    if any_sign:
        actual = actual * np.where((actual * expected).sum(axis=0) < 0, -1, 1)
    if expected.dtype.kind != "f":
        assert_array_equal(actual, expected)
        return
    finite = np.abs(np.nan_to_num(expected, posinf=0, neginf=0))
    assert_allclose(actual, expected, rtol=0, atol=case.tolerance * finite.max())


@contextmanager
def _unless_random(case: Case, *sets: Dataset) -> Iterator[None]:
    """Skip a difference that chance explains: data in another order meets other random numbers."""
    try:
        yield
    except AssertionError:
        for a in sets:
            first = _numbers(_result(case, a))
            for seed in range(2, _SEEDS_TRIED):
                if not _are_equal(_numbers(_result(case, a, seed=seed)), first):
                    raise NotApplicable("the result is random") from None
        raise


def _are_equal(first: np.ndarray, second: np.ndarray) -> bool:
    return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")


def _has_values_for(case: Case, count: int) -> bool:
    """Whether a parameter has a value for each of so many things, perhaps in their order."""
    sized = (np.ndarray, Dataset, list)
    return any(isinstance(value, sized) and len(value) == count for value in case.parameters)


def units_change_nothing(case: Case) -> None:
    """Each feature may have its own scale and origin, if the method is ``unit_free``."""
    if not case.unit_free:
        raise NotApplicable("the method is not declared to be free of units")
    a = _dataset(case)
    scale = np.resize(_SCALES, a.shape[1])
    shift = np.resize(_SHIFTS, a.shape[1]) * np.where(np.ptp(a.data, axis=0), a.std(axis=0), 1)
    first, second = (_result(case, one) for one in (a, a.with_results((a.data + shift) * scale)))
    if isinstance(first, Dataset) and len(first.featlab) and not first.classified:
        assert_array_equal(second.featlab, first.featlab)
        if case.routine.kind == "untrained" and hasattr(a * case.step, "selected"):
            return  # the chosen features keep their units
    _assert_close(case, _numbers(second), _numbers(first), any_sign=_is_projection(case, first))


def _classes(case: Case) -> Dataset:
    a = _dataset(case)
    if a.labtype != "crisp" or not a.nlab.any():
        raise NotApplicable("the data has no classes")
    if isocset(a):
        raise NotApplicable("the classes of a one-class set are told by their names")
    if ismilset(a):
        raise NotApplicable("positive and negative instances are told by their names")
    for value in case.parameters:
        names = getattr(value, "lablist", getattr(value, "labels", value))
        if isinstance(names, np.ndarray | list | str) and _are_among(names, a.lablist, some=True):
            raise NotApplicable("a parameter names the classes")
    return a


def _are_among(names: Any, classes: np.ndarray, *, some: bool = False) -> bool:
    listed = names if isinstance(names, list) else np.ravel(names).tolist()
    known = [isinstance(name, str | int | float) and name in classes.tolist() for name in listed]
    return bool(known) and (any(known) if some else all(known))


def _renamed(a: Dataset, names: np.ndarray) -> Dataset:
    """With these names for the classes, which sort afresh, also where they name the columns."""
    if _are_among(a.featlab, a.lablist):
        a = a.with_featlab(names[match_names(a.featlab, a.lablist) - 1])
    labelling = replace(a.labelling, names=names).with_classes(np.argsort(names))
    return a.relabelled(labelling)


def _named_back(names: np.ndarray, new: np.ndarray, old: np.ndarray) -> np.ndarray:
    former = dict(zip(new.tolist(), old.tolist(), strict=True))
    return np.array([former.get(name, name if name == name else "") for name in names.tolist()])


def class_names_change_nothing(case: Case) -> None:
    """Classes may be called by numbers from 0, or by words."""
    a = _classes(case)
    ranks = a.lablist.argsort().argsort()
    names = ranks if are_words(a.lablist) else np.array([f"class {rank:05}" for rank in ranks])
    b = a.relabelled(replace(a.labelling, names=names))
    b = b.with_featlab(_renamed(a, names).featlab) if len(a.featlab) else b
    expected, actual = _numbers(_result(case, a)), _numbers(_result(case, b))
    if expected.dtype.kind != actual.dtype.kind or _is_labelling(expected, a):
        expected, actual = expected.astype(str), _named_back(actual, names, a.lablist).astype(str)
    _assert_close(case, actual, expected)


def _is_labelling(result: np.ndarray, a: Dataset) -> bool:
    return result.shape == (len(a),) and are_words(a.lablist) and _are_among(result, a.lablist)


def class_order_changes_nothing(case: Case) -> None:
    """Classes may have names that sort the other way round, or else be listed so."""
    a = _dataset(case)
    if isocset(a):  # whose names have a meaning
        b = a.relabelled(a.labelling.with_classes(np.arange(len(a.lablist))[::-1]))
        with _unless_random(case, a, b):
            _assert_close(case, _numbers(_result(case, b)), _numbers(_result(case, a)))
        return
    a = _classes(case)
    if _has_values_for(case, len(a.lablist)):
        raise NotApplicable("a parameter may go by the order of the classes")
    ranks = len(a.lablist) - a.lablist.argsort().argsort()
    names = np.array([f"class {rank:05}" for rank in ranks])
    first = _result(case, a)
    expected = _numbers(first)
    by_object = isinstance(first, Dataset) and np.array_equal(first.ident, a.ident)
    by_object |= gives_bag_rows(case.step)
    if expected.ndim and not by_object:
        raise NotApplicable("the result is neither one number nor a row for each object")
    second = _result(case, b := _renamed(a, names))
    actual = _numbers(second)
    if by_object and _are_among(first.featlab, a.lablist, some=True):
        own = _named_back(second.featlab, names, a.lablist).astype(str)
        actual = actual[:, own.argsort(kind="stable")]
        expected = expected[:, first.featlab.astype(str).argsort(kind="stable")]
    with _unless_random(case, a, b):
        _assert_close(case, actual, expected, any_sign=_is_projection(case, first))


def row_order_changes_nothing(case: Case) -> None:
    """The objects may come in any order."""
    a = _table(case)
    if _has_values_for(case, len(a)) or a.shape[0] == a.shape[1]:
        raise NotApplicable("a parameter or the columns go by the order of the objects")
    order = np.random.default_rng(0).permutation(len(a))
    a = a.with_ident(np.arange(len(a)), "ident")
    first = _result(case, a)
    second = _result(case, a[order], a)
    expected, actual = _numbers(first), _numbers(second)
    if isinstance(first, Clustering):  # the same objects share a cluster
        expected, actual = _first_members(expected), _first_members(actual[order.argsort()])
    elif gives_bag_rows(case.step):
        expected, actual = (
            expected[first.idents[BAG].argsort()],
            actual[second.idents[BAG].argsort()],
        )
    elif isinstance(first, Dataset) and case.routine.kind != "untrained":
        expected, actual = expected[first.ident.argsort()], actual[second.ident.argsort()]
    elif case.routine.kind != "untrained" and len(a) == _rows(expected) == _rows(actual):
        actual = actual[order.argsort()]
    count = len(first) if gives_bag_rows(case.step) else len(a)
    if isinstance(first, Dataset) and first.shape[1] == count:  # a column for each object or bag
        expected, actual = np.sort(expected, axis=1), np.sort(actual, axis=1)
    with _unless_random(case, a, a[order]):
        _assert_close(case, actual, expected, any_sign=_is_projection(case, first))


def _rows(result: np.ndarray) -> int:
    return len(result) if result.ndim else 0


def _first_members(levels: np.ndarray) -> np.ndarray:
    columns = levels.reshape(len(levels), -1).T
    numbered = (np.unique(level, return_index=True, return_inverse=True) for level in columns)
    return np.column_stack([first[cluster] for _, first, cluster in numbered])


def pandas_order_changes_nothing(case: Case) -> None:
    """Labels, columns, groups and parameters from pandas go by their names, or are refused."""
    import pandas as pd

    a = _table(case)
    if len(a.featsize) > 1:
        raise NotApplicable("a frame holds no images")
    index = np.array([f"object {row}" for row in range(len(a))])
    frame = a.with_ident(index, "ident").to_frame(None)
    labels = pd.DataFrame(a.labels, index) if a.labels.ndim > 1 else pd.Series(a.labels, index)

    def labelled(labels: Any) -> Dataset:
        b = with_bags(Dataset(frame, labels, labtype=a.labtype))
        return b.replace(classified=a.classified, signature=a.signature)

    def with_bags(data: Any) -> Any:
        return Dataset(data).with_ident(a.idents[BAG], BAG) if BAG in a.idents else data

    b = labelled(labels)
    expected = _result(case, b)
    _numbers(expected)

    def is_same(actual: Any, expected: Any = expected) -> None:
        _assert_close(case, _numbers(actual), _numbers(expected))

    is_same(_result(case, labelled(labels[::-1])))
    if case.routine.kind == "untrained" and frame.columns.is_unique and len(a.featlab):
        is_same(_result(case, b, with_bags(frame.iloc[:, ::-1])))
    if "groups" in case.routine.signature.all:
        groups = pd.Series(np.arange(len(a)) % 7, index)
        steps = (case.routine(None, *case.parameters, groups=g) for g in (groups[::-1], groups))
        _unless_refused(lambda: is_same(*(case.outcome(lambda s=s: b * s) for s in steps)))  # type: ignore[misc]
    for position, value in enumerate(case.parameters):
        for names in (index, a.lablist, a.featlab):
            if isinstance(value, list | np.ndarray) and 1 < len(value) == len(names):
                given = list(case.parameters)
                square = np.shape(value) == (len(names),) * 2
                kind = pd.Series if np.ndim(value) == 1 else pd.DataFrame
                given[position] = kind(value, names, *[names] * square)[::-1]
                other = replace(case, parameters=tuple(given))
                _unless_refused(lambda other=other: is_same(_result(other, b)))  # type: ignore[misc]


def _unless_refused(check: Callable[[], None]) -> None:
    try:
        check()
    except PrpyError as error:
        assert error.routine, f"the error does not name a routine: {error}"


@dataclass(frozen=True)
class _Identity:
    allows_missing = True

    def apply(self, x: np.ndarray) -> np.ndarray:
        return x


@trainable(allows_missing=True)
def _last_step(a: Dataset) -> _Identity:
    return _Identity()


def _bags_are_mapped_one_by_one(case: Case, a: Dataset, w: Mapping) -> None:
    whole, index = a * w, BagIndex.of(a)
    assert_array_equal(whole.idents[BAG], index.names)
    order = np.random.default_rng(0).permutation(len(index))
    for bags in (order[: len(index) // 2], order[:1]):
        part = a[index.rows_of(bags)] * w
        _assert_close(case, +part, +whole[bags])
        assert_array_equal(part.labels, whole.labels[bags])
    assert_same(+(a.relabelled(a.labelling.unlabelled(len(a))) * w), +whole)


def objects_are_mapped_one_by_one(case: Case) -> None:
    """Trained, or in a trained chain, it keeps every row, and reads no other row and no label.

    For a mapping that gives a row for each bag, that holds of the bags.
    """
    a = _table(case)
    result = a * case.step
    if isinstance(w := result, Mapping):
        assert (a * w).shape[1] == w.size_out or case.routine.kind != "untrained"
    elif isinstance(result, Dataset):
        step = case.step * mapm(np.abs) if np.iscomplexobj(result.data) else case.step
        w = a * (step * _last_step)
    elif a.classified and isinstance(result, np.ndarray) and result.shape[:1] == (len(a),):
        w = case.step
    else:
        raise NotApplicable("the result has no row for each object")
    if gives_bag_rows(w):
        _bags_are_mapped_one_by_one(case, a, w)
        return
    whole, order = a * w, np.random.default_rng(0).permutation(len(a))
    assert len(whole) == len(a), f"{len(a)} objects gave {len(whole)} rows"
    for rows in (order[: len(a) // 2], order[:1]):
        _assert_close(case, np.asarray(a[rows] * w), np.asarray(whole)[rows])
    relabelled = a.relabelled(a.labelling.take(order))
    assert_same(np.asarray(relabelled * w), np.asarray(whole))
    if case.routine.kind == "untrained":
        assert_same(+(+a * w), +whole)
        assert_array_equal((a[order] * w).labels, a.labels[order])
