"""Scripts that share their variables with the code that runs them."""

import warnings

import pytest

import prpy.matlab
from prpy.core.errors import PrpyError


@pytest.fixture
def run(tmp_path):
    def run(main, **others):
        for name, code in {"main": main, **others}.items():
            (tmp_path / f"{name}.m").write_text(code)
        return prpy.matlab.run(tmp_path / "main.m")

    return run


def test_globals_of_a_script_hold_for_its_callers(run):
    final = run(
        "setup; P = 3; a = total(); save kept P; P = 4; load kept; raise; b = eval('P + total');",
        setup="global P Q\nQ = 7;",
        total="function y = total()\nsetup; y = P + Q;",
        **{"raise": "P = P + 1;"},
    )
    assert final == {"P": 4, "Q": 7, "a": 10, "b": 15}


def test_script_with_a_global_for_only_one_caller_is_refused(run):
    with pytest.raises(PrpyError, match="P is global for one caller"):
        run("global P; step; f();", f="function f()\nP = 2; step;", step="P = P + 1;")


def test_script_calls_what_its_caller_later_makes_a_variable(run):
    final = run("early; mean = 3; pi = 4; early", early="y = mean(1) + pi;")
    assert final["y"] == 7


def test_loop_variable_of_integers_is_not_taken_for_a_double(run):
    assert run("n = uint8(3); for i = 1:n, x(i) = 2; end")["i"].dtype == "uint8"
    with pytest.raises(PrpyError, match="loop variable of class uint8"):
        run("n = uint8(3); for i = 1:n, x = i / 2; end")


def test_mean_of_nothing_gives_no_warning(run):
    with warnings.catch_warnings(action="error"):
        assert run("y = isnan(mean(zeros(1, 0)));")["y"]
