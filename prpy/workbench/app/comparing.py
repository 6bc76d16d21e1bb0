"""Earlier results: their list, two of them side by side, and one study under two splits."""

from dataclasses import replace
from functools import partial

import streamlit as st

from prpy.core.errors import PrpyError
from prpy.workbench.app.display import say, show_metric_table
from prpy.workbench.app.form import Form
from prpy.workbench.app.history import MAX_ENTRIES, Entry
from prpy.workbench.app.plots import show_figure
from prpy.workbench.app.session import Session
from prpy.workbench.app.sidebar import Plan
from prpy.workbench.app.top_bar import open_result_tab, request_training
from prpy.workbench.study import comparison

_METRIC = "balanced_accuracy"


def _split_by_groups(session: Session) -> None:
    session.edit(groups=None)
    request_training(both_splits=True)


def _groups_on_offer(session: Session, plan: Plan) -> tuple[str, ...]:
    """The columns that the plan keeps together, or would if that were left to it."""
    if plan.sample is None or plan.study.test or plan.source.test:
        return ()
    try:
        study = replace(plan.study, groups=plan.study.groups or None)
        return session.sample(plan.source, study).groups
    except PrpyError:
        return ()


def _named(columns: tuple[str, ...]) -> str:
    return " and ".join(map(repr, columns))


def show_splits(session: Session, plan: Plan, shown: Entry) -> None:
    """Both sides are the same study but for the split, so the classifier is the same."""
    study, find = shown.result.study, partial(session.history.peek, shown.source)
    grouped = find(replace(study, groups=study.groups or None))
    by_rows = find(replace(study, groups=()))
    is_fixed = study.test or shown.source.test
    if grouped and by_rows and (groups := grouped.result.sample.groups) and not is_fixed:
        say(
            f"{study.classifier.title}: balanced accuracy is {grouped.result.score(_METRIC)} with "
            f"each {_named(groups)} kept together, and {by_rows.result.score(_METRIC)} when split "
            "row by row, which tests on groups that it was also trained on.",
            "note",
        )
    elif not session.training and (groups := _groups_on_offer(session, plan)):
        with st.container(horizontal=True, vertical_alignment="center"):
            if plan.study.groups == ():
                st.button("Split by groups and compare", on_click=_split_by_groups, args=(session,))
            else:
                train = partial(request_training, both_splits=True)
                st.button("Compare with a split by rows", on_click=train)
            say(
                f"{plan.study.classifier.title}, with and without each {_named(groups)} kept "
                "together."
            )


def show_comparison(session: Session, plan: Plan) -> None:
    """The two newest results, until the user chooses two."""
    entries, newest = session.history.entries, session.history.newest_first()
    if len(entries) < 2:
        say("Change a choice and train again, to see both results side by side.", "note")
        return
    numbers = session.compared
    if numbers is None or not set(numbers) <= entries.keys():
        numbers = newest[1].number, newest[0].number

    def choose(side: int, number: int) -> None:
        own, other = numbers[side], numbers[1 - side]
        pair = number, own if number == other else other
        session.compared = (pair[1], pair[0]) if side else pair

    with Form(session, "compare") as form, st.container(horizontal=True):
        for side, label in enumerate(("Compare", "With")):
            options = {one.number: str(one) for one in newest}
            form.select(label, options, numbers[side], partial(choose, side), width=300)
    first, second = (session.history.about(entries[number], plan.study) for number in numbers)
    show_metric_table(comparison(first.result, second.result, (first.name, second.name)))
    with st.container(horizontal=True, key="figures"):
        for entry in (first, second):
            with st.container():
                say(str(entry), "name")
                for name in ("confusion", "roc"):
                    show_figure(session, entry.result, name)


def _return(session: Session, entry: Entry) -> None:
    session.return_to(entry)
    open_result_tab()


def show_history(session: Session, shown: Entry | None) -> None:
    for entry in session.history.newest_first():
        with st.container(border=True, gap="xxsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                is_shown = shown is not None and shown.number == entry.number
                say(f"{entry}{' (on show)' * is_shown}", "name")
                st.button(f"Return to {entry.number}", on_click=_return, args=(session, entry))
            say(f"Balanced accuracy {entry.result.score(_METRIC)}", "plain")
            say("\n".join(entry.result.headline), "lines")
    say(f"The {MAX_ENTRIES} results that you saw last are kept.")
