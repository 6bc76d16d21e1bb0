"""SVMs from MAT files, against the outputs that PRTools stored beside them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from prpy.io.matlab.mappings import compositions, mapping_from
from tests.io.matlab.kernel_cases import (
    CASES,
    T,
    check_damage,
    check_outputs,
    fields_of,
    loaded,
    recipes,
)

RBF = "svc(two, proxm([], 'r', 2), 5)"
PRECOMPUTED = "svc(two * proxm(two, 'r', 2), 0)"


@pytest.mark.parametrize("recipe", recipes("svm"))
def test_outputs_are_those_of_prtools(recipe, tmp_path):
    check_outputs(recipe, tmp_path)


@pytest.mark.parametrize(
    "recipe", [RBF, PRECOMPUTED, "svc(a, 'p', 2)", "libsvc(a, 's', 90)", "lkc(two)"]
)
def test_a_damaged_model_is_refused(recipe, tmp_path):
    check_damage(recipe, tmp_path)


@pytest.mark.parametrize("routine", ["svc", "svc_nu"])
def test_prtools_4_0_names_the_kernel_and_takes_the_sigmoid_itself(routine):
    fields = fields_of(RBF)
    centre, objects, v = fields["data"][:3]
    fields.update(mapping_file=routine, data=[centre, objects, v, "r", 2.0], scale=1, out_conv=0)
    values = np.exp(-distm(T - centre, objects["data"]) / 4) @ v[:-1] + v[-1]
    assert_allclose(+(T * mapping_from(fields)), 1 / (1 + np.exp(values * [-1, 1])))


@pytest.mark.parametrize(
    ("recipe", "place"), [(PRECOMPUTED, 4), ("libsvc(a * proxm(a, 'r', 2), 0)", 3)]
)
def test_a_kernel_matrix_has_all_training_objects_or_the_support_objects(recipe, place):
    fields, (matrix, expected) = fields_of(recipe), map(CASES[recipe].get, ("inputs", "outputs"))
    support = matrix[:, fields["data"][place].ravel().astype(int) - 1]
    assert support.shape < matrix.shape
    assert_allclose(+(support * mapping_from(fields)), expected)
    for given in matrix, support:  # PRTools 4 and nulibsvc state which of the two
        fields["size_in"] = given.shape[1]
        assert_allclose(+(given * mapping_from(fields)), expected)


@pytest.mark.parametrize("kernel", ["my_kernel", ["my_kernel", 2.0]])
def test_a_kernel_in_matlab_code_is_named(kernel):
    fields = fields_of("libsvc(two)")
    fields["data"][2] = kernel
    with pytest.raises(PrpyError, match=r"MATLAB function 'my_kernel'.*svc\(a, f\)"):
        mapping_from(fields)


def test_libsvc_keeps_its_cost_and_support_objects():
    w = loaded("libsvc(a)")
    assert w.c == 1
    assert w.support.tolist() == (fields_of("libsvc(a)")["data"][3].ravel() - 1).tolist()


@pytest.mark.parametrize("recipe", ["svc(named)", "svc(setfeatlab(a, getfeatlab(named)))"])
def test_named_features_are_aligned(recipe):
    a = prdataset(T, featlab=["height", "width", "mass"])
    assert_allclose(+(a[:, ::-1] * loaded(recipe)), CASES[recipe]["outputs"])


def test_confidences_survive_far_from_the_data():
    assert_allclose((+([5e4, -9e4, 3e4] * loaded("svc(a)"))).sum(), 1)


@pytest.mark.parametrize("recipe", recipes("svm"))
def test_one_model_equals_the_chains_that_prtools_stores(recipe, monkeypatch):
    x, joined = CASES[recipe]["inputs"], loaded(recipe)
    monkeypatch.setattr(compositions, "REWRITES", [])
    assert_allclose(+(x * joined), +(x * loaded(recipe)), atol=1e-12)


@pytest.mark.parametrize("recipe", [RBF, "svc(a)", "svc(a, 'e', 3)", "nusvc(two)", "lkc(a)"])
def test_a_loaded_svm_is_one_model_like_those_trained_here(recipe):
    assert type(+loaded(recipe)) is type(+svc(gendatb(10, rng=0)))


def test_the_classes_share_their_support_objects():
    w, members = loaded("svc(a, 'p', 2)"), fields_of("svc(a, 'p', 2)")["data"]
    rows = np.concatenate([member["data"][0]["data"][4].ravel() for member in members])
    assert w.support.tolist() == np.unique(rows - 1).tolist()
    assert len(w.discriminants.weights) == len(w.support) < len(rows)


@pytest.mark.parametrize(
    "change",
    [
        lambda member: member["data"][0]["data"][3]["data"].__setitem__(1, 3.0),  # its degree
        lambda member: member["data"][0]["data"].__setitem__(0, np.full((1, 3), 5.0)),  # its centre
        lambda member: member["data"][1]["data"].__setitem__(1, 2.0),  # its other output
        lambda member: member.update(scale=0.5, out_conv=0),
    ],
)
def test_a_class_with_a_chain_of_another_kind_keeps_it(change, monkeypatch):
    fields = fields_of("svc(a, 'p', 2)")
    change(fields["data"][1])
    w = mapping_from(fields)
    monkeypatch.setattr(compositions, "REWRITES", [])
    assert_allclose(+(T * w), +(T * mapping_from(fields)))
