"""Questions in CSV files, for filling in with a spreadsheet. A round gets a file of its own."""

import hashlib
import itertools
import os
from pathlib import Path

from prpy.core.errors import PrpyError, counted
from prpy.io.frames import read_frame
from prpy.io.spreadsheet.layout import normalize_name
from prpy.io.writing import write_csv
from prpy.workbench.label.class_names import Ambiguous, classes_of_answers
from prpy.workbench.label.job import Pause
from prpy.workbench.label.journal import Journal, file_digest
from prpy.workbench.label.objects import Objects, cell_text
from prpy.workbench.label.retyping import may_become
from prpy.workbench.label.terminal import UNKNOWN, announce_class, announce_spellings, say


class Sheets:
    """Writes the files of questions, and reads them back."""

    def __init__(self, objects: Objects, journal: Journal, encoding: str) -> None:
        self._objects, self._journal, self._encoding = objects, journal, encoding

    def _key(self, row: int) -> str:
        """A code that no spreadsheet retypes, and that fits this input only."""
        return f"q{row}_" + hashlib.sha256(f"{self._journal.digest}{row}".encode()).hexdigest()[:6]

    def _path(self, name: str) -> Path:
        return Path(os.path.normpath(self._journal.path.parent / name))

    def _name(self, path: Path) -> str:
        """Relative to the journal, so that the folder can be moved."""
        try:
            name = os.path.relpath(path, self._journal.path.parent)
        except ValueError:  # on another drive of Windows
            name = os.path.abspath(path)
        return Path(name).as_posix()

    def ask(self, first: Path, rows: list[int]) -> None:
        """Have a file with these questions, under the name ``first`` or a numbered one."""
        import pandas as pd

        for name, seen in self._journal.sheets.items():
            if seen.keys() >= set(rows) and (path := self._path(name)).exists():
                say(
                    f"{path} has {counted(len(rows), 'question')} left. Fill in each answer, with "
                    f"{UNKNOWN} if you don't know. If you saved it elsewhere, pass --answers FILE."
                )
                raise Pause
        numbered = (first.with_stem(f"{first.stem}-{n}") for n in itertools.count(2))
        path = next(p for p in itertools.chain([first], numbered) if not os.path.lexists(p))
        columns = {"question": [self._key(row) for row in rows], "answer": None}
        columns[self._objects.index_name] = self._objects.table.index[rows].tolist()
        if self._objects.images is not None:
            columns["picture"] = [self._objects.picture(row) for row in rows]
        cells = self._objects.cells(rows).reset_index(drop=True)
        cells = cells.rename(
            columns=lambda n: f"{n} (table)" if normalize_name(n) in columns else n
        )
        event = {"sheet": self._name(path), "seen": dict.fromkeys(rows, "")}
        self._journal.record(event)  # first, so that no crash leaves a file that is not read back
        write_csv(path, pd.concat([pd.DataFrame(columns), cells], axis=1))
        self._journal.record(event | {"digest": file_digest(path)})
        say(
            f"Wrote {counted(len(rows), 'question')} to {path}. Fill in the column 'answer', with "
            f"{UNKNOWN} if you don't know. Then save it, and run this command again. Put a name "
            "that a spreadsheet would rewrite, such as 1.10, in square brackets."
        )
        raise Pause

    def collect(self, others: list[Path]) -> None:
        """Record what is new in the files that were written, and in ``others``."""
        written = [path for name in self._journal.sheets if (path := self._path(name)).exists()]
        for path in written + others:
            if (digest := file_digest(path)) == self._journal.sheet_digests.get(self._name(path)):
                continue
            try:
                self._read_answers(path, digest)
            except PrpyError as error:
                message = error.args[0].replace("encoding=", "--answers-encoding ")
                raise PrpyError(f"{path}: {message}") from None

    def _read_answers(self, path: Path, digest: str) -> None:
        names = ["question", "answer"]
        frame = read_frame(
            path, text=names, only_text=True, every_row=True, encoding=self._encoding
        )
        frame = frame.rename(columns=normalize_name)[names].map(cell_text)
        keys = {self._key(row): row for rows in self._journal.sheets.values() for row in rows}
        filled: dict[int, str] = {}
        for number, key, answer in frame.itertuples():
            if not key and not answer:
                continue
            if (row := keys.get(key.lower())) is None:
                raise PrpyError(
                    f"row {number}: {key!r} is no question about this input. Leave the column "
                    "'question' as it was written."
                )
            if answer and filled.get(row, answer) not in ("", answer):
                raise PrpyError(f"row {number} repeats a question with another answer. Keep one.")
            filled[row] = answer or filled.get(row, "")
        seen = self._journal.sheets.get(name := self._name(path), {})
        changed = {row: cell for row, cell in filled.items() if cell not in ("", seen.get(row))}
        # A corrected answer names no class any more, but one that may just be rewritten does.
        gone = {row for row, cell in changed.items() if not may_become(seen.get(row, ""), cell)}
        others = (answer for row, answer in self._journal.answers.items() if row not in gone)
        classes = set(filter(None, {*self._objects.labels, *others}))
        cells = [cell for cell in changed.values() if cell != UNKNOWN]
        try:
            meant = classes_of_answers(cells, classes, set(filled.values()))
        except Ambiguous as error:
            raise error.located(frame["answer"]) from None
        self._journal.record(
            *({"object": row, "answer": meant.get(cell)} for row, cell in changed.items()),
            {"sheet": name, "seen": filled, "digest": digest},
        )
        say(f"Read {counted(len(changed), 'new answer')} from {path}.")
        announce_spellings(meant)
        for answer in meant.values():
            announce_class(answer, classes, "correct it in the file")
            classes.add(answer)
