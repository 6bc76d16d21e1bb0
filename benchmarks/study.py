"""A study of 14,000 x 54 cells with a tuned forest, against the same steps in scikit-learn.

Both read the CSV file, drop incomplete rows, split the rows 70/30, tune a threshold for balanced
accuracy on five folds, train 100 trees, and find the metrics, the ROC curve and both importances.
Both use all processors. Pass a number of rows for another size.
"""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV
from timing import gain, header, print_setup, race, row

from prpy.core.runtime.threads import thread_count
from prpy.workbench.study import *
from prpy.workbench.study.evaluation.sample import Sample
from prpy.workbench.study.examples import cell_frame

STUDY = Study(by="treatment", task=Task("Cyanide"), groups="none", tune="balanced_accuracy")


def with_prpy(path: Path) -> Result:
    result = run_study(open_table(path), STUDY)
    _ = result.metrics, result.confusion, result.rocs, result.importances, result.predictions
    return result


def with_sklearn(path: Path, sample: Sample) -> float:
    frame, jobs = pd.read_csv(path).dropna(), thread_count()
    x, y = frame.select_dtypes("number").to_numpy(), (frame["treatment"] == "Cyanide").to_numpy()
    known, unseen = x[sample.train], x[sample.test]  # the same rows, so that the scores compare
    y_known, y_unseen = y[sample.train], y[sample.test]
    forest = RandomForestClassifier(random_state=42, n_jobs=jobs)
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    tuned = TunedThresholdClassifierCV(forest, scoring="balanced_accuracy", cv=folds)
    predicted = tuned.fit(known, y_known).predict(unseen)
    metrics.classification_report(y_unseen, predicted)
    metrics.confusion_matrix(y_unseen, predicted)
    metrics.roc_curve(y_unseen, tuned.predict_proba(unseen)[:, 1])
    forest = tuned.estimator_.set_params(n_jobs=1)
    _ = forest.feature_importances_
    permutation_importance(
        forest, unseen, y_unseen, scoring="roc_auc", n_repeats=STUDY.shuffles, n_jobs=jobs
    )
    return metrics.balanced_accuracy_score(y_unseen, predicted)


def main(rows: int) -> None:
    print_setup()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cells.csv")
        for size in (200, rows):  # the small table loads and compiles what is needed
            cell_frame(size).to_csv(path, index=False)
            started = time.perf_counter()
            result = with_prpy(path)
            between = time.perf_counter()
            theirs = with_sklearn(path, result.sample)
            seconds = between - started, time.perf_counter() - between
    header(f"{rows:,} x 54", "prpy", "scikit-learn", "gain")
    row("Study with a tuned forest", *seconds, gain(*seconds))
    row("Balanced accuracy", f"{result.score('balanced_accuracy').value:.3f}", f"{theirs:.3f}", "")
    retuned, restyled = race(
        lambda: metric_tables(retune(result, "f1")),
        lambda: [figure_bytes(one) for one in figures(result, Style(axis_size=14)).values()],
        rounds=3,
    )
    row("Retune for F1", retuned, "", "")
    row("Three figures as PNG", restyled, "", "")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 14_000)
