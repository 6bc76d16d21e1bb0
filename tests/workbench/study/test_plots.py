import io
import re
import zipfile
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from prpy import PrpyError
from prpy.workbench.study import (
    FigureWarning,
    Style,
    draw_figure,
    figure_bytes,
    figure_notes,
    figures,
    figures_zip,
    save_figures,
)
from prpy.workbench.study.plots.text import Font, printable
from tests.plot.fonts import font_file, installed
from tests.workbench.study.drawings import faults, made_up, shown_texts

TWO = ["control", "treated 10 µM"]
THREE = ["Iris setosa", "Iris versicolor", "Iris virginica"]
CHINESE = ["对照组", "处理组"]
COLUMN = Style(width=85, height=70, top=8)


def conditions(count):
    return [f"MCF7, compound {index}, 24 h" for index in range(count)]


def strings(figure):
    return [" ".join(text.get_text().split()) for text in shown_texts(figure)]


@pytest.mark.parametrize("name", ["confusion", "roc", "importance"])
def test_the_files_have_the_size_asked_for_whatever_matplotlibs_settings(name):
    with matplotlib.rc_context({"savefig.bbox": "tight", "savefig.dpi": 50}):
        figure = draw_figure(made_up(TWO), name, replace(COLUMN, dpi=600))
        svg, pdf, png = (figure_bytes(figure, kind) for kind in ("svg", "pdf", "png"))
    for pattern, content in [
        (rb'width="(\S+)pt" height="(\S+)pt"', svg),
        (rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf),
    ]:
        points = np.array(re.search(pattern, content).groups(), float)
        assert points / 72 * 25.4 == pytest.approx([85, 70])
    picture = Image.open(io.BytesIO(png))
    assert picture.size == (2008, 1654) and picture.info["dpi"] == pytest.approx((600, 600), 1e-4)
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


@pytest.mark.parametrize("classes", [TWO, THREE])
def test_the_usual_fonts_fit_a_journals_column(classes):
    for figure in figures(made_up(classes), COLUMN).values():
        assert not figure_notes(figure) and not faults(figure)
        assert {text.get_size() for text in shown_texts(figure)} <= {11, 10}


def test_the_side_that_is_left_open_follows():
    few, many = (draw_figure(made_up(TWO), "importance", Style(width=85, top=n)) for n in (3, 20))
    assert few.get_figwidth() == many.get_figwidth() == pytest.approx(85 / 25.4)
    assert many.get_figheight() > 2 * few.get_figheight() and not figure_notes(many)


def test_the_key_gives_the_shade_of_each_share():
    result = made_up(TWO)
    result.confusion.matrix = np.array([[30, 10], [0, 5]])
    figure = draw_figure(result, "confusion")
    (mesh,) = figure.axes[0].collections
    assert figure.axes[0].yaxis_inverted() and b"<image" not in figure_bytes(figure, "svg")
    assert mesh.get_array().tolist() == [[0.75, 0.25], [0, 1]] and mesh.get_clim() == (0, 1)
    key = mesh.colorbar.ax
    ticks = {label.get_text(): label.get_position()[1] for label in key.get_yticklabels()}
    assert ticks == {"0": 0, "50": 0.5, "100": 1} and key.get_ylabel() == "% of the true class"


@pytest.mark.parametrize(
    ("count", "style"), [(24, Style(7, 7, width=180, dpi=150)), (50, Style(dpi=150))]
)
def test_many_classes_keep_their_names_counts_and_fonts(count, style):
    result = made_up(names := conditions(count), size=20)
    confusion, roc = (draw_figure(result, name, style) for name in ("confusion", "roc"))
    for figure in (confusion, roc):
        assert not figure_notes(figure) and not faults(figure)
    ax, written = confusion.axes[0], np.zeros((count, count), int)
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        assert [" ".join(label.get_text().split()) for label in labels] == names
    for text in ax.texts:
        written[text.get_position()[::-1]] = int(text.get_text())
    assert (written == result.confusion.matrix).all()
    assert {f"{one.name} AUC {one.area:.3f}" for one in result.rocs} <= set(strings(roc))


def test_each_small_multiple_has_the_curve_of_the_class_above_it():
    result = made_up(conditions(9))
    ax = draw_figure(result, "roc").axes[0]
    curves = [line.get_xydata() for line in ax.lines if len(line.get_xdata()) == 9]
    for roc in result.rocs:
        (heading,) = (t for t in ax.texts if " ".join(t.get_text().split()).startswith(roc.name))
        x, y = heading.get_position()
        below = [xy for xy in curves if xy[0, 0] < x < xy[-1, 0] and xy[-1, 1] < y]
        xy = max(below, key=lambda xy: xy[-1, 1])
        assert ((xy - xy[0]) / np.ptp(xy[:, 0]))[:, 1] == pytest.approx(roc.true_positive_rate)


@pytest.mark.parametrize("name", ["confusion", "roc"])
def test_fonts_that_cannot_fit_shrink_and_the_notes_remedy_works(name):
    result = made_up(conditions(12))
    figure = draw_figure(result, name, COLUMN)
    pattern = r"At 85 by 70 mm .* they are (\S+) points. .* make it (\d+) by (\d+) mm"
    size, width, height = map(float, re.match(pattern, figure_notes(figure)[0]).groups())
    assert figure.axes[0].xaxis.label.get_size() == size < 11 and not faults(figure)
    assert not figure_notes(draw_figure(result, name, Style(width=width, height=height)))


def test_what_else_gives_way_is_noted():
    result = made_up(conditions(30), size=500)
    figure = draw_figure(result, "confusion", COLUMN)
    assert not figure.axes[0].texts and "too small for their counts" in figure_notes(figure)[1]
    figure = draw_figure(result, "importance", replace(COLUMN, top=20))
    shown = len(figure.axes[0].patches)
    assert f"room for {shown} of the 20" in figure_notes(figure)[0]
    assert figure.axes[0].get_title().endswith(f"top {shown} of 20")
    figure = draw_figure(result, "importance", Style(width=1000, height=1000, dpi=1200))
    assert figure.bbox.size.prod() <= 80e6 and "has 227 dpi" in figure_notes(figure)[0]
    figure = draw_figure(result, "confusion", Style(40, 4, width=30, height=30, dpi=72))
    assert "the size that it needs" in figure_notes(figure)[0] and figure.get_figwidth() > 10


names = st.text("aW1 _$,é对", min_size=1, max_size=70).filter(str.strip)
sides = st.none() | st.floats(40, 200)


@settings(max_examples=8)
@given(
    st.lists(names, min_size=2, max_size=10, unique=True),
    st.builds(Style, st.floats(6, 16), st.floats(6, 16), st.integers(1, 10), sides, sides),
    st.sampled_from(["none", "f1"]),
)
def test_no_text_is_cut_off_or_overlaps(names, style, tune):
    result = made_up(names, names, kinds=("permutation", "impurity"), tune=tune)
    for figure in figures(result, style).values():
        assert not faults(figure)
        for asked, inches in zip(
            (style.width, style.height), figure.get_size_inches(), strict=True
        ):
            assert asked is None or inches * 25.4 == pytest.approx(asked)


def test_the_check_finds_texts_that_are_cut_off_or_overlap():
    figure = draw_figure(made_up(TWO), "confusion", COLUMN)
    figure.axes[0].tick_params(labelsize=40)
    found = faults(figure)
    assert "'control' is cut off" in found and any("overlaps" in fault for fault in found)


@given(st.lists(st.text("ab\n ", max_size=3), min_size=2, unique=True), st.integers(0, 99))
def test_shortened_names_still_differ(middles, length):
    shown = printable("x" * length + middle + "y" * 80 for middle in middles)
    assert len(set(shown)) == len(middles) and max(map(len, shown)) < 70


def test_a_shortened_name_keeps_the_part_in_which_it_differs():
    long = [f"{'Nuclei_' * 9}{channel}{'_Texture' * 9}" for channel in ("DNA", "RNA")]
    first, second = printable(long)
    assert "DNA" in first and "RNA" in second


def test_names_are_wrapped_between_words_and_not_before_a_unit():
    font = Font(10, ("DejaVu Sans",))
    assert font.wrapped("nocodazole 24 h Area_mean", 30) == "nocodazole\n24 h\nArea_\nmean"


@pytest.mark.parametrize(("family", "truetype"), [("TrueHei", True), ("PostHei", False)])
def test_chinese_names_are_drawn_with_a_font_that_has_them(family, truetype, tmp_path):
    with installed(font_file(tmp_path, family, "".join(CHINESE), truetype)):
        for figure in figures(made_up(CHINESE, CHINESE)).values():
            assert not figure_notes(figure)
            figure.savefig(io.BytesIO(), dpi=30)  # would warn of a missing glyph
        pdf = figure_bytes(figure, "pdf")
    assert family.encode() in pdf and (b"/FontFile2" in pdf) == truetype


def test_without_a_font_the_user_is_told_once_what_to_install(tmp_path):
    result, style = made_up(CHINESE), Style(dpi=72)
    with (
        installed(),
        pytest.warns(FigureWarning, match="boxes .* fonts-noto-cjk") as caught,
    ):
        paths = save_figures(result, str(tmp_path / "a"), style, "png")
        archive = zipfile.ZipFile(io.BytesIO(figures_zip(result, style)))
    assert len(caught) == 1 and len(paths) == len(list(tmp_path.glob("a.*.png"))) == 3
    assert archive.read("notes.txt").decode() == f"{caught[0].message}\n"


def test_a_test_set_of_one_class_gives_only_a_confusion_matrix():
    result = made_up(TWO, kinds=())
    result.rocs, result.confusion.matrix[1] = [], 0
    assert list(figures(result)) == ["confusion"]
    for name, reason in ("roc", "only one class"), ("importance", "No importance"):
        figure = draw_figure(result, name, COLUMN)
        assert reason in strings(figure)[0] and not faults(figure)


def test_an_unknown_figure_is_refused():
    with pytest.raises(PrpyError, match="'importance', but got 'curve'"):
        draw_figure(made_up(TWO), "curve")
