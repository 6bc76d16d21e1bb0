"""What the translator asks about the other files of a program, and what it gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from prpy.matlab.translator.syntax import Function


class Callee(NamedTuple):
    """A user's file that a name stands for."""

    function: Function | None  # its first one; None if it is a script, or cannot be parsed
    is_script: bool
    module: str  # its Python name
    # Where it is, from the calling module, unless that can import it: '../tools/gauss_dd.py'.
    location: str | None = None


class Surroundings(Protocol):
    """The rest of the program, as one file sees it."""

    def callee(self, name: str) -> Callee | None:
        """The private function or the file on the path with this name."""

    def loaded_names(self, arguments: list[str]) -> list[str] | None:
        """The variables that ``load`` with these arguments defines, if its file is there now."""

    def shared_variables(self) -> frozenset[str]:
        """What other scripts may put in this file's workspace: those that it runs or is run by."""

    def shared_globals(self) -> frozenset[str]:
        """Those of them that are declared global."""

    def uses_files(self) -> bool:
        """Whether a run from this file may read or write in the current folder."""

    def is_run_by_others(self) -> bool:
        """Whether this is a script that may start with the variables of another file."""

    def shares_unknown_variables(self) -> bool:
        """Whether one of those scripts has a ``load`` or an ``eval``, which may add any name."""


class Gap(NamedTuple):
    """Something that is not supported. The translation raises an error there."""

    line: int
    cause: str  # the same for all gaps of its sort: "classdef is not supported"
    is_certain: bool  # a run reaches it, if it reaches this file and no error comes first


@dataclass
class Translation:
    text: str  # not yet formatted, with each statement on one line
    lines: list[int]  # for each line of the text, its line in the .m file
    gaps: list[Gap] = field(default_factory=list)
    callees: dict[str, bool] = field(default_factory=dict)  # and whether a run is certain to call
    functions: frozenset[str] = frozenset()  # names called after a load of unknown variables
