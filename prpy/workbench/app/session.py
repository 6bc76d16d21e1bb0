"""All that one browser tab has chosen and computed. The widgets only show and edit it."""

import copy
import secrets
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from prpy.workbench.app.cache import Cache
from prpy.workbench.app.history import Entry, History
from prpy.workbench.app.source import Reading, Source, Upload
from prpy.workbench.app.training import Training
from prpy.workbench.study import Classifier, Sample, Study, Style, Table, draw_sample

_TOKEN = "session"  # in the page's address
_AFTER_THE_SPLIT = (
    *("classifier", "all_classifiers", "sampling", "balanced", "tune", "refit"),
    *("positive", "repeats", "permutations", "shuffles"),
)
_SESSIONS: WeakValueDictionary[str, "Session"] = WeakValueDictionary()


@dataclass(eq=False)
class Session:
    """``study`` and ``source`` also hold choices that the open table has no use for.

    ``remembered`` has choices that another has replaced for now, such as each classifier's
    settings. ``invalid`` has what was entered and refused, by form and widget. ``shown`` and
    ``compared`` are numbers in the history. ``notice`` lasts until the next change.
    """

    source: Source = field(default_factory=Source)
    study: Study = field(default_factory=Study)
    style: Style = field(default_factory=Style)
    remembered: dict[object, Any] = field(default_factory=dict)
    invalid: dict[str, dict[str, Any]] = field(default_factory=dict)
    history: History = field(default_factory=History)
    training: Training | None = None
    shown: int | None = None
    compared: tuple[int, int] | None = None
    notice: str = ""
    failure: str = ""
    model: Upload | None = None
    new_table: Upload | None = None
    new_reading: Reading = field(default_factory=Reading)
    tables: Cache = field(default_factory=partial(Cache, 4))
    samples: Cache = field(default_factory=partial(Cache, 6))
    figures: Cache = field(default_factory=partial(Cache, 16))
    predictions: Cache = field(default_factory=partial(Cache, 3))

    def edit(self, **choices: Any) -> None:
        self.study = replace(self.study, **choices)

    def edit_source(self, **choices: Any) -> None:
        self.source = replace(self.source, **choices)

    def on_show(self) -> Entry | None:
        """The result that was seen last, unless another file has been opened since."""
        entry = self.history.entries.get(self.shown or 0)
        return entry if entry and entry.source.file == self.source.file else None

    def classifier(self, kind: type[Classifier]) -> Classifier:
        """With the settings that this kind had last."""
        current = self.study.classifier
        return current if type(current) is kind else self.remembered.get(kind, kind())

    def use_classifier(self, classifier: Classifier) -> None:
        self.remembered[type(self.study.classifier)] = self.study.classifier
        self.edit(classifier=classifier)

    def return_to(self, entry: Entry) -> None:
        """Take up the table and the choices of an earlier result."""
        self.use_classifier(entry.result.study.classifier)
        self.source, self.study, self.invalid = entry.source, entry.result.study, {}
        self.remembered[frozenset(entry.result.classes)] = entry.result.study.positive
        self.notice = self.failure = ""

    def table(self, source: Source) -> Table:
        def read() -> Table:
            with st.spinner("Reading the table"):
                return source.read()

        return self.tables.get(source, read)

    def sample(self, source: Source, study: Study) -> Sample:
        """The rows, the features and the split, which do not depend on what is trained."""
        plain = replace(study, **{name: getattr(Study(), name) for name in _AFTER_THE_SPLIT})
        return self.samples.get((source, plain), lambda: draw_sample(self.table(source), plain))


def _resumed(token: str | None) -> Session:
    """A reloaded page goes on where it was. It gets a copy, as it may be a duplicated tab."""
    if token is None:
        return Session()
    if (earlier := _SESSIONS.get(token)) is None:
        return Session(
            notice="The earlier choices and results of this page are gone, because prpy app was "
            "restarted or the page was away for long. Open the table and train again."
        )
    history, remembered = copy.copy(earlier.history), dict(earlier.remembered)
    return replace(earlier, history=history, remembered=remembered, invalid={})


def current_session() -> Session:
    if "session" not in st.session_state:
        session, token = _resumed(st.query_params.get(_TOKEN)), secrets.token_urlsafe(16)
        _SESSIONS[token] = session
        st.session_state.session = session, token
    session, token = st.session_state.session
    # An empty page has nothing to lose, and its address is the one to bookmark.
    if (session.source.file or session.model) and st.query_params.get(_TOKEN) != token:
        st.query_params[_TOKEN] = token
    return session
