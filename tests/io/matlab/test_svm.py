"""SVMs from MAT files, against the outputs that PRTools stored beside them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prpy import *
from prpy.io.matlab.mappings import mapping_from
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
