"""The page's choices: they stay, or the page says why not; and they give Python's answer."""

import io

import numpy as np
import pandas as pd
import pytest

from prpy import PrpyError, labeld
from prpy.workbench.app import training
from prpy.workbench.app.session import Session
from prpy.workbench.study import *
from tests.workbench.app.headless import Page, numbers_of
from tests.workbench.study.tables import frame, table

THREE = {"a": 40, "b": 40, "c": 40}


@pytest.fixture(scope="module", autouse=True)
def no_process_left():
    yield
    training.POOL.close()


@pytest.fixture
def page():
    page = Page()
    yield page
    if page.session.training:
        page.session.training.job.stop()


def dishes(count=12):
    """Each dish shifts its rows, and the drug does nothing."""
    rng, dish = np.random.default_rng(0), np.repeat(np.arange(count), 10)
    x = rng.normal(size=(len(dish), 9)) + 9 * rng.normal(size=(count, 9))[dish]
    return pd.DataFrame(x).add_prefix("x").assign(drug=np.where(dish % 2, "yes", "no"), dish=dish)


def with_lines():
    return frame(THREE, line=np.tile(["p", "q"], 60), grade=np.tile([1, 2, 3], 40))


def test_the_default_answer_is_that_of_python(page):
    page.upload(content := dishes())
    page.train()
    expected = run_study(table(content), Study())
    assert page.numbers() == numbers_of(expected) and page["Tell apart"] == "All classes"
    for line in (*expected.headline, *expected.caveats, expected.verdict):
        assert line in page.text()
    assert f"Chance {expected.chance('accuracy'):.3f}" in page.text()


def test_each_classifier_returns_with_its_settings_and_its_result(page):
    page.upload(frame(gap=0.7))
    page.set("Classifier", "Support vector machine")
    page.set("C", "100")
    page.train()
    svm = page.numbers()
    page.set("Classifier", "Random forest")
    page.set("Trees", "5")
    assert not page.is_current()
    page.train()
    assert page.numbers() != svm
    page.set("Classifier", "Support vector machine")
    assert page["C"] == "100" and page.numbers() == svm and page.is_current()
    page.open("History")
    page.press("Return to 2")
    assert page["Trees"] == "5" and page.numbers() != svm and page.is_current()


def test_choices_outlast_a_role_a_wrong_cut_another_task_and_another_file(page):
    page.upload(with_lines())
    page.set("Form the classes from", ["kind"])
    page.set("Filter the rows by", ["line", "y"])
    page.set("Values", ["p"])
    page.set("Above", "-2")
    page.set("Tell apart", "Some of the classes")
    page.set("Classes", ["a", "c"])
    page.set("Positive class", "c")
    page.set("Keep together", "Nothing: split row by row")
    page.set("Classifier", "Logistic regression")
    chosen = {
        label: page[label]
        for label in ("Values", "Above", "Classes", "Positive class", "Keep together", "Classifier")
    }

    def unchanged():
        return {label: page[label] for label in chosen} == chosen and not page.problems()

    page.set("Columns that are categories", ["grade"])
    assert unchanged()
    page.set("Above", "200")
    assert "No rows are left" in page.problems()
    page.set("Above", "-2")
    assert unchanged()
    page.set("Tell apart", "b vs the rest")
    page.set("Positive class", "the rest")
    page.set("Tell apart", "Some of the classes")
    assert unchanged()
    page.upload(with_lines().iloc[::-1], "next week.csv")
    assert unchanged() and "Set aside" not in page.text()

    page.upload(frame(), "other.csv")
    for missing in ("column 'line'", "class 'c'", "column 'grade'"):
        assert f"there is no {missing}" in page.text()
    assert page["Tell apart"] == "All classes" and page["Above"] == "-2"
    page.upload(with_lines())
    assert unchanged() and "Set aside" not in page.text()
    page.upload(frame(), "other.csv")
    page.press("Forget it")
    assert "Set aside" not in page.text() and page["Above"] == "-2"


def test_a_choice_that_is_set_aside_outlasts_edits_of_its_control(page):
    page.upload(with_lines().assign(w=np.arange(120) % 17 / 3))
    page.set("Filter the rows by", ["line"])
    page.set("Values", ["p"])
    page.set("Leave out", ["w"])
    page.upload(frame(), "other.csv")
    page.set("Filter the rows by", ["y"])
    page.set("Leave out", ["z"])
    page.upload(with_lines().assign(w=np.arange(120) % 17 / 3))
    assert page["Filter the rows by"] == ["line", "y"] and page["Values"] == ["p"]
    assert page["Leave out"] == ["z", "w"]


def test_the_format_of_one_file_is_not_forced_on_the_next(page):
    page.upload(frame())
    page.set("Separator", "Comma")
    page.upload(frame().to_csv(sep=";", index=False).encode())
    assert "back at its defaults" in page.text() and "100 rows, 3 features" in page.text()


def test_an_invalid_entry_blocks_the_training_until_it_is_mended(page):
    page.upload(frame())
    page.set("Trees", "0")
    page.press("Train and test")
    assert "“Trees”: '0' will not do. Type a whole number from 1" in page.problems()
    assert page["Trees"] == "0" and page.session.training is None
    page.set("Classifier", "Logistic regression")
    assert not page.problems()

    page.set("Give small classes more weight", True)
    page.set("Tune the thresholds for", "Class shares, without a search")
    assert "a second time" in page.problems()
    page.set("Give small classes more weight", False)
    assert not page.problems() and page.session.study.tune == "shares"


def test_only_settings_that_have_an_effect_are_offered(page):
    page.upload(frame())
    page.set("Classifier", "Support vector machine")
    assert not page.controls("Gamma")
    page.set("Kernel", "rbf")
    page.set("Gamma", "a number")
    page.set("Gamma as a number", "0,05")
    page.set("Gamma", "auto")
    page.set("Gamma", "a number")
    assert page.session.study.classifier == Svm(kernel="rbf", gamma=0.05)


@pytest.mark.parametrize("start", ["Automatic", "Nothing: split row by row"])
def test_splits_are_compared_with_one_classifier(page, start):
    page.upload(content := dishes())
    page.set("Keep together", start)
    page.set("Trees", "5")
    page.train()
    page.set("Classifier", "Nearest neighbours")
    is_grouped = start == "Automatic"
    page.train("Compare with a split by rows" if is_grouped else "Split by groups and compare")
    grouped, by_rows = (
        run_study(table(content), Study(classifier=Knn(), groups=one)).score("balanced_accuracy")
        for one in (None, "none")
    )
    assert by_rows.value > grouped.value and page.numbers()[1] == grouped.number
    assert f"is {grouped} with each 'dish' kept together, and {by_rows} when" in page.text()
    assert page["Keep together"] == "Automatic" and page.is_current()


def test_compare_holds_on_to_its_two_results(page):
    page.upload(frame())
    for title in ("Linear discriminant", "Logistic regression"):
        page.set("Classifier", title)
        page.train()
    page.open("Compare")
    page.set("Positive class", "b")
    first, second = "Result 1: Linear discriminant", "Result 2: Logistic regression"
    assert (page["Compare"], page["With"]) == (first, second)
    page.set("Compare", second)
    page.set("Classifier", "Quadratic discriminant")
    page.train()
    assert (page["Compare"], page["With"]) == (second, first)


def test_a_finished_result_is_announced_only_if_another_is_on_show(page):
    page.upload(frame())
    page.set("Classifier", "Linear discriminant")
    page.press("Train and test")
    assert not page.session.training or page.session.training.wait(300)
    page.set("Positive class", "a" if page["Positive class"] == "b" else "b")
    assert page.is_current() and "is ready" not in page.text()

    page.set("Classifier", "Logistic regression")
    page.session.training = training.Training(
        source := page.session.source,
        page.session.table(source),
        [Study(classifier=Knn())],
        page.session.history,
    )
    assert page.session.training.wait(300)
    page.set("Classifier", "Linear discriminant")
    assert page.is_current() and "Result 2 is ready" in page.text()


def test_class_sizes_follow_a_filter_after_a_training(page):
    page.upload(with_lines())
    page.set("Form the classes from", ["kind"])
    page.set("Classifier", "Linear discriminant")
    page.train()
    page.open("Table")
    assert "<span>40 rows" in page.markup()
    page.set("Filter the rows by", ["line"])
    assert page.is_current()
    page.set("Values", ["p"])
    assert "<span>20 rows" in page.markup() and "<span>40 rows" not in page.markup()


def test_six_classes_give_a_short_list_of_tasks(page):
    page.upload(with_lines())
    page.set("Form the classes from", ["kind", "line"])
    options = page.controls("Tell apart")[0].options
    assert options[:3] == ["All classes", "Some of the classes", "a_p vs the rest"]
    assert len(options) == 8


def test_all_classifiers_and_results_for_each_value_are_shown(page):
    page.upload(frame(line=np.tile(["p", "q"], 50)))
    page.set("Form the classes from", ["kind"])
    page.set("Also test the other classifiers", True)
    page.train()
    page.set("Give results for each", ["line"])
    result = page.session.history.entries[1].result
    assert page.is_current() and result.study.results_by == ("line",)
    assert classifier_table(result).html() in page.markup()
    assert group_table(result).html() in page.markup()
    page.open("Features")
    assert importance_table(result).html() in page.markup()


def test_spellings_are_merged_or_kept_on_request(page):
    page.upload(frame({"Ctl": 40, "ctl": 10, "drug": 40}))
    assert "'ctl'" in page.problems() and "=" not in page.problems()
    page.press("Merge them")
    assert not page.problems() and "for 2 classes" in page.text()
    page.set("Values that differ only in spelling", "Keep them apart")
    assert not page.problems() and "for 3 classes" in page.text()


def test_without_a_good_guess_the_page_asks_for_the_class_column(page):
    page.upload(frame().rename(columns={"kind": "notes"}))
    assert page["Form the classes from"] == [] and "“Form the classes from”" in page.problems()
    page.set("Form the classes from", ["notes"])
    assert not page.problems()


def test_guesses_about_features_can_be_overruled(page):
    page.upload(frame(code=np.repeat([0, 5], [60, 40]), colour=np.tile(["red", "blue"], 50)))
    page.set("Form the classes from", ["kind"])
    assert "and 3 features" in page.text()
    page.set("Also use", ["code", "colour"])
    page.set("Classifier", "Logistic regression")
    page.train()
    features = " ".join(page.session.history.entries[1].result.features)
    assert "code" in features and "colour" in features


def test_a_test_set_by_value_or_by_file_and_the_further_tests(page):
    page.upload(content := with_lines())
    page.set("Form the classes from", ["kind"])
    page.set("Classifier", "Linear discriminant")
    page.set("Or test on rows chosen by", "line")
    assert "Values to test on" in page.problems()
    page.set("Values to test on", ["q"])
    page.set("Permutations for a p-value", "9")
    page.set("Refit the model on all rows", True)
    page.train()
    study = Study(by="kind", classifier=Ldc(), permutations=9, refit=True)
    expected = run_study(table(content), Study(**vars(study) | {"test": Keep("line", "q")}))
    assert page.numbers() == numbers_of(expected)
    assert f"p = {expected.p_values['accuracy']:.3g}" in page.text()

    page.set("Or test on rows chosen by", "No column")
    page.upload(b"\x89PNG\r\n\x1a\n\0\0", "image.png", "Or test on a second file")
    assert "test file" in page.problems()
    new = frame({"a": 7, "b": 7, "c": 7}, seed=1, line="p", grade=2)
    page.upload(new, "new.csv", "Or test on a second file")
    assert "to be tested on new.csv" in page.text()
    page.train()
    assert len(page.session.history.entries[2].result.predictions) == 21
    page.open("Download")
    assert "holds table.csv and new.csv" in page.text()
    page.set("Example", "iris")
    assert "Set aside: the test file new.csv" in page.text()


def test_a_new_table_is_predicted_by_the_result_or_by_a_saved_model(page):
    page.upload(frame())
    page.set("Classifier", "Logistic regression")
    page.train()
    result, new = page.session.history.entries[1].result, frame(seed=1)[["z", "y", "x"]]
    page.open("Predict")
    page.upload(new, "new.csv", "A new table")
    shown = page.app.dataframe[0].value
    assert list(shown.predicted) == list(new[["x", "y", "z"]] * result.model * labeld)
    assert shown.equals(shown.round(4)) and "Logistic regression is used." in page.text()
    page.set("Seed", "1")
    assert "is used, which is out of date" in page.text()
    page.upload(model_bytes(result), "model.prpy", "A saved model (.prpy)")
    assert "The saved model is used" in page.text()

    fresh = Page()
    fresh.open("Predict")
    fresh.upload(new, "new.csv", "A new table")
    fresh.upload(new, "wrong.csv", "A saved model (.prpy)")
    assert fresh.problems()
    fresh.upload(model_bytes(result), "model.prpy", "A saved model (.prpy)")
    assert fresh.app.dataframe[0].value.equals(shown)
    fresh.upload(new[["x"]], "narrow.csv", "A new table")
    assert "'y'" in fresh.problems()


def test_broken_files_another_encoding_and_numbers_as_classes(page):
    for content in (b"\x89PNG\r\n\x1a\n\0\0", b"PK\x03\x04", b"a,b\n"):
        with pytest.raises(PrpyError) as refusal:
            open_table(io.BytesIO(content))
        page.upload(content)
        assert page.problems().lower().startswith(refusal.value.args[0][:20].lower())

    wine = frame().drop(columns="kind").assign(qualité=np.repeat([3, 5], 50))
    page.upload(wine.to_csv(sep=";", decimal=",", index=False).encode("cp1252"))
    assert "“cp1252” for" in page.problems() and "“Encoding”" in page.problems()
    page.set("Encoding", "cp1252")
    page.set("Form the classes from", ["qualité"])
    page.set("Classifier", "Linear discriminant")
    page.train()
    assert "3 vs 5" in page.text()
    page.open("Download")
    assert "encoding='cp1252'" in page.app.code[0].value


def test_style_tuning_and_the_positive_class_train_nothing(page):
    page.upload(content := frame(gap=0.7))
    page.set("Classifier", "Logistic regression")
    page.set("Tune the thresholds for", "Balanced accuracy")
    page.train()
    page.set("Tune the thresholds for", "Macro F1")
    page.set("Positive class", "b")
    page.set("Width in mm", "85")
    study = Study(classifier=Logistic(), tune="f1")
    assert page.is_current() and page.numbers() == numbers_of(run_study(table(content), study))
    assert page.session.style == Style(width=85)
    page.open("Download")
    page.set("Width in mm", "8")
    assert "from 30 to 1000" in page.problems() and not page.app.get("download_button")


def test_a_fault_of_prpy_shows_no_details(page, monkeypatch):
    monkeypatch.setattr(Session, "sample", lambda *_: {}["secret detail"])
    page.controls("Open iris")[0].click().run()
    assert "went wrong in prpy itself" in page.problems() and "secret" not in page.text()


# These come last, since the next training would have to wait for a new process.
def start_endless(page):
    page.upload(frame())
    page.set("Permutations for a p-value", "100000")
    page.press("Train and test")
    return page.session.training


def test_a_training_goes_on_in_view_and_holds_up_no_other_tab(page):
    start_endless(page)
    page.set("Classifier", "Logistic regression")
    page.open("Predict")
    assert "Training: random forest" in page.text()

    other = Page()
    other.upload(frame())
    other.set("Classifier", "Linear discriminant")
    other.press("Train and test")
    assert "1 other training" in other.text()
    other.set("Seed", "7")
    other.finish()
    assert other.numbers() and "The dimmed result" in other.text()

    page.press("Stop")
    assert "was stopped" in page.text() and not training.POOL.running


def test_a_training_ends_when_no_page_is_watching(page, monkeypatch):
    monkeypatch.setattr(training, "GRACE_SECONDS", 1.0)
    running = start_endless(page)
    assert not running.wait(1.5)
    running.watchers.clear()
    page.finish()
    assert "its page was not connected" in page.text()
