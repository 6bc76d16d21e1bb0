"""What a table offers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import PrpyError
from prpy.workbench.study import *
from prpy.workbench.study.tables.choices import class_of_rows
from tests.workbench.study.tables import frame, table


@pytest.fixture(scope="module")
def cells():
    return example_table("cells")


def test_the_cell_table_has_the_usual_structure(cells):
    assert cells.frame.shape == (1200, 59) and len(cells.default_features) == 54
    assert (cells.ident, cells.images) == ("cell_id", ("image_name",))
    assert cells.groupings == ("dish", "image_name")
    assert cells.feature_groups["Redox"] == ("Redox: ratio", "Redox: FLIRR")
    assert class_columns(cells) == ("cell_line", "treatment", "dish")
    assert default_class_column(cells) == "treatment"


@pytest.mark.parametrize(("name", "sizes"), [("iris", [50] * 3), ("breast cancer", [357, 212])])
def test_examples_from_scikit_learn(name, sizes):
    found = example_table(name)
    assert list(class_sizes(found, [default_class_column(found)]).values()) == sizes
    assert found.default_features == found.features


def test_empty_columns_and_repeated_identifiers():
    text = "cell_id,x,void,kind\n" + "".join(f"c{i},{i % 7}.5,,a\n" for i in range(30))
    text += "c3,3.5,,a\nc4,99,,b\n"
    guessed, named = table(text), table(text, ident="cell_id")
    assert "void" not in guessed.frame and "1 empty column: 'void'" in guessed.notes[0]
    assert (len(guessed.frame), len(named.frame)) == (31, 30)
    assert (guessed.groupings, named.groupings) == (("cell_id",), ())
    assert "Dropped 1 row" in guessed.notes[1] and "Kept 1 row" in guessed.notes[2]
    assert "Dropped 2 rows with a repeated 'cell_id', first row 32" in named.notes[1]


@pytest.mark.parametrize(("sep", "mark"), [(",", "."), (";", ",")])
def test_one_percent_of_words_among_numbers_is_missing(sep, mark):
    content = frame({"a": 100, "b": 100}).astype(str).map(lambda cell: cell.replace(".", mark))
    content.loc[[3, 9], "x"] = content.loc[[3, 9, 10], "y"] = "#DIV/0!"
    found = table(content.to_csv(index=False, sep=sep))
    assert (found.features, found.categories) == (("x", "z"), ("y", "kind"))
    expected = frame({"a": 100, "b": 100})["x"].mask(lambda x: x.index.isin([3, 9]))
    np.testing.assert_array_equal(found.numbers("x"), expected)
    assert "'#DIV/0!' in row 5" in found.notes[0] and "over 1%" in found.notes[1]


def test_numbers_that_are_no_measurements():
    more = {"dish": np.arange(100) % 4, "grade": np.arange(100) % 3, "n": np.arange(100)}
    found = table(frame(**more))
    assert found.features == ("x", "y", "z", "grade") and found.countable == ("grade",)
    assert found.groupings == ("dish",) and "seem to be names: 'dish'" in found.notes[0]
    assert "numbers the rows: 'n'" in found.notes[1]
    assert "cells per well" in table(frame(**{"cells per well": more["grade"]})).features
    assert "grade" in table(frame(**more), categories="grade").categories
    assert chosen_features(found, Study(by="grade")) == ("x", "y", "z")


def test_a_name_identifies_the_rows_rather_than_a_number():
    assert table(frame(id=np.arange(100), cell_id=[f"c{n}" for n in range(100)])).ident == "cell_id"


def test_a_missing_category_has_a_name():
    with pytest.raises(PrpyError, match=r"only one class.*keep 'N/A' by name"):
        class_sizes(table("x,kind\n1.5,a\n2,\n3,a\n"), ["kind"])
    three = table("x,kind\n1.5,a\n2,\n3,b\n4,NA\n")
    assert class_sizes(three, ["kind"]) == {"a": 1, "b": 1}
    assert class_sizes(three, ["kind"], [Keep("kind", ("a", "N/A"))]) == {"a": 1, "N/A": 2}


def test_features_by_group(cells):
    study = Study(features=["Shape", "redox: ratio"], without="Shape: area")
    assert chosen_features(cells, study) == (*cells.feature_groups["Shape"][1:], "Redox: ratio")
    mixed = table(frame(**dict.fromkeys(["p: 1", "p: 2", "q: 1", "q: 2"], 0.5)))
    assert mixed.default_features == ("p: 1", "p: 2", "q: 1", "q: 2")
    assert chosen_features(mixed, Study(features="Other")) == ("x", "y", "z")


def test_filters_narrow_each_other_but_not_themselves(cells):
    filters = [Keep("cell_line", "MCF7"), Drop("treatment", ["2DG", "Cyanide"])]
    assert list(filter_choices(cells, "dish", filters)) == [f"dish {n}" for n in range(1, 5)]
    assert list(filter_choices(cells, "cell_line", filters)) == ["MCF7", "Panc1"]
    assert class_columns(cells, filters) == ("dish",)


def test_conditions_join_by_and_and_cut_at_the_mean():
    content = frame()
    mean = content["x"][content["kind"] == "a"].mean()
    found = passing(
        table(content), [Condition("x", ">"), Condition("y", "<=", 0), Keep("kind", "a")]
    )
    assert found.tolist() == content.eval(f"x > {mean} and y <= 0 and kind == 'a'").tolist()


def test_tasks_in_their_order():
    assert ["".join(task.classes) for task in tasks("abc")] == [
        "a",
        "b",
        "c",
        "ab",
        "ac",
        "bc",
        "abc",
    ]
    assert tasks("ab") == [Task(("a", "b"))]
    assert len(tasks("abcdefghij")) == 2**10 - 1
    assert len(tasks("abcdefghijkl")) == 12 + 66 + 1
    assert task_classes(Task("the rest"), ["a", "b", "the rest"]) == (
        "the rest",
        "the rest (pooled)",
    )


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.sampled_from(["a", "a_a", "a_", "_a", "a'_'a"])] * 2), min_size=2))
def test_different_combinations_never_share_a_name(pairs):
    found = table("x,p,q\n" + "".join(f"0.5,{p},{q}\n" for p, q in pairs))
    names = class_of_rows(found, ["p", "q"], np.ones(len(pairs), bool))
    assert len(set(names)) == len(set(pairs)) == len(set(zip(names, pairs, strict=True)))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Forest(trees=0), "trees must be a whole number"),
        (lambda: Forest(depth="deep"), "depth must be"),
        (lambda: Svm(gamma=-1), "gamma must be"),
        (lambda: Logistic(penalty="l1"), "lbfgs has no penalty 'l1'"),
        (lambda: Study(train_share=70), "training share"),
        (lambda: Study(classifier=Forest), r"Forest\(\)"),
        (lambda: Study(filters="x > 1"), "Keep, Drop or Condition"),
        (lambda: Study(task="a"), "a Task"),
        (lambda: Study(tune="shares", balanced=True), "a second time"),
        (lambda: Condition("x", "<"), "operator"),
        (lambda: Style(axis_size=0), "font size"),
        (lambda: example_table("wine"), "'iris'"),
        (lambda: table("x,y\n1,2\n", separator=";"), "no option 'separator'"),
    ],
)
def test_wrong_descriptions(make, message):
    with pytest.raises(PrpyError, match=message):
        make()
