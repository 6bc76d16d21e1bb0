"""Where Octave differs from MATLAB's documentation, or lacks a form. The values are by hand."""

import numpy as np
import pytest

import prpy.matlab
from prpy import matlab as ml
from prpy.core.errors import PrpyError
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import as_numbers, class_of

CASES = [
    # An assignment to elements converts to the class of the left side.
    ("x = zeros(1, 2); x(1) = uint8(5); x(2) = 300.5;", "double", [[5, 300.5]]),
    ("x = [0.1 0]; x(2) = single(1);", "double", [[0.1, 1]]),
    ("x = uint8([1 2]); x(1) = 300; x(2) = 2.5;", "uint8", [[255, 3]]),
    ("x = false(1, 2); x(2) = 5;", "logical", [[0, 1]]),
    ("x = 'ab'; x(2) = 65;", "char", [[97, 65]]),
    ("x = []; x(2) = 'a';", "double", [[0, 97]]),
    ("s = []; s(2) = struct('a', 7); x = [s.a];", "double", [[7]]),
    ("x(:) = 1:2;", "double", [[1], [2]]),
    # Deletion
    ("x = [1 2; 3 4]; x([1 4]) = [];", "double", [[3, 2]]),
    ("x = [1 2; 3 4]; x(1:2, 2) = [];", "double", [[1], [3]]),
    # Empty arrays that do not fit are left out.
    ("x = [zeros(0, 3); 1 2];", "double", [[1, 2]]),
    ("x = [zeros(2, 0), 1];", "double", [[1]]),
    ("x = cell2mat({1, [], 2});", "double", [[1, 2]]),
    ("x = size({1, {}, {2, 3}});", "double", [[1, 3]]),
    ("x = 'a':'c';", "char", [[97, 98, 99]]),
    ("x = true:3;", "double", [[1, 2, 3]]),
    ("x = ~'a' | 'b';", "logical", [[1]]),
    ("x = 0; for column = zeros(0, 3), x = x + 1; end", "double", [[3]]),
    ("x = [1 + 5i, 3] < 2;", "logical", [[1, 0]]),
    # The basic solution, instead of the one of the smallest norm.
    ("x = [1 2] \\ 4;", "double", [[0], [2]]),
    ("x = [1 2; 1 2; 1 2] \\ [1; 2; 3];", "double", [[0], [1]]),
    ("x = all(~isfinite([1 2; 2 4] \\ [1; 1]));", "logical", [[1]]),
    ("x = char(\"a\" + 1 + 'b');", "char", [[97, 49, 98]]),
    ('x = ["ab" == \'ab\', "ab" == "ac", numel("abc") == 1];', "logical", [[1, 0, 1]]),
]


def run(folder, code):
    (folder / "example.m").write_text(code + "\n")
    return prpy.matlab.run(folder / "example.m")


@pytest.mark.parametrize(("code", "kind", "expected"), CASES)
def test_documented_value(tmp_path, code, kind, expected):
    x = run(tmp_path, code)["x"]
    assert class_of(x) == kind
    np.testing.assert_allclose(as_numbers(x).astype(float), np.array(expected, float), strict=True)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("c = {1}; c(1) = 2;", "cannot become an element of a cell"),
        ("x = false; x(1) = NaN;", "NaN"),
        ("x = cellfun(@(v) v, {1, true});", "several classes"),
        ("s = struct('a', 1); s(2) = struct('b', 1);", "only one of the structs"),
        ("s.('not a name') = 1;", "cannot be the name of a field"),
        ("x = [@sin, @cos];", "Use a cell"),
        ("switch [1 2], case 1, end", "scalar or text"),
    ],
)
def test_documented_error(tmp_path, code, message):
    with pytest.raises(PrpyError, match=message):
        run(tmp_path, code)


def test_string_arrays_are_refused():
    text = ml.String("a")
    for attempt in (
        lambda: ml.horzcat(text, "b"),
        lambda: ml.assign(text, [2], text),
        lambda: ml.index(text, [1, 1]),
        lambda: ml.plus(text, [1, 2]),
    ):
        with pytest.raises(UnsupportedError, match="strings"):
            attempt()


@pytest.mark.parametrize("bad", [0, -1, 1.5, np.nan, np.inf, 4, [1, 4], 1j, 10**30])
def test_bad_subscripts(bad):
    with pytest.raises(MatlabError, match="index"):
        ml.index([1, 2, 3], bad)


def test_a_range_in_a_loop_is_never_built():
    assert next(iter(ml.span(2, np.inf))) == 2
    assert next(iter(ml.span(0.5, 1e15))) == 0.5
