"""The figures of a result as files."""

import io
import warnings
import zipfile
from collections.abc import Sequence

from prpy.core.parameters import one_of
from prpy.io.atomic import atomic_write
from prpy.workbench.study.plots import (
    DEFAULT_STYLE,
    FORMATS,
    FigureWarning,
    figure_bytes,
    figure_notes,
    figures,
)
from prpy.workbench.study.plots.style import Style
from prpy.workbench.study.result import Result


def _files(
    result: Result, style: Style, formats: str | Sequence[str]
) -> tuple[dict[str, bytes], list[str]]:
    """The contents by name, and the figures' notes."""
    formats = [formats] if isinstance(formats, str) else formats
    kinds = dict.fromkeys(one_of(*FORMATS)(kind, "the format") for kind in formats)
    drawn = figures(result, style)
    files = {f"{name}.{kind}": figure_bytes(drawn[name], kind) for name in drawn for kind in kinds}
    return files, list(dict.fromkeys(note for one in drawn.values() for note in figure_notes(one)))


def save_figures(
    result: Result,
    stem: str,
    style: Style = DEFAULT_STYLE,
    formats: str | Sequence[str] = ("svg",),
) -> list[str]:
    """Write STEM.roc.svg and the other figures in each of these formats, and give their names.

    What could not be drawn as asked gives a ``FigureWarning``.
    """
    files, notes = _files(result, style, formats)
    for name, content in files.items():
        with atomic_write(f"{stem}.{name}") as file:
            file.write(content)
    for note in notes:
        warnings.warn(note, FigureWarning, stacklevel=2)
    return [f"{stem}.{name}" for name in files]


def figures_zip(result: Result, style: Style = DEFAULT_STYLE) -> bytes:
    """A zip file with each figure as SVG, PDF and PNG, and their notes, if any, in notes.txt."""
    file, (files, notes) = io.BytesIO(), _files(result, style, FORMATS)
    if notes:
        files["notes.txt"] = "".join(f"{note}\n" for note in notes).encode()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date, where a bare name would get the present one.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()
