"""A result as files: data, figures, the model, and the script that reproduces it."""

import tempfile
from dataclasses import fields
from pathlib import Path

import prpy
from prpy.io.store.save_load import save
from prpy.io.writing import csv_bytes
from prpy.workbench.study.plots import DEFAULT_STYLE
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.prediction import names_csv
from prpy.workbench.study.result import Result


def predictions_csv(result: Result) -> bytes:
    """``result.predictions``, in which names stay text for a spreadsheet."""
    return names_csv(result.predictions)


def metrics_csv(result: Result) -> bytes:
    """``result.metrics``, with an empty cell for what is undefined."""
    return names_csv(result.metrics)


def importances_csv(result: Result) -> bytes:
    """``result.importances``."""
    return csv_bytes(result.importances.rename(columns={"std": "permutation_std"}).reset_index())


def groups_csv(result: Result) -> bytes:
    """``result.by_group``. A study without groups has only a header."""
    return b"group\r\n" if result.by_group is None else names_csv(result.by_group)


def model_bytes(result: Result) -> bytes:
    """The trained classifier, as a file for ``load_model`` or ``prpy.load``."""
    with tempfile.TemporaryDirectory() as folder:
        save(path := Path(folder, "model.prpy"), result.model)
        return path.read_bytes()


def _argument(name: str, value: object) -> str:
    line = f"    {name}={value!r},"
    if len(line) <= 100 or not isinstance(value, tuple):
        return line
    return "\n".join([f"    {name}=(", *(f"        {one!r}," for one in value), "    ),"])


def script_text(result: Result, style: Style = DEFAULT_STYLE) -> str:
    """A script that reads the table, prints the same numbers and saves the figures."""
    table, study = result.table, result.study
    if table.path is None:
        reader, source = "example_table", repr(table.name)
    else:
        options = (f"{name}={value!r}" for name, value in table.options.items())
        reader, source = "open_table", ", ".join([repr(table.path), *options])
    arguments = [
        _argument(field.name, "none" if field.name == "groups" and not value else value)
        for field in fields(study)
        if (value := getattr(study, field.name)) != field.default
        or field.name in ("classifier", "seed")
    ]
    records = [
        study,
        study.classifier,
        style,
        *study.filters,
        *filter(None, [study.task, study.test]),
    ]
    names = {type(one).__name__ for one in records}
    names |= {reader, "run_study", "save_figures", "summary_text"}
    lines = [
        f'"""A classification study, as it was run with prpy {prpy.__version__}."""',
        "",
        "from prpy.workbench.study import (",
        *(f"    {name}," for name in sorted(names)),
        ")",
        "",
        f"table = {reader}({source})",
        "study = Study(",
        *arguments,
        ")",
        "result = run_study(table, study)",
        "print(summary_text(result))",
        f"save_figures(result, 'study', {style!r})",
    ]
    return "\n".join(lines) + "\n"
