"""Guesses about the classes: which column holds them, which cells name none, which is positive."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from prpy.core.names import positive_index
from prpy.workbench.study.groups.names import MANY, are_serial, names_group
from prpy.workbench.study.tables.column_names import names_concentration, names_dose, words
from prpy.workbench.study.tables.spellings import spelling_key

if TYPE_CHECKING:
    from prpy.workbench.study.tables.table import Table

_NO_CLASS = re.compile(
    r"n[./]a|nan|<na>|#.*[!?]|#n/a|\?*|\(?(blank|empty)\)|missing|unlabell?ed|tbd"
)
# Each of these is a class in some tables: sodium, a knockout, the opposite of '+'.
_MAYBE_NO_CLASS = re.compile(r"na|null|[-\u2013\u2014]+|n\.d|unknown|unassigned|notavailable")
_THEIR_PARTNERS = re.compile(r"\++|wt|wildtype|het|k|ca|mg")

# From the surest to the least sure.
_CONTROLS = (
    r"(si|sh|sg)?(controls?|ctr?l|cntrl|ctr|scr|scrambled?)|kontrolle|vehicle|veh|dmso|untreated"
    r"|placebo|sham|mock|unstim(ulated)?|uninfected|healthy|对照组?",
    r"wt|wild|wildtype|normal|baseline|saline|pbs|naive|parental|con|hc|nc|none|negative|neg",
    r"benign|0|no|non|not|without|false|absent|alive|-",
)
_NEGATIVE_LETTERS = {("n", "y"), ("b", "m"), ("f", "t")}  # no, benign, false
# From the surest to the least sure.
_CLASS_NAMES = (
    "labels?|class(es)?|ground truth|klasse|classe|类别|标签",
    "treat(ment|ed)?s?|trt|cond(ition)?s?|diagnos[ie]s|dx|target|outcome|behandlung|traitement",
    "group|grp|gruppe|arm|genotype|strain|phenotype|species|variety|drug|compound|perturbation|diet"
    "|disease|status|state|category|type|kind|case|response|survived",
)
_QUALIFIERS = re.compile(
    r"^(metadata|true|cell|sample|tumou?r|tissue|clinical|final|experimental|exp|study) "
    r"| (name|type|group|code|status|state|label|id)$"
)
_NEVER = re.compile(
    r"\b(notes?|comments?|remarks?|description|operator|user|experimenter|analyst|observer|date"
    r"|time|file|path|folder|units?|qc|flag|instrument|split|fold|set|predicted|prediction)\b"
)
_COVARIATES = re.compile(r"\b(sex|gender|age|race|ethnicity|line|side|channel|day)\b")
_FILE = re.compile(r".+\.[a-z][a-z0-9]{2,3}(:.*)?", re.IGNORECASE)


def no_class_values(values: Collection[str]) -> set[str]:
    """Those of a column's different values that say that the class is not known."""
    keys = {value: spelling_key(value) for value in values}
    sure = {value for value, key in keys.items() if _NO_CLASS.fullmatch(key)}
    maybe = {value for value, key in keys.items() if _MAYBE_NO_CLASS.fullmatch(key)}
    others = {keys[value] for value in keys.keys() - sure - maybe}
    are_classes = len(others) < 2 or any(map(_THEIR_PARTNERS.fullmatch, others))
    return sure if are_classes else sure | maybe


def _tokens(name: str) -> set[str]:
    """The words and numbers in a class's name, and a sign that ends a word as in 'CD4-'."""
    found = re.findall(r"[^\W\d_]+|\d+(?:[.,]\d+)?|-(?![^\W_])", name.casefold())
    return {re.sub(r"^0+([.,]0+)?$", "0", token) for token in found}


def _control_rank(tokens: Collection[str]) -> int:
    """0 for what is surely a control, and ``len(_CONTROLS)`` for what is none."""
    ranks = (i for i, one in enumerate(_CONTROLS) if any(re.fullmatch(one, t) for t in tokens))
    return next(ranks, len(_CONTROLS))


def default_positive(classes: Sequence[str]) -> str:
    """Of two classes, the one to detect: the other beside a control, or else as ``contingency``."""
    first, second = map(_tokens, classes[:2])
    for own, other, positive in ((first, second, classes[1]), (second, first, classes[0])):
        is_control = _control_rank(own - other) < _control_rank(other - own)
        is_control |= (*own, *other) in _NEGATIVE_LETTERS and len(own) == 1
        is_control |= bool(no_class_values(set(classes[:2]) - {positive}))  # beside a tick
        if is_control and not positive.startswith("the rest"):
            return positive
    return classes[positive_index(classes)]


def _name_rank(name: str) -> int | None:
    """The index in ``_CLASS_NAMES``; the last for a name that only ends in a surer one."""
    text = words(name) or name
    if _COVARIATES.search(text) or _NEVER.search(text):
        return None
    for rank, pattern in enumerate(_CLASS_NAMES):
        if re.fullmatch(pattern, _QUALIFIERS.sub("", text)):
            return rank
    is_likely = re.search(rf" ({'|'.join(_CLASS_NAMES[:2])})$", text)
    return len(_CLASS_NAMES) - 1 if is_likely else None


def names_classes(name: str) -> bool:
    """Whether numbers under this name, if they are few, are classes: a label or a dose."""
    is_dose = names_dose(name) or names_concentration(name)
    return is_dose or _name_rank(name) is not None or name.lower() == "y"


def guess_class_column(table: "Table", candidates: Mapping[str, Collection[str]]) -> str | None:
    """Of these columns with their classes, the one that is likelier than all others."""

    def rank(name: str) -> tuple[int, bool] | None:
        """By the name: 0 to 2 for classes, 3 a dose, 4 unknown, 5 such as sex. Then a control."""
        text, values = words(name), candidates[name]
        has_control = any(_control_rank(_tokens(value)) == 0 for value in values)
        if name == table.label:
            return -1, False
        if _NEVER.search(text) or all(map(_FILE.fullmatch, values)):
            return None
        is_serial = len(values) > MANY and are_serial([*values])  # as the names of dishes are
        if (by_name := _name_rank(name)) is not None:
            return max(by_name, 2 * is_serial), not has_control
        if names_group(name) and not has_control:
            return None
        if _COVARIATES.search(text):
            return 5, False
        return (2 if has_control else 3 if names_classes(name) else 4 + is_serial), False

    ranks = {name: found for name in candidates if (found := rank(name))}
    best = [name for name in ranks if ranks[name] == min(ranks.values())]
    if len(best) != 1:
        return None
    # Text that nothing speaks for has a rival in a lone column of two numbers, such as 'sick'.
    n_binary = sum(table.frame[name].nunique() == 2 for name in table.countable)
    return None if ranks[best[0]][0] >= 4 and n_binary == 1 else best[0]
