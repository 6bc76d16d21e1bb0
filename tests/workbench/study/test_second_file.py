"""A second file as the test set."""

import io

import numpy as np
import pytest

from prpy import PrpyError
from prpy.workbench.study import *
from prpy.workbench.study.tables.selection import select
from tests.workbench.study.tables import frame, table

FIRST, SECOND = frame(id=np.arange(100)), frame({"a": 20, "b": 20}, seed=1, id=np.arange(40))
STUDY = Study(by="kind")


def both(first, second, **options):
    return table(first, test=io.BytesIO(second.to_csv(index=False).encode()), **options)


@pytest.mark.parametrize("ident", [None, "id"])
def test_columns_go_by_name_and_each_file_counts_its_own_rows(ident):
    second = SECOND.iloc[:, ::-1].rename(columns={"x": "X"}).assign(more=1)
    found = both(FIRST, second, ident=ident, test_name="week 2.csv")
    assert found.frame.index.tolist() == [*range(2, 102), *range(2, 42)]
    assert found.text(found.test_column).tolist() == ["training"] * 100 + ["test"] * 40
    np.testing.assert_array_equal(found.numbers("x"), [*FIRST["x"], *SECOND["x"]])
    assert (found.features, found.categories, found.ident) == (("x", "y", "z"), ("kind",), "id")
    assert found.notes == ("Ignored, since only the test file has them: 'more'.",)
    assert found.options["test"] == "week 2.csv"


def test_the_first_file_decides_what_is_a_number():
    first = FIRST.assign(
        kind=["1.10", "a"] * 50, set=["p", "q"] * 50, code=["1", "a", "b", "c"] * 25
    )
    second = SECOND.assign(kind="1.10", x=["n.d.", *SECOND["x"][1:]], code=1)
    found = both(first, second)
    assert class_sizes(found, ["kind"]) == {"1.10": 90, "a": 50}
    assert filter_choices(found, "code")["1"] == 65 and found.test_column == "data set"
    assert np.isnan(found.numbers("x")).sum() == 1 and "In the test file, 'x'" in found.notes[0]


def test_a_test_row_that_copies_a_training_row_is_left_out():
    second = SECOND.copy()
    second.iloc[:5, :3] = FIRST.iloc[:5, :3]
    assert select(both(FIRST, second), STUDY).rows.tolist() == [*range(100), *range(105, 140)]


def test_another_table_is_refused():
    with pytest.raises(PrpyError, match="the test file has none of the columns"):
        both(FIRST, SECOND.add_prefix("other "))
