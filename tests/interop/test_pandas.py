import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from prpy import *
from prpy.testing import assert_same
from tests.conftest import three_classes
from tests.contract.test_laws import cases

# The first three ask for labels, and costm takes any lone table for the costs.
# A frame has no image size.
ON_DATASETS = [
    case
    for case in cases()
    if isdataset(case.values[0].data)
    and len(case.values[0].data.featsize) == 1
    and case.id not in ("classsizes", "contingency", "dd_confmat", "costm")
]
CHAINS = [
    ldc,
    pcam(2) * ldc * classc,
    featsel([0, 2]) * ldc,
    (featsel([0, 2]) * pcam)[:, 0],
    parallel([ldc, nmc], [1, 3]) * classc * meanc,
    parallel([sigm, scalem], [2, 2]) * nmc,
    stacked([featsel([0]), pcam(1)]) * nmc,
    stacked([featsel([0]) * ldc, nmc]) * votec,
    rejectc(None, featsel([1]) * ldc * classc),
    rsscc(None, ldc, 2, 3),
]


@pytest.mark.parametrize("case", ON_DATASETS)
def test_a_frame_works_wherever_a_dataset_does(case):
    frame = case.data.to_frame(None)
    nullable = frame.astype("Float64")
    with pytest.raises(PrpyError, match="column 'note' is not numeric"):
        frame.assign(note="text") * case.step
    try:
        expected = case.outcome(lambda: prdataset(frame) * case.step)
    except PrpyError as refusal:  # it needs labels
        with pytest.raises(type(refusal)):
            nullable * case.step
    else:
        assert_same(case.outcome(lambda: nullable * case.step), expected)


@pytest.mark.parametrize("u", CHAINS, ids=repr)
def test_named_columns_are_aligned_and_a_missing_one_is_named(a, t, u):
    trained, frame = prdataset(a.to_frame(), "label") * u, t.to_frame(None)
    for w in (trained, trained * classc):
        assert_same(frame[list("zxwy")] * w, frame * w)
        assert_same(+(frame.iloc[3][::-1] * w), +(frame[3:4] * w))
        for wrong in (frame.drop(columns="x"), frame.rename(columns={"x": "v"})):
            with pytest.raises(PrpyError, match="the feature 'x' is missing"):
                wrong * w
        with pytest.raises(PrpyError, match="the feature 'id' is not one of"):
            frame.assign(id=1) * w


def test_mappings_that_were_trained_apart_align_in_parallel(a):
    w = parallel([ldc(a[:, :2]), ldc(a[:, 2:])])
    assert_same(a[:, ::-1] * w, a * w)


@pytest.mark.parametrize("dtype", ["Int64", "UInt8", "Float32", "boolean", "category", object])
def test_any_column_of_numbers_is_a_feature(dtype):
    column = pd.Series([1, pd.NA, 0], dtype="Int64").astype(dtype)
    frame = pd.DataFrame({"p": column, "q": [1.5, 2, 3]})
    assert_array_equal(+prdataset(frame), [[1, 1.5], [np.nan, 2], [0, 3]])
    assert_array_equal(+prdataset(column), [[1], [np.nan], [0]])
    assert frame["p"].dtype == column.dtype


@pytest.mark.parametrize(
    "column",
    [["1", "2"], [1, "n/a"], pd.Categorical(["u", "v"]), pd.to_datetime([0, 1]), [1j, 2]],
    ids=["digits", "stray word", "categories", "dates", "complex"],
)
def test_other_columns_are_refused_by_name(column):
    frame = pd.DataFrame({"p": [1, 2], "odd": column})
    for data in (frame, frame["odd"]):
        with pytest.raises(PrpyError, match="column 'odd' is not numeric"):
            prdataset(data)


@pytest.mark.parametrize(
    ("labels", "dtype"),
    [
        (["b", None, "a"], "string"),
        (["b", None, "a"], "category"),
        (["b", None, "NA"], None),
        ([2**60 + 1, None, 2**60], "Int64"),
        ([7, None, 0], "category"),
        ([True, None, False], "boolean"),
    ],
)
def test_a_series_gives_the_labels(labels, dtype):
    frame = pd.DataFrame({"p": [1, 2, 3], "kind": pd.Series(labels, dtype=dtype)})
    for a in (prdataset(frame[["p"]], frame["kind"]), prdataset(frame, "kind")):
        assert (a.shape, a.nlab.tolist()) == ((3, 1), [2, 0, 1])
        assert repr(a.lablist.tolist()) == repr([labels[2], labels[0]])


def test_labels_in_another_order_than_the_frame_are_refused(a):
    frame = a.to_frame()
    with pytest.raises(PrpyError, match=r"labels\.loc\[frame\.index\]"):
        prdataset(frame[["w"]].sort_values("w"), frame["label"])


def test_vectors_may_be_series(a):
    column = pd.Series(a.labels, index=np.arange(60)[::-1] + 100, dtype="category")
    assert_same(a[column == "fig"], a[a.labels == "fig"])
    assert_same(a[pd.Series([3, 1], dtype="Int64")], a[[3, 1]])
    assert_array_equal(confmat(column, column), confmat(a.labels, a.labels))
    groups = np.arange(60) % 3
    assert loso(a, ldc, pd.Series(groups, dtype="category")) == loso(a, ldc, groups)
    labc = clustk(a, 5)
    assert_same(clustcerr(labc, column), clustcerr(labc, a.labels))


@given(st.lists(st.integers(0, 59), min_size=1, max_size=8))
def test_a_dataset_converts_back_with_labels_identifiers_and_groups(rows):
    a = setident(three_classes(), [f"s{row}" for row in range(60)])
    a = changelablist(addlabels(setident(a, np.arange(60) * 2, "dose"), np.arange(60) % 4, "site"))
    frame = a[rows].to_frame()
    assert frame.columns.tolist() == [*"wxyz", "label", "site", "dose"]
    assert frame["site"].tolist() == [row % 4 for row in rows]
    assert frame["dose"].tolist() == [2 * row for row in rows]
    b = prdataset(frame.iloc[:, :5], "label")
    for field in ("data", "labels", "ident", "featlab"):
        assert_array_equal(getattr(b, field), getattr(a[rows], field))


def test_targets_a_multiindex_and_a_clash_of_names():
    index = pd.MultiIndex.from_tuples([("u", 1), ("v", 2)])
    frame = pd.DataFrame({"p": [1.0, 2], "mass": [3.5, 4]}, index)
    a = prdataset(frame, "mass", labtype="targets")
    pd.testing.assert_frame_equal(a.to_frame("mass"), frame)
    soft = prdataset([1], pd.DataFrame({"x": [0.3], "y": [0.7]}), labtype="soft")
    assert soft.to_frame().columns.tolist() == [0, "label:x", "label:y"]
    with pytest.raises(PrpyError, match="two columns would be called 'p'"):
        a.to_frame("p")


def test_frame_and_dataset_leave_each_other_alone(a):
    frame = a.to_frame(None)
    b = prdataset(frame)
    frame.iloc[0, 0] = 99
    assert a.data[0, 0] == b.data[0, 0] != 99
