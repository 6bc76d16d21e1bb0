"""The bridge, where values recorded from Octave cannot tell."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import prpy
from prpy import matlab as ml
from prpy.matlab.library import find
from prpy.matlab.prtools.conversion import labels_to_matlab, labels_to_prpy, to_prpy
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from tests.contract import A
from tests.matlab.translator.translating import run


@given(st.lists(st.text("ab é", max_size=4).map(str.rstrip), min_size=1, max_size=5))
def test_names_come_back_from_a_char_matrix(names):
    assert labels_to_prpy(labels_to_matlab(np.array(names))).tolist() == names


def test_labels_keep_the_width_of_their_list():
    a = prpy.prdataset([0, 1, 9, 10], ["fig", "fig", "banana", "banana"])
    assert ml.mtimes(a[:1], prpy.nmc(a), prpy.labeld) == "fig   "


@pytest.mark.parametrize("name", ["classifier", "fixed", "importance", "read_table", "Dataset"])
def test_prpys_own_names_are_left_to_the_script(name):
    assert find(name) is None


def test_clusterings_count_from_one_in_both_directions():
    own = prpy.clustf(A, [2, 5])
    labc = ml.clustf(+A, [2, 5])
    assert_array_equal(labc, np.asarray(own) + 1)
    e, n = ml.clustcerr(labc, A, nargout=2)
    assert_array_equal(e, [prpy.clustcerr(own).e])
    assert_array_equal(n, [[2, 5]])
    assert_array_equal(ml.mtimes(A, ml.clustf([2, 5]), ml.clustcerr()), e)
    assert_array_equal(ml.mtimes(labc, ml.clustcerr(A)), e)


def test_a_prototype_classifier_names_its_prototypes_from_one():
    level = ml.clustk(A, 3)
    assert_array_equal(ml.getlabels(ml.nnprotoc(level, A)).ravel(), np.unique(level))


def test_a_product_gives_further_outputs():
    found = run("a = iris; [e, n] = a*ldc(a)*testc; [w, k] = a*knnc(3); [p, q] = a*{ldc, nmc};")
    assert (found["e"], found["n"].tolist(), found["k"]) == (0.02, [[0, 2, 1]], 3)
    assert (found["p"].routine, found["q"].routine) == ("ldc", "nmc")


def test_columns_are_chosen_where_densities_underflow():
    assert run("x = [900 900 900 900; 5 3 1 0]; c = x*ldc(iris)*labeld;")["c"].tolist() == [
        [3],
        [1],
    ]


def test_a_cell_of_numbers_has_no_product():
    with pytest.raises(MatlabError, match="datasets and mappings"):
        run("c = {1, 2} * 2;")


def test_a_curve_is_a_struct_that_a_script_may_change():
    e = run("e = cleval(iris, {nmc, ldc}, [3 6]); e.error = 2 * e.error; e.names = {'p', 'q'};")[
        "e"
    ]
    curve = to_prpy(e)
    assert curve.names == ["p", "q"]
    assert_array_equal(curve.error, e.error)
    assert e.error.shape == (2, 2)


def test_a_mapping_keeps_no_memory_of_its_arguments():
    cell = ml.cell_of([np.array([[1.0, 2]]), np.array([[1.0]])])
    kept = to_prpy(cell)
    cell[0, 0][0, 0] = 9
    assert kept[0].tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("testc(a*w);", "error on 150 test objects: 0.02\n"),
        ("a*w*testc;", "error on 150 test objects: 0.02\n"),
        ("testc(a, {w, nmc(a)});", "0.0733"),
        ("a*{w, nmc(a)}*testc;", "0.02"),
        ("confmat(a*w);", "Iris-setosa"),
        ("prcrossval(a, ldc, 3);", "3-fold cross-validation error on 150 objects"),
        ("prcrossval(a, ldc, 3, 2);", "3-fold cross-validation error on 150 objects"),
        ("prcrossval(a, {ldc, nmc}, 3);", "Bayes-Normal-1"),
        ("disperror({'set'}, {w, w}, [0.1 0.2]);", "0.2"),
        ("classnames(a);", "50  Iris-setosa"),
        ("parsc(w)", "Bayes-Normal-1"),
    ],
)
def test_a_statement_prints_its_result(statement, text, capsys):
    run(f"a = iris; w = ldc(a); {statement}")
    printed = capsys.readouterr().out
    assert text in printed and "ans" not in printed


def test_switches_and_taken_results_print_nothing(capsys, tmp_path):
    (tmp_path / "s.m").write_text(
        "prwaitbar off\nprwarning off\nprmemory inf\ngridsize 40\nprtime(inf)\nrandreset\n"
        "g = gridsize; a = iris; e = a*ldc(a)*testc; c = confmat(a*ldc(a));"
    )
    assert ml.run(tmp_path / "s.m")["g"] == 40 and not capsys.readouterr().out


def test_randreset_with_an_output_only_gives_the_state():
    found = run(
        "randreset(5); s = randreset; x = rand; randreset(s); y = rand; randreset; z = rand;"
    )
    assert found["x"] == found["y"] != found["z"]


def test_old_names_go_by_their_arguments():
    found = run(
        "a = dataset(+iris, getlab(iris)); w = pca(a, 2); u = pca([], 2); axes = pca(+a);"
        "labels = kmeans(a, 3); [~, centres] = kmeans(+a, 3); e = crossval(a, ldc, 150, 1, 0);"
    )
    assert found["w"].shape == (4, 2) and found["u"].kind == "untrained"
    assert (found["axes"].shape, found["centres"].shape) == ((4, 4), (3, 4))
    assert found["labels"].shape == (150, 1)
    assert_allclose(found["e"], 0.02)


def test_sets_are_found_along_the_path_and_keep_their_identifiers(tmp_path):
    (tmp_path / "sets").mkdir()
    script = tmp_path / "script.m"
    script.write_text(f"a = iris; a = a([7 60], :); save('{tmp_path}/sets/sonar.mat', 'a');")
    ml.run(script)
    script.write_text("named = getident(sonar); load sonar; loaded = getident(a);")
    found = ml.run(script, path=[tmp_path / "sets"])
    assert found["named"].tolist() == found["loaded"].tolist() == [[7], [60]]


@pytest.mark.parametrize(
    "source",
    [
        "[e, c, n, w] = prcrossval(iris, ldc, 3);",
        "[w, j] = svc(iris);",
        "w = nmc(iris, 1, 2, 3);",
        "e = crossval('mcr', [1; 2]);",
    ],
)
def test_what_prpy_cannot_give_is_refused(source):
    with pytest.raises(UnsupportedError):
        run(source)


def test_the_distance_to_a_missing_object_is_missing():
    found = run(
        "x = [0 0; 3 4]; p = [NaN NaN; 0 1]; d = distm(x, p); e = distm(p); f = distm(p, x);"
        "a = distm(prdataset(x, [1; 2]), p);"
    )
    for one in (found["d"], found["f"].T, +found["a"]):
        assert_array_equal(one, [[np.nan, 1], [np.nan, 18]])
    assert_array_equal(found["e"], [[0, np.nan], [np.nan, 0]])
