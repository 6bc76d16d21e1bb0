"""Classes that differ only in spelling are a question."""

import pytest

from prpy import PrpyError
from prpy.workbench.study import *
from prpy.workbench.study.tables.selection import select
from tests.workbench.study.tables import frame, table

CONTENT = frame({"Ctl": 10, "ctl": 20, "drug": 30}, line=["MCF7"] * 40 + ["mcf7."] * 20)
STUDY = Study(by="kind")


def test_the_question_names_both_answers():
    assert misspellings(table(CONTENT), STUDY) == {"kind": [("ctl", "Ctl")]}
    with pytest.raises(SpellingError, match=r"'ctl', 'Ctl'.*spellings='merge'.*spellings='keep'"):
        select(table(CONTENT), STUDY)
    with pytest.raises(PrpyError, match="spellings must be"):
        table(CONTENT, spellings="yes")


def test_merging_holds_for_every_category():
    merged = table(CONTENT, spellings="merge")
    assert select(merged, STUDY).classes == ("ctl", "drug")
    assert filter_choices(merged, "line") == {"MCF7": 60}
    assert merged.options == {"spellings": "merge"} and "merged 'Ctl' into 'ctl'" in merged.notes[0]


def test_keeping():
    assert select(table(CONTENT, spellings="keep"), STUDY).classes == ("Ctl", "ctl", "drug")
