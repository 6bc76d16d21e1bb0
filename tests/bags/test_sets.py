"""Making and reading sets of bags, and drawing from them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import prpy as pr
from prpy import PrpyError
from tests.bags.data import bag_labels, bag_names, random_bags

N, P = "negative", "positive"
A = random_bags(20, rng=2)


def labels_of(instances, rule=None):
    """The label of one bag, in a set that has both classes."""
    labels = [*instances, N, P]
    a = pr.genmil(np.arange(len(labels)), labels, [1] * len(instances) + [2, 3], rule)
    return bag_labels(a)[0]


def test_every_form_gives_the_same_bags():
    bags, lab, names, rows = pr.getbags(A, full_output=True)
    assert all(np.array_equal(bag, A.data[own]) for bag, own in zip(bags, rows, strict=True))
    unlabelled = pr.genmil(+A, None, pr.getbagid(A))
    index, columns = [f"row {row}" for row in range(len(A))], (A.labels, pr.getbagid(A))
    for b in (
        pr.genmil(bags, lab, names),
        pr.genmil([pd.DataFrame(bag) for bag in bags], list(lab), list(names)),
        pr.genmil([bag.tolist() for bag in bags], lab, names),
        pr.genmil(unlabelled, lab),
        pr.genmil(unlabelled, pd.Series(lab, names)[::-1]),
        pr.genmil(pr.prdataset(+A, pr.ispositive(A) * 7), 7, pr.getbagid(A)),
        pr.genmil(pd.DataFrame(+A, index), *(pd.Series(column, index)[::-1] for column in columns)),
    ):
        assert pr.ismilset(b)
        assert_array_equal(bag_labels(b), lab)
        assert_array_equal(bag_names(b), names)
        assert_array_equal(np.vstack(pr.getbags(b)), np.vstack(bags))
    assert pr.bagsizes(A).tolist() == pr.bagsizes(bags).tolist() == [len(bag) for bag in bags]


def test_classes_become_positive_in_a_labelling_of_their_own():
    a = pr.genmil(pr.prdataset(np.arange(4), ["x", "y", "z", None]), ["x", "z"])
    assert a.labels.tolist() == [P, N, P, ""]
    original = pr.changelablist(a, "default")
    assert original.labels.tolist() == ["x", "y", "z", ""]
    assert pr.ispositive(original).tolist() == [True, False, True, False]
    assert pr.genmil(original).labels.tolist() == a.labels.tolist()


@pytest.mark.parametrize(
    ("instances", "rule", "expected"),
    [
        ([N, N, P], None, P),
        ([N, P, P], "first", N),
        ([N, P], "majority", N),
        ([N, P, P], "majority", P),
        ([P] * 7 + [N] * 93, 0.07, P),
        ([P] * 6 + [N] * 94, 0.07, N),
        ([P, N, N], 2, N),
        ([P], 2, P),
        ([P, None], None, P),
        ([None, None], None, ""),
        ([N, N, None], 2, N),
        (["fig", "fig", None], None, "fig"),
        (["fig", "pear", "pear"], "majority", "pear"),
    ],
)
def test_the_combining_rule(instances, rule, expected):
    assert labels_of(instances, rule) == expected


def test_the_rule_follows_the_data():
    a = pr.genmil(A, combrule=2)
    assert not np.array_equal(bag_labels(a), bag_labels(A))
    assert_array_equal((pr.genmil(a) * pr.simple_mil(A)).labels, bag_labels(a))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: labels_of(["fig", "pear"]), "conflicting labels"),
        (lambda: labels_of([N, None]), "depends on its instances without a label"),
        (lambda: labels_of([N], 1.5), "combrule must be"),
        (lambda: pr.genmil([1, 2], None, [1, None]), "missing for 1 instance"),
        (lambda: pr.genmil([1, 2], None, [1, np.nan]), "missing for 1 instance"),
        (lambda: pr.genmil([1, 2], None, ["p", ""]), "missing for 1 instance"),
        (lambda: pr.genmil([1, 2], None, [1]), "1 identifier for 2 objects"),
        (lambda: pr.genmil([np.ones((1, 2)), np.ones((0, 2))]), "no instances"),
        (lambda: pr.genmil([np.ones((1, 2)), np.ones((1, 3))]), "numbers of features"),
        (lambda: pr.genmil(np.ones((2, 1, 1)), None, [4, 4]), "same name"),
        (lambda: pr.genmil(np.ones((2, 1, 1)), [N, N, P]), "3 values for 2 bags"),
        (lambda: pr.genmil(pr.iris(), "rose"), "no class 'rose'"),
        (lambda: pr.getbags(pr.iris()), "no bag identifiers"),
        (lambda: pr.milcrossval(pr.iris(), 2), "no bag identifiers"),
        (lambda: pr.gendatmil(pr.genmil(pr.iris()), [1, 2]), "two sizes are for"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(PrpyError, match=message):
        attempt()


@pytest.mark.parametrize("names", [[0, 0, -3], ["p", "p", "p_2"], [1.5, 1.5, 2.5]])
def test_merged_sets_keep_their_bags(names):
    a = pr.genmil([1, 2, 3], [N, N, P], names)
    merged = pr.milmerge(a, a, pr.genmil([4], P))
    assert pr.bagsizes(merged).tolist() == [2, 1, 2, 1, 1]
    assert bag_labels(merged).tolist() == [N, P, N, P, P]


def test_gendatmil_takes_the_positive_bags_first():
    train, test, rows, rest = pr.gendatmil(A, [3, 0.45], rng=1, full_output=True)
    assert bag_labels(train).tolist() == [P] * 3 + [N] * 5
    assert_array_equal(+train, A.data[rows])
    assert_array_equal(np.sort(np.r_[rows, rest]), np.arange(len(A)))
    assert not set(bag_names(train)) & set(bag_names(test))
    assert [len(pr.bagsizes(b)) for b in pr.gendatmil(A, 0.26)] == [6, 14]
    assert [len(pr.bagsizes(b)) for b in pr.gendatmil(A, 25)] == [25, 0]
    assert len(pr.bagsizes(pr.gendatmil(A).train)) == 20
    train, test = pr.gendatmil(pr.setgroups(A, pr.getbagid(A) % 5), [0.5, 0.5])
    assert not set(pr.getbagid(train) % 5) & set(pr.getbagid(test) % 5)


def test_milcrossval_tests_each_bag_once_with_the_priors_of_the_bags():
    i, tested = 3, []
    for _ in range(3):
        train, test, i, *_ = pr.milcrossval(A, i, full_output=True)
        assert len(train) + len(test) == len(A)
        assert (test * pr.milvector(train)).prior.tolist() == [0.5, 0.5]
        tested += bag_names(test).tolist()
    assert sorted(tested) == sorted(bag_names(A))
