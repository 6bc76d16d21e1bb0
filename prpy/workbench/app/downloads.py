"""The files of a result. Each is made when its button is pressed."""

from collections.abc import Callable

import streamlit as st

from prpy.workbench.app.display import say
from prpy.workbench.app.plots import MATPLOTLIB_LOCK
from prpy.workbench.study import Result, Style, metrics_csv, model_bytes, predictions_csv
from prpy.workbench.study.exports import script_text
from prpy.workbench.study.figure_files import figures_zip
from prpy.workbench.study.report import report_html


def offer_downloads(result: Result, style: Style) -> None:
    def drawn(make: Callable[[Result, Style], bytes | str]) -> bytes | str:
        with MATPLOTLIB_LOCK:
            return make(result, style)

    files: list[tuple[str, str, Callable[[], bytes | str], str]] = [
        ("Report", "report.html", lambda: drawn(report_html), "Everything in one page, to share"),
        ("Figures", "figures.zip", lambda: drawn(figures_zip), "Each as SVG and as PNG"),
        ("Predictions", "predictions.csv", lambda: predictions_csv(result), "For each test row"),
        ("Metrics", "metrics.csv", lambda: metrics_csv(result), "Every number, with its interval"),
        ("Model", "model.prpy", lambda: model_bytes(result), "The classifier, for prpy.load"),
        ("Script", "study.py", lambda: script_text(result, style), "Gives these numbers again"),
    ]
    buttons, script = st.columns([2, 3], gap="medium")
    for label, name, make, text in files:
        with buttons.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.download_button(
                label, make, name, on_click="ignore", icon=":material/download:", width=140
            )
            say(text)
    with script:
        st.code(script_text(result, style))
        if result.table.path is not None:
            say(f"Run it in the folder that holds {result.table.name}: python study.py")
