"""What is read from the text of MATLAB code, without the grammar."""

import re

NAME = r"[A-Za-z][A-Za-z0-9_]*"
_QUOTED = r"'(?:[^'\n]|'')*'"
_OCTAVE = re.compile(
    rf"""(?<![\w)\]}}.']){_QUOTED} | "[^"\n]*" | (?:%|\.\.\.).*
    | (?P<comment>\#.*)
    | (?P<negation>(?<![^ \t])!(?==) | (?<!^)!)
    | (?P<end>\bend(?:if|for|parfor|while|switch|function|_try_catch)\b)
    | (?P<bare>\bend(?=[ \t]+(?:end|else|elseif|case|otherwise|catch)\b))""",
    re.VERBOSE | re.MULTILINE,
)


def without_octave_spellings(text: str) -> str:
    """The code with ``%``, ``~`` and ``end`` for Octave's ``#``, ``!`` and ``endif``.

    ``end end`` gets the comma that the grammar needs.
    """

    def respell(match: re.Match[str]) -> str:
        spellings = {"comment": f"%{match[0][1:]}", "negation": "~", "end": "end", "bare": "end,"}
        return spellings.get(match.lastgroup or "", match[0])

    return _OCTAVE.sub(respell, text)


def command_arguments(text: str) -> list[str]:
    """The words after a command. Quotes and brackets keep words together."""
    words: list[str] = []
    depth, is_new = 0, True
    for piece in re.findall(rf"{_QUOTED}|\.\.\..*\n?|%.*|\s|.", text):
        if piece.startswith(("...", "%")) or (piece.isspace() and not depth):
            is_new = True
            continue
        depth = max(0, depth + (piece in "([{") - (piece in ")]}"))
        if len(piece) > 1 and not depth:
            piece = piece[1:-1].replace("''", "'")
        if is_new:
            words.append("")
        words[-1] += piece
        is_new = False
    return words
