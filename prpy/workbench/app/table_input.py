"""Step 1: the table, uploaded or built in, and how it is read."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from prpy.core.errors import PrpyError
from prpy.workbench.app.applicable import SetAside
from prpy.workbench.app.display import folded
from prpy.workbench.app.form import Apply, Form
from prpy.workbench.app.messages import LABELS, OPTIONS
from prpy.workbench.app.session import Session
from prpy.workbench.app.source import Reading, Source, Upload
from prpy.workbench.study import EXAMPLES, Table

_READING = "How to read the file"
READING_FORGOTTEN = f"“{_READING}” is back at its defaults, since those choices were for one file."


def open_file(session: Session, file: Upload | str | None) -> None:
    """The format of one file could misread the next, so only that does not stay."""
    session.notice = READING_FORGOTTEN * (session.source.reading != Reading())
    session.edit_source(file=file, reading=Reading())


def choose_reading(form: Form, current: Callable[[], Reading], apply: Apply) -> None:
    def editing(name: str) -> Apply:
        return lambda value: apply(replace(current(), **{name: value}))

    reading = current()
    with folded(_READING, form.name):
        for name in ("sep", "decimal", "dayfirst", "encoding"):
            form.select(LABELS[name], OPTIONS[name], getattr(reading, name), editing(name))
        form.number(
            LABELS["header"],
            reading.header,
            (0, 1_000_000),
            editing("header"),
            placeholder="Detect",
            help="0 if the columns have no names.",
        )
        form.text(LABELS["sheet"], reading.sheet or "", lambda text: editing("sheet")(text or None))


def _choose_roles(form: Form, source: Source, plain: Table | None) -> None:
    def editing(name: str) -> Apply:
        return lambda value: form.session.edit_source(**{name: value})

    columns = [*plain.countable, *plain.frame.columns] if plain else []
    form.multiselect(
        LABELS["categories"],
        columns,
        source.categories,
        editing("categories"),
        key=f"categories {plain is None}",
        placeholder="Detect" if plain else "Type a column's name",
        accept_new_options=plain is None,
        help="Such as a grade or a dose. They are then filtered by value, and are no features.",
    )
    form.select(
        LABELS["ident"],
        {None: "Detect"} | {name: name for name in [*columns, source.ident] if name},
        source.ident,
        editing("ident"),
        help="Of rows that share a value, only the first is kept.",
    )
    form.select(
        LABELS["spellings"],
        OPTIONS["spellings"],
        source.spellings,
        editing("spellings"),
        help="Such as Control and control.",
    )


def choose_source(form: Form, aside: SetAside) -> Source:
    """The part of the session's source that applies to its file."""
    session, source = form.session, form.session.source
    upload = source.file if isinstance(source.file, Upload) else None
    form.upload("A CSV, TSV or Excel file", upload, partial(open_file, session))
    form.select(
        "Example",
        {None: "Or open an example"} | {name: name for name in EXAMPLES},
        None if upload else source.file,
        partial(open_file, session),
        label_visibility="collapsed",
    )
    if not upload:
        if source.file and source.test:
            aside.append(f"Set aside: the test file {source.test.name}, since this is an example.")
        return Source(source.file)
    choose_reading(
        form, lambda: session.source.reading, lambda new: session.edit_source(reading=new)
    )
    plain = None
    with suppress(PrpyError):  # a role may mend it, and else the page says what is wrong
        plain = session.table(Source(upload, source.reading))
    if plain:
        ident = aside.present("ident", [source.ident] if source.ident else [], plain.frame)
        categories = aside.present("categories", source.categories, plain.frame)
        source = replace(source, categories=categories, ident=next(iter(ident), None))
    with folded("Roles of the columns"):
        _choose_roles(form, source, plain)
    return source
