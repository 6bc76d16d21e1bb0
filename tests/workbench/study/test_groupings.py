import io
import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prpy.core.errors import PrpyError
from prpy.io.writing import csv_bytes
from prpy.workbench.cli import main
from prpy.workbench.study import Keep, Study
from prpy.workbench.study.groups.anova import anova
from prpy.workbench.study.groups.choice import find_grouping
from prpy.workbench.study.groups.columns import group_labels
from prpy.workbench.study.groups.names import names_group
from prpy.workbench.study.tables.selection import select
from tests.workbench.study.tables import table

FEATURES = ["w", "x", "y", "z"]


def design(effects=(), rows=10, seed=0, **factors):
    """All combinations of the factors, numbered from 1, in two classes.

    Each effect names the factors whose combinations shift all features.
    """
    levels = {"kind": ["ctl", "drug"]} | {name: range(1, n + 1) for name, n in factors.items()}
    cells = pd.DataFrame(itertools.product(*levels.values()), columns=list(levels))
    content = cells.loc[cells.index.repeat(rows)].reset_index(drop=True)
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(len(content), len(FEATURES)))
    for effect in effects:
        unit = content.groupby(effect.split()).ngroup().to_numpy()
        x += 1.5 * rng.normal(size=(unit.max() + 1, len(FEATURES)))[unit]
    return content.assign(**dict(zip(FEATURES, x.round(5).T, strict=True)))


def nested(units=4, effects=("kind unit",), **more):
    """With 'unit' numbered on from one class to the next."""
    content = design(effects, unit=units, **more)
    return content.assign(unit=content.unit + units * (content.kind == "drug"))


def found(content, second=None, **choices):
    opened = table(content, test=None if second is None else io.BytesIO(csv_bytes(second)))
    study = Study(by="kind", **choices)
    return find_grouping(opened, study, select(opened, study))


def count(grouping):
    return len(set(grouping.labels) - {""})


PETS = ["Ada", "Bo", "Cleo", "Dot", "Eve", "Fig", "Gus", "Hal"]
SPELLINGS = {
    "numbers": lambda n: n,
    "numbers with gaps": lambda n: 100 + n * n,
    "codes": lambda n: f"K{n}",
    "words": lambda n: PETS[n - 1],
    "dates": lambda n: f"2024-03-{2 * n + 10}",
    "letters": lambda n: "ABCDEFGH"[n - 1],
    "Chinese": lambda n: f"第{n}组",
}


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", ["cage", "häkki", "group"])
def test_nested_groups_are_found_under_any_name(name, spelling, shuffled):
    content = nested()
    content[name] = content.pop("unit").map(SPELLINGS[spelling])
    grouping = found(content.sample(frac=1, random_state=0) if shuffled else content)
    assert (grouping.columns, count(grouping), grouping.caveats) == ((name,), 8, ())


@pytest.mark.parametrize("spelling", ["numbers", "codes", "dates", "letters"])
def test_groups_with_both_classes_are_found_by_their_features(spelling):
    def chosen(effects):
        content = design(effects, erä=6)
        return found(content.assign(erä=content.erä.map(SPELLINGS[spelling]))).columns

    assert (chosen(["erä"]), chosen([])) == (("erä",), ())


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sex", ["f", "m"]),
        ("Geschlecht", [0, 1]),
        ("cell_line", ["MCF7", "Panc1", "A549"]),
        ("Zelllinie", ["MCF7", "Panc1", "A549"]),
        ("grade", ["G1", "G2", "G3"]),
        ("Zeit", ["T0", "T24", "T48"]),
        ("Menge", ["1 µM", "2 µM", "3 µM"]),
    ],
)
def test_a_crossed_factor_is_no_group(name, values):
    content = design(["unit"], unit=len(values))
    content[name] = np.array(values)[content.pop("unit") - 1]
    assert found(content) == ((), None, (), ())


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("subtype", ["LumA", "LumB", "Basal", "Her2"]),
        ("Menge", ["0 nM", "1 nM", "50 nM", "100 nM"]),
        ("arm", ["ctl, early", "ctl, late", "drug, early", "drug, late"]),
        ("Notiz", [f"the cells look {how} today" for how in ("fine", "flat", "ill", "round")]),
    ],
)
def test_a_finer_spelling_of_the_class_is_no_group(name, values):
    content = nested(2)
    content[name] = np.array(values)[content.pop("unit") - 1]
    assert found(content) == ((), None, (), ())


@pytest.mark.parametrize("shift", [0, 20])
def test_a_measurement_with_few_values_is_no_group(shift):
    content = design(rows=200)
    content["foci"] = (4 + content.x).round().clip(0) + shift * (content.kind == "drug")
    content["quintile"] = pd.qcut(content.y, 5, labels=False) + 1
    assert found(content).columns == ()


def test_a_measurement_that_others_follow_in_steps_is_no_group():
    content = design(rows=300)
    content["q"] = np.random.default_rng(0).choice(6, 600, p=[0.4, 0.3, 0.1, 0.08, 0.06, 0.06])
    content[FEATURES] = content[FEATURES].add(3 * (content.q % 2), axis=0)
    assert found(content).columns == ()


def test_words_that_recur_in_each_class_for_unrelated_groups():
    content = design(["kind häkki"], häkki=6)
    content["häkki"] = content.häkki.map(SPELLINGS["words"])
    assert found(content).columns == ("kind", "häkki")


def test_recurring_numbers_do_not_yield_to_the_images_within_them():
    content = design(["kind häkki"], häkki=6, image=3)
    content["image"] = content.groupby(["kind", "häkki", "image"]).ngroup()
    assert "häkki" in found(content).columns


def test_one_slip_does_not_hide_that_images_lie_within_dishes():
    content = design(["kind dish"], dish=12, image=3)
    content["image"] = content.groupby(["kind", "dish", "image"]).ngroup()
    content.loc[0, "dish"] = 2
    assert found(content)[::2] == (("dish",), ())


def test_a_column_chosen_as_a_feature_or_the_test_set_is_no_group():
    content = nested()
    assert found(content, features=["x", "unit"]).columns == ()
    assert found(design(batch=3), test=Keep("batch", "3")).columns == ()


def test_dishes_that_are_chosen_as_the_test_set_are_still_groups():
    content = nested().rename(columns={"unit": "dish"})
    assert found(content, test=Keep("dish", ["1", "5"])).columns == ("dish",)


@pytest.mark.parametrize(("name", "step"), [("week", 1), ("q", 0.37)])
def test_a_time_or_a_setting_of_each_dish_shows_the_dishes(name, step):
    content = nested(8)
    content[name] = (step * content.pop("unit")).round(2)
    assert found(content).columns == (name,)


def test_the_coarsest_is_taken_and_a_finer_choice_has_a_caveat():
    content = nested(3, effects=["kind unit", "kind unit mouse"], mouse=3)
    content = content.rename(columns={"unit": "cage"})
    content["mouse"] += 10 * content.cage
    assert found(content)[::2] == (("cage",), ())
    assert found(content, groups="CAGE")[::2] == (("cage",), ())
    for groups in ("mouse", "none"):
        (caveat,) = found(content, groups=groups).caveats
        assert "Rows of the same 'cage' are in both" in caveat


def test_a_property_of_the_groups_does_not_replace_them():
    content = design(["size", "kind size litter"], size=4, litter=2)
    content["litter"] = content.groupby(["kind", "size", "litter"]).ngroup()
    assert found(content).columns == ("litter",)


@pytest.mark.parametrize("effects", [[], ["kind unit", "kind unit image"]])
def test_names_that_recur_in_every_dish_do_not_divide_the_dishes(effects):
    content = nested(effects=effects, image=3).rename(columns={"unit": "dish"})
    assert found(content)[::2] == (("dish",), ())
    assert found(content, groups="image").caveats or not effects


def test_nested_words_yield_to_dishes_within_them_but_not_to_images():
    content = nested(2, part=3)
    content["häkki"] = content.pop("unit").map(SPELLINGS["words"])
    assert found(content.rename(columns={"part": "image"})).columns == ("häkki",)
    content["dish"] = content.häkki + content.pop("part").astype(str)
    assert found(content).columns == ("dish",)


def test_wells_recur_on_every_plate():
    content = design(["plate", "plate kind well"], plate=6, well=2)
    content["well"] = content.kind.map({"ctl": "A", "drug": "B"}) + content.well.astype(str)
    assert found(content)[::2] == (("plate",), ())
    assert count(found(content, groups=["plate", "well"])) == 24


def test_of_crossing_groups_the_nested_are_kept_and_the_others_named():
    content = nested(8, effects=["kind unit", "batch"], batch=3).rename(columns={"unit": "mouse"})
    grouping = found(content)
    assert grouping.columns == ("mouse",)
    assert len(grouping.caveats) == 1 and "same 'batch'" in grouping.caveats[0]


def test_namesakes_are_two_groups_only_if_they_are_unrelated():
    apart = found(design(["kind dish"], dish=4))
    assert (apart.columns, count(apart), apart.caveats) == (("kind", "dish"), 8, ())
    assert found(design(["dish"], dish=4)).columns == ("dish",)
    assert found(design([], dish=4)).columns == ("dish",)
    assert found(design(["kind patient"], patient=4)).columns == ("patient",)


def test_too_few_dishes_combine_with_the_cell_line():
    content = design(["kind line"], line=2)
    content["line"] = content.line.map({1: "MCF7", 2: "Panc1"})
    grouping = found(content.assign(dish=content.kind.map({"ctl": "dish1", "drug": "dish2"})))
    assert (grouping.columns, count(grouping)) == (("line", "dish"), 4)
    assert "Unless its names only recur" in grouping.caveats[0]


@pytest.mark.parametrize(
    ("pattern", "parts"),
    [
        ("30{unit}_{row}", "part"),
        ("phon_R01_S0{unit}_{row}", "part"),
        ("dish{unit}_fov{fov}_cell{row}", "2 parts"),
        ("d{unit}f{fov}c{row}", "2 parts"),
        ("{kind}/m{unit}-{row}.tif", "2 parts"),
    ],
)
def test_groups_inside_an_identifier(pattern, parts):
    content = nested(fov=2).reset_index(names="row")
    names = [pattern.format(**row) for row in content.to_dict("records")]
    content = content[["kind", *FEATURES]].assign(name=names)
    grouping = found(content)
    assert (grouping.columns, count(grouping)) == ((f"name without its last {parts}",), 8)
    assert np.array_equal(found(content, groups=grouping.columns).labels, grouping.labels)


def test_a_group_in_a_later_part_of_an_identifier():
    content = nested()
    content["name"] = [f"cell{row}_m{unit}_left.tif" for row, unit in content.pop("unit").items()]
    grouping = found(content)
    assert (grouping.columns, count(grouping)) == (("part 2 of name",), 8)
    assert np.array_equal(found(content, groups="part 2 of NAME").labels, grouping.labels)


def test_the_command_takes_a_part_of_an_identifier(tmp_path, capsys):
    content, path, out = nested(), tmp_path / "t.csv", tmp_path / "p.csv"
    content["name"] = [f"m{unit}_{row}" for row, unit in content.pop("unit").items()]
    content.to_csv(path, index=False)
    groups = ["--groups", "name without its last part"]
    quick = ["--classifier", "logistic", "--shuffles", "0", "--predictions", str(out)]
    main(["classify", str(path), "--by", "kind", *groups, *quick])
    assert "by name without its last part" in capsys.readouterr().out
    assert sorted(pd.read_csv(out)["name"]) == sorted(content["name"])


def test_a_chosen_test_set_gets_groups_that_give_an_interval():
    content = design(["plate"], plate=3, dish=2).assign(side=lambda c: (c.plate == 3).map(str))
    content["dish"] = content.groupby(["kind", "plate", "dish"]).ngroup()
    test = Keep("side", "True")
    assert found(content, test=test)[::2] == (("dish",), ())
    assert found(content, test=test, groups="none").caveats == ()


def test_two_files_that_both_count_their_rows_have_no_groups():
    first, second = (design(seed=seed).assign(cell_id=range(20)) for seed in (0, 1))
    assert found(first, second) == ((), None, (), ())


def test_identifiers_that_hold_no_groups():
    content = design(rows=100)
    random = np.random.default_rng(0).integers(16**8, size=200)
    for names in (
        [f"sample_{row}" for row in range(200)],
        [f"{kind}_mouse_{row}" for row, kind in enumerate(content.kind)],
        [f"{kind}_{row}" for row, kind in enumerate(content.kind)],
        [f"{number:08x}" for number in random],
        [*range(100), *range(100)],
    ):
        assert found(content.assign(cell_id=names)) == ((), None, (), ())


def test_a_repeated_identifier_keeps_its_rows_together():
    labels = found(design(rows=50).assign(id=[f"s{row}" for row in [0, *range(99)]])).labels
    assert labels[0] == labels[1] and len(set(labels)) == 99


def test_one_dish_per_class_falls_to_images_or_rows_with_a_caveat():
    content = nested(1, image=3).rename(columns={"unit": "dish"})
    for columns, part in ((("image",), content), ((), content.drop(columns="image"))):
        grouping = found(part)
        assert grouping.columns == columns and len(grouping.caveats) == 1
        assert grouping.caveats[0].startswith("Each class comes from one 'dish', so this cannot")
    with pytest.raises(PrpyError, match=r"'ctl' has only one group in 'dish'.*groups='image'"):
        found(content, groups="dish")


def test_one_name_for_all_rows_may_be_a_dish_for_each_class():
    (caveat,) = found(design(image=3).assign(dish="dish1")).caveats
    assert "nor, if each class had its own, the class from the 'dish'" in caveat
    assert found(design(dish=3).assign(plate="p1")).caveats == ()


@pytest.mark.parametrize("days", [[1, 2], ["Mon", "Tue"], ["2024-01-02", "2024-01-05"]])
def test_a_day_for_each_class(days):
    (caveat,) = found(design().assign(day=np.repeat(days, 10))).caveats
    assert caveat.startswith("Each class comes from one 'day'")


def test_pairs_of_rows_are_found_by_their_features():
    assert found(design(["osoba"], rows=1, osoba=30)).columns == ("osoba",)


def test_a_batch_that_is_confounded_with_one_class():
    content = nested().rename(columns={"unit": "dish"})
    grouping = found(content.assign(batch=np.where(content.dish < 7, "b1", "b2")))
    assert grouping.columns == ("dish",)
    assert grouping.caveats[0].startswith("Class 'ctl' comes from one 'batch'")


def test_spellings_of_one_group():
    content = pd.DataFrame({"dish": ["Dish 1", "dish1", "DISH_01", "1_11", "11_1", "dish 10"]})
    labels = group_labels(table(content.assign(x=0.5)), ["dish"], np.arange(6))
    assert list(labels) == ["Dish 1", "Dish 1", "Dish 1", "1_11", "11_1", "dish 10"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.sampled_from([0.02, 0.3]), st.booleans())
def test_blanks_never_put_a_dish_in_two_groups(seed, share, shuffled):
    content = nested(rows=30).sample(frac=1, random_state=seed) if shuffled else nested(rows=30)
    dish = content.pop("unit").to_numpy()
    is_blank = np.random.default_rng(seed).random(len(dish)) < share
    labels = found(content.assign(dish=np.where(is_blank, np.nan, dish))).labels
    known = labels != ""
    assert np.array_equal(labels[known], dish[known].astype(str))
    assert known.mean() > 0.9 or shuffled


def test_merged_cells_and_an_unnamed_dish_cost_no_rows():
    content = nested()
    dish = content.pop("unit").map("d{}".format)
    assert list(found(content.assign(dish=dish.mask(dish.duplicated()))).labels) == list(dish)
    _, labels, _, notes = found(content.assign(dish=dish.mask(dish == "d3")))
    assert notes == ("Took the group of 10 rows with an empty 'dish' from the rows' order.",)
    assert list(labels) == list(dish.replace("d3", "(empty)"))


def test_a_mostly_empty_grouping_is_named_but_not_used():
    content = nested().sample(frac=1, random_state=0).rename(columns={"unit": "dish"})
    grouping = found(content.assign(dish=content.dish.where(np.arange(80) % 4 == 1)))
    assert grouping.columns == () and "'dish' is empty in 60 of 80 rows" in grouping.caveats[0]


def test_names_of_groups():
    assert all(map(names_group, ["Cage No.", "litterID", "Käfig", "培养皿", "Metadata_Well"]))
    assert names_group("Metadata_Site") and not names_group("binding site")
    assert not any(map(names_group, ["cells per well", "gene exp", "litter size", "n_samples"]))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.booleans())
def test_anova_agrees_with_least_squares(seed, is_nested):
    rng = np.random.default_rng(seed)
    groups, classes = np.tile(np.arange(6), 8), np.repeat([0, 1], 24)
    if is_nested:  # where the sizes need not be equal
        groups = np.append(np.arange(6), rng.integers(6, size=42))
        classes = groups % 2
    x = rng.normal(size=(48, 3))

    def fit(*factors):
        dummies = np.hstack([np.eye(6)[factor] for factor in factors])
        residuals = x - dummies @ np.linalg.lstsq(dummies, x)[0]
        return (residuals**2).sum(axis=0), 48 - np.linalg.matrix_rank(dummies)

    (total, df_total), (within, df_within) = fit(classes), fit(classes, groups)
    expected = (total - within) / (df_total - df_within) / (within / df_within)
    assert anova(x, groups, classes).f == pytest.approx(expected)
