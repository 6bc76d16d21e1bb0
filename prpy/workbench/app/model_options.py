"""Step 5: the classifier. Each kind remembers its settings."""

from dataclasses import replace
from functools import partial
from typing import Any

from prpy.workbench.app.display import folded
from prpy.workbench.app.form import Form
from prpy.workbench.app.messages import LABELS
from prpy.workbench.app.session import Session
from prpy.workbench.app.study_form import StudyForm
from prpy.workbench.study import CLASSIFIERS, PENALTIES, Classifier, Logistic, Setting

_A_NUMBER = "a number"
_FIRST_NUMBERS = {"gamma": 1.0}


def _set(session: Session, kind: type[Classifier], name: str, value: Any) -> None:
    classifier = session.classifier(kind)
    if value == _A_NUMBER:
        value = session.remembered.get((kind, name), _FIRST_NUMBERS.get(name, 10))
    if not isinstance(earlier := getattr(classifier, name), str):
        session.remembered[kind, name] = earlier
    classifier = replace(classifier, **{name: value})
    if type(session.study.classifier) is kind:
        session.edit(classifier=classifier)
    else:  # another kind was chosen in the same instant
        session.remembered[kind] = classifier


def _choose_setting(form: Form, classifier: Classifier, setting: Setting) -> None:
    label, value = setting.label, getattr(classifier, setting.name)
    key = f"{classifier.title} {setting.name}"
    apply = partial(_set, form.session, type(classifier), setting.name)
    if isinstance(value, bool):
        form.checkbox(label, value, apply, key)
        return
    if words := setting.words:
        if isinstance(classifier, Logistic) and setting.name == "penalty":
            words = PENALTIES[classifier.solver]
        options = {word: word for word in [*words, *[_A_NUMBER] * (setting.low is not None)]}
        form.select(label, options, value if isinstance(value, str) else _A_NUMBER, apply, key)
        label = f"{label} as a number"
    if setting.low is not None and setting.high is not None and not isinstance(value, str):
        form.number(label, value, (setting.low, setting.high), apply, f"{key} number")


def choose_classifier(fields: StudyForm) -> None:
    form, session, classifier = fields.form, fields.session, fields.study.classifier
    form.select(
        LABELS["classifier"],
        {kind: kind.title for kind in CLASSIFIERS.values()},
        type(classifier),
        lambda kind: session.use_classifier(session.classifier(kind)),
    )
    fields.checkbox("all_classifiers", help="With their default settings, on the same splits.")
    with folded("Settings of the classifier"):
        for setting in classifier.settings():
            if setting.name not in classifier.unused():
                _choose_setting(form, classifier, setting)
        fields.checkbox("refit", help="After the test, for the model that you predict with.")
    with folded("Classes of unequal size"):
        fields.select(
            "tune",
            help="Moves the cut between the classes, so that a small class is not overlooked. "
            "It is chosen on folds of the training rows.",
        )
        fields.select("sampling", help="Only the training rows are resampled, anew in every fold.")
        fields.checkbox("balanced", help="By the inverse of their size.")
