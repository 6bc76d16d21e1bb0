"""Pure noise must score as chance, whatever bookkeeping the table holds beside it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy import PrpyError
from prpy.workbench.study import *
from prpy.workbench.study.leakage.detection import factorize, find_leak
from prpy.workbench.study.tables.selection import select
from tests.workbench.study.tables import frame, quick, table

NOISE = frame({"a": 90, "b": 90}, gap=0)
ROWS = np.arange(180)
SCATTERED = np.random.default_rng(0).choice(10**6, 540, replace=False)


def is_chance(result):
    return result.score("accuracy").low < 0.5


@pytest.mark.parametrize(
    "more",
    [
        {"cell_id": [f"c{n}" for n in range(540)]},
        {"barcode": SCATTERED},
        {},
    ],
    ids=["identifier", "number", "nothing"],
)
def test_a_row_under_another_identifier_counts_once(more):
    result = quick(pd.concat([NOISE] * 3).assign(**more), classifier=Forest(trees=10))
    assert result.sample.rows.tolist() == ROWS.tolist() and is_chance(result)
    assert "Left out 360 rows with the very measurements" in result.notes[-1]


def test_copies_in_other_groups_and_behind_one_chosen_feature():
    content = pd.concat([NOISE] * 2).assign(dish=[f"d{n // 15}" for n in range(360)])
    assert quick(content, groups="dish", features="x").sample.rows.tolist() == ROWS.tolist()


def test_rows_that_agree_by_chance_all_count():
    rng, many = np.random.default_rng(0), frame({"a": 300, "b": 300})
    area = rng.integers(20, 60, 600)
    undetected = many[["x", "y", "z"]].where(rng.random((600, 3)) < 0.5, 0)
    answers = pd.DataFrame(rng.random((600, 40)) < rng.random((600, 1)) ** 4).add_prefix("q") * 1
    for content, features in (
        (undetected, None),
        (answers, None),
        (many[["x", "y"]].round(1), None),
        (many.assign(area=area, diameter=np.sqrt(area)), ["area", "diameter"]),
    ):
        assert len(quick(content.assign(kind=many["kind"]), features=features).sample.rows) == 600
    assert len(run_study(example_table("iris"), Study(by="species", shuffles=0)).sample.rows) == 150


@pytest.mark.parametrize(
    ("column", "is_shuffled"),
    [
        (np.sort(SCATTERED[:180]), False),
        (np.r_[0:90, 40:130], False),
        (np.r_[0:100, 110:190], True),
        (ROWS // 90, True),
        (np.repeat([0, 0, 0, 0.1, 1, 10], 30), True),
        (np.repeat([np.nan, 2.5], 90), True),
        (ROWS // 15, True),
    ],
    ids=["gaps", "joined", "reordered", "code", "dose", "no dose", "coverslip"],
)
def test_bookkeeping_is_no_feature(column, is_shuffled):
    content = NOISE.assign(q=column)
    result = quick(content.sample(frac=1, random_state=0) if is_shuffled else content)
    assert result.features == ("x", "y", "z") and "'q'" in result.notes[0] and is_chance(result)


def test_a_code_for_some_of_the_classes_is_no_feature():
    content = frame(dict.fromkeys("abc", 20), treated=np.repeat([0, 1, 1], 20))
    assert quick(content).features == ("x", "y", "z")
    content = NOISE.assign(line=["p", "q"] * 90, dose=np.repeat([0, 0, 1, 2], 45))
    assert quick(content, by=["line", "kind"]).features == ("x", "y", "z")


def test_a_code_is_used_when_it_is_named():
    content = NOISE.assign(code=ROWS // 90)
    result = quick(content, features=["x", "CODE"])
    assert result.score("accuracy").value == 1 and "seems to restate" in result.notes[0]
    with pytest.raises(PrpyError, match=r"no feature is left.*'code'"):
        quick(content[["code", "kind"]])


def test_text_that_restates_the_classes_is_pointed_out():
    chosen = select(table(NOISE.assign(twin=NOISE["kind"] + "!")), Study(by="kind", include="twin"))
    assert "Used as a feature, but seems to restate" in chosen.notes[0]


def test_measurements_that_part_the_classes_stay():
    iris = example_table("iris")
    study = Study(by="species", task=Task("setosa"), classifier=Logistic(), shuffles=0)
    assert run_study(iris, study).features == iris.features
    assert "area" in table(NOISE.assign(area=SCATTERED[:180])).features


def fate(values, classes, name="q", order=None, **choices):
    """The note that names the column as unused, or None if it is a feature."""
    noise = np.random.default_rng(1).normal(size=len(classes)).round(5)
    content = pd.DataFrame({"x": noise, name: values, "kind": [f"c{n}" for n in classes]})
    found = table(content if order is None else content.iloc[order])
    chosen = select(found, Study(by="kind", **choices))
    if name not in chosen.features:
        return next(note for note in (*found.notes, *chosen.notes) if repr(name) in note)
    assert len(chosen.rows) > 0.9 * len(classes) or choices
    return None


N = np.arange(600)
TWO, THREE, IN_TURNS = N // 300, N // 200, N // 50 % 2
RNG = np.random.default_rng(0)
NORMAL, CHANCE, SHUFFLED = RNG.normal(size=600), RNG.random(600), RNG.permutation(600)
SECONDS = np.cumsum(RNG.exponential(20, 600)).round(1)
SETTINGS = {
    "one blank": (np.where(N == 400, np.nan, 2.5 * TWO), TWO),
    "a rare value": (np.where(N > 596, 5, 2.5 * TWO), TWO),
    "typos": (np.where(CHANCE < 0.02, 2.5 * (1 - TWO), 2.5 * TWO), TWO),
    "a code with a typo": (TWO ^ (N == 7), TWO),
    "several doses": (TWO * RNG.choice([1, 2, 5, 10], 600, p=[0.6, 0.25, 0.1, 0.05]), TWO),
    "doses in steps of one": (TWO * RNG.integers(1, 4, 600), TWO),
    "doses that two drugs share": ((THREE > 0) * RNG.choice([1, 10], 600), THREE),
    "one code for each of 24 classes": (N // 25 * 7 % 24, N // 25),
    "doses of one drug of two": ((THREE == 1) * RNG.choice([1, 10], 600), THREE),
    "a series, and rare values": (np.where(N < 3, N + 0.1, 1.5 ** (N % 4 + 4 * TWO)), TWO),
    "many doses": (TWO * 2.5 * (1 + SHUFFLED % 14), TWO),
    "low and high": (RNG.choice([1, 5], 600) + 50 * TWO, TWO),
}
TIMES = {
    "Unix": (1.7e9 + SECONDS, TWO),
    "Unix, with only a drift": (1.7e12 + 1000 * SECONDS, (CHANCE < N / 600) * 1),
    "Excel": (45_300 + TWO + SECONDS / 86_400, TWO),
    "elapsed": (SECONDS, THREE),
    "with a pause": (SECONDS + 50_000 * TWO, TWO),
    "in turns": (500 + SECONDS, IN_TURNS),
    "of each image": (SECONDS[N // 10], IN_TURNS),
    "frames": (5 * N + 1000, TWO),
    "frames of several cells": (np.sort(RNG.integers(0, 30, (2, 300))).ravel() + 30 * TWO, TWO),
}
MEASUREMENTS = {
    "apart": (NORMAL + 10 * TWO, TWO),
    "just apart": (NORMAL + 5 * THREE, THREE),
    "rounded": ((NORMAL + 10 * TWO).round(1), TWO),
    "whole": ((5000 + 900 * NORMAL + 9000 * TWO).round(), TWO),
    "skewed": (np.exp(NORMAL / 2 + 4 * TWO), TWO),
    "count": (RNG.poisson(2 + 25 * TWO), TWO),
    "count of 0 in controls": (TWO * (1 + RNG.poisson(4, 600)), TWO),
    "symptom": (TWO ^ (CHANCE < 0.04), TWO),
    "rare symptom": ((CHANCE < 0.02) * 1, (N < 12) * 1),
    "cut into the classes": (NORMAL, (NORMAL > 0) * 1),
    "like a date": (45_000 + 50 * NORMAL + 400 * TWO, TWO),
}


@pytest.mark.parametrize("order", [None, SHUFFLED], ids=["by class", "shuffled"])
@pytest.mark.parametrize("case", [*SETTINGS, *TIMES])
def test_doses_and_times_are_left_out_under_any_name(case, order):
    assert fate(*(SETTINGS | TIMES)[case], order=order)


@pytest.mark.parametrize("case", MEASUREMENTS)
def test_strong_measurements_stay_in_any_order(case):
    values, classes = MEASUREMENTS[case]
    assert fate(values, classes) is None and fate(values, classes, order=SHUFFLED) is None
    if case != "like a date":
        assert fate(values, classes, order=np.argsort(values)) is None


def test_few_rows_of_a_strong_measurement_are_seldom_taken_for_a_clock():
    rng, classes = np.random.default_rng(0), np.arange(80) % 2
    columns = rng.normal(size=(300, 80)) + 5 * classes
    assert sum(find_leak("q", values, [classes]) is not None for values in columns) <= 2


def test_an_even_spread_is_a_clock_only_if_it_rises_down_the_rows():
    values = CHANCE + TWO
    assert fate(values, TWO) is None and fate(np.sort(values), TWO)


def test_a_clock_that_only_drifts_with_the_classes():
    classes = (CHANCE < N / 600) * 1
    assert fate(SECONDS, classes) and fate(SECONDS, classes, "t", SHUFFLED)


def test_the_grades_of_a_symptom_stay():
    grades = np.where(THREE == 1, np.digitize(CHANCE, [0.15, 0.75]) + 1, 0)
    assert fate(grades, THREE, order=SHUFFLED) is None


def test_codes_within_the_dishes_are_no_feature():
    dish = np.sort((CHANCE**2 * 4).astype(int) + 4 * TWO)
    content = frame({"a": 300, "b": 300}, dish=dish, q=10 * dish + N % 3).iloc[SHUFFLED]
    assert "q" not in select(table(content), Study(by="kind")).features


@pytest.mark.parametrize("name", ["runs", "age of patient"])
def test_a_measurement_that_is_named_like_a_group(name):
    assert fate((5000 + 1000 * NORMAL).round(), TWO, name) is None


def test_a_name_decides_what_the_numbers_cannot():
    grades, by_weight = 1 + 2 * TWO + (CHANCE < 0.4), TWO * (20 + NORMAL)
    assert fate(grades, TWO) is None
    assert fate(grades, TWO, "tumour grade", np.argsort(grades)) is None
    assert fate(by_weight, TWO, "uptake") is None and fate(by_weight, TWO, "dose (mg)")
    assert fate(CHANCE, TWO, "acquisition time (s)")
    assert fate(2.5 * (TWO ^ (CHANCE < 0.1)), TWO, "conc_uM")
    assert fate(N % 3, TWO, "dose") is None
    assert fate(by_weight, TWO, "taxol_uM") and fate(by_weight, TWO, "neurite_um") is None
    assert fate(by_weight, TWO, "conc") and fate(5 * (TWO ^ (N == 7)), TWO, "drug volume")
    assert fate(SECONDS, TWO, "total seconds") and fate(1.7e9 + SECONDS, TWO, "stage time")
    for name in ("time", "lifetime", "decay time (ns)", "time to peak"):
        values = np.exp(NORMAL / 3 + 2 * TWO)
        assert fate(values, TWO, name, np.argsort(values)) is None


def test_a_clock_that_starts_anew_for_each_tube():
    clock = np.r_[np.sort(CHANCE[:300]) * 60, np.sort(CHANCE[300:]) * 90]
    assert "time of acquisition" in fate(clock, TWO, "Time")


def test_a_column_whose_blanks_tell_the_class():
    assert "empty in some classes" in fate(np.where(TWO, NORMAL, np.nan), TWO)


@pytest.mark.parametrize("values", [2.5 * TWO, 1.7e9 + SECONDS, N], ids=["dose", "time", "row"])
def test_every_guess_can_be_overruled(values):
    assert fate(values, TWO, include="Q") is None and fate(values, TWO, features="q") is None


def test_a_patients_own_value_stays_while_patients_are_kept_whole():
    patient = N // 20
    content = frame({"a": 300, "b": 300}, patient=patient, bmi=NORMAL[patient].round(3))
    assert "bmi" in select(table(content), Study(by="kind")).features
    assert "bmi" not in select(table(content), Study(by="kind", groups="none")).features


def test_a_time_for_each_dish_is_no_property_of_the_dishes():
    content = frame(dict.fromkeys("abcdef", 100), dish=N // 25, q=1.7e9 + SECONDS[N // 25])
    assert "q" not in select(table(content), Study(by="kind")).features


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 2**31), st.integers(2, 12), st.integers(2, 200), st.integers(0, 3))
def test_noise_is_never_a_leak(seed, n_classes, n_rows, decimals):
    rng = np.random.default_rng(seed)
    classes = factorize(np.sort(rng.integers(n_classes, size=n_rows)))
    assert find_leak("q", rng.normal(size=n_rows).round(decimals), [classes]) is None
