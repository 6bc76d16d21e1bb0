"""prpy run: run a MATLAB script, unchanged. It is trusted as a Python script is."""

import argparse
import io
import sys

from prpy import matlab
from prpy.core.errors import PrpyError
from prpy.workbench.options import add_path_option, file_path

SUMMARY = "run a MATLAB script"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s script [--path FOLDER ...] [--figures FOLDER]"  # --path takes the rest
    parser.add_argument("script", type=file_path, help="a .m file")
    add_path_option(parser)
    parser.add_argument(
        "--figures", type=file_path, metavar="FOLDER", help="save the figures, and show none"
    )


def run(arguments: argparse.Namespace) -> None:
    from prpy.matlab.builtins.graphics.figures import show_open_figures

    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a script's characters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        matlab.run(arguments.script, arguments.path, figures=arguments.figures)
    except PrpyError as error:  # a script's own messages are not about prpy's options
        sys.stdout.flush()
        sys.exit(f"prpy run: {error}")
    if arguments.figures is None and not show_open_figures():
        print("prpy: no window can open here. Save the figures with --figures.", file=sys.stderr)
