"""A .m file, and what its text shows of the files that it needs."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from prpy.matlab.runtime.errors import SourceError
from prpy.matlab.runtime.search_path import as_path
from prpy.matlab.translator import syntax
from prpy.matlab.translator.lexical import NAME
from prpy.matlab.translator.names import Usage, literal_texts, walk
from prpy.matlab.translator.parser import MAX_CHARACTERS, parse

_EVALUATING = ("eval", "evalc", "run", "str2func")


def read_code(file: Path) -> str:
    """The text of a .m file, which is in Latin-1 if it is old."""
    try:
        with file.open("rb") as stream:
            content = stream.read(4 * MAX_CHARACTERS + 4)
    except OSError as error:
        raise SourceError(f"the file cannot be read: {error.strerror}.", str(file), 1) from None
    try:
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except UnicodeDecodeError:
        text = content.removeprefix(b"\xef\xbb\xbf").decode("latin-1")
    if "\0" in text:
        raise SourceError("this is not a text file.", str(file), 1)
    return text


def statements_in(body: list[syntax.Statement]) -> Iterator[syntax.Statement]:
    """The statements and all those inside them, in order."""
    for statement in body:
        yield statement
        for part in ("clauses", "body", "handler"):
            yield from statements_in(getattr(statement, part, []))


class Source:
    """A class or a file with a syntax error has a ``fault``, and counts as an empty function."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.fault: SourceError | None = None
        try:
            self.tree = parse(read_code(file), str(file))
            for one in self.tree.script or []:
                if isinstance(one, syntax.Refused) and one.construct == "classdef":
                    raise SourceError("classdef is not supported.", str(file), one.line)
        except SourceError as error:
            self.tree, self.fault = syntax.File(None, []), error
        self.is_script = self.tree.script is not None

    @property
    def function(self) -> syntax.Function | None:
        return None if self.is_script or self.fault else self.tree.functions[0]

    @cached_property
    def statements(self) -> list[syntax.Statement]:
        return list(statements_in([*(self.tree.script or []), *self.tree.functions]))

    @cached_property
    def is_help_only(self) -> bool:
        """Such a file stands beside compiled code."""
        return self.is_script and all(isinstance(one, syntax.Comment) for one in self.statements)

    @cached_property
    def _usages(self) -> list[Usage]:
        usages = [Usage().scan(self.tree.script or [])]
        for function in self.tree.functions:
            usages.append(Usage().scan(function.body))
            usages[-1].assigned |= dict.fromkeys(function.parameters, 0)
        return usages

    @cached_property
    def texts(self) -> frozenset[str]:
        """The literal texts, some of which name other files."""
        parts = ("value", "values", "test")
        roots = (getattr(one, part, None) for one in self.statements for part in parts)
        nodes = (node for root in roots if root for node in walk(root))
        return frozenset(node.value for node in nodes if isinstance(node, syntax.Text))

    @cached_property
    def evaluated(self) -> frozenset[str]:
        """The words in those texts, if the file runs text as code."""
        if all(one.mentioned.isdisjoint(_EVALUATING) for one in self._usages):
            return frozenset()
        return frozenset(re.findall(NAME, " ".join(self.texts))) - {self.file.stem}

    @cached_property
    def saved(self) -> frozenset[str]:
        """The stems of the files that it saves, with '*' for one that is computed."""
        calls = (given for one in self._usages for name, given in one.commands if name == "save")
        firsts = ((literal_texts(given[:1]) or ["*"])[0] for given in calls)
        return frozenset("*" if one.startswith("-") else as_path(one).stem for one in firsts)

    @cached_property
    def mentioned(self) -> frozenset[str]:
        """Every name that may be a call of another file."""
        names = frozenset().union(*(one.mentioned | one.named_in_text for one in self._usages))
        return (names | self.evaluated) - {
            one.name for one in self.tree.functions[not self.is_script :]
        }

    @cached_property
    def called(self) -> frozenset[str]:
        """Those of the names that are not variables."""
        names = (one.mentioned - one.assigned.keys() for one in self._usages)
        return self.mentioned & frozenset().union(*names)

    @cached_property
    def commands(self) -> frozenset[str]:
        """The names that stand alone as statements, as scripts do."""
        found = (name for one in self._usages for name, given in one.commands if not given)
        return self.mentioned & self.evaluated.union(found)

    @cached_property
    def run_files(self) -> list[str]:
        """The scripts that are named in a call of ``run``."""
        calls = (given for one in self._usages for name, given in one.commands if name == "run")
        return [text for given in calls for text in literal_texts(given) or []]

    @cached_property
    def variables(self) -> frozenset[str]:
        """Those that a script shares with this file."""
        usages = self._usages[:1] if self.is_script else self._usages
        return frozenset().union(*(one.assigned for one in usages))

    @cached_property
    def globals(self) -> frozenset[str]:
        """Those of them that are global."""
        usages = self._usages[:1] if self.is_script else self._usages
        declared = (pair for one in usages for pair in one.declared.items())
        return frozenset(name for name, keyword in declared if keyword == "global")

    @cached_property
    def loads(self) -> bool:
        """Whether it can get variables that its text does not show."""
        usages = self._usages[:1] if self.is_script else self._usages
        return any(name in ("load", "eval", "run") for one in usages for name, _ in one.commands)
