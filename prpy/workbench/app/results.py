"""A result: what was tested, its numbers, what may bias them, and its figures."""

from html import escape

import streamlit as st

from prpy.workbench.app.display import say, show_metric_table, show_notes
from prpy.workbench.app.messages import control
from prpy.workbench.app.plots import choose_style, show_figure
from prpy.workbench.app.session import Session
from prpy.workbench.study import (
    OVERALL,
    Result,
    classifier_table,
    group_table,
    importance_table,
    metric_tables,
    settings_table,
)

_MEANINGS = {
    "accuracy": "Share of the test rows that got the right class",
    "balanced_accuracy": "The same, with every class counting equally",
    "f1": "Precision and recall in one, averaged over the classes",
    "auc": "How well the classes are ranked",
}


def _card(metric: str, result: Result) -> str:
    score, tuned = result.score(metric), metric == result.study.tune
    lines = [f"95% interval {score.interval or 'unknown'}", f"Chance {result.chance(metric):.3f}"]
    if (p_value := result.p_values.get(metric)) is not None:
        lines[-1] += f", p = {p_value:.3g}"
    if validated := result.validation.get(metric):
        lines.append(f"Cross-validated {validated}")
    return (
        f'<div class="card{" tuned" * tuned}" id="{metric}">'
        f"<div>{OVERALL[metric]}{' <mark>tuned</mark>' * tuned}</div><b>{score.number}</b>"
        + "".join(f"<div>{escape(line)}</div>" for line in lines)
        + f"<small>{_MEANINGS[metric]}</small></div>"
    )


def show_headline(result: Result) -> None:
    with st.container(gap="xxsmall"):
        many = len(result.classes) > 4
        say(f"{len(result.classes)} classes" if many else " vs ".join(result.classes), "title")
        say("\n".join(result.headline), "lines")
    for caveat in result.caveats:
        say(caveat, "caveat")
    st.html(f'<div class="cards">{"".join(_card(metric, result) for metric in OVERALL)}</div>')
    say(result.verdict, "name")
    show_notes(result.notes)


def show_performance(session: Session, result: Result) -> None:
    show_metric_table(classifier_table(result))
    with st.container(horizontal=True, key="figures"):
        for name in ("confusion", "roc"):
            with st.container():
                show_figure(session, result, name)
    choose_style(session)
    with st.container(horizontal=True, gap="medium"):
        for table in [*metric_tables(result)[1:], group_table(result)]:
            show_metric_table(table)
    say(f"{result.contingency.method}.")


def show_importance(session: Session, result: Result) -> None:
    if (table := importance_table(result)) is None:
        say(f"No importance was measured. Allow one or more {control('shuffles')}.", "note")
        return
    show_figure(session, result, "importance")
    choose_style(session)
    say(
        "Permutation shows how much worse the classifier does when a feature is shuffled. Features "
        "that resemble each other share the credit, so each may seem to matter little."
        + " Impurity also rewards features that are only noise."
        * ("impurity" in result.importances)
    )
    show_metric_table(table)


def show_settings(result: Result) -> None:
    show_metric_table(settings_table(result), "words")
