"""The bar that stays in view: the button that trains, the running training, and messages."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from prpy.core.errors import counted
from prpy.workbench.app.display import explained, say
from prpy.workbench.app.history import Entry
from prpy.workbench.app.messages import OPTIONS
from prpy.workbench.app.session import Session
from prpy.workbench.app.sidebar import Plan
from prpy.workbench.app.training import POOL, Training
from prpy.workbench.app.worker import Stopped
from prpy.workbench.study import Study

_POLL_SECONDS = 0.4
RESULT_TABS = "result view"  # the key of the tabs, once there is a result
_REQUEST = "request"


def open_result_tab() -> None:
    st.session_state[RESULT_TABS] = "Result"


def request_training(*, both_splits: bool = False) -> None:
    """For a button. The run that follows trains, once it has all entries of the same click."""
    st.session_state[_REQUEST] = "both splits" if both_splits else "one"
    if st.session_state.get(RESULT_TABS) == "Table":
        open_result_tab()


def _start(session: Session, plan: Plan, studies: Sequence[Study]) -> None:
    session.notice = session.failure = ""
    missing = [one for one in studies if not session.history.find(plan.source, one)]
    if missing and plan.table:
        session.training = Training(plan.source, plan.table, missing, session.history)


def _collect(session: Session, training: Training) -> list[Entry]:
    """The new entries of the history, of a training that has ended."""
    try:
        return [session.history.add(training.source, one) for one in training.results()]
    except Stopped as stop:
        session.notice = stop.args[0]
    except Exception as error:
        session.failure = explained(error)
    finally:
        session.training = None
    return []


def _is_in_view(session: Session, plan: Plan, entry: Entry) -> bool:
    """As the result on show, or beside it as its split by rows."""
    shown, by_rows = session.on_show(), replace(plan.study, groups=())
    return shown is not None and (shown.number == entry.number or entry.result.study == by_rows)


def update_results(session: Session, plan: Plan) -> Entry | None:
    """Take in a finished training and start a requested one. Gives the result of the plan."""
    request, new = st.session_state.pop(_REQUEST, None), []
    if session.training and session.training.wait():
        new = _collect(session, session.training)
    if request and plan.sample and not session.training:
        by_rows = [replace(plan.study, groups=())] * (request == "both splits")
        _start(session, plan, [*by_rows, plan.study])
    current = session.history.find(plan.source, plan.study) if plan.sample else None
    if current or new:
        session.shown = (current or new[-1]).number
    if new and not _is_in_view(session, plan, new[-1]):
        session.notice = f"{new[-1].name} is ready, under “History”."
    return current


def _watch(training: Training) -> None:
    if (context := get_script_run_ctx()) and runtime.exists():
        is_open = partial(runtime.get_instance().is_active_session, context.session_id)
        training.watchers[context.session_id] = is_open


@st.fragment(run_every=_POLL_SECONDS)
def _show_progress(training: Training) -> None:
    minutes, seconds = divmod(int(time.monotonic() - training.job.started), 60)
    title = training.studies[0].classifier.title.lower()
    others = POOL.running - 1
    say(
        f"Training: {title}{', on both splits' * (len(training.studies) > 1)}. "
        f"{minutes}:{seconds:02} so far."
        + f" It shares this computer with {counted(others, 'other training')}."
        * (others > 0),
        "plain",
    )
    if training.wait():
        st.rerun()


def _summary(session: Session, plan: Plan, current: Entry | None) -> str:
    if current:
        return f"{current.name} is up to date."
    if not plan.sample:
        return "First mend what is wrong."
    classes, features = len(plan.sample.a.lablist), len(plan.sample.a.featlab)
    tested = f", to be tested on {plan.source.test.name}" if plan.source.test else ""
    stale = " The dimmed result is out of date." if session.on_show() else ""
    return (
        f"{plan.study.classifier.title}, for {counted(classes, 'class')} and "
        f"{counted(features, 'feature')}{tested}.{stale}"
    )


def _ask_spellings(session: Session) -> None:
    with st.container(horizontal=True):
        for answer, text in OPTIONS["spellings"].items():
            if answer:
                st.button(text, on_click=partial(session.edit_source, spellings=answer))


def _bar(key: str) -> AbstractContextManager[object]:
    return st.container(horizontal=True, vertical_alignment="center", wrap=False, key=key)


def show_top_bar(session: Session, plan: Plan, current: Entry | None) -> None:
    if training := session.training:
        _watch(training)
        with _bar("running"):  # Stop is at the far end, where no double click on Train hits it
            _show_progress(training)
            st.button("Stop", on_click=training.job.stop, args=("The training was stopped.",))
    elif plan.table:
        with _bar("start"):
            # Never disabled: the click that leaves a mended field must count.
            st.button(
                "Train and test",
                "train",
                on_click=request_training,
                type="primary" if plan.sample and not current else "secondary",
            )
            say(_summary(session, plan, current), "plain")
    for problem in filter(None, [*plan.problems, session.failure]):
        say(problem, "problem")
    if plan.asks_spellings:
        _ask_spellings(session)
    if session.notice:
        say(session.notice, "note")
