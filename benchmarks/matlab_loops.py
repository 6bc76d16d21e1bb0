"""Scalar loops and growing arrays in MATLAB code, under prpy and under Octave.

Each loop runs with values whose types the translator knows, and as a function of unknown arguments,
where helpers do all the work. Times are of the processor, and without start-up and conversion.
"""

import subprocess
import tempfile
from pathlib import Path

from timing import header, print_setup, row

import prpy.matlab

START = "x = ones(1, n); m = ones(n, 2); c = cell(1, n); s.a = x; c{1} = x; t = 0; e = [];"
LOOPS = {
    "`t = t + x(i) * 2`": "t = t + x(i) * 2;",
    "`x(i) = x(i) + i`": "x(i) = x(i) + i;",
    "`m(i,2) = m(i,1) / 3`": "m(i, 2) = m(i, 1) / 3;",
    "`if x(i) > t && ...`": "if x(i) > t && m(i, 1) ~= 0, t = t - 1; end",
    "`t = t + abs(x(i))^2`": "t = t + abs(x(i))^2;",
    "`m(i,:) = m(i,:) * 2`": "m(i, :) = m(i, :) * 2;",
    "`s.a(i) = s.a(i) + 1`": "s.a(i) = s.a(i) + 1;",
    "`c{1}(i) = c{1}(i) + 1`": "c{1}(i) = c{1}(i) + 1;",
    "`c{i} = i`": "c{i} = i;",
    "`e(end+1) = i`": "e(end + 1) = i;",
    "`e(i,:) = [i t]`": "e(i, :) = [i t];",
    "`e{end+1} = i`": "e{end + 1} = i;",
    "`e(end+1).f = i`": "e(end + 1).f = i;",
    "`e = [e i]`": "e = [e i];",
    "`e = [e; i t]`": "e = [e; i t];",
    "`e = [e {i}]`": "e = [e {i}];",
}
TIMED = "start = cputime; for i = 1:n\n{}\nend, seconds = cputime - start;"
ROUNDS = 20_000


def write(folder: Path, body: str, rounds: int) -> Path:
    """A script that leaves the best times of the loop in `known` and `unknown`."""
    loop = TIMED.format(body)
    (folder / "with_known.m").write_text(
        f"function seconds = with_known\nn = {rounds}; {START}\n{loop}\n"
    )
    (folder / "with_unknown.m").write_text(
        f"function seconds = with_unknown(n, x, m, c, s, t, e)\n{loop}\n"
    )
    (folder / "loop.m").write_text(
        f"n = {rounds}; {START} known = Inf; unknown = Inf;\n"
        "for k = 1:3\n"
        "  known = min(known, with_known);\n"
        "  unknown = min(unknown, feval(@with_unknown, n, x, m, c, s, t, e));\n"
        "end\n"
    )
    return folder / "loop.m"


def in_prpy(body: str, rounds: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        final = prpy.matlab.run(write(Path(folder), body, rounds))
    return final["known"] / rounds, final["unknown"] / rounds


def in_octave(body: str, rounds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), body, rounds)
        command = ["octave-cli", "-q", "--eval", "loop; disp(min(known, unknown))"]
        return float(subprocess.check_output(command, cwd=folder)) / rounds


def main() -> None:
    print_setup()
    print(f"Microseconds a round, for {ROUNDS:,} rounds, and for five times as many.\n")
    header("Loop", "Octave", "Known types", "Unknown types", "Unknown, 5 x")
    for title, body in LOOPS.items():
        times = in_octave(body, ROUNDS), *in_prpy(body, ROUNDS), in_prpy(body, 5 * ROUNDS)[1]
        row(title, *(f"{1e6 * time:.2f}" for time in times))


if __name__ == "__main__":
    main()
