"""The built-ins whose answers depend on the computer, or on which Octave differs from MATLAB."""

import os

import pytest

from prpy import matlab
from prpy.matlab.runtime.errors import SourceError
from tests.matlab.program.files import giving


def test_a_file_knows_where_it_is(write, tmp_path):
    write(
        {"a/test.m": "x = which(mfilename); y = mfilename('fullpath'); z = pwd; w = which('no');"}
    )
    home = tmp_path.resolve() / "a"
    expected = {"x": home / "test.m", "y": home / "test", "z": home, "w": ""}
    assert matlab.run("a/test.m") == {name: str(value) for name, value in expected.items()}


def test_genpath_leaves_out_private_and_class_folders(write):
    write({f"t/{one}/f.m": "" for one in ["a", "a/b", "private", "@c", "+p"]})
    write({"s.m": "x = genpath('t'); y = genpath('nowhere');"})
    final = matlab.run("s.m")
    assert [os.path.basename(one) for one in final["x"].split(os.pathsep)] == ["t", "a", "b", ""]
    assert final["y"] == ""


def test_exist(write):
    names = ["v", "f", "f.m", "d", "d/g.txt", "ldc", "sum", "nowhere", "OCTAVE_VERSION"]
    calls = [f"exist('{name}')" for name in names] + ["exist('f','var')", "exist('v','file')"]
    write({"s.m": f"v = 1; x = [{' '.join(calls)}];", "f.m": "", "d/g.txt": ""})
    assert matlab.run("s.m")["x"].tolist() == [[1, 2, 2, 7, 2, 2, 5, 0, 0, 0, 0]]


def test_clear_all_empties_persistent_variables(write):
    write({"count.m": "function y = count\npersistent n\nn = [n 1]; y = length(n);"})
    write({"s.m": "count; x = count; assert(x == 2); clear all; x = count;"})
    assert matlab.run("s.m")["x"] == 1


def test_format_lasts_for_one_run(write, capsys):
    write({"long.m": "format long; disp(pi)", "s.m": "disp(pi)"})
    for script in ("long.m", "s.m"):
        matlab.run(script)
    assert capsys.readouterr().out.split() == ["3.141592653589793", "3.1416"]


def test_versions_and_counts(write):
    write({"f.m": giving("f", 1), "g.m": "function g(a, b)"})
    tests = "verLessThan('matlab', '7.14') verLessThan('matlab', '10')"
    write({"s.m": f"x = [{tests} nargin('f') nargin(@g) nargin(@(t) t)];"})
    assert matlab.run("s.m")["x"].tolist() == [[0, 1, -1, 2, 1]]


@pytest.mark.parametrize("code", ["eval('return')", "eval('svmlearn(1)', 'x = 1;')", "format hex"])
def test_what_would_differ_is_refused(write, code):
    write({"s.m": f"try, {code}, end"})
    with pytest.raises(SourceError, match=r"s\.m, line 1"):
        matlab.run("s.m")
