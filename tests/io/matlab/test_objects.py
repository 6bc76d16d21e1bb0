"""MATLAB's strings, categoricals, tables and times, in files that mat-io writes."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from prpy import PrpyError, load, loadmat, prdataset, prload, save
from tests.io.mat73_files import library
from tests.io.matlab_files import assert_same, cell

pytestmark = pytest.mark.filterwarnings("ignore:::matio")


@pytest.fixture(params=["v7", "v7.3"])
def saved(request, tmp_path):
    def write(**variables):
        matio.save_to_mat(str(tmp_path / "file.mat"), variables, version=request.param)
        return tmp_path / "file.mat"

    matio = library("matio")
    return write


def strings(rows):
    return np.array(rows, np.dtypes.StringDType(na_object=np.nan))


def instance(classname, **properties):
    return library("matio").utils.matclass.MatlabOpaque(properties, classname)


def test_strings_are_as_characters_are(saved):
    path = saved(
        a=strings([["é😀 "]]),
        b=strings([["fig"], [np.nan], ["pear"]]),
        c=strings([["a", "b", "c"], ["d", "e", "f"]]),
        d={"inner": cell(strings([["deep"]]), np.ones((1, 1)))},
    )
    assert_same(
        loadmat(path),
        {
            "a": "é😀 ",
            "b": np.array(["fig", "", "pear"]),
            "c": np.array([["a", "b", "c"], ["d", "e", "f"]]),
            "d": {"inner": ["deep", np.float64(1)]},
        },
    )


def categorical(codes, *names, ordinal=False):
    return instance(
        "categorical",
        categoryNames=cell(*names, shape=(-1, 1)),
        codes=np.array(codes, np.uint8),
        isOrdinal=np.array([[ordinal]]),
    )


def test_categoricals(saved):
    row = categorical([[2, 0, 1]], "small", "medium", "large", ordinal=True)
    row, square = loadmat(saved(row=row, square=categorical([[1, 2], [0, 1]], "a", "b"))).values()
    expected = pd.Categorical(["medium", None, "small"], ["small", "medium", "large"], ordered=True)
    assert row.equals(expected) and row.ordered
    assert square.tolist() == [["a", "b"], ["", "a"]]
    assert prdataset(np.eye(3), row).nlab[1] == 0


def test_a_table_makes_a_dataset(saved):
    frame = pd.DataFrame({"width": [1.5, 2, 3], "seeds": np.uint8([4, 5, 6])}, ["r1", "r2", "r3"])
    frame["label"] = pd.Categorical(["pear", None, "fig"])
    table = prload(saved(table=frame), "table")
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(table)), frame)
    a = prdataset(table, "label")
    assert (a.featlab.tolist(), a.ident.tolist()) == (["width", "seeds"], ["r1", "r2", "r3"])
    assert (a.lablist.tolist(), a.nlab.tolist()) == (["fig", "pear"], [2, 0, 1])


def table(n_rows, **columns):
    frame = pd.DataFrame(np.zeros((1, len(columns))), columns=list(columns))
    properties = library("matio").utils.converters.mattables.table_to_mat(frame)
    changes = {"data": cell(*columns.values()), "nrows": np.array([[float(n_rows)]])}
    return instance("table", **(properties | changes))


@pytest.mark.parametrize("n", [1, 2])
def test_every_kind_of_column(saved, n):
    stored = table(
        n,
        x=np.array([[1.0, 2], [3, 4]])[:n],
        cells=cell("fig", "é", shape=(2, 1))[:n],
        padded=np.array(["a  ", "bcd"] if n > 1 else ["a"]),
        text=strings([["one"], [np.nan]])[:n],
        yes=np.array([[True], [False]])[:n],
        z=np.array([[1j], [2]])[:n],
        kind=categorical([[2], [1]][:n], "u", "v"),
    )
    expected = {"x_1": [1.0, 3], "x_2": [2.0, 4], "cells": ["fig", "é"], "padded": ["a", "bcd"]}
    expected |= {"text": ["one", np.nan], "yes": [True, False], "z": [1j, 2]}
    expected |= {"kind": pd.Categorical(["v", "u"])}
    path = saved(t=stored)
    save(path.with_suffix(".prpy"), prload(path, "t"))
    for frame in (prload(path, "t"), load(path.with_suffix(".prpy"))):
        pd.testing.assert_frame_equal(frame, pd.DataFrame(expected)[:n])


def test_times(saved):
    old = np.array([["1500-03-01T01:02:03.004", "NaT"]], "datetime64[ms]")
    milliseconds = np.where(np.isnat(old), np.nan, old.astype(float))
    path = saved(
        a=instance("datetime", data=milliseconds),
        b=instance("datetime", data=np.array([[0.25j]]), tz="Asia/Tokyo"),
        c=instance("duration", millis=np.array([[1500.0]]), fmt="s"),
        d=pd.DataFrame({"x": [1.0, 2]}, pd.DatetimeIndex(["2024-02-29", "2024-03-05"], name="Day")),
    )
    a, b, c, d = loadmat(path).values()
    np.testing.assert_array_equal(a, old[0])
    assert (b, c) == (np.datetime64("1970-01-01T09:00:00.000250"), np.timedelta64(1500, "ms"))
    assert d.loc["2024-03-05", "x"] == 2


def test_another_class_gives_its_properties_and_spares_the_rest(saved):
    own = instance("lab.Sample", mass=np.array([[2.0]]), by=strings([["Ann"]]))
    own.properties["itself"] = own
    path = saved(a=own, b=instance("categorical", codes=np.ones((1, 1))), c=strings([["fine"]]))
    with pytest.warns(UserWarning) as caught:
        a, _, c = loadmat(path).values()
    assert "a was not converted: it is of the MATLAB class lab.Sample" in str(caught[0].message)
    assert "b was not converted: it is damaged" in str(caught[1].message)
    assert (a.fields, c) == ({"mass": 2, "by": "Ann", "itself": {}}, "fine")


def test_objects_count_as_often_as_they_are_referred_to(saved):
    inner = strings([["core"]])
    for _ in range(25):
        inner = table(1, a=cell(inner), b=cell(inner))
        inner.properties.pop("props")
    wide = strings([["x" * 2**15] + [""] * 2**15])
    path = saved(doubling=inner, wide=wide, long=table(2**40, x=np.ones((1, 1))))
    for name in ("doubling", "wide", "long"):
        with pytest.raises(PrpyError, match=f"^loadmat: {name} is larger than the limit of 2 GiB"):
            loadmat(path, name)


def test_without_mat_io_the_warning_says_what_to_install(saved, monkeypatch):
    path = saved(text=strings([["a"]]), x=np.ones((1, 1)))
    monkeypatch.setitem(sys.modules, "matio", None)
    with pytest.warns(UserWarning, match="text was not .* needs mat-io.*pip install"):
        assert loadmat(path)["x"] == 1


def test_the_options_of_pandas_stay(saved):
    program = (
        "import sys, pandas as pd, prpy; pd.options.future.infer_string = False;"
        "print(prpy.prload(sys.argv[1], 'text'), pd.options.future.infer_string)"
    )
    command = [sys.executable, "-c", program, saved(text=strings([["a"]]))]
    assert subprocess.run(command, capture_output=True, text=True).stdout.split() == ["a", "False"]
