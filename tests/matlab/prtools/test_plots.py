import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy import matlab as ml
from prpy.matlab.runtime.values import as_cell


@pytest.fixture
def a():
    x = np.array([[0.0, 0], [1, 3], [2, 1], [8, 19], [9, 20], [10, 16]])
    return prdataset(x, [1, 1, 1, 2, 2, 2])


def legend_texts():
    return [text.get_text() for text in pyplot.gca().get_legend().get_texts()]


def test_scatterd_replaces_and_fixes_the_limits(a):
    ml.plot([100, 200])
    assert ml.scatterd(a).shape == (1, 4)  # two classes and two labels
    assert_allclose(ml.axis(), [[-0.5, 10.5, -1, 21]])
    assert (len(pyplot.gca().lines), pyplot.gca().get_xlabel()) == (2, "Feature 1")
    assert pyplot.gca().get_legend() is None
    ml.scatterd(a[:, :1])
    assert_allclose(ml.axis(), [[-0.5, 10.5, -0.5, 0.5]])


def test_plotc_adds_a_line_on_the_boundary_and_ends_the_hold(a):
    ml.scatterd(a)
    ml.hold("on")
    line = ml.plotc(nmc(a), "r--", 3)
    points = np.vstack([ml.get(line, "XData"), ml.get(line, "YData")]).T
    distances = distm(points, meancov(a)[0].data)
    assert_allclose(distances[:, 0], distances[:, 1], rtol=1e-3)
    assert (ml.get(line, "LineStyle"), ml.get(line, "LineWidth"), ml.ishold()) == ("--", 3, False)


def test_a_cell_of_classifiers_gets_a_legend_which_later_plots_leave(a):
    ml.scatterd(a)
    w = [setname(nmc(a), "one_1"), setname(knnc(a, 1), "two")]
    ml.plotc(as_cell(w), np.array([list("k--"), list("r- ")]))
    ml.plotm(parzenm(a))
    assert legend_texts() == ["one_1", "two"]


def test_a_plot_without_data_is_a_mapping(a):
    assert ml.mtimes(a, ml.scatterd("legend"), nargout=0) is None
    assert legend_texts() == ["1", "2"]
    assert ml.get(ml.mtimes(nmc(a), ml.plotc()), "Type") == "line"
    line = ml.mtimes(ml.Struct(error=[0.3, 0.1], xvalues=[2, 5]), ml.plote())
    assert_array_equal(ml.get(line, "YData"), [[0.3, 0.1]])


def test_plotroc_holds(a):
    x = oc_set(a, 1)
    curves = [ml.plotroc(ml.dd_roc(x * w), "r") for w in (gauss_dd(x), nndd(x))]
    ml.legend(curves, "Gauss", "NN")
    assert ml.findobj("tag", "curve").size == 2
    assert legend_texts() == ["Gauss", "NN"]


def test_the_grid_runs_up_each_column_and_plotg_reads_it_so():
    grid = ml.gendatgrid(np.array([[0.0, 0], [4, 8]]), [3, 2])
    assert_array_equal(grid, [[-1, -2], [-1, 10], [2, -2], [2, 10], [5, -2], [5, 10]])
    ml.plotg(grid, grid[:, :1] - 1, "k")
    assert_allclose(pyplot.gca().collections[0].allsegs[0][0][:, 0], 1)


def test_classim_draws_if_no_output_is_taken():
    pixels = im2feat(np.dstack([np.eye(2), 1 - np.eye(2)]))
    assert ml.classim(pixels, nargout=0) is None
    assert_array_equal(pyplot.gca().images[0].get_array(), ml.classim(pixels))


def test_a_script_has_prtools_grid_and_leaves_prpys_alone(tmp_path):
    script = tmp_path / "script.m"
    script.write_text("before = gridsize; gridsize(4); after = gridsize;")
    assert (ml.run(script), gridsize()) == ({"before": 30, "after": 4}, 100)


def test_the_boundary_of_one_output_is_black_and_where_that_is_zero(a):
    ml.scatterd(a)
    line = ml.plotc(affine(np.array([[1.0], [0]]), -4, None, ["target"]), "--")
    assert_allclose(ml.get(line, "XData"), 4, atol=0.01)
    assert_array_equal(ml.get(line, "Color"), [[0, 0, 0]])


def test_a_users_classifier_is_called_once_on_the_whole_grid(tmp_path):
    (tmp_path / "slope.m").write_text(
        "function d = slope(x, w)\n"
        "global sizes\n"
        "sizes = [sizes size(x, 1)];\n"
        "d = setdat(x, [+x * [2; 0], +x * [0; 1]], w);\n"
    )
    (tmp_path / "script.m").write_text(
        "global sizes\n"
        "axis([-1 2 -3 3]);\n"
        "h = plotc(prmapping('slope', 'trained', [], [1; 2], 2, 2));\n"
        "calls = sizes; x = h.XData; y = h.YData;\n"
    )
    final = ml.run(tmp_path / "script.m")
    assert final["calls"] == 31 * 31
    assert np.ptp(final["y"]) > 4.5
    assert_allclose(final["y"], 2 * final["x"], atol=0.01)
