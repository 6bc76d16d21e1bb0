"""Layouts that PRTools 5.4 does not write under Octave, and damaged models."""

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io.matlab import MatlabObject
from scipy.special import expit

from prpy import *
from prpy.io.matlab.mappings import mapping_from
from prpy.io.matlab.values import Fields, as_cell

X = np.random.default_rng(0).integers(-4, 5, (60, 2)) / 2
NOTHING = np.zeros((1, 0))


def cells(*items):
    return as_cell(list(items), (len(items), 1))


def mapping(routine, data, inputs=2, outputs=2):
    sizes = {"size_in": inputs, "size_out": outputs, "labels": np.arange(1.0, outputs + 1)[:, None]}
    return {"mapping_file": routine, "mapping_type": "trained", "data": data} | sizes


@pytest.fixture
def loaded(tmp_path):
    def through_a_file(*arguments):
        scipy.io.savemat(tmp_path / "w.mat", {"w": mapping(*arguments)})
        return prload(tmp_path / "w.mat", "w")

    return through_a_file


def network(*sizes, **changes):
    """The fields of MATLAB's class ``network`` that govern its outputs."""
    rng, count = np.random.default_rng(1), len(sizes) - 1
    first, between, first_kind, between_kind = (
        as_cell([NOTHING] * count * width, (count, width)) for width in (1, count, 1, count)
    )
    kind = {"weightFcn": "dotprod", "delays": 0.0}
    first[0, 0], first_kind[0, 0] = rng.normal(size=sizes[1::-1]), kind
    for j in range(1, count):
        between[j, j - 1], between_kind[j, j - 1] = rng.normal(size=(sizes[j + 1], sizes[j])), kind
    return {
        "inputConnect": np.eye(count, 1, dtype=bool),
        "layerConnect": np.eye(count, k=-1, dtype=bool),
        "inputs": cells({"processFcns": cells()}),
        "layers": cells(*[{"transferFcn": "logsig", "netInputFcn": "netsum"}] * count),
        "outputs": cells(*[NOTHING] * (count - 1), {"size": sizes[-1]}),
        "inputWeights": first_kind,
        "layerWeights": between_kind,
        "IW": first,
        "LW": between,
        "b": cells(*(rng.normal(size=(size, 1)) for size in sizes[1:])),
    } | changes


def as_object(fields):
    record = np.empty((1, 1), [(name, object) for name in fields])
    record[0, 0] = tuple(fields.values())
    return MatlabObject(record, "network")


@pytest.mark.parametrize("form", [dict, as_object])
@pytest.mark.parametrize("sizes", [(2, 4, 3), (2, 2, 1), (1, 1, 1), (2, 3, 1, 2, 3), (2, 3)])
def test_a_network_is_layers_of_sigmoid_units(loaded, sizes, form):
    net, x = network(*sizes), X[:, : sizes[0]]
    y = x.T
    for j, bias in enumerate(net["b"].flat):
        y = expit((net["LW"][j, j - 1] if j else net["IW"][0, 0]) @ y + bias)
    expected = np.vstack([y, 1 - y] if len(y) == 1 else y).T
    assert_allclose(+(x * loaded("neurc", cells(form(net)), sizes[0], expected.shape[1])), expected)


def random_tree(rng, depth):
    if not depth or rng.random() < 0.2:
        return int(rng.integers(1, 4))
    return rng.integers(2), rng.integers(-4, 5) / 2, *(random_tree(rng, depth - 1) for _ in "lr")


def mex_columns(tree, first=1):
    if isinstance(tree, int):
        return [[tree, 0, 0, 0, 0]]
    left = mex_columns(tree[2], first + 1)
    second = first + 1 + len(left)
    return [[-1, *tree[:2], first + 1, second], *left, *mex_columns(tree[3], second)]


def vote(tree, x):
    return tree if isinstance(tree, int) else vote(tree[2 if x[tree[0]] < tree[1] else 3], x)


@given(st.integers(0, 999), st.integers(1, 5))
@settings(max_examples=25, deadline=None, derandomize=True)
def test_a_forest_from_the_mex_file_counts_its_votes(seed, count):
    rng = np.random.default_rng(seed)
    trees = [random_tree(rng, 5) for _ in range(count)]
    matrices = [np.array(mex_columns(tree), float).T for tree in trees]
    w = mapping_from(Fields(mapping("randomforestc", matrices, 2, 3)))
    votes = [np.bincount([vote(tree, x) for tree in trees], minlength=4)[1:] for x in X]
    assert_array_equal(+(X * w), votes)


def c45(**changes):
    return {
        "nsmp": [[4.0], [1], [3]],
        "post": [[0.5, 0.5], [1, 0], [0, 1]],
        "fidx": [[2.0], [0], [0]],
        "fval": cells(0.5, NOTHING, NOTHING),
        "nidx": cells([2.0, 3], NOTHING, NOTHING),
    } | changes


def test_prtools_4_keeps_the_tree_of_dtc_in_a_cell(loaded):
    d = np.array([[0, 0.5], [0, 0.6], [0, np.nan], [0, np.inf]]) * loaded("dtc", cells(c45()))
    assert_array_equal(+d, [[1, 0], [0, 1], [0.25, 0.75], [0.5, 0.5]])


def test_early_rsscc_has_a_row_of_features_for_each_classifier(loaded):
    rots, subsets = np.arange(8.0).reshape(2, 2, 2), np.array([[3, 1], [2, 3]])
    members = cells(*(mapping("affine", {"rot": rot, "offset": [0.0, 0]}) for rot in rots))
    x = np.random.default_rng(0).normal(size=(5, 3))
    w = loaded("rsscc", cells(mapping("parallel", members, 4, 4), subsets), 3, 2)
    assert_allclose(+(x * w), np.hstack([x[:, [2, 0]] @ rots[0], x[:, [1, 2]] @ rots[1]]))


def tree(*root):
    return cells(np.array([[*root, 0.5, 0.5], [1, 0, 0, 0, 1, 0], [2, 0, 0, 0, 0, 1]]), 1.0)


def forest(*root, label=2):
    stump = np.array([[-1, *root], [1, 0, 0, 0, 0], [label, 0, 0, 0, 0]], float).T
    return cells(stump, stump)


def histograms(**changes):
    ranges = {"offset_a": [0.0, 0], "scale_a": [1.0, 1], "feats": [1.0, 2]}
    return {"p0": [0.5, 0.5], "N": 3.0, "p": np.ones((4, 2, 2))} | ranges | changes


def subspace(projection):
    one = {"u": [0.0, 0], "w": mapping("affine", {"rot": projection}), "s": 1.0}
    return cells(one, one)


@pytest.mark.parametrize(
    ("routine", "data", "reason"),
    [
        ("tree_map", tree(1, 0, 1, 3), "a cycle"),
        ("tree_map", tree(1, 0, 1, 1), "a cycle"),
        ("tree_map", tree(1, 0, 2, 2), "two parents"),
        ("tree_map", tree(1, 0, 2, 4), "a node that is not among its 3"),
        ("tree_map", tree(3, 0, 2, 3), "a feature that is not among its 2"),
        ("tree_map", tree(1.5, 0, 2, 3), "a feature"),
        ("tree_map", tree(1, np.nan, 2, 3), "threshold"),
        ("tree_map", cells(np.zeros((1, 5)), 1.0), "outputs are 1 x 1"),
        ("randomforestc", cells(), "no trees"),
        ("randomforestc", forest(2, 0, 2, 3), "a feature"),
        ("randomforestc", forest(0, 0, 0, 3), "lacks a node"),
        ("randomforestc", forest(0, 0, 2, 4), "a node"),
        ("randomforestc", forest(0, 0, 2, 3, label=3), "a class"),
        ("randomforestc", cells({"bestf": 0, "bestt": 0, "l": 1, "r": 2}), "a feature"),
        ("dtc", c45(nidx=cells([2.0, 1], NOTHING, NOTHING)), "a cycle"),
        ("dtc", c45(nidx=cells(2.0, NOTHING, NOTHING)), "branches"),
        ("dtc", c45(fidx=[[3.0], [0], [0]]), "a feature"),
        ("naivebc", histograms(N=5.0), "histograms are 4 x 2 x 2"),
        ("naivebc", histograms(feats=[1.0, 3]), "a feature"),
        ("naivebc", histograms(scale_a=[1.0, 0]), "no range"),
        ("naivebc", histograms(p0=[-1.0, 2]), "negative prior"),
        ("naivebc", {"p0": [0.5, 0.5], "dens": cells()}, "lacks a density"),
        ("quadrc", cells(0.0, [1.0, 1], np.eye(3)), "quadratic coefficients are 3 x 3"),
        ("quadrc", cells(np.nan, [1.0, 1], np.eye(2)), "not all finite"),
        ("subsc", subspace(-np.eye(2)), "no projection"),
        ("vpc", {"v": cells(np.ones((3, 2))), "c": cells([1.0, 2, 3])}, "weights are 3 x 2"),
        ("vpc", {"v": cells(np.ones((3, 2))), "c": cells([0.0, 0])}, "no votes"),
        ("neurc", cells(network(3, 2, 1)), "weights are 2 x 3"),
        ("neurc", cells(network(2, 2, 3)), "does not give the 2 outputs"),
        ("neurc", cells(network(2, 2, 1, layerConnect=np.ones((2, 2)))), "other connections"),
        (
            "neurc",
            cells(network(2, 2, 1, inputs=cells({"processFcns": cells("mapminmax")}))),
            "has mapminmax, so PRTools did not train it",
        ),
    ],
)
def test_a_damaged_model_is_refused_when_it_loads(loaded, routine, data, reason):
    with pytest.raises(PrpyError, match=f"w was not converted: .*{reason}"):
        loaded(routine, data)
