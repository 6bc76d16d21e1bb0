"""pandas' names and class names, on their way to and from scikit-learn and Dask."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from prpy import *

RNG = np.random.default_rng(0)
Y = np.arange(80) % 2
X = RNG.normal(size=(80, 3)) * [1, 1, 5] + np.outer(Y, [6, -6, 0])
FRAME = pd.DataFrame(X, [f"cell {n}" for n in range(80)], list("uvw"))
SERIES = pd.Series(Y, FRAME.index)


def shuffled(series):
    return series.sample(frac=1, random_state=1)


@pytest.mark.parametrize("u", [ldc, linearr])
def test_y_and_weights_go_by_index(u):
    y, weights = SERIES.where(X[:, 2] < 4, 1 - SERIES), pd.Series(RNG.random(80), FRAME.index)
    plain, named = to_sklearn(u).fit(FRAME, y.to_numpy()), to_sklearn(u).fit(FRAME, shuffled(y))
    assert_allclose(named.predict(FRAME), plain.predict(FRAME))
    expected = plain.score(FRAME, y.to_numpy(), weights.to_numpy())
    assert named.score(FRAME, shuffled(y), weights[::-1]) == pytest.approx(expected)


def test_a_transformer_takes_y_by_index():
    plain, named = (to_sklearn(fisherm).fit_transform(FRAME, y) for y in (Y, shuffled(SERIES)))
    assert_allclose(named, plain)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (FRAME, SERIES.rename(str.upper), "lacks the object 'cell 0'"),
        (FRAME.reset_index(drop=True), shuffled(pd.Series(Y)), "another order"),
        (FRAME.assign(label=Y), SERIES.rename("label"), "also among the features"),
        (X, np.ma.masked_equal(Y + (X[:, 2] > 5) * 5, 5), "masked"),
    ],
)
def test_a_y_that_cannot_be_trusted_is_refused(x, y, message):
    with pytest.raises(PrpyError, match=f"^to_sklearn: .*{message}"):
        to_sklearn(ldc).fit(x, y)


def test_masked_features_are_missing_and_filled_with_what_fit_learned():
    filler = to_sklearn(misval("mean")).fit(X)
    assert_allclose(filler.transform(np.ma.array(X[:1], mask=[[1, 0, 0]]))[0, 0], X[:, 0].mean())


@pytest.mark.parametrize("columns", [[400, 500, 600], ["u", "", "w"], ["u ", "v", "w"]])
def test_columns_in_another_order_are_matched_or_refused(columns):
    frame = FRAME.set_axis(columns, axis=1)
    turned = frame.iloc[:, [1, 0, 2]]
    for estimator in to_sklearn(ldc).fit(frame, Y), to_sklearn(ldc(prdataset(frame, Y))):
        if hasattr(estimator, "feature_names_in_"):
            with pytest.raises(ValueError, match="same order"):
                estimator.predict(turned)
        else:
            assert_array_equal(estimator.predict(turned), Y)
    w = prdataset(frame, Y) * from_sklearn(LogisticRegression())
    assert_array_equal(turned * w * labeld, Y)


@pytest.mark.parametrize("columns", [["u", "", "w"], ["u ", "u", "w"]])
def test_an_estimator_knows_columns_by_their_own_spelling(columns):
    frame = FRAME.set_axis(columns, axis=1)
    chooser = make_column_transformer((StandardScaler(), columns[:2]))
    trained = prdataset(frame) * from_sklearn(chooser)
    for w in trained, from_sklearn(chooser.fit(frame)):
        assert_allclose(frame.iloc[:, ::-1] * w, chooser.transform(frame))


@pytest.mark.parametrize("names", [["cat ", "dog"], ["cat ", "cat"], [False, True], [1, 0]])
def test_predict_gives_the_callers_own_names(names):
    y = np.array(names)[Y]
    estimator = to_sklearn(ldc).fit(X, y)
    assert_array_equal(estimator.predict(X), y, strict=True)
    assert_array_equal(estimator.classes_[estimator.predict_proba(X).argmax(axis=1)], y)


def test_a_trained_mapping_is_scored_by_class_name():
    names = np.array(["cat", "dog"])[Y]
    estimator = to_sklearn(ldc(prdataset(X, names)))
    assert estimator.score(X, np.strings.ljust(names, 5)) == 1
    with pytest.raises(PrpyError, match="CAT"):
        estimator.score(X, np.strings.upper(names))


@pytest.mark.parametrize("names", [["cat ", "dog"], [False, True], [0, 1]])
@pytest.mark.parametrize("measure", ["crisp", "F", "FN", "sensitivity"])
def test_blocks_and_estimators_read_class_names_as_datasets_do(names, measure):
    y, x = np.array(names)[Y], X[:, 2:] + 3 * Y[:, None]
    w = from_sklearn(LogisticRegression().fit(x, y))
    a = prdataset(x, y)
    assert_array_equal(a * w * labeld, a * (a * from_sklearn(LogisticRegression())) * labeld)
    for labels in y, da.from_array(y, 30):
        blocks = prdataset(da.from_array(x, (30, 1)), labels)
        assert testc(blocks * w, measure) == pytest.approx(testc(a * w, measure))


def test_blocks_of_unknown_classes_are_refused():
    names = np.array(["cat", "dog"])[Y]
    blocks = prdataset(da.from_array(X, (30, 3)), np.strings.upper(names))
    with pytest.raises(PrpyError, match="CAT"):
        blocks * ldc(prdataset(X, names)) * testc


def test_blocks_take_priors_by_name_and_keep_the_mask_of_labels():
    y, x = pd.Series(np.where(np.arange(80) < 20, "a", "b")), da.from_array(X, (30, 3))
    blocks = prdataset(x, y, prior=y.value_counts(normalize=True))
    assert blocks.compute().prior.tolist() == [0.25, 0.75]
    masked = np.ma.array(Y, mask=np.arange(80) < 7)
    for labels in masked, da.from_array(masked, 30):
        assert_array_equal(prdataset(x, labels).compute().nlab, prdataset(X, masked).nlab)
