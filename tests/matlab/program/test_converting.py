import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import prpy
from prpy import PrpyError, matlab
from prpy.matlab.program import converting
from prpy.matlab.runtime import session
from prpy.workbench.cli import main
from tests.matlab.program.files import giving, prtools_in

THESIS = {
    "thesis/my script.m": """addpath(genpath('tools'), '../near');
settings
load numbers.txt
names = {'by_name', 'more_settings'};
run(names{2})
far = load('far.txt');
if rank(1) > 9, broken, end
fprintf('%d ', random, ping(3), deep, feval(names{1}), eval('near'), rank, numbers, far)
""",
    "thesis/settings.m": "rank = 1;",
    "thesis/more_settings.m": "rank(2) = 2;",
    "thesis/random.m": giving("random", 4),
    "thesis/ping.m": "function y = ping(n)\ny = 0;\nif n, y = pong(n); end",
    "thesis/pong.m": "function y = pong(n)\ny = 2 + ping(n - 1);",
    "thesis/broken.m": "function broken\n(",
    "thesis/numbers.txt": "7 8\n",
    "thesis/tools/sub/deep.m": giving("deep", "beside + hidden"),
    "thesis/tools/sub/beside.m": giving("beside", 10),
    "thesis/tools/sub/private/hidden.m": giving("hidden", 20),
    "near/near.m": giving("near", 50),
    "lib/by_name.m": giving("by_name", 40),
    "lib/unused.m": giving("unused", 0),
    "lib/far.txt": "9\n",
}


def files_in(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return sorted(one.relative_to(folder).as_posix() for one in files)


def test_a_converted_folder_runs_without_its_source(write, capsys):
    write(THESIS)
    matlab.run("thesis/my script.m", ["lib"])
    assert (printed := capsys.readouterr().out) == "4 6 30 40 50 1 2 7 8 9 "
    matlab.convert("thesis", "out", ["lib"])
    assert not {"lib/unused.py", "random.py"} & {*files_in("out")}
    for folder in ("thesis", "near", "lib"):
        shutil.rmtree(folder)
    environment = os.environ | {"PYTHONPATH": str(Path(prpy.__file__).parents[1])}
    command = [sys.executable, "out/my_script.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.stdout, done.stderr) == (printed, "")


def test_one_file_takes_along_only_what_it_needs(write):
    write(
        {"s.m": "x = f('other'); load used", "f.m": giving("f", 1), "other.m": "", "used.mat": "?"}
    )
    write({"unused.mat": "?"})
    matlab.convert("s.m", "out")
    assert files_in("out") == ["f.py", "s.py", "used.mat"]


def test_the_report_starts_with_the_commonest_cause(write, capsys):
    write({"t/a.m": "rare", "t/b.m": "common", "t/c.m": "\ncommon", "t/d.m": "x = (", "t/e.m": "a"})
    write({"t/good.m": "x = 1;\nsave('ran.mat')", "t/@thing/thing.m": ""} | prtools_in("t/pr"))
    main(["convert", "t", "--output", "out"])
    report = capsys.readouterr().out
    assert report.startswith("Converted 1 of 7 files")
    causes = report.partition("first:\n")[2].splitlines()
    assert causes[0].startswith("  2 files: the function common is missing")
    assert causes[1:3] == ["    b.m, line 1", "    c.m, line 2"]
    for part in ["good.m", "syntax error.\n    d.m, line 1", "needs a.m.\n    e.m", "classes and"]:
        assert part in report
    assert "75% of 8 lines" in report
    assert "pr is PRTools itself" in report
    assert files_in("out") == ["a.py", "b.py", "c.py", "e.py", "good.py"]
    assert not list(Path().rglob("ran.mat"))


def test_a_function_without_arguments_runs_as_a_script(write, capsys):
    write({"main.m": "function main\nfprintf('%d', f)\n" + giving("f", 3)})
    matlab.run("main.m")
    matlab.convert("main.m", "out")
    runpy.run_path("out/main.py", run_name="__main__")
    assert capsys.readouterr().out == "33"


def test_no_file_is_replaced(write):
    write({"t/a.m": "x = 1;", "t/b.m": "x = 2;", "out/b.py": "mine"})
    with pytest.raises(PrpyError, match=r"already has 'b\.py'"):
        matlab.convert("t", "out")
    assert (files_in("out"), Path("out/b.py").read_text()) == (["b.py"], "mine")


def test_the_output_may_be_in_the_source(write):
    write({"t/a b.m": "x = 1;", "t/a_b.m": "x = 2;", "t/data.csv": "1"})
    for output in ("t/py", "t/py", "t"):
        matlab.convert("t", output)
    assert files_in("t/py") == ["a_b.py", "a_b_.py", "data.csv"]
    assert runpy.run_path("t/a_b.py")["x"] == 2


def test_data_past_the_limit_is_named_and_left(write, monkeypatch):
    write({"t/s.m": "load named.txt", "t/named.txt": "1" * 6, "t/a.txt": "1" * 5, "t/b.txt": "1"})
    monkeypatch.setattr(converting, "MAX_DATA", 10)
    write({"t/far.m": "load ../far.txt", "far.txt": "1"})
    report = str(matlab.convert("t", "out"))
    assert "Too large to copy: 'a.txt'" in report and "outside the folder: '../far.txt'" in report
    assert files_in("out") == ["b.txt", "far.py", "named.txt", "s.py"]


def test_text_stays_text(write):
    comments = "% coding: utf-7 +AAo-y=1\n% \x0cy=2\u2028y=3\x85y=4 \\\n"
    write({"s.m": comments + "x = '\"\"\"\\n{a}''\\'; % \\\nz = 'é+AAo-';"})
    matlab.convert("s.m", "out")
    final = {name: value for name, value in runpy.run_path("out/s.py").items() if name in "xyz"}
    assert final == matlab.run("s.m") == {"x": '"""\\n{a}\'\\', "z": "é+AAo-"}


def test_a_converted_script_lists_and_writes_in_its_own_folder(write, monkeypatch):
    write({"t/s.m": "n = count;", "t/a.txt": "", "t/b.txt": ""})
    write({"t/count.m": "function n = count\nn = numel(dir('*.txt')); save n n"})
    matlab.convert("t", "out")
    own = session.Session(None, [], ".py")
    monkeypatch.setattr(session, "_python_session", lambda: own)
    monkeypatch.syspath_prepend((start := Path.cwd()) / "out")
    assert runpy.run_path(str(start / "out/s.py"), run_name="__main__")["n"] == 2
    assert list(start.rglob("n.mat")) == [start / "out/n.mat"]


def test_the_report_gives_details_and_the_folder_to_add(write):
    write({"t/s.m": "f\nif rand, g, end", "t/my lib/f.m": "function f", "t/bad.m": "y=(2+;"})
    report = str(matlab.convert("t", "out")).replace("\\", "/")
    for part in ["--path 't/my lib'", "line 2 (if a run comes there)", "line 1: in `y=(2+;`"]:
        assert part in report
