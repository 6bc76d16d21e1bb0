"""Saving MAT files, and files that are damaged, foreign or past a limit."""

import struct
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from prpy import *
from prpy.io.matlab.limits import MAX_DEPTH, MAX_FILE_SIZE
from tests.io.matlab_files import FILES, assert_same_dataset, quietly

STORED = quietly(FILES / "objects_v7.mat") | loadmat(FILES / "datasets.mat")
FROM_MATLAB = Path(scipy.io.matlab.__file__).parent / "tests" / "data"
WORDS = st.text(st.characters(codec="utf-8", min_codepoint=33), min_size=1, max_size=5)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.mat"


def again(path, value, **options):
    savemat(path, {"value": value}, **options)
    return prload(path, "value")


@pytest.mark.parametrize("name", [name for name in STORED if isinstance(STORED[name], Dataset)])
def test_datasets_come_back_whole(path, name):
    assert_same_dataset(again(path, STORED[name]), STORED[name])


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=4), WORDS, st.booleans())
def test_any_names_come_back(tmp_path_factory, pairs, name, octave):
    labels, others = map(list, zip(*pairs, strict=True))
    a = prdataset(np.eye(len(pairs)), labels, featlab=others, ident=others, name=name, user=name)
    path = tmp_path_factory.getbasetemp() / "names.mat"
    assert_same_dataset(again(path, a, octave=octave), a)


def test_unusual_datasets_come_back(path, a):
    two_targets = prdataset(+a, +a[:, :2], labtype="targets")
    for b in (
        a[:1, :1],
        a[:0],
        a[:, :0],
        a * ldc(a),
        horzcat(a, prdataset(+a)),
        prdataset([np.nan, np.inf], [2**60, 2**60 + 1], ident=[2**62, 2**62 + 1]),
        setcost(a, np.ones((3, 4))),
        setident(a, np.arange(120).reshape(60, 2)),
        setident(a, np.arange(120).reshape(60, 2).astype(str)),
        setuser(a, {"notes": ["one", {"depth": 2}], "x": np.eye(2)}),
        addlabels(two_targets, a.labels, "fruit"),
        addlabels(setlabtype(a, "soft"), a.labels, "fruit"),
    ):
        assert_same_dataset(again(path, b), b)


def test_a_dataset_is_laid_out_as_prtools_lays_it_out(path):
    def layout(value):
        if value.dtype.names:
            names = [name for name in value.dtype.names if name not in ("version", "user")]
            return value.dtype.names, [layout(value[0, 0][name]) for name in names]
        if value.dtype == object:
            return value.shape, [layout(item) for item in value.flat]
        return (value.dtype, value.tolist()) if value.size else None

    for name in ("soft", "regression", "two_labellings", "images"):
        savemat(path, {name: STORED[name]})
        ours, theirs = (
            scipy.io.loadmat(f, mat_dtype=True)[name] for f in (path, FILES / "datasets.mat")
        )
        if name != "soft":  # there PRTools leaves the class numbers stale
            assert layout(ours) == layout(theirs)
        assert (ours.classname, ours.dtype) == ("prdataset", theirs.dtype)


def test_plain_values_come_back(path, a):
    values = {"k": 3, "yes": True, "text": "é😀 ", "blank": "", "rows": [[1, 2], [3, 4]], "z": 1j}
    values |= {"list": ["a", 1, []], "deep": {"none": {}}, "names": np.array(["a", "bcd"])}
    np.testing.assert_equal(again(path, values), values)
    assert again(path, np.arange(3, dtype=np.uint8)).dtype == np.uint8
    assert again(path, scipy.sparse.eye_array(2, dtype=int)).toarray().tolist() == [[1, 0], [0, 1]]
    labc = clustk(a, [2, 5])
    np.testing.assert_equal(again(path, labc) - 1, np.asarray(labc))
    frame = again(path, pd.DataFrame({"x": [1, 2]}, pd.to_datetime(["2024-02-01", "2024-02-02"])))
    assert (frame.featlab.tolist(), frame.ident[0][:10]) == (["x"], "2024-02-01")


def test_a_deprecation_is_no_sign_of_damage(path, monkeypatch):
    def nagging(*arguments, read=scipy.io.loadmat, **options):
        warnings.warn("this call is deprecated", DeprecationWarning, stacklevel=2)
        return read(*arguments, **options)

    monkeypatch.setattr(scipy.io, "loadmat", nagging)
    for version in "45":
        scipy.io.savemat(path, {"x": scipy.sparse.eye_array(2).tocsc()}, format=version)
        x = prload(path, "x")
        assert scipy.sparse.isspmatrix(x) and x.toarray().tolist() == [[1, 0], [0, 1]]


def nested(depth):
    return [nested(depth - 1)] if depth else "core"


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"x": 1, "w": ldc}, "cannot save w: mappings cannot be written"),
        ({"_x": 1}, "does not allow '_x'"),
        ({"s": {"a b": 1}}, "cannot save s: MATLAB does not allow 'a b'"),
        ({"x": {1, 2}}, "cannot save x: MATLAB has no type"),
        ({"x": STORED["untrained"]}, "untrained was not converted"),
        ({"a": prdataset([[1, 2]], featlab=["x", "x "])}, "'x ' ends in a blank"),
        ({"x": nested(MAX_DEPTH + 1)}, "more than 100 levels"),
        ({"x": np.broadcast_to(0.0, (2**15, 2**14))}, "limit of 2 GiB"),
        ({f"x{n}": np.broadcast_to(0.0, (2**14, 2**13)) for n in range(17)}, "limit of 16 GiB"),
        (prdataset([1]), "need names"),
    ],
)
def test_a_failed_save_leaves_the_old_file(path, variables, message):
    savemat(path, {"old": 1})
    with pytest.raises(PrpyError, match=f"^savemat: .*{message}"):
        savemat(path, variables)
    assert (loadmat(path), list(path.parent.iterdir())) == ({"old": 1}, [path])


def test_limits_on_loading(path):
    assert again(path, nested(MAX_DEPTH)) == nested(MAX_DEPTH)
    value = np.zeros(1)
    for _ in range(MAX_DEPTH + 1):
        value = {"inner": value}
    scipy.io.savemat(path, {"deep": value})
    with pytest.raises(PrpyError, match="deep is nested more than 100 levels"):
        loadmat(path)
    scipy.io.savemat(path, {"big": 1.0})
    with path.open("r+b") as file:
        file.seek(132)
        file.write(struct.pack("=I", 2**31 + 8))
        file.truncate(2**31 + 144)
        file.flush()
        with pytest.raises(PrpyError, match="big is larger than the limit of 2 GiB"):
            loadmat(path)
        file.truncate(MAX_FILE_SIZE + 1)
        with pytest.raises(PrpyError, match="larger than the limit of 16 GiB"):
            loadmat(path)
        file.truncate(0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89HDF\r\n\x1a\n" + bytes(400), r"HDF5 file, but no MAT file.*Octave.*save\('-v7'"),
        ((FILES / "octave_text.mat").read_bytes(), r"Octave's own format.*save\('-v7'"),
        (b"1,2\n3,4\n", "not a MAT file"),
        (b"", "cut off"),
        (bytes(500), "cut off or corrupt"),
    ],
    ids=["hdf5", "octave", "table", "empty", "zeros"],
)
def test_other_formats_are_recognised(path, content, message):
    with pytest.raises(PrpyError, match=r"^loadmat: there is no file"):
        loadmat(path)
    path.write_bytes(content)
    with pytest.raises(PrpyError, match=rf"^loadmat: .*file\.mat.*{message}"):
        loadmat(path)


def test_a_cut_or_a_changed_byte_is_noticed(path):
    a = STORED["accents"]
    savemat(path, {"a": a})
    whole = path.read_bytes()
    for place in [*range(129, 150), *range(150, len(whole), 7), len(whole) - 1]:
        changed = whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
        for content in (whole[:place], changed):
            path.write_bytes(content)
            with pytest.raises(PrpyError, match=r"cut off or corrupt|larger than the limit"):
                loadmat(path)


def test_damage_without_a_checksum_gives_values_or_a_clear_error(path):
    whole, rng, refused = (FILES / "objects_v6.mat").read_bytes(), np.random.default_rng(0), 0
    for place in rng.integers(128, len(whole), 150):
        path.write_bytes(whole[:place] + rng.bytes(1) + whole[place + 1 :])
        try:
            quietly(path)
        except PrpyError:
            refused += 1
    assert 20 < refused < 150


@pytest.mark.skipif(not FROM_MATLAB.exists(), reason="SciPy was installed without its tests")
def test_files_that_matlab_wrote():
    for file in FROM_MATLAB.glob("test*matrix_*.mat"):
        (value,) = loadmat(file).values()
        assert value.dtype == np.float64
        np.testing.assert_equal(value, list(scipy.io.loadmat(file).values())[-1])
    assert prload(FROM_MATLAB / "logical_sparse.mat", "sp_log_5_4").sum() == 5
    japanese = (FROM_MATLAB / "japanese_utf8.txt").read_bytes().decode()
    assert loadmat(FROM_MATLAB / "testunicode_7.4_GLNX86.mat") == {"testunicode": japanese}
    with pytest.warns(UserWarning, match="was not converted: .* class function_handle"):
        assert loadmat(FROM_MATLAB / "some_functions.mat")["a"] == -3.9
    with pytest.warns(UserWarning, match="testobject was not converted: .* class inline"):
        loadmat(FROM_MATLAB / "testobject_6.1_SOL2.mat")
