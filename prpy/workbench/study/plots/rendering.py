"""A figure as SVG, PDF or PNG, and the notes that go with it."""

import io
import math
import warnings
from typing import TYPE_CHECKING, Any

from prpy.core.parameters import one_of
from prpy.plot.fonts import has_truetype_outlines

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "pdf", "png")
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}
_MAX_PIXELS = 80e6  # 320 MB to draw; A4 at 900 dpi
_NOTES = "prpy_notes"


def figure_notes(figure: "Figure") -> tuple[str, ...]:
    """Sentences on what could not be drawn as asked, each with its remedy."""
    return getattr(figure, _NOTES, ())


def add_note(figure: "Figure", note: str) -> None:
    setattr(figure, _NOTES, (*figure_notes(figure), note))


def set_resolution(figure: "Figure", dpi: int, subject: str) -> None:
    """Set this resolution, or the highest that the figure's size allows."""
    highest = math.isqrt(int(_MAX_PIXELS / figure.get_size_inches().prod()))
    figure.set_dpi(min(dpi, highest))
    if highest < dpi:
        add_note(
            figure,
            f"As PNG the {subject} has {highest} dpi, since at {dpi} dpi it would have over "
            f"{_MAX_PIXELS / 1e6:g} million pixels. Use PDF or SVG, or make it smaller.",
        )


def figure_bytes(figure: "Figure", kind: str = "png") -> bytes:
    """The file, in one of ``FORMATS``. In SVG and PDF text stays text, and no date is kept."""
    from matplotlib import rc_context
    from matplotlib.transforms import Bbox

    file, metadata = io.BytesIO(), _METADATA[one_of(*FORMATS)(kind, "the format")]
    settings: Any = {
        "savefig.bbox": "standard",
        "svg.fonttype": "none",
        "svg.hashsalt": "prpy",
        "text.hinting": "no_hinting",  # which would make a text's width depend on the dpi
    }
    dpi, box = figure.dpi, None
    if kind == "pdf":
        settings["pdf.fonttype"] = _pdf_font_type(figure)
    elif kind == "png":  # Matplotlib would round the numbers of pixels down
        box = Bbox([(0, 0), ((figure.get_size_inches() * dpi).round() + 0.01) / dpi])
    with rc_context(settings), warnings.catch_warnings():
        # The figure's notes say so once, with the remedy.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(file, format=kind, dpi=dpi, bbox_inches=box, metadata=metadata)
    return file.getvalue()


def _pdf_font_type(figure: "Figure") -> int:
    """Journals prefer Type 42, but Matplotlib makes an invalid one of PostScript outlines."""
    from matplotlib.text import Text

    families = {family for text in figure.findobj(Text) for family in text.get_fontfamily()}
    return 42 if all(map(has_truetype_outlines, families)) else 3
