"""Find out how well the conditions in a table can be told apart.

Trains a classifier on a part of the rows, tests it on the others, prints the metrics and writes
a report. Name the file first, as in: prpy classify cells.csv --by treatment --groups dish
"""

import argparse
import contextlib
import os
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from prpy.core.errors import PrpyError
from prpy.io.atomic import atomic_write
from prpy.workbench import study as studies
from prpy.workbench.label.terminal import say, wrapped
from prpy.workbench.options import READING, add_table_options, quoted
from prpy.workbench.study import CLASSIFIERS, Condition, Drop, Keep, Result, Study, Style, Table

SUMMARY = "test how well a table's conditions can be told apart"
_FILES: dict[str, tuple[str, Callable[[Result, Style], bytes]]] = {
    "report": ("default: NAME.report.html", lambda *args: studies.report_html(*args).encode()),
    "predictions": ("of the test rows, as CSV", lambda result, _: studies.predictions_csv(result)),
    "metrics": ("as CSV", lambda result, _: studies.metrics_csv(result)),
    "model": ("for prpy.load", lambda result, _: studies.model_bytes(result)),
    "script": ("that gives the same numbers", lambda *args: studies.script_text(*args).encode()),
}
_SETTINGS = dict.fromkeys(one.name for kind in CLASSIFIERS.values() for one in kind.settings())


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _number_or_word(text: str) -> float | str:
    with contextlib.suppress(ValueError):
        return int(text) if text.isdecimal() else float(text)
    return text


def _add_settings(add: Callable[..., Any]) -> None:
    settings = [(key, one) for key, kind in CLASSIFIERS.items() for one in kind.settings()]
    for name in _SETTINGS:
        owners = {key: one for key, one in settings if one.name == name}
        text = "; ".join(
            f"{key}: {one.label} ({', '.join(one.words) + '; ' if one.words else ''}"
            f"default: {one.default})"
            for key, one in owners.items()
        )
        if any(isinstance(one.default, bool) for one in owners.values()):
            add(_flag(name), action=argparse.BooleanOptionalAction, help=text)
        else:
            add(_flag(name), type=_number_or_word, metavar="X", help=text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [--by COLUMN ...] [options]"
    parser.conflict_handler = "resolve"  # --groups does more here than in other commands
    add = parser.add_argument
    add("file", type=Path, help="a CSV, TSV or Excel file with an object in each row")
    add("--list", action="store_true", help="only show what the table offers")
    add_table_options(parser)

    add = parser.add_argument_group("columns and rows").add_argument
    names: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    add("--by", **names, help="the columns that form the classes (default: the last category)")
    add("--features", **names, help="columns or feature groups (default: all)")
    add("--without", **names, help="columns or feature groups to leave out")
    add("--categories", **names, help="columns whose numbers are categories, and no features")
    values: dict[str, Any] = {"nargs": "+", "action": "append", "default": []}
    add("--keep", **values, metavar=("COLUMN", "VALUE"), help="only the rows with these values")
    add("--drop", **values, metavar=("COLUMN", "VALUE"), help="only the rows without them")
    cut: dict[str, Any] = {"nargs": 2, "action": "append", "metavar": ("COLUMN", "CUT")}
    add("--above", **cut, default=[], help="only the rows above a number, or above 'mean'")
    add("--at-most", **cut, default=[], help="only the rows that are not above it")
    add("--classes", **names, help="tell these apart, or one from the rest (default: all)")
    add("--positive", metavar="CLASS", help="of two classes (default: 1, True, or else the first)")

    add = parser.add_argument_group("testing").add_argument
    add("--train-share", type=float, metavar="X", help="of the rows (default: 0.7)")
    add("--groups", metavar="COLUMN", help="keep each dish or patient on one side of every split")
    add("--repeats", type=int, metavar="N", help="also cross-validate, so many times")
    add("--folds", type=int, metavar="N", help="of that cross-validation (default: 5)")
    add("--shuffles", type=int, metavar="N", help="for permutation importance (default: 3)")
    add("--seed", type=int, metavar="N", help="default: 42")

    add = parser.add_argument_group("classes of unequal size").add_argument
    add("--sampling", choices=studies.SAMPLINGS, help="of the training rows")
    add("--balanced", action="store_true", help="weigh classes by the inverse of their size")
    add("--tune", choices=studies.TUNINGS, help="what to choose the thresholds for")

    add = parser.add_argument_group("classifier").add_argument
    add("--classifier", choices=CLASSIFIERS, default="forest", help="default: forest")
    _add_settings(add)

    add = parser.add_argument_group("output").add_argument
    for name, (text, _) in _FILES.items():
        add(_flag(name), type=Path, metavar="FILE", help=text)
    add("--figures", metavar="STEM", help="write STEM.roc.svg and the other figures")
    add("--axis-size", type=float, metavar="POINTS", help="font size (default: 11)")
    add("--legend-size", type=float, metavar="POINTS", help="font size (default: 10)")
    add("--top", type=int, metavar="N", help="features in the importance figure (default: 15)")


def _given(arguments: argparse.Namespace, names: Any) -> dict[str, Any]:
    return {name: value for name in names if (value := vars(arguments).get(name)) is not None}


def _filters(arguments: argparse.Namespace) -> list[studies.Filter]:
    filters: list[studies.Filter] = []
    for kind, given in ((Keep, arguments.keep), (Drop, arguments.drop)):
        for column, *values in given:
            if not values:
                raise PrpyError(
                    f"--{kind.__name__.lower()} needs a column and then values, with spaces "
                    f"between them, but got only {column!r}."
                )
            filters.append(kind(column, values))
    conditions: dict[Any, Any] = {">": arguments.above, "<=": arguments.at_most}
    for operator, given in conditions.items():
        for column, text in given:
            cut: Any = None if text == "mean" else _number_or_word(text)
            filters.append(Condition(column, operator, cut))
    return filters


def _study_config(arguments: argparse.Namespace) -> dict[str, Any]:
    kind, settings = CLASSIFIERS[arguments.classifier], _given(arguments, _SETTINGS)
    own = [one.name for one in kind.settings()]
    if foreign := [name for name in settings if name not in own]:
        raise PrpyError(
            f"--classifier {arguments.classifier} has no setting {_flag(foreign[0])}. "
            f"It has {', '.join(map(_flag, own))}."
        )
    if arguments.folds is not None and arguments.repeats is None:
        arguments.repeats = 1
    return _given(arguments, [one.name for one in fields(Study)]) | {
        "classifier": kind(**settings),
        "filters": _filters(arguments),
        "task": arguments.classes and studies.Task(arguments.classes),
    }


def _outputs(arguments: argparse.Namespace) -> dict[str, Path]:
    """The files to write, once it is clear that each can be, and that none is the table."""
    source: Path = arguments.file
    files = {"report": source.parent / f"{source.stem}.report.html"} | _given(arguments, _FILES)
    kinds = studies.FIGURES if arguments.figures else ()
    paths = [*files.values(), *(Path(f"{arguments.figures}.{kind}.svg") for kind in kinds)]
    seen = set()
    for path in paths:
        real = os.path.normcase(os.path.realpath(os.path.expanduser(path)))
        if os.path.exists(real) and os.path.samefile(real, os.path.expanduser(source)):
            raise PrpyError(f"{path} is the table itself. Choose another name for the output.")
        if real in seen:
            raise PrpyError(f"{path} is named for two outputs. Give each its own file.")
        if os.path.isdir(real) or not os.access(os.path.dirname(real), os.W_OK):
            raise PrpyError(
                f"cannot write {path}: it is a folder, or its folder is missing or read-only. "
                "Choose another place, as in --report FILE."
            )
        seen.add(real)
    return files


def _list_table(table: Table, filters: list[studies.Filter]) -> None:
    say(f"{table.name}: {len(table.frame)} rows" + f", named by {table.ident}" * bool(table.ident))
    for group, names in table.feature_groups.items():
        say(f"Feature group {group!r}:\n{wrapped(list(map(repr, names)))}")
    for name in table.categories:
        counts = studies.filter_choices(table, name, filters)
        hint = ", which looks like a grouping" * (name in table.groupings)
        say(f"Category {name!r}{hint}:\n{wrapped([f'{v!r} ({n})' for v, n in counts.items()])}")
    for note in table.notes:
        say(f"Note: {note}")


def run(arguments: argparse.Namespace) -> None:
    config = _study_config(arguments)
    style = Style(**_given(arguments, [one.name for one in fields(Style)]))
    Study(**config)  # wrong choices are refused before a long file is read
    named = [*(arguments.categories or ()), *(arguments.by or ()), arguments.groups]
    table = studies.open_table(
        arguments.file,
        categories=list(dict.fromkeys(filter(None, named))),
        **_given(arguments, [*READING, "ident"]),
    )
    if arguments.list:
        return _list_table(table, config["filters"])
    files = _outputs(arguments)
    config.setdefault("by", studies.default_class_column(table, config["filters"]) or ())
    result = studies.run_study(table, Study(**config))
    try:  # the files come first, so that a closed pipe cannot cost them
        written = [*map(str, files.values())]
        for name, path in files.items():
            with atomic_write(path) as file:
                file.write(_FILES[name][1](result, style))
        if arguments.figures:
            written += studies.save_figures(result, arguments.figures, style)
    finally:
        say(studies.summary_text(result))
    if result.groupings:
        say(f"To split by groups, pass --groups {quoted(result.groupings[0])}")
    return say("\nWrote " + ", ".join(written))
