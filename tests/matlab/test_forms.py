"""PRTools' own values for its documented call forms. make_forms.m records them."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import prpy
from prpy import *

HERE = Path(__file__).parent
FORMS = [line.split("\t")[1] for line in (HERE / "forms.tsv").read_text().splitlines()]
COST = np.array([[0, 1, 2], [3, 0, 1], [1, 7, 0]])


@pytest.fixture(scope="module")
def recorded():
    return loadmat(HERE / "forms.mat")


@pytest.fixture(scope="module")
def names(recorded):
    x, y = recorded["x"], recorded["y"]
    a = prdataset(x, genlab(10, ["fig", "kiwi", "pear"]))
    g = changelablist(addlabels(a, [5, 10] * 15, "grp"), 1)
    data = {"x": x, "y": y, "a": a, "b": selclass(a, [1, 2]), "g": g, "r": gendatr(x, y)}
    return vars(prpy) | data | {"np": np, "cost": COST}


@pytest.mark.parametrize(("n", "form"), list(enumerate(FORMS)), ids=FORMS)
def test_a_form_gives_prtools_value(n, form, recorded, names):
    value, expected = eval(form, names), recorded["values"][n]
    if isinstance(expected, str):
        assert value == expected
        return
    value, expected = np.squeeze(np.asarray(value, float)), np.squeeze(expected).astype(float)
    tolerance = 0.02 if "svc" in form or "fisherc" in form or "nmc(b)" in form else 1e-6
    assert value.shape == expected.shape
    assert_allclose(value, expected, rtol=0, atol=tolerance * np.abs(expected).max())


@pytest.mark.parametrize("n", range(3))
def test_labels_costs_and_notes_come_from_a_mat_file(n, recorded, names):
    w, a = recorded["mappings"][n], names["a"]
    assert getlabels(w).tolist() == ["x", "y", "z"] and getuser(w) == {"origin": "lab 2"}
    assert_allclose(getcost(w), COST)
    assert_allclose(+(a * w), recorded["outputs"][n], rtol=1e-6)
    assert_allclose(-(+(a * setcost(w, None))) @ COST, recorded["outputs"][n], rtol=1e-6)


@pytest.mark.parametrize(
    ("n", "form", "parts"),
    [
        (0, "ldc(a)", ["mean", "cov", "prior", "det"]),
        (1, "nmc(a)", ["mean", "prior"]),
        (2, "fisherc(b)", ["rot", "offset"]),
        (3, "svc(b, proxm('r', 9))", [1, 2, 3, 5]),
        (4, "mogc(a, 1)", ["mean", "cov", "prior", "nlab"]),
        (5, "scalem(a, 'variance')", ["rot", "offset"]),
    ],
)
def test_a_loaded_mapping_has_the_same_parts(n, form, parts, recorded, names):
    loaded, own = getdata(recorded["stored"][n], parts), getdata(eval(form, names), parts)
    for one, other in zip(loaded, own, strict=True):
        assert_allclose(one, other, atol=0.02 * np.abs(other).max(), strict=False)
