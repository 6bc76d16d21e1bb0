"""The configuration of a study. All of it is frozen and hashable, and its repr recreates it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from prpy.core.errors import PrpyError
from prpy.core.parameters import flag, number, one_of, refuse
from prpy.workbench.study.classifiers import Classifier, Forest, Record

Names = str | Sequence[str]  # one or several, which a record keeps as a tuple
Sampling = Literal["none", "undersample", "oversample"]
Tuning = Literal["none", "balanced_accuracy", "f1", "shares"]
SAMPLINGS: dict[Sampling, str] = {
    "none": "None",
    "undersample": "Undersample to the smallest class",
    "oversample": "Oversample to the largest class",
}
TUNINGS: dict[Tuning, str] = {
    "none": "None",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "Macro F1",
    "shares": "Class shares, without a search",
}
_DEFAULT_CLASSIFIER = Forest()


def _unique_strings(values: Any) -> tuple[str, ...]:
    """One name or several, each once."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return tuple(dict.fromkeys(map(str, values if several else [values])))


@dataclass(frozen=True, repr=False)
class _CategoryFilter(Record):
    column: str
    values: Names

    def __post_init__(self) -> None:
        self._set(values=_unique_strings(self.values))


class Keep(_CategoryFilter):
    """Only the rows that have one of these values."""

    def __str__(self) -> str:
        return f"{self.column} is {' or '.join(self.values) or 'nothing'}"


class Drop(_CategoryFilter):
    """Only the rows that have none of these values."""

    def __str__(self) -> str:
        return f"{self.column} is not {' or '.join(self.values) or 'restricted'}"


@dataclass(frozen=True, repr=False)
class Condition(Record):
    """Only the rows whose number is above a cut-off, or at most that; by default the mean."""

    column: str
    operator: Literal[">", "<="]
    cut: float | None = None

    def __post_init__(self) -> None:
        one_of(">", "<=")(self.operator, "a condition's operator")
        if self.cut is not None:
            self._set(cut=number(-1e300, 1e300)(self.cut, "a condition's cut"))

    def __str__(self) -> str:
        return f"{self.column} {self.operator} {'its mean' if self.cut is None else self.cut}"


Filter = Keep | Drop | Condition


@dataclass(frozen=True, repr=False)
class Task(Record):
    """Separate these classes and drop the other rows; with one class, one-vs-rest."""

    classes: Names

    def __post_init__(self) -> None:
        self._set(classes=_unique_strings(self.classes))
        if not self.classes:
            raise PrpyError("the task has no class. Name one against the rest, or several.")

    @property
    def against_rest(self) -> bool:
        return len(self.classes) == 1

    def __str__(self) -> str:
        return " vs ".join(self.classes) + " vs all others" * self.against_rest


@dataclass(frozen=True, repr=False, kw_only=True)
class Study(Record):
    """Everything that decides the numbers of a study, apart from the table.

    Parameters
    ----------
    by : one or more columns
        Each combination of their values that the filters leave is a class. By default
        ``default_class_column``.
    features : columns or feature groups, optional
        By default the measurements. Class and group columns are never features.
    include, without : columns or feature groups
        Added to the features, whatever they look like, and taken out of them.
    filters : Keep, Drop and Condition
        A row must pass all.
    task : Task, optional
        By default all classes.
    positive : str, optional
        Of two classes, the one that sensitivity and the ROC curve are about. By default the
        other beside a control, 1 beside 0 or -1, True beside False, 'positive' beside 'negative',
        'target' beside 'outlier', or else the first.
    groups : one or more columns, or 'none'
        No combination of their values is in both a training set and its test set. By default
        the coarsest grouping that the table has; 'none' splits row by row.
    train_share : float, optional
        The fraction of the rows to train on; the others are the test set. By default 0.7, but
        if there are few groups, each is tested in turn.
    test : Keep, optional
        The rows of the test set, as in ``Keep('cell_line', 'Panc1')``.
    results_by : columns
        The results are also given for each combination of their values. By default the groups.
    repeats, folds : int
        With repeats, the whole procedure is also cross-validated so many times on all rows.
    permutations : int
        For a permutation test, the study is repeated with so many relabellings of the groups.
    classifier : Forest, Boosting, Svm, Logistic, Ldc, Qdc or Knn; or 'all'
        'all' is short for ``Forest()`` with ``all_classifiers``.
    all_classifiers : bool
        Also test the other six, with their default settings, on the same splits.
    sampling : {'none', 'undersample', 'oversample'}
        Of the training part, anew in every fold.
    balanced : bool
        Weigh the classes by the inverse of their size.
    tune : {'none', 'balanced_accuracy', 'f1', 'shares'}
        The metric that the thresholds are tuned for, on five folds of the training part.
    shuffles : int
        Of each feature for its permutation importance; 0 skips that.
    refit : bool
        After the test, train the model again on all rows.
    seed : int
    """

    by: Names = ()
    features: Names | None = None
    include: Names = ()
    without: Names = ()
    filters: Sequence[Filter] = ()
    task: Task | None = None
    positive: str | None = None
    groups: Names | None = None
    train_share: float | None = None
    test: Keep | None = None
    results_by: Names = ()
    repeats: int = 0
    folds: int = 5
    permutations: int = 0
    classifier: Classifier = _DEFAULT_CLASSIFIER
    all_classifiers: bool = False
    sampling: Sampling = "none"
    balanced: bool = False
    tune: Tuning = "none"
    shuffles: int = 3
    refit: bool = False
    seed: int = 42

    def __post_init__(self) -> None:
        filters = self.filters if isinstance(self.filters, Iterable) else [self.filters]
        if isinstance(self.classifier, str) and self.classifier == "all":
            self._set(classifier=_DEFAULT_CLASSIFIER, all_classifiers=True)
        if self.groups is not None:
            is_none = isinstance(self.groups, str) and self.groups.lower() == "none"
            self._set(groups=() if is_none else _unique_strings(self.groups))
        if self.train_share is not None:
            self._set(train_share=number(0.05, 0.95)(self.train_share, "the training share"))
        self._set(
            by=_unique_strings(self.by),
            features=None if self.features is None else _unique_strings(self.features),
            include=_unique_strings(self.include),
            without=_unique_strings(self.without),
            filters=tuple(filters),
            positive=None if self.positive is None else str(self.positive),
            results_by=_unique_strings(self.results_by),
            repeats=number(0, 1000, whole=True)(self.repeats, "repeats"),
            folds=number(2, 100, whole=True)(self.folds, "folds"),
            permutations=number(0, 100_000, whole=True)(self.permutations, "permutations"),
            all_classifiers=flag(self.all_classifiers, "all_classifiers"),
            refit=flag(self.refit, "refit"),
            sampling=one_of(*SAMPLINGS)(self.sampling, "sampling"),
            balanced=flag(self.balanced, "balanced"),
            tune=one_of(*TUNINGS)(self.tune, "tune"),
            shuffles=number(0, 1000, whole=True)(self.shuffles, "shuffles"),
            seed=number(0, 2**32 - 1, whole=True)(self.seed, "seed"),
        )
        if self.tune == "shares" and (self.balanced or self.sampling != "none"):
            raise PrpyError(
                "thresholds at the class shares would make up for the class sizes a second time, "
                "after sampling or class weights. Use only one, or tune for balanced accuracy."
            )
        if not all(isinstance(one, Filter) for one in self.filters):
            refuse("filters", "Keep, Drop or Condition", self.filters)
        if not isinstance(self.task, Task | None):
            refuse("task", "a Task, such as Task(('control', 'treated'))", self.task)
        if not isinstance(self.test, Keep | None):
            refuse("test", "a Keep, such as Keep('cell_line', 'Panc1')", self.test)
        if self.test and self.train_share:
            raise PrpyError("a chosen test set leaves no training share to choose. Give only one.")
        if type(self.classifier) is Classifier or not isinstance(self.classifier, Classifier):
            refuse("classifier", "one such as Forest() or Svm(), or 'all'", self.classifier)
