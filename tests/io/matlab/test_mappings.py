"""Mappings from MAT files, against the outputs that PRTools stored beside them."""

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose

from prpy import *
from prpy.io.matlab.mappings.models import _onec
from prpy.io.matlab.values import names_of
from tests.io.matlab_files import FILES

NINE = loadmat(FILES / "mappings.mat")
CASES, T = loadmat(FILES / "recipes.mat").values()
BY_RECIPE = {case["recipe"]: case["w"] for case in CASES}


@pytest.mark.parametrize("name", [name[4:] for name in NINE if name.startswith("out_")])
def test_common_mapping(name):
    assert_allclose(+(NINE["t"] * NINE[name]), NINE[f"out_{name}"], rtol=1e-9)


@pytest.mark.parametrize("case", CASES, ids=list(BY_RECIPE))
def test_outputs_are_those_of_prtools(case, tmp_path):
    w = case["w"]
    d = prdataset(T) * w
    assert_allclose(+d, case["outputs"], rtol=1e-8, atol=1e-300)
    assert w.size_out == d.shape[1]
    if "cmapm" not in case["recipe"] and len(names := names_of(case["names"])):
        assert d.featlab.tolist() == names.tolist()
    save(tmp_path / "w.prpy", w)
    assert_allclose(+(T[:1] * load(tmp_path / "w.prpy")), d.data[:1], atol=1e-300)


def test_a_loaded_classifier_is_like_one_that_was_trained_here():
    a = prload(FILES / "objects_v7.mat", "costly")
    w, own = BY_RECIPE["ldc(costly)"], ldc(a)
    assert_allclose(w.cov, own.cov)
    assert (a * w * testc, w.name) == (a * own * testc, "Bayes-Normal-1")
    assert (NINE["knnc"].k, BY_RECIPE["parzenc(a, 0.7)"].h) == (3, 0.7)


@pytest.mark.parametrize(
    "recipe", ["qdc(gap)", "gaussm(a)", "parzenc(a, 0.7)", "[ldc(a) qdc(a)] * classc * prodc"]
)
def test_posteriors_survive_far_from_the_data(recipe):
    assert_allclose((+([500, -900, 300] * BY_RECIPE[recipe] * classc)).sum(), 1)


def test_named_features_are_aligned():
    a, w = prdataset(T, featlab=["height", "width", "mass"]), BY_RECIPE["knnc(named, 3) * classc"]
    assert_allclose(+(a[:, ::-1] * w), +(T * w))


CLASSIFIERS = [
    recipe
    for recipe, w in BY_RECIPE.items()
    if 1 < w.size_out == len(set(w.labels.tolist())) and not recipe.startswith(("[", "parallel"))
]


@pytest.mark.parametrize("recipe", CLASSIFIERS)
def test_classc_on_a_loaded_classifier_is_classc_on_its_outputs(recipe):
    w = BY_RECIPE[recipe]
    assert_allclose(+(T * (w * classc)), +(prdataset(T) * w * classc), atol=1e-12)


def saved_normals(folder, **changes):
    data = {"mean": [[0.0, 0], [2, 1]], "cov": [[2.0, 1], [1, 2]], "prior": [0.5, 0.5]} | changes
    w = {"mapping_file": "normal_map", "mapping_type": "trained", "size_in": 2, "size_out": 2}
    scipy.io.savemat(folder / "w.mat", {"w": w | {"data": data, "labels": [[1], [2]]}})
    return folder / "w.mat"


def test_early_normal_densities_hold_the_covariance_itself(tmp_path):
    w = prload(saved_normals(tmp_path), "w")
    assert_allclose((+([0, 0] * w))[0], 0.5 / (2 * np.pi * 3**0.5) * np.exp([0, -1]))


def test_rounding_on_the_diagonal_of_a_pseudo_inverse_counts_as_zero(tmp_path):
    w = prload(saved_normals(tmp_path, cov=[[2.0, 0], [0, -3e-24]], det=[0, 0]), "w")
    assert_allclose((+([1, 7] * w))[0], 0.5 / (2 * np.pi) * np.exp([-1, -1]))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"mean": [[np.nan, 0], [2, 1]]}, "not finite"),
        ({"cov": [[1.0, 2], [2, 1]], "det": [0, 0]}, "negative eigenvalue"),
        ({"cov": np.eye(3)}, "not as PRTools lays them out"),
        ({"prior": "even"}, "where real numbers belong"),
    ],
)
def test_an_unsound_model_is_refused_when_it_loads(tmp_path, changes, reason):
    with pytest.raises(PrpyError, match=f"w was not converted: .*{reason}"):
        prload(saved_normals(tmp_path, **changes), "w")


@pytest.mark.parametrize("chosen", [0.0, -1.0, 4.0])
def test_onec_must_choose_one_of_its_classes(chosen):
    with pytest.raises(PrpyError, match="its class"):
        _onec(np.array([[chosen]]), 2, 3)
