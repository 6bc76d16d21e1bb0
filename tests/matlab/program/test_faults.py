"""Bad input names the .m file and the line."""

import signal

import pytest

from prpy import PrpyError, matlab
from prpy.matlab.runtime.errors import SourceError
from prpy.workbench.cli import main
from tests.matlab.program.files import giving

FAULTS = {
    "syntax": ("y = (2 + ;", r"syntax error in `y = \(2 \+ ;`"),
    "open block": ("if x", "syntax error"),
    "function": ("nowhere(1)", "nowhere is missing.*--path"),
    "file": ("load nowhere", "no file nowhere"),
    "script": ("run nowhere", "no script nowhere"),
    "folder": ("cd nowhere", "cannot change to the folder"),
    "index": ("y = x(5);", "index 5 exceeds"),
    "index in a helper": ("y = one; y(5)", "index 5 exceeds"),
    "outputs": ("[a, b] = one;", "one is asked for 2 of its outputs"),
    "outputs of a handle": ("f = @one; [a, b] = f();", "one cannot give 2 outputs"),
    "no output of a handle": ("f = @none; y = f();", "none is asked for an output"),
    "no output of feval": ("y = feval('none');", "none is asked for an output"),
    "outputs of a lambda": ("f = @(x) x; [a, b] = f(1);", "an anonymous function cannot"),
    "increment": ("x += 1;", "write `x = x"),
    "no-break space": ("y\xa0= 1;", "no-break space"),
    "sizes": ("x + [1 2 3]", "1 x 2 and 1 x 3"),
    "no value": ("if x(1) > 1, y = 1; end, z = y + 1;", "no value"),
    "memory": ("zeros(1e7, 1e7);", "memory"),
    "shell": ("!ls", "a shell command"),
    "system": ("system('ls');", "runs no other programs"),
    "download": ("urlread('');", "downloads nothing"),
    "MEX": ("fast(1)", "fast.mexa64 is compiled"),
    "eval": ("eval('y = (')", "syntax error"),
    "brackets": ("y = " + "(" * 3000 + "1" + ")" * 3000, "more than 100 levels"),
    "operators": ("y = x" + " + x" * 1000, "more than 100 levels"),
    "blocks": ("if x, " * 500 + "end, " * 500, "more than 50 blocks"),
    "loops": ("for i = 1, " * 21 + "end, " * 21, "more than 18 loops"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_has_its_line(write, fault):
    code, message = FAULTS[fault]
    write({"s.m": f"x = [1 2];\n\n{code}\n", "one.m": giving("one", 1)})
    write({"fast.m": "% help", "fast.mexa64": "", "none.m": "function none"})
    with pytest.raises(SourceError, match=rf"^s\.m, line 3: .*{message}"):
        matlab.run("s.m")


def test_the_command_gives_the_calls_and_the_scripts_own_words(write):
    write({"s.m": "\nf(1)", "t/f.m": "function f(x)\ng(x)\nfunction g(x)\nerror('width=3')"})
    with pytest.raises(SystemExit) as stop:
        main(["run", "s.m", "--path", "t"])
    assert stop.value.code.replace("\\", "/").splitlines() == [
        "prpy run: t/f.m, line 4: width=3",
        "  called from t/f.m, line 2",
        "  called from s.m, line 2",
    ]


def test_endless_recursion_gives_a_short_message(write):
    write({"s.m": "f", "f.m": "function f\ng", "g.m": "function g\nf"})
    with pytest.raises(SourceError, match="nested too deeply") as caught:
        matlab.run("s.m")
    assert len(str(caught.value).splitlines()) < 15


def test_all_gaps_are_listed_before_anything_runs(write, capsys):
    write({"s.m": "disp started\nf\nif rand > 2, third, end\nfirst", "f.m": "function f\nsecond"})
    with pytest.raises(SourceError) as caught:
        matlab.run("s.m")
    places = [line.partition(":")[0] for line in str(caught.value).splitlines()]
    assert places[:2] + places[3:] == ["s.m, line 4", "f.m, line 2", "s.m, line 3"]
    assert not capsys.readouterr().out


def test_a_broken_file_stops_a_run_only_when_it_is_called(write, capsys):
    write({"broken.m": "function broken\n\nx = (;"})
    write({f"s{n}.m": f"x = {n};\ntry, if x, broken, end, end" for n in (0, 1)})
    assert matlab.run("s0.m") == {"x": 0}
    assert "broken.m, line 3: syntax error" in capsys.readouterr().err
    with pytest.raises(SourceError, match=r"^broken\.m, line 3: .*\n  called from s1\.m, line 2"):
        matlab.run("s1.m")


def test_ctrl_c_passes_through_catch(write, monkeypatch):
    write({"s.m": "try, pause, catch, end"})
    monkeypatch.setattr(matlab, "pause", lambda: signal.default_int_handler(signal.SIGINT, None))
    with pytest.raises(SystemExit) as stop:
        main(["run", "s.m"])
    assert stop.value.code == 130


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.m"], "there is no file"),
        (["notes.txt"], "is not a .m file"),
        (["s.m", ["nowhere"]], "there is no folder"),
        (["."], "is a folder"),
        ([3], "name of a file"),
        (["binary.m"], "not a text file"),
    ],
)
def test_what_cannot_be_run(write, arguments, message):
    write({"s.m": "", "notes.txt": "", "binary.m": b"\0\1"})
    with pytest.raises(PrpyError, match=message):
        matlab.run(*arguments)
