import csv
import json
import os
import re
import select
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import prpy
from prpy import *
from prpy.io.frames import read_frame
from prpy.workbench.cli import main
from prpy.workbench.label.journal import file_digest
from prpy.workbench.label.scaling import unit_free_scales

NAMES = np.array(["007", "=1+1", "NA"])
TRUTH = NAMES[np.arange(90) % 3]
X = (np.random.default_rng(0).normal(size=(90, 2)) + 12 * (np.arange(90) % 3)[:, None]).round(3)
JOURNAL, OUTPUT = Path("cells.csv.answers.jsonl"), Path("cells.labels.csv")


def write_table(known=()):
    lines = [f'{i:03},{x},{y},"{TRUTH[i] * (i in known)}"\n' for i, (x, y) in enumerate(X)]
    Path("cells.csv").write_text("id,x,y,Class\n" + "".join(lines))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table()


@pytest.fixture
def label(monkeypatch, capsys):
    """Runs the command and gives the objects shown. Answers are true, but for those in typed."""

    def run(options="", typed=None, file="cells.csv"):
        shown, run.screen = [], ""

        def answer(prompt):
            run.screen += capsys.readouterr().out
            place, number = re.findall(r"Question \d+ of \d+: (\w+) (\d+)", run.screen)[-1]
            shown.append(int(number) - 2 * (place == "row"))
            reply = (typed or {}).get(len(shown), str(TRUTH[shown[-1]]))
            if isinstance(reply, type):
                raise reply
            return reply

        monkeypatch.setattr("builtins.input", answer)
        main(["label", file, *options.split()])
        run.screen += capsys.readouterr().out
        return shown

    return run


def questions(budget, rounds=12, x=None):
    x = X / unit_free_scales(X) if x is None else x
    return activelabel(x, budget, lambda rows: TRUTH[rows], 0, rounds=rounds).asked.tolist()


def check_output(answered):
    frame = read_frame(OUTPUT)
    assert frame["label"].tolist() == TRUTH.tolist()
    assert frame["id"].tolist() == [f"{i:03}" for i in range(90)]
    assert np.flatnonzero(frame["source"] == "answered").tolist() == sorted(answered)
    shares = frame[[f"p({name})" for name in NAMES]]
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(shares.max(axis=1), frame["confidence"])


def test_it_asks_what_activelabel_asks(label):
    assert label("--budget 10") == questions(10)
    check_output(questions(10))
    assert ",=1+1" not in OUTPUT.read_text()
    assert label() == []


@pytest.mark.parametrize("stop", [":q", EOFError])
def test_stopping_and_going_on(label, stop):
    first = label("--budget 10", {7: stop})[:-1]
    check_output(first)
    assert first + label() == questions(10)


def test_a_larger_budget_keeps_all_answers(label):
    first = label("--budget 10", {5: "?", 8: ":q"})[:-1]
    second = label("--budget 20", {4: ":q"})[:-1]
    asked = first + second + label()
    assert len(asked) == len(set(asked)) == 20
    check_output(set(asked) - {first[4]})
    assert label("--budget 3") == []
    check_output(set(asked) - {first[4]})


@pytest.mark.parametrize("place", [1, 3, 6])
def test_a_typo_can_be_taken_back(label, place):
    shown = label("--budget 10", {place: "NAA", place + 1: ":u"})
    assert shown[place + 1] == shown[place - 1]
    assert shown[: place - 1] + shown[place + 1 :] == questions(10)
    check_output(questions(10))


def test_the_last_answer_can_be_taken_back(label):
    shown = label("--budget 10", {10: "NAA"})
    assert "If you meant 'NA'" in label.screen
    assert label("--undo") == shown[-1:]
    check_output(shown)


@pytest.mark.parametrize("names", [["1", "7", "-1"], ["1", "2", "other"]])
def test_numbers_as_classes_are_written_as_typed(label, names):
    label("--budget 3", dict(enumerate(names, 1)))
    assert {row["label"] for row in csv.DictReader(OUTPUT.read_text().splitlines())} == set(names)


def test_labels_of_the_table_are_used(label):
    write_table(known=range(6))
    assert label("--budget 0") == []
    check_output([])
    assert min(label("--budget 100")) == 6


def test_a_changed_input_is_noticed(label):
    label("--budget 3")
    write_table(known=[1])
    with pytest.raises(SystemExit, match=r"cells\.csv has changed"):
        label()


@pytest.mark.parametrize("option", ["--output", "--journal"])
@pytest.mark.parametrize("name", ["cells.csv", "mine.csv"])
def test_nothing_of_the_user_is_overwritten(label, option, name):
    Path("mine.csv").write_text("mine")
    before = Path(name).read_bytes()
    with pytest.raises(SystemExit, match=option):
        label(f"{option} {name}")
    assert Path(name).read_bytes() == before


def test_edited_labels_are_kept(label):
    label("--budget 3")
    OUTPUT.write_text("edited")
    with pytest.raises(SystemExit, match="not as this job wrote it"):
        label("--budget 5")
    assert OUTPUT.read_text() == "edited"


def test_a_line_cut_short_by_a_crash(label):
    with pytest.raises(SystemExit, match="130"):
        label("--budget 10", {6: KeyboardInterrupt})
    JOURNAL.write_bytes(JOURNAL.read_bytes()[:-9])
    assert label() == questions(10)[4:]
    assert label() == []


def test_advice_is_spelled_as_options(label):
    Path("cells.csv").write_bytes(b"x,kind\n1,\xe9\n")
    with pytest.raises(SystemExit, match=r"^prpy label: .*--encoding cp1252"):
        label()


def test_advice_may_hold_an_apostrophe(label):
    Path("cells.csv").write_text("x,Ann's dish\n1,1\n2,2\n3,spare\n")
    with pytest.raises(SystemExit, match=r"pass --groups .*Ann.*s dish"):
        label()


def test_an_answer_may_be_the_name_of_a_statistic(label):
    label("--budget 9 --questions q.csv")
    header, *rows = csv.reader(Path("q.csv").read_text().splitlines())
    rows[-2][1], rows[-1][1] = "average", "max"
    Path("q.csv").write_text("".join(",".join(row) + "\n" for row in [header, *rows]))
    label("--questions q.csv")
    assert '"answer": "average"' in JOURNAL.read_text()


def test_images_are_drawn(label):
    images = np.zeros((90, 3, 3), np.uint8)
    images[:, 0], images[np.arange(90), 1, np.arange(90) % 3] = 255, 255
    np.save("digits.npy", images)
    first = label("--budget 3", file="digits.npy")[0]
    assert f"index {first}\n@@@@@@\n{'  ' * (first % 3)}@@" in label.screen
    assert read_frame("digits.labels.csv")["label"].tolist() == TRUTH.tolist()


def fill_in(path, target=None, skip=0):
    """As a spreadsheet saves it: sorted, with semicolons, decimal commas and a byte-order mark."""
    header, *rows = csv.reader(Path(path).read_text().splitlines())
    for row in rows[skip:]:
        row[1] = TRUTH[int(row[2]) - 2]
    with open(target or path, "w", encoding="utf-8-sig", newline="") as file:
        cells = [[cell.replace(".", ",") for cell in row] for row in [header, *sorted(rows)]]
        csv.writer(file, delimiter=";").writerows(cells)
    return [int(row[2]) - 2 for row in rows]


def test_questions_in_files(label):
    Path("q.csv").write_text("mine")
    label("--budget 10 --questions q.csv")
    asked = fill_in("q-2.csv", "half.csv", skip=1)
    label("--questions q.csv --answers half.csv")
    assert "q-2.csv has 1 question left" in label.screen
    fill_in("q-2.csv")
    for name in ("q-3.csv", "q-4.csv"):
        label("--questions q.csv")
        asked += fill_in(name)
    assert label("--questions q.csv") == []
    assert asked == questions(10, rounds=3)
    check_output(asked)
    assert Path("q.csv").read_text() == "mine"


def test_a_spreadsheet_may_drop_zeros_and_an_answer_may_be_corrected(label):
    write_table(known=range(3))
    label("--budget 1 --questions q.csv")
    blank = Path("q.csv").read_text()
    for typed, meant in [("7", "007"), ("NA", "NA")]:
        Path("q.csv").write_text(blank.replace(",,", f",{typed},"))
        label("--questions q.csv")
        assert read_frame(OUTPUT).query("source == 'answered'")["label"].tolist() == [meant]


def test_answers_in_another_encoding(label):
    label("--budget 1 --questions q.csv")
    Path("q.csv").write_text(Path("q.csv").read_text().replace(",,", ",é,"), "cp1252")
    with pytest.raises(SystemExit, match="--answers-encoding 'cp1252'"):
        label("--questions q.csv")
    label("--questions q.csv --answers-encoding cp1252")
    label("--questions q.csv")
    assert set(read_frame(OUTPUT)["label"]) == {"é"}


def test_questions_about_another_file_are_refused(label):
    label("--budget 10 --questions q.csv")
    fill_in("q.csv")
    write_table(known=[1])
    with pytest.raises(SystemExit, match="no question about this input"):
        label("--journal new --questions other.csv --answers q.csv")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_killed_run_loses_nothing(label):
    expected = questions(10)
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "prpy", "label", "cells.csv", "--budget", "10"]
    environment = os.environ | {"PYTHONPATH": str(Path(prpy.__file__).parents[1])}
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as process:
        os.close(theirs)
        try:
            screen = b""
            for count in range(6):
                while screen.count(b"Class? ") <= count:
                    assert select.select([ours], [], [], 120)[0], screen
                    screen += os.read(ours, 4096)
                if count < 5:
                    os.write(ours, f"{TRUTH[expected[count]]}\n".encode())
        finally:
            process.kill()
            os.close(ours)
    assert label() == expected[5:]
    check_output(expected)


def test_a_table_that_is_fully_labelled_says_why_nothing_is_asked(label):
    write_table(known=range(90))
    assert label() == []
    assert "Every object has a label already" in label.screen
    assert "--budget" not in label.screen


def test_version_1_counts_the_rows_of_a_calculation_beside_the_table(label):
    rows = ["a,1,,,", ",,,mean,4", "b,3,,,", "c,8,,,", "d,9,,,", "e,4,,,"]
    Path("cells.csv").write_text("\n".join(["name,x,,,", *rows]))
    start = {"format": "prpy label", "version": 1, "input": file_digest(Path("cells.csv"))}
    JOURNAL.write_text(json.dumps(start) + '\n{"object": 2, "answer": "ill"}\n')
    label("--budget 1")
    frame = read_frame(OUTPUT)
    assert frame["row"][frame["source"] == "answered"].tolist() == [4]


@pytest.mark.parametrize(("version", "row"), [(1, 8), (2, 11)])
def test_an_answer_stays_with_its_row_although_version_1_counts_summaries(label, version, row):
    rows = ["a,1,", "b,3,", "Mean,2,", "SD,1.4,", "", ",,NA", "c,8,", "d,9,", "e,4,", "f,5,"]
    Path("cells.csv").write_text("\n".join(["name,x,class", *rows, "g,6,\n"]))
    start = {"format": "prpy label", "version": version, "input": file_digest(Path("cells.csv"))}
    JOURNAL.write_text(json.dumps(start) + '\n{"object": 5, "answer": "ill"}\n')
    label("--budget 1")
    frame = read_frame(OUTPUT)
    assert frame["row"][frame["source"] == "answered"].tolist() == [row]


def relabel(cells):
    """The table's first labels become these."""
    header, *lines = Path("cells.csv").read_text().splitlines()
    for row, cell in enumerate(cells):
        lines[row] = lines[row].removesuffix('""') + cell
    Path("cells.csv").write_text("\n".join([header, *lines]))


def written_labels():
    return [row["label"] for row in csv.DictReader(OUTPUT.read_text().splitlines())]


def begin_in_version_1(*events):
    start = {"format": "prpy label", "version": 1, "input": file_digest(Path("cells.csv"))}
    JOURNAL.write_text("".join(json.dumps(event) + "\n" for event in [start, *events]))


@pytest.mark.parametrize(
    "names", [["1.1", "1.10", "1.0"], ["1.0", "2.0", "1e+03"], ["007", "7", "TRUE"]]
)
def test_the_labels_of_the_table_are_written_as_typed(label, names):
    relabel(names)
    label("--budget 0")
    assert written_labels() == names * 30


def test_ambiguous_labels_are_refused_with_their_rows(label):
    relabel(["1", "1.0", "1", "1.0", "1"])
    with pytest.raises(SystemExit, match=r"rows 3, 5, column 'Class': '1\.0' and '1' may be"):
        label()


def test_version_1_keeps_its_spelling_of_the_labels(label):
    relabel(["1.0", "2.0", "3.0"])
    begin_in_version_1({"object": 3, "answer": "1"})
    label("--budget 1")
    assert written_labels() == ["1", "2", "3"] * 30


def test_a_sheet_keeps_an_answer_beside_an_equal_number(label):
    relabel(["1.1"])
    label("--budget 1 --questions q.csv")
    blank = Path("q.csv").read_text()

    def answer(cell):
        Path("q.csv").write_text(blank.replace(",,", f",{cell},"))
        label("--questions q.csv")
        return set(written_labels())

    assert answer("1.10") == {"1.1", "1.10"}
    with pytest.raises(SystemExit, match=r"row 2, column 'answer': '1\.1' may be what a spread"):
        answer("1.1")
    assert answer("[1.1]") == {"1.1"}


def test_letter_case_at_the_terminal(label):
    relabel(["drug", "WT"])
    shown = label("--budget 2", {1: "Drug", 2: "wt", 3: "[wt]"})
    assert shown[1] == shown[2]
    assert [written_labels()[row] for row in shown] == ["drug", "wt", "wt"]


@pytest.mark.parametrize(
    ("option", "is_old", "is_scaled"),
    [("", False, True), ("--no-scale", False, False), ("", True, False), ("--scale", True, True)],
)
def test_units_do_not_matter_in_a_new_job(label, option, is_old, is_scaled):
    x = np.c_[X / 1000, np.random.default_rng(1).normal(5e4, 2e4, 90)]
    np.savetxt("cells.csv", x, delimiter=",", header="x,y,photons", comments="")
    if is_old:
        begin_in_version_1()
    label(f"--budget 6 {option}")
    assert (np.mean(read_frame(OUTPUT)["label"] != TRUTH) < 0.1) == is_scaled


def test_a_job_of_version_1_goes_on_with_the_same_questions(label):
    first = questions(10, x=X)[:4]
    begin_in_version_1(*({"object": row, "answer": TRUTH[row]} for row in first))
    assert first + label("--budget 10") == questions(10, x=X)
