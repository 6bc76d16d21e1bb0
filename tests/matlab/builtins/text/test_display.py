"""MATLAB's layout, which is not Octave's."""

import numpy as np
import pytest

import prpy
from prpy import matlab as ml
from prpy.matlab.runtime.values import Struct, as_cell

SHOWN = {
    "whole": ([1, -20], "     1   -20"),
    "thousands": ([1, 2000], "           1        2000"),
    "fractions": ([0, 1.5, np.nan], "         0    1.5000       NaN"),
    "large": (12345.678, "   1.2346e+04"),
    "scaled up": ([1500.5, 1], "   1.0e+03 *\n\n    1.5005    0.0010"),
    "scaled down": ([1e-4, 2e-4], "   1.0e-03 *\n\n    0.1000    0.2000"),
    "logical": (True, "  logical\n\n   1"),
    "integers": (np.uint8([1, 200]), "  1x2 uint8 row vector\n\n     1   200"),
    "empty": ([], "     []"),
    "no rows": (np.zeros((0, 3)), "  0x3 empty double matrix"),
    "text": ("ab", "    'ab'"),
    "cell": (
        as_cell([1, "a", np.eye(2)]),
        "  1x3 cell array\n\n    {[1]}    {'a'}    {2x2 double}",
    ),
    "struct": (Struct(a=1.5, bb=[1, 2]), "  struct with fields:\n\n     a: 1.5000\n    bb: [1 2]"),
}


@pytest.mark.parametrize("name", SHOWN)
def test_display(name, capsys):
    value, expected = SHOWN[name]
    ml.display(value, "x")
    assert capsys.readouterr().out == f"\nx =\n\n{expected}\n\n"


def test_pages_and_nothing(capsys):
    ml.display(None, "x")
    ml.disp([])
    ml.display(np.arange(2.0).reshape(1, 1, 2), "x")
    assert capsys.readouterr().out == "\nx(:,:,1) =\n\n     0\n\n\nx(:,:,2) =\n\n     1\n\n"


def test_a_format_lasts_for_one_run(capsys, tmp_path):
    (script := tmp_path / "show.m").write_text(
        "disp(pi), format long, disp(pi), format short g, format compact, x = [pi 1e6]"
    )
    ml.run(script), ml.run(script)
    lines = ["    3.1416", "   3.141592653589793", "x =", "       3.1416        1e+06"]
    assert capsys.readouterr().out.splitlines() == 2 * lines


def test_objects_print_as_in_prtools(capsys):
    ml.display(prpy.setname(prpy.prdataset([3, 5, 6], ["fig", "pear", "fig"]), "Fruit"), "a")
    ml.display(prpy.ldc, "u")
    assert capsys.readouterr().out.splitlines() == [
        "Fruit, 3 by 1 dataset with 2 classes: [2  1]",
        "Bayes-Normal-1, untrained  mapping   --> ldc",
    ]


def test_a_handle_is_shown_also_if_it_is_anonymous(capsys):
    ml.disp(Struct(f=ml.sin, g=lambda x: x))
    assert capsys.readouterr().out.split() == ["f:", "@sin", "g:", "@(...)", "..."]
