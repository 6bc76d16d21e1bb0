"""The header of an ARFF file, and the number that each attribute makes of a value."""

import math
import re
import threading
from dataclasses import dataclass, field
from typing import IO, Literal, NamedTuple

from prpy.core.errors import PrpyError, described, listed
from prpy.io.arff.tokens import tokenize, unquote, wrong_encoding

MAX_ATTRIBUTES = 100_000
MAX_LINE = 2**26  # characters
_NUMBER = re.compile(
    r"\s*([+-]?(?:\d++\.?\d*+|\.\d++)(?:e[+-]?\d++)?)[fd]?\s*|([+-]?(?:nan|inf|infinity))",
    re.ASCII | re.IGNORECASE,
)
_NEW_CODE = threading.Lock()  # blocks of rows are read on threads
_KEYWORD = re.compile(rb"^\s*+@\w++(?=['\"])")  # with no space before a quoted name
_KIND = re.compile(rb"(?:(numeric|real|integer)|string|date)(?:\[.*)?", re.IGNORECASE)


def as_number(text: str) -> float | None:
    """The number as Java reads it, which allows 1.5f; None if it is none."""
    match = _NUMBER.fullmatch(text)
    return float(match[1] or match[2]) if match else None


@dataclass
class Attribute:
    """A column. Text, which strings and dates are, gets its ``codes`` as the rows are read."""

    name: str
    kind: Literal["numeric", "nominal", "text"]
    codes: dict[str, int] = field(default_factory=dict)  # from 1, in this order
    omitted: float = math.nan  # what a sparse row means by leaving it out

    def value_of(self, token: bytes) -> float:
        """The number or the code for a token; NaN if it is missing."""
        if token == b"?":
            return math.nan
        if token in (b"{", b"}"):
            raise PrpyError("there is a brace where a value should be. Remove it, or quote it.")
        text = unquote(token)
        if self.kind == "text":
            with _NEW_CODE:
                return self.codes.setdefault(text, len(self.codes) + 1)
        value = as_number(text) if self.kind == "numeric" else self.codes.get(text)
        if value is None and text != "?":
            allowed = f"declared; the header has {listed(list(self.codes))}"
            raise PrpyError(
                f"{described(text)} is not {'a number' if self.kind == 'numeric' else allowed}. "
                "Correct it, or write ? for a missing value."
            )
        return math.nan if value is None else value


class Header(NamedTuple):
    relation: str
    attributes: list[Attribute]
    lineno: int  # of @data
    rest: bytes  # of that line, where Weka allows the first row


def read_line(stream: IO[str]) -> str:
    """The rest of the current line, if it is within the limit."""
    if len(line := stream.readline(MAX_LINE + 1)) > MAX_LINE:
        raise PrpyError(f"a line has more than {MAX_LINE:,} characters, which is the limit.")
    return line


def as_bytes(text: str) -> bytes:
    """As UTF-8. Bytes that were not decoded come back, and do no harm in a comment."""
    return text.encode(errors="surrogateescape")


def _nominal(name: str, tokens: list[bytes]) -> Attribute:
    if b"}" not in tokens:
        raise PrpyError(f"the values of {name!r} do not end in }}. Put them all on this line.")
    declared = list(dict.fromkeys(map(unquote, tokens[: tokens.index(b"}")])))
    ordered = declared
    # Many programs write numbers in the order of text or of appearance: {1, 10, 2}.
    if all(as_number(category) is not None for category in declared):
        ordered = sorted(declared, key=lambda category: as_number(category) or 0)
    codes = {category: code for code, category in enumerate(ordered, 1)}
    return Attribute(name, "nominal", codes, codes[declared[0]] if declared else math.nan)


def _attribute(tokens: list[bytes]) -> Attribute:
    """Like Weka, this passes over what follows the type, such as a range or a date's format."""
    if len(tokens) < 2:
        raise PrpyError("an @attribute needs a name and a type, as in @attribute mass numeric.")
    name = unquote(tokens[0])
    if tokens[1] == b"{":
        return _nominal(name, tokens[2:])
    if kind := _KIND.fullmatch(tokens[1]):
        return Attribute(name, "numeric", omitted=0) if kind[1] else Attribute(name, "text")
    if tokens[1].lower() == b"relational":
        raise PrpyError(
            f"{name!r} is relational: each of its values is a table, which a dataset cannot hold. "
            "Write a row for each instance of a bag, or an attribute for each point of a series."
        )
    raise PrpyError(
        f"the type of {name!r} is {described(unquote(tokens[1]))}, and not numeric, string, date "
        "or a list in braces. If that is part of the name, put the name in quotes."
    )


def _refuse_line(line: bytes) -> None:
    if line.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise wrong_encoding("the text")
    if b"\0" in line or (text := line.decode(errors="replace").strip()).startswith("\ufffd"):
        raise PrpyError("this is not text. Give an ARFF file, plain or compressed by gzip.")
    raise PrpyError(
        f"{described(text)} is not @relation, @attribute or @data. Start a comment with %. "
        "For CSV use read_table."
    )


def read_header(stream: IO[str]) -> Header:
    """All up to @data."""
    relation, attributes = "", dict[str, Attribute]()
    for lineno, text in enumerate(iter(lambda: read_line(stream), ""), 1):
        line = _KEYWORD.sub(rb"\g<0> ", as_bytes(text.removeprefix("\ufeff")))
        if not (tokens := tokenize(line)):
            continue
        keyword = tokens[0].lower()
        try:
            if keyword == b"@relation":
                relation = " ".join(map(unquote, tokens[1:]))
            elif keyword == b"@attribute":
                attribute = _attribute(tokens[1:])
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise PrpyError(f"two attributes are called {attribute.name!r}. Rename one.")
            elif keyword != b"@data":
                _refuse_line(line)
            elif attributes:
                rest = line.partition(tokens[0])[2].rstrip(b"\n") + b"\n"
                return Header(relation, list(attributes.values()), lineno, rest)
            else:
                raise PrpyError("there is no @attribute before @data. Declare each column.")
        except PrpyError as error:
            raise PrpyError(f"line {lineno}: {error}") from None
        if len(attributes) > MAX_ATTRIBUTES:
            raise PrpyError(
                f"there are more than {MAX_ATTRIBUTES:,} attributes, which is the limit."
            )
    raise PrpyError("the file has no @data line. Is it a whole ARFF file?")
