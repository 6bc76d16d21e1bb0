"""The example shows what its text says."""

import runpy
from pathlib import Path

import prpy as pr


def test_miles_finds_the_zeros():
    script = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "bags_of_digits.py"))
    chosen = pr.changelablist(script["train"][script["chosen"]], "default")
    assert chosen.labels.tolist() == [0] * 4
    assert script["areas"][-1] > 0.9
    assert all(ax.has_data() for ax in script["figure"].axes)
