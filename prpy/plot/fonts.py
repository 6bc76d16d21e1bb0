"""Font fallback: the installed fonts that have the glyphs of a text, such as Chinese names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

# Sans-serif fonts of Windows, macOS and Linux. The three languages write some characters
# differently, so each has its own.
_CHINESE = (
    *("Microsoft YaHei", "Microsoft JhengHei", "Hiragino Sans GB", "Heiti TC"),
    *("Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei"),
)
_JAPANESE = ("Yu Gothic", "Meiryo", "Hiragino Sans", "Noto Sans CJK JP", "IPAexGothic")
_KOREAN = ("Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR", "NanumGothic")
_KANA, _HANGUL = re.compile("[\u3040-\u30ff]"), re.compile("[\uac00-\ud7a3]")
# These map every character, but to a placeholder.
_PLACEHOLDERS = re.compile("Last ?Resort|Adobe Blank")
_BOX_WIDTH = 1.2  # ems, of what is drawn for a missing glyph


class Fallback(NamedTuple):
    """The font families to try in turn, and the characters that none of them has."""

    families: tuple[str, ...]
    missing: str


def _font_of(family: str) -> Any:
    """The ``FT2Font`` with which Matplotlib draws this family."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    return get_font(findfont(FontProperties(family=[family])))


def fallback_for(texts: Iterable[str]) -> Fallback:
    """Matplotlib's current font, followed by installed ones for the characters that it lacks."""
    from matplotlib import rcParams

    characters = {one for one in "".join(texts) if one.isprintable() and not one.isascii()}
    return _fallback(tuple(rcParams["font.family"]), "".join(sorted(characters)))


@lru_cache(maxsize=256)
def _fallback(families: tuple[str, ...], missing: str) -> Fallback:
    for family in families if missing else ():
        missing = _lacking(_font_of(family), missing)
    for family in _families_with(missing) if missing else ():
        if (rest := _lacking(_font_of(family), missing)) != missing:
            families, missing = (*families, family), rest
        if not missing:
            break
    return Fallback(families, missing)


def _lacking(font: Any, characters: str) -> str:
    return "".join(one for one in characters if not font.get_char_index(ord(one)))


def _families_with(characters: str) -> Iterator[str]:
    """The installed families that have any of these characters, the most suitable first."""
    from matplotlib.ft2font import FT2Font

    own = _KOREAN if _HANGUL.search(characters) else _JAPANESE if _KANA.search(characters) else ()
    files = _installed()
    for family in dict.fromkeys(["DejaVu Sans", *own, *_CHINESE, *_JAPANESE, *_KOREAN, *files]):
        with suppress(OSError, RuntimeError):  # removed since it was listed, or damaged
            if family in files and _lacking(FT2Font(files[family]), characters) != characters:
                yield family


@cache
def _installed() -> dict[str, str]:
    """A file of each family."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    # Matplotlib lists the fonts at its first use, and never sees one that is installed later.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # such as a bitmap font
            fontManager.addfont(path)
    fonts = sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name))
    return {font.name: font.fname for font in fonts if not _PLACEHOLDERS.search(font.name)}


def has_truetype_outlines(family: str) -> bool:
    """As opposed to PostScript (CFF) outlines, whose 'maxp' table has version 0.5."""
    table = _font_of(family).get_sfnt_table("maxp")
    return table is not None and table["version"][0] == 1


@lru_cache(maxsize=16384)
def text_width(text: str, families: tuple[str, ...]) -> float:
    """Of the longest line, in ems, without kerning."""
    return max(sum(_advance(one, families) for one in line) for line in text.split("\n"))


@lru_cache(maxsize=8192)
def _advance(character: str, families: tuple[str, ...]) -> float:
    for font in map(_font_of, families):
        if font.get_char_index(ord(character)):
            font.clear()
            font.set_size(100, 72)
            return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100  # 16.16 bits
    return _BOX_WIDTH
