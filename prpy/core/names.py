"""Class names and class numbers.

Names are numbers or strings; None, NaN, -inf and '' mean unlabelled. Numbers count from 1 into a
list of names, and 0 means unlabelled. Trailing blanks are the padding of MATLAB's character
matrices, and no part of a class name.
"""

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from prpy.core.arrays import as_columns, as_vector, frozen
from prpy.core.errors import PrpyError, UsageError, counted, described

NO_NAMES = frozen(np.empty(0, np.int64))


def number_labels(labels: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each label's class number, and the sorted names."""
    nlab, names = _number_as_spelled(labels)
    if are_words(names) and np.strings.endswith(names, " ").any():
        merged, names = _number_as_spelled(np.strings.rstrip(names, "\0 "))
        nlab = np.concatenate([[0], merged])[nlab]
    return nlab, names


def _number_as_spelled(labels: Any) -> tuple[np.ndarray, np.ndarray]:
    # NumPy would turn the list ['a', nan] into the strings 'a' and 'nan'.
    typed = hasattr(labels, "__array__")
    labels = as_vector(labels, "labels", None if typed else object, any_index=True)
    if labels.dtype.kind not in "biufU":
        return _number_objects(labels.tolist())
    if labels.dtype.kind in "iu" and labels.max(initial=0) < 2**63:
        labels = labels.astype(np.int64, copy=False)
        if len(labels) and int(labels.max()) - int(lowest := labels.min()) < len(labels):
            offsets = labels - lowest  # few enough to count, which spares sorting
            present = np.bincount(offsets) > 0
            return present.cumsum(dtype=np.int64)[offsets], np.flatnonzero(present) + lowest
    known = ~is_missing(labels)
    names, inverse = np.unique(labels[known], return_inverse=True)
    nlab = np.zeros(len(labels), np.int64)
    nlab[known] = inverse + 1
    return nlab, names


def _number_objects(labels: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    try:
        present = [label for label in set(labels) if not _is_blank(label)]
    except TypeError:
        raise UsageError("labels must be numbers or strings, one to an object.") from None
    words = [label for label in present if isinstance(label, str | bytes)]
    others = [label for label in present if not isinstance(label, str | bytes)]
    if odd := [label for label in others if not isinstance(label, numbers.Real | np.bool_)]:
        raise UsageError(
            f"labels must be numbers or strings, but one is {described(odd[0])}. "
            "Convert them, for example with str()."
        )
    if words and others:
        raise UsageError(
            f"labels mix strings ({words[0]!r}) and numbers ({others[0]!r}). Use one kind, "
            "with None for an unlabelled object."
        )
    spelled = [label.decode() if isinstance(label, bytes) else label for label in present]
    names, inverse = np.unique(spelled or NO_NAMES, return_inverse=True)
    number = dict(zip(present, (inverse + 1).tolist(), strict=True))
    return np.array([number.get(label, 0) for label in labels], np.int64), names


def _is_blank(label: Any) -> bool:
    if label is None or type(label).__name__ == "NAType":
        return True
    return not label if isinstance(label, str | bytes) else bool(label != label or label == -np.inf)


def is_missing(names: np.ndarray) -> np.ndarray:
    """Which entries of an array of names mean unlabelled."""
    return names == "" if are_words(names) else (names != names) | (names == -np.inf)


def are_words(names: np.ndarray) -> bool:
    """Whether the names are strings."""
    return names.dtype.kind == "U"


def names_at(names: np.ndarray, nlab: np.ndarray) -> np.ndarray:
    """The names of these class numbers, with NaN or '' for 0."""
    if nlab.all():
        return names[nlab - 1]
    if names.dtype.kind in "iu" and np.abs(names).max(initial=0) > 2**53:
        names = names.astype(object)  # floats would merge such names
    return np.concatenate([["" if are_words(names) else np.nan], names])[nlab]


def as_names(labels: Any) -> np.ndarray:
    """Labels as an array of one type, in the order given."""
    nlab, names = number_labels(labels)
    return names_at(names, nlab)


def as_feature_names(labels: Any) -> np.ndarray:
    """As ``as_names``, with trailing blanks, by which other libraries know the columns."""
    nlab, names = _number_as_spelled(labels)
    return names_at(names, nlab)


def as_name_list(labels: Any) -> np.ndarray:
    """A list of class names, in the order given."""
    nlab, names = number_labels(labels)
    if len(names) != len(nlab):
        raise PrpyError(
            f"class names must all differ and none may be empty, but got {described(labels)}. "
            "To merge or remove classes, give the objects new labels with setlabels."
        )
    return names[nlab - 1]


def as_words(names: np.ndarray) -> np.ndarray:
    """The names as strings; whole numbers have no decimal point."""
    words = np.array([str(name).removesuffix(".0") for name in names.tolist()], str)
    return names.copy() if are_words(names) else np.where(is_missing(names), "", words)


def with_some_replaced(
    names: np.ndarray, count: int, new: np.ndarray, key: Any, noun: str
) -> np.ndarray:
    """The names of ``count`` columns, which may have had none, with new ones for some."""
    source = np.arange(count)
    chosen = as_columns(key, count, names, noun)
    if len(source[chosen]) != len(new):
        raise PrpyError(
            f"got {counted(len(new), 'name')} for {counted(len(source[chosen]), noun)}. "
            "Give one to each of those that are selected."
        )
    source[chosen] = count + np.arange(len(new))
    both = side_by_side([names, new], [count, len(new)])
    return both[source] if len(both) else both


def check_same_kind(first: np.ndarray, second: np.ndarray) -> None:
    """Refuse to compare numbers with strings, where nothing would ever match."""
    first, second = first[~is_missing(first)], second[~is_missing(second)]
    if len(first) and len(second) and are_words(first) != are_words(second):
        raise PrpyError(
            f"class names such as {described(first[0])} cannot be matched with names such as "
            f"{described(second[0])}. Use strings on both sides, or numbers on both."
        )


def match_names(labels: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Each label's class number in ``names``, or 0."""
    check_same_kind(labels, names)
    number = {name: index for index, name in enumerate(names.tolist(), 1)}
    numbers = np.array([number.get(label, 0) for label in labels.tolist()], np.int64)
    if not numbers.all() and are_words(labels) and are_words(names):
        # Feature names, and class names in stored files, may be padded.
        bare = {name.rstrip(" "): index for name, index in number.items()}
        unmatched = labels[numbers == 0].tolist()
        numbers[numbers == 0] = [bare.get(label.rstrip(" "), 0) for label in unmatched]
    return numbers


def check_shared_classes(true: np.ndarray, known: np.ndarray, *, all_new: bool = False) -> None:
    """Refuse true class names that are plainly not spelled as the ``known``, predicted ones.

    ``all_new`` allows that they are all other classes.
    """
    if all_new and are_words(true) != are_words(known):
        return
    unknown = true[match_names(true, known) == 0]
    if not len(unknown):
        return
    unused = known[(match_names(known, true) == 0) & ~is_missing(known)]
    if len(unknown) == len(true) and len(unused) and not all_new:
        raise PrpyError(
            f"the test classes {described(true.tolist())} are none of the classifier's, "
            f"{described(unused.tolist())}. Rename them with setlablist; to see where objects of "
            "new classes go, use confmat."
        )
    spellings = {str(name).strip().casefold(): name for name in unused.tolist()}
    for name in unknown.tolist():
        if (similar := spellings.get(str(name).strip().casefold())) is not None:
            raise PrpyError(
                f"the test class {name!r} is spelled {similar!r} by the classifier, so all its "
                "objects would count as errors. Rename it with setlablist."
            )


_POLAR_NAMES = (  # the negative class, which sorts first, and the positive one
    ("0", "1"),
    ("-1", "1"),
    ("false", "true"),
    ("negative", "positive"),
    ("outlier", "target"),
)


def positive_index(names: Any) -> int:
    """Which of two classes is positive by default: as in ``_POLAR_NAMES``, or else the first."""
    words = [str(name).lower().removesuffix(".0") for name in names]
    for negative, positive in _POLAR_NAMES:
        if sorted(words) == [negative, positive]:
            return words.index(positive)
    return 0


def renumbered(nlab: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Class numbers into the names ``old``, as numbers into ``new``."""
    return np.concatenate([[0], match_names(old, new)])[nlab]


def united(lists: Sequence[np.ndarray]) -> np.ndarray:
    """The first list of names if it has them all, or else all names in sorted order."""
    lists = [names for names in lists if len(names)] or [NO_NAMES]
    for names in lists[1:]:
        check_same_kind(lists[0], names)
    every = np.unique(np.concatenate(lists))
    if len(every) == len(lists[0]) or (known := match_names(every, lists[0]) > 0).all():
        return lists[0]
    return np.unique(np.concatenate([lists[0], every[~known]]))


def identify_features(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two lists of feature names both tell their columns apart, in the same way."""
    return are_words(first) == are_words(second) and all(
        len(names) and len(set(names.tolist())) == len(names) and not is_missing(names).any()
        for names in (first, second)
    )


def feature_order(wanted: np.ndarray, present: np.ndarray) -> np.ndarray | None:
    """The columns with the wanted names; None if they are in place, or go by position."""
    if np.array_equal(wanted, present) or not _comparable(wanted, present):
        return None
    if not are_words(wanted):  # NaN, the blank among numbers, equals nothing
        wanted, present = (np.where(is_missing(x), np.inf, x) for x in (wanted, present))
    columns, back = match_names(wanted, present) - 1, match_names(present, wanted) - 1
    if columns.min() < 0:
        raise PrpyError(
            f"the feature {_shown(wanted[columns < 0][0])} is missing. Add it, rename the "
            "features with setfeatlab, or drop their names with setfeatlab(a, None)."
        )
    if back.min() < 0:
        raise PrpyError(
            f"the feature {_shown(present[back < 0][0])} is not one of "
            f"the {counted(len(columns), 'feature')} that are needed. Drop it."
        )
    for names in (present, wanted):
        distinct, counts = np.unique(names, return_counts=True)
        if counts.max() > 1:
            raise PrpyError(
                f"the name {_shown(distinct[counts > 1][0])} stands for several features, which "
                "are in another order. Put them in the same order, or give each its own name."
            )
    return columns


def _shown(name: Any) -> str:
    return described(int(name) if isinstance(name, float) and name.is_integer() else name)


def _comparable(wanted: np.ndarray, present: np.ndarray) -> bool:
    """Whether two lists of feature names say anything against matching by position."""
    if are_words(wanted) != are_words(present):
        return False
    blanks = is_missing(wanted), is_missing(present)
    if blanks[0].all() or blanks[1].all():
        return False
    if len(wanted) == len(present) and np.all((wanted == present) | blanks[0] | blanks[1]):
        # Unless a name has changed places with a blank.
        return bool(np.isin(wanted[blanks[1] & ~blanks[0]], present).any())
    # Repeated numbers are the labels of the objects in a distance matrix.
    repeats = any(len(np.unique(names)) < len(names) for names in (wanted, present))
    same = np.array_equal(np.sort(wanted), np.sort(present), equal_nan=not are_words(wanted))
    return are_words(wanted) or same or not repeats


def side_by_side(lists: Sequence[np.ndarray], sizes: Sequence[int]) -> np.ndarray:
    """The feature names of joined column sets; those that had none get blanks."""
    if not any(len(names) for names in lists):
        return NO_NAMES
    words = any(are_words(names) for names in lists)
    parts = []
    for names, size in zip(lists, sizes, strict=True):
        names = names if len(names) else np.full(size, np.nan)
        parts.append(np.where(is_missing(names), "", names.astype(str)) if words else names)
    return np.concatenate(parts)
