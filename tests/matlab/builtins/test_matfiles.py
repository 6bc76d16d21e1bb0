from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io

import prpy
from prpy import matlab as ml
from prpy.io.matlab.objects import import_matio
from prpy.matlab.builtins.matfiles import names_loaded
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import String, Struct, as_array, as_cell, class_of, shape_of

VALUES = {
    "column cell": as_cell([1.0, "a", as_cell([])], (3, 1)),
    "padded": as_array("é bc  ").reshape(2, 3),
    "blank": "  ",
    "zero character": "a\0",
    "no characters": "",
    "rows without characters": np.empty((2, 0), "U1"),
    "string": String("a"),
    "logical": np.eye(2, dtype=bool),
    "uint64": np.uint64(5),
    "complex single": np.complex64(1 + 2j),
    "no fields": Struct(),
    "no structs": np.empty((0, 1), [("a", object)]),
    "structs": np.array([[(1.0, "x")], [(Struct(c=2.0), "y")]], [("b", object), ("a", object)]),
}


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reloaded(value):
    ml.save("file", workspace={"x": value})
    return ml.load("file").x


@pytest.mark.parametrize("name", VALUES)
def test_a_value_comes_back(name):
    value, back = VALUES[name], reloaded(VALUES[name])
    assert (class_of(back), shape_of(back)) == (class_of(value), shape_of(value))
    assert repr(back) == repr(value)


def test_datasets_and_trained_mappings_come_back():
    a = prpy.iris()
    w = a * (prpy.pcam(2) * prpy.knnc(3))
    back = reloaded(Struct(data=a, models=as_cell([w, prpy.ldc])))
    np.testing.assert_array_equal(+(back.data * back.models[0, 0]), +(a * w))
    np.testing.assert_array_equal(back.data.labels, a.labels)
    assert a * (a * back.models[0, 1]) * prpy.testc == 0.02
    assert scipy.io.loadmat("file.mat")["x"]["data"].item().classname == "prdataset"
    assert prpy.prload("file", "x")["models"][0].shape == w.shape


def test_a_mapping_of_the_user_comes_back():
    Path("shift.m").write_text("function b = shift(a, w)\nb = +a + getdata(w);\n")
    Path("main.m").write_text(
        "w = setname(prmapping('shift', 'trained', 5, [], 2, 2), 'Five');\n"
        "save w w\nclear\nload w\ny = +(prdataset([1 2]) * w); name = getname(w);\n"
    )
    final = ml.run("main.m")
    assert (final["y"].tolist(), final["name"]) == ([[6, 7]], "Five")


def test_what_cannot_be_saved_leaves_the_file():
    ml.save("file", workspace={"x": 1.0})
    with pytest.raises(UnsupportedError, match="cannot save w"):
        ml.save("file", workspace={"x": 2.0, "w": prpy.mapm(lambda x: x)})
    with pytest.raises(MatlabError, match="no variable y"):
        ml.save("file", "y", workspace={"x": 2.0})
    assert ml.load("file").x == 1


def test_appending_replaces_and_keeps():
    scipy.io.savemat("file.mat", {"a": 1.0, "b": 2.0})
    ml.save("file", "-append", "-v7.3", workspace={"b": 3.0, "c": 4.0})
    assert ml.load("file") == Struct(a=1, b=3, c=4)


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_files_of_another_writer(version):
    pytest.importorskip("h5py")
    cell, table = as_cell([np.int8([[1, 2]]), np.zeros((0, 3))], (2, 1)), pd.DataFrame({"a": [1.0]})
    import_matio().save_to_mat("file.mat", {"c": cell, "t": table}, version=version)
    assert repr(ml.load("file", "c").c) == repr(cell)
    with pytest.raises(UnsupportedError, match=r"cannot load t .* table"):
        ml.load("file")
    with pytest.raises(UnsupportedError, match="cannot append"):
        ml.save("file", "-append", workspace={"x": 1.0})


def test_choosing_variables(capsys):
    ml.save("file", workspace={"a1": 1.0, "a2": 2.0, "lambda_": 3.0})
    assert names_loaded(Path("file.mat"), ["a*"]) == ["a1", "a2"]
    assert ml.load("file", "-regexp", "2$") == Struct(a2=2)
    assert ml.prload("file", "a1") == 1
    ml.load("file", "lambda", "b", nargout=0, workspace=(workspace := {}))
    assert workspace == {"lambda_": 3}
    assert ml.lastwarn() == "Variable 'b' not found."


def test_a_name_along_the_path():
    Path("sets").mkdir()
    Path("sets/Fruit.txt").write_text("1 2\n")
    Path("main.m").write_text("x = load('fruit.TXT');")
    assert ml.run("main.m", path=["sets"])["x"].tolist() == [[1, 2]]


def test_a_name_for_windows():
    Path("Data").mkdir()
    ml.save("data\\Sets", workspace={"x": 1.0})
    assert ml.load(".\\DATA\\sets").x == 1
    with pytest.raises(MatlabError, match="there is no file other"):
        ml.load("other")


def test_text_has_the_layout_of_matlab():
    ml.save("2 x.txt", "x", "-ascii", workspace={"x": [1, -0.5]})
    assert Path("2 x.txt").read_text() == "   1.0000000e+00  -5.0000000e-01\n"
    assert names_loaded(Path("2 x.txt"), []) == ["X2_x"]
