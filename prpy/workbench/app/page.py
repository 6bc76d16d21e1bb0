"""The page: the choices at the side, and the table or the result in the middle."""

import uuid
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from prpy.workbench.app import results
from prpy.workbench.app.comparing import show_comparison, show_history, show_splits
from prpy.workbench.app.display import say, showing_errors
from prpy.workbench.app.downloads import offer_downloads
from prpy.workbench.app.history import Entry
from prpy.workbench.app.overview import show_table, show_welcome
from prpy.workbench.app.predicting import show_prediction
from prpy.workbench.app.session import Session, current_session
from prpy.workbench.app.sidebar import Plan, choose_plan
from prpy.workbench.app.top_bar import RESULT_TABS, show_top_bar, update_results
from prpy.workbench.app.training import POOL

Views = dict[str, Callable[[], None]]


def _forget_set_aside(session: Session, plan: Plan) -> None:
    session.source, session.study = plan.source, plan.study


def _show_set_aside(session: Session, plan: Plan) -> None:
    if plan.aside:
        with st.container(horizontal=True, vertical_alignment="center", key="aside"):
            say(" ".join([*plan.aside, "Such a choice returns when it applies again."]), "plain")
            st.button("Forget it", on_click=_forget_set_aside, args=(session, plan))


def _show_result(session: Session, plan: Plan, shown: Entry) -> None:
    results.show_headline(shown.result)
    with st.container():  # keeps the figures in their place
        show_splits(session, plan, shown)
    results.show_performance(session, shown.result)


def _result_views(session: Session, plan: Plan, shown: Entry) -> Views:
    return {
        "Result": lambda: _show_result(session, plan, shown),
        "Features": lambda: results.show_importance(session, shown.result),
        "Settings": lambda: results.show_settings(shown.result),
        "Download": lambda: offer_downloads(session, shown.source, shown.result),
    }


def _other_views(session: Session, plan: Plan, shown: Entry | None, is_current: bool) -> Views:
    views: Views = {"Table" if plan.table else "Start": lambda: _show_start(session, plan)}
    if session.history.entries:
        views["Compare"] = lambda: show_comparison(session, plan)
        views["History"] = lambda: show_history(session, shown)
    return views | {"Predict": lambda: show_prediction(session, shown, is_current)}


def _show_start(session: Session, plan: Plan) -> None:
    if plan.table:
        show_table(plan, plan.table)
    else:
        show_welcome(session)


def _show_tabs(views: Views, of_result: Views, dimming: str) -> None:
    """Only the open tab is drawn. It stays open when others come, unless a result is the first."""
    tabs = st.tabs(list(views), key=RESULT_TABS if of_result else "view", on_change="rerun")
    for tab, (name, show) in zip(tabs, views.items(), strict=True):
        if tab.open:
            key = dimming if name in of_result else None
            with tab, st.container(key=key), showing_errors():
                show()


def _workbench(session: Session) -> None:
    plan = choose_plan(session)
    current = update_results(session, plan)
    with st.container(key="top", gap="xsmall"):
        show_top_bar(session, plan, current)
    with st.container():  # keeps what follows in its place
        _show_set_aside(session, plan)
    shown = session.on_show()
    of_result = _result_views(session, plan, shown) if shown else {}
    others = _other_views(session, plan, shown, current is not None)
    _show_tabs(of_result | others, of_result, "current" if current else "stale")


@st.fragment(run_every=3600)
def _redraw_on_reconnect() -> None:
    """Without a timed fragment, a page that finds a restarted server keeps its dead buttons."""


def show_page() -> None:
    st.set_page_config("prpy workbench", "🔬", "wide", initial_sidebar_state=330)
    st.html(Path(__file__).with_name("page.css"))
    with showing_errors():
        _workbench(current_session())
    _redraw_on_reconnect()
    st.html(f'<div hidden data-run="{uuid.uuid4()}"></div>')  # tells a browser test of the redraw
    POOL.keep_warm()
