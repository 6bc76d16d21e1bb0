import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.classify.svm import libsvc as pairwise
from prpy.classify.svm import svmc as machines
from prpy.core.dataset import GROUPS
from prpy.data.folds import stratified_folds
from tests.unequal import balanced_accuracy, normals

A, T = normals([90, 10], 1), normals([300, 300], 2)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=40).filter(any), st.integers(0, 9))
def test_classes_become_equal_and_unlabelled_objects_stay(numbers, seed):
    a = prdataset(np.arange(len(numbers)), [number or None for number in numbers])
    sizes, more, fewer = a.labelling.sizes, oversample(a, rng=seed), undersample(a, rng=seed)
    assert set(more.labelling.sizes) == {sizes.max()}
    assert set(fewer.labelling.sizes) == {sizes.min()}
    assert set(more.ident) == set(a.ident)
    assert len(set(fewer.ident)) == len(fewer)
    for b in more, fewer:
        assert_array_equal(b.nlab, a.nlab[b.data[:, 0].astype(int)])
        assert np.sum(b.nlab == 0) == np.sum(a.nlab == 0)


@pytest.mark.parametrize("step", [oversample(rng=1), undersample(rng=1)], ids=["over", "under"])
def test_it_acts_in_training_only_anywhere_in_a_chain(step, tmp_path):
    b, scaling = A * step, scalem(A, "variance")
    expected = {
        step * ldc: ldc(b),
        step * ldc * classc: ldc(b) * classc,
        scalem("variance") * step * nmc: scaling * nmc(b * scaling),
        step * scaling * nmc: scaling * nmc(b * scaling),
        step * misval("mean") * ldc: ldc(b),
        ldc * step: ldc(A),
        stacked([step * ldc, qdc]): stacked([ldc(b), qdc(A)]),
        step * stacked([ldc, qdc]): stacked([ldc(b), qdc(b)]),
    }
    for u, w in expected.items():
        save(tmp_path / "u.prpy", [u, A * u])
        untrained, trained = load(tmp_path / "u.prpy")
        for v in A * u, A * untrained, trained:
            assert_allclose(+(T * v), +(T * w))
    assert T * (A * (step * [ldc, qdc])) * testc == T * (b * [ldc, qdc]) * testc
    assert_allclose(+(T * (step * ldc(A))), +(T * ldc(A)))
    estimator = to_sklearn(step * ldc).fit(+A, A.nlab)
    assert_array_equal(estimator.predict(+T), T * ldc(b) * labeld)


def test_the_trained_chain_keeps_the_classifiers_attributes():
    assert (A * (oversample * forestc(3))).importances.shape == (6,)


@pytest.mark.parametrize("step", [oversample(rng=1), undersample(rng=1)], ids=["over", "under"])
def test_priors_do_not_undo_the_balance(step):
    assert_allclose((setprior(A, [0.9, 0.1]) * (step * ldc)).prior, [0.5, 0.5])
    a = normals([360, 40], 3)  # cross-validation gives each fold the priors of the whole
    errors = [prcrossval(a, u, 5, rng=1, full_output=True).cerr[1] for u in (step * ldc, ldc)]
    assert errors[0] < 0.4 < errors[1]


def test_cross_validation_resamples_inside_each_fold():
    noise = prdataset(np.random.default_rng(0).normal(size=(200, 3)), [1] * 180 + [2] * 20)
    assert prcrossval(noise, oversample * knnc(1), 5, rng=1, full_output=True).cerr[1] > 0.7
    assert prcrossval(oversample(noise), knnc(1), 5, rng=1, full_output=True).cerr[1] > 0.7


@pytest.mark.parametrize(
    "u",
    [
        thresholdc,
        lambda u: regoptc(None, lambda _, r: u, ["auto"], None, None, [[1, 2]], None, [0]),
    ],
    ids=["thresholdc", "auto"],
)
def test_tuning_never_tests_on_a_copy_of_a_training_object(u):
    shared = []

    class Spy:
        def __init__(self, x):
            self.known = set(x[:, 0])

        def apply(self, x):
            if len(x) > 1:  # one object is passed to learn the number of outputs
                shared.append(len(self.known & set(x[:, 0])))
            return np.ones((len(x), 2))

    A * (oversample * u(classifier(lambda a: Spy(a.data))))
    assert set(shared) == {0}


@pytest.mark.parametrize(("u", "module"), [(svmc, machines), (libsvc, pairwise)])
def test_a_calibration_keeps_copies_together(u, module, monkeypatch):
    parted = []

    def watched(a, *rest):
        folds = stratified_folds(a, *rest)
        parted.append(len({*zip(a.ident, folds, strict=True)}) - len(set(a.ident)))
        return folds

    monkeypatch.setattr(module, "stratified_folds", watched)
    assert balanced_accuracy(T, A * (oversample(rng=1) * u(rng=1))) > 0.55
    assert parted == [0]


def test_groups_that_were_given_stay():
    b = oversample(setgroups(A, np.arange(100) % 5))
    assert_array_equal(b.labellings[GROUPS].labels, b.ident % 5)


@pytest.mark.parametrize("step", [oversample, undersample])
def test_data_without_crisp_classes_is_refused(step):
    for data in +A, setlabtype(A, "soft"), setlabtype(A, "targets"):
        with pytest.raises(PrpyError, match=rf"^{step.__name__}: "):
            data * (step * ldc)


@pytest.mark.parametrize("labels", ["xxxxxxy", "xxxxxyz"])
def test_an_svm_learns_an_oversampled_class_of_one_object(labels):
    a = prdataset([0, 1, 2, 3, 4, 20, 40], list(labels))
    w = a * (oversample(rng=1) * svmc(rng=1))
    assert (a[[0, 6]] * w * labeld).tolist() == [labels[0], labels[6]]
