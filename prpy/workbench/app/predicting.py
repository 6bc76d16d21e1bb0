"""Applies a model, that of the result on show or a saved one, to a new table."""

from dataclasses import asdict
from functools import partial
from pathlib import PurePath

import streamlit as st

from prpy.core.errors import counted
from prpy.core.mapping import Mapping
from prpy.workbench.app.display import offer_download, say, show_notes
from prpy.workbench.app.form import Form
from prpy.workbench.app.history import Entry
from prpy.workbench.app.session import Session
from prpy.workbench.app.source import Reading, Upload
from prpy.workbench.app.table_input import READING_FORGOTTEN, choose_reading
from prpy.workbench.study import Result, load_model, predict, prediction_csv

_ROWS = 1000  # of the preview


def _open(session: Session, file: Upload | None) -> None:
    session.notice = READING_FORGOTTEN * (session.new_reading != Reading())
    session.new_table, session.new_reading = file, Reading()


def _model(session: Session, origin: Upload | Result) -> Mapping:
    if isinstance(origin, Result):
        return origin.model
    return session.predictions.get(origin, lambda: load_model(origin.open()))


def _say_which_model(session: Session, shown: Entry, is_current: bool) -> None:
    if session.model:
        say(f"The saved model is used. Remove it to use {shown.name.lower()}.")
    elif is_current:
        say(f"{shown} is used. {shown.result.model_description}")
    else:
        say(f"{shown} is used, which is out of date. Train to use the present choices.", "caveat")


def show_prediction(session: Session, shown: Entry | None, is_current: bool) -> None:
    with Form(session, "predict") as form, st.container(horizontal=True, gap="medium"):
        with st.container(width=340):
            form.upload("A new table", session.new_table, partial(_open, session))
            if session.new_table:
                apply = partial(setattr, session, "new_reading")
                choose_reading(form, lambda: session.new_reading, apply)
        with st.container(width=340):
            form.upload("A saved model (.prpy)", session.model, partial(setattr, session, "model"))
    if shown:
        _say_which_model(session, shown, is_current)
    origin, file = session.model or (shown and shown.result), session.new_table
    if not origin:
        say("Upload a model that you saved, or open a table at the left and train one.", "note")
        return
    model, reading = _model(session, origin), session.new_reading
    if not file or form.problems:
        return
    prediction = session.predictions.get(
        (origin, file, reading), lambda: predict(model, file.open(), **asdict(reading))
    )
    show_notes(prediction.notes)
    rows = len(prediction.frame)
    offer_download(
        "Download the predictions",
        f"{PurePath(file.name).stem}.predictions.csv",
        partial(prediction_csv, prediction),
        counted(rows, "row") + f"; the first {_ROWS} are shown" * (rows > _ROWS),
    )
    # Streamlit would write a probability of 1e-60 with all its zeros.
    st.dataframe(prediction.frame.head(_ROWS).round(4), hide_index=True, placeholder="")
