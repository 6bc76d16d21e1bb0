"""Mappings of logmlc, dcsc, userkernel and others from MAT files."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from prpy.io.matlab.mappings import mapping_from
from prpy.io.matlab.values import names_of
from tests.io.matlab.learner_cases import CALLS, CASES, TRIO, TWO, A, assert_as_in_prtools


@pytest.mark.parametrize("recipe", CASES)
def test_outputs_are_those_of_prtools(recipe, tmp_path):
    case = CASES[recipe]
    save(tmp_path / "w.prpy", mapping_from(case["w"]))
    d = prdataset(case["inputs"]) * load(tmp_path / "w.prpy")
    assert_allclose(+d, case["outputs"], rtol=0, atol=1e-9 * np.abs(case["outputs"]).max())
    if len(names := names_of(case["names"])):
        assert d.featlab.tolist() == names.tolist()


def test_a_loaded_logmlc_is_a_classifier():
    w = mapping_from(CASES["logmlc(a)"]["w"])
    assert (to_sklearn(w).predict(+A) == A * logmlc(A) * labeld).all()


UNTRAINED = {
    "logmlc": logmlc,
    "logmlc([], struct('platt_reg', 1))": logmlc({"platt_reg": True}),
    "fdsc": fdsc,
    "fdsc([], a(1:6, :), [], 'm', 1, nmc)": fdsc(None, A[:6], None, "m", 1, nmc),
    "pklibsvc(2)": pklibsvc(2),
    "rblibsvc": rblibsvc,
    "rblibsvc([], 2)": rblibsvc(2),
    "nulibsvc": nulibsvc,
    "nulibsvc(proxm([], 'r', 2), 0.3)": nulibsvc("r", 2, 0.3),
    "trio * modselc([], 3)": TRIO * modselc(3),
    "featselv": featselv,
    "reducm": reducm,
    "plsm": plsm,
    "plsm([], 2, 'NIPALS')": plsm(2, "NIPALS"),
    "userkernel([], [], 'distm')": userkernel(distm),
}


@pytest.mark.parametrize("recipe", UNTRAINED)
def test_an_untrained_mapping_trains_as_the_same_call_does(recipe):
    outputs = []
    for u in mapping_from(CALLS[recipe]), UNTRAINED[recipe]:
        randreset(1)
        outputs.append(+(A * (A * u)))
    assert_allclose(*outputs, atol=1e-9)


def test_combiners_and_fixed_mappings():
    loaded = {recipe: mapping_from(fields) for recipe, fields in CALLS.items()}
    assert (TRIO * loaded["dcsc(5)"]).parameters["k"] == loaded["trio * dcsc(5, 'crisp')"](A).k == 5
    assert (TRIO * loaded["modselc([], 3, 2)"]).parameters["nrep"] == 2
    assert_as_in_prtools("a * (trio * perc([], 30))", A * (TRIO * loaded["perc([], 30)"]))
    shifted = TWO * (fisherc * loaded["shiftop('eer', 2)"])
    assert_as_in_prtools("two * (fisherc * shiftop('eer', 2))", shifted, 1e-5)
    calls = "proxm('m', 1) * mapex", "mapex('proxm', 'm', 1)"
    for w in *map(loaded.get, calls), proxm("m", 1) * loaded["mapex"]:
        assert_allclose(+(A * w), +(A * proxm(A, "c")))


@pytest.mark.parametrize("name", ["my_kernel", "save", "regoptc"])
def test_a_file_names_no_function_but_a_distance_or_a_mapping(name):
    trained = CASES["userkernel([], a(1:4, :), 'distm')"]["w"]
    places = (trained, 1), (CALLS["userkernel([], [], 'distm')"], 1)
    for fields, place in *places, (CALLS["mapex('proxm', 'm', 1)"], 0):
        changed = copy.deepcopy(fields)
        changed["data"][place] = name
        with pytest.raises(PrpyError, match=name):
            mapping_from(changed)


@pytest.mark.parametrize(
    "spoil",
    [lambda x: x[1:], lambda x: x[:, 1:], lambda x: x * np.nan],
    ids=["rows", "columns", "NaN"],
)
def test_a_damaged_dcsc_is_refused(spoil):
    for container, key in (lambda d: d, "ClassTrain"), (lambda d: d["TrainSet"], "data"):
        fields = copy.deepcopy(CASES["dcsc(a, trio)"]["w"])
        part = container(fields["data"])
        part[key] = spoil(part[key])
        with pytest.raises(PrpyError, match="train the mapping again"):
            mapping_from(fields)
