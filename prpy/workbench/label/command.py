"""Label all objects in a file by answering questions about a few.

Run the same command again to go on where you stopped, or with a larger --budget.
"""

import argparse
import contextlib
import functools
import hashlib
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, counted
from prpy.io.atomic import atomic_write
from prpy.io.spreadsheet.layout import normalize_name
from prpy.io.writing import csv_bytes
from prpy.workbench.label.job import Confidences, Job, Pause
from prpy.workbench.label.journal import Journal, file_digest
from prpy.workbench.label.objects import Objects, read_objects
from prpy.workbench.label.scaling import standard_deviations, unit_free_scales
from prpy.workbench.label.sheets import Sheets
from prpy.workbench.label.terminal import Terminal, announce_spellings, say, wrapped
from prpy.workbench.options import READING, add_table_options, file_path, quoted, whole

SUMMARY = "label a table or a .npy file from a few answers"
_BUDGET = 50
_ROUNDS, _ROUNDS_IN_FILES = 12, 3
_REMEMBERED = ("label", "budget", "rounds", "seed", "scale", "image", "ident", "groups", *READING)
_FIXED = ("label", "sheet", "header")  # with others, the answers would mean something else


def _image_size(text: str) -> list[int]:
    if not re.fullmatch(r"[0-9]+(x[0-9]+){1,2}", text.lower()):
        raise argparse.ArgumentTypeError("must be like 28x28, or 32x32x3 for colour")
    return [int(side) for side in text.lower().split("x")]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=file_path, help="a CSV, TSV, Excel or .npy file with an object in each row")
    add("--label", metavar="COLUMN", help="known labels (default: a column called label or class)")
    add("--budget", type=whole(0), metavar="N", help=f"questions in all (default: {_BUDGET})")
    rounds = f"rounds of questions (default: {_ROUNDS}, or {_ROUNDS_IN_FILES} with --questions)"
    add("--rounds", type=whole(1), metavar="N", help=rounds)
    add("--seed", type=whole(0), metavar="N", help="for the choice of questions (default: 0)")
    scale = "give all features equal variance (default: equal ranges, unless they share a unit)"
    add("--scale", action=argparse.BooleanOptionalAction, help=scale)
    add("--image", type=_image_size, metavar="HxW", help="the features are pixels, row by row")
    add("--undo", action="store_true", help="first take back the last answer, and ask again")
    add_file = functools.partial(add, type=file_path, metavar="FILE")
    add_file("--output", help="the labels (default: NAME.labels.csv)")
    add_file("--journal", help="the answers (default: FILE.answers.jsonl)")
    add_file("--questions", help="ask in this CSV file, not at the terminal")
    renamed = "questions that were filled in and saved under another name"
    add_file("--answers", action="append", help=renamed)
    add("--answers-encoding", default="utf-8", metavar="NAME", help="of filled-in questions")
    add_table_options(parser)


def _settings(arguments: argparse.Namespace, journal: Journal) -> dict[str, Any]:
    """The options that were given, over those of earlier runs."""
    given = {name: value for name in _REMEMBERED if (value := vars(arguments)[name]) is not None}
    for name in _FIXED if journal.answers or journal.sheets else ():
        old = journal.settings.get(name)
        if name not in given or (name == "label" and old is None):
            continue
        if normalize_name(str(given[name])) != normalize_name(str(old)):
            raise PrpyError(
                f"the answers in {journal.path} were given "
                f"{f'without --{name}' if old is None else f'with --{name} {quoted(str(old))}'}. "
                "Keep to that, or start afresh with --journal NEW_FILE."
            )
    rounds = _ROUNDS_IN_FILES if arguments.questions else _ROUNDS
    return {"budget": _BUDGET, "rounds": rounds, "seed": 0} | journal.settings | given


def _check_output(path: Path, journal: Journal) -> None:
    """Only labels that this job wrote, and that nobody edited, may be replaced."""
    if os.path.lexists(path) and not (path.is_file() and file_digest(path) in journal.outputs):
        raise PrpyError(
            f"{path} exists, and is not as this job wrote it. Move it, or choose another file "
            "with --output."
        )


def _check_paths(output: Path, journal: Path, questions: Path | None) -> None:
    paths = [output, journal, *([questions] if questions else [])]
    if len({os.path.normcase(os.path.realpath(path)) for path in paths}) < len(paths):
        raise PrpyError("--output, --journal and --questions must be different files.")
    for path in paths:
        if not os.access(path.parent, os.W_OK):
            raise PrpyError(
                f"cannot write {path}: its folder is missing or read-only. Choose other places "
                "with --output and --journal."
            )
        if path != journal and path.suffix.lower() in (".xlsx", ".xls", ".npy"):
            raise PrpyError(f"{path} would hold CSV. Give a name that ends in .csv.")


def _features(objects: Objects, *, scale: bool | None) -> np.ndarray:
    x, floats = objects.x, np.result_type(objects.x, np.float32)
    if np.isnan(x.min(initial=0)):
        missing = np.isnan(x)
        say(f"Missing values ({missing.sum()}) are taken to be the mean of their feature.")
        means = x.sum(axis=0, dtype=float, where=~missing) / np.maximum((~missing).sum(axis=0), 1)
        x = np.where(missing, means.astype(floats), x)
    if scale is not None:
        return x / standard_deviations(x).astype(floats) if scale else x
    if objects.images is not None:
        return x
    if (scales := unit_free_scales(x)) is None:
        say("The features seem to share a unit, and are not scaled. If they do not, pass --scale.")
        return x
    say("Each feature is scaled by its range. If they share a unit, you may pass --no-scale.")
    return x / scales.astype(floats)


def _write(path: Path, objects: Objects, journal: Journal, result: Confidences) -> None:
    import pandas as pd

    source = np.where(objects.labels != "", "given", "predicted")
    source[[row for row, answer in journal.answers.items() if answer]] = "answered"
    labels = result.classes[result.values.argmax(axis=1)]
    values = result.values.round(6)
    results = {"label": labels, "confidence": values.max(axis=1), "source": source}
    results |= {f"p({name})": column for name, column in zip(result.classes, values.T, strict=True)}
    keys = {objects.index_name: objects.table.index.to_numpy()}
    if (ident := objects.ident) is not None:
        name = f"{ident} (table)" if ident in keys | results else ident
        keys[name] = objects.table[ident].to_numpy()
    content = csv_bytes(pd.DataFrame(keys | results), text=[*keys, "label"])
    _check_output(path, journal)
    journal.record({"output": hashlib.sha256(content).hexdigest()})
    with atomic_write(path) as file:
        file.write(content)
    answers = counted(len(journal.answers), "answer")
    say(f"\nWrote {counted(len(labels), 'label')} to {path}, from {answers}.")
    say(wrapped([f"{name}: {count}" for name, count in sorted(Counter(labels.tolist()).items())]))


def run(arguments: argparse.Namespace) -> None:
    path: Path = arguments.file
    digest = file_digest(path)
    output = arguments.output or path.with_name(f"{path.stem}.labels.csv")
    journal_path = arguments.journal or path.with_name(f"{path.name}.answers.jsonl")
    journal = Journal(journal_path, path, digest)
    _check_paths(output, journal.path, arguments.questions)
    _check_output(output, journal)
    settings = _settings(arguments, journal)
    objects = read_objects(path, settings, journal)
    if objects.label:
        settings["label"] = objects.label
    if settings != journal.settings:
        journal.record({"settings": settings})
    given = f", {np.count_nonzero(objects.labels != '')} with a label in {objects.label!r}"
    say(
        f"{path}: {counted(len(objects.x), 'object')} with "
        f"{counted(objects.x.shape[1], 'feature')}{given if objects.label else ''}.\n"
        f"Answers are kept in {journal.path} ({len(journal.answers)} so far)."
    )
    announce_spellings(objects.spellings)
    default_scale = None if journal.scales_by_default else False
    x = _features(objects, scale=settings.get("scale", default_scale))
    job = Job(x, objects.labels, journal, settings["budget"], settings["rounds"], settings["seed"])
    terminal, sheets = Terminal(objects, job), Sheets(objects, journal, arguments.answers_encoding)
    sheets.collect(arguments.answers or [])
    questions = arguments.questions
    try:
        if arguments.undo:
            terminal.ask(terminal.take_back())
        ask = functools.partial(sheets.ask, questions) if questions else terminal.ask
        result = job.interview(ask)
        advice = "For more questions, raise --budget. To correct the last answer, pass --undo."
        if np.all(objects.labels != ""):
            advice = "Every object has a label already. Empty the cells of those to ask about."
    except Pause:
        result, advice = job.so_far(), "" if questions else "Run the same command to go on."
    except KeyboardInterrupt:
        with contextlib.suppress(OSError):
            say("\nAll answers are saved. Run the same command to go on.")
        raise
    if result:
        _write(output, objects, journal, result)
    elif advice:
        say("No class is known yet, so there are no labels to write.")
    if advice:
        say(advice)
