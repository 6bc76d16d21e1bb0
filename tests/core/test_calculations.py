import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.testing import assert_same

A, T = gendatb(rng=1), gendatb(rng=2)
FORMULAS = ["2 * p", "p + q", "p - q", "(p + 3 * q) / 4", "1 - p", "-p", "p / (q + 1)", "0 * p"]
FORMULAS += ["p**2", "2**p", "p**q", "p ** [1, 2]", "np.power(p, -0.5)", "p + np.array([1, -2])"]
FORMULAS += ["np.multiply(p, q)", "np.multiply(p, [1, 3])", "np.multiply([-1, 3], p)"]
FORMULAS += ["np.array([1, 2]) - p", "np.greater(p, q) & np.less(p, 0.7)", "~np.equal(p, q) | q"]


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize(("u", "v"), [(ldc, qdc), (fisherc, knnc(3))])
def test_arithmetic_on_mappings_is_that_on_their_outputs(formula, u, v, tmp_path):
    expected = eval(formula, {"np": np, "p": T * u(A), "q": T * v(A)})
    for w in (
        eval(formula, {"np": np, "p": u(A), "q": v(A)}),
        A * eval(formula, {"np": np, "p": u, "q": v}),
    ):
        save(tmp_path / "w.prpy", w)
        assert_same(T * w, expected)
        assert_same(T * load(tmp_path / "w.prpy"), expected)
        assert (w.kind, w.shape) == ("trained", (2, 2))


def test_numpy_scalars_and_sum_work_too():
    w = sum(weight * u * classc for weight, u in zip(np.array([0.5, 0.5]), [ldc, qdc], strict=True))
    assert_allclose(+(T * (A * w)), +(T * ldc(A) * classc + T * qdc(A) * classc))


def test_a_sum_of_classifiers_is_a_classifier_to_scikit_learn():
    predicted = to_sklearn(ldc + qdc).fit(+A, A.labels).predict(+T)
    assert_array_equal(predicted, T * (A * (ldc + qdc)) * labeld)


def test_fixed_mappings_give_an_array_for_an_array():
    assert_array_equal(np.array([[1, 5]]) * (featsel(1) - 2 * featsel(0)), [[3.0]], strict=True)


def test_densities_that_underflow_still_decide():
    a = prdataset([0, 1, 2, 7, 8, 9], ["x"] * 3 + ["y"] * 3)
    for u in (2 * ldc, ldc + qdc, (ldc + qdc) / 2):
        assert ([-1e4, 1e4] * (a * u) * labeld).tolist() == ["x", "y"]


def test_classes_are_matched_by_name():
    w = ldc(A)
    assert_allclose(+(T * (w + ldc(selclass(A, [2, 1])))), 2 * +(T * w))
    with pytest.raises(PrpyError, match="different classes"):
        T * (w + ldc(setlablist(A, ["p", "q"])))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ldc(A) * 2", r"2 \* w"),
        ("ldc(A) + np.ones((2, 2))", "one for each output, or another mapping"),
        ("np.multiply(ldc(A), [1, 2, 3])", "3 numbers for 2 outputs"),
        ("A * np.multiply(ldc, [1, 2, 3])", "3 numbers for 2 outputs"),
        ("np.multiply(np.array([1, 2]), ldc(A))", r"np.multiply\(w, v\)"),
        ("np.sqrt(ldc(A))", r"np.sqrt\(a \* w\)"),
        ("ldc(A) < 0.5", r"np.less\(w, 0.5\)"),
        ("np.float64(0.5) > ldc(A)", "not a number"),
        ("T * ldc(A) + qdc(A)", r"a \* \(w1 \+ w2\)"),
        ("ldc(A) + pcam(A, 1)", "different numbers of outputs"),
    ],
)
def test_other_arithmetic_says_what_to_write(line, message):
    with pytest.raises(PrpyError, match=message):
        eval(line)
