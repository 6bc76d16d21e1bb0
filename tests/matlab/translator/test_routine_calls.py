"""What the translator is told of prpy's routines must hold for the bridge's values."""

import inspect

import numpy as np
import pytest

from prpy import Dataset, Mapping, randreset
from prpy import matlab as ml
from prpy.core.routine import Step
from prpy.matlab.prtools.bridge import bridged, routines
from prpy.matlab.prtools.conversion import to_matlab
from prpy.matlab.runtime.values import as_value, class_of
from prpy.matlab.translator import kinds as k
from prpy.matlab.translator.routine_calls import product, routine_call
from prpy.testing.comparing import assert_same
from tests.contract import A
from tests.contract.test_laws import CASES
from tests.matlab.translator.translating import python

SLOW = {"cleval", "clevalb", "clevalf", "clevald", "actleval", "im_harris", "checkeucl"}


def is_bridged(case):
    name = case.routine.__name__
    return name in routines() and getattr(ml, name) is bridged(name)


BRIDGED = [one for one in CASES if is_bridged(one.values[0])]


def written(value):
    """An argument as converted code writes it, and its kind."""
    if value is None:
        return [], k.MATRIX.but(form="array", rows=0, columns=0, is_list=True)
    if isinstance(value, bool):
        return value, k.TRUTH
    if isinstance(value, int | float):
        return value, k.constant(value) if isinstance(value, int) else k.NUMBER.but(low=value)
    if isinstance(value, str):
        return value, k.STR.but(text=value, rows=1)
    if isinstance(value, list) and all(isinstance(one, int | float) for one in value):
        return value, k.MATRIX.but(form="array", rows=1, columns=len(value), is_list=True)
    if isinstance(value, Dataset | Mapping):
        return value, k.DATASET if isinstance(value, Dataset) else k.MAPPING
    return to_matlab(value, row=True), k.UNKNOWN


def seeded(function, *args, **keywords):
    randreset(1)
    return function(*args, **keywords)


def assert_is_of(value, kind):
    classes = {"dataset": "prdataset", "mapping": "prmapping"}
    if kind.of:
        found = class_of(value).replace("prdatafile", "prdataset")
        assert found == classes.get(kind.of, kind.of)
    if kind.is_number:
        assert isinstance(value, int if kind.whole else int | float)
    if kind.mapping is not None:
        assert value.kind == kind.mapping.kind


def check_call(name, given, nargout=1):
    arguments, kinds = zip(*map(written, given), strict=True) if given else ((), ())
    found = routine_call(name, list(kinds), nargout)
    if found.spelling == "bridged" and found.outputs == [k.UNKNOWN] * nargout:
        return found, None
    values = seeded(getattr(ml, name), *arguments, nargout=nargout)
    values = values if nargout > 1 else [values]
    for value, kind in zip(values, found.outputs, strict=True):
        assert_is_of(value, kind)
    if found.spelling != "bridged":
        routine = routines()[name]
        direct = routine if found.spelling == "bare" else seeded(routine, *arguments)
        direct = direct if found.returned > 1 else [direct]
        assert len(direct) == found.returned
        for one, other in zip(direct, values, strict=False):
            assert_equal(one, other)
    return found, values[0]


def assert_equal(direct, value):
    if isinstance(direct, Step):
        assert (direct.routine, direct.name) == (value.routine, value.name)
        assert direct.parameters.keys() == value.parameters.keys()
        for name, one in direct.parameters.items():
            other = value.parameters[name]
            if not isinstance(one, np.random.Generator):
                assert repr(one) == repr(other) or np.array_equal(np.ravel(one), np.ravel(other))
    elif isinstance(direct, Mapping):
        assert repr(direct) == repr(value)
    else:
        assert_same(as_value(direct), value)


@pytest.mark.parametrize("case", BRIDGED)
def test_direct_and_bridged_calls_agree(case):
    routine, name = case.routine, case.routine.__name__
    if routine.traits.index_parameters and case.parameters:
        case = type(case)(routine, case.data, tuple(map(from_one, case.parameters)))
    found, w = check_call(name, [None, *case.parameters])
    # Training does the same for each routine, once the parameters are the same.
    if routine.kind == "untrained" or name in SLOW or not isinstance(case.data, Dataset):
        return
    check_call(name, [case.data, *case.parameters])
    kind, is_plain = product(k.DATASET, found.outputs[0], 1)
    if is_plain:
        value = seeded(ml.mtimes, case.data, w)
        assert_is_of(value, kind)
        assert_equal(seeded(w, case.data), value)


def from_one(value):
    is_list = isinstance(value, list) and all(type(one) is int for one in value)
    return [one + 1 for one in value] if is_list else value


GENERATORS = [name for name, one in routines().items() if hasattr(one, "generates_data")]
NEEDS_NOTHING = [
    name
    for name in GENERATORS
    if name != "mnist8"
    and all(
        p.default is not p.empty for p in inspect.signature(routines()[name]).parameters.values()
    )
]


@pytest.mark.parametrize("name", NEEDS_NOTHING)
def test_direct_and_bridged_generators_agree(name):
    check_call(name, [])


@pytest.mark.parametrize(
    ("name", "given", "nargout"),
    [
        ("ldc", [A], 1),
        ("knnc", [A, 3], 1),
        ("pcam", [A, 0.9], 1),
        ("pcam", [0.9], 1),
        ("gendat", [A, 0.5], 2),
        ("gendat", [A, [3, 4, 5]], 1),
        ("gendats", [[3, 4]], 1),
        ("getsize", [A], 3),
        ("getsize", [A], 2),
        ("getsize", [A, 3], 1),
        ("getname", [A], 1),
        ("setname", [A, "x"], 1),
        ("selclass", [A, 2], 1),
        ("setprior", [A, 0], 1),
        ("setlabels", [A, 1], 1),
        ("prdataset", [A], 1),
        ("im_resize", [[4, 4]], 1),
    ],
)
def test_common_calls_are_direct_and_agree(name, given, nargout):
    assert check_call(name, given, nargout)[0].spelling == "direct"


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("w = knnc(a, 1);", "w = knnc(a, 1)"),
        ("e = a*knnc(a,1)*testc;", "e = a * knnc(a, 1) * testc"),
        ("[b, t] = gendat(a, 0.5);", "b, t = gendat(a, 0.5)"),
        (
            "u = scalem([],'variance')*pcam([],0.9)*ldc;",
            'u = scalem([], "variance") * pcam([], 0.9) * ldc',
        ),
        ("w = a*([ldc nmc]*classc*meanc);", "w = a * (stacked([ldc, nmc]) * classc * meanc)"),
        ("randreset", "randreset()"),
        ("prwaitbar off", 'prwaitbar("off")'),
        ("n = getnlab(a);", "n = ml.getnlab(a)"),
        ("b = gendatb;", "b = ml.gendatb()"),
        ("w = pcam(a, 0);", "w = ml.pcam(a, 0)"),
        ("b = seldat(a, 1, 2);", "b = ml.seldat(a, 1, 2)"),
        ("d = distm([1 2], [3 4]);", "d = ml.distm([1, 2], [3, 4])"),
        ("a*ldc(a)*testc;", "ml.mtimes(a * ldc(a), testc, nargout=0)"),
    ],
)
def test_how_a_call_is_written(source, line):
    assert python(f"a = gendatclust(30);\n{source}\n")[-1] == line
