"""Image routines as PRTools 5.4.2 stored them under Octave, with its outputs; see make_images.m."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.io.matlab.mappings import mapping_from
from prpy.io.matlab.variables import read_plain

FILE = Path(__file__).parents[1] / "matfiles" / "datafiles" / "images.mat"
S = loadmat(FILE)
IN_PYTHON = {
    "patch_default": im_patch,
    "patch_half": im_patch(0.5),
    "patch_grid": im_patch([3, 4], 2),
    "patch_overlap": im_patch([4, 5], [2, 3]),
    "patch_bands": im_patch(2, 2),
    "patch_user": im_patch([4, 3], [[0, 0], [5, 4], [2, 1]], "user"),
    "fft": im_fft,
    "fft_log": im_fft("abs", "fftshift", "log"),
    "fft_imag": im_fft("fftshift", "imag"),
    "fft_chain": im_fft * filtim("abs") * filtim("fftshift"),
    "hist_default": im_hist,
    "hist_count": im_hist(9),
    "hist_centres": im_hist([0.125, 0.375, 0.5]),
    "label_eight": im_label,
    "histm_centres": histm([0.125, 0.375, 0.5]),
    "histm_table": histm(S["table"], 4),
    "histm_default": histm(S["table"]),
    "histm_grey": histm(S["grey"], 8),
}


@pytest.mark.parametrize("name", sorted(S["calls"].keys() - {"label_four"}))
def test_stored_and_written_calls_give_prtools_outputs(name, tmp_path):
    case = S["calls"][name]
    save(tmp_path / "w.prpy", case["w"])
    for w in (case["w"], load(tmp_path / "w.prpy"), IN_PYTHON.get(name, case["w"])):
        assert_allclose(+(S[case["data"]] * w), case["out"], atol=1e-12)


def test_four_connected_components_are_octaves_under_other_numbers():
    case = S["calls"]["label_four"]
    for ours, theirs in zip(+(S["binary"] * case["w"]), case["out"], strict=True):
        assert len({*zip(ours, theirs, strict=True)}) == len({*ours}) == len({*theirs})


def test_the_maximum_stays_in_range_where_prtools_rounds_it_out():
    theirs = S["calls"]["histm_colour"]["out"].reshape(2, 2, 7).copy()
    assert theirs[..., -1].any()
    theirs[..., -2], theirs[..., -1] = theirs[..., -2:].sum(axis=2), 0
    assert_array_equal(+(S["colour"] * histm(S["colour"], 5)), theirs.reshape(2, -1))


@pytest.mark.parametrize("name", sorted(S["queues"]))
def test_queues_of_datafiles(name):
    case = S["queues"][name]
    assert_allclose(+prdataset(case["a"]), case["out"], atol=1e-12)


def test_calls_that_octave_cannot_run_keep_their_arguments():
    stored = S["untrained"]
    assert (S["grey"] * stored[0]).size_out == 6
    written = [im_stretch(5, 95, 0, 1), im_hist_equalize, im_select_blob]
    for w, same in zip(stored[1:], written, strict=False):
        assert_array_equal(+(S["grey"] * w), +(S["grey"] * same))
    assert_array_equal(setlabels(im2feat(np.eye(2)), [5, 6, 5, 5]) * stored[4], [[1, 1], [2, 1]])


def test_filenames(tmp_path):
    a = S["queues"]["patches"]["a"]
    names, dirs, root = filenames(a, full_output=True)
    assert (names.tolist(), dirs.tolist()) == (S["names"].tolist(), S["dirs"].tolist())
    assert Path(root) == FILE.parent / "raw"
    assert filenames(a[[4], :], full_output=True)[1:] == (["tall"], root)
    assert Path(filenames(a, "full")[4]) == FILE.parent / "raw" / "tall" / "2.png"
    cells = filenames(prdatafile(FILE.parent / "cells"), full_output=True)
    assert (set(cells.names), set(cells.dirs)) == ({"flat.mat", "tall.mat"}, {""})
    with pytest.raises(PrpyError, match=r"^filenames: .*getident"):
        filenames(prdataset(a))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("histm_grey", {"data": np.array([[3.0], [1], [2]])}, "rising"),
        ("histm_grey", {"data": np.array([[0], [np.nan]])}, "finite"),
        ("histm_grey", {"size_out": 7.0}, "7 outputs"),
        ("fft_log", {"data": ["savetxt"]}, "does not have"),
    ],
)
def test_damaged_mappings_are_refused(name, change, message):
    fields = read_plain(FILE, ("calls",))["calls"][name]["w"]
    fields.update(change)
    with pytest.raises(PrpyError, match=message):
        mapping_from(fields)
