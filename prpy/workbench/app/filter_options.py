"""The filters on the rows. One that has no value or cut as yet is a Keep without values."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st

from prpy.workbench.app.applicable import active
from prpy.workbench.app.display import say
from prpy.workbench.app.messages import LABELS
from prpy.workbench.app.session import Session
from prpy.workbench.app.study_form import StudyForm
from prpy.workbench.app.typed_numbers import format_number, parse_number
from prpy.workbench.study import Condition, Drop, Filter, Keep, default_cut, filter_choices

_SIDES: dict[Literal[">", "<="], str] = {">": "Above", "<=": "At most"}
_MEAN = "mean"


def _rules(session: Session, column: str) -> list[Filter]:
    return [one for one in session.study.filters if one.column == column]


def _set_rules(session: Session, column: str, rules: Sequence[Filter]) -> None:
    columns = dict.fromkeys(one.column for one in session.study.filters)
    new = rules or [Keep(column, ())]
    by_column = (new if name == column else _rules(session, name) for name in columns)
    session.edit(filters=[one for some in by_column for one in some])


def _set_cut(session: Session, column: str, side: Literal[">", "<="], text: str) -> None:
    cuts = {one.operator: one for one in _rules(session, column) if isinstance(one, Condition)}
    cuts.pop(side, None)
    if text := text.strip().lower():
        cut = None if text == _MEAN else parse_number(text, -1e300, 1e300)
        cuts[side] = Condition(column, side, cut)
    _set_rules(session, column, [cuts[one] for one in _SIDES if one in cuts])


def _choose_cuts(fields: StudyForm, column: str, rules: Sequence[Filter]) -> None:
    texts = {
        one.operator: format_number(one.cut) or _MEAN for one in rules if isinstance(one, Condition)
    }
    for place, (side, label) in zip(st.columns(2), _SIDES.items(), strict=True):
        with place:
            apply = partial(_set_cut, fields.session, column, side)
            key = f"{label} {column}"
            fields.form.text(label, texts.get(side, ""), apply, key, placeholder="No limit")
    mean = default_cut(fields.table, column, active(fields.study.filters))
    say(f"A number, or “{_MEAN}” for {mean:.4g}")


def _choose_values(fields: StudyForm, rule: Keep | Drop) -> None:
    column = rule.column
    set_rules = partial(_set_rules, fields.session, column)
    fields.form.select(
        "Rule",
        {Keep: "Keep", Drop: "Drop"},
        type(rule),
        lambda kind: set_rules([kind(column, rule.values)]),
        f"rule {column}",
        st.radio,
        horizontal=True,
        label_visibility="collapsed",
    )
    fields.form.multiselect(
        "Values",
        filter_choices(fields.table, column, active(fields.study.filters)),
        rule.values,
        lambda values: set_rules([replace(rule, values=values)]),
        f"values {column}",
        placeholder="Choose values",
        label_visibility="collapsed",
    )


def choose_filters(fields: StudyForm) -> None:
    session, table, filters = fields.session, fields.table, fields.study.filters
    columns = list(dict.fromkeys(one.column for one in filters))

    def set_columns(chosen: Sequence[str]) -> None:
        removed = {*columns} - {*chosen}
        kept = [one for one in session.study.filters if one.column not in removed]
        session.edit(filters=[*kept, *(Keep(name, ()) for name in chosen if name not in columns)])

    offered = [*table.categories, *table.features]
    fields.form.multiselect(
        LABELS["filters"], offered, columns, set_columns, placeholder="No filter"
    )
    for number, column in enumerate(columns):
        first, *others = (one for one in filters if one.column == column)
        with st.container(border=True, gap="xsmall", key=f"filter_{number}"):
            say(column, "name")
            if isinstance(first, Condition) or (column in table.features and not first.values):
                _choose_cuts(fields, column, [first, *others])
            else:
                _choose_values(fields, first)
