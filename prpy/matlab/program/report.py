"""What came of converting a file or a folder."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from prpy.core.errors import counted
from prpy.matlab.program.faults import Obstacle, place, shown, stated


@dataclass(repr=False)
class Report:
    """Print it for the account in words. A file with gaps is written too, and stops at them."""

    source: Path  # the folder from which the files are named
    output: Path
    converted: list[Path] = field(default_factory=list)  # the .m files that nothing stops
    obstacles: list[Obstacle] = field(default_factory=list)  # of the others
    remarks: list[str] = field(default_factory=list)
    code_lines: int = 0  # before formatting, with a statement on each
    helper_lines: int = 0  # those that use prpy.matlab

    def count_lines(self, python: str) -> None:
        code = re.findall(r"^ *(?!import |from |\w+ = ml\.imported)[^#\s].*", python, re.MULTILINE)
        self.code_lines += len(code)
        self.helper_lines += sum(bool(re.search(r"\bml\.", line)) for line in code)

    def causes(self) -> list[list[Obstacle]]:
        """The obstacles by cause. The one that stops the most files comes first."""
        groups: dict[str, list[Obstacle]] = {}
        for one in self.obstacles:
            if one.cause.startswith("syntax error"):  # each has its own details
                one = one._replace(cause="syntax error")
            groups.setdefault(one.cause, []).append(one)
        return sorted(groups.values(), key=lambda group: -len({one.file for one in group}))

    def __repr__(self) -> str:
        stopped = len({one.file for one in self.obstacles})
        total = counted(len(self.converted) + stopped, "file")
        lines = [f"Converted {len(self.converted)} of {total}, into {self.output}"]
        names = ", ".join(shown(file, self.source) for file in self.converted)
        lines += textwrap.wrap(
            names, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
        )
        if stopped:
            lines += ["", f"What stops the other {stopped}, the commonest cause first:"]
        for group in self.causes():
            places: dict[Path, dict[int, None]] = {}
            for one in group:
                places.setdefault(one.file, {})[one.line] = None
            lines.append(f"  {counted(len(places), 'file')}: {stated(group[0])}")
            lines += [f"    {place(file, [*at], self.source)}" for file, at in places.items()]
        if self.code_lines:
            share = f"{self.helper_lines / self.code_lines:.0%}"
            lines += ["", f"{share} of {self.code_lines:,} lines of code need a helper (ml.)."]
        return "\n".join(lines + self.remarks)
