"""The journal of a labelling job: an append-only file of JSON lines, one event each."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from prpy.core.errors import PrpyError
from prpy.core.file_errors import IN_USE, cannot_read, is_in_use
from prpy.io.atomic import atomic_write
from prpy.io.frames import open_binary
from prpy.io.spreadsheet.cell_values import normal_form

_VERSION = 3
_FORMAT = {"format": "prpy label", "version": _VERSION}


def file_digest(path: Path) -> str:
    """The file's SHA-256 hash, which tells whether it has changed."""
    with open_binary(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


class Journal:
    """The state of a job. Objects are counted from 0, and the answer None is "don't know"."""

    def __init__(self, path: Path, source: Path, digest: str) -> None:
        self.path = path
        self.answers: dict[int, str | None] = {}  # in the order of answering
        self.settled: set[int] = set()  # answered before the present series of questions began
        self.settings: dict[str, Any] = {}
        self.sheets: dict[str, dict[int, str]] = {}  # each file of questions, as last seen
        self.sheet_digests: dict[str, str] = {}
        self.outputs: set[str] = set()  # the digests of the label files that were written
        self.digest = digest
        self.version = _VERSION  # which says how the input was read when the job began
        self._ends_mid_line = False
        if path.exists():
            self._read(source)

    @property
    def counts_every_row(self) -> bool:
        """Whether the summaries in a table are objects too."""
        return self.version == 1

    @property
    def reads_labels_as_typed(self) -> bool:
        """If not, the table's 1.0 is the class 1, which the answers then use."""
        return self.version >= 3

    @property
    def scales_by_default(self) -> bool:
        """If not, scaling would change the questions that are open."""
        return self.version >= 3

    def _read(self, source: Path) -> None:
        try:
            content = self.path.read_bytes()
        except OSError as error:
            raise PrpyError(cannot_read(self.path, error)) from None
        try:
            first, *lines, last = content.split(b"\n")
            start = json.loads(first)
            self.version = start.get("version")
            if start.get("format") != _FORMAT["format"] or self.version not in (1, 2, 3):
                raise ValueError
        except (ValueError, AttributeError):
            raise PrpyError(
                f"{self.path} is not a journal that this version can read. "
                "Choose another file with --journal."
            ) from None
        if start.get("input") != self.digest:
            raise PrpyError(
                f"{source} has changed since the answers in {self.path} were given, so they may "
                "belong to other objects. Restore it, or start afresh with --journal NEW_FILE."
            )
        self._ends_mid_line = bool(last)
        lines.append(last)
        for number, line in enumerate(lines):
            try:
                self._apply(json.loads(line))
            except (ValueError, TypeError, KeyError, AttributeError):
                # A crash can cut a line short; the next run puts an empty line after it.
                if line.strip() and any(lines[number + 1 : number + 2]):
                    raise PrpyError(
                        f"line {number + 2} of {self.path} is damaged. Correct or delete it."
                    ) from None

    def _apply(self, event: dict[str, Any]) -> None:
        match event:
            case {"object": int(row), "answer": str() | None as answer} if row >= 0:
                self.answers.pop(row, None)
                self.answers[row] = answer and normal_form(answer)
            case {"undo": int(row)}:
                self.answers.pop(row, None)
                self.settled.discard(row)
            case {"settle": True}:
                self.settled = set(self.answers)
            case {"sheet": str(name), "seen": dict(seen)}:
                self.sheets[name] = {int(row): answer for row, answer in seen.items()}
                self.sheet_digests[name] = event.get("digest", "")
            case {"output": str(digest)}:
                self.outputs.add(digest)
            case _:
                self.settings |= event["settings"]

    def record(self, *events: dict[str, Any]) -> None:
        """Put the events on disk, and then act on them."""
        if not self.path.exists():
            with atomic_write(self.path) as first:
                first.write(json.dumps(_FORMAT | {"input": self.digest}).encode() + b"\n")
        text = "\n\n" * self._ends_mid_line + "".join(json.dumps(event) + "\n" for event in events)
        try:
            with self.path.open("ab") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            cause = f"{error.strerror}. Put that right, and run the command again"
            if is_in_use(error, self.path, os.W_OK):
                cause = IN_USE
            raise PrpyError(
                f"cannot write to {self.path}: {cause}. Earlier answers are safe."
            ) from None
        self._ends_mid_line = False
        for event in events:
            self._apply(event)
