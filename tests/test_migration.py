"""The tables of the migration guide: their Python runs, and what they say of PRTools holds."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import prpy

GUIDE = (Path(__file__).parents[1] / "docs" / "migration.md").read_text()


def test_every_line_in_a_prpy_column_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {}
    for block in re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[:2]:
        exec(block, scope)
    tables = re.findall(r"\| MATLAB \| prpy \|\n.*\n((?:\|.*\n)+)", GUIDE)
    assert len(tables[0].splitlines()) == 20
    bars, level = prpy.prwaitbar(), prpy.prwarning()
    try:
        for row in "".join(tables).splitlines():
            for line in re.findall(r"`(.*?)`", row.split(" | ")[-1]):
                exec(line.replace(r"\|", "|"), scope)
    finally:
        prpy.prwaitbar(bars)
        prpy.prwarning(level)


CONFORMANCE = Path(__file__).parent / "conformance"
SETS = json.loads((CONFORMANCE / "datasets.json").read_text())
# The posteriors of three test objects, from the unchanged releases under Octave.
RELEASES = json.loads((CONFORMANCE / "releases.json").read_text())


def gives_what_release_gave(expression, release, routine):
    """For each recorded training set, whether the expression's posteriors are the release's."""
    for train, test in ("pt", "bs", "ww"):
        spec = SETS[train]
        a = prpy.prdataset(spec["data"], spec["labels"], prior=spec.get("prior"))
        w = eval(expression, vars(prpy) | {"a": a, "K": a.shape[1], "C": len(a.lablist)})
        posteriors = np.array(SETS[test]["data"][:3]) * w * prpy.classc
        yield np.allclose(posteriors, RELEASES[release][routine][train], rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("routine", ["ldc", "qdc", "fisherc"])
def test_the_table_of_releases_and_the_ways_back(routine):
    *claims, way_back = re.search(rf"\| `{routine}` \| (Same.*) \|\n", GUIDE)[1].split(" | ")
    for release, claim in zip(RELEASES, claims, strict=True):
        assert {*gives_what_release_gave(f"{routine}(a)", release, routine)} == {claim == "Same"}
    if routine != "fisherc":
        assert all(gives_what_release_gave(way_back.strip("`"), "5.4.2", routine))
