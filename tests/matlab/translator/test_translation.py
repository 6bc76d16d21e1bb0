"""How the Python reads, and what it does where Python's own rules would mislead."""

import ast
import itertools
import math

import numpy as np
import pytest

from prpy import matlab as ml
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from tests.matlab.translator.translating import python, run, translation

KNOWN = "x = [1 2; 3 4; 5 6]; n = size(x, 1); v = zeros(n, 1);\n"


@pytest.mark.parametrize(
    ("matlab", "expected"),
    [
        ("y = x(2, 1);", ["y = x[1, 0]"]),
        ("y = x(:, end);", ["y = x[:, [-1]]"]),
        ("y = x(2:end, :);", ["y = x[1:, :]"]),
        ("y = x(1:9, :);", ["y = x[range(9), :]"]),
        ("y = x(:, [2 1]);", ["y = x[:, [1, 0]]"]),
        ("y = x' * x;", ["y = x.T @ x"]),
        ("y = 2 * x .^ 2 - 1;", ["y = 2 * x ** 2 - 1"]),
        ("y = (x - 1) / 2;", ["y = (x - 1) / 2"]),
        ("y = std(x);", ["y = np.std(x, axis=0, ddof=1, keepdims=True)"]),
        ("y = mean(v ~= 1);", ["y = np.mean(v != 1)"]),
        ("y = [x, v];", ["y = np.hstack([x, v])"]),
        ("for i = 1:n, v(i) = i; end", ["for i in range(1, n + 1):", "    v[i - 1, 0] = i"]),
        ("for i = n:-1:2, end", ["for i in range(n, 1, -1):", "    pass"]),
        ("if n > 1 && ~isempty(x), end", ["if n > 1 and not x.size == 0:", "    pass"]),
        ("s.a = 1; s.b = s.a;", ["s = ml.Struct(a=1)", "s.b = ml.copy(s.a)"]),
        ("disp('it''s')", ['print("it\'s")']),
        ("y = x; % kept", ["y = x  # kept"]),
        ("y = x; y(1, 1) = 0;", ["y = ml.copy(x)", "y[0, 0] = 0"]),
        ("clear x v", ["x = v = None"]),
    ],
)
def test_known_kinds_give_plain_python(matlab, expected):
    assert python(KNOWN + matlab)[3:] == expected


def test_function_reads_as_one():
    source = "function [s, d] = script(a, b)\n% Sum.\nif nargin < 2, b = 1; end\ns = a + b; d = 0;"
    assert python(source) == [
        "def script(a=None, b=None, *, nargout=1):",
        "    # Sum.",
        "    nargin = ml.nargin(a, b)",
        "    if nargin < 2:",
        "        b = 1",
        "    s = ml.plus(a, b)",
        "    d = 0",
        "    return ml.outputs(nargout, s, d)",
    ]


@pytest.mark.parametrize(
    ("matlab", "expected"),
    [
        ("z = 0; y = 1 / z;", math.inf),
        ("y = 2; for i = 1:2000, y = y * 2; end", math.inf),
        ("y = 1e200; y = y ^ 2;", math.inf),
        ("y = (-4) ^ 0.5;", 2j),
        ("y = 2 ^ 3 ^ 2;", 64),
        ("y = 3 > 2 > 1;", False),
        ("t = true; y = t + t;", 2),
        ("y = 2 && 3;", True),
        ("y = 'a' + 'b';", 195),
        ("y = std([4]);", 0),
        ("y = 7; for y = 1:0, end; y = isempty(y);", True),
        ("a = 1; f = @() a; a = 2; y = f();", 1),
        ("a = [1 2]; f = @() a(1); a(1) = 5; y = f();", 1),
        ("s.a = [1 2]; t = s.a; s.a(1) = 5; y = t(1);", 1),
        ("a = [1 2]; b = a'; a(1) = 5; y = b(1);", 1),
        ("y = 0; for c = [1 2; 3 4], y = y + c(2); end", 7),
        ("x = [1 2]; y = 0; if x == 1 | x == 3 | x == 2, y = 1; end", 1),
        ("y = 0; if 1 | error('skipped'), y = 1; end", 1),
        ("sum = sum([1 2]); y = sum(1);", 3),
        ("pi = 3; clear pi; y = pi;", math.pi),
        ("try, y = later; catch, y = 4; end; later = 1;", 4),
        ("[c{1:2}] = size(ones(2, 3)); y = c{2};", 3),
        ("1 + 2; y = ans;", 3),
        ("for i = 1:2, if i, y = i; end end", 2),
        ("y = sum(['a', 65.7]);", 97 + 65),
    ],
)
def test_matlab_rules_win(matlab, expected):
    value = run(matlab)["y"]
    assert value == pytest.approx(expected, abs=1e-15)
    assert isinstance(value, bool) == isinstance(expected, bool)


@pytest.mark.parametrize("subscript", ["0", "i - 1", "4", "1.5", "2:4", "end - 3"])
def test_subscript_outside_is_an_error(subscript):
    with pytest.raises((MatlabError, IndexError)):
        run(f"x = [1; 2; 3]; for i = 1:1, y = x({subscript}, :); end")


def test_names_that_python_needs_keep_their_values():
    names = ["lambda", "lambda_", "np", "ml", "range", "len", "None", "is", "print", "float"]
    source = "".join(f"{name} = {value};" for value, name in enumerate(names))
    found = run(source + "for i = 1:2, x = zeros(i, 1); end; disp('.')")
    assert [found[name] for name in names] == list(range(len(names)))


@pytest.mark.parametrize("text", ['"""', "\\", "\\N{", "\x0c import os", "\u2028", "{0}", "é"])
def test_text_stays_text(text):
    source = f"% coding: {text}\nx = '{text}'; % {text}\ns.(x) = 1;"
    tree = ast.parse(translation(source).text.encode())
    assert [type(one) for one in tree.body] == [ast.ImportFrom, ast.Assign, ast.Assign]
    assert tree.body[1].value.value == text


@pytest.mark.parametrize("mark", ["%", "%%", "%%%", "% -*-"])
def test_a_comment_cannot_choose_the_encoding(mark):
    text = translation(f"{mark} coding: utf-7\n\nx = 1; % +AAo-y = 2").text
    assert len(ast.parse(text.encode()).body) == 1


def test_gaps_are_listed_with_whether_a_run_must_reach_them():
    source = "absent1(1)\nif rand > 1\n  absent2\n  return\nend\n!ls"
    gaps = translation(source).gaps
    assert [(gap.line, gap.is_certain) for gap in gaps] == [(1, True), (3, False), (6, False)]


def test_catch_does_not_hide_a_gap():
    with pytest.raises(UnsupportedError):
        run("try, x = absent(1); catch, x = 0; end")


@pytest.mark.parametrize("cell", ["{}", "{1, 2}"])
def test_catch_does_not_hide_a_list_taken_for_one_value(cell):
    with pytest.raises(UnsupportedError, match=r"s\(:\).name"):
        run(f"s = struct('v', {cell}); try, y = plus(s.v); catch, y = 0; end")


def test_lines_point_to_the_source():
    found = translation("% a\n\nx = 1;\nif x\n\n  y = 2;\nend")
    lines = dict(zip(found.text.splitlines(), found.lines, strict=True))
    assert (lines["x = 1"], lines["if x:"], lines["    y = 2"]) == (3, 4, 6)


def test_deeply_nested_loops_are_translated():
    heads = "".join(f"x{n} = 0; for i{n} = 1:1, x{n} = x{n} - 0.5;" for n in range(17))
    np.testing.assert_equal(run(heads + "end;" * 17)["x16"], -0.5)


def test_clustering_script_reads_as_a_port():
    source = """clc
    a = gendatclust(300); x = +a; labc = clustk(x, [10 20]);
    L = unique(labc(:,1));
    e = a*knnc(a(L,:),1)*testc;
    axis equal
    tic"""
    assert python(source)[:-1] == [
        "# clc",
        "a = gendatclust(300)",
        "x = +a",
        "labc = ml.clustk(x, [10, 20])",
        "L = np.unique(labc[:, [0]])[:, None]",
        "e = a * knnc(a[L - 1, :], 1) * testc",
        'ml.axis("equal")',
        "ml.tic(nargout=0)",
    ]
    found = run(source.replace("axis equal", ""))
    assert found["L"].shape == (10, 1)
    assert found["e"] < 0.2


@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (4, 4), (1, 1)])
def test_ranges_select_what_their_elements_do(shape):
    x = np.arange(1.0, math.prod(shape) + 1).reshape(shape)
    for start, stop, others in itertools.product(range(6), range(6), [(), (1,), (":",)]):
        results = []
        for subscript in (ml.inclusive(start, stop), np.arange(start, stop + 1.0)[None]):
            try:
                part = ml.index(x, subscript, *others)
                results.append((part, ml.assign(x.copy(), [subscript, *others], ml.uminus(part))))
            except MatlabError as error:
                results.append((str(error), None))
        for found, expected in zip(*results, strict=True):
            np.testing.assert_array_equal(found, expected, strict=True)


def test_operand_keeps_its_value_while_a_function_changes_the_global(tmp_path):
    (tmp_path / "main.m").write_text("global G\nG = [1 2];\ny = G + reset_first();\n")
    (tmp_path / "reset_first.m").write_text("function z = reset_first\nglobal G\nG(1) = 0; z = 0;")
    np.testing.assert_array_equal(ml.run(tmp_path / "main.m")["y"], [[1, 2]])


@pytest.mark.parametrize(
    ("matlab", "cause"),
    [("global G; clear G", "clear global"), ("c = {}; for i = 1:500, c = {c}; end", "400 deep")],
)
def test_what_cannot_be_done_right_is_refused(matlab, cause):
    with pytest.raises(UnsupportedError, match=cause):
        run(matlab)
