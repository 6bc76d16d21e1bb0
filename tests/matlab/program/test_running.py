import contextvars
import os
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from matplotlib import pyplot

from prpy import *
from prpy import matlab
from prpy.matlab.program.running import running
from prpy.matlab.runtime.errors import SourceError
from prpy.workbench.cli import main
from tests.matlab.program.files import giving, prtools_in

SHIFT = """function w = shiftm(varargin)
argin = setdefaults(varargin, [], 1);
if mapping_task(argin, 'definition')
  w = define_mapping(argin, 'fixed', 'Shift');
else
  w = setdata(argin{1}, +argin{1} + argin{2} * feval('unit'));
end
"""


def test_private_comes_before_the_current_folder_and_that_before_the_path(write):
    write({"a/s.m": "x = [f g h mean(0) inner];", "a/private/f.m": giving("f", 1)})
    write({f"a/{name}.m": giving(name, 2) for name in "fg"})
    write({f"b/{name}.m": giving(name, 3) for name in ["f", "g", "h", "mean"]})
    write({"b/inner.m": giving("inner", "10 * f + g"), "c/h.m": giving("h", 4)})
    assert matlab.run("a/s.m", ["b", "c"])["x"].tolist() == [[1, 2, 3, 3, 22]]


@pytest.mark.parametrize(
    "line",
    [
        r"addpath('C:\no\where', '..\tools\deep')",
        "addpath(genpath('../tools'))",
        "here = fileparts(mfilename('fullpath')); addpath(fullfile(here, '..', 'tools', 'deep'))",
        "path(path, [pwd filesep '../tools/deep'])",
        "cd ../tools/deep",
    ],
)
def test_a_folder_that_the_script_adds_wins_over_prpy(write, line):
    write({"a/s.m": f"{line}\nx = median(1);", "tools/deep/median.m": giving("median", 7)})
    assert matlab.run("a/s.m")["x"] == 7


def test_a_name_follows_the_path_as_it_changes(write):
    write({f"{one}/median.m": giving("median", value) for one, value in [("a", 5), ("b", 6)]})
    steps = ["", "addpath a", "addpath b", "rmpath b", "rmpath a"]
    write({"s.m": "x = [];\n" + "".join(f"{one}\nx = [x median(1)];\n" for one in steps)})
    assert matlab.run("s.m")["x"].tolist() == [[1, 5, 6, 5, 1]]


def test_a_computed_folder_gives_new_names_but_may_not_change_old_ones(write):
    write({"t1/f.m": giving("f", 4), "t2/median.m": giving("median", 7)})
    write({f"s{n}.m": f"addpath(sprintf('t%d', {n}));\nx = f + median(1);" for n in (1, 2)})
    assert matlab.run("s1.m")["x"] == 5
    with pytest.raises(SourceError, match=r"s2\.m, line 1: .* changes the meaning of median"):
        matlab.run("s2.m")


def test_prtools_on_the_path_gives_way_but_its_examples_run(write, capsys):
    write(prtools_in("prtools") | {"prtools/prex_one.m": "a = gendatb([3 4]);", "s.m": "prex_one"})
    assert matlab.run("s.m", "prtools")["a"].shape == (7, 2)
    assert "prtools is PRTools itself" in capsys.readouterr().err


def test_runs_share_nothing_and_leave_python_as_it_was(write):
    for n in (1, 2):
        code = "global g; g = [g select]; x = g; addpath(pwd); cd .."
        write({f"{n}/s.m": code, f"{n}/select.m": giving("other_name", n)})
    before = os.getcwd(), list(sys.path), sys.getrecursionlimit()
    assert [matlab.run(f"{n}/s.m")["x"] for n in (1, 2)] == [1, 2]
    assert (os.getcwd(), sys.path, sys.getrecursionlimit()) == before
    assert not {"s", "select_"} & sys.modules.keys()


def test_functions_may_call_each_other_as_deeply_as_in_matlab(write):
    code = "function y = {}(n)\ny = 0;\nif n, y = 1 + {}(n - 1); end"
    write({"f.m": code.format("f", "g"), "g.m": code.format("g", "f"), "s.m": "x = f(450);"})
    assert matlab.run("s.m")["x"] == 450


def test_scripts_share_their_variables_also_if_named_like_functions(write):
    write({"first.m": "rank = [5 6]; return\nrank = 0;", "second.m": "y = rank(2); clear gone"})
    write({"sub/third.m": "rank(3) = inner;", "sub/inner.m": giving("inner", 8)})
    write({"s.m": "gone = 1; first; second; run(['sub/th' 'ird.m']); z = rank;"})
    final = matlab.run("s.m")
    assert (final["y"], final["z"].tolist(), "gone" in final) == (6, [[5, 6, 8]], False)


def test_exit_ends_the_whole_run(write):
    write({"s.m": "x = 1; inner; x = 2;", "inner.m": "try, exit, end"})
    assert matlab.run("s.m") == {"x": 1}


def test_load_finds_its_file_along_the_path(write):
    write({"s.m": "load values\ny = rank(2);", "data/empty": ""})
    scipy.io.savemat("data/values.mat", {"rank": [[3.0, 4.0]]})
    assert matlab.run("s.m", ["data"])["y"] == 4


def test_a_loaded_variable_is_never_taken_for_a_function(write):
    write({"s.m": "load(sprintf('v%d', 1))\ny = rank(2);"})
    scipy.io.savemat("v1.mat", {"rank": [[3.0, 4.0]]})
    with pytest.raises(SourceError, match=r"line 1: .*variable rank.*`rank = \[\];`"):
        matlab.run("s.m")


def test_load_does_not_trust_a_file_that_the_run_replaces(write):
    write({"s.m": "renew; load v\ny = new;", "renew.m": "function renew\nnew = 2; save v new"})
    scipy.io.savemat("v.mat", {"old": 1.0})
    assert matlab.run("s.m")["y"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
def test_old_files(write, encoding, end):
    write({"s.m": end.join(["% Ångström", "x = ['é' ...", "'z'];", "y = 2"]).encode(encoding)})
    assert matlab.run("s.m") == {"x": "éz", "y": 2}


def test_a_function_takes_and_gives_python_values(write):
    write({"f.m": "function [n, t] = f(x, s)\nx(1) = 9; n = sum(x) * s.k; t = size(x);"})
    f, x = matlab.function("f.m"), np.array([1.0, 2.0])
    n, size = f(x, {"k": 2}, nargout=2)
    assert (n, size.tolist(), x.tolist(), f([0, 1], {"k": 1})) == (22, [[1, 2]], [1, 2], 10)
    with pytest.raises(SourceError, match=r"f\.m, line 2"):
        f(x)


def test_a_mapping_works_after_its_run_and_after_pickling(write):
    write({"m/shiftm.m": SHIFT, "t/unit.m": giving("unit", 10), "m/s.m": "w = shiftm([], 2);"})
    a = gendatb([2, 2])
    for w in (matlab.run("m/s.m", ["t"])["w"], matlab.function("m/shiftm.m", ["t"])(2)):
        for one in (w, pickle.loads(pickle.dumps(w))):
            np.testing.assert_allclose(+(a * one), +a + 20)


def test_figures_are_saved(write):
    write({"a/s.m": "close all; plot(1:3); close all"})
    matlab.run("a/s.m", figures="figures")
    assert len(list(Path("figures").glob("*.png"))) == 1
    with pytest.raises(PrpyError, match="cannot save figures"):
        matlab.run("a/s.m", figures="a/s.m")


def test_figures_replace_only_those_of_the_same_script(write, capsys):
    write(
        {"s.m": "figure('Position', [0 0 50 50]); image(1); axis off", "out/figure_1.png": "mine"}
    )
    for _ in range(2):
        matlab.run("s.m", figures="out")
    assert sorted(os.listdir("out")) == ["figure_1 (2).png", "figure_1.png"]
    assert Path("out/figure_1.png").read_text() == "mine"
    assert "figure_1 (2).png" in capsys.readouterr().err


def test_figures_are_not_dropped_in_silence(write, capsys):
    write({"s.m": "plot(1:3)"})
    main(["run", "s.m"])
    assert "--figures" in capsys.readouterr().err


def test_a_run_leaves_earlier_figures_alone(write):
    write({"s.m": "close all; hold on; plot(1:3); h = gcf; n = numel(get(gca, 'Children'));"})
    (line,) = pyplot.plot([1, 2])
    assert [matlab.run("s.m") for _ in range(2)] == [{"h": 1, "n": 1}] * 2
    assert (pyplot.get_fignums(), pyplot.gcf().number) == ([1, 2, 3], 3)
    assert list(pyplot.figure(1).axes[0].lines) == [line]


def test_settings_seeds_clocks_and_open_files_end_with_their_run(write):
    code = "x = rand; s = rng; seed = s.Seed; rng(5); prtime(3); f = fopen('s.m');"
    write({"s.m": f"{code} try, t = toc; end, tic"})
    limit, found = prtime(), [matlab.run("s.m") for _ in range(3)]
    assert len({one.pop("x") for one in found}) == 3
    assert [(one["seed"], one["f"], "t" in one) for one in found] == [(0, 3, False)] * 3
    assert prtime() == limit


def test_a_seed_from_python_repeats_a_run(write):
    write({"s.m": "x = rand;"})
    assert len({randreset(4) and matlab.run("s.m")["x"] for _ in range(2)}) == 1


def test_calls_that_overlap_as_in_threads_leave_python_as_it_was():
    before = sys.getrecursionlimit(), list(warnings.filters)
    calls = [running(Path.cwd()) for _ in range(2)]
    contexts = [contextvars.copy_context() for _ in calls]
    for context, call in zip(contexts, calls, strict=True):
        context.run(call.__enter__)
    for context, call in zip(contexts, calls, strict=True):
        context.run(call.__exit__, None, None, None)
    assert (sys.getrecursionlimit(), warnings.filters) == before


def test_a_class_is_named_as_the_cause(tmp_path):
    (tmp_path / "main.m").write_text("x = 1;\nb = box3(2);")
    (tmp_path / "box3.m").write_text("% A box.\nclassdef box3\nend")
    with pytest.raises(SourceError, match=r"box3.m, line 2: classdef is not supported"):
        matlab.run(tmp_path / "main.m")


def test_a_loop_without_rounds_leaves_an_empty_variable(tmp_path):
    (tmp_path / "main.m").write_text("n = 0; for k = 1:n, end; for j = 1:n, end; clear j")
    final = matlab.run(tmp_path / "main.m")
    assert (final["k"].shape, "j" in final) == ((0, 0), False)


def test_save_refuses_a_mapping_that_holds_code(tmp_path):
    source = (
        "function w = twice(a)\nif nargin, w = 2*a; else, w = prmapping(mfilename,'fixed'); end"
    )
    (tmp_path / "twice.m").write_text(source)
    with pytest.raises(PrpyError, match="pickle it"):
        save(tmp_path / "w.prpy", matlab.function(tmp_path / "twice.m") * ldc)
    assert not (tmp_path / "w.prpy").exists()
