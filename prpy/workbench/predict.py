"""Classify every row of a table with a saved model.

Columns are found by their names, and others are ignored. The output has each row's identifier, its
predicted class and the probabilities, as in: prpy predict model.prpy new.csv --output out.csv
"""

import argparse

from prpy.core.errors import PrpyError, counted
from prpy.io.atomic import atomic_write
from prpy.workbench import study as studies
from prpy.workbench.label.terminal import say, wrapped
from prpy.workbench.options import READING, add_table_options, file_path
from prpy.workbench.outputs import check_outputs, is_stored

SUMMARY = "classify the rows of a table with a saved model"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=file_path, help="a file from prpy classify --model, or from the page")
    add("file", type=file_path, help="a CSV, TSV or Excel file with an object in each row")
    add("--output", type=file_path, metavar="FILE", help="as CSV (default: NAME.predicted.csv)")
    add_table_options(parser, groups=False)


def run(arguments: argparse.Namespace) -> None:
    model, source = arguments.model, arguments.file
    if is_stored(source) and not is_stored(model):
        raise PrpyError("the model comes first, and then the table. Swap the two files.")
    output = arguments.output or source.parent / f"{source.stem}.predicted.csv"
    check_outputs([output], {source: "the table", model: "the model"})
    options = {name: vars(arguments)[name] for name in (*READING, "ident")}
    prediction = studies.predict(studies.load_model(model), source, **options)
    with atomic_write(output) as file:
        file.write(studies.prediction_csv(prediction))
    counts = prediction.frame["predicted"].value_counts()
    say(f"{source.name}: classified {counted(counts.sum(), 'row')}")
    say(wrapped([f"{name!r} ({count})" for name, count in counts.items()]))
    for note in prediction.notes:
        say(f"Note: {note}")
    say(f"Wrote {output}")
