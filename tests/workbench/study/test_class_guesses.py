"""Which column holds the classes, which cells name none, and which class is positive."""

import numpy as np
import pytest

from prpy import PrpyError
from prpy.workbench.study import *
from prpy.workbench.study.tables.selection import select
from tests.workbench.study.tables import frame, table

MEASURED = frame({"a": 60})[["x", "y"]]
VALUES = {
    "label": [0, 1],
    "Class": [1, 2, 3],
    "dose (uM)": [0, 0.1, 2.5],
    "sex": ["f", "m"],
    "sick": [0, 1],
    "box": [f"b{n}" for n in range(12)],
    "labels": [f"b{n}" for n in range(12)],
    "notes": ["ok", "blurry", ""],
    "agent": ["DMSO", "taxol"],
    "Label": ["a.tif", "b.tif"],
}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["label", "sex"], "label"),
        (["Class", "treatment"], "Class"),
        (["treatment", "cell_line", "dose (uM)", "notes"], "treatment"),
        (["Metadata_Diagnosis", "marital status", "operator"], "Metadata_Diagnosis"),
        (["dose (uM)", "sex", "dish", "notes"], "dose (uM)"),
        (["agent", "colour", "Label"], "agent"),
        (["colour", "sex", "predicted class"], "colour"),
        (["sex"], "sex"),
        (["sex", "sick"], None),
        (["box", "colour"], "colour"),
        (["labels", "treatment"], "treatment"),
        (["strain", "dose (uM)", "colour"], "strain"),
        (["treatment", "diagnosis"], None),
        (["colour", "flavour"], None),
        (["notes", "dish"], None),
    ],
)
def test_the_default_class_column(names, expected):
    for order in (names, names[::-1]):
        columns = {name: np.resize(VALUES.get(name, ["p", "q"]), 60) for name in order}
        assert default_class_column(table(MEASURED.assign(**columns))) == expected


def test_the_question_lists_the_candidates():
    content = MEASURED.assign(colour=["p", "q"] * 30, low=[0, 0, 1] * 20)
    with pytest.raises(PrpyError, match="from 'colour', 'low', as in by='colour'"):
        class_sizes(table(content), ())


@pytest.mark.parametrize(
    "blank", ["", "  ", "NA", "n/a", "N/a", "na", "n.a.", "-", "?", "NULL", "#REF!", "Unknown"]
)
def test_rows_without_a_class_are_left_out_and_counted(blank):
    content = frame({"None": 10, "b": 10, "c": 10, blank: 7}).to_csv(index=False)
    for task, sizes in ((None, [10, 10, 10]), (Task("b"), [10, 20])):
        chosen = select(table(content), Study(by="kind", task=task))
        assert np.bincount(chosen.nlab)[1:].tolist() == sizes
        assert "Left out 7 rows without a class in 'kind', first row 32." in chosen.notes


@pytest.mark.parametrize(
    "classes", [("none", "drug"), ("-", "+", "++"), ("WT", "het", "null"), ("Na", "K", "Ca")]
)
def test_classes_that_only_look_empty(classes):
    assert set(class_sizes(table(frame(dict.fromkeys(classes, 5))), ["kind"])) == set(classes)


def test_a_filter_makes_any_value_a_class():
    found = table(frame({"a": 5, "b": 5, "unknown": 5}))
    assert list(class_sizes(found, ["kind"], [Keep("kind", ["a", "unknown"])])) == ["a", "unknown"]


@pytest.mark.parametrize(
    ("control", "other"),
    [
        *((name, "X") for name in ("Control", "ctl", "CTRL", "vehicle", "0.1% DMSO", "untreated")),
        *[("WT", "KO"), ("wild-type", "mutant"), ("healthy", "benign"), ("benign", "malignant")],
        *[("0", "0.5"), ("0 uM", "10 uM"), ("dose0", "dose10"), ("-1", "1"), ("no", "yes")],
        *[
            ("N", "Y"),
            ("N/A", "x"),
            ("B", "M"),
            ("False", "True"),
            ("siCtrl", "siTP53"),
            ("CD4-", "CD4+"),
        ],
        *[("non-responder", "responder"), ("WT_vehicle", "WT_drug"), ("control", "NO")],
        *[("negative control", "positive control"), ("None", "aspirin"), ("ctrl1", "drug1")],
    ],
)
def test_beside_a_control_the_other_class_is_positive(control, other):
    assert default_positive([control, other]) == default_positive([other, control]) == other


def test_otherwise_the_first_class_is_positive():
    assert default_positive(["F", "M"]) == "F"
    assert default_positive(["control", "the rest"]) == "control"
