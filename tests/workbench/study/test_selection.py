"""Which columns are features, and what empty cells cost."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import PrpyError
from prpy.workbench.study import *
from prpy.workbench.study.tables.missing import sparse_columns
from prpy.workbench.study.tables.selection import select
from tests.workbench.study.tables import frame, table

CONTENT, RNG = frame({"a": 180, "b": 20}), np.random.default_rng(0)
ROWS, XYZ = np.arange(200), ("x", "y", "z")


def gappy(is_blank):
    return np.where(is_blank, np.nan, np.random.default_rng(is_blank.sum()).normal(size=200))


def chosen(content, **choices):
    return select(table(content), Study(by="kind", **choices))


@pytest.mark.parametrize("is_blank", [ROWS % 20 > 0, ROWS > 185], ids=["all rows", "one class"])
def test_a_sparse_column_goes_unless_it_is_named(is_blank):
    content = CONTENT.assign(q=gappy(is_blank)).sample(frac=1, random_state=0)
    content.loc[199, "q"] = 1
    found = chosen(content)
    assert (found.features, len(found.rows)) == (XYZ, 200) and "200 rows: 'q'" in found.notes[0]
    assert len(chosen(content, include="q").rows) == content["q"].count()


def test_many_partly_empty_columns_together():
    more = {f"q{n}": gappy(RNG.random(200) < 0.12) for n in range(20)}
    found = chosen(CONTENT.assign(**more))
    assert found.features[:3] == XYZ and len(found.rows) >= 160


def test_failed_rows_cost_no_columns():
    more = {f"q{n}": gappy(ROWS % 4 == 0) + n for n in range(20)}
    found = chosen(CONTENT.assign(**more))
    assert (len(found.features), found.missing) == (23, 50)


def test_a_column_that_the_test_file_lacks():
    second = frame({"a": 5, "b": 5}, seed=1).drop(columns="y").to_csv(index=False)
    found = select(table(CONTENT, test=io.BytesIO(second.encode())), Study(by="kind"))
    assert (found.features, len(found.rows)) == (("x", "z"), 210)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 2**31), st.lists(st.floats(0, 1), max_size=12))
def test_with_one_full_column_half_of_each_class_stays(seed, shares):
    rng = np.random.default_rng(seed)
    is_blank, classes = rng.random((60, len(shares) + 1)) < [0, *shares], rng.integers(3, size=60)
    is_sparse = sparse_columns(is_blank, np.zeros(is_blank.shape[1], bool), [classes])
    stays = ~is_blank[:, ~is_sparse].any(axis=1)
    assert not is_sparse[0] and all(stays[classes == one].mean() >= 0.5 for one in set(classes))


def test_text_is_named_when_unused_and_can_be_chosen():
    content = CONTENT.assign(smoker=["yes", "no", "", "no"] * 50)
    assert "hold text or categories: 'smoker'" in chosen(content).notes[0]
    found = chosen(content, include="smoker")
    assert (found.features, len(found.rows), found.notes) == ((*XYZ, "smoker"), 200, ())
    with pytest.raises(PrpyError, match="'remark' has 300 different values"):
        chosen(frame({"a": 150, "b": 150}, remark=[f"r{n}" for n in range(300)]), include="remark")


def test_a_named_measurement_with_many_words_is_numbers():
    cells = np.where(ROWS % 10, CONTENT["y"].astype(str), "n.d.")
    found = table(CONTENT.assign(y=cells).to_csv(index=False))
    assert "y" not in found.features and found.is_numeric("y")
    np.testing.assert_array_equal(found.numbers("y"), CONTENT["y"].where(ROWS % 10 > 0))


@pytest.mark.parametrize(
    "names",
    [
        ["N:C ratio"],
        ["N:C ratio", "N: C area", "NADH:FAD ratio", "NADH:NAD ratio", "A:B"],
        ["MDVP:Fo", "MDVP:Fhi", "MDVP:Flo", "MDVP:RAP"],
    ],
)
def test_a_colon_in_a_name_pushes_nothing_out(names):
    assert chosen(CONTENT.assign(**dict.fromkeys(names, CONTENT["x"]))).features == (*XYZ, *names)


def test_counts_of_sites_are_no_groups():
    counts = RNG.poisson(3, 200)
    more = {"binding sites": counts, "n wells": counts, "site": ROWS % 4, "Metadata_Zoom": counts}
    content = CONTENT.assign(**more)
    assert table(content).features == (*XYZ, "binding sites", "n wells")
    assert "site" in chosen(content, include="site").features
