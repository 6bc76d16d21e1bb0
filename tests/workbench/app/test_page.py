"""The page of prpy app, driven in headless Chromium."""

import contextlib
import io
import os
import runpy
import xml.etree.ElementTree as ET
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import prpy
from prpy.workbench.study import *
from prpy.workbench.study.examples import cell_frame
from tests.workbench.app.headless import numbers_of
from tests.workbench.browser import CHROMIUM, Workbench, chromium, running_app
from tests.workbench.study.tables import table

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("PRPY_REQUIRE_BROWSER"),
    reason="the tests of the page need chromium on the PATH",
)

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(prpy.__file__).parents[1])}
ODD = ["<b>b</b>", 'it\'s "so"', "$x$", "*a*", ":red[x]", "=1+1", "![i](i.png) :smile: -> `c`"]


class Server(contextlib.ExitStack):
    """All tests share it. After ``close`` it can start again, at the same address."""

    address = ":0"

    def start(self):
        port = self.address.rpartition(":")[2]
        self.address = self.enter_context(running_app(port=port, env=ENVIRONMENT))


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        server.start()
        yield server


@pytest.fixture(scope="module")
def browser():
    """In German, where a browser's own number fields take a decimal comma."""
    with chromium("de-DE") as browser:
        yield browser


@pytest.fixture
def app(browser, server):
    workbench = Workbench(browser, server.address)
    try:
        yield workbench
        assert not workbench.complaints
        assert not workbench.page.get_by_test_id("stException").count()
    finally:
        workbench.page.close()


def upload(app, frame, path, **options):
    frame.to_csv(path, index=False, **options)
    app.upload(path)
    return path


def run_script(script):
    with contextlib.chdir(script.parent), contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(script.name, run_name="__main__")
    return printed.getvalue()


def svg_texts(svg):
    return ["".join(one.itertext()) for one in ET.fromstring(svg).findall(".//{*}text")]


def test_from_upload_to_download(app, tmp_path):
    frame = cell_frame(500)
    path = upload(app, frame, tmp_path / "my cells.csv")
    assert "500 rows, 54 features" in app.text()
    app.choose("Filter the rows by", "cell_line")
    app.choose("Values", "MCF7")
    app.click("Drop", ".st-key-filter_0")
    app.choose("Filter the rows by", "Shape: area")
    app.type("At most", str(cut := round(frame["Shape: area"].quantile(0.9), 2)))
    app.choose("Tell apart", "Cyanide vs the rest")
    app.choose("Positive class", "the rest")
    app.choose("Leave out", "Redox: ratio")
    app.choose("Keep together", "Nothing: split row by row")
    app.unfold("Settings of the classifier")
    app.type("Trees", "10")
    app.unfold("Classes of unequal size")
    app.choose("Tune the thresholds for", "Macro F1")
    app.choose("Even out the classes", "Oversample to the largest class")
    app.click("Give small classes more weight")
    app.train()

    study = Study(
        by="treatment",
        filters=[Drop("cell_line", "MCF7"), Condition("Shape: area", "<=", cut)],
        task=Task("Cyanide"),
        positive="the rest",
        without="Redox: ratio",
        groups="none",
        classifier=Forest(trees=10),
        tune="f1",
        sampling="oversample",
        balanced=True,
    )
    expected = run_study(open_table(path), study)
    assert (shown := app.numbers()) == numbers_of(expected)
    assert app.text(".card.tuned").startswith("Macro F1")
    assert app.text(".metrics mark") == shown[2]
    assert any(text.startswith("the rest: AUC") for text in svg_texts(app.figure("roc")))

    app.press("Download", "tab")
    names = "Report", "Figures", "Predictions", "Metrics", "Model", "Script"
    report, figures, predictions, metrics, model, script = (
        app.download(name, tmp_path) for name in names
    )
    printed = run_script(script)
    assert printed == summary_text(expected) + "\n"
    assert all(number in printed and number in report.read_text("utf-8") for number in shown)
    assert metrics.read_bytes() == metrics_csv(expected)
    with zipfile.ZipFile(figures) as archive:
        for name in ("confusion", "roc", "importance"):
            assert archive.read(f"{name}.svg") == (tmp_path / f"study.{name}.svg").read_bytes()
            assert archive.read(f"{name}.png").startswith(b"\x89PNG")
    rows = pd.read_csv(predictions)
    assert f"{(rows.true == rows.predicted).mean():.4f}" == shown[0]
    x = frame.set_index("cell_id").loc[rows.cell_id, list(expected.features)]
    assert list(x * prpy.load(model) * prpy.labeld) == list(rows.predicted)


def test_names_stay_text(app, tmp_path):
    rng, nlab = np.random.default_rng(0), np.arange(210) % len(ODD)
    x = rng.normal(size=(210, len(ODD))) + 3 * np.eye(len(ODD))[nlab]
    frame = pd.DataFrame(x, columns=ODD).assign(**{"<i>$c$</i>": np.array(ODD)[nlab]})
    upload(app, frame, tmp_path / "_$y$_ 'q' &amp;.csv")
    assert app.text(".title") == "_$y$_ 'q' &amp;.csv"
    assert all(name in app.text(".bars") for name in ODD)

    def no_markup():
        found = "b:text-is('b'), i:has-text('c'), em, .katex, .stMarkdownColoredText, [alt=i]"
        return not app.page.locator(found).count()

    app.choose("Filter the rows by", "<i>$c$</i>")
    for name in ODD:
        app.choose("Values", name)
    assert all(name in app.text(".st-key-filter_0") for name in ["<i>$c$</i>", *ODD])
    app.click("Drop", ".st-key-filter_0")
    assert all(name in app.text(".problem") for name in ODD) and no_markup()
    app.click("Keep", ".st-key-filter_0")
    classes = class_sizes(open_table(tmp_path / "_$y$_ 'q' &amp;.csv"), ["<i>$c$</i>"])
    everything = " vs ".join(classes)
    app.choose("Classifier", "Logistic regression")
    app.train()
    assert everything in app.text() and no_markup()
    assert set(ODD) <= set(app.page.locator(".metrics th").all_inner_texts())
    assert set(ODD[:-1]) <= set(svg_texts(app.figure("confusion")))
    numbers = app.numbers()
    app.press("Features", "tab")
    assert set(ODD) <= set(svg_texts(app.figure("importance")))
    app.press("Settings", "tab")
    assert ", ".join(ODD) in app.text(".metrics") and no_markup()

    app.press("Download", "tab")
    assert no_markup()
    printed = run_script(app.download("Script", tmp_path))
    assert all(text in printed for text in [everything, *numbers])
    assert "'=1+1" in set(pd.read_csv(app.download("Predictions", tmp_path)).true)
    app.page.set_content(app.download("Report", tmp_path).read_text("utf-8"))
    assert app.text("h1") == everything and no_markup()


def test_every_setting_is_as_it_was_left(app, tmp_path):
    path = upload(app, cell_frame(300), tmp_path / "cells.csv")
    expanders = app.page.get_by_test_id("stSidebar").locator("summary p").all_inner_texts()
    for text in expanders:
        app.unfold(text)
    defaults = app.entries()
    for label, option in {
        "Separator": "Comma",
        "Decimal mark": "Point",
        "Dates": "Day first",
        "Encoding": "cp1252",
        "Columns that are categories": "dish",
        "Column that identifies the rows": "cell_id",
        "Values that differ only in spelling": "Merge them",
        "Filter the rows by": "Shape: area",
        "Form the classes from": "cell_line",
        "Tell apart": "Control_MCF7 vs the rest",
        "Positive class": "the rest",
        "Use only": "Shape (8 features)",
        "Also use": "Redox: ratio",
        "Leave out": "Shape: extent",
        "Keep together": "Nothing: split row by row",
        "Give results for each": "cell_line",
        "Classifier": "Support vector machine",
        "Kernel": "rbf",
        "Tune the thresholds for": "Macro F1",
        "Even out the classes": "Undersample to the smallest class",
    }.items():
        app.choose(label, option)
    for label, text in {
        "Row with the column names": "1",
        "Above": "0.5",
        "Rows to train on, in %": "60",
        "Permutations for a p-value": "1",
        "Repeats of a cross-validation": "1",
        "Folds": "2",
        "Shuffles per feature": "0",
        "Seed": "7",
        "C": "100",
    }.items():
        app.type(label, text)
    for label in ("Refit the model on all rows", "Give small classes more weight"):
        app.click(label)
    app.train()
    numbers = app.numbers()
    app.click("Also test the other classifiers")
    left = app.entries()
    same = {key for key in defaults if left.get(key) == defaults[key]}
    assert len(same) == 3, same  # the example, the sheet, and the test set that excludes a share

    app.choose("Classifier", "Random forest")
    app.press("Predict", "tab")
    app.choose("Classifier", "Support vector machine")
    assert app.entries() == left
    with app.redrawing():
        app.page.reload()
    for text in expanders:
        app.unfold(text)
    assert app.entries() == left

    app.choose("Example", "iris")
    assert "there is no column 'Shape: area'" in app.text() and path.name not in app.text("body")
    app.press("History", "tab")
    app.press("Return to 1")
    assert app.numbers() == numbers and not app.page.locator(".st-key-stale").count()
    app.click("Also test the other classifiers")
    for text in expanders[:2]:
        app.unfold(text)
    assert app.entries() == left


def test_decimal_commas_and_a_workbook_of_libreoffice(app):
    """The made-up workbook has formulas shown as percentages, dates, and a sheet of notes."""
    assert app.page.evaluate("(1.5).toLocaleString()") == "1,5"
    app.upload(path := Path(__file__).with_name("libreoffice.xlsx"))
    assert "48 rows, 3 features" in app.text()
    app.choose("Filter the rows by", "ratio")
    app.type("At most", "1,500")
    assert "Type 1500 or 1.5" in app.text(".st-key-top .problem")
    app.type("At most", "0,55")
    app.choose("Classifier", "Logistic regression")
    app.unfold("Settings of the classifier")
    app.field("C").fill("0,01")  # and no Enter: the click on the button must bring it along
    app.page.get_by_role("button", name="Train and test").click()
    app.page.locator(".st-key-current .cards").wait_for()

    frame = pd.read_excel(path, engine="openpyxl")
    assert 0 < (frame.ratio > 0.55).sum() < 10
    study = Study(filters=Condition("ratio", "<=", 0.55), classifier=Logistic(c=0.01))
    assert app.numbers() == numbers_of(run_study(table(frame), study))
    assert [app.field(label).input_value() for label in ("At most", "C")] == ["0.55", "0.01"]


def test_a_training_stays_in_view_until_it_is_stopped_and_an_old_result_is_dimmed(app):
    app.press("Open iris")
    app.train()
    app.unfold("Further tests, and the seed")
    app.type("Permutations for a p-value", "100000")
    app.press("Train and test")
    app.type("Seed", "1")
    stale = app.page.locator(".st-key-stale")
    assert float(stale.evaluate("one => getComputedStyle(one).opacity")) < 0.5
    assert stale.inner_text() == app.page.get_by_role("tabpanel", name="Result").inner_text()
    app.press("Download", "tab")
    assert "Training: random forest" in app.text() and "Report" in stale.inner_text()
    app.press("Stop")
    assert "The training was stopped" in app.text()

    app.page.set_viewport_size({"width": 800, "height": 900})
    assert app.page.get_by_text("Gives these numbers again").bounding_box()["height"] < 30


def test_a_page_says_so_when_its_server_has_gone_or_is_a_new_one(browser, server):
    app = Workbench(browser, server.address)
    app.press("Open iris")
    banner = "getComputedStyle(document.querySelector('.stApp'), '::before').content"
    server.close()
    try:
        app.page.wait_for_function(f"() => {banner}.includes('Not connected')")
    finally:
        server.start()
    app.page.get_by_text("prpy app was restarted").wait_for()
    assert app.page.evaluate(banner) == "none"
    app.page.close()
