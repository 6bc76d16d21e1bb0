"""Weka's tokens: braces, quoted strings and bare words. A comma is white space."""

import re

from prpy.core.errors import PrpyError

BLANKS = bytes(range(ord(" ") + 1)).replace(b"\n", b"") + b","
BLANK = rb"[\0-\t\v- ,]"
AS_SPACES = bytes.maketrans(BLANKS, b" " * len(BLANKS))
_WORD = rb"[^\0- ,{}%'\"][^\0- ,{}%]*+"
# A quote opens a string only at the start of a word, which the look-behind tests: O'Neil is bare.
_QUOTED = b"|".join(
    rb"Q(?<![^\0- ,{}].)(?:[^Q\\\n]++|\\.)*+Q".replace(b"Q", quote) for quote in (b"'", b'"')
)
QUOTED_OR_COMMENT = re.compile(rb"%.*|" + _QUOTED)
LONE_VALUE = re.compile(rb"%s*+(%s|%s)%s*+" % (BLANK, _WORD, _QUOTED, BLANK))
_TOKEN = re.compile(rb"%.*|" + _QUOTED + rb"|[{}]|[^\0- ,{}%]+")
_ESCAPE = re.compile(r"\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def tokenize(line: bytes) -> list[bytes]:
    """The tokens of one line, without its comment."""
    return [token for token in _TOKEN.findall(line) if not token.startswith(b"%")]


def _unescape(match: re.Match[str]) -> str:
    escape = match[1]
    return chr(int(escape, 8)) if escape[0] in "01234567" else _CONTROLS.get(escape, escape)


def unquote(token: bytes) -> str:
    """The text that a word or a quoted string stands for."""
    try:
        text = token.decode()
    except UnicodeDecodeError:
        raise wrong_encoding(repr(token[:40].decode(errors="replace"))) from None
    if text[0] not in "'\"":
        return text
    if not LONE_VALUE.fullmatch(token):
        raise PrpyError(f"the quote before {text[1:40]!r} is not closed. Close it on this line.")
    return _ESCAPE.sub(_unescape, text[1:-1])


def wrong_encoding(what: str) -> PrpyError:
    """The error for text that could not be decoded."""
    return PrpyError(
        f"{what} is in another encoding. Name the file's own, such as encoding='cp1252' for "
        "Windows in the West, or encoding='utf-16'."
    )
