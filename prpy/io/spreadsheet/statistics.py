"""The statistics that people put below a table, by their names."""

import re
from collections.abc import Callable, Iterable

import numpy as np

Statistic = Callable[[np.ndarray], Iterable[float]]


def _deviations(x: np.ndarray) -> np.ndarray:
    return np.array([x.std(), x.std(ddof=1)])


CERTAIN: dict[str, Statistic] = {
    "totals?|subtotal|sum|summe|gesamt|totaal|somme": lambda x: [x.sum(), x.mean()],
    "mean|average|avg|mittelwert|gemiddelde|moyenne": lambda x: [x.mean()],
    "median": lambda x: [np.median(x)],
}
# An object may have these names: South Dakota, Max.
_POSSIBLE: dict[str, Statistic] = {
    r"s\.?d|std|st(d|andard)?\.? ?dev(iation|\.?[sp])?|stabw": _deviations,
    r"s\.?e(\.?m)?|st(d|andard)\.? ?err(or)?": lambda x: _deviations(x) / len(x) ** 0.5,
    "var(iance)?": lambda x: _deviations(x) ** 2,
    "%? ?cv ?%?": lambda x: np.outer([1, 100], _deviations(x) / x.mean()).ravel(),
    "min(imum)?": lambda x: [x.min()],
    "max(imum)?": lambda x: [x.max()],
    "range": lambda x: [np.ptp(x)],
    "n|count": lambda x: [len(x)],
}
STATISTICS = CERTAIN | _POSSIBLE
SUMMARY = re.compile(
    "(?:(?:grand|overall|column|group) )?(?:"
    + "|".join(f"(?P<s{i}>{words})" for i, words in enumerate(STATISTICS))
    + r")\.?(?: ?\(.*\)| ?(?:±|\+/?-) ?\w+)? ?[:=]?",
    re.IGNORECASE,
)
_OTHERS = r"ci|confidence|p|t-?test|q[1-3]|iqr|quartile|percentile|mode|geo ?mean|\d+ ?%"
_MENTION = re.compile(
    rf"(?<![^\W_])(?:{'|'.join(STATISTICS)}|{_OTHERS})s?(?![^\W_])", re.IGNORECASE
)


def statistic_called(word: str) -> Statistic | None:
    """The function that gives the values which this word may stand for."""
    match = SUMMARY.fullmatch(word.strip())
    return list(STATISTICS.values())[int(str(match.lastgroup)[1:])] if match else None


def mentions(text: str) -> list[str]:
    """The words in it that name a statistic, as in 'Mean of controls' or '95% CI'."""
    return [match[0] for match in _MENTION.finditer(text[:100])]


def is_certain(word: str) -> bool:
    """Whether it names a statistic, and hardly ever an object."""
    return statistic_called(word) in CERTAIN.values()
