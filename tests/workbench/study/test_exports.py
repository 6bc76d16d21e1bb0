"""Figures, files and the command."""

import base64
import csv
import io
import os
import re
import runpy
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import prpy
from prpy.io.frames import read_frame
from prpy.io.writing import csv_bytes
from prpy.workbench.cli import main
from prpy.workbench.study import *
from tests.workbench.study.tables import dishes, frame, quick

CLASSES = ["<b>a</b>", "=1+1", "$x$ \"q\"\n'''\\"]
FEATURES = ["<i>x", "$\\y$", '@z\n"""']


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = frame(dict.fromkeys(CLASSES, 40), dish=[f"=d{n % 8}" for n in range(120)])
    (tmp_path / "t.csv").write_bytes(
        csv_bytes(content.set_axis([*FEATURES, "<k>", "dish"], axis=1))
    )
    return tmp_path / "t.csv"


@pytest.fixture
def result(path):
    filters = [Keep("<k>", CLASSES), Drop("dish", "=d0"), Condition(FEATURES[1], "<=", 1 / 0.7)]
    study = Study(
        by="<k>",
        features=FEATURES,
        filters=filters,
        task=Task(CLASSES),
        groups="dish",
        classifier=Forest(trees=5, depth=4),
        tune="f1",
    )
    return run_study(open_table(path), study)


def test_the_script_gives_the_same_numbers(result, path, capsys):
    (script := path.with_name("again.py")).write_text(script_text(result, Style(axis_size=9)))
    again = runpy.run_path(script)["result"]
    assert again.study == result.study and again.predictions.equals(result.predictions)
    assert again.metrics.equals(result.metrics) and again.importances.equals(result.importances)
    assert capsys.readouterr().out == summary_text(result) + "\n"
    expected = figure_bytes(figures(result, Style(axis_size=9))["roc"], "svg")
    assert path.with_name("study.roc.svg").read_bytes() == expected


def test_the_script_runs_in_another_folder(path, monkeypatch):
    main(["classify", "t.csv", "--by", "<k>", "--trees", "3", "--script", "s.py", "--metrics", "m"])
    os.mkdir("elsewhere")
    monkeypatch.chdir("elsewhere")
    assert metrics_csv(runpy.run_path("../s.py")["result"]) == path.with_name("m").read_bytes()


def test_names_stay_text_in_the_report_and_its_figures(result):
    page = report_html(result)
    assert not re.search("<[bik]>|<script|https?:", page) and "&lt;b&gt;a&lt;/b&gt;" in page
    assert re.findall("<mark>(.*?)</mark>", page) == [result.score("f1").number] * 2
    pictures = [
        ElementTree.fromstring(base64.b64decode(x)) for x in re.findall('base64,(.*?)"', page)
    ]
    texts = [" ".join(picture.itertext()) for picture in pictures]
    for text, names in zip(texts, [CLASSES, CLASSES, FEATURES], strict=True):
        assert all(name.replace("\n", " ") in text for name in names)


def test_names_stay_text_in_the_csv_files(result):
    for content in (predictions_csv(result), metrics_csv(result)):
        rows = list(csv.reader(io.StringIO(content.decode())))
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)
    back = read_frame(io.BytesIO(predictions_csv(result)))
    assert back.to_numpy().tolist() == result.predictions.to_numpy().tolist()


def test_the_stored_model_gives_the_predictions(result, path):
    result = run_study(result.table, replace(result.study, train_share=0.7))
    path.with_name("m.prpy").write_bytes(model_bytes(result))
    rows = result.table.frame.loc[result.predictions["row"], FEATURES[::-1]]
    assert (rows * prpy.load("m.prpy") * prpy.labeld).tolist() == result.predicted.tolist()


def test_figures_follow_the_style_and_name_the_classifier():
    result = quick(frame(), classifier=Boosting(stages=3), shuffles=1, positive="b")
    drawn = figures(result, Style(axis_size=17, legend_size=7, top=2))
    assert {figure.axes[0].xaxis.label.get_size() for figure in drawn.values()} == {17}
    first = drawn["roc"].axes[0].get_legend().get_texts()[0]
    assert first.get_size() == 7 and re.fullmatch(r"b: AUC \S+, threshold 0.5", first.get_text())
    for ax in drawn["importance"].axes:
        widths = [bar.get_width() for bar in ax.patches]
        assert ax.get_title().startswith("Gradient boosting") and widths == sorted(widths)[:-3:-1]
    assert list(figures(quick(frame()))) == ["confusion", "roc"]


def test_a_class_that_is_never_predicted_has_no_precision():
    result = quick(frame({"a": 90, "b": 10}, gap=0), classifier=Logistic(c=0.001))
    assert str(result.score("ppv", "b")) == "undefined" and "undefined" in summary_text(result)


def test_a_comparison_lists_what_differs():
    rows = comparison(quick(frame()), quick(frame(), without="y", seed=1)).rows
    assert rows[5:] == [["Features", "3, with y", "2", ""], ["Seed", "42", "1", ""]]


def test_the_command_passes_every_option_on(path, capsys):
    command = (
        "classify t.csv --by <k> --without <i>x --drop dish =d0 =d1 --above $\\y$ -2 "
        "--at-most <i>x mean --classes =1+1 --positive =1+1 --train-share 0.6 --repeats 1 "
        "--folds 2 --shuffles 1 --seed 3 --sampling undersample --balanced "
        "--classifier logistic --c 10 --no-intercept "
        "--script s.py --metrics m.csv --predictions p.csv --model m.prpy "
        "--figures f --top 1"
    )
    main(command.split())
    printed = capsys.readouterr().out
    again = runpy.run_path("s.py")["result"]
    assert again.study == Study(
        by="<k>",
        without="<i>x",
        filters=[
            Drop("dish", ["=d0", "=d1"]),
            Condition("$\\y$", ">", -2),
            Condition("<i>x", "<="),
        ],
        task=Task("=1+1"),
        positive="=1+1",
        train_share=0.6,
        repeats=1,
        folds=2,
        shuffles=1,
        seed=3,
        sampling="undersample",
        balanced=True,
        classifier=Logistic(c=10, intercept=False),
    )
    assert printed.startswith(summary_text(again)) and "Split: by dish" in printed
    assert path.with_name("m.csv").read_bytes() == metrics_csv(again)
    assert {"t.report.html", "p.csv", "m.prpy", "f.importance.svg"} <= set(os.listdir())


def test_a_closed_pipe_costs_no_file_and_gives_no_traceback(path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(prpy.__path__[0]))
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "prpy", "classify", "t.csv", "--classifier", "logistic"]
    with open(writer, "wb") as pipe:
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (141, b"") and os.path.exists("t.report.html")


def test_the_command_lists_what_the_table_offers(path, capsys):
    main(["classify", "t.csv", "--list"])
    assert "'dish', which looks like a grouping" in capsys.readouterr().out
    assert os.listdir() == ["t.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--predictions ./t.csv", "is the table itself"),
        ("--report soft", "is the table itself"),
        ("--figures hard", "is the table itself"),
        ("--model x --script x", "two outputs"),
        ("--report no/r.html", "cannot write"),
        ("--kernel rbf", "forest has no setting --kernel"),
        ("--trees many", "trees must be a whole number"),
        ("--keep dish", "needs a column and then values"),
        ("--above <i>x high", "cut must be a number"),
        ("--positive =1+1", "each is positive in turn"),
        ("--by nothing", "there is no column 'nothing'"),
    ],
)
def test_the_command_refuses_and_writes_nothing(path, options, message):
    os.symlink(path, "soft")
    os.link(path, "hard.roc.svg")
    before = path.read_bytes()
    with pytest.raises(SystemExit, match=message):
        main(["classify", "t.csv", *options.split()])
    assert path.read_bytes() == before and len(os.listdir()) == 3


def test_the_files_own_words_need_no_apostrophe():
    result = quick(dishes(), classifier=Forest(trees=3), shuffles=2)
    for export in (metrics_csv, groups_csv, importances_csv, predictions_csv):
        assert b"'" not in export(result)
