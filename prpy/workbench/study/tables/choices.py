"""The filters, classes, tasks and features that a table offers, given earlier choices."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from prpy.core.errors import PrpyError, listed
from prpy.workbench.study.config import Condition, Filter, Keep, Study, Task
from prpy.workbench.study.groups.columns import source_column
from prpy.workbench.study.tables.class_guesses import default_positive as default_positive
from prpy.workbench.study.tables.class_guesses import (
    guess_class_column,
    names_classes,
    no_class_values,
)
from prpy.workbench.study.tables.table import MAX_CLASSES, NO_CATEGORY, Table

_MAX_CLASSES_FOR_SUBSETS = 10


def _natural_sort_key(text: str) -> tuple[list[tuple[float, str]], str]:
    """The key that puts 'dose 2' before 'dose 10'."""
    parts = re.findall(r"([0-9]+(?:\.[0-9]+)?)|([^0-9]+)", text)
    return [(float(digits or "inf"), word.casefold()) for digits, word in parts], text


def _value_counts(values: np.ndarray) -> dict[str, int]:
    counts = Counter(values.tolist())
    return {value: counts[value] for value in sorted(counts, key=_natural_sort_key)}


def default_cut(table: Table, column: str, filters: Sequence[Filter] = ()) -> float:
    """The column's mean, over the rows that the filters on categories leave."""
    rows = passing(table, [one for one in filters if not isinstance(one, Condition)])
    values = table.numbers(column)[rows]
    return float(np.nanmean(values)) if np.isfinite(values).any() else 0.0


def passing(table: Table, filters: Sequence[Filter]) -> np.ndarray:
    """For each row, whether it passes all filters. A missing number passes no condition."""
    import pandas as pd

    passes = np.ones(len(table.frame), bool)
    for rule in filters:
        if isinstance(rule, Condition):
            cut = default_cut(table, rule.column, filters) if rule.cut is None else rule.cut
            values = table.numbers(rule.column)
            passes &= values > cut if rule.operator == ">" else values <= cut
            continue
        values = table.text(rule.column)
        if unknown := sorted(set(rule.values) - set(values)):
            raise PrpyError(
                f"no row has {unknown[0]!r} in {rule.column!r}. "
                f"Choose from {listed(list(_value_counts(values)))}."
            )
        passes &= pd.Index(values).isin(rule.values) == isinstance(rule, Keep)
    return passes


def filter_choices(table: Table, column: str, filters: Sequence[Filter] = ()) -> dict[str, int]:
    """The values of a column, with their counts, that the filters on other columns leave."""
    others = [one for one in filters if table.column(one.column) != table.column(column)]
    return _value_counts(table.text(column)[passing(table, others)])


def _candidates(table: Table, filters: Sequence[Filter]) -> dict[str, set[str]]:
    """The columns that can form classes, with their classes."""
    rows, unfit = passing(table, filters), (*table.images, *table.identifiers)
    names = {*table.categories, *filter(names_classes, table.countable)}.difference(unfit)
    classes = {
        name: set(table.text(name)[rows & labelled(table, [name], filters)])
        for name in table.frame.columns
        if name in names
    }
    return {name: values for name, values in classes.items() if len(values) > 1}


def class_columns(table: Table, filters: Sequence[Filter] = ()) -> tuple[str, ...]:
    """The categories, and numbers such as a label or a dose, that have two or more classes left."""
    return tuple(_candidates(table, filters))


def default_class_column(table: Table, filters: Sequence[Filter] = ()) -> str | None:
    """The likeliest of ``class_columns``, or None where the user must say."""
    candidates = _candidates(table, filters).items()
    return guess_class_column(table, {n: v for n, v in candidates if len(v) <= MAX_CLASSES})


def labelled(table: Table, by: Sequence[str], filters: Sequence[Filter] = ()) -> np.ndarray:
    """For each row, whether it has a class in each of these columns.

    An empty cell, or a word such as 'unknown', is a class only if a filter keeps it by name.
    """
    import pandas as pd

    has_class = np.ones(len(table.frame), bool)
    for name in map(table.column, by):
        values = pd.Index(table.text(name))
        kept = (f.values for f in filters if isinstance(f, Keep) and table.column(f.column) == name)
        has_class &= ~values.isin(no_class_values(values.unique()).difference(*kept))
    return has_class


def _ask_for_class_column(table: Table, filters: Sequence[Filter]) -> NoReturn:
    offered = [
        name for name, found in _candidates(table, filters).items() if len(found) <= MAX_CLASSES
    ]
    offered += [name for name in table.countable if name not in offered]
    if not offered:
        raise PrpyError(
            "no column has two or more categories, so there are no classes. "
            "Add a column with each row's condition."
        )
    raise PrpyError(
        f"which column holds the classes? Choose from {listed(offered)}, as in by={offered[0]!r}."
    )


def class_of_rows(table: Table, by: Sequence[str], rows: np.ndarray) -> np.ndarray:
    """The values joined by underscores; in quotes if two combinations would read the same."""
    combinations = list(zip(*(table.text(name)[rows] for name in by), strict=True))
    names = {values: "_".join(values) for values in set(combinations)}
    if len(set(names.values())) < len(names):
        names = {values: "_".join(map(repr, values)) for values in names}
    return np.array([names[values] for values in combinations], object)


def class_sizes(table: Table, by: Sequence[str], filters: Sequence[Filter] = ()) -> dict[str, int]:
    """The classes in their order, with their numbers of rows. There are at least two."""
    if not (rows := passing(table, filters)).any():
        raise PrpyError(f"no rows are left where {' and '.join(map(str, filters))}. Filter less.")
    if not by:
        _ask_for_class_column(table, filters)
    n_passing = rows.sum()
    if not (rows := rows & labelled(table, by, filters)).any():
        raise PrpyError(f"no row that is left has a class in {listed(by)}. Choose another column.")
    sizes = _value_counts(class_of_rows(table, by, rows))
    if len(sizes) == 1:
        raise PrpyError(
            f"there is only one class, {listed(list(sizes))}. Filter less, or form the classes "
            "from another column."
            + f" If the rows without a class are one, keep {NO_CATEGORY!r} by name in a filter."
            * int(rows.sum() < n_passing)
        )
    if len(sizes) > MAX_CLASSES:
        raise PrpyError(
            f"{listed(by)} would give {len(sizes):,} classes, and the limit is {MAX_CLASSES}. "
            "Filter some out, or form the classes from another column."
        )
    return sizes


def tasks(classes: Sequence[str]) -> list[Task]:
    """Each class against the rest, the pairs, and so on up to all classes.

    Beyond ten classes, the subsets between the pairs and the whole are not listed.
    """
    count = len(classes)
    sizes = range(2, count + 1) if count <= _MAX_CLASSES_FOR_SUBSETS else (2, count)
    subsets = (itertools.combinations(classes, size) for size in [*[1] * (count > 2), *sizes])
    return [Task(subset) for subset in itertools.chain.from_iterable(subsets)]


def task_classes(task: Task | None, classes: Sequence[str]) -> tuple[str, ...]:
    """The classes that the task tells apart. The pooled one is last, and has a name of its own."""
    if task is None:
        return tuple(classes)
    if unknown := [name for name in task.classes if name not in classes]:
        raise PrpyError(f"there is no class {unknown[0]!r}. Choose from {listed(classes)}.")
    if not task.against_rest:
        return tuple(name for name in classes if name in task.classes)
    pooled = "the rest"
    while pooled in classes:
        pooled += " (pooled)"
    return task.classes[0], pooled


def named_features(table: Table, study: Study) -> set[str]:
    """The columns that the study names one by one as features. No guess overrules that."""
    names = (*(study.features or ()), *study.include)
    return {table.column(n) for n in names if n in table.frame or n not in table.feature_groups}


def chosen_features(table: Table, study: Study) -> tuple[str, ...]:
    """The study's features in the table's order, with the feature groups written out."""

    def columns(names: Sequence[str]) -> set[str]:
        groups = {k: v for k, v in table.feature_groups.items() if k not in table.frame.columns}
        return {one for name in names for one in groups.get(name) or [table.column(name)]}

    wanted = columns(table.default_features if study.features is None else study.features)
    wanted |= columns(study.include)
    wanted -= columns(study.without)
    roles = (*study.by, *(study.groups or ()), study.test and study.test.column, table.test_column)
    wanted -= {source_column(table, name) for name in roles if name}
    if not wanted:
        raise PrpyError(
            f"no feature is chosen. Choose from {listed(table.features)}."
            if table.features
            else "the table has no column of measurements. Check the separator and decimal mark."
        )
    return tuple(name for name in table.frame.columns if name in wanted)
