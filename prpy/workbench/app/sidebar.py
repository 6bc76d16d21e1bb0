"""The five steps at the side, and the plan that they come to."""

from dataclasses import dataclass, field, replace

import streamlit as st

from prpy.core.errors import PrpyError
from prpy.workbench.app import data_options, split_options
from prpy.workbench.app.applicable import SetAside, active, applicable
from prpy.workbench.app.display import explained, folded
from prpy.workbench.app.filter_options import choose_filters
from prpy.workbench.app.form import Form
from prpy.workbench.app.model_options import choose_classifier
from prpy.workbench.app.session import Session
from prpy.workbench.app.source import Source
from prpy.workbench.app.study_form import StudyForm
from prpy.workbench.app.table_input import choose_source
from prpy.workbench.study import Sample, SpellingError, Study, Table


@dataclass
class Plan:
    """What Train would run. It has a ``sample`` only if there are no ``problems``."""

    source: Source
    aside: SetAside
    table: Table | None = None
    study: Study = field(default_factory=Study)
    sample: Sample | None = None
    problems: list[str] = field(default_factory=list)
    asks_spellings: bool = False


def _draw_sample(session: Session, plan: Plan) -> None:
    if plan.study.test and not plan.study.test.values:
        plan.problems.append("Choose the “Values to test on”, under “Test set”.")
        return
    try:
        plan.sample = session.sample(plan.source, plan.study)
    except PrpyError as error:
        plan.problems.append(explained(error))
        plan.asks_spellings = isinstance(error, SpellingError)


def _choose_study(form: Form, plan: Plan, table: Table) -> None:
    session = form.session
    study = applicable(table, session.study, session.remembered, plan.aside)
    plan.study = replace(study, filters=active(study.filters))
    fields = StudyForm(form, table, study)
    st.subheader("2. Classes")
    choose_filters(fields)
    data_options.choose_classes(fields)
    st.subheader("3. Features")
    data_options.choose_features(fields)
    st.subheader("4. Test")
    split_options.choose_groups(fields)
    with folded("Test set"):
        split_options.choose_test_set(fields)
        split_options.choose_test_file(form)
    with folded("Further tests, and the seed"):
        split_options.choose_further_tests(fields)
    st.subheader("5. Classifier")
    choose_classifier(fields)


def choose_plan(session: Session) -> Plan:
    with st.sidebar, Form(session, "choice") as form:
        st.subheader("1. Table")
        aside = SetAside()
        plan = Plan(choose_source(form, aside), aside)
        try:
            plan.table = session.table(plan.source) if plan.source.file else None
        except PrpyError as error:
            plan.problems.append(explained(error))
            if plan.source.test:  # it may be the cause, so it must stay within reach
                split_options.choose_test_file(form)
        if plan.table:
            _choose_study(form, plan, plan.table)
    plan.problems += form.problems.values()
    if plan.table and not plan.problems:
        _draw_sample(session, plan)
    return plan
