"""Messages in the names of the page's controls."""

import io
import re
from dataclasses import fields

import pytest

from prpy import PrpyError, gendatb, save
from prpy.workbench.app.messages import LABELS, with_controls
from prpy.workbench.app.source import Reading
from prpy.workbench.study import Study, Style, load_model, open_table


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("say dayfirst=True or dayfirst=False.", "Say “Day first” or “Month first” under “Dates”."),
        (
            "choose from 'a', 'b', as in by='a'.",
            "Choose from 'a', 'b' under “Form the classes from”.",
        ),
        ("Pass header=3 if so.", "Choose 3 under “Row with the column names” if so."),
        (r"as in sep='\t'.", "As in “Tab” under “Separator”."),
        ("use groups='none'.", "Use “Nothing: split row by row” under “Keep together”."),
        ("use groups=('a (b)', 'c').", "Use 'a (b)', 'c' under “Keep together”."),
        ("use include=['it', \"it's\"].", "Use 'it', \"it's\" under “Also use”."),
        ("use test=Keep('line', 'q').", "Use 'line', 'q' under “Or test on rows chosen by”."),
        ("use refit=True.", "Use a tick under “Refit the model on all rows”."),
        ("not trained as Svm(c=3.0): no.", "Not trained as this support vector machine: no."),
        ("the table's class 'seed=1' is small.", "The table's class 'seed=1' is small."),
    ],
)
def test_keywords_become_controls(message, expected):
    assert with_controls(message) == expected


@pytest.mark.parametrize("read", [open_table, load_model])
def test_a_file_of_the_wrong_kind_is_refused_without_code(read, tmp_path):
    save(path := tmp_path / "data.prpy", gendatb())
    for content in (b"\x89PNG", b"PAR1\x15", b"MATLAB 5.0 MAT-file", path.read_bytes()):
        with pytest.raises(PrpyError) as refusal:
            read(io.BytesIO(content))
        assert not re.search("Python|loadmat|_|--", with_controls(refusal.value.args[0]))


def test_every_choice_has_a_control():
    assert {one.name for kind in (Study, Style, Reading) for one in fields(kind)} <= LABELS.keys()
