"""What stops a run, by file and line: the gaps that are known before it, and errors during it."""

import itertools
import os
import re
import traceback
from pathlib import Path
from typing import NamedTuple

from prpy.core.errors import PrpyError
from prpy.matlab.program.resolution import Unit, reached
from prpy.matlab.runtime.errors import SourceError
from prpy.matlab.runtime.linking import advice_for
from prpy.matlab.runtime.workspace import matlab_name

_MOST_CALLS = 10


class Obstacle(NamedTuple):
    file: Path
    line: int
    cause: str
    is_certain: bool
    advice: str = ""


def shown(file: str | Path, start: Path) -> str:
    """A file as short as it can be named from the folder where the user is."""
    return os.fspath(Path(file).relative_to(start) if Path(file).is_relative_to(start) else file)


def missing_name(cause: str) -> str | None:
    named = re.match(r"the function (\w+) ", cause)
    return named[1] if named else None


def own_obstacles(unit: Unit) -> list[Obstacle]:
    """What is in the way in one file."""
    file, gaps = unit.source.file, unit.translation().gaps
    if fault := unit.source.fault:
        return [Obstacle(file, fault.line, fault.message.removesuffix("."), True)]
    found = []
    for gap in gaps:
        name = missing_name(gap.cause)
        advice = advice_for(name, [*unit.order], unit.program.finder) if name else ""
        found.append(Obstacle(file, gap.line, gap.cause, gap.is_certain, advice))
    return found


def called_by(unit: Unit, *, certain: bool) -> list[Unit]:
    """The files that a file may call, or those that it is certain to call."""
    calls = unit.translation().callees
    names = [name for name, is_certain in calls.items() if is_certain or not certain]
    files = [unit.files[name] for name in names if name in unit.files]
    return [unit.program.units[file] for file in files + ([] if certain else unit.run_files)]


def callees(unit: Unit, *, certain: bool) -> list[Unit]:
    """The unit and all that it calls, directly or not."""
    return reached([unit], lambda one: called_by(one, certain=certain))


def obstacles(unit: Unit) -> list[Obstacle]:
    """What is in the way in a file and in all that it may call, with the certain ones first."""
    surely = set(callees(unit, certain=True))
    found = [
        obstacle._replace(is_certain=obstacle.is_certain and one in surely)
        for one in callees(unit, certain=False)
        for obstacle in own_obstacles(one)
    ]
    return sorted(found, key=lambda one: not one.is_certain)


def place(file: Path, lines: list[int], start: Path) -> str:
    at = f", line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"
    return shown(file, start) + at * any(lines)


def listing(found: list[Obstacle], start: Path) -> list[str]:
    """A line for each cause in each file."""
    lines: dict[Obstacle, dict[int, None]] = {}
    for one in found:
        lines.setdefault(one._replace(line=0, is_certain=False), {})[one.line] = None
    return [f"{place(one.file, [*at], start)}: {stated(one)}" for one, at in lines.items()]


def stated(obstacle: Obstacle) -> str:
    return f"{obstacle.cause}. {obstacle.advice}." if obstacle.advice else f"{obstacle.cause}."


def refusal(found: list[Obstacle], start: Path) -> SourceError:
    """The error for obstacles of which the first is certain."""
    first, lines = found[0], [stated(found[0])]
    lines += listing([one for one in found[1:] if one.is_certain], start)
    if others := listing([one for one in found if not one.is_certain], start):
        lines += ["A run would also stop at these, if it came there:", *others]
    return SourceError("\n".join(lines), shown(first.file, start), first.line)


def located(error: Exception, start: Path) -> SourceError | None:
    """An error with its line of MATLAB code and the calls that led there, if it has such a line."""
    places = [
        (shown(frame.f_code.co_filename, start), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.endswith((".m", ".M"))
    ]
    if isinstance(error, SourceError) and error.file:
        places.append((shown(error.file, start), error.line))
    if not places:
        return None
    (file, line), *calls = (place for place, _ in itertools.groupby(reversed(places)))
    lines = [described(error), *(f"  called from {one}, line {at}" for one, at in calls)]
    if len(calls) > _MOST_CALLS:
        lines[_MOST_CALLS:-1] = ["  ..."]
    return SourceError("\n".join(lines), file, line)


def described(error: Exception) -> str:
    """An error in MATLAB's terms. Converted code uses Python and NumPy directly where it can."""
    text = str(error)
    if isinstance(error, PrpyError):
        return error.message if isinstance(error, SourceError) else text
    if isinstance(error, RecursionError):
        return "the calls are nested too deeply. Does a function call itself without end?"
    if isinstance(error, MemoryError):
        return f"there is not enough memory. {text}".strip()
    if isinstance(error, NameError) and (name := re.search(r"'(\w+)'", text)):
        return f"the variable {matlab_name(name[1])} has no value."
    if "NoneType" in text or "got None" in text:
        return "a variable, an argument or an output is used that has no value."
    if name := re.match(r"'Struct' object has no attribute '(\w+)'", text):
        return f"there is no field {name[1]}."
    if bounds := re.match(r"index (\d+) is out of bounds for axis (\d+) with size (\d+)", text):
        index, axis, size = map(int, bounds.groups())
        return f"index {index + 1} exceeds the size {size} of dimension {axis + 1}."
    if shapes := re.search(r"broadcast.*?\(([\d,]+)\).*?\(([\d,]+)\)", text):
        first, second = (one.strip(",").replace(",", " x ") for one in shapes.groups())
        return f"the sizes {first} and {second} do not agree."
    if "matmul" in text and "mismatch" in text:
        return "the inner sizes of a matrix product do not agree."
    if "values to unpack" in text or "cannot unpack" in text or "argument 'nargout'" in text:
        return "the function does not give this number of outputs."
    if given := re.match(r"(\w+)\(\) takes .*?(\d+) positional arguments? but (\d+)", text):
        return f"{matlab_name(given[1])} takes {given[2]} arguments at most, not {given[3]}."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"{text} ({type(error).__name__})"
