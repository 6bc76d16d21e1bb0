"""Datasets and plain variables from MAT files."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from tests.io.matlab_files import FILES, quietly

PUBLIC = Path(__file__).parents[4] / "shared" / "matfiles"
INDEX = PUBLIC / "index.tsv"
ROWS = (
    list(csv.DictReader(INDEX.read_text().splitlines(), delimiter="\t")) if INDEX.exists() else []
)


@pytest.fixture(scope="module")
def s():
    return quietly(FILES / "objects_v7.mat")


@pytest.mark.parametrize("row", ROWS, ids=[f"{row['file']}:{row['variable']}" for row in ROWS])
def test_public_file(row):
    value = loadmat(PUBLIC / row["file"])[row["variable"]]
    names, prior = json.loads(row["class_names"]), json.loads(row["stored_priors"])
    if row["matlab_class"] == "prmapping":
        assert (value.labels.tolist(), value.prior.tolist()) == (names, prior)
        assert_allclose(value.mean.sum(), 17808.8933939)
        stored = scipy.io.loadmat(PUBLIC / row["file"], simplify_cells=True)["w"]["data"]
        steps = value.mean[:, None] - stored["mean"]
        squares = np.einsum("ick,kl,icl->ic", steps, stored["cov"], steps)
        logs = np.log(prior) - (squares + stored["det"] + 24 * np.log(2 * np.pi)) / 2
        assert_allclose(+(value.mean * value), np.exp(logs), rtol=1e-6)
        return
    shape = int(row["objects"]), int(row["features"])
    assert (value.shape, value.lablist.tolist()) == (shape, names)
    assert value.labelling.sizes.tolist() == json.loads(row["class_sizes"])
    assert np.sum(value.nlab == 0) == int(row["unlabeled"])
    sums = [float(row["data_sum"]), float(row["data_abs_sum"])]
    assert_allclose([value.data.sum(), np.abs(value.data).sum()], sums, atol=1e-6)
    np.testing.assert_equal(value.labelling.prior, prior if prior and prior[0] > 0 else None)
    for size, total in zip(("objsize", "featsize"), shape, strict=True):
        stated = json.loads(row[size])
        sound = np.prod(stated) == total and all(side == int(side) for side in stated)
        assert list(getattr(value, size)) == (stated if sound else [total])


def test_soft_labels_targets_labellings_and_images():
    s = loadmat(FILES / "datasets.mat")
    assert (s["soft"].labtype, s["regression"].labtype) == ("soft", "targets")
    assert_array_equal(s["soft"].targets, s["soft_labels"])
    assert_array_equal(s["regression"].targets, s["y"])
    assert_array_equal(s["regression"].data, s["x"])
    assert s["regression"].featlab.tolist() == ["x_1", "x_2"]
    lists = [labelling.names.tolist() for labelling in s["two_labellings"].labellings.values()]
    assert lists == [[1, 2], ["u", "v"]]
    assert s["two_labellings"].lablist.tolist() == ["u", "v"]
    assert s["images"].featsize == (3, 4)
    assert_array_equal(s["images"].data[1].reshape(3, 4, order="F"), s["pixels"][:, :, 1])


def test_priors_costs_and_the_order_of_the_classes(s):
    a = s["costly"]
    assert (a.name, a.prior.tolist(), a.cost[0].tolist()) == ("Fruit", [0.2, 0.5, 0.3], [0, 1, 4])
    assert_array_equal(a.data, s["x"])
    assert s["turned"].labels[[0, 12, 27]].tolist() == ["pear", "apple", "fig"]
    assert np.flatnonzero(s["some"].nlab == 0).tolist() == [1, 19, 39]


def test_each_labelling_keeps_its_own_priors(s):
    a = s["several"]
    assert (list(a.labellings), a.lablistname) == (["default", "big", "reverse"], "big")
    assert a.labelling.prior is None
    assert changelablist(a, "default").prior.tolist() == [0.2, 0.5, 0.3]
    assert changelablist(a, "reverse").labels[[0, 44]].tolist() == [3, 1]


def test_identifiers_user_fields_and_feature_sets(s):
    a = s["tagged"]
    assert (a.ident[0], getident(a, "file")[44], getuser(a, "origin")) == (101, "n45", "lab 2")
    assert s["joined"].featsets == (2, 1)


def test_sparse_integer_and_single_data(s):
    assert s["sparse_data"].data.tolist() == [[1, 0], [0, 2], [0, 0]]
    assert (+(s["bytes"] + s["bytes"])).tolist() == [[400, 200], [510, 0]]
    assert s["bytes"].lablist.tolist() == [0.5, 1.5]
    assert s["singles"].data.dtype == np.float32
    assert s["nothing"].shape == (0, 0)


@pytest.mark.parametrize("file", ["objects_v6.mat", "objects_v7.mat"])
def test_names_beyond_ascii(file):
    a = prload(FILES / file, "accents")
    assert (a.labels.tolist(), a.featlab.tolist()) == (["café", "thé", "水"], ["größe", "b"])
    assert a.name == "Boissons à 水"


def test_cells_structs_and_plain_values(s):
    two, text, (gap,) = s["nested"]["sets"]
    assert (two.lablist.tolist(), text, s["nested"]["count"]) == ([10, 20], "text", 3)
    assert gap.labelling.sizes.tolist() == [12, 0, 18]
    assert_array_equal(s["as_struct"].labels, two.labels)
    assert s["complex_number"].tolist() == [[1 + 2j, 3]]
    assert s["truths"].dtype == bool
    old = loadmat(FILES / "plain_v4.mat")
    assert (old["t"].shape, old["word"]) == ((8, 3), "pear")


def test_early_layouts(tmp_path):
    x, names = np.arange(24.0).reshape(4, 6), np.array(["pear", "fig "])
    cell = np.empty(1, object)
    cell[0] = names
    three = {"d": x, "l": [[2], [1], [1], [2]], "p": [[0.9], [0.1]], "f": [], "s": 0}
    four = {"data": x, "lablist": names, "nlab": [[1], [-1], [2], [2]], "labtype": "crisp"}
    four |= {
        "targets": [],
        "featlab": [],
        "objsize": 9,
        "featsize": [4, 1.5],
        "ident": [7, 8, 9, 5],
    }
    variables = {
        "images": three | {"ll": cell, "c": 2},
        "pixels": three | {"ll": 0, "c": -2, "l": [[7], [5], [5], [7]]},
        "stale": four | {"prior": [np.nan, np.nan]},
        "wrong": four | {"nlab": [[1], [3], [2], [2]]},
    }
    scipy.io.savemat(tmp_path / "old.mat", variables)
    with pytest.warns(UserWarning, match="wrong was not converted: its class numbers do not fit"):
        images, pixels, stale, _ = loadmat(tmp_path / "old.mat").values()
    assert images.labels.tolist() == ["fig", "pear", "pear", "fig"]
    assert (images.featsize, images.prior.tolist()) == ((2, 3), [0.9, 0.1])
    assert (pixels.objsize, pixels.labels.tolist()) == ((2, 2), [7, 5, 5, 7])
    assert (stale.objsize, stale.featsize, stale.labelling.prior) == ((4,), (6,), None)
    assert (stale.nlab.tolist(), stale.ident.tolist()) == ([1, 0, 2, 2], [7, 8, 9, 5])


def test_what_cannot_be_converted_is_named_and_the_rest_loads():
    with pytest.warns(UserWarning) as caught:
        s = loadmat(FILES / "objects_v7.mat")
    first, second = sorted(str(warning.message) for warning in caught)
    assert first.startswith("loadmat: quadratic[1] was not converted: it runs 'gtm'")
    assert second.startswith("loadmat: untrained was not converted: it runs 'drbmc'")
    assert caught[0].filename == __file__
    a, w = s["quadratic"]
    assert w.fields["mapping_file"] == "sequential"
    for use in (lambda: a * w, lambda: +a * w, lambda: w * classc, lambda: ldc(prdataset(w))):
        with pytest.raises(PrpyError, match=r"quadratic\[1\] was not converted"):
            use()


def test_prload_and_the_choice_of_variables():
    assert prload(FILES / "datasets", "soft").labtype == "soft"
    assert list(prload(FILES / "datasets", "soft*")) == ["soft", "soft_labels"]
    assert list(loadmat(FILES / "datasets", "x")) == ["x"]
    assert len(prload(FILES / "datasets")) == 8
    with pytest.raises(PrpyError, match=r"^prload: .* has no variable 'z'. It has: images, pixels"):
        prload(FILES / "datasets", "z")
    with pytest.raises(PrpyError, match=r"^prload: untrained was not converted"):
        prload(FILES / "objects_v7", "untrained")
