"""Steps 4 and 5: the classifier and how it is tested. Each gives fields of a Study."""

from dataclasses import replace
from typing import Any

import streamlit as st

from prpy.workbench.study import PENALTIES, SAMPLINGS, TUNINGS, Study, Table
from prpy.workbench.study.classifiers import CLASSIFIERS, Classifier, Setting

_DEFAULTS = Study()
_A_NUMBER = "a number"


def _number_widget(setting: Setting, key: str, *, labelled: bool = True) -> Any:
    kind = int if setting.whole else float
    start = setting.default if labelled else 10 if setting.whole else 1
    if setting.usual:
        return st.select_slider(setting.label, setting.usual, start, "{:g}".format, key=key)
    return st.number_input(
        setting.label if labelled else f"{setting.label} as a number",
        kind(setting.low or 0),
        kind(setting.high or 0),
        kind(start),
        step=1 if setting.whole else min(start or 0.1, 0.1),
        format="%d" if setting.whole else "%g",
        label_visibility="visible" if labelled else "collapsed",
        key=key,
        persist_state="session",
    )


def _setting_widget(setting: Setting, key: str) -> Any:
    if isinstance(setting.default, bool):
        return st.checkbox(setting.label, setting.default, key=key, persist_state="session")
    if not setting.words:
        return _number_widget(setting, key)
    options = [*setting.words, *[_A_NUMBER] * (setting.low is not None)]
    first = options.index(setting.default)
    word = st.selectbox(setting.label, options, first, key=key, persist_state="session")
    return _number_widget(setting, f"{key} number", labelled=False) if word == _A_NUMBER else word


def _settings(kind: type[Classifier]) -> Classifier:
    """Offers only the settings that have an effect, given those above them."""
    chosen: dict[str, Any] = {}
    for setting in kind.settings():
        if setting.name == "penalty":
            setting = replace(setting, words=PENALTIES[chosen["solver"]])
        if setting.name not in kind(**chosen).unused():
            chosen[setting.name] = _setting_widget(setting, f"{kind.title} {setting.name}")
    return kind(**chosen)


def choose_classifier() -> dict[str, Any]:
    kinds = {kind.title: kind for kind in CLASSIFIERS.values()}
    kind = kinds[st.selectbox("Classifier", kinds)]
    with st.expander("Settings of the classifier"):
        classifier = _settings(kind)
    tune = st.selectbox(
        "Tune the thresholds for",
        TUNINGS,
        format_func=TUNINGS.__getitem__,
        help="Moves the cut between the classes, so that a small class is not overlooked. "
        "It is chosen on five folds of the training rows.",
    )
    sampling = st.selectbox(
        "Even out the classes",
        SAMPLINGS,
        format_func=SAMPLINGS.__getitem__,
        help="Only the training rows are resampled, anew in every fold.",
    )
    balanced = st.checkbox("Give small classes more weight", help="By the inverse of their size.")
    return {"classifier": classifier, "tune": tune, "sampling": sampling, "balanced": balanced}


def choose_testing(table: Table, key: str) -> dict[str, Any]:
    others = [name for name in table.categories if name not in table.identifiers]
    groups = st.selectbox(
        "Keep together",
        dict.fromkeys([*table.groupings, *others]),
        index=None,
        placeholder="Nothing: split row by row",
        help="Rows from one image, dish or patient resemble each other. Kept together, they are "
        "all used for training or all for testing.",
        key=f"groups {key}",
    )
    percent = st.slider("Rows to train on", 50, 90, 70, 5, "%d%%")
    with st.expander("Cross-validation, importance and seed"):
        repeats = st.number_input(
            "Repeats of a cross-validation",
            0,
            100,
            _DEFAULTS.repeats,
            help="Shows how much the result depends on the split. Each fold is a training.",
        )
        folds = st.number_input("Folds", 2, 20, _DEFAULTS.folds) if repeats else _DEFAULTS.folds
        shuffles = st.number_input(
            "Shuffles per feature",
            0,
            100,
            _DEFAULTS.shuffles,
            help="For the permutation importance; 0 skips it.",
        )
        seed = st.number_input("Seed", 0, 2**32 - 1, _DEFAULTS.seed)
    return {
        "groups": groups,
        "train_share": percent / 100,
        "repeats": repeats,
        "folds": folds,
        "shuffles": shuffles,
        "seed": seed,
    }
