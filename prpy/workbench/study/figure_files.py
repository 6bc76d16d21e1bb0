"""The figures of a result as files."""

import io
import zipfile
from collections.abc import Sequence

from prpy.core.parameters import one_of
from prpy.io.atomic import atomic_write
from prpy.workbench.study.plots import DEFAULT_STYLE, FORMATS, figure_bytes, figures
from prpy.workbench.study.result import Result
from prpy.workbench.study.style import Style


def _files(result: Result, style: Style, formats: str | Sequence[str]) -> dict[str, bytes]:
    formats = [formats] if isinstance(formats, str) else formats
    kinds = dict.fromkeys(one_of(*FORMATS)(kind, "the format") for kind in formats)
    return {
        f"{name}.{kind}": figure_bytes(figure, kind)
        for name, figure in figures(result, style).items()
        for kind in kinds
    }


def save_figures(
    result: Result,
    stem: str,
    style: Style = DEFAULT_STYLE,
    formats: str | Sequence[str] = ("svg",),
) -> list[str]:
    """Write STEM.roc.svg and the other figures in each of these formats, and give their names."""
    files = {f"{stem}.{name}": content for name, content in _files(result, style, formats).items()}
    for path, content in files.items():
        with atomic_write(path) as file:
            file.write(content)
    return list(files)


def figures_zip(result: Result, style: Style = DEFAULT_STYLE) -> bytes:
    """A zip file with each figure as SVG, PDF and PNG."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in _files(result, style, FORMATS).items():
            # A ZipInfo has a fixed date, where a bare name would get the present one.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()
