"""The rows, classes and features that a study uses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from prpy.core.errors import PrpyError, counted, listed
from prpy.workbench.study import choices
from prpy.workbench.study.config import Condition, Study
from prpy.workbench.study.leakage import duplicate_rows, leaks_classes
from prpy.workbench.study.spellings import SpellingError, variants
from prpy.workbench.study.table import Table


@dataclass(frozen=True, eq=False)
class Selection:
    """``rows`` are indices in the table, and ``nlab`` their numbers in ``classes``, from 1.

    ``missing`` counts the incomplete rows that were left out.
    """

    rows: np.ndarray
    nlab: np.ndarray
    classes: tuple[str, ...]
    features: tuple[str, ...]
    missing: int
    notes: tuple[str, ...]


def _class_numbers(table: Table, study: Study) -> tuple[np.ndarray, tuple[str, ...]]:
    """For each row of the table, its class from 1, or 0 if it takes no part; and the names."""
    names = choices.task_classes(
        study.task, list(choices.class_sizes(table, study.by, study.filters))
    )
    passes, nlab = choices.passing(table, study.filters), np.zeros(len(table.frame), np.int64)
    passes &= choices.labelled(table, study.by, study.filters)
    number = {name: index for index, name in enumerate(names, 1)}
    other = 2 if study.task and study.task.against_rest else 0
    nlab[passes] = [
        number.get(name, other) for name in choices.class_of_rows(table, study.by, passes)
    ]
    return nlab, names


def misspellings(table: Table, study: Study) -> dict[str, list[tuple[str, ...]]]:
    """By class column, the spellings that ``select`` asks about, with the most frequent first.

    They are in different classes of the study, and the table was opened without ``spellings``.
    """
    if "spellings" in table.options:
        return {}
    nlab, found = _class_numbers(table, study)[0], {}
    for name in map(table.column, study.by):
        values, classes = table.text(name)[nlab > 0], nlab[nlab > 0]
        sets = [one for one in variants(values) if np.ptp(classes[np.isin(values, one)])]
        found |= {name: sets} if sets else {}
    return found


def _check_spellings(table: Table, study: Study) -> None:
    for name, sets in misspellings(table, study).items():
        raise SpellingError(
            f"in {name!r}, {listed(sets[0])} differ only in spelling. Are they one class? Say "
            "spellings='merge' if so, or else spellings='keep'."
        )


def _input_notes(table: Table, study: Study, features: tuple[str, ...]) -> list[str]:
    notes = []
    passes = choices.passing(table, study.filters)
    if (unlabelled := passes & ~choices.labelled(table, study.by, study.filters)).any():
        notes.append(
            f"Left out {counted(unlabelled.sum(), 'row')} without a class in {listed(study.by)}, "
            f"first row {table.frame.index[unlabelled.argmax()]}."
        )
    unused = [name for name in table.features if name not in table.default_features]
    if study.features is None and unused:
        notes.append(f"Not used, since they are in no feature group: {listed(unused)}.")
    for name in dict.fromkeys(one.column for one in study.filters if isinstance(one, Condition)):
        if count := np.isnan(table.numbers(name)).sum():
            notes.append(f"The filter on {name!r} left out {counted(count, 'row')} without it.")
    if suspect := [
        name for name in features if name not in table.features and table.is_numeric(name)
    ]:
        notes.append(f"Used as a feature, but looks like no measurement: {listed(suspect)}.")
    return notes


def _matrix(table: Table, features: Sequence[str], rows: np.ndarray) -> np.ndarray:
    """With a number for each category, of which an empty cell is one."""
    columns = (
        table.numbers(name) if table.is_numeric(name) else table.frame[name].factorize()[0]
        for name in features
    )
    return np.column_stack([column[rows] for column in columns])


def _features_without_leaks(
    table: Table, study: Study, nlab: np.ndarray
) -> tuple[tuple[str, ...], list[str]]:
    """Without those that only restate the classes, unless they were named; and a note on them."""
    features, rows = choices.chosen_features(table, study), np.flatnonzero(nlab)
    classes = [table.text(name)[rows] for name in study.by]
    classes += [nlab[rows], choices.class_of_rows(table, study.by, rows)]
    is_leak = leaks_classes(list(_matrix(table, features, rows).T), classes)
    leaking = list(compress(features, is_leak))
    named = choices.named_features(table, study)
    used = [name for name in leaking if name in named]
    unused = [name for name in leaking if name not in used]
    notes = [
        f"{what} the classes, as a dose or a code would: {listed(some)}.{remedy}"
        for some, what, remedy in (
            (used, "Used as a feature, but seems to restate", ""),
            (unused, "Not used, since it seems to restate", " Name it as a feature to use it."),
        )
        if some
    ]
    if len(unused) == len(features):
        raise PrpyError(f"no feature is left. {notes[0]}")
    return tuple(name for name in features if name not in unused), notes


def _without_duplicates(
    table: Table, features: Sequence[str], nlab: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """The rows that take part, with each measurement once; and a note on the others."""
    rows = np.flatnonzero(nlab)
    # Rows that agree in the chosen features may be told apart by the others.
    x = _matrix(table, [*dict.fromkeys([*features, *table.features])], rows)
    is_copy = duplicate_rows(x, nlab[rows])
    note = (
        f"Left out {counted(is_copy.sum(), 'row')} with the very measurements and the class of an "
        f"earlier row, first row {table.frame.index[rows[is_copy.argmax()]]}. A copy of a training "
        "row would be no test."
    )
    return rows[~is_copy], [note] if is_copy.any() else []


def select(table: Table, study: Study) -> Selection:
    """Filter, form the classes, and leave out duplicates and incomplete rows."""
    _check_spellings(table, study)
    nlab, names = _class_numbers(table, study)
    features, feature_notes = _features_without_leaks(table, study, nlab)
    rows, duplicate_notes = _without_duplicates(table, features, nlab)
    notes = [*_input_notes(table, study, features), *feature_notes, *duplicate_notes]
    x = _matrix(table, features, rows)
    missing = dict(zip(features, np.isnan(x).T, strict=True))
    incomplete = np.any(list(missing.values()), axis=0)
    n_missing = Counter({name: mask.sum() for name, mask in missing.items() if mask.any()})
    where = ", ".join(f"{name!r} ({count})" for name, count in n_missing.most_common(5))
    where += f" and {len(n_missing) - 5} more" * (len(n_missing) > 5)
    before = np.bincount(nlab[rows], minlength=len(names) + 1)[1:]
    sizes = np.bincount(nlab[rows[~incomplete]], minlength=len(names) + 1)[1:]
    if sizes.min() < 2:
        small = sizes.argmin()
        raise PrpyError(
            f"class {names[small]!r} has {counted(sizes[small], 'usable row')}, too few to train "
            "and to test on. Filter it out"
            + (f", or leave out what is missing: {where}." if before[small] > sizes[small] else ".")
            + "".join(f" {note}" for note in duplicate_notes)
        )
    if n_missing:
        lost = (f"{n} of {name!r}" for name, n in zip(names, before - sizes, strict=True) if n)
        notes.append(
            f"Left out {incomplete.sum()} of {len(rows)} rows with missing or infinite values in "
            f"{where}. By class: {', '.join(lost)}."
        )
    rows = rows[~incomplete]
    return Selection(rows, nlab[rows], names, features, int(incomplete.sum()), tuple(notes))
