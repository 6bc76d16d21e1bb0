"""Users' own mappings that give a row for each bag, and splits that keep bags whole."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import prpy as pr
from prpy import PrpyError
from tests.bags.data import bag_labels, bag_names, random_bags


@dataclass(frozen=True)
class Highest:
    def apply_bags(self, bags):
        return np.array([bag.max(axis=0) for bag in bags])


@pr.trainable(per_bag=True)
def highestm(a):
    return Highest()


@pr.fixed(per_bag=True)
def lowestm(a):
    return np.array([bag.min(axis=0) for bag in pr.getbags(a)])


@pr.classifier(per_bag=True)
def highestc(a, k: pr.core.parameters.Count = 1):
    return a * (highestm * pr.knnc(k))


A = random_bags(30, rng=1)
VECTORS = A * highestm(A)


def test_a_row_for_each_bag_in_order_of_appearance():
    names = pr.getbagid(A)
    assert_array_equal(pr.getbagid(VECTORS), bag_names(A))
    assert_array_equal(VECTORS.labels, bag_labels(A))
    assert_array_equal(+VECTORS, [A.data[names == name].max(axis=0) for name in bag_names(A)])
    assert_array_equal(+(A * lowestm), -(+((-A) * highestm(A))))
    assert_array_equal((A * lowestm).labels, VECTORS.labels)


@pytest.mark.parametrize("u", [highestm * pr.ldc, pr.scalem("variance") * highestm * pr.ldc])
@pytest.mark.parametrize("nfold", [5, None])
def test_cross_validation_is_that_of_the_bags_as_objects(u, nfold):
    own, plain = (
        pr.prcrossval(a, v, nfold, rng=3, full_output=True) for a, v in ((A, u), (VECTORS, pr.ldc))
    )
    assert own.err == pytest.approx(plain.err)
    assert_allclose(own.cerr, plain.cerr)
    assert_array_equal(own.nlab_out, plain.nlab_out)
    soft = pr.testc("soft")
    expected = pr.prcrossval(VECTORS, pr.ldc, nfold, 1, soft, rng=3)
    assert pr.prcrossval(A, u, nfold, 1, soft, rng=3) == pytest.approx(expected)


def test_curves_and_sets_are_those_of_the_bags_as_objects():
    u = highestm * pr.nmc
    for curve, sizes in ((pr.cleval, [8, 16]), (pr.clevalb, [3, 6]), (pr.clevalf, None)):
        own, plain = curve(A, u, sizes, rng=1), curve(VECTORS, pr.nmc, sizes, rng=1)
        assert_allclose(own.error, plain.error)
    own = pr.loso(A, u, pr.getbagid(A) % 3, full_output=True)
    plain = pr.loso(VECTORS, pr.nmc, bag_names(A) % 3, full_output=True)
    assert own.e == pytest.approx(plain.e)
    assert_array_equal(own.c, plain.c)
    w, v = A * u, pr.nmc(VECTORS)
    assert_allclose(pr.prroc(A, w).error, pr.prroc(VECTORS, v).error)
    assert np.asarray(pr.confmat(A * w)).sum() == len(VECTORS)


def test_tuning_and_feature_selection_count_bags():
    value = pr.feateval(A, highestm * pr.nmc, 5, rng=1)
    assert value == pytest.approx(pr.feateval(VECTORS, pr.nmc, 5, rng=1))
    assert pr.featself(A, highestc(3), 1, 5, rng=1).selected.tolist() == [0]
    w = pr.regoptc(A, highestc, ["auto"], par_min_max=[[1, 5]], realint=[0])
    assert_allclose(+(A * w), +(VECTORS * pr.knnc(VECTORS, w.pars[0])))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(6, 25), st.integers(2, 6), st.integers(0, 99))
def test_no_split_divides_a_bag(count, nfold, seed):
    a = random_bags(count, rng=seed)
    names, folds = pr.getbagid(a), pr.prcrossval(a, None, nfold, rng=seed)
    assert len(set(zip(names, folds, strict=True))) == count
    train, test = pr.gendat(a, count // 2, rng=seed)
    assert not set(bag_names(train)) & set(bag_names(test))
    assert (len(bag_names(train)), len(train) + len(test)) == (count // 2, len(a))


@pytest.mark.parametrize("kind", [int, str])
def test_a_bootstrap_keeps_copies_of_a_bag_apart(kind):
    a = pr.setident(A, pr.getbagid(A).astype(kind), "milbag")
    train, test = pr.gendat(a, rng=1)
    originals = {bag.tobytes() for bag in pr.getbags(a)}
    drawn = [bag.tobytes() for bag in pr.getbags(train)]
    assert len(set(drawn)) < len(drawn) == 30
    assert set(drawn) | {bag.tobytes() for bag in pr.getbags(test)} == originals
    assert not set(bag_names(train)) & set(bag_names(test))


def test_groups_hold_whole_bags():
    groups = pr.getbagid(A) % 6
    folds = pr.prcrossval(A, None, 3, groups=groups, rng=1)
    assert len(set(zip(groups, folds, strict=True))) == 6
    assert pr.cleval(A, highestc, [6], groups=groups, rng=1).error.shape == (1, 1)
    for attempt in (
        lambda: pr.prcrossval(A, highestc, 3, groups=np.arange(len(A)) % 6),
        lambda: pr.loso(A, highestc, np.arange(len(A)) % 6),
    ):
        with pytest.raises(PrpyError, match="a bag is never split"):
            attempt()


def test_a_labelled_bag_keeps_its_unlabelled_instances():
    names = pr.getbagid(A)
    in_positive_bag = np.isin(names, bag_names(A)[bag_labels(A) == "positive"])
    hidden = (in_positive_bag & ~pr.ispositive(A)) | (names == names[0])
    a = pr.setlabels(A, np.where(hidden, "", A.labels))
    own = pr.prcrossval(a, highestc, 4, rng=1, full_output=True)
    plain = pr.prcrossval(VECTORS[1:], pr.knnc(1), 4, rng=1, full_output=True)
    assert_array_equal(own.nlab_out, [0, *plain.nlab_out])
    assert len(pr.prcrossval(a, pr.ldc, 4, full_output=True).nlab_out) == len(a)


def test_bags_never_run_in_blocks():
    da = pytest.importorskip("dask.array")
    w = A * (pr.scalem * highestm * pr.ldc)
    with pytest.raises(PrpyError, match="several blocks"):
        da.from_array(+A, chunks=(10, -1)) * w
    with pytest.raises(PrpyError, match="no bag identifiers"):
        +A * w


def test_a_wrong_number_of_rows_is_refused():
    @pr.fixed(per_bag=True)
    def samem(a):
        return a.data

    with pytest.raises(PrpyError, match="one row to each bag"):
        A * samem


def test_joining_never_merges_bags():
    with pytest.raises(PrpyError, match="milmerge"):
        pr.vertcat(A, A + 1)
    assert len(bag_names(pr.vertcat(*pr.gendat(A, 0.5)))) == 30
    train, test = pr.gendat(A, 0.5)
    with pytest.raises(PrpyError, match="different rules"):
        pr.vertcat(train, pr.genmil(test, combrule=2))
    d = A * highestc(A)
    assert pr.vertcat(d, d) * pr.testc == d * pr.testc


def test_ensembles_and_thresholds_are_those_of_the_bags_as_objects():
    for build in (
        lambda a, u: pr.baggingc(a, u, 3, rng=1),
        lambda a, u: pr.weakc(a, 0.5, 3, u, rng=1),
        lambda a, u: pr.thresholdc(a, u, rng=1),
    ):
        assert_allclose(+(A * build(A, highestm * pr.nmc)), +(VECTORS * build(VECTORS, pr.nmc)))
    for attempt in (lambda: pr.adaboostc(A, highestc), lambda: pr.cnormc(highestc(A), A)):
        with pytest.raises(PrpyError, match="gives one for each bag"):
            attempt()


def test_a_boundary_is_drawn_for_bags_of_one_instance():
    pr.scatterd(A)
    own, plain = pr.plotc([A * (highestm * pr.ldc), pr.ldc(VECTORS)])
    assert len(plain.get_xydata()) > 2
    assert_allclose(own.get_xydata(), plain.get_xydata())


def test_joined_features_keep_the_bags_of_any_part():
    a = pr.horzcat(pr.prdataset(+A, A.labels), A)
    assert_array_equal(pr.prcrossval(a, None, 3, rng=1), pr.prcrossval(A, None, 3, rng=1))


def test_folds_have_the_priors_of_the_bags_unless_a_classifier_sets_others():
    seen = []

    @pr.classifier(per_bag=True)
    def notec(a):
        seen.append([pr.getprior(b * lowestm) for b in (a, pr.setprior(a, [0.9, 0.1]))])
        return highestc(a)

    names = pr.getbagid(A)
    a = pr.genmil(+A, names % 3, names)
    pr.prcrossval(a[a.nlab < 3], notec, 3)  # with an empty class, which training drops
    assert_allclose(seen, [[[0.5, 0.5], [0.9, 0.1]]] * 3)


def test_what_would_take_instances_for_bags_is_refused():
    with pytest.raises(PrpyError, match="would change the bags"):
        A * (pr.undersample * pr.scalem * highestc)
    with pytest.raises(PrpyError, match="gives one for each bag"):
        pr.dcsc(A, [highestc(1), highestc(3)])
    for u in (highestm * pr.oversample * pr.nmc, pr.oversample * pr.nmc * pr.milcombine):
        assert len(A * (A * u)) == len(VECTORS)
