"""The rows, classes and features that a study uses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from prpy.core.errors import PrpyError, counted, listed
from prpy.workbench.study.config import Condition, Keep, Study
from prpy.workbench.study.groups.columns import group_labels, source_column
from prpy.workbench.study.groups.names import names_group
from prpy.workbench.study.leakage.detection import Leak, duplicate_rows, factorize, find_leak
from prpy.workbench.study.leakage.settings import is_setting
from prpy.workbench.study.tables import choices
from prpy.workbench.study.tables.missing import sparse_columns
from prpy.workbench.study.tables.second_file import TEST
from prpy.workbench.study.tables.spellings import SpellingError, variants
from prpy.workbench.study.tables.table import Table

_LEAKS: dict[Leak, str] = {
    "setting": "seems to restate the classes, as a dose or a code would",
    "time": "seems to be a time of acquisition or a counter",
    "blank": "is empty in some classes and filled in others",
}
_REMEDY = "Name it as a feature to use it."
_ALL = 100  # names in a note
_MAX_CATEGORIES = 200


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
    nlab, found = _class_numbers(table, study)[0], dict[str, list[tuple[str, ...]]]()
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


def _unused_notes(table: Table, study: Study, features: tuple[str, ...]) -> list[str]:
    """For the columns that are not among the default features, and have no other role."""
    roles = [
        *study.by,
        *study.results_by,
        *(study.groups or ()),
        *(one.column for one in study.filters),
    ]
    roles += [study.test.column] if study.test else []
    taken = {*features, *(source_column(table, name) for name in roles)}
    taken |= set(filter(names_group, table.groupings))
    unused = {
        "they are in no feature group": set(table.features) - set(table.default_features),
        "they hold text or categories": set(table.categories),
    }
    return [
        f"Not used, since {reason}: {listed(names, _ALL)}. Name one as a feature to use it."
        for reason, columns in unused.items()
        if (names := [name for name in table.frame if name in columns and name not in taken])
    ]


def _input_notes(table: Table, study: Study, features: tuple[str, ...]) -> list[str]:
    notes = []
    passes = choices.passing(table, study.filters)
    if (unlabelled := passes & ~choices.labelled(table, study.by, study.filters)).any():
        notes.append(
            f"Left out {counted(unlabelled.sum(), 'row')} without a class in {listed(study.by)}, "
            f"first {table.row_name(unlabelled.argmax())}."
        )
    for name in dict.fromkeys(one.column for one in study.filters if isinstance(one, Condition)):
        if count := np.isnan(table.numbers(name)).sum():
            notes.append(f"The filter on {name!r} left out {counted(count, 'row')} without it.")
    if study.features is None:
        notes += _unused_notes(table, study, features)
    if suspect := [
        name
        for name in features
        if name not in table.features and table.frame[name].dtype.kind in "iuf"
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


def in_test_set(table: Table, study: Study) -> np.ndarray:
    """For each row, whether it is in a test set that the user chose."""
    test = study.test or (table.test_column and Keep(table.test_column, TEST))
    return choices.passing(table, [test]) if test else np.zeros(len(table.frame), bool)


def _without_leaks(
    table: Table, study: Study, features: Sequence[str], nlab: np.ndarray, rows: np.ndarray
) -> tuple[tuple[str, ...], list[str]]:
    """The features without those that give the class away, unless they were named; and notes."""
    ways = [nlab[rows], choices.class_of_rows(table, study.by, rows)]
    ways += [table.text(name)[rows] for name in study.by]
    partitions = {codes.tobytes(): codes for codes in map(factorize, ways) if codes.any()}
    likely = [[name] for name in table.groupings if names_group(name)]
    groups = likely if study.groups is None else filter(None, [study.groups])
    groupings = [factorize(group_labels(table, columns, rows)) for columns in groups]
    leaks = {
        name: find_leak(name, table.numbers(name)[rows], [*partitions.values()], groupings)
        for name in filter(table.is_numeric, features)
    }
    for name in (name for name in features if name not in leaks):  # text
        codes = factorize(table.text(name)[rows])
        leaks[name] = "setting" if is_setting(name, codes, nlab[rows]) else None
    named, notes = choices.named_features(table, study), []
    for leak, reason in _LEAKS.items():
        found = [name for name in leaks if leaks[name] == leak]
        if used := [name for name in found if name in named]:
            notes.append(f"Used as a feature, but {reason}: {listed(used, _ALL)}.")
        if unused := [name for name in found if name not in named]:
            notes.append(f"Not used, since it {reason}: {listed(unused, _ALL)}. {_REMEDY}")
    kept = tuple(name for name in features if name in named or not leaks[name])
    if not kept:
        raise PrpyError(f"no feature is left. {' '.join(notes)}")
    return kept, notes


def _without_sparse(
    table: Table, study: Study, features: Sequence[str], nlab: np.ndarray, rows: np.ndarray
) -> tuple[tuple[str, ...], list[str]]:
    """The features without those that would cost too many rows, unless named; and a note."""
    is_blank, named = np.isnan(_matrix(table, features, rows)), choices.named_features(table, study)
    parts = [nlab[rows], in_test_set(table, study)[rows].astype(np.int64)]
    is_sparse = sparse_columns(is_blank, np.array([name in named for name in features]), parts)
    counts = compress(zip(features, is_blank.sum(axis=0), strict=True), is_sparse)
    note = (
        f"Not used, since its empty cells would cost too many of the {len(rows)} rows: "
        f"{', '.join(f'{name!r} ({count})' for name, count in counts)}. {_REMEDY}"
    )
    return tuple(compress(features, ~is_sparse)), [note] if is_sparse.any() else []


def _check_text_features(table: Table, features: Sequence[str], rows: np.ndarray) -> None:
    for name in (name for name in features if not table.is_numeric(name)):
        if (count := len(set(table.text(name)[rows]))) > _MAX_CATEGORIES:
            raise PrpyError(
                f"{name!r} has {count:,} different values, and the limit for a feature of text is "
                f"{_MAX_CATEGORIES}. Leave it out, or merge its values into fewer."
            )


def _without_duplicates(
    table: Table, study: Study, features: Sequence[str], nlab: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """The rows that take part, with each measurement once; and a note on the others."""
    rows = np.flatnonzero(nlab)
    rows = rows[np.argsort(in_test_set(table, study)[rows], kind="stable")]  # test rows give way
    # Rows that agree in the chosen features may be told apart by the others.
    x = _matrix(table, [*dict.fromkeys([*features, *table.features])], rows)
    is_copy = duplicate_rows(x, nlab[rows])
    note = (
        f"Left out {counted(is_copy.sum(), 'row')} with the very measurements and the class of an "
        f"earlier row, first {table.row_name(rows[is_copy.argmax()])}. A copy of a training "
        "row would be no test."
    )
    return np.sort(rows[~is_copy]), [note] if is_copy.any() else []


def select(table: Table, study: Study) -> Selection:
    """Filter, form the classes, and leave out duplicates, unfit columns and incomplete rows."""
    nlab, names = _class_numbers(table, study)
    _check_spellings(table, study)
    features = choices.chosen_features(table, study)
    rows, duplicate_notes = _without_duplicates(table, study, features, nlab)
    _check_text_features(table, features, rows)
    features, leak_notes = _without_leaks(table, study, features, nlab, rows)
    features, sparse_notes = _without_sparse(table, study, features, nlab, rows)
    notes = [*leak_notes, *sparse_notes, *_input_notes(table, study, features), *duplicate_notes]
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
