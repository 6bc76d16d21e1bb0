"""Timers, the clock and dates."""

import datetime
import re
import time

import numpy as np

from prpy.matlab.builtins.run_state import run_state
from prpy.matlab.builtins.text.characters import char_matrix
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, as_numbers, class_of

_DAY = 86400  # seconds
_YEAR_ZERO = 366  # days, which MATLAB counts and Python does not
_FORMATS = {
    0: "dd-mmm-yyyy HH:MM:SS",
    1: "dd-mmm-yyyy",
    2: "mm/dd/yy",
    13: "HH:MM:SS",
    15: "HH:MM",
    23: "mm/dd/yyyy",
    24: "dd/mm/yyyy",
    26: "yyyy/mm/dd",
    29: "yyyy-mm-dd",
    30: "yyyymmddTHHMMSS",
    31: "yyyy-mm-dd HH:MM:SS",
}
_FIELDS = {
    "yyyy": "%Y",
    "yy": "%y",
    "mmmm": "%B",
    "mmm": "%b",
    "mm": "%m",
    "dddd": "%A",
    "ddd": "%a",
    "dd": "%d",
    "HH": "%H",
    "MM": "%M",
    "SS": "%S",
    "FFF": "%f",
}


@builtin(alone="command")
def tic(nargout: int = 1) -> Value:
    if nargout:
        return np.uint64(time.perf_counter_ns())
    run_state().started = time.perf_counter_ns()
    return None


@builtin(alone="command")
def toc(timer: Value = None, nargout: int = 1) -> Value:
    start = run_state().started if timer is None else timer
    if start is None or (timer is not None and class_of(timer) != "uint64"):
        raise MatlabError("needs a tic before it, or what a tic gave.")
    seconds = (time.perf_counter_ns() - int(start)) / 1e9
    if nargout:
        return seconds
    print(f"Elapsed time is {seconds:.6f} seconds.")
    return None


@builtin()
def cputime() -> float:
    return time.process_time()


def _vector(moment: datetime.datetime) -> list[float]:
    return [*moment.timetuple()[:5], moment.second + moment.microsecond / 1e6]


@builtin()
def clock() -> Value:
    return _vector(datetime.datetime.now())


def _days_and_seconds(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if vectors.ndim != 2 or vectors.shape[1] not in (3, 6):
        raise MatlabError("a date vector has three or six numbers, as clock gives.")
    year, month, day, *rest = vectors.T[:, :, None]
    months = (12 * (year - 1970) + np.maximum(month, 1) - 1).astype(int).astype("datetime64[M]")
    days = (months - np.datetime64("0000-01-01")).astype(float) + day
    return days, 3600 * rest[0] + 60 * rest[1] + rest[2] if rest else 0 * days


@builtin()
def etime(end: Value, start: Value) -> Value:
    days, seconds = _days_and_seconds(as_numbers(end))
    days_before, seconds_before = _days_and_seconds(as_numbers(start))
    return _DAY * (days - days_before) + (seconds - seconds_before)


def serial_date(moment: datetime.datetime) -> float:
    """MATLAB's number for a moment: the days since the year 0 began."""
    return float(datenum(_vector(moment)).item())


@builtin()
def datenum(first: Value, *others: Value) -> Value:
    if isinstance(first, str) and not others:
        return serial_date(_parsed(first))
    if any(class_of(value) in ("char", "string", "cell") for value in (first, *others)):
        raise UnsupportedError("reads only one date at a time, in the form that datestr gives.")
    parts = np.broadcast_arrays(*map(as_numbers, (first, *others)))
    if not others and parts[0].shape[1] not in (3, 6):
        return first
    days, seconds = _days_and_seconds(
        np.stack([one.ravel() for one in parts], 1) if others else parts[0]
    )
    return (days + seconds / _DAY).reshape(parts[0].shape if others else (-1, 1))


def _parsed(text: str) -> datetime.datetime:
    try:
        return datetime.datetime.strptime(text, "%d-%b-%Y" + " %H:%M:%S" * (":" in text))
    except ValueError:
        raise UnsupportedError(f"reads dates like 31-Jan-2020 12:00:00, not {text!r}.") from None


@builtin()
def now() -> float:
    return serial_date(datetime.datetime.now())


@builtin()
def date() -> str:
    return str(datestr(now(), 1))


def _spelled(days: float, template: str) -> str:
    milliseconds = round(days % 1 * _DAY * 1000)
    if not 0 <= days < 3e6 or (days <= _YEAR_ZERO + 1 and re.search("y|m|d", template)):
        raise UnsupportedError(f"the date number {days:g} is outside the years 1 to 8000.")
    moment = datetime.datetime.fromordinal(max(int(days) - _YEAR_ZERO, 1))
    moment += datetime.timedelta(milliseconds=milliseconds)

    def field(match: re.Match[str]) -> str:
        if match[0] not in _FIELDS:
            raise UnsupportedError(f"{match[0]} in the format of a date is not supported.")
        return moment.strftime(_FIELDS[match[0]])[: 3 if match[0] == "FFF" else None]

    spelled_alike = re.sub("[YDhs]{2,}", lambda match: match[0].swapcase(), template)
    return re.sub("[AP]M|QQ|y{2,}|m+|d+|HH|MM|SS|FFF", field, spelled_alike)


@builtin()
def datestr(dates: Value, form: Value = None) -> Value:
    is_numbers = not isinstance(dates, str) and as_numbers(dates).shape[1] != 6
    days = as_numbers(dates if is_numbers else datenum(dates)).ravel("F")
    if form is None:
        form = 0 if np.any(days % 1) else 1
    if not isinstance(form, str) and as_int(form, "the format") not in _FORMATS:
        raise UnsupportedError(f"the format {form:g} is not supported. Spell it, as 'yyyy-mm-dd'.")
    template = form if isinstance(form, str) else _FORMATS[int(form)]
    return char_matrix([_spelled(day, template) for day in days])
