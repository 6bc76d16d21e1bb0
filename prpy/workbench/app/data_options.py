"""Steps 2 and 3: the classes and the features."""

from collections.abc import Sequence

from prpy.core.errors import PrpyError, counted
from prpy.workbench.app.applicable import active, classes_of
from prpy.workbench.app.messages import LABELS
from prpy.workbench.app.study_form import StudyForm
from prpy.workbench.study import Task, class_columns, task_classes
from prpy.workbench.study.tables.choices import default_positive

_SOME = "Some of the classes"


def _choose_class_columns(fields: StudyForm) -> None:
    def set_columns(columns: Sequence[str]) -> None:
        if not columns:  # the guess would come back at once
            raise PrpyError("choose the column that holds each row's condition.")
        fields.session.edit(by=columns)

    table = fields.table
    fields.form.multiselect(
        LABELS["by"],
        fields.own_columns([*class_columns(table, active(fields.study.filters)), *table.countable]),
        fields.study.by,
        set_columns,
        placeholder="Choose a column",
        help="With several columns, each combination of their values is a class.",
    )


def _choose_task(fields: StudyForm, classes: Sequence[str]) -> None:
    session, task = fields.session, fields.study.task
    some = task if task and not task.against_rest else None

    def set_task(new: Task | str | None) -> None:
        if some:
            session.remembered[_SOME] = some
        if isinstance(new, str):
            earlier = session.remembered.get(_SOME)
            new = earlier if earlier and {*earlier.classes} <= {*classes} else Task(classes[:2])
        session.edit(task=new, by=fields.study.by)

    def set_some(names: Sequence[str]) -> None:
        if len(names) < 2:
            raise PrpyError("choose two classes or more.")
        set_task(
            Task([*(n for n in classes if n in names), *(n for n in names if n not in classes)])
        )

    options: dict[Task | str | None, str] = {None: "All classes"}
    options |= {_SOME: _SOME} if some or len(classes) > 2 else {}
    singles = [*(classes if len(classes) > 2 else ()), *(task.classes if task and not some else ())]
    options |= {Task(name): f"{name} vs the rest" for name in singles}
    fields.form.select(LABELS["task"], options, _SOME if some else task, set_task)
    if some:
        fields.form.multiselect(
            "Classes", classes, some.classes, set_some, label_visibility="collapsed"
        )


def _choose_positive(fields: StudyForm, pair: Sequence[str]) -> None:
    def set_positive(name: str) -> None:
        fields.session.remembered[frozenset(pair)] = name
        fields.session.edit(positive=name)

    fields.form.select(
        LABELS["positive"],
        {name: name for name in pair},
        fields.study.positive or default_positive(pair),
        set_positive,
        help="The class to detect. Sensitivity and the ROC curve are about it.",
    )


def choose_classes(fields: StudyForm) -> None:
    _choose_class_columns(fields)
    classes = list(classes_of(fields.table, fields.study))
    _choose_task(fields, classes)
    if classes and len(pair := task_classes(fields.study.task, classes)) == 2:
        _choose_positive(fields, pair)


def choose_features(fields: StudyForm) -> None:
    table = fields.table
    # A column of the same name would be taken for the group.
    groups = {n: len(names) for n, names in table.feature_groups.items() if n not in table.frame}
    groups = groups if len(table.feature_groups) > 1 else {}
    offered = [*groups, *fields.own_columns(table.features)]

    def title(name: str) -> str:
        return f"{name} ({counted(groups[name], 'feature')})" if name in groups else name

    fields.columns("features", offered, format_func=title, placeholder="All measurements")
    fields.columns(
        "include",
        [*fields.own_columns(table.categories), *groups],
        format_func=title,
        placeholder="Nothing more",
        help="Any column, also one of text, or one that was taken for a dose or a name.",
    )
    fields.columns("without", offered, format_func=title, placeholder="Nothing")
