"""Running a study, and reusing an earlier one's training where that is possible."""

from dataclasses import replace

from prpy.core.errors import PrpyError, listed, on_behalf_of
from prpy.core.parameters import refuse
from prpy.workbench.study.config import Study, Tuning
from prpy.workbench.study.evaluation.sample import draw_sample
from prpy.workbench.study.evaluation.training import same_training, train
from prpy.workbench.study.groups.columns import source_column
from prpy.workbench.study.result import Result
from prpy.workbench.study.tables.table import Table


def run_study(table: Table, study: Study, reuse: Result | None = None) -> Result:
    """Split the table, train the classifier and test it.

    Parameters
    ----------
    table : from ``open_table`` or ``example_table``
    study : Study
    reuse : Result, optional
        An earlier one. If only ``tune``, ``positive`` or ``results_by`` differ, its training is
        reused, and the numbers are those of a fresh run.

    Examples
    --------
    >>> from prpy.workbench.study import Logistic, example_table
    >>> result = run_study(example_table("iris"), Study(by="species", classifier=Logistic()))
    >>> result.score("accuracy").value > 0.9
    True
    """
    with on_behalf_of("run_study"):
        if not isinstance(table, Table):
            refuse("table", "the result of open_table", table)
        if not isinstance(study, Study):
            refuse("study", "a Study", study)
        if reuse and (reuse.table is not table or not same_training(reuse.study, study)):
            reuse = None
        sample = reuse.sample if reuse else draw_sample(table, study)
        _check_positive(study.positive, sample.a.lablist.tolist())
        for name in study.results_by:
            source_column(table, name)  # refuses an unknown one before the training
        if reuse and can_reuse(reuse, study):
            return Result(table, study, sample, reuse.training)
        return Result(table, study, sample, train(sample, study, reuse.training if reuse else None))


def can_reuse(result: Result, study: Study) -> bool:
    """Whether ``run_study(result.table, study, result)`` would train nothing."""
    return same_training(result.study, study) and study.tune in result.training.fitted.classifiers


def _check_positive(name: str | None, classes: list[str]) -> None:
    if name is not None and name not in classes:
        raise PrpyError(f"the positive class must be one of {listed(classes)}, but got {name!r}.")
    if name is not None and len(classes) > 2:
        raise PrpyError(
            f"with {len(classes)} classes each is positive in turn. Choose a task with two "
            f"classes, such as {name!r} against the rest, or name no positive class."
        )


def retune(result: Result, tune: Tuning) -> Result:
    """The study with thresholds for another metric. If it had any, nothing is trained again."""
    return run_study(result.table, replace(result.study, tune=tune), result)
