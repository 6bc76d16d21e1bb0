"""Questions at the terminal."""

import contextlib
import difflib
import importlib
import shutil
import sys
from collections import Counter
from collections.abc import Collection

from prpy.io.spreadsheet.cell_values import normal_form
from prpy.workbench.label.class_names import Ambiguous, bracketed, class_of
from prpy.workbench.label.job import Job, Pause
from prpy.workbench.label.objects import Objects, cell_text

UNKNOWN = "?"
_HELP = f"Type a class name, {UNKNOWN} if you don't know, :u to take an answer back, or :q to stop."
_MAX_SHOWN = 60


def say(text: str) -> None:
    """Print users' text, with escapes for what would steer the terminal or cannot be shown."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    print(shown.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def wrapped(items: list[str]) -> str:
    """The items side by side on indented lines."""
    if len(items) > _MAX_SHOWN:
        items = [*items[:_MAX_SHOWN], f"and {len(items) - _MAX_SHOWN} more"]
    lines, width = [""], shutil.get_terminal_size().columns
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) + 3 > width:
            lines.append("")
        lines[-1] += "   " + item
    return "\n".join(lines)


def announce_class(name: str, classes: Collection[str], remedy: str) -> None:
    """Say so if the class is new, which is how a typo shows."""
    if name not in classes:
        folded = {known.casefold(): known for known in classes}
        close = difflib.get_close_matches(name.casefold(), folded, 1, 0.75)
        hint = f" If you meant {folded[close[0]]!r}, {remedy}." if close else ""
        say(f"{name!r} is a new class.{hint}")


def announce_spellings(classes: dict[str, str]) -> None:
    """Say which of these typed names were taken for another spelling of a class."""
    for typed, name in classes.items():
        if name not in (typed, bracketed(typed)):
            say(f"{typed!r} is taken to be {name!r}. For a class of its own, write [{typed}].")


class Terminal:
    """Shows objects, and records what is typed."""

    def __init__(self, objects: Objects, job: Job) -> None:
        self._objects, self._journal = objects, job.journal
        self._given = Counter(filter(None, objects.labels))
        self._total = min(job.budget, len(objects.x) - self._given.total())
        self._helped = False

    def ask(self, rows: list[int]) -> None:
        """Get the first object's answer, or else new ones for the answers that are taken back."""
        stack = rows[:1]
        while stack:
            self._show(stack[-1])
            while not (typed := self._typed()) or (typed[0] == ":" and typed != ":u"):
                if typed == ":q":
                    raise Pause
                say(_HELP)
            if typed != ":u":
                if self._record(stack[-1], typed):
                    stack.pop()
            elif earlier := self.take_back():
                # After a correction, the next question may be another one.
                stack = [row for row in stack if row != rows[0]] + earlier

    def take_back(self) -> list[int]:
        """Drop the last answer, and give its object if there is one."""
        if not self._journal.answers:
            say("There is no answer to take back.")
            return []
        row, answer = next(reversed(self._journal.answers.items()))
        self._journal.record({"undo": row})
        say(f"Took back {answer or UNKNOWN!r}.")
        return [row]

    def _classes(self) -> list[str]:
        return sorted({*self._given, *filter(None, self._journal.answers.values())})

    def _show(self, row: int) -> None:
        if not self._helped:
            if sys.stdin and sys.stdin.isatty():
                with contextlib.suppress(ImportError):  # Windows edits lines by itself
                    importlib.import_module("readline")
            say(_HELP)
            self._helped = True
        objects, number = self._objects, len(self._journal.answers) + 1
        position = f"{objects.index_name} {objects.table.index[row]}"
        say(f"\nQuestion {number} of {max(self._total, number)}: {position}")
        if texts := {name: cell_text(one.iloc[0]) for name, one in objects.cells([row]).items()}:
            say(wrapped([f"{name}: {text}" for name, text in texts.items() if text]))
        if picture := objects.picture(row):
            say(picture)
        if classes := self._classes():
            say("Classes so far:\n" + wrapped(classes))

    def _typed(self) -> str:
        try:
            typed = input("Class? ").strip()
            typed.encode()
        except EOFError:
            print()
            raise Pause from None
        except UnicodeError:  # such as half a letter, left by a backspace
            say("That was not readable text.")
            return ""
        return typed if typed.isprintable() else ""  # arrow keys leave their codes

    def _record(self, row: int, typed: str) -> bool:
        """Whether the answer was clear, and so is recorded."""
        classes = self._classes()
        try:
            name = None if typed == UNKNOWN else class_of(normal_form(typed), classes)
        except Ambiguous as error:
            say(str(error))
            return False
        self._journal.record({"object": row, "answer": name})
        if name:
            announce_spellings({normal_form(typed): name})
            announce_class(name, classes, "take it back")
        return True
