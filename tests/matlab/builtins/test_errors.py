import io
import re

import pytest

from prpy import matlab as ml
from prpy.matlab.builtins.run_state import run_state
from prpy.matlab.runtime.errors import MatlabError, SourceError, UnsupportedError


def located(cause):
    error = SourceError(str(cause), "folder/tool.m", 7)
    error.__cause__ = cause
    return error


def test_a_message_on_its_own_is_no_format():
    with pytest.raises(MatlabError) as raised:
        ml.error("50% of \\n")
    assert str(raised.value) == "50% of \\n"
    assert ml.error("") is None


def test_an_exception_is_thrown_and_caught():
    with pytest.raises(MatlabError) as raised:
        ml.throw(ml.MException("a:b", "n = %d", 2))
    err = ml.caught(located(raised.value))
    assert (err.identifier, ml.getReport(err), ml.lasterr()) == ("a:b", "n = 2", "n = 2")
    assert (err.stack["name"].item(), err.stack["line"].item()) == ("tool", 7)


def test_errors_of_python_are_caught():
    assert ml.caught(IndexError("out of bounds")).identifier == "MATLAB:badsubscript"


@pytest.mark.parametrize(
    "error",
    [UnsupportedError("no"), located(located(UnsupportedError("no"))), SourceError("syntax")],
    ids=["plain", "nested", "syntax"],
)
def test_a_refusal_is_never_caught(error):
    with pytest.raises(type(error)):
        ml.caught(error)


def test_warnings_follow_their_states(capsys, monkeypatch):
    monkeypatch.setattr(run_state(), "warnings", {"all": "on"})
    before = ml.warning("off", "a:b", nargout=1)
    ml.warning("a:b", "hidden", nargout=0)
    ml.warning("a:c", "shown %d", 1, nargout=0)
    assert ml.warning("query", "a:b", nargout=1).state == "off"
    ml.warning(before, nargout=0)
    ml.warning("a:b", "again", nargout=0)
    ml.warning("off", nargout=0)
    ml.warning("silent", nargout=0)
    assert capsys.readouterr() == ("", "Warning: shown 1\nWarning: again\n")
    assert ml.lastwarn() == "silent"


def test_toc_prints_only_on_its_own(capsys):
    ml.tic(nargout=0)
    assert ml.toc() >= 0
    ml.toc(nargout=0)
    assert re.fullmatch(r"Elapsed time is \d+\.\d{6} seconds.\n", capsys.readouterr().out)


def test_input_reads_lines_until_there_are_none(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("k + 1\nk + 1\nk = 5;\ndbcont\n"))
    workspace = {"k": 2}
    assert ml.input("? ", "s", workspace=workspace) == "k + 1"
    assert ml.input("? ", workspace=workspace) == 3
    ml.keyboard(workspace=workspace)
    assert workspace["k"] == 5
    with pytest.raises(UnsupportedError, match="terminal"):
        ml.input("? ", workspace=workspace)
