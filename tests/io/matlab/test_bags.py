"""The mil toolbox's datasets, mappings and answers, from tests/io/matfiles/make_bags.m."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prpy as pr
from prpy import PrpyError
from prpy.io.matlab.mappings.bags import _miles, _milproxm, _milvector
from tests.bags.data import bag_labels, bag_names

STORED = pr.loadmat(Path(__file__).parents[1] / "matfiles" / "bags.mat")
A, T, Q = (STORED[name] for name in "atq")


@pytest.mark.parametrize("case", STORED["cases"], ids=lambda case: case["recipe"])
def test_a_mapping_gives_the_outputs_of_the_toolbox(case, tmp_path):
    pr.save(tmp_path / "w.prpy", case["w"])
    expected, mappings = case["outputs"], [case["w"], pr.load(tmp_path / "w.prpy")]
    if case["repeats"]:
        recipe = case["recipe"].translate(str.maketrans("{};", "[],"))
        # The toolbox gives the bags the priors of the instances.
        mappings.append(eval(recipe, vars(pr) | {"a": pr.setprior(A, A.prior)}))
    for w, tolerance in zip(mappings, (1e-9, 1e-9, 1e-4), strict=False):
        d = T * w
        assert_allclose(+d, +expected, atol=tolerance * np.abs(+expected).max())
        assert_array_equal(d.labels, expected.labels)
        assert "milvector" in case["recipe"] or d.featlab.tolist() == expected.featlab.tolist()


def test_untrained_mappings():
    own = [pr.milvector("e"), pr.milproxm("r", 2), pr.simple_mil(0.4, pr.ldc), pr.citation_mil]
    own += [pr.miles(2, "r", 2), pr.ldc * pr.classc * pr.milcombine(2)]
    for stored, u in zip(STORED["untrained"], own, strict=True):
        assert_allclose(+(T * (A * stored)), +(T * (A * u)))


def test_combining_rules():
    for k, rule in enumerate(STORED["rules"]):
        for pfeat, stored in (None, STORED["combined"][k]), (0, STORED["by_first_column"][k]):
            # Where every instance votes for the first class, the toolbox gives both a 1.
            expected = np.where((stored == 1).all(axis=1, keepdims=True), [1, 0], stored)
            assert_allclose(+pr.milcombine(Q, rule, pfeat), expected, atol=1e-12)
    for rule, labels in zip(STORED["label_rules"], STORED["bag_labels"], strict=True):
        assert_array_equal(bag_labels(pr.genmil(A, combrule=rule)), labels)


def test_folds_assignments_and_roc():
    i = 4
    for rows in STORED["test_rows"]:
        _, _, i, _, tested = pr.milcrossval(A, i, full_output=True)
        assert_array_equal(tested + 1, rows.ravel())
    assert_allclose(np.triu(+pr.milkernel(T, A, "linass")), STORED["upper_assignments"])
    e = pr.milroc(pr.milcombine(Q))
    for field in ("err", "op", "thrcoords", "thresholds"):
        assert_allclose(getattr(e, field).ravel(), np.ravel(STORED["roc"][field]), atol=1e-12)


def test_datasets_keep_their_bags_and_rule(tmp_path):
    assert set(bag_names(T)) == {"pear", "fig", "apple", "lime", "plum", "date", "kiwi"}
    assert_array_equal(bag_labels(STORED["counted"]), STORED["bag_labels"][-1])
    assert not np.array_equal(bag_labels(STORED["counted"]), bag_labels(A))
    assert_array_equal(bag_names(STORED["cells"]), np.arange(1, 8))
    assert (A * pr.milvector(A)).prior[1] == np.mean(bag_labels(A) == "positive")
    for a in (T, STORED["counted"]):
        pr.savemat(tmp_path / "a.mat", {"a": a})
        back = pr.loadmat(tmp_path / "a.mat")["a"]
        assert_array_equal(pr.getbagid(back), pr.getbagid(a))
        assert_array_equal(bag_labels(back), bag_labels(a))


KERNEL = {"data": {"A": np.ones((2, 3)), "type": "r", "s": 1.0}}


@pytest.mark.parametrize(
    ("build", "data"),
    [
        (_milvector, ["c"]),
        (_milproxm, {"bags": [np.ones((2, 4))], "ktype": "h", "kpar": []}),
        (_miles, {"kernelmap": KERNEL, "I": 3.0, "w": 1.0, "w0": 0.0}),
        (_miles, {"kernelmap": KERNEL, "I": 1.0, "w": np.ones(2), "w0": 0.0}),
    ],
)
def test_fields_that_do_not_fit_are_refused(build, data):
    with pytest.raises(PrpyError, match="another copy"):
        build(data, 3, 2)
