"""Proximity mappings and embeddings from MAT files, against the outputs that PRTools stored."""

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

MDS = "mds(apart(x, x), 2, quiet)"


@pytest.mark.parametrize("recipe", recipes("transforms"))
def test_outputs_are_those_of_prtools(recipe, tmp_path):
    check_outputs(recipe, tmp_path)


@pytest.mark.parametrize(
    "recipe",
    [
        "proxm(two, 'r', 2, [1 2 0])",
        "kernelm(two)",
        "som(a, [2 3], [1 1 1])",
        "sammonm(a)",
        "mds_cs(apart(x, x), 2)",
        MDS,
        "mds(apart(x, x), 2, setfield(quiet, 'itmap', 'no'))",
    ],
)
def test_a_damaged_model_is_refused(recipe, tmp_path):
    check_damage(recipe, tmp_path)


def test_a_self_organising_map_keeps_its_grid():
    assert loaded("som(a, [2 3], [1 1 1])").k == (2, 3)


def test_early_embeddings_state_two_outputs_whatever_they_give():
    fields = fields_of("sammonm(a, 3, 10, 1)")
    fields["size_out"] = 2.0
    assert_allclose(+(T * mapping_from(fields)), CASES["sammonm(a, 3, 10, 1)"]["outputs"])


def test_a_training_object_is_at_distance_zero_under_a_small_power():
    v, objects, power = fields_of("sammonm(a)")["data"]
    x = objects["data"]
    apart = np.linalg.norm(x[:, None] - x, axis=2)
    assert_allclose(+(x * loaded("sammonm(a)")), apart**power @ v)


def test_mds_gives_its_own_training_set_the_stored_points():
    w = loaded(MDS)
    assert_allclose(+((1 - np.eye(w.size_in)) * w), fields_of(MDS)["data"][0]["data"])


def test_mds_from_a_random_start_gives_the_minimum():
    fields, d = fields_of(MDS), CASES[MDS]["inputs"]
    fields["data"][1].update(init="randnp")
    w = mapping_from(fields)
    stress = [((np.sqrt(distm(y, w.y)) - d) ** 2).sum() for y in (+(d * w), CASES[MDS]["outputs"])]
    assert 0.99 * stress[1] < stress[0] <= stress[1]


def test_mds_refuses_negative_dissimilarities():
    with pytest.raises(PrpyError, match="below 0"):
        -CASES[MDS]["inputs"] * loaded(MDS)


def test_early_mds_has_no_limit_on_its_iterations():
    fields = fields_of(MDS)
    fields["data"][1]["maxiter"] = np.inf
    assert_allclose(+(CASES[MDS]["inputs"] * mapping_from(fields)), CASES[MDS]["outputs"])
