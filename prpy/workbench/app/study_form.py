"""The widgets that each edit one field of the session's Study."""

from collections.abc import Iterable, Sequence
from typing import Any

from prpy.workbench.app.form import Apply, Form
from prpy.workbench.app.messages import LABELS, OPTIONS
from prpy.workbench.study import Study, Table


class StudyForm:
    """``study`` is the part of the session's study that applies to the table."""

    def __init__(self, form: Form, table: Table, study: Study) -> None:
        self.form, self.session, self.table, self.study = form, form.session, table, study

    def editing(self, name: str) -> Apply:
        return lambda value: self.session.edit(**{name: value})

    def select(self, name: str, **looks: Any) -> None:
        value = getattr(self.study, name)
        self.form.select(LABELS[name], OPTIONS[name], value, self.editing(name), **looks)

    def columns(self, name: str, options: Iterable[str], **looks: Any) -> None:
        """The columns that are set aside stay, when others are chosen."""
        value = getattr(self.study, name) or ()
        aside = [one for one in getattr(self.session.study, name) or () if one not in value]

        def apply(chosen: Sequence[str]) -> None:
            self.session.edit(**{name: (*chosen, *aside) or getattr(Study(), name)})

        self.form.multiselect(LABELS[name], options, value, apply, **looks)

    def checkbox(self, name: str, **looks: Any) -> None:
        self.form.checkbox(LABELS[name], getattr(self.study, name), self.editing(name), **looks)

    def number(self, name: str, low: int, high: int, **looks: Any) -> None:
        value = getattr(self.study, name)
        self.form.number(LABELS[name], value, (low, high), self.editing(name), **looks)

    def own_columns(self, first: Iterable[str] = ()) -> list[str]:
        """All columns of the file, with the likely ones first."""
        names = dict.fromkeys([*first, *self.table.frame.columns])
        return [name for name in names if name != self.table.test_column]
