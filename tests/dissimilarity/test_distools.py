"""DisTools' own answers and stored mappings, which distools/make.m recorded."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import prpy
from prpy import *

FOLDER = Path(__file__).parent / "distools"
CALLS = [line.split("\t")[-1] for line in (FOLDER / "calls.tsv").read_text().splitlines()]
FILE = loadmat(FOLDER / "answers.mat")
D, E, U = (FILE[name] for name in "DEU")


def assert_close(actual, expected):
    actual, expected = np.asarray(actual, float), np.asarray(expected, float)
    assert_allclose(actual.squeeze(), expected.squeeze(), atol=1e-7 * np.abs(expected).max())


@pytest.mark.parametrize("call", CALLS)
def test_call(call):
    expected = FILE["answers"][CALLS.index(call)]
    assert_close(eval(call, vars(prpy) | FILE | {"np": np}), expected)


@pytest.mark.parametrize("name", FILE["trained"])
def test_trained_mapping_loads_and_can_be_saved(name, tmp_path):
    save(tmp_path / "w.prpy", FILE["trained"][name])
    for w in (FILE["trained"][name], load(tmp_path / "w.prpy")):
        assert_close(E * w, FILE["outputs"][name])


@pytest.mark.parametrize("name", FILE["untrained"])
def test_untrained_mapping_loads(name):
    result = D * FILE["untrained"][name]
    result = E * result if ismapping(result) else result
    assert_close(np.abs(result), np.abs(FILE["results"][name]))


def test_loaded_classifiers_name_their_classes():
    for name, own in [("knndc", knndc(U, 3)), ("parzenddc", parzenddc(D, [1, 2, 3]))]:
        assert_array_equal(E * FILE["trained"][name] * labeld, E * own * labeld)
    with pytest.raises(PrpyError, match=r"knndc: DisTools does not store the classes.*setfeatlab"):
        +E * FILE["trained"]["knndc"]


def test_the_signature_passes_through_mat_files(tmp_path):
    x = FILE["x"]
    assert "pe_signature" not in x.user
    assert_allclose(x.signature.eigenvalues, pe_em(D, [4, 2]).eigenvalues)
    savemat(tmp_path / "x.mat", {"x": x[:, [0, 1, 5]]})
    back = loadmat(tmp_path / "x.mat")["x"]
    assert (getsig(back).tolist(), nef(back)) == ([2, 1], pytest.approx(nef(x[:, [0, 1, 5]])))
    with pytest.raises(PrpyError, match="positive axes"):
        savemat(tmp_path / "x.mat", {"x": x[:, ::-1]})
