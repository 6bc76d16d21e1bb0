"""Step 4: the groups, the test set, and further tests."""

from collections.abc import Sequence

from prpy.core.errors import PrpyError
from prpy.workbench.app.form import Form
from prpy.workbench.app.messages import LABELS, OPTIONS
from prpy.workbench.app.source import Upload
from prpy.workbench.app.study_form import StudyForm
from prpy.workbench.study import Keep, filter_choices


def choose_groups(fields: StudyForm) -> None:
    session, groups = fields.session, fields.study.groups
    likely = fields.own_columns([*fields.table.groupings, *fields.table.categories])
    columns = sorted(likely, key=fields.study.by.__contains__)

    def set_mode(mode: str) -> None:
        if groups:
            session.remembered["groups"] = groups
        earlier = [name for name in session.remembered.get("groups", ()) if name in columns]
        session.edit(groups={"auto": None, "none": (), "own": earlier or columns[:1]}[mode])

    def set_columns(names: Sequence[str]) -> None:
        if not names:
            raise PrpyError("choose a column, such as the dish or the patient.")
        session.edit(groups=names)

    fields.form.select(
        LABELS["groups"],
        OPTIONS["groups"],
        "auto" if groups is None else "own" if groups else "none",
        set_mode,
        help="Rows from one image, dish or patient resemble each other. Kept together, they are "
        "never both trained and tested on.",
    )
    if groups:
        fields.form.multiselect(
            "Columns that form the groups",
            columns,
            groups,
            set_columns,
            label_visibility="collapsed",
        )


def choose_test_file(form: Form) -> None:
    session = form.session
    if isinstance(session.source.file, Upload):
        label = "Or test on a second file"
        form.upload(label, session.source.test, lambda file: session.edit_source(test=file))


def choose_test_set(fields: StudyForm) -> None:
    session, share, test = fields.session, fields.study.train_share, fields.study.test
    fields.form.number(
        LABELS["train_share"],
        share and 100 * share,
        (5.0, 95.0),
        lambda percent: session.edit(train_share=percent and percent / 100),
        placeholder="Automatic",
        help="By default 70%. If there are few groups, each is tested in turn.",
    )
    columns = [*fields.table.categories, *fields.table.countable, *([test.column] if test else [])]
    fields.form.select(
        LABELS["test"],
        {None: "No column"} | {name: name for name in columns},
        test and test.column,
        lambda column: session.edit(test=column and Keep(column, ())),
        help="To train on one cell line, say, and test on another.",
    )
    if test:
        fields.form.multiselect(
            "Values to test on",
            filter_choices(fields.table, test.column),
            test.values,
            lambda values: session.edit(test=Keep(test.column, values)),
            placeholder="Choose values",
        )


def choose_further_tests(fields: StudyForm) -> None:
    fields.columns("results_by", fields.table.categories, placeholder="Group")
    fields.number(
        "permutations",
        0,
        100_000,
        help="Tests whether the result is better than chance, by training so many times on "
        "relabelled groups. 99 can give p = 0.01, and 0 skips the test.",
    )
    fields.number(
        "repeats",
        0,
        1000,
        help="Shows how much the result depends on the split. Each fold is a training.",
    )
    if fields.study.repeats:
        fields.number("folds", 2, 100)
    fields.number("shuffles", 0, 1000, help="For the permutation importance; 0 skips it.")
    fields.number("seed", 0, 2**32 - 1)
