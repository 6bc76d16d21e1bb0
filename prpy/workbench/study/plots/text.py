"""The names in a figure: made printable, shortened, measured and wrapped."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from prpy.plot.fonts import text_width

LINE = 1.2  # the height of a line, in ems
_MAX_LENGTH = 60  # characters of a name
_MAX_WORD = 12  # ems; a longer word may be broken anywhere
# A line may end after a space, a separator, or a Chinese or Japanese character, but not between
# a number and its unit.
_WORD = re.compile(r".+?(?:(?<=[\s_/,;|…\u3000-\u9fff])(?!(?<=\d )[^\W\d]{1,3}\b)|(?<=\w-)|$)\s*")


def printable(names: Iterable[str]) -> list[str]:
    """Without what a font or an SVG file cannot hold. Shortened names still differ."""
    whole = [
        "".join(one if one.isprintable() else " " for one in unicodedata.normalize("NFC", name))
        for name in names
    ]
    short = [_shortened(name) for name in whole]
    distinct = []
    for name, shown in zip(whole, short, strict=True):
        alike = [other for other, its in zip(whole, short, strict=True) if its == shown]
        shared = [_shared_length(name, other) for other in alike if other != name]
        distinct.append(_around(name, max(shared)) if shared else shown)
    return [
        name if distinct.count(name) == 1 else f"{name} ({distinct[: index + 1].count(name)})"
        for index, name in enumerate(distinct)
    ]


def _shortened(name: str) -> str:
    half = _MAX_LENGTH // 2
    return name if len(name) <= _MAX_LENGTH else f"{name[: half - 1]}…{name[-half:]}"


def _shared_length(name: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, name, other)))


def _around(name: str, index: int) -> str:
    """The start of the name, and the part round this index."""
    third = _MAX_LENGTH // 3
    start, end = max(third, index - third), index + third
    return name[:third] + "…" * (start > third) + name[start:end] + "…" * (end < len(name))


class Font(NamedTuple):
    """A size in points, and the families to try in turn. Lengths are in points too."""

    size: float
    families: tuple[str, ...]

    @property
    def properties(self) -> dict[str, Any]:
        """As Matplotlib's texts take them."""
        return {"fontsize": self.size, "fontfamily": list(self.families), "linespacing": LINE}

    def width(self, *texts: str) -> float:
        """Of the widest."""
        return self.size * _widest(texts, self.families)

    def height(self, *texts: str) -> float:
        """Of the highest."""
        return self.size * LINE * _most_lines(texts)

    def wrapped(self, text: str, width: float) -> str:
        """On lines of this width, which only a single word can exceed."""
        return _wrapped(text, round(width / self.size, 6), self.families)

    def wrappings(self, texts: Sequence[str], ems: Iterable[float]) -> list[tuple[str, ...]]:
        """The different ways in which the texts are wrapped at these widths."""
        ways = (tuple(_wrapped(text, em, self.families) for text in texts) for em in ems)
        return list(dict.fromkeys(ways))


# These three are in ems, so that the search for a font size that fits computes each just once.
@lru_cache(maxsize=8192)
def _widest(texts: tuple[str, ...], families: tuple[str, ...]) -> float:
    return max(text_width(text, families) for text in texts)


@lru_cache(maxsize=256)
def _most_lines(texts: tuple[str, ...]) -> int:
    return max(text.count("\n") + 1 if text else 0 for text in texts)


@lru_cache(maxsize=4096)
def _wrapped(text: str, width: float, families: tuple[str, ...]) -> str:
    lines = [""]
    for word in _WORD.findall(text):
        breaks = text_width(word.rstrip(), families) > max(width, _MAX_WORD)
        for piece in word if breaks else [word]:
            if lines[-1] and text_width((lines[-1] + piece).rstrip(), families) > width:
                lines.append("")
            lines[-1] += piece
    return "\n".join(line.strip() for line in lines)
