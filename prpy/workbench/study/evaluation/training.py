"""All of a study that takes time: the classifiers, their folds, and the importances."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from prpy.core.dataset import Dataset
from prpy.core.errors import PrpyError
from prpy.core.file_errors import deprecations_ignored
from prpy.evaluate.cross_validation.kfold import CrossValidator
from prpy.workbench.study.classifiers import CLASSIFIERS
from prpy.workbench.study.config import Study, Tuning
from prpy.workbench.study.evaluation.fitting import (
    Fitted,
    InnerSplitWarning,
    fit_classifier,
    held_out_probabilities,
)
from prpy.workbench.study.evaluation.importances import (
    Importances,
    fold_importances,
    mean_importances,
)
from prpy.workbench.study.evaluation.permutation import Null, null_distribution
from prpy.workbench.study.evaluation.sample import Sample
from prpy.workbench.study.evaluation.scores import OVERALL, Estimate, Scores, mean_of_repetitions


@dataclass(frozen=True, eq=False)
class Training:
    """What was learned. If thresholds were tuned, they were for every metric at once.

    ``probabilities`` are those of the tested objects, by the classifier's name in ``CLASSIFIERS``.
    ``null`` has the statistics of the permutation test.
    """

    fitted: Fitted
    probabilities: dict[str, dict[Tuning, np.ndarray]]
    importances: Importances
    validated: dict[Tuning, dict[str, Estimate]]
    null: Null | None
    notes: tuple[str, ...]


def _warning_note(caught: warnings.WarningMessage) -> str:
    if caught.category is InnerSplitWarning:
        return str(caught.message)
    if caught.category.__name__ == "ConvergenceWarning":
        return "The solver did not converge. Allow more iterations, or lower C."
    return "While training: " + str(caught.message).strip().partition("\n")[0]


@contextmanager
def _noting_problems(study: Study, notes: list[str]) -> Iterator[None]:
    """Turn the libraries' warnings into notes, and their errors into messages."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            with deprecations_ignored():
                yield
    except PrpyError:
        raise
    except (ValueError, ArithmeticError, MemoryError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or "there is not enough memory"
        raise PrpyError(
            f"the classifier ({study.classifier.title}) could not be trained: {cause}. "
            "Try other settings, or look for extreme values among the features."
        ) from error
    notes += map(_warning_note, caught)


def _cross_validated(sample: Sample, study: Study) -> dict[Tuning, dict[str, Estimate]]:
    """The overall metrics' means over repeated cross-validations of all objects."""
    a, repetitions = sample.a, []
    for folds in CrossValidator.of(a, study.folds, study.repeats, study.seed).folds:
        outputs = held_out_probabilities(a, folds, study)[0]
        scores = {tune: Scores(a, one, sample.icc) for tune, one in outputs.items()}
        repetitions.append({(t, m): one.estimate(m) for t, one in scores.items() for m in OVERALL})
    return {
        tune: {m: mean_of_repetitions([one[tune, m] for one in repetitions]) for m in OVERALL}
        for tune in outputs
    }


def _other_classifiers(
    sample: Sample, study: Study, notes: list[str]
) -> Iterator[tuple[str, dict[Tuning, np.ndarray]]]:
    """Their probabilities on the same split. One that fails costs only a note."""
    for name, kind in CLASSIFIERS.items():
        if not isinstance(study.classifier, kind):
            other, own_notes = replace(study, classifier=kind()), list[str]()
            try:
                with _noting_problems(other, own_notes):
                    outputs = held_out_probabilities(sample.a, sample.folds, other)[0]
                yield name, outputs
            except PrpyError as error:
                own_notes.append(f"It is not compared, since {error.args[0]}")
            notes += [f"{kind.title}: {note}" for note in own_notes if note not in notes]


def train(sample: Sample, study: Study, earlier: Training | None = None) -> Training:
    """Train and test. The importances of an ``earlier`` training are used again."""
    notes: list[str] = []
    is_refit = study.refit or sample.in_turn

    def inspect(fitted: Fitted, train: Dataset, test: Dataset) -> tuple[Fitted | None, Importances]:
        found = {} if earlier else fold_importances(fitted, train, test, study)
        return None if is_refit else fitted, found

    with _noting_problems(study, notes):
        outputs, folds = held_out_probabilities(sample.a, sample.folds, study, inspect)
        fitted = folds[0][0] or fit_classifier(sample.a, study)
        validated = _cross_validated(sample, study) if study.repeats else {}
        null = null_distribution(sample, study) if study.permutations else None
    importances = earlier.importances if earlier else mean_importances([one for _, one in folds])
    probabilities = {study.classifier.name: outputs}
    if study.all_classifiers:
        probabilities |= _other_classifiers(sample, study, notes)
    return Training(
        fitted, probabilities, importances, validated, null, tuple(dict.fromkeys(notes))
    )


def same_training(first: Study, second: Study) -> bool:
    """Whether two studies differ at most in the tuning and in how the results are shown."""
    first = replace(first, tune="none", positive=second.positive, results_by=second.results_by)
    return first == replace(second, tune="none")
