"""The files of a result."""

from collections.abc import Callable

import streamlit as st

from prpy.workbench.app.display import offer_download, say
from prpy.workbench.app.plots import MATPLOTLIB_LOCK, choose_style
from prpy.workbench.app.session import Session
from prpy.workbench.app.source import Source, Upload
from prpy.workbench.study import (
    Result,
    Style,
    figures_zip,
    group_table,
    groups_csv,
    importance_table,
    importances_csv,
    metrics_csv,
    model_bytes,
    predictions_csv,
    report_html,
    script_text,
)


def offer_downloads(session: Session, source: Source, result: Result) -> None:
    def styled(make: Callable[[Result, Style], bytes | str]) -> bytes | str:
        with MATPLOTLIB_LOCK:
            return make(result, session.style)

    files: list[tuple[str, str, Callable[[], bytes | str], str]] = [
        ("Report", "report.html", lambda: styled(report_html), "Everything in one page, to share"),
        ("Figures", "figures.zip", lambda: styled(figures_zip), "Each as SVG, PDF and PNG"),
        ("Predictions", "predictions.csv", lambda: predictions_csv(result), "For each test row"),
        ("Metrics", "metrics.csv", lambda: metrics_csv(result), "Every number, with its interval"),
        ("Model", "model.prpy", lambda: model_bytes(result), result.model_description),
        ("Script", "study.py", lambda: styled(script_text), "Gives these numbers again"),
    ]
    if importance_table(result):
        files.append(
            ("Importances", "importances.csv", lambda: importances_csv(result), "Of each feature")
        )
    if group_table(result):
        files.append(("Groups", "groups.csv", lambda: groups_csv(result), "The results of each"))
    buttons = st.container(horizontal=True)
    if choose_style(session):
        with buttons:
            for file in files:
                offer_download(*file)
    st.code(script_text(result, session.style), wrap_lines=True)
    if uploads := [one.name for one in (source.file, source.test) if isinstance(one, Upload)]:
        say(f"Run it in the folder that holds {' and '.join(uploads)}: python study.py")
