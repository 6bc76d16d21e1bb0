"""Step 1: the table, uploaded or built in, and how it is read."""

import io
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from prpy.core.errors import PrpyError
from prpy.workbench.app.display import session_cached
from prpy.workbench.options import READING
from prpy.workbench.study import EXAMPLES, Table, example_table, open_table

_CACHE_SIZE = 4  # tables
_SEPARATORS = {
    None: "Detect",
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Bar",
    " ": "Space",
}
_DECIMALS = {None: "Detect", ".": "Point", ",": "Comma"}
_DATES = {None: "Detect", True: "Day first", False: "Month first"}
_ENCODINGS = {None: "utf-8", "cp1252": "cp1252", "latin-1": "latin-1", "utf-16": "utf-16"}


def open_example(name: str) -> None:
    """Also empties the upload box, which only a new key can do."""
    st.session_state.example = name
    st.session_state.uploads = st.session_state.get("uploads", 0) + 1


def _select(label: str, choices: dict[Any, str], file: UploadedFile) -> Any:
    shown = st.selectbox(label, choices.values(), key=f"{label} {file.file_id}")
    return next(value for value, text in choices.items() if text == shown)


def _reading_options(file: UploadedFile) -> dict[str, Any]:
    options = {
        "sep": _select("Separator (sep)", _SEPARATORS, file),
        "decimal": _select("Decimal mark (decimal)", _DECIMALS, file),
        "dayfirst": _select("Dates (dayfirst)", _DATES, file),
        "encoding": _select("Encoding", _ENCODINGS, file),
        "header": st.number_input(
            "Row with the column names (header)",
            min_value=0,
            value=None,
            placeholder="Detect",
            help="0 if the columns have no names.",
            key=f"header {file.file_id}",
        ),
        "sheet": st.text_input("Sheet of a workbook", key=f"sheet {file.file_id}") or None,
    }
    return {name: value for name, value in options.items() if value is not None}


def _cached_table(key: str, read: Callable[[], Table]) -> tuple[Table, str]:
    """The same object every time, since results are remembered by their table."""
    with st.spinner("Reading the table"):
        return session_cached("tables", key, read, _CACHE_SIZE), key


def _read(file: UploadedFile, **options: Any) -> tuple[Table, str]:
    return _cached_table(
        f"{file.file_id} {options}",
        lambda: open_table(io.BytesIO(file.getvalue()), name=file.name, **options),
    )


def _uploaded(file: UploadedFile) -> tuple[Table, str]:
    with st.expander("How to read the file"):
        reading = _reading_options(file)
    try:
        table, _ = _read(file, **reading)
    except PrpyError as error:
        if any(f"{name}=" in error.args[0] for name in READING):
            message = error.args[0].partition(" To keep it as text")[0]  # roles come later
            raise PrpyError(f'{message} See "How to read the file" at the left.') from error
        raise
    roles = st.expander("Roles of the columns")
    declared: dict[str, Any] = {
        "categories": roles.multiselect(
            "Numbers that are categories",
            [*table.countable, *(name for name in table.features if name not in table.countable)],
            placeholder="None",
            help="Such as a grade or a dose. They are then filtered by value, and are no features.",
            select_all=False,
            key=f"categories {file.file_id}",
        ),
        "ident": roles.selectbox(
            "Column that identifies the rows",
            table.frame.columns,
            index=None,
            placeholder="Detect",
            help="Of rows that share a value, only the first is kept.",
            key=f"ident {file.file_id}",
        ),
    }
    declared = {name: value for name, value in declared.items() if value}
    return _read(file, **reading, **declared)


def choose_table() -> tuple[Table, str] | None:
    """The table, if there is one, and a key for the choices that belong to it."""
    file = st.file_uploader(
        "A CSV, TSV or Excel file",
        key=f"upload {st.session_state.get('uploads', 0)}",
        on_change=lambda: st.session_state.update(example=None),
    )
    example = st.selectbox(
        "Example",
        EXAMPLES,
        index=None,
        placeholder="Or open an example",
        label_visibility="collapsed",
        key="example",
        on_change=lambda: open_example(st.session_state.example),
    )
    if file:
        return _uploaded(file)
    return _cached_table(example, lambda: example_table(example)) if example else None
