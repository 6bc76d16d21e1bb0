"""Small folders in the forms that the releases of PRDatasets have."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from prpy import *
from prpy.core.settings import settings

FRUIT = prdataset([[1, 2], [3, 4], [5, 6]], [1, 0, 1])
BIOMED = "-1 10 30 9 1.5 2 3 4  2\n-1 11 40 9 NaN 5 6 7  1\n-2 12 50 9 2.5 8 9 .5 1\n"
BIOMED_M = """% It's a comment; a = load('other.dat')
function x = biomed(val)
if nargin<1, val = 'mean'; end
cl = {'well' 'ill, 50%'};
tests = {'a''' 'b'};
fl = [{'age'} strcat('x-',tests) ...
   strcat('y-',tests)];
a = load(fullfile(pp,'biomed.dat'));
x = pr_dataset(a(:,[3 5 6 7 8]),cl(a(:,end)));
x = setfeatlab(x,fl);
x = setname(x,'Blood');
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "datasets_folder", None)
    monkeypatch.setenv("PRPY_DATASETS", str(tmp_path))
    return tmp_path


def test_spellings_subfolder_and_variables(folder):
    (folder / "Data").mkdir()
    for part in ("fac", "fou", "kar", "mor", "pix", "zer"):
        savemat(folder / "Data" / f"MFEAT-{part}.MAT", {"note": "text", "z": FRUIT})
    savemat(folder / "80x.mat", {"x": np.eye(2)})
    assert_array_equal(+prdatasets("Mfeat_zer"), +FRUIT)
    assert (prdatasets("mfeat").shape, prdatasets("x80").shape) == ((3, 12), (2, 2))
    assert prdatasets()[::7] == ["mfeat", "x80"]
    with pytest.raises(PrpyError, match=r"^prdatasets: .* nearest are 'mfeat_zer'"):
        prdatasets("mfeat_zr")


def test_the_m_file_gives_the_file_and_the_names(folder):
    savemat(folder / "stones.mat", {"a": FRUIT})
    text = """function a = fruit(M,N);
        a = prdataset('stones',M,N);
        a = setlablist(a,str2mat('plum ', ... ripe
            'fig'));
        a = setfeatlab(a,['mass';'size']);
    """
    (folder / "fruit.m").write_text(text, newline="\r\n")
    a = prdatasets("fruit")
    assert (a.labels.tolist(), a.featlab.tolist()) == (["fig", "plum", "fig"], ["mass", "size"])
    (folder / "fruit.m").write_text(text + "a(:,1) = [];")
    with pytest.warns(UserWarning, match=r"a\(:,1\) = \[\]', which is not run") as caught:
        assert prdatasets("fruit").shape == (3, 2)
    assert caught[0].filename == __file__
    (folder / "stones.mat").unlink()
    with pytest.raises(PrpyError, match=r"has fruit\.m, but not its data \('stones'\)"):
        prdatasets("fruit")


@pytest.mark.parametrize("spelled", [BIOMED, "\ufeff" + BIOMED.replace(" ", ",") + "\r\n% end"])
def test_a_text_file_with_and_without_its_m_file(folder, spelled):
    (folder / "biomed.dat").write_text(spelled, "utf-8")
    a = prdatasets("biomed")
    assert ((+a).tolist(), a.labels.tolist()) == (
        [[30, 1.5, 2, 3, 4], [50, 2.5, 8, 9, 0.5]],
        [2, 1],
    )
    (folder / "biomed.m").write_text(BIOMED_M)
    savemat(folder / "biomed.mat", {"a": FRUIT})
    a = prdatasets("biomed")
    assert (a.name, a.labels.tolist(), (+a)[1, 1]) == ("Blood", ["ill, 50%", "well", "well"], 2)
    assert a.featlab.tolist() == ["age", "x-a'", "x-b", "y-a'", "y-b"]
    assert ismisval(prdatasets("biomed", val=np.nan))
    assert prdatasets("biomed.mat").shape == (3, 2)
    (folder / "biomed.dat").unlink()
    with pytest.warns(UserWarning, match=r"biomed\.dat, which is absent"):
        assert prdatasets("biomed").shape == (3, 2)


def test_the_sets_with_rules_of_their_own(folder):
    (folder / "car.data").write_text("low,a,2,2,b,c,unacc\nhigh,a,5more,2,b,c,acc\n")
    a = prdatasets("car")
    assert ((+a)[:, 0].tolist(), getfeatdom(a)[0].tolist()) == ([1, 2], ["low", "high"])
    np.savetxt(folder / "heart.dat", np.column_stack([np.ones((3, 13)), [0, 3, 1]]))
    assert prdatasets("heart").labels.tolist() == [0, 1, 1]
    np.savetxt(folder / "breastorg.dat", [[99, -1, *range(8), 2], [98, 3, *range(8), 4]])
    assert (+prdatasets("breast", val=0))[:, 0].tolist() == [0, 3]
    np.savetxt(folder / "arrhythmia.dat", [[*range(279), 1], [*range(279), 16]])
    assert (+prdatasets("arrhythmia"))[0, 12:14].tolist() == [12, 14]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3 4 1\n1,5 2 3 4 2", "line 2 has 6 values instead of 5"),
        ("1 2 3 4 1\n1 2 3 4 7", "7.0 is none of its classes"),
        ("1 2 3 4 Iris-setosa", "Iris-setosa"),
        ("", "fewer than two classes"),
    ],
)
def test_another_layout_is_refused(folder, text, message):
    (folder / "iris.dat").write_text(text)
    with pytest.raises(PrpyError, match=message):
        prdatasets("iris")


def test_the_folder_is_given_remembered_or_in_the_environment(folder, monkeypatch):
    for name in ("given", "prdatasets"):
        (folder / name).mkdir()
        savemat(folder / name / f"{name}.mat", {"a": FRUIT})
    assert len(prdatasets("given", folder / "given")) == 3
    assert prdatasets() == []
    monkeypatch.delenv("PRPY_DATASETS")
    monkeypatch.chdir(folder)
    assert prdatasets() == ["prdatasets"]
    monkeypatch.chdir("given")
    with pytest.raises(PrpyError, match="PRPY_DATASETS"):
        prdatasets("given")
    with pytest.raises(PrpyError, match="is a folder"):
        prdatasets(str(folder))
    assert prdatasets(folder=".") == ["given"]
    monkeypatch.chdir(folder)
    assert len(prdatasets("given")) == 3


def test_a_name_may_hold_its_folder(folder, monkeypatch):
    (folder / "mine").mkdir()
    savemat(folder / "mine" / "fruit.mat", {"a": FRUIT})
    savemat(folder / "fruit.mat", {"a": FRUIT[:1]})
    assert len(prdatasets(folder / "mine" / "fruit.mat")) == 3
    assert len(prdatasets("mine/Fruit", folder)) == 3
    monkeypatch.chdir(folder / "mine")
    assert (len(prdatasets("./fruit")), len(prdatasets("fruit"))) == (3, 1)
    for name, message in ("absent/fruit", "no folder"), ("fruit/", "end in"), (folder, "a folder"):
        with pytest.raises(PrpyError, match=message):
            prdatasets(name)
