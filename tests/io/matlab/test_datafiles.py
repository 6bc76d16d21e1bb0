"""PRTools' datafiles, as matfiles/datafiles/make.m wrote and read them under Octave."""

import pickle
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_limits

from prpy import *
from prpy.images import datafile
from prpy.io.matlab.datafiles import readers
from prpy.io.matlab.datafiles.folders import is_mat_file
from prpy.io.matlab.datafiles.paths import located, relative_name
from prpy.io.matlab.values import as_cell
from tests.images.helpers import GREY, write
from tests.io.mat73_files import save73

FILES = Path(__file__).parents[1] / "matfiles" / "datafiles"
EXPECTED = {row[0]: (name, *row[1:]) for name, row in loadmat(FILES / "expected.mat").items()}
SMALL = im_box(0, 1) * im_resize([4, 4])
# Folders, each with the steps that give its objects one size.
FOLDERS = {
    **dict.fromkeys(["raw", "cells", "created"], SMALL),
    **dict.fromkeys(["colour", "matrices", "halfbaked", "soft", "mature", "softmature"]),
}


def opened(folder, *arguments):
    a, steps = prdatafile(folder, *arguments), FOLDERS.get(Path(folder).name)
    return a if steps is None else a * steps


def assert_as_in_prtools(a, recipe):
    _, data, labels, ident = EXPECTED[recipe]
    a = prdataset(a)
    assert_allclose(+a, data, atol=1e-12)
    assert_array_equal(a.labels, labels)
    assert_array_equal(getident(a), np.ravel(ident))


@pytest.fixture
def copy(tmp_path):
    """Copies one of the folders, and may rename it."""
    return lambda name, new=None: shutil.copytree(FILES / name, tmp_path / (new or name))


def edit(path, **changes):
    """Save a definition as the struct that MATLAB makes of it without PRTools, with changes."""
    stored = scipy.io.loadmat(path, appendmat=False, mat_dtype=True)
    name, record = next((key, value) for key, value in stored.items() if key[0] != "_")
    fields = {field: record[0, 0][field] for field in record.dtype.names}
    for field, change in changes.items():
        fields[field] = change(fields) if callable(change) else change
    fields = {field: value for field, value in fields.items() if value is not None}
    scipy.io.savemat(path, {name: fields}, appendmat=False)


def cell(*items):
    return as_cell(list(items), (1, len(items)))


def call(command, *pars):
    return {"preproc": command, "pars": cell(*pars)}


@pytest.fixture
def reads(monkeypatch):
    """How often each MAT file is read."""
    counts, read = Counter(), readers.read_plain
    monkeypatch.setattr(
        readers, "read_plain", lambda path: counts.update([path.name]) or read(path)
    )
    with threadpool_limits(1):
        yield counts


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_gives_what_prtools_reads(name):
    assert isdatafile(prdatafile(FILES / name))
    assert_as_in_prtools(opened(FILES / name), f"{name} * small" if FOLDERS[name] else name)


@pytest.mark.parametrize("recipe", [recipe for recipe in EXPECTED if "bandsel" not in recipe])
def test_a_saved_datafile_runs_its_queue(recipe):
    a = prload(FILES / "saved.mat", EXPECTED[recipe][0])
    assert isdatafile(a)
    assert_as_in_prtools(a, recipe)
    assert_as_in_prtools(pickle.loads(pickle.dumps(a)), recipe)


def test_selected_bands_are_those_that_were_asked_for():
    """PRTools 5.4.2 gives the first band, whatever was selected."""
    saved, images = loadmat(FILES / "saved.mat"), data2im(prdatafile(FILES / "colour"))
    same, each = (saved[EXPECTED[f"bandsel(colour, {j})"][0]] for j in ("[3 1]", "[3; 2]"))
    assert_array_equal(data2im(same), images[..., [2, 0]])
    assert_array_equal(data2im(each), [images[0, ..., 2], images[1, ..., 1]])


def test_annotations_are_kept():
    assert_allclose(getprior(prdatafile(FILES / "created")), [0.4, 0.6])
    a = prdataset(prdatafile(FILES / "halfbaked"))
    assert (a.name, a.featlab.tolist()) == ("halfbaked", ["height", "width", "mass"])
    assert_allclose(getprior(a), [0.25, 0.75])
    assert getident(a, "file")[:2].tolist() == ["part1.mat", "part2.mat"]
    parts = vertcat([prload(FILES / "soft" / f"part{n}.mat", "a") for n in (1, 2)])
    for name in ("soft", "softmature"):
        assert_array_equal(gettargets(prdatafile(FILES / name)), gettargets(parts))
    d = prload(FILES / "saved.mat", EXPECTED["raw * small * (w * classc)"][0])
    assert_array_equal(d * labeld, d.labels)
    assert d * testc == 0


def test_a_mature_datafile_of_bytes_is_scaled_back():
    """PRTools 5.4.2 writes these, but seeks in them as if they held doubles."""
    exact, rounded = prdataset(prdatafile(FILES / "mature")), prdatafile(FILES / "bytes")
    assert getfeatsize(rounded) == getfeatsize(exact)
    assert_allclose(+rounded, +exact, atol=1 / 256)


def test_pre_cooked_files_are_read_by_their_command(copy):
    expected = [[1, 5], [7, 1], [2, 5], [7, 2]]
    assert_array_equal(+prdatafile(FILES / "precooked"), expected)
    folder = copy("precooked", "again")
    (folder / "precooked.mat").unlink()
    a = prdatafile(folder, "pre-cooked", prarff)
    assert_array_equal(+a[::-1], expected[::-1])
    assert (a.featlab.tolist(), a.labels.tolist()) == (["height", "width"], ["flat", "tall"] * 2)
    with pytest.raises(PrpyError, match=r"part1.arff gave .*needs a dataset"):
        prdatafile(folder, "pre-cooked", len)


@pytest.mark.parametrize(("name", "kind"), [("cells", "cell"), ("halfbaked", "half-baked")])
def test_without_a_definition_the_files_give_the_same(copy, name, kind):
    folder, expected = copy(name), prdataset(opened(FILES / name))
    (folder / f"{name}.mat").unlink()
    before = sorted(folder.iterdir())
    for a in opened(folder), opened(folder, kind):
        assert repr(prdataset(a)) == repr(expected)
        assert_array_equal(+a, +expected)
        assert_array_equal(getident(a, "file"), getident(expected, "file"))
    assert sorted(folder.iterdir()) == before


def test_feature_domains_are_kept(tmp_path):
    a = setfeatdom(prdataset([[1, 2], [3, 4]], ["x", "y"]), [[2, 4, 8]], 1)
    savemat(tmp_path / "part.mat", {"a": a})
    file = prdatafile(tmp_path)
    assert getfeatdom(prdataset(file[::-1]), 1)[0].tolist() == [2, 4, 8]
    assert getfeatdom(prdataset(file + 1), 1) == [None]
    assert getfeatdom(prdataset(setfeatdom(file, [[1, 3]], 0)), 0)[0].tolist() == [1, 3]


@pytest.mark.parametrize("name", ["cells", "halfbaked", "mature", "created"])
def test_a_renamed_folder_keeps_its_definition(copy, name):
    a, b = prdatafile(copy(name, "Copy (2)")), prdatafile(FILES / name)
    assert repr(a) == repr(b)
    assert_array_equal(data2im(a, [3]), data2im(b, [3]))


@pytest.mark.parametrize("name", FOLDERS)
def test_the_files_may_be_of_version_7_3(copy, name):
    folder = copy(name)
    for path in list(filter(is_mat_file, folder.rglob("*"))):
        stored = scipy.io.loadmat(path, appendmat=False, mat_dtype=True, chars_as_strings=False)
        save73(path, {key: value for key, value in stored.items() if key[0] != "_"})
    assert_as_in_prtools(opened(folder), f"{name} * small" if FOLDERS[name] else name)


def test_a_definition_from_windows_and_prtools_4(copy):
    folder = copy("cells")
    edit(
        folder / "cells.mat",
        rootpath="C:\\Users\\Ann\\Data\\Cells",
        files=cell("FLAT", "C:\\Users\\Ann\\Data\\Cells\\tall.mat"),
        dataset=lambda fields: fields["prdataset"],
        prdataset=None,
    )
    assert_as_in_prtools(opened(folder), "cells * small")
    assert_as_in_prtools(prload(folder / "cells.mat", "b") * SMALL, "cells * small")


def test_a_saved_datafile_finds_its_folder_beside_it_or_names_the_remedy(copy, tmp_path):
    shutil.copy(FILES / "cells" / "cells.mat", saved := tmp_path / "work.mat")
    edit(saved, rootpath=str(FILES / "cells"))  # which exists, but is never followed
    with pytest.raises(
        PrpyError, match=r"no file .*flat.mat. Copy or link the folder 'cells' into"
    ):
        prload(saved, "b")
    edit(saved, rootpath="D:\\course\\data\\cells")
    copy("cells", "data/cells")
    assert_as_in_prtools(prload(saved, "b") * SMALL, "cells * small")


@pytest.mark.parametrize(
    "name",
    ["../outside", "..\\outside.mat", "sub/../../outside", "{}/outside.mat", "C:..\\outside"],
)
def test_stored_names_stay_inside_the_folder(copy, tmp_path, name):
    folder = copy("cells")
    shutil.copy(folder / "flat.mat", tmp_path / "outside.mat")
    edit(folder / "cells.mat", files=cell(name.format(tmp_path), "tall.mat"))
    with pytest.raises(PrpyError, match=r"not inside its folder|no file .*cells.*outside.mat"):
        prdatafile(folder)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from([*"./\\", "..", "C:", "flat", "1.png", "raw"])).map("".join)] * 2)
def test_no_name_leads_outside(name, directory):
    root = (FILES / "raw").resolve()
    try:
        (found,) = located(root, [relative_name(name, directory)])
    except PrpyError:
        return
    assert root in (root / found).resolve().parents


@pytest.mark.parametrize("preproc", [call("system"), call("imread", 2.0), call("prarff")])
def test_an_unknown_read_command_is_not_run_but_can_be_replaced(copy, preproc):
    edit((folder := copy("raw")) / "raw.mat", preproc=preproc)
    with pytest.raises(PrpyError, match=r"raw.mat defines .*does not run.*readcmd=function"):
        prdatafile(folder)
    assert_as_in_prtools(opened(folder, "raw", "imread"), "raw * small")
    assert prdatafile(folder, lambda path: np.ones(3)).shape == (6, 3)


def test_an_unknown_queued_function_is_refused(copy):
    edit((folder := copy("cells")) / "cells.mat", preproc=call("delete", "flat.mat"))
    with pytest.raises(PrpyError, match=r"cells.mat defines .*'delete'"):
        prdatafile(folder)


def test_an_outdated_list_of_images_hides_none(copy):
    folder = copy("raw")
    write(folder / "tall" / "0.png", GREY)
    with pytest.warns(UserWarning, match=r"raw.mat is out of date: it lacks tall/0.png"):
        assert list(classsizes(prdatafile(folder))) == [3, 4]
    (folder / "flat" / "2.png").unlink()
    with pytest.warns(UserWarning, match=r"out of date: there is no file .*2.png"):
        assert list(classsizes(prdatafile(folder))) == [2, 4]
    (folder / "raw.mat").write_text("# Created by Octave\n")
    with pytest.warns(UserWarning, match=r"raw.mat.* read without this definition"):
        assert len(prdatafile(folder)) == 6


def test_a_definition_that_says_more_than_the_folder_is_followed(copy):
    folder = copy("raw")
    edit(
        folder / "raw.mat",
        postproc=scipy.io.loadmat(FILES / "saved.mat")[EXPECTED["cells * small * w"][0]][0, 0][
            "postproc"
        ],
    )
    write(folder / "tall" / "0.png", GREY)
    with pytest.warns(UserWarning, match=r"it lacks tall/0.png.*move that definition"):
        assert len(prdatafile(folder)) == 6
    (folder / "flat" / "2.png").unlink()
    with pytest.raises(PrpyError, match=r"no file .*2.png. Restore it"):
        prdatafile(folder)


def test_damaged_datafiles_name_the_file(copy):
    cells, mature = copy("cells"), copy("mature")
    a = prdatafile(cells) * SMALL
    for content, message in [
        ([GREY], r"tall.mat holds 1 object, but the datafile needs 2"),
        ([GREY, "text", GREY, GREY], r"object 1 of .*tall.mat is 'text'"),
        (GREY, r"tall.mat holds no cell array"),
    ]:
        savemat(cells / "tall.mat", {"images": content})
        with pytest.raises(PrpyError, match=message):
            prdataset(a)
    (cells / "tall.mat").unlink()
    with pytest.raises(PrpyError, match=r"cannot read .*tall.mat"):
        prdataset(a)
    for changes, message in [({"files": cell("flat")}, "file_index"), ({"type": "patch"}, "patch")]:
        edit(cells / "cells.mat", **changes)
        with pytest.raises(PrpyError, match=f"cells.mat defines .*{message}"):
            prdatafile(cells)
    (mature / "file2").write_bytes(bytes(100))
    with pytest.raises(PrpyError, match=r"file2 is cut off"):
        prdataset(prdatafile(mature))
    with (mature / "file2").open("wb") as file:
        file.truncate(2**31 + 128)
    with pytest.raises(PrpyError, match=r"file2, as doubles, is larger than the limit"):
        prdataset(prdatafile(mature))
    (mature / "file2").unlink()
    (mature / "mature").unlink()
    with pytest.raises(PrpyError, match=r"lacks mature.mat"):
        prdatafile(mature, "mature")


def test_datasets_with_other_features_are_refused(copy):
    (folder := copy("halfbaked")).joinpath("halfbaked.mat").unlink()
    savemat(folder / "part3.mat", {"a": prdataset([[1, 2, 3]], "flat")})
    with pytest.raises(PrpyError, match=r"part3.mat has other features than part1.mat"):
        prdatafile(folder)
    with pytest.raises(PrpyError, match=r"reads its own files"):
        prdatafile(folder, "half-baked", np.load)


@pytest.mark.parametrize("name", ["raw", "cells", "halfbaked", "mature", "precooked"])
def test_every_type_serves_where_a_dataset_does(name, tmp_path):
    import matplotlib.pyplot as plt

    file = opened(FILES / name)
    a = prdataset(file)
    for use in (
        lambda x: x[[3, 0, 3], :],
        lambda x: gendat(x, [1, 1], rng=0)[1],
        lambda x: seldat(x, 2) * 2,
        lambda x: vertcat(x[2:], x[:1]),
        lambda x: vertcat(x, x + 1),
        lambda x: x * (x * (pcam(1) * nmc)),
        lambda x: pickle.loads(pickle.dumps(x)),
    ):
        lazy, eager = prdataset(use(file)), use(a)
        assert repr(lazy) == repr(eager)
        assert_array_equal(lazy.featlab, eager.featlab)
        assert_allclose(+lazy, +eager, atol=1e-12)
    assert prcrossval(file, nmc, 2, rng=0) == prcrossval(a, nmc, 2, rng=0)
    save(tmp_path / "a.prpy", file)
    assert_array_equal(+load(tmp_path / "a.prpy"), +a)
    assert show(file) is not None
    plt.close("all")


@pytest.mark.parametrize("block", [1, 3, 5, 8])
@pytest.mark.parametrize("u", [knnc(2), parzenc(1), pcam(2)], ids=repr)
def test_each_file_is_read_once_in_a_pass(tmp_path, reads, monkeypatch, block, u):
    rng = np.random.default_rng(0)
    images = rng.random((5, 4, 2, 3))
    for number, part in enumerate(images):
        savemat(tmp_path / f"{number}.mat", {"images": list(part)})
    order = rng.permutation(20)
    file = prdatafile(tmp_path)[order] * im_gauss(0.5)
    eager = setlabels(im2obj(images.reshape(20, 2, 3)[order]), file.labels) * im_gauss(0.5)
    w = eager * u
    monkeypatch.setattr(datafile, "_BLOCK_SIZE", 6 * block)
    assert set(reads.values()) == {1}
    for use in prdataset, im2obj, lambda x: im2obj(data2im(x)), w, lambda x: x * w * classc:
        reads.clear()
        assert_allclose(+use(file[:, :]), +use(eager), atol=1e-12)
        assert set(reads.values()) == {1}
    assert_array_equal(file * w * labeld, eager * w * labeld)


def test_objects_that_are_taken_one_by_one_share_a_reading(reads):
    a = prdatafile(FILES / "cells")
    assert len([data2im(a[n]) for n in range(len(a))]) == 10
    assert reads == {"cells.mat": 1, "flat.mat": 1, "tall.mat": 1}


def test_only_the_files_of_the_selected_objects_are_read(reads):
    a = seldat(prdatafile(FILES / "cells"), 2) * SMALL
    assert reads == {"cells.mat": 1}
    prdataset(a)
    assert reads == {"cells.mat": 1, "tall.mat": 1}


@pytest.mark.parametrize("shape", [(1, 6), (6, 1), (2, 3), (3, 2, 2)])
def test_cells_come_column_by_column(tmp_path, shape):
    numbers = np.arange(np.prod(shape), dtype=np.uint8).reshape(shape, order="F")
    scipy.io.savemat(tmp_path / "x.mat", {"c": as_cell(list(numbers.flat), shape)})
    assert (+prdatafile(tmp_path)).ravel().tolist() == list(range(numbers.size))


def test_load_reads_matrices_in_text(tmp_path):
    (tmp_path / "x").mkdir()
    (tmp_path / "x" / "1.txt").write_text("% a row\n1, 2 3\n")
    (tmp_path / "x" / "2.txt").write_text("4\n5\n6\n")
    assert (+prdatafile(tmp_path, "load")).tolist() == [[1, 2, 3], [4, 5, 6]]


def test_slips_in_opening_a_datafile_get_their_remedy(tmp_path):
    (tmp_path / "one.arff").touch()
    with pytest.raises(PrpyError, match="readcmd=prarff"):
        prdatafile(tmp_path, "pre-cooked")
    savemat(tmp_path / "plain", {"x": 1})
    with pytest.raises(PrpyError, match="Give its folder, or read it with loadmat"):
        prdatafile(tmp_path / "plain.mat")
    with pytest.raises(PrpyError, match="Give the datafile's own folder"):
        prdatafile(tmp_path)
