import pytest
from hypothesis import given
from hypothesis import strategies as st

from prpy.workbench.label.class_names import (
    Ambiguous,
    class_of,
    classes_of_answers,
    classes_of_labels,
)


def meant(cells, known):
    cells = cells.split("|")
    found = classes_of_answers(cells, set(known.split("|")), set(cells))
    return "|".join(found[cell] for cell in cells)


@pytest.mark.parametrize(
    ("cells", "known"),
    [
        ("1.10", "1.1"),
        ("1.10|1.1|2.1", "1.1|1.10|2.1|2.10"),
        ("007", "7"),
        ("007|7", "007"),
        ("1e3", "1000"),
        ("1.0", "1|2"),
        ("1.0|2.0|1", "1|2"),
        ("Aa|AA", "aa"),
        ("2-1", "1-2"),
        ("1.1.10", "1.1"),
        ("05/03/2024", "03/05/2024"),
        ("2024-05-03", "2024-03-05"),
        ("1:10", "1:100"),
        ("12345678901234568", "12345678901234567"),
        ("[Ca]", "[Ca]"),
    ],
)
def test_an_answer_is_kept_as_typed(cells, known):
    assert meant(cells, known) == cells


@pytest.mark.parametrize(
    ("saved", "typed"),
    [
        ("7", "007"),
        ("1.1", "1.10"),
        ("1,1", "1.10"),
        ("1,10", "1.10"),
        ("1,5", "1.5"),
        ("1|2", "1.0|2.0"),
        ("1.0|2.0", "1|2"),
        ("1.00E+03", "1e3"),
        ("40000000000", "4E10"),
        ("1.23456789012346E+016", "12345678901234567"),
        ("50.00%", "50%"),
        ("0.5", "50%"),
        ("1", "+1"),
        ("TRUE", "true"),
        ("03/04/2027", "3/4"),
        ("2027-03-04", "3/4"),
        ("2-Jan", "1-2"),
        ("01. Feb", "1.2"),
        ("2-Sep", "SEPT2"),
        ("3/5/2024", "2024-03-05"),
        ("3/5/24", "03/05/2024"),
        ("01:02:00 AM", "1:2"),
        ("Drug|DRUG", "drug|drug"),
    ],
)
def test_a_rewritten_answer_makes_no_new_class(saved, typed):
    assert meant(saved, typed + "|other") == typed


@pytest.mark.parametrize(
    ("cells", "known", "message"),
    [
        ("1.1", "1.1|1.10", r"spreadsheet made of '1\.10'.*\[1\.1\] or \[1\.10\]"),
        ("1.1|[1.10]", "other", "spreadsheet made of"),
        ("7", "07|007", "made of '007', '07'"),
        ("2-Jan", "1-2|2-1", "made of"),
        ("wt", "WT", "letter case"),
        ("mCherry", "mcherry", "letter case"),
    ],
)
def test_an_ambiguous_answer_is_refused(cells, known, message):
    with pytest.raises(Ambiguous, match=message):
        meant(cells, known)


NAMES = st.text("017.,-/:eEaA", min_size=1, max_size=5)


@given(st.sets(NAMES, min_size=1), st.sets(NAMES))
def test_brackets_always_give_the_name_between_them(names, known):
    cells = {f"[{name}]": name for name in names}
    assert classes_of_answers(list(cells), known, set(cells)) == cells


@given(st.sets(NAMES, min_size=1))
def test_known_names_that_all_come_back_are_kept(names):
    assert classes_of_answers(list(names), names, names) == {name: name for name in names}


def test_no_spreadsheet_is_suspected_at_the_terminal():
    assert [class_of(name, {"007", "1.10"}) for name in ("7", "1.1")] == ["7", "1.1"]
    assert class_of("1", {"1.0", "2.0"}) == "1.0"


def test_the_labels_of_a_table():
    cells = ["1.1", "1.10", "007", "7", "1e3", "1000", "2.0", "Aa", "aa", "[0,5]", "ctl", "ctl"]
    assert classes_of_labels([*cells, "Ctl"]) == {cell: cell for cell in cells} | {"Ctl": "ctl"}
    for one, other in [("1", "1.0"), ("b", "B")]:
        with pytest.raises(Ambiguous):
            classes_of_labels([one, other])
        assert set(classes_of_labels([one, other, f"[{other}]"]).values()) == {one, other}
