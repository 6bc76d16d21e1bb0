"""Open files, by their numbers, and printing."""

import math
import os
import re
import sys
from pathlib import Path

import numpy as np

from prpy.matlab.builtins.files.paths import file_to_read, local_path, located
from prpy.matlab.builtins.run_state import Stream, run_state
from prpy.matlab.builtins.text.characters import characters_of
from prpy.matlab.builtins.text.formatting import formatted, template_of
from prpy.matlab.builtins.text.scanning import extent, in_columns, scanned
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_int, as_numbers, as_text, cast, is_char

_FIRST_NUMBER = 3  # after standard input, output and error
_ORDERS = {"n": "=", "native": "=", "l": "<", "ieee-le": "<", "b": ">", "ieee-be": ">"}
_ORIGINS = {"bof": os.SEEK_SET, "cof": os.SEEK_CUR, "eof": os.SEEK_END}
_TYPES = {
    **{name: name for bits in (8, 16, 32, 64) for name in (f"int{bits}", f"uint{bits}")},
    "char": "u1",
    "uchar": "u1",
    "schar": "i1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "single": "f4",
    "float": "f4",
    "float32": "f4",
    "double": "f8",
    "float64": "f8",
}


def decoded(data: bytes) -> str:
    """Text in UTF-8, or else in Latin-1, as old files are."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def text_in(path: Path) -> str:
    """A table's text, with plain line ends and without a byte order mark."""
    data = path.read_bytes()
    text = data.decode("utf-16") if data[:2] in (b"\xff\xfe", b"\xfe\xff") else decoded(data)
    return re.sub(r"\r+\n|\r", "\n", text.removeprefix("\ufeff")).removesuffix("\x1a")


def stream_of(number: Value, *, writing: bool | None = None) -> Stream:
    if (stream := run_state().streams.get(as_int(number, "the file identifier"))) is None:
        raise MatlabError(
            f"{number:g} is not the identifier of an open file. Check that fopen found the file.",
            "MATLAB:badfid_mx",
        )
    if writing is not None and not (stream.file.writable() if writing else stream.file.readable()):
        raise MatlabError(f"the file was not opened for {'writing' if writing else 'reading'}.")
    return stream


def _order(name: Value) -> str:
    if as_text(name, "the byte order") not in _ORDERS:
        raise UnsupportedError(f"the byte order {name!r} is not supported.")
    return _ORDERS[name]


@builtin()
def fopen(name: Value, mode: Value = "r", order: Value = "n") -> tuple[int, str]:
    if not isinstance(name, str) or name == "all":
        raise UnsupportedError("only opens files: give it the name of one.")
    plain = re.sub("[tb]", "", as_text(mode, "the permission").lower())
    if not re.fullmatch(r"[rwa]\+?", plain):
        raise MatlabError(f"the permission must be r, w or a, with or without +, not {mode!r}.")
    path, byte_order = (located(name) if plain == "r" else None) or local_path(name), _order(order)
    try:
        file = path.open(f"{plain}b")
    except OSError as error:
        return -1, error.strerror or ""
    streams = run_state().streams
    number = min(set(range(_FIRST_NUMBER, _FIRST_NUMBER + len(streams) + 1)) - set(streams))
    streams[number] = Stream(file, byte_order)
    return number, ""


@builtin()
def fclose(number: Value) -> int:
    streams = run_state().streams
    for one in list(streams) if isinstance(number, str) and number == "all" else [number]:
        stream_of(one).file.close()
        del streams[one]
    return 0


def _write(number: Value, data: bytes) -> None:
    file = stream_of(number, writing=True).file
    file.write(data)
    file.flush()  # many scripts never close their files


@builtin(alone="dropped")
def fprintf(first: Value, *values: Value) -> int:
    number = 1
    if not (isinstance(first, str) or is_char(first)):
        if not values:
            raise MatlabError("needs a format, as in fprintf('%g\\n', x).")
        number, first, values = as_int(first, "the file identifier"), values[0], values[1:]
    text = formatted(template_of(first), values)
    data = text.encode(errors="replace")
    if number in (1, 2):
        print(text, end="", file=sys.stdout if number == 1 else sys.stderr, flush=True)
    else:
        _write(number, data)
    return len(data)


def _line(number: Value) -> str:
    stream = stream_of(number, writing=False)
    line = stream.file.readline()
    following = stream.file.read(1)
    stream.file.seek(-len(following), os.SEEK_CUR)
    stream.at_end = not following
    return decoded(line)


@builtin()
def fgets(number: Value) -> Value:
    return _line(number) or -1


@builtin()
def fgetl(number: Value) -> Value:
    return line.removesuffix("\n").removesuffix("\r") if (line := _line(number)) else -1


@builtin()
def feof(number: Value) -> Value:
    return float(stream_of(number).at_end)


@builtin()
def fscanf(number: Value, template: Value, size: Value = math.inf) -> tuple[Value, int]:
    stream = stream_of(number, writing=False)
    start, data = stream.file.tell(), b""
    while True:  # in growing blocks, as a loop may read a long file a number at a time
        block = stream.file.read(-1 if extent(size)[1] == math.inf else 256 + len(data))
        data += block + stream.file.readline()
        text = decoded(data)
        values, count, position = scanned(text, template, size)
        if position < len(text) or not block or extent(size)[1] == math.inf:
            break
    unread(stream, start, data, text, position)
    return values, count


def unread(stream: Stream, start: int, data: bytes, text: str, position: int) -> None:
    """Go back to a position in the text of the data that was read from ``start`` on."""
    is_by_bytes = len(text) == len(data)
    stream.file.seek(start + (position if is_by_bytes else len(text[:position].encode())))
    stream.at_end = position == len(text)


def _dtype(name: str) -> np.dtype:
    if name not in _TYPES:
        raise UnsupportedError(f"the precision {name!r} is not supported.")
    return np.dtype(_TYPES[name])


def _layout(stream: Stream, name: str, options: tuple[Value, ...]) -> np.dtype:
    """The type in the file, from a precision and then a skip, a byte order or both."""
    if any(not isinstance(option, str) and option != 0 for option in options):
        raise UnsupportedError("skipping bytes is not supported.")
    orders = [_order(option) for option in options if isinstance(option, str)]
    return _dtype(name).newbyteorder(orders[0] if orders else stream.order)  # type: ignore[arg-type]


@builtin()
def fread(number: Value, *options: Value) -> tuple[Value, int]:
    stream = stream_of(number, writing=False)
    size, *rest = options if options and not isinstance(options[0], str) else (math.inf, *options)
    precision = as_text(rest[0], "the precision") if rest else "uint8"
    source, _, target = precision.removeprefix("*").partition("=>")
    target = source if precision.startswith("*") else target or "double"
    stored, (n_rows, most) = _layout(stream, source, tuple(rest[1:])), extent(size)
    available = os.fstat(stream.file.fileno()).st_size - stream.file.tell()
    data = stream.file.read(int(min(most * stored.itemsize, available)))
    values = np.frombuffer(data, stored, len(data) // stored.itemsize)
    stream.at_end = len(values) < most
    if target == "char":
        return characters_of(in_columns(values, n_rows)), len(values)
    return in_columns(cast(values, _dtype(target)), n_rows), len(values)


@builtin()
def fwrite(number: Value, values: Value, precision: Value = "uint8", *options: Value) -> int:
    stored = _layout(stream_of(number), as_text(precision, "the precision"), options)
    numbers = as_numbers(values).real
    _write(number, cast(numbers, stored).tobytes("F"))
    return numbers.size


@builtin()
def ftell(number: Value) -> int:
    return stream_of(number).file.tell()


@builtin()
def fseek(number: Value, offset: Value, origin: Value) -> int:
    stream = stream_of(number)
    whence = _ORIGINS.get(origin, -1) if isinstance(origin, str) else as_int(origin, "origin") + 1
    if whence not in _ORIGINS.values():
        raise MatlabError("the origin must be 'bof', 'cof' or 'eof', or -1, 0 or 1.")
    length = os.fstat(stream.file.fileno()).st_size
    position = (0, stream.file.tell(), length)[whence] + as_int(offset, "the offset")
    if not 0 <= position <= length:
        return -1
    stream.file.seek(position)
    stream.at_end = False
    return 0


@builtin()
def frewind(number: Value) -> None:
    fseek(number, 0, "bof")


@builtin()
def fileread(name: Value) -> str:
    return decoded(file_to_read(name).read_bytes())
