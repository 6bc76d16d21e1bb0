"""The figures of a result as files."""

import io
import zipfile

from prpy.io.atomic import atomic_write
from prpy.workbench.study.plots import DEFAULT_STYLE, figure_bytes, figures
from prpy.workbench.study.result import Result
from prpy.workbench.study.style import Style


def save_figures(result: Result, stem: str, style: Style = DEFAULT_STYLE) -> list[str]:
    """Write STEM.confusion.svg, STEM.roc.svg and STEM.importance.svg, and give their names."""
    drawn = {f"{stem}.{name}.svg": figure for name, figure in figures(result, style).items()}
    for path, figure in drawn.items():
        with atomic_write(path) as file:
            file.write(figure_bytes(figure, "svg"))
    return list(drawn)


def figures_zip(result: Result, style: Style = DEFAULT_STYLE) -> bytes:
    """A zip file with each figure as SVG and as PNG."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, figure in figures(result, style).items():
            archive.writestr(f"{name}.svg", figure_bytes(figure, "svg"))
            archive.writestr(f"{name}.png", figure_bytes(figure, "png"))
    return file.getvalue()
