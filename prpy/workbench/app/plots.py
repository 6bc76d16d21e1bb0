"""The figures on the page, and their fonts and size."""

import threading
from dataclasses import replace

import streamlit as st

from prpy.workbench.app.display import folded, say, show_notes
from prpy.workbench.app.form import Form
from prpy.workbench.app.messages import LABELS, with_controls
from prpy.workbench.app.session import Session
from prpy.workbench.study import Result, Style, draw_figure, figure_bytes, figure_notes
from prpy.workbench.study.plots.style import DPI_LIMITS, SIZE_LIMITS

# Matplotlib's settings belong to the whole process, and every click has its own thread.
MATPLOTLIB_LOCK = threading.Lock()
_WIDE_INCHES = 7  # such a figure scrolls, since its labels would not bear shrinking
_MILLIMETRES = float(SIZE_LIMITS[0]), float(SIZE_LIMITS[1])
_LIMITS: dict[str, tuple[float, float]] = {
    "axis_size": (4.0, 40.0),
    "legend_size": (4.0, 40.0),
    "top": (1, 200),
    "width": _MILLIMETRES,
    "height": _MILLIMETRES,
    "dpi": DPI_LIMITS,
}


def choose_style(session: Session) -> bool:
    """Whether all entries are valid."""

    def choose(name: str, limits: tuple[float, float]) -> None:
        def apply(value: float | None) -> None:
            session.style = replace(session.style, **{name: value})  # type: ignore[arg-type]

        looks = {"placeholder": "Automatic"} if getattr(Style(), name) is None else {}
        form.number(LABELS[name], getattr(session.style, name), limits, apply, **looks)

    with Form(session, "style") as form, folded("Fonts and size of the figures"):
        row = st.container(horizontal=True)
        for name, limits in _LIMITS.items():
            with row.container(width=150):
                choose(name, limits)
    for problem in form.problems.values():
        say(problem, "problem")
    return not form.problems


def show_figure(session: Session, result: Result, name: str) -> None:
    """Only the figures in view are drawn, and each just once."""
    style = session.style

    def drawn() -> tuple[str, float, tuple[str, ...]]:
        with MATPLOTLIB_LOCK:
            figure = draw_figure(result, name, style)
            svg = figure_bytes(figure, "svg").decode()
            return svg, figure.get_figwidth(), figure_notes(figure)

    svg, inches, notes = session.figures.get((result, name, style), drawn)
    with st.container(key=f"wide_{name}_{id(result)}" if inches > _WIDE_INCHES else None):
        st.image(svg, alt=f"{name} figure")
    show_notes([with_controls(note) for note in notes])
