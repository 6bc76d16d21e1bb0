"""prpy convert: write Python for MATLAB code. It runs nothing, and replaces no file."""

import argparse

from prpy import matlab
from prpy.workbench.options import add_path_option, file_path

SUMMARY = "convert MATLAB files to Python"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=file_path, help="a .m file, or a folder")
    parser.add_argument(
        "--output", type=file_path, required=True, metavar="FOLDER", help="for the Python files"
    )
    add_path_option(parser)


def run(arguments: argparse.Namespace) -> None:
    print(matlab.convert(arguments.source, arguments.output, arguments.path))
