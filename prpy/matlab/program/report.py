"""What came of converting a file or a folder."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from prpy.core.errors import counted
from prpy.matlab.program.faults import Obstacle, place, shown, stated
from prpy.matlab.runtime.linking import ADD_FOLDER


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
            groups.setdefault(_kind(one).cause, []).append(one)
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
            lines += ["", "A file with a gap is written too, and runs as far as that line."]
            lines += [f"What stops the other {stopped}, the commonest cause first:"]
        for group in self.causes():
            files: dict[Path, list[Obstacle]] = {}
            for one in group:
                files.setdefault(one.file, []).append(one)
            lines.append(f"  {counted(len(files), 'file')}: {stated(_kind(group[0]))}")
            lines += [f"    {self._place(found)}" for found in files.values()]
        if any(one.advice.startswith(ADD_FOLDER) for one in self.obstacles):
            lines.append("If you have the file of a missing function, add its folder with --path.")
        if self.code_lines:
            share = f"{self.helper_lines / self.code_lines:.0%}"
            lines += ["", f"{share} of {self.code_lines:,} lines of code need a helper (ml.)."]
        return "\n".join(lines + self.remarks)

    def _place(self, found: list[Obstacle]) -> str:
        """The lines of one file with one cause."""
        text = place(found[0].file, list(dict.fromkeys(one.line for one in found)), self.source)
        if detail := found[0].cause.removeprefix(_kind(found[0]).cause):
            return f"{text}: {detail.lstrip(': ')}"
        return text if any(one.is_certain for one in found) else f"{text} (if a run comes there)"


def _kind(obstacle: Obstacle) -> Obstacle:
    """Without the details of a syntax error, and without the advice that ends the list."""
    cause = "syntax error" if obstacle.cause.startswith("syntax error") else obstacle.cause
    advice = obstacle.advice.removeprefix(ADD_FOLDER).lstrip(". ")
    return obstacle._replace(cause=cause, advice=advice)
