"""Shows text as text. Streamlit reads labels and messages as Markdown, so names go in neither."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from html import escape
from typing import Literal

import streamlit as st

from prpy.core.errors import PrpyError
from prpy.workbench.app.messages import with_controls
from prpy.workbench.study import MetricTable

Tone = Literal["title", "name", "plain", "quiet", "lines", "note", "caveat", "problem"]


def say(text: str, tone: Tone = "quiet") -> None:
    role = {"problem": ' role="alert"', "title": ' role="heading"'}.get(tone, "")
    st.html(f'<div class="say {tone}"{role}>{escape(text)}</div>')


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        st.html(f'<ul class="notes">{"".join(f"<li>{escape(one)}</li>" for one in notes)}</ul>')


def show_metric_table(
    table: MetricTable | None, kind: Literal["numbers", "words"] = "numbers"
) -> None:
    if table is not None:
        st.html(f'<div class="metrics {kind}">{table.html()}</div>', width="content")


def folded(label: str, place: str = "") -> AbstractContextManager[object]:
    """An expander that stays open when something appears above it."""
    return st.expander(label, key=f"folded {place} {label}")


def offer_download(label: str, name: str, make: Callable[[], bytes | str], text: str) -> None:
    """The file is made when the button is pressed."""
    with st.container(gap="xxsmall", width=200):
        icon = ":material/download:"
        st.download_button(label, make, name, on_click="ignore", icon=icon, width="stretch")
        say(text)


def explained(error: Exception) -> str:
    """What to tell the user. The details of a fault of prpy's own go to the terminal."""
    if isinstance(error, PrpyError):
        return with_controls(error.args[0])
    logging.getLogger(__name__).error("The page met an error.", exc_info=error)
    return (
        "This went wrong in prpy itself. Try other choices. "
        "The terminal has the details for a bug report."
    )


@contextmanager
def showing_errors() -> Iterator[None]:
    """Turn an error into a message, and go on with the rest of the page."""
    try:
        yield
    except Exception as error:
        say(explained(error), "problem")
