"""Choosing the groups of rows, such as dishes or patients, that a split must keep whole."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from prpy.core.errors import PrpyError, listed
from prpy.workbench.study.config import Study
from prpy.workbench.study.groups.anova import anova_of_cells, crossed
from prpy.workbench.study.groups.candidates import (
    MIN_KNOWN,
    Candidate,
    Design,
    find_candidates,
    free_columns,
)
from prpy.workbench.study.groups.columns import filled_notes, read_groups, reading_of
from prpy.workbench.study.groups.names import (
    MANY,
    Level,
    are_serial,
    group_level,
    names_factor,
)
from prpy.workbench.study.tables.selection import Selection, in_test_set
from prpy.workbench.study.tables.table import Table

_LEAK_SIGNIFICANCE = 0.02  # lenient, since a missed leak costs more than a needless caveat
_MAX_CAVEATS = 3


class Grouping(NamedTuple):
    """The columns whose combined values are the groups; none for a split row by row.

    ``labels`` has each selected row's group, and '' where that is unknown. ``caveats`` are
    sentences on what a split by these groups cannot tell.
    """

    columns: tuple[str, ...]
    labels: np.ndarray | None
    caveats: tuple[str, ...]
    notes: tuple[str, ...] = ()


def _formed_by(design: Design, columns: Sequence[str]) -> Candidate:
    groups = read_groups(design.table, columns, design.selection.rows)
    levels = [level for level in map(group_level, columns) if level is not None]
    return Candidate(design, tuple(columns), groups, max(levels, default=Level.VESSEL))


def _title(grouping: Candidate) -> str:
    return " and ".join(map(repr, grouping.columns))


def _allows_split(grouping: Candidate) -> bool:
    return bool(grouping.groups_per_class.min() > 1 and grouping.known.mean() >= MIN_KNOWN)


def _spares_test_set(grouping: Candidate) -> bool:
    """Whether the user chose a test set, and no group is both in it and outside it."""
    is_test, codes = grouping.design.is_test[grouping.known], grouping.codes
    return bool(is_test.any() and not np.isin(codes[is_test], codes[~is_test]).any())


def _gives_interval(grouping: Candidate) -> bool:
    """Whether no class has a single group in a test set that the user chose."""
    is_test = grouping.design.is_test[grouping.known]
    codes, classes = grouping.codes[is_test], grouping.classes[is_test]
    one_row = np.unique(crossed(codes, classes), return_index=True)[1]
    return 1 not in np.bincount(classes[one_row])


def _leaks(split: Candidate, other: Candidate) -> bool:
    """Whether a split divides other groups whose parts are alike, and do not only share a name."""
    if split.keeps_whole(other):
        return False
    if other.is_nested and other.level < split.level == Level.POSITION:
        return True
    x, parts, groups, strata = split.design.examined(split, other)
    if not other.keeps_whole(split):
        strata = crossed(strata, parts)
    return anova_of_cells(x, groups, parts, strata).p < _LEAK_SIGNIFICANCE


def _yields(one: Candidate, other: Candidate) -> bool:
    """Doubtful groups may be a factor or subtypes, and give way to dishes but not to images."""
    if not one.is_doubtful or other.is_doubtful or other.level == Level.POSITION:
        return False
    return not one.is_nested or one.keeps_whole(other)


def _best(candidates: Sequence[Candidate]) -> Candidate | None:
    """The coarsest; and of several that cross each other, the one that leaks least.

    To divide groups that are nested in the classes is the worst leak: they give the class away.
    """
    usable = sorted(filter(_allows_split, candidates), key=lambda one: (one.count, one.level))
    usable = [one for one in usable if not any(_yields(one, other) for other in usable)]
    usable = [*filter(_gives_interval, usable)] or usable
    coarsest: list[Candidate] = []
    for one in usable:
        if not any(other.keeps_whole(one) and other.known.mean() > 0.9 for other in coarsest):
            coarsest.append(one)

    def cost(split: Candidate) -> tuple[int, ...]:
        leaking = [other for other in coarsest if _leaks(split, other)]
        return (
            any(other.is_nested for other in leaking),
            split.known.mean() <= 0.9,
            bool(leaking),
            split.level == Level.POSITION,
            not split.is_nested,
            split.level,
            split.count,
        )

    return min(coarsest, key=cost, default=None)


def _apart_by_class(chosen: Candidate, by: Sequence[str]) -> Candidate:
    """With few groups, 'dish 1' of two classes counts as two dishes if they are unrelated.

    To keep them as one is always safe, so the features must show that they are two.
    """
    if chosen.count >= MANY or chosen.level == Level.SOURCE or not chosen.has_namesakes:
        return chosen
    return _formed_by(chosen.design, (*by, *chosen.columns))


def _combinations(candidates: Sequence[Candidate], study: Study) -> list[Candidate]:
    """Too few dishes may be enough if each cell line has its own."""
    found = []
    for one in candidates:
        if one.level == Level.SOURCE or one.count < 2 or _allows_split(one):
            continue
        if not are_serial(one.groups.names.tolist()):
            continue
        table = one.design.table
        for factor in filter(names_factor, free_columns(table, study)):
            if factor not in one.columns and table.frame[factor].nunique() <= MANY:
                found.append(_formed_by(one.design, (factor, *one.columns)))
    return found


def _confounding(other: Candidate, chosen: Candidate | None) -> str | None:
    """The caveat for groups that allow no split."""
    title, classes = _title(other), other.design.selection.classes
    if other.known.mean() < MIN_KNOWN or not other.groups_per_class.all():
        return (
            f"{title} is empty in {np.count_nonzero(~other.known)} of {len(other.known)} rows, so "
            "the split cannot keep its groups whole, and the result may be too good."
            if other.count > 1 and not (chosen and chosen.keeps_whole(other))
            else None
        )
    if other.count == 1:
        text = f"All rows share one {title}, so this cannot tell whether it holds for another"
        if other.level == Level.VESSEL and (chosen is None or chosen.level > other.level):
            return f"{text}; nor, if each class had its own, the class from the {title}."
        return None if chosen else f"{text}."
    single = list(compress(classes, other.groups_per_class == 1))
    subject = "each class" if len(single) == len(classes) else f"class {listed(single)}"
    if 1 < len(single) < len(classes):
        subject = f"each of the classes {listed(single, 4)}"
    text = (
        f"{subject} comes from one {title}, so this cannot tell a difference between the classes "
        f"from one between the groups of {title}."
    )
    if chosen and chosen.level < Level.POSITION:
        rest = [name for name in chosen.columns if name not in other.columns]
        if len(rest) < len(chosen.columns) or not other.keeps_whole(chosen):
            return f"Unless its names only recur in each {listed(rest)}, {text}"
    return text[0].upper() + text[1:]


def _divided(candidates: Sequence[Candidate], chosen: Candidate | None) -> list[Candidate]:
    """Of the groupings that allow a split, those that this one divides to some effect."""
    usable = [one for one in candidates if _allows_split(one) and not _spares_test_set(one)]
    if chosen is None:
        return [*filter(None, [_best(usable)])]
    return [
        one
        for one in usable
        if not one.is_doubtful
        and not chosen.keeps_whole(one)
        and (
            (one.keeps_whole(chosen) and not {*one.columns} < {*chosen.columns})
            or _leaks(chosen, one)
        )
    ]


def _caveats(candidates: Sequence[Candidate], chosen: Candidate | None) -> tuple[str, ...]:
    """For the groups that the split divides; once for those that amount to the same."""
    others = [one for one in candidates if not one.is_doubtful and not _allows_split(one)]
    others += _divided(candidates, chosen)
    caveats: dict[Candidate, str] = {}
    for other in others:
        if any(told.keeps_whole(other) and other.keeps_whole(told) for told in caveats):
            continue
        if _allows_split(other):
            caveats[other] = (
                f"Rows of the same {_title(other)} are in both the training and the test set, so "
                "this cannot tell how well new groups are classified, and may be too good."
            )
        elif text := _confounding(other, chosen):
            caveats[other] = text
    return tuple(caveats.values())[:_MAX_CAVEATS]


def _refuse_unless_split(chosen: Candidate, candidates: Sequence[Candidate]) -> None:
    if (sizes := chosen.groups_per_class).min() > 1:
        return
    name = chosen.design.selection.classes[sizes.argmin()]
    best = _best(candidates)
    columns = (best.columns if len(best.columns) > 1 else best.columns[0]) if best else "none"
    raise PrpyError(
        f"class {name!r} has {'only one' if sizes.min() else 'no'} group in {_title(chosen)}, but "
        "needs one to train on and another to test on. Filter that class out, add a column that "
        f"tells its groups apart, or pass groups={columns!r}."
    )


def find_grouping(table: Table, study: Study, selection: Selection) -> Grouping:
    """The study's groups, or else the coarsest that leave each class on both sides of a split."""
    design = Design(table, selection, in_test_set(table, study)[selection.rows])
    candidates = find_candidates(design, study)
    chosen = None
    if study.groups:
        chosen = _formed_by(design, [str(reading_of(table, name)) for name in study.groups])
        if not design.is_test.any():
            _refuse_unless_split(chosen, candidates)
    elif study.groups is None:
        best = _best([*candidates, *_combinations(candidates, study)])
        chosen = best and _apart_by_class(best, [*map(table.column, study.by)])
    caveats = _caveats(candidates, chosen)
    if chosen is None:
        return Grouping((), None, caveats)
    notes = filled_notes(table, chosen.columns, selection.rows[chosen.known])
    return Grouping(chosen.columns, chosen.groups.labels, caveats, notes)
