import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.mathtext import MathTextParser
from numpy.testing import assert_allclose, assert_array_equal

from prpy import matlab as ml
from prpy.matlab.builtins.graphics.figures import delete_graphics
from prpy.matlab.builtins.graphics.limits import round_steps
from prpy.matlab.builtins.graphics.styles import line_spec, mathtext
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import as_cell


def legend_texts():
    return [text.get_text() for text in pyplot.gca().get_legend().get_texts()]


def test_a_plot_replaces_the_last_unless_it_is_held():
    first, axes = ml.semilogx([1, 10], [1, 2]), ml.gca()
    ml.title("old")
    second = ml.plot([3, 4])
    assert (ml.ishandle(first), ml.ishandle(second), ml.gca()) == (False, True, axes)
    assert (pyplot.gca().get_title(), ml.get(axes, "XScale")) == ("", "linear")
    ml.hold("on")
    third = ml.plot([5, 6])
    assert_array_equal(ml.get(axes, "Children"), [[third], [second]])
    assert_allclose(ml.get(third, "Color"), [[0.85, 0.325, 0.098]])


def test_a_vector_goes_with_the_columns_or_else_the_rows():
    y = np.arange(6.0).reshape(2, 3)
    assert ml.plot([1, 2], y).shape == (3, 1)
    assert_array_equal(ml.get(ml.plot([1, 2, 3], y)[1, 0], "YData"), [[3, 4, 5]])
    assert ml.plot([1, 2], "r", [1, 2], [3, 4], "k--", "LineWidth", 2).shape == (2, 1)
    assert [line.get_linewidth() for line in pyplot.gca().lines] == [2, 2]
    with pytest.raises(MatlabError, match="same length"):
        ml.plot([1, 2], [1, 2, 3])


def test_line_specifications():
    assert line_spec("r-.") == {"color": "r", "linestyle": "-."}
    assert line_spec(".-") == {"marker": ".", "linestyle": "-"}
    assert line_spec("sblack") == {"marker": "s", "color": "black", "linestyle": "none"}
    assert line_spec("color") is line_spec("rg") is None


@pytest.mark.parametrize(
    ("x", "limits"),
    [([1, 10], [1, 10]), ([1, 100], [0, 100]), ([0, 6.28], [0, 7]), ([3, 3], [2, 4])],
)
def test_automatic_limits_are_round(x, limits):
    ml.plot(x, [0, 1])
    assert_array_equal(ml.xlim(), [limits])


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6))
def test_round_steps_cover_the_range(low, width):
    steps = round_steps(low, low + width)
    assert 2 <= len(steps) <= 11
    assert steps[0] <= low + 1e-6 * width
    assert steps[-1] >= low + width - 1e-6 * width


def test_limits_read_back_in_ascending_order():
    ml.imagesc(np.eye(3, 4))
    assert_array_equal(ml.axis(), [[0.5, 4.5, 0.5, 3.5]])
    ml.axis([0, 2, 1, np.inf])
    assert_array_equal(ml.axis(), [[0, 2, 1, 3.5]])
    assert pyplot.gca().yaxis_inverted()


def test_subplot_returns_to_its_axes_and_removes_those_it_covers():
    first, second = ml.subplot(2, 2, 1), ml.subplot(222)
    ml.plot([1, 2])
    ml.plot([1, 2])
    assert (ml.subplot(2, 2, 1), ml.subplot(2, 2, 2)) == (first, second)
    ml.subplot(1, 2, 1)
    assert (ml.ishandle(first), ml.ishandle(second)) == (False, True)


def test_handles_outlive_the_change_to_three_dimensions():
    line, axes = ml.plot([1, 2]), ml.gca()
    ml.hold("on")
    ml.plot3([1, 2], [1, 2], [5, 6])
    ml.set(line, "LineWidth", 4)
    assert (ml.gca(), pyplot.gca().lines[0].get_linewidth(), ml.axis().size) == (axes, 4, 6)


def test_properties_as_fields():
    lines = ml.plot(np.eye(2))
    assert ml.assign(lines, [2], "LineWidth", 3) is lines
    ml.assign(ml.gca(), "XLabel", "String", "size")
    ml.assign(ml.gca(), "YLim", [2], 5)
    assert ml.field(float(lines[1, 0]), "LineWidth") == 3
    assert (pyplot.gca().get_xlabel(), pyplot.gca().get_ylim()) == ("size", (0, 5))


def test_a_look_is_left_out_with_one_remark_and_an_unknown_value_is_refused(capsys):
    line = ml.plot([1, 2], "LineJoin", "miter")
    ml.set(line, "LineJoin", "round")
    assert capsys.readouterr().err.count("linejoin is left out") == 1
    for read in (lambda: ml.get(line, "Clipping"), lambda: ml.get(0, "ScreenSize"), ml.colormap):
        with pytest.raises(UnsupportedError):
            read()


def test_finding_and_deleting():
    tagged = ml.plot([1, 2], "Tag", "curve")
    other = ml.line([0, 1], [0, 1])
    assert ml.findobj("Tag", "curve") == tagged
    delete_graphics(tagged)
    assert (ml.findobj(ml.gca(), "Type", "line"), len(pyplot.gca().lines)) == (other, 1)
    with pytest.raises(MatlabError, match="deleted"):
        ml.set(tagged, "Color", "r")


def test_legends_name_the_plots_in_order_or_those_given():
    first = ml.errorbar([1, 2], [0.1, 0.1], "DisplayName", "mean")
    ml.hold("on")
    second = ml.bar([1, 2])
    ml.legend("show")
    assert legend_texts() == ["mean", "data2"]
    ml.legend([second, first], as_cell(["_b", "a"]), "Interpreter", "none", "Location", "Best")
    assert legend_texts() == ["_b", "a"]
    ml.legend("off")
    assert pyplot.gca().get_legend() is None


def test_tex():
    assert mathtext(r"\lambda \pm 1\_a") == "λ ± 1_a"
    assert mathtext("x_1^{ab}") == r"x$_{\mathdefault{1}}$$^{\mathdefault{ab}}$"
    assert mathtext("a_b $5", "none") == r"a_b \$5"


@given(
    st.lists(st.sampled_from([*"$\\_^{}a1 %#", r"\alpha", r"\bf"]), max_size=8),
    st.sampled_from(["tex", "latex", "none"]),
)
def test_no_label_fails_to_be_typeset(parts, interpreter):
    text = mathtext("".join(parts), interpreter)
    dollars = text.count("$") - text.count(r"\$")
    if dollars and dollars % 2 == 0:  # as Matplotlib decides
        assert MathTextParser("path").parse(text).width >= 0


@given(st.lists(st.integers(-6, 6), min_size=1), st.sets(st.integers(-5, 5), min_size=2))
def test_hist_counts_each_value_at_its_nearest_centre(values, centres):
    centres = sorted(centres)
    nearest = [min(centres, key=lambda centre: abs(centre - value)) for value in values]
    assert_array_equal(ml.hist(values, centres), [[nearest.count(one) for one in centres]])
    assert not pyplot.get_fignums()


def test_bars_and_histograms_have_their_heights():
    ml.bar(np.array([[1.0, 2], [3, 4]]), "stacked")
    assert [path.vertices[:, 1].max() for path in pyplot.gca().collections[1].get_paths()] == [3, 7]
    assert_array_equal(ml.get(ml.histogram([1, 2, 2, 4], [0, 2, 4]), "Values"), [[1, 3]])


def test_the_contour_matrix():
    matrix, _ = ml.contour([0, 2], [0, 1], np.array([[0.0, 4], [0, 4]]), [1, 1], nargout=2)
    assert_array_equal(matrix[:, 0], [1, 2])
    assert sorted(matrix[:, 1:].T.tolist()) == [[0.5, 0], [0.5, 1]]


def test_an_image_indexes_the_colormap_unless_it_is_scaled():
    ml.image(np.array([[1.0, 2, 9]]))
    ml.colormap(np.eye(3))
    (image,) = pyplot.gca().images
    assert_array_equal(image.to_rgba(image.get_array())[0, :, :3], np.eye(3))
    ml.imshow(np.array([[0, 51]], np.uint8))
    (image,) = pyplot.gca().images
    assert_allclose(image.to_rgba(image.get_array())[0, :, 0], [0, 0.2])


@pytest.mark.parametrize(
    "earlier",
    [
        lambda: (ml.imshow(np.eye(9)), ml.title("image")),
        lambda: (ml.scatter([50, 90], [1, 2]), ml.xlim([0, 99]), ml.legend("a")),
        lambda: (ml.bar([5, 6]), ml.grid("on"), ml.xlabel("x", "FontSize", 20)),
    ],
    ids=["image", "scatter", "bar"],
)
def test_a_replaced_plot_leaves_no_trace(earlier):
    pictures = []
    for first in (lambda: None, earlier):
        ml.figure("Position", [0, 0, 200, 150])
        first()
        ml.plot([1, 2, 4])
        ml.xlabel("n")
        pyplot.gcf().canvas.draw()
        pictures.append(np.array(pyplot.gcf().canvas.buffer_rgba()))
    assert_array_equal(*pictures)
