"""Fonts made for a test, in place of those that the machine has."""

from contextlib import contextmanager
from unittest import mock

import matplotlib
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from prpy.plot import fonts


def font_file(folder, family, characters, truetype=True):
    """A font in which each of these characters is a triangle, one em wide."""
    glyphs = {ord(one): f"uni{ord(one):04X}" for one in characters}
    names, name = [".notdef", *glyphs.values()], family.replace(" ", "")
    builder, outlines = FontBuilder(1000, isTTF=truetype), {}
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(glyphs)
    for glyph in names:
        pen = TTGlyphPen(None) if truetype else T2CharStringPen(1000, None)
        pen.moveTo((0, 0))
        pen.lineTo((500, 800))
        pen.lineTo((1000, 0))
        pen.closePath()
        outlines[glyph] = pen.glyph() if truetype else pen.getCharString()
    if truetype:
        builder.setupGlyf(outlines)
    else:
        builder.setupCFF(name, {}, outlines, {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": name})
    builder.setupOS2(sTypoAscender=800, sTypoDescender=-200)
    builder.setupPost()
    builder.save(path := str(folder / f"{name}.{'ttf' if truetype else 'otf'}"))
    return path


def _forget():
    for cached in (fonts._fallback, fonts._installed, font_manager.fontManager._findfont_cached):
        cached.cache_clear()


@contextmanager
def installed(*paths):
    """The system has just these fonts, which came after Matplotlib made its list."""
    manager, data = font_manager.fontManager, matplotlib.get_data_path()
    own = [font for font in manager.ttflist if font.fname.startswith(data)]
    with (
        mock.patch.object(manager, "ttflist", own),
        mock.patch.object(font_manager, "findSystemFonts", return_value=paths),
    ):
        _forget()
        try:
            yield
        finally:
            _forget()
