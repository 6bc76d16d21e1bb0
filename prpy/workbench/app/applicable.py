"""Which choices apply to a table. The others are set aside, and return when they apply again."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from prpy.core.errors import PrpyError, listed
from prpy.workbench.app.messages import control
from prpy.workbench.study import (
    Condition,
    Filter,
    Study,
    Table,
    Task,
    class_sizes,
    default_class_column,
    task_classes,
)


class SetAside(list[str]):
    """A sentence for each choice that does not apply."""

    def add(self, field: str, reason: str) -> None:
        self.append(f"Set aside under {control(field)}: {reason}.")

    def present(
        self, field: str, names: Sequence[str], known: Container[str], what: str = "column"
    ) -> tuple[str, ...]:
        if missing := [name for name in names if name not in known]:
            self.add(field, f"there is no {what} {listed(missing)}")
        return tuple(name for name in names if name in known)


def _filters(table: Table, field: str, rules: Sequence[Filter], aside: SetAside) -> Iterator[Any]:
    columns = aside.present(field, [*dict.fromkeys(one.column for one in rules)], table.frame)
    for rule in (one for one in rules if one.column in columns):
        if not isinstance(rule, Condition):
            values = set(table.text(rule.column)) if rule.values else ()
            what = f"{rule.column!r} of"
            yield replace(rule, values=aside.present(field, rule.values, values, what))
        elif table.is_numeric(rule.column):
            yield rule
        else:
            aside.add(field, f"{rule}, since the column holds categories")


def active(filters: Sequence[Filter]) -> list[Filter]:
    """Without those whose column is chosen, but no value or cut as yet."""
    return [one for one in filters if isinstance(one, Condition) or one.values]


def classes_of(table: Table, study: Study) -> dict[str, int]:
    """The class sizes; or none, where the choices are wrong. The sample's error says why."""
    try:
        return class_sizes(table, study.by, active(study.filters))
    except PrpyError:
        return {}


def _task(task: Task | None, classes: Sequence[str], aside: SetAside) -> Task | None:
    if task is None or not classes:
        return task
    return task if aside.present("task", task.classes, classes, "class") == task.classes else None


def applicable(
    table: Table, study: Study, remembered: Mapping[object, Any], aside: SetAside
) -> Study:
    """The study as the widgets show it, with the guessed class column filled in.

    ``remembered`` has the positive class that was chosen for a set of two classes.
    """
    filters = list(_filters(table, "filters", study.filters, aside))
    guess = default_class_column(table, active(filters))
    features = {*table.frame.columns, *table.feature_groups}
    study = replace(
        study,
        filters=filters,
        by=aside.present("by", study.by, table.frame) or guess or (),
        features=aside.present("features", study.features or (), features) or None,
        include=aside.present("include", study.include, features),
        without=aside.present("without", study.without, features),
        groups=study.groups and (aside.present("groups", study.groups, table.frame) or None),
        test=next(_filters(table, "test", [study.test] if study.test else [], aside), None),
        results_by=aside.present("results_by", study.results_by, table.frame),
    )
    if not (classes := list(classes_of(table, study))):
        return study
    task = _task(study.task, classes, aside)
    pair = task_classes(task, classes)
    positive = remembered.get(frozenset(pair), study.positive) if len(pair) == 2 else None
    if positive and positive not in pair:
        aside.add("positive", f"{positive!r} is neither of the two classes")
        positive = None
    return replace(study, task=task, positive=positive)
