"""Applying a saved model to a new table."""

import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import prpy
from prpy import PrpyError
from prpy.io.writing import csv_bytes
from prpy.workbench.cli import main
from prpy.workbench.study import *
from tests.workbench.study.tables import DOSES, frame, quick


def applied(model, content, **options):
    content = content.encode() if isinstance(content, str) else csv_bytes(content)
    return predict(model, io.BytesIO(content), **options)


@pytest.fixture(scope="module")
def model():
    return quick(frame()).model


@pytest.mark.parametrize("tune", ["none", "f1"])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_saved_model_gives_the_predictions_file(name, tune):
    few = {"forest": {"trees": 5}, "boosting": {"stages": 5}}.get(name, {})
    result = quick(frame(DOSES), classifier=CLASSIFIERS[name](**few), tune=tune)
    found = applied(load_model(io.BytesIO(model_bytes(result))), frame(DOSES)).frame
    expected = result.predictions.drop(columns="true").set_index("row")
    pd.testing.assert_frame_equal(
        found.set_index("row").loc[expected.index, expected.columns], expected, check_dtype=False
    )


def test_a_refitted_model_saw_all_rows_and_leaves_the_test_as_it_was():
    tested, refitted = quick(frame()), quick(frame(), refit=True)
    a = refitted.sample.a
    assert refitted.metrics.equals(tested.metrics) and "on 70 rows" in tested.model_description
    assert +(a * refitted.model) == pytest.approx(+(a * prpy.logregc(a)))


def test_columns_go_by_name_and_the_others_are_ignored(model):
    clean = applied(model, "x,y,z\n0.5,1,2\n3.5,-1,0\n").frame
    untidy = applied(
        model,
        "Run 7\n\nZ;when;Cell ID;count; X ;y\n2;01/02/2024;007;1.234;0,5;1\n"
        "0;03/04/2024;007;n.d.;3,5;-1\n",
    ).frame
    assert untidy.pop("Cell ID").tolist() == ["007", "007"] and untidy["row"].tolist() == [4, 5]
    assert untidy.drop(columns="row").equals(clean.drop(columns="row"))
    assert list(clean) == ["row", "predicted", "p(a)", "p(b)", "problem"]
    assert clean["predicted"].tolist() == ["a", "b"]


def test_an_incomplete_row_is_marked_and_stops_no_other(model):
    found, notes = applied(
        model, "id,x,y,z\np,0,,1\nq,3,0,0\nr,inf,0,failed\ns,1e308,,\nt,-1,0,0\n"
    )
    assert found["id"].tolist() == list("pqrst")
    assert found["predicted"].fillna("").tolist() == ["", "b", "", "", "a"]
    assert found["problem"][2] == "no usable value in 'x', 'z'" and np.isnan(found["p(a)"][2])
    assert found["problem"][3] == "no usable value in 'x', 'y', 'z'"
    assert notes == ("3 rows of 5 got no class, first row 2, which has no usable value in 'y'.",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,why,z\n1,2,3\n", "lacks 1 of the model's 3 features: 'y'.*'why'"),
        ("x,y,z\n1,low,3\n2,high,4\n", "needs numbers in 'y', but row 2 has 'low'"),
        ("x,y,z\n1,,3\n2,,4\n", "no row can be classified"),
    ],
)
def test_tables_that_cannot_be_used(model, content, message):
    with pytest.raises(PrpyError, match=message):
        applied(model, content)


def test_a_column_may_hold_more_words_than_numbers(model):
    found = applied(model, "x;y;z\n0,5;1;2\nfailed;1;2\nn.d.;1;2\n").frame
    assert found["p(a)"][0] == applied(model, "x,y,z\n0.5,1,2\n").frame["p(a)"][0]
    assert found["problem"].tolist() == ["", *["no usable value in 'x'"] * 2]


@pytest.mark.parametrize(
    ("header", "cells", "kept"),
    [
        ("ImageNumber,ObjectNumber,Metadata_Well,Count", ["1,1,A1,5", "1,2,A1,6"], 3),
        (" ,Label,notes", ["1,a.tif,dim", "2,a.tif,ok"], 2),
        ("cell_id,mass", ["7,0.5", ",1.5"], 1),
        ("name,mass", ["Rex,0.5", "Rex,1.5"], 1),
        ("Probe,mass", ["107,0.5", "110,1.5"], 1),
        ("mass", ["0.5", "1.5"], 0),
    ],
)
def test_the_output_says_which_object_a_row_is(model, header, cells, kept):
    content = f"{header},x,y,z\n" + "".join(f"{row},0.5,1,2\n" for row in cells)
    names, *lines = prediction_csv(applied(model, content)).decode().splitlines()
    assert names.split(",").index("predicted") == kept + 1
    assert [one.split(",")[1 : kept + 1] for one in lines] == [c.split(",")[:kept] for c in cells]


def test_text_is_a_feature_when_chosen():
    stain = np.repeat(["red", "green", "blue", "red"], [55, 25, 15, 5])
    content = frame(gap=0, stain=stain, sex=["f", "m"] * 50)
    choices = {"classifier": Forest(trees=10), "shuffles": 2, "tune": "f1", "groups": "none"}
    result = quick(content, include=["stain", "sex"], **choices)
    assert result.score("accuracy").value > 0.8
    assert result.importances.drop(columns="std").idxmax().tolist() == ["stain", "stain"]
    assert result.importances["impurity"].sum() == pytest.approx(1)
    content.loc[0, "stain"], content["sex"] = "purple", content["sex"].str.upper()
    found = applied(load_model(io.BytesIO(model_bytes(result))), content).frame.set_index("row")
    assert found["problem"][2] == "no usable value in 'stain'"
    expected = result.predictions.set_index("row")["p(a)"].drop(2, errors="ignore")
    assert found["p(a)"][expected.index].tolist() == pytest.approx(expected.tolist())


def test_a_classifier_that_was_trained_in_python():
    a = prpy.prdataset(frame()[["x", "y"]], [0] * 60 + [1] * 40)
    found = applied(prpy.ldc(a), frame()).frame
    assert found["predicted"].tolist() == (a * prpy.ldc(a) * prpy.labeld).tolist()
    assert found[["p(0)", "p(1)"]].to_numpy() == pytest.approx(+(a * prpy.ldc(a) * prpy.classc))
    for wrong, message in [
        (prpy.ldc(prpy.prdataset(+a, a.labels)), "names of its features"),
        (prpy.pcam(a), "must be a trained classifier"),
        (a, "must be a trained classifier"),
    ]:
        with pytest.raises(PrpyError, match=message):
            applied(wrong, frame())


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = frame({"0": 60, "1": 40}, cell_id=[f"=c{n}" for n in range(100)])
    Path("t.csv").write_bytes(csv_bytes(content, text=["kind"]))
    main(["classify", "t.csv", "--by", "kind", "--classifier", "ldc", "--model", "m.prpy"])
    return Path("m.prpy").read_bytes()


def test_the_command(saved, capsys):
    main(["predict", "m.prpy", "t.csv", "--output", "out.csv"])
    found = pd.read_csv("out.csv")
    assert len(found) == 100 and found["cell_id"][0] == "'=c0"
    assert found["predicted"].tolist() == (found["p(1)"] > 0.5).astype(int).tolist()
    assert "classified 100 rows" in capsys.readouterr().out
    main(["predict", "m.prpy", "t.csv"])
    assert Path("t.predicted.csv").read_bytes() == Path("out.csv").read_bytes()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("classify t.csv --model m.prpy", "To apply it, run: prpy predict m.prpy t.csv"),
        ("classify t.csv --predictions m.prpy", "holds a saved model"),
        ("classify t.csv --model new.prpy --overwrite --metrics m.prpy", "holds a saved model"),
        ("classify t.csv --model t.report.html --report r.html", "new model.\nTo replace"),
        ("classify m.prpy", "run: prpy predict m.prpy FILE"),
        ("classify t.csv --model t.csv --overwrite", "is the table itself"),
        ("predict m.prpy t.csv --output m.prpy", "is the model itself"),
        ("predict m.prpy t.csv --output t.csv", "is the table itself"),
        ("predict t.csv m.prpy", "the model comes first"),
        ("predict t.report.html t.csv", "t.report.html is no saved model"),
        ("predict none.prpy t.csv", "none.prpy"),
    ],
)
def test_nothing_is_replaced_unasked(saved, command, message):
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    with pytest.raises(SystemExit, match=message):
        main(command.split())
    assert {name: Path(name).read_bytes() for name in os.listdir()} == before


def test_a_model_is_replaced_when_asked(saved):
    main(["classify", "t.csv", "--classifier", "qdc", "--model", "m.prpy", "--overwrite"])
    assert Path("m.prpy").read_bytes() != saved and "Normal-2" in load_model("m.prpy").name
