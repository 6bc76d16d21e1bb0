"""The command line. A command is a module with SUMMARY, configure(parser) and run(arguments)."""

import argparse
import os
import sys
from collections.abc import Sequence

import prpy
from prpy.workbench import classify, convert, demo, predict, run
from prpy.workbench.app import command as app
from prpy.workbench.label import command as label
from prpy.workbench.options import with_flags

_COMMANDS = {
    "run": run,
    "convert": convert,
    "app": app,
    "classify": classify,
    "demo": demo,
    "label": label,
    "predict": predict,
}


def main(argv: Sequence[str] | None = None) -> None:
    """Run one of prpy's commands."""
    parser = argparse.ArgumentParser(prog="prpy", description="PRTools and ClusterTools in Python.")
    parser.add_argument("--version", action="version", version=f"prpy {prpy.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in _COMMANDS.items():
        command.configure(
            commands.add_parser(name, help=command.SUMMARY, description=command.__doc__)
        )
    arguments = parser.parse_args(argv)
    try:
        _COMMANDS[arguments.command].run(arguments)
    except prpy.PrpyError as error:
        sys.exit(f"prpy {arguments.command}: {with_flags(error.args[0])}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
