"""Where MATLAB's documentation differs from Octave, or Octave lacks the function."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import matlab as ml
from prpy.matlab.runtime.errors import UnsupportedError
from prpy.matlab.runtime.values import String, as_cell


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("%d", 1.5), "1.500000e+00"),
        (("%s", np.pi), "3.141593e+00"),
        (("%.2u|%x", -1, 0.5), "-1.00e+00|5.000000e-01"),
        (("%s %s", "hello"), "hello "),
        (("%+d %05.1f", np.inf, np.nan), "+Inf   NaN"),
        (("done: 100%!\\n",), "done: 100"),
        (("%d\\q", [1, 2]), "1"),
        (("%d", np.uint64(2**64 - 1)), "18446744073709551615"),
    ],
)
def test_sprintf(arguments, expected):
    assert ml.sprintf(*arguments) == expected


def test_a_string_stays_a_string():
    assert type(ml.sprintf(String("%s"), "a")) is String
    assert type(ml.sprintf("%s", String("a"))) is str
    assert ml.strcat(String("a"), " ", String("b")) == "a b"
    assert (ml.string(1.5), ml.string(True), ml.strlength(String("abc"))) == ("1.5", "true", 3)


def test_num2str_gives_fractions_columns_of_twelve():
    assert ml.num2str([1.5, -2.25]) == "1.5       -2.25"
    assert ml.num2str([1.5, -2.25], 3) == "1.5     -2.25"


def test_characters_lose_trailing_blanks_beside_a_cell_too():
    assert ml.strcat("a ", as_cell(["b "]), "c").tolist() == [["ab c"]]


def test_searching():
    names = as_cell(["Ann", "Bob", "Joan"])
    assert ml.contains(names, "an").tolist() == [[False, False, True]]
    assert ml.contains(names, "an", "IgnoreCase", True).tolist() == [[True, False, True]]
    assert ml.replace("ab", as_cell(["a", "b"]), as_cell(["b", "c"])) == "bc"
    assert ml.erase("a.mat", ".mat") == "a"
    assert ml.strmatch(-1, [[0], [-1], [1], [-1]]).tolist() == [[2], [4]]
    assert ml.strfind("abc", "x").shape == (0, 0)


def test_only_the_outer_groups_are_tokens():
    assert ml.regexp("abc", "(a(b))(c)", "tokens", "once").tolist() == [["ab", "c"]]
    assert ml.regexprep("abc", "(a(b))(c)", "$2$1") == "cab"
    assert ml.regexp("a\n", "a$").size == 0


@pytest.mark.parametrize(
    "call",
    [
        ("sprintf", "%2$s %1$s", "a", "b"),
        ("regexprep", "a", "a", "${upper($0)}"),
        ("regexp", "a", "a", "freespacing"),
        ("string", [1, 2]),
        ("strsplit", "a b", " ", "DelimiterType", "RegularExpression"),
        ("datestr", 737850, "HH:MM PM"),
    ],
    ids=lambda call: call[0],
)
def test_refusals(call):
    with pytest.raises(UnsupportedError):
        getattr(ml, call[0])(*call[1:])


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(), min_size=2, max_size=5))
def test_numbers_survive_printing_and_reading(numbers):
    text = ml.sprintf("%.17g ", numbers)
    np.testing.assert_array_equal(ml.sscanf(text, "%f").ravel(), numbers)
    np.testing.assert_array_equal(ml.str2double(as_cell(text.split())).ravel(), numbers)
