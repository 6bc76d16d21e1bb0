"""Widgets that hold nothing themselves: each shows a value of the session and hands back edits."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st

from prpy.core.errors import PrpyError
from prpy.workbench.app.display import say
from prpy.workbench.app.messages import with_controls
from prpy.workbench.app.session import Session
from prpy.workbench.app.source import Upload
from prpy.workbench.app.typed_numbers import format_number, parse_number

Apply = Callable[[Any], object]


class Refused(NamedTuple):
    """An entry that stays in its widget until it is mended."""

    value: Any
    apply: Apply
    reason: str = ""


def _entered(key: str) -> Any:
    """Indexing the state would let the next click cancel the callback, and the entry be lost."""
    return st.session_state.to_dict()[key]


class Form:
    """The widgets of one part of the page, in one run. ``problems`` has the refused entries.

    An ``apply`` gets the new value, and raises a ``PrpyError`` to refuse it.
    """

    def __init__(self, session: Session, name: str) -> None:
        self.session, self.name = session, name
        self.problems: dict[str, str] = {}

    def __enter__(self) -> "Form":
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        if error_type is None:  # a widget that has gone takes its refused entry with it
            kept = {key: one for key, one in self._refused.items() if key in self.problems}
            self.session.invalid[self.name] = kept

    @property
    def _refused(self) -> dict[str, Refused]:
        return self.session.invalid.get(self.name, {})

    def _changed(self, key: str, apply: Apply) -> None:
        """Also tries the refused entries again, since they may have clashed with this one."""
        self.session.notice = self.session.failure = ""
        others = {other: one for other, one in self._refused.items() if other != key}
        refused = {}
        for one_key, entry in ({key: Refused(_entered(key), apply)} | others).items():
            try:
                entry.apply(entry.value)
            except PrpyError as error:
                refused[one_key] = entry._replace(reason=with_controls(error.args[0]))
        self.session.invalid[self.name] = refused

    def _key(self, label: str, key: str) -> str:
        return f"{self.name} {key or label}"

    def _bound(self, key: str, value: Any, apply: Apply) -> tuple[Any, dict[str, Any]]:
        """The value to show, and the arguments that tie a widget to it."""
        value = self._refused[key].value if key in self._refused else value
        # Setting an equal value would wipe what is being typed.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        return value, {"key": key, "on_change": self._changed, "args": (key, apply)}

    def _report(self, key: str, label: str) -> None:
        if refused := self._refused.get(key):
            self.problems[key] = f"“{label}”: {refused.reason}"
            say(refused.reason, "problem")

    def select(
        self,
        label: str,
        options: Mapping[Any, str],
        value: Any,
        apply: Apply,
        key: str = "",
        widget: Callable[..., Any] = st.selectbox,
        **looks: Any,
    ) -> None:
        key, texts = self._key(label, key), _distinct(options)
        values = {text: one for one, text in texts.items()}
        text, bound = self._bound(key, texts[value], lambda text: apply(values[text]))
        offered = list(dict.fromkeys([*values, text]))
        widget(label, offered, offered.index(text), **bound, **looks)
        self._report(key, label)

    def multiselect(
        self,
        label: str,
        options: Iterable[str],
        values: Sequence[str],
        apply: Apply,
        key: str = "",
        **looks: Any,
    ) -> None:
        key = self._key(label, key)
        chosen, bound = self._bound(key, list(values), lambda chosen: apply(tuple(chosen)))
        offered = list(dict.fromkeys([*options, *chosen]))
        st.multiselect(label, offered, chosen, select_all=False, **bound, **looks)
        self._report(key, label)

    def checkbox(self, label: str, value: bool, apply: Apply, key: str = "", **looks: Any) -> None:
        value, bound = self._bound(key := self._key(label, key), value, apply)
        st.checkbox(label, value, **bound, **looks)
        self._report(key, label)

    def text(self, label: str, value: str, apply: Apply, key: str = "", **looks: Any) -> None:
        value, bound = self._bound(key := self._key(label, key), value, apply)
        st.text_input(label, value, autocomplete="off", **bound, **looks)
        self._report(key, label)

    def number(
        self,
        label: str,
        value: float | None,
        limits: tuple[float, float],
        apply: Apply,
        key: str = "",
        **looks: Any,
    ) -> None:
        """Whole, if the limits are. With a placeholder it may be left empty, which gives None.

        Streamlit's own field keeps an invalid entry to itself, and goes on with the earlier one.
        """

        def parsed(text: str) -> float | None:
            if "placeholder" in looks and not text.strip():
                return None
            return parse_number(text, *limits, whole=isinstance(limits[0], int))

        self.text(label, format_number(value), lambda text: apply(parsed(text)), key, **looks)

    def upload(self, label: str, file: Upload | None, apply: Apply, **looks: Any) -> None:
        """The session keeps the file. The box is emptied, which only a new key can do."""
        counter = f"uploads of {label}"
        key = f"{label} {st.session_state.get(counter, 0)}"

        def take(new: Upload | None) -> None:
            self.session.notice = self.session.failure = ""
            apply(new)
            st.session_state[counter] = st.session_state.get(counter, 0) + 1

        def uploaded() -> None:
            if new := _entered(key):
                take(Upload(new.name, new.getvalue()))

        st.file_uploader(label, key=key, on_change=uploaded, **looks)
        if file:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                say(file.name, "name")
                st.button("Remove", f"remove {label}", on_click=take, args=(None,), type="tertiary")


def _distinct(options: Mapping[Any, str]) -> dict[Any, str]:
    """The browser knows an option by its text, and a column may be called 'Detect'."""
    seen: Counter[str] = Counter()
    texts = {}
    for value, text in options.items():
        seen[text] += 1
        texts[value] = text if seen[text] == 1 else f"{text} ({seen[text]})"
    return texts
