"""Find out how well the conditions in a table can be told apart.

Trains a classifier on a part of the rows, tests it on the others, prints the metrics and writes
a report. Name the file first, as in: prpy classify cells.csv --by treatment
"""

import argparse
import contextlib
import itertools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from prpy.core.errors import PrpyError
from prpy.io.atomic import atomic_write
from prpy.workbench import study as studies
from prpy.workbench.label.terminal import say, wrapped
from prpy.workbench.options import READING, add_table_options, file_path, quoted, with_flags
from prpy.workbench.outputs import check_outputs, is_stored
from prpy.workbench.study import CLASSIFIERS, Condition, Drop, Keep, Result, Study, Style, Table

SUMMARY = "test how well a table's conditions can be told apart"
_FILES: dict[str, tuple[str, Callable[[Result, Style], bytes]]] = {
    "report": ("default: NAME.report.html", lambda *args: studies.report_html(*args).encode()),
    "predictions": ("of the test rows, as CSV", lambda result, _: studies.predictions_csv(result)),
    "metrics": ("as CSV", lambda result, _: studies.metrics_csv(result)),
    "importances": ("as CSV", lambda result, _: studies.importances_csv(result)),
    "group_metrics": ("of each group, as CSV", lambda result, _: studies.groups_csv(result)),
    "model": ("to write, for prpy predict", lambda result, _: studies.model_bytes(result)),
    "script": ("that gives the same numbers", lambda *args: studies.script_text(*args).encode()),
}
_ALL = "all"  # the forest, compared with the others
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
    add = parser.add_argument
    add("file", type=file_path, help="a CSV, TSV or Excel file with an object in each row")
    add("--list", action="store_true", help="only show what the table offers")
    add_table_options(parser, groups=False)

    add = parser.add_argument_group("columns and rows").add_argument
    names: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    add("--by", **names, help="the columns that form the classes (default: a guess)")
    add("--features", **names, help="columns or feature groups (default: the measurements)")
    add("--include", **names, help="more features, such as text or what a guess left out")
    add("--without", **names, help="columns or feature groups to leave out")
    add("--categories", **names, help="columns whose numbers are categories, and no features")
    add("--spellings", choices=("merge", "keep"), help="of a class, such as Ctl and ctl")
    values: dict[str, Any] = {"nargs": "+", "action": "append", "default": []}
    add("--keep", **values, metavar=("COLUMN", "VALUE"), help="only the rows with these values")
    add("--drop", **values, metavar=("COLUMN", "VALUE"), help="only the rows without them")
    cut: dict[str, Any] = {"nargs": 2, "action": "append", "metavar": ("COLUMN", "CUT")}
    add("--above", **cut, default=[], help="only the rows above a number, or above 'mean'")
    add("--at-most", **cut, default=[], help="only the rows that are not above it")
    add("--classes", **names, help="tell these apart, or one from the rest (default: all)")
    add("--positive", metavar="CLASS", help="of two classes (default: the one beside a control)")

    add = parser.add_argument_group("testing").add_argument
    add("--groups", **names, help="columns such as dish, never split; or none (default: a guess)")
    add("--train-share", type=float, metavar="X", help="default: 0.7, or few groups each in turn")
    add("--test", nargs="+", metavar=("FILE|COLUMN", "VALUE"), help="a file, or rows, to test on")
    add("--results-by", **names, help="results for each value of these (default: the groups)")
    add("--permutations", type=int, metavar="N", help="a permutation test, such as with 99")
    add("--repeats", type=int, metavar="N", help="also cross-validate, so many times")
    add("--folds", type=int, metavar="N", help="of that cross-validation (default: 5)")
    add("--shuffles", type=int, metavar="N", help="for permutation importance (default: 3)")
    add("--seed", type=int, metavar="N", help="default: 42")

    add = parser.add_argument_group("classes of unequal size").add_argument
    add("--sampling", choices=studies.SAMPLINGS, help="of the training rows")
    add("--balanced", action="store_true", help="weigh classes by the inverse of their size")
    add("--tune", choices=studies.TUNINGS, help="what to choose the thresholds for")

    add = parser.add_argument_group("classifier").add_argument
    add("--classifier", choices=[*CLASSIFIERS, _ALL], default="forest", help="default: forest")
    add("--all-classifiers", action="store_true", help="compare it with the other six")
    _add_settings(add)

    add = parser.add_argument_group("output").add_argument
    for name, (text, _) in _FILES.items():
        add(_flag(name), type=file_path, metavar="FILE", help=text)
    add("--refit", action="store_true", help="train the model again on all rows")
    add("--overwrite", action="store_true", help="replace a model that exists")
    add("--figures", metavar="STEM", help="write STEM.roc.svg and the other figures")
    add("--formats", nargs="+", choices=studies.FORMATS, default=["svg"], help="default: svg")
    for side in ("width", "height"):
        add(_flag(side), type=float, metavar="MM", help="of each figure (default: what it needs)")
    add("--dpi", type=int, metavar="N", help=f"of PNG files (default: {Style().dpi})")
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


def _classifier(arguments: argparse.Namespace) -> studies.Classifier:
    kind = studies.Forest if arguments.classifier == _ALL else CLASSIFIERS[arguments.classifier]
    settings, own = _given(arguments, _SETTINGS), [one.name for one in kind.settings()]
    if foreign := [name for name in settings if name not in own]:
        raise PrpyError(
            f"--classifier {arguments.classifier} has no setting {_flag(foreign[0])}. "
            f"It has {', '.join(map(_flag, own)) or 'none'}."
            + " To compare another with all, name it and add --all-classifiers."
            * (arguments.classifier == _ALL)
        )
    return kind(**settings)


def _test_set(words: list[str] | None) -> tuple[Path | None, Keep | None]:
    """A file, or else the rows with these values in a column."""
    if not words:
        return None, None
    if len(words) > 1:
        return None, Keep(words[0], words[1:])
    if not (path := file_path(words[0])).exists():
        raise PrpyError(
            f"--test found no file {words[0]!r}. Give it a file, or a column and then values with "
            "spaces between them, as in --test cell_line Panc1."
        )
    return path, None


def _study(arguments: argparse.Namespace, test: Keep | None) -> Study:
    if arguments.folds is not None and arguments.repeats is None:
        arguments.repeats = 1
    groups = arguments.groups
    own = {
        "classifier": _classifier(arguments),
        "all_classifiers": arguments.all_classifiers or arguments.classifier == _ALL,
        "filters": _filters(arguments),
        "task": arguments.classes and studies.Task(arguments.classes),
        "groups": groups[0] if groups and len(groups) == 1 else groups,  # 'none' is no list
        "test": test,
    }
    return Study(**_given(arguments, [one.name for one in fields(Study)]) | own)


def _outputs(arguments: argparse.Namespace, test_file: Path | None) -> dict[str, Path]:
    """The files to write, once it is clear that each can be, and that nothing is lost."""
    source, model = arguments.file, arguments.model
    files = {"report": source.parent / f"{source.stem}.report.html"} | _given(arguments, _FILES)
    kinds = itertools.product(studies.FIGURES, set(arguments.formats)) if arguments.figures else ()
    paths = [*files.values(), *(file_path(".".join([arguments.figures, *one])) for one in kinds)]
    inputs = {source: "the table"} | ({test_file: "the test table"} if test_file else {})
    check_outputs(paths, inputs, model)
    if model and model.is_file() and not arguments.overwrite:
        apply = f" To apply it, run: prpy predict {quoted(str(model))} {quoted(str(source))}"
        raise PrpyError(
            f"{model} exists, and --model would replace it with a new model."
            f"{apply * is_stored(model)}\nTo replace it, add --overwrite."
        )
    return files


def _list_table(table: Table, filters: Sequence[studies.Filter]) -> None:
    say(f"{table.name}: {len(table.frame)} rows" + f", named by {table.ident}" * bool(table.ident))
    for group, names in table.feature_groups.items():
        say(f"Feature group {group!r}:\n{wrapped(list(map(repr, names)))}")
    for name in table.categories:
        counts = studies.filter_choices(table, name, filters)
        hint = ", which looks like a grouping" * (name in table.groupings)
        say(f"Category {name!r}{hint}:\n{wrapped([f'{v!r} ({n})' for v, n in counts.items()])}")
    for note in table.notes:
        say(f"Note: {note}")


def _write(result: Result, files: dict[str, Path], arguments: argparse.Namespace) -> list[str]:
    """The files and the figures. Gives the lines to print on them."""
    written, style = [*map(str, files.values())], _style(arguments)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", studies.FigureWarning)
        for name, path in files.items():
            content = _FILES[name][1](result, style)
            with atomic_write(path) as file:
                file.write(content)
        if arguments.figures:
            written += studies.save_figures(result, arguments.figures, style, arguments.formats)
    notes = [with_flags(str(w.message)) for w in caught if w.category is studies.FigureWarning]
    notes += [result.model_description] * ("model" in files)
    return [*(f"Note: {note}" for note in dict.fromkeys(notes)), f"Wrote {', '.join(written)}"]


def _style(arguments: argparse.Namespace) -> Style:
    return Style(**_given(arguments, [one.name for one in fields(Style)]))


def run(arguments: argparse.Namespace) -> None:
    if is_stored(arguments.file):
        raise PrpyError(
            f"{arguments.file} is no table. To apply a saved model, run: prpy predict "
            f"{quoted(str(arguments.file))} FILE"
        )
    test_file, test_rows = _test_set(arguments.test)
    study = _study(arguments, test_rows)
    _style(arguments)  # wrong choices are refused before a long file is read
    files = {} if arguments.list or not arguments.file.exists() else _outputs(arguments, test_file)
    named = [*(arguments.categories or ()), *study.by]
    table = studies.open_table(
        arguments.file,
        categories=list(dict.fromkeys(named)),
        test=test_file,
        **_given(arguments, [*READING, "ident", "spellings"]),
    )
    if arguments.list:
        return _list_table(table, study.filters)
    result = studies.run_study(table, study)
    try:  # the files come first, so that a closed pipe cannot cost them
        lines = _write(result, files, arguments)
    finally:
        say(studies.summary_text(result))
    return say("\n".join(["", *lines]))
