from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.utils import get_tags

from prpy import *
from prpy.core.parameters import Tunable, number
from tests.dissimilarity.conftest import objects

PAIRWISE = [
    knndc(1),
    parzenddc(2),
    pe_em([3, 1]) * pe_knnc(3),
    disnorm * dissimt("pow", 2) * knndc(3),
    makesym * knndc(3),
    protselfd("meandist", 4) * nmc,
    mds_cs(2) * nmc,
    mclassc(parzenddc(2)),
    [knndc(3), parzenddc(2) * classc] * meanc,
]


def by_hand(d, u, folds):
    decided = np.empty(len(d), object)
    for fold in np.unique(folds):
        train, test = folds != fold, folds == fold
        decided[test] = d[test, train] * (d[train, train] * u) * labeld
    return np.mean(decided != d.labels)


@pytest.mark.parametrize("u", [*PAIRWISE, nmc, pcam(3) * ldc], ids=lambda u: u.name)
def test_folds_leave_out_rows_and_columns(d, u):
    expected = pytest.approx(by_hand(d, u, prcrossval(d, None, 3, rng=1)))
    assert crossvald(d, u, 3, rng=1) == expected
    is_pairwise = any(u is one for one in PAIRWISE)
    assert get_tags(to_sklearn(u)).input_tags.pairwise == is_pairwise
    if is_pairwise:
        assert prcrossval(d, u, 3, rng=1) == expected


def test_the_leave_one_out_error_is_the_same_everywhere(a, d):
    names = [f"p{n}" for n in range(30)]
    frame = prdataset(pd.DataFrame(+d, names, names).iloc[:, ::-1], d.labels)
    forms = [d, setfeatlab(d, None), frame, d + 0.1 * np.eye(30)]
    errors = [routine(form, knndc(1)) for form in forms for routine in (crossvald, prcrossval)]
    errors += [prcrossval(d[::-1], knndc(1)), loso(d, knndc(1), np.arange(30))]
    errors += [prcrossval(a, lpdistm(0.7) * knndc(1))]
    errors += [1 - cross_val_score(to_sklearn(knndc(1)), +d, d.labels, cv=LeaveOneOut()).mean()]
    assert errors == pytest.approx([nne(d)] * len(errors))
    assert prcrossval(d[:, 5:20], knndc(1)) == pytest.approx(testkd(d[:, 5:20], 1, "loo"))


def test_unlabelled_objects_are_no_prototypes(a):
    partly, u = lpdistm(setnlab(a, 0, [2, 7])), pe_em(3) * nmc
    known = lpdistm(a[partly.nlab > 0])
    expected = crossvald(known, u, 3, rng=1)
    for form in (partly, setfeatlab(partly, None)):
        assert prcrossval(form, u, 3, rng=1) == crossvald(form, u, 3, rng=1) == expected
    assert_array_equal(clevald(partly, u, 9, rng=1), clevald(known, u, 9, rng=1))


def test_matrices_side_by_side(a, d):
    both, u = horzcat(d, cosdistm(a)), parallel([knndc(3), knndc(5)]) * meanc
    on_features = [lpdistm(0.7) * knndc(3), cosdistm * knndc(5)] * meanc
    expected = prcrossval(a, on_features, 3, rng=1)
    assert crossvald(both, u, 3, rng=1) == prcrossval(both, u, 3, rng=1) == expected
    assert crossvald(prdataset(+both, a.labels), u, 3, rng=1) == expected


def test_lists_and_repetitions(d):
    errors, stds, _ = crossvald([d, d**2], [knndc(1), nmc], 3, 9, 2, rng=1, full_output=True)
    assert errors.classifiers == ["1-NND", "NearestMean"]
    assert errors[0][0] == errors[1][0]
    assert np.shape(stds) == (2, 2)


def test_tuning_does_not_let_an_object_vote_on_itself():
    d = eudistm(gendats([40, 40], 2, 1.5, rng=1))
    assert (
        regoptc(d, knndc, ["auto"], par_min_max=[[1, 15]], realint=[0], testfun=testd).pars[0] > 2
    )


def test_a_parameter_that_is_auto_is_tuned_on_square_parts(d):
    shapes = set()

    @classifier(takes="dissimilarities")
    def smoothc(d, h: Annotated[float, Tunable(number(0), 1, 3, whole=True)] = 1):
        shapes.add(d.shape)
        return parzenddc(d, h)

    d * smoothc("auto")
    assert shapes == {(15, 15), (30, 30)}


@dataclass(frozen=True)
class Spy:
    shapes: list

    def apply(self, x):
        self.shapes.append((*x.shape, int(np.count_nonzero(x == 0))))
        return np.ones((len(x), 3))


@pytest.mark.parametrize(
    ("repsize", "tested"),
    [(None, (18, 12, 0)), (0.5, (18, 6, 0)), (1, (18, 3, 0)), (6, (12, 18, 0))],
)
def test_clevald_never_tests_a_prototype(d, repsize, tested):
    shapes = []
    clevald(setprior(d, 0), classifier(lambda _: Spy(shapes)), 4, repsize)
    assert shapes[1] == tested


def test_curves_are_those_on_the_features(a):
    a, t = setprior(a, 0), objects(12, 1)
    d, options = eudistm(a), {"trainsizes": [2, 6], "nreps": 3, "rng": 1}
    for test, given in [(None, None), (t, eudistm(t, a))]:
        expected = cleval(a, knnc(1), t=test, **options)
        assert_allclose(cleval(d, knndc(1), t=given, **options), expected)
        assert_allclose(clevald(d, knndc(1), t=given, **options), expected)
        in_space = cleval(a, eudistm * nmc, t=test, **options)
        assert_allclose(clevald(d, nmc, t=given, **options), in_space)
    assert_allclose(clevalb(d, knndc(1), **options), clevalb(a, knnc(1), **options))
    assert_allclose(clevalf(d, knndc(1), 30, rng=1), clevalf(a, knnc(1), 4, rng=1))


@pytest.mark.parametrize("u", [dnndd, dknndd, dlpdd], ids=lambda u: u.name)
def test_data_descriptions(a, u):
    a = oc_set(a, "fig")
    assert get_tags(to_sklearn(u)).input_tags.pairwise
    assert prcrossval(eudistm(a), u, 3, rng=1) == crossvald(eudistm(a), u, 3, rng=1)


def test_bad_input(a, d):
    for call, message in [
        (lambda: crossvald(a, nmc), "crossvald: the matrix must be square"),
        (lambda: clevald(a, nmc), "clevald: the matrix must be square"),
        (lambda: crossvald(d[::-1], nmc), "the columns are not the objects of the rows"),
        (lambda: crossvald(d, nmc, 2, 16), "k is 16, but a training set has 15 objects"),
        (lambda: clevald(setprior(d, 0), nmc, 3, 10), "repsize uses up the 10 objects"),
        (lambda: clevald(d, nmc, 9, t=d[:, :5]), "t has 5"),
    ]:
        with pytest.raises(PrpyError, match=message):
            call()


@pytest.mark.parametrize(
    "first",
    [misval("mean"), remoutl, featselv, disnorm**2, stacked([disnorm]), "trained", "selected"],
    ids=lambda first: getattr(first, "name", first),
)
def test_no_step_before_the_classifier_lets_test_objects_be_prototypes(d, first):
    if isinstance(first, str):
        first = d * (disnorm if first == "trained" else protselfd("random", 30))
    assert prcrossval(d, first * knndc(1), 30) == pytest.approx(nne(d))
    curves = [cleval(d, u, 12, 2, rng=1).error for u in (first * knndc(1), knndc(1))]
    assert_allclose(*curves)


def test_nor_does_a_measure_with_its_own_prototypes(a):
    d = eudistm(a)
    for measure in (eudistm(None, a), proxm(a)):
        assert prcrossval(a, measure * knndc(1)) == pytest.approx(nne(d))
    assert prcrossval(d, featsel(np.arange(28)) * knndc(1)) == pytest.approx(
        testkd(d[:, :28], 1, "loo")
    )


def test_features_with_zeros_are_not_split_as_prototypes():
    a = mnist8()[:64]
    assert prcrossval(a, proxm * knndc(1), 4, rng=1) == prcrossval(a, knnc(1), 4, rng=1)


def test_a_bootstrap_of_a_matrix_without_feature_labels_keeps_the_drawn_prototypes(d):
    rows = np.r_[0:10, 0:20]
    assert_array_equal(knndc(setfeatlab(d, None)[rows], 1).selected, np.arange(20))


@pytest.mark.parametrize("count", [40, 300])
@pytest.mark.parametrize("u", [knndc(1), parzenddc(1), protselfd], ids=lambda u: u.name)
def test_features_with_many_zeros_are_not_taken_for_dissimilarities(u, count):
    with pytest.raises(PrpyError, match="If these are features"):
        mnist8()[:count] * u


def test_duplicates_of_several_classes_in_a_matrix_without_feature_labels():
    d = prdataset(lpdistm(np.arange(30)[:, None] % 3), np.arange(30) % 2)
    assert prcrossval(d, misval("mean") * knndc(1)) == pytest.approx(nne(d))
