"""What Windows does differently, played on any system."""

import builtins
import errno
import ntpath
import os
import sys
from pathlib import Path

import numpy as np
import pytest

from prpy import *
from prpy.workbench.cli import main
from prpy.workbench.options import quoted, with_flags


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = np.random.default_rng(0).normal(size=(30, 2)).round(2)
    Path("t.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in rows))


def denied(*_, **__):
    raise PermissionError(errno.EACCES, "Permission denied")


def test_answers_on_another_drive(monkeypatch, capsys):
    command = ["label", "t.csv", "--questions", "q.csv", "--budget", "4", "--rounds", "1"]
    main(command)
    head, *lines = Path("q.csv").read_text().splitlines()
    Path("stick").mkdir()
    filled = [line.replace(",,", ",fig,", 1) for line in lines]
    Path("stick/a.csv").write_text("\n".join([head, *filled]))

    def relpath(path, start, usual=os.path.relpath):
        if "stick" in os.fspath(path):
            return ntpath.relpath("E:\\a.csv", "C:\\data")
        return usual(path, start)

    monkeypatch.setattr(os.path, "relpath", relpath)
    main([*command, "--answers", "stick/a.csv"])
    assert "Read 4 new answers" in capsys.readouterr().out
    Path("stick/a.csv").write_text("\n".join([head, filled[0].replace("fig", "pear"), *filled[1:]]))
    main(command)  # the journal finds the file again
    assert "Read 1 new answer" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("value", "windows", "posix"),
    [
        ("dish", "dish", "dish"),
        ("dish no", '"dish no"', "'dish no'"),
        ("R&D", '"R&D"', "'R&D'"),
        ("a,b", '"a,b"', "a,b"),
        ("it's", '"it\'s"', "'it'\"'\"'s'"),
        ('5"\\', '"5\\"\\\\"', "'5\"\\'"),
    ],
)
def test_hints_are_quoted_for_the_shell(monkeypatch, value, windows, posix):
    for platform, expected, sep in ("win32", windows, '";"'), ("linux", posix, "';'"):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            found = quoted(value), with_flags("as in sep=';'")
        assert found == (expected, f"as in --sep {sep}")


def test_a_tilde_is_expanded_where_the_shell_leaves_it(monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    main(["label", "~/t.csv", "--questions", "~/q.csv", "--budget", "2"])
    assert Path("q.csv").exists()


@pytest.mark.parametrize("write", [save, lambda path, x: savemat(path, {"x": x})])
def test_writing_a_file_that_is_open(monkeypatch, write):
    before = Path("t.csv").read_bytes()
    monkeypatch.setattr(os, "replace", denied)
    with pytest.raises(PrpyError, match=r"t\.csv: another program, such as Excel.*Close it"):
        write("t.csv", 1)
    assert os.listdir() == ["t.csv"] and Path("t.csv").read_bytes() == before


@pytest.mark.parametrize("read", [load, loadmat, read_table, prarff])
@pytest.mark.parametrize(("allowed", "advice"), [(True, "Close it"), (False, "permissions")])
def test_reading_a_file_that_is_open_or_forbidden(monkeypatch, read, allowed, advice):
    with pytest.raises(PrpyError):  # this imports what the reader needs
        read("missing.csv")
    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", denied)
        patch.setattr(Path, "open", denied)
        patch.setattr(os, "access", lambda *_: allowed)
        with pytest.raises(PrpyError, match=advice):
            read("t.csv")


@pytest.mark.parametrize("locked", ["r", "a"])
def test_a_journal_that_is_open(monkeypatch, locked):
    main(["label", "t.csv", "--questions", "q.csv", "--budget", "2"])

    def opener(path, mode="r", *arguments, usual=Path.open, **options):
        if path.suffix == ".jsonl" and locked in mode:
            denied()
        return usual(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", opener)
    with pytest.raises(SystemExit, match=r"jsonl: another program"):
        main(["label", "t.csv", "--questions", "q.csv", "--budget", "3"])
