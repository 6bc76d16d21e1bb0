import io

import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from prpy import *
from prpy.plot.fonts import fallback_for, text_width
from tests.plot.fonts import font_file, installed


def test_each_language_gets_its_own_font(tmp_path):
    has = {"Malgun Gothic": "細대", "Microsoft YaHei": "細の", "Yu Gothic": "細の", "A": "細ก"}
    with installed(*(font_file(tmp_path, *font) for font in has.items())):
        for text, families in [
            ("10 µM", ()),
            ("細", ("Microsoft YaHei",)),
            ("細の", ("Yu Gothic",)),
            ("細대", ("Malgun Gothic",)),
            ("のก", ("Yu Gothic", "A")),
        ]:
            assert fallback_for([text]) == (("sans-serif", *families), "")


def test_placeholders_and_damaged_files_are_no_fallback(tmp_path):
    (damaged := tmp_path / "damaged.ttf").write_text("no font")
    with installed(str(damaged), font_file(tmp_path, "LastResort", "对")):
        assert fallback_for(["a对\n"]) == (("sans-serif",), "对")


@pytest.mark.parametrize("text", ["nucleus", "10 µM, 24 h", "WWW", "illi"])
def test_a_width_is_that_which_matplotlib_draws(text):
    drawn = text_to_path.get_text_width_height_descent(text, FontProperties(size=1), False)[0]
    assert text_width(f"i\n{text}", ("sans-serif",)) == pytest.approx(drawn, abs=0.2)


@pytest.mark.parametrize("plot", [plotconfmat, plotroc, scatterd])
def test_plots_draw_chinese_class_names(plot, ax, tmp_path):
    outputs = prdataset([[0.9, 0.1], [0.2, 0.8]], ["对", "照"], featlab=["对", "照"])
    with installed(font_file(tmp_path, "Some Hei", "对照")):
        plot(outputs, ax=ax)
        ax.figure.savefig(io.BytesIO(), dpi=30)  # would warn of a missing glyph
        texts = ax.figure.findobj(lambda one: "Some Hei" in getattr(one, "get_fontfamily", list)())
    assert texts
