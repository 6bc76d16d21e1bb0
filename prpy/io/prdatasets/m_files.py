"""The names that a set's M-file gives it. They are read from its text; no code runs."""

import re
from dataclasses import dataclass, field
from pathlib import Path

_STRING = r"(?<![\w)\]}'.])'(?:[^'\n]|'')*'"  # after a value, a quote transposes
_TOKEN = re.compile(rf"{_STRING}|%.*|\.\.\..*\n|\w+|[\s\S]")
_ITEM = re.compile(rf"strcat\(({_STRING}),\s*(\w+)\)|({_STRING})|(\w+)")
_ASSIGNMENT = re.compile(r"\[?\s*(\w+)([^=]*)=(?!=)\s*(.*)", re.DOTALL)
_LOADS = re.compile(r"\b(?:pr_?dataset|dataset|file2dset|(?:pr)?load|\w*readdataset|pr_getdata)\(")
_SETS = re.compile(r"set(name|lablist|featlab)\(\w+\s*,(.*)\)", re.DOTALL)
_STRINGS = re.compile(r"['{[]|(?:str2mat|strvcat|char)\(")
_HARMLESS = re.compile(r"setuser\(|pr_download|(?:pr_)?(?:load|save)matfile")
_MAX_BYTES, _MAX_NAMES = 2**17, 10**5


@dataclass
class MFile:
    """What the literals in an M-file say."""

    files: list[str] = field(default_factory=list)  # that it loads
    lists: dict[str, list[str]] = field(default_factory=dict)  # its variables that hold strings
    fields: dict[str, list[str]] = field(default_factory=dict)  # 'name', 'lablist' and 'featlab'
    missing: str | float | None = None  # its default for missing values
    unread: list[str] = field(default_factory=list)  # other statements that change the set


def _statements(text: str) -> list[str]:
    statements: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth <= 0 and token in ("\n", ";", ","):
            statements.append([])
        elif not token.startswith("%"):
            statements[-1].append(" " if token.startswith("...") else token)
    return ["".join(tokens).strip() for tokens in statements]


def _unquoted(literal: str) -> str:
    return literal[1:-1].replace("''", "'")


def _strings(expression: str, lists: dict[str, list[str]]) -> list[str]:
    """Those of a cell array or a character matrix, which may hold earlier ones."""
    found: list[str] = []
    for prefix, prefixed, literal, variable in _ITEM.findall(expression):
        names = [_unquoted(literal)] if literal else lists.get(prefixed or variable, [])
        found += [(_unquoted(prefix) + name).rstrip()[:1000] for name in names]
        if len(found) > _MAX_NAMES:
            return []
    return found


def read_m_file(path: Path) -> MFile:
    """The files, names and defaults in the main function."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        statements = _statements(file.read(_MAX_BYTES))
    m_file, result = MFile(), None
    for statement in statements:
        if re.match(r"function\b", statement):
            if result:
                break
            result = [*re.findall(r"\w+", statement), ""][1]
            continue
        if loads := _LOADS.search(statement):
            arguments = statement[loads.end() :]
            literals = re.findall(_STRING, arguments)[:1]
            if m_file.files and (literals or "," in arguments):  # it joins files, or builds a set
                m_file.unread.append(statement)
            else:
                m_file.files += [_unquoted(literal).rpartition("/")[2] for literal in literals]
        elif assignment := _ASSIGNMENT.fullmatch(statement):
            _note(m_file, assignment, result)
    return m_file


def _note(m_file: MFile, assignment: re.Match[str], result: str | None) -> None:
    variable, index, value = assignment.groups()
    if (sets := _SETS.fullmatch(value)) and (names := _strings(sets[2], m_file.lists)):
        if sets[1] != "name" or re.fullmatch(_STRING, sets[2].strip()):  # else it is computed
            m_file.fields.setdefault(sets[1], names)
    elif variable == result and not _HARMLESS.match(value):
        m_file.unread.append(assignment[0])
    elif variable == "val" and re.fullmatch(rf"-?\d+|{_STRING}", value):
        m_file.missing = _unquoted(value) if value.startswith("'") else float(value)
    elif not index.strip() and _STRINGS.match(value) and len(m_file.lists) < 100:
        m_file.lists[variable] = _strings(value, m_file.lists)
