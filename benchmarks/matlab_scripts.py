"""Whole MATLAB scripts, under prpy and under Octave with PRTools.

Each side runs a script twice in one process, and the better time counts, so start-up is left out.
prpy's times include the translation. Octave has no screen here, so the plot functions are replaced
by empty ones. prpy runs both with those and with its own.
"""

import argparse
import contextlib
import io
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import matplotlib.pyplot as plt
from timing import header, print_setup, row

import prpy.matlab

PLOTS = """axis cla clf close colormap delfigs drawnow echo errorbar figure fontsize gca gcf grid
help hold image imagesc imshow legend linewidth plot plotc plote plotm plotroc plotsom
prplotsom scatter scatterd show showfigs subplot text title xlabel ylabel"""
START = """warning off; pkg load statistics image; addpath('{}');
prwaitbar off; prwarning(0); prtime(inf);"""


def write_empty_plots(folder: Path) -> None:
    for name in PLOTS.split():
        body = "varargout = repmat({[0 1 0 1]}, 1, nargout);"
        (folder / f"{name}.m").write_text(f"function varargout = {name}(varargin)\n{body}\n")


def in_octave(script: Path, path: list[Path]) -> float:
    # The clock is printed before and after, since a script may clear any variable.
    run = f"fprintf(2, '@%.6f\\n', time); source('{script.name}'); fprintf(2, '@%.6f\\n', time);"
    start = START.format(os.pathsep.join(map(str, path)))
    done = subprocess.run(
        ["octave-cli", "-q", "--eval", f"{start} {run} clear; {run}"],
        cwd=script.parent,
        capture_output=True,
        check=True,
        text=True,
    )
    clock = [float(line[1:]) for line in done.stderr.splitlines() if line.startswith("@")]
    return min(clock[1] - clock[0], clock[3] - clock[2])


def in_prpy(script: Path, path: list[Path]) -> float:
    times = []
    for _ in range(2):
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            start = time.perf_counter()
            prpy.matlab.run(script, path)
            times.append(time.perf_counter() - start)
        plt.close("all")
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="+", help="each as SCRIPT or SCRIPT,FOLDER_ON_ITS_PATH")
    parser.add_argument("--prtools", nargs="+", type=Path, required=True, help="for Octave's path")
    arguments = parser.parse_args()
    plt.switch_backend("agg")
    print_setup()
    header("Script", "Octave, s", "prpy, s", "Gain", "prpy with plots, s", "Gain")
    gains = []
    with tempfile.TemporaryDirectory() as folder:
        write_empty_plots(plots := Path(folder))
        for given in arguments.scripts:
            script, *path = (Path(one).resolve() for one in given.split(","))
            theirs = in_octave(script, [plots, *path, *arguments.prtools])
            bare, full = in_prpy(script, [plots, *path]), in_prpy(script, path)
            gains.append((theirs / bare, theirs / full))
            cells = [f"{bare:.3f}", f"{theirs / bare:.1f}", f"{full:.3f}", f"{theirs / full:.1f}"]
            row(f"`{script.stem}`", f"{theirs:.2f}", *cells)
    bare, full = (statistics.geometric_mean(column) for column in zip(*gains, strict=True))
    row("Geometric mean", "", "", f"{bare:.1f}", "", f"{full:.1f}")


if __name__ == "__main__":
    main()
