"""Finding the images in a folder, and reading one."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.errors import PrpyError, described
from prpy.core.file_errors import cannot_read
from prpy.images.formats.messages import CapturedMessages
from prpy.images.formats.pillow import HEADER_SIZE, read_with_pillow
from prpy.images.formats.refusals import RefusedImageError, damaged
from prpy.images.formats.tiff import SIGNATURES, read_tiff
from prpy.images.stacks import to_float

Reader = Callable[[str], Any]

# With formats that Pillow may not read: such a file is then named, and not silently left out.
_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".j2k", ".tif", ".tiff", ".bmp", ".gif"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".pcx", ".ras", ".tga", ".webp", ".avif", ".heic", ".heif"),
    *(".apng", ".mpo", ".btf", ".tf2", ".tf8", ".lsm", ".stk", ".qptiff", ".svs"),
)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx", "@eadir")


def files_in(folder: Path, *, images_only: bool) -> list[tuple[str, ...]]:
    """The path below the folder of each file, in the order of the names."""
    found = _walk(str(folder), (), (str(folder.resolve()),))
    return [path for path in found if not images_only or path[-1].lower().endswith(_SUFFIXES)]


def _walk(
    folder: str, path: tuple[str, ...], ancestors: tuple[str, ...]
) -> Iterator[tuple[str, ...]]:
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith(".") or entry.name.lower() in _SYSTEM_FILES:
            continue
        if not entry.is_dir():
            yield (*path, entry.name)
        elif (target := os.path.realpath(entry.path)) not in ancestors:  # a link may lead back up
            yield from _walk(entry.path, (*path, entry.name), (*ancestors, target))


def read_image(path: str) -> np.ndarray:
    """The upright image in a file: grey values, red, green and blue, or a band for each channel."""
    with CapturedMessages() as log, open(path, "rb") as file:
        header = file.read(HEADER_SIZE)
        try:
            is_tiff = header.startswith(SIGNATURES)
            pixels = read_tiff(path, log) if is_tiff else read_with_pillow(file, header)
        except (RefusedImageError, MemoryError, Warning):
            raise
        except Exception as error:  # decoders raise all kinds
            raise damaged(str(error).rstrip(".")) from error
    return _without_single_band(pixels)


def _without_single_band(pixels: np.ndarray) -> np.ndarray:
    return pixels[..., 0] if pixels.shape[2:] == (1,) else pixels


def read(path: str, reader: Reader) -> np.ndarray:
    """What the reader finds in a file, as floats. Any failure names the file."""
    try:
        pixels = np.asarray(reader(path))
    except (MemoryError, Warning):
        raise
    except PermissionError as error:
        raise PrpyError(cannot_read(path, error)) from error
    except RefusedImageError as error:
        raise PrpyError(f"cannot read {path}: {error}") from error.__cause__
    except Exception as error:  # users' readers raise all kinds
        raise PrpyError(
            f"cannot read {path}: {str(error).rstrip('.')}. Repair or remove the file, or give "
            "prdatafile a function that reads it."
        ) from error
    if pixels.dtype.kind not in "biuf" or not 1 <= pixels.ndim <= 3 or not pixels.size:
        raise PrpyError(
            f"reading {path} gave {described(pixels)}. An image or a vector of real numbers "
            "is needed: correct the function that reads it."
        )
    if reader is read_image and pixels.dtype == np.float64:  # nobody else holds this array
        return pixels
    return to_float(_without_single_band(pixels))
