"""Untrained and fixed mappings from MAT files. make_calls.m says what the table's columns are."""

import pickle

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_equal
from PIL import Image

import prpy
from prpy import *
from prpy.core.routine import Routine
from prpy.io.matlab.mappings import mapping_from
from prpy.io.matlab.mappings.calls import fixed_call
from prpy.io.matlab.mappings.routines import mapping_routines
from prpy.io.matlab.values import Fields
from tests.io.matlab_files import FILES

STORED = loadmat(FILES / "calls.mat")
DATA = STORED["data"]
TABLE = [line.split("\t") for line in (FILES / "calls.tsv").read_text().splitlines()]
CASES = [
    pytest.param(DATA[name], python, check, case, id=f"{name} * {matlab}")
    for (name, matlab, python, check), case in zip(TABLE, STORED["cases"], strict=True)
]
LOADED = {row[1]: case["w"] for row, case in zip(TABLE, STORED["cases"], strict=True)}
A = DATA["a"]


def as_numbers(result):
    if isinstance(result, tuple):
        return as_numbers(result[0])
    if isinstance(result, list):
        return np.concatenate([as_numbers(item).ravel() for item in result])
    if isdatafile(result):
        return as_numbers(list(result.source.images()))
    return np.asarray(result)


def outputs(data, w):
    randreset(1)
    result = data * w
    return as_numbers(data * result if isinstance(result, Mapping) else result)


def stored(routine, data, kind="untrained", **fields):
    sizes = {"size_in": 0.0, "size_out": 0.0}
    return Fields({"mapping_file": routine, "mapping_type": kind, "data": data} | sizes | fields)


@pytest.mark.parametrize(("data", "python", "check", "case"), CASES)
def test_a_loaded_mapping_is_the_expression_that_made_it(data, python, check, case, tmp_path):
    found = outputs(data, case["w"])
    if python != "-":
        written = outputs(data, eval(python, vars(prpy) | DATA | {"np": np}))
        if found.dtype.kind == "f":
            assert_allclose(found, written, rtol=1e-12, atol=1e-14)
        else:
            assert_equal(found, written)
    if check in ("equal", "signs"):
        expected = np.atleast_2d(case["outputs"])
        rows = found.reshape(-1, expected.shape[1])
        rows = rows[:: -(-len(rows) // 5)]
        signs = np.sign((rows * expected).sum(axis=0)) if check == "signs" else 1
        assert_allclose(rows * signs, expected, rtol=1e-6, atol=1e-7 * np.abs(expected).max())
    save(tmp_path / "w.prpy", case["w"])
    again = pickle.loads(pickle.dumps(load(tmp_path / "w.prpy")))
    assert (repr(again), again.name) == (repr(case["w"]), case["w"].name)
    if check == "equal":
        assert_equal(outputs(data, again), found)


@pytest.mark.parametrize("chain", STORED["chains"], ids=lambda chain: chain["recipe"])
def test_a_trained_chain_takes_datafiles_and_datasets_of_images(chain, tmp_path):
    padded = np.zeros((16, 20, 20))
    for n, picture in enumerate(STORED["pictures"]):
        (folder := tmp_path / "images" / ("wide" if n >= 8 else "narrow")).mkdir(
            exist_ok=True, parents=True
        )
        Image.fromarray(picture).save(folder / f"{n:02}.png")
        padded[n, : picture.shape[0], : picture.shape[1]] = picture / 256
    save(tmp_path / "w.prpy", chain["w"])
    for images in (prdatafile(tmp_path / "images"), im2obj(padded)):
        for w in (chain["w"], load(tmp_path / "w.prpy")):
            d = images * w
            assert_allclose(+d, chain["outputs"], rtol=1e-6, atol=1e-300)
            assert d.featlab.tolist() == ["narrow", "wide"]


def test_names_pass_to_what_is_trained():
    u = LOADED["setname(knnc([], 3), 'Mine')"]
    assert (u.kind, u.name, (A * u).name, (A * u).k) == ("untrained", "Mine", "Mine", 3)
    assert knnc.name != "Mine"


def test_the_outputs_of_a_chain_on_images_keep_their_names():
    w = LOADED["setlabels(im * (im_gauss * pcam([], 2) * udc), [7; 8])"]
    assert (DATA["im"] * w).featlab.tolist() == [7, 8]


def test_gendat_in_a_chain_chooses_the_training_set():
    randreset(1)
    w = A * LOADED["gendat([], 0.5) * nmc"]
    randreset(1)
    assert_allclose(+(A * w), +(A * nmc(gendat(A, 0.5)[0])))


def test_a_cell_array_of_classifiers_is_a_list(tmp_path):
    cell = np.array([stored("udc", np.empty(0, object)), stored("knnc", 3.0)], object)
    scipy.io.savemat(tmp_path / "u.mat", {"u": cell})
    assert A * (A * prload(tmp_path / "u.mat", "u")) * testc == A * (A * [udc, knnc(3)]) * testc


def test_costs_on_an_untrained_mapping_are_applied():
    cost = 2 - 2 * np.eye(3)
    assert_allclose(outputs(A, mapping_from(stored("udc", [], cost=cost))), +(A * udc(A)) @ -cost)


@pytest.mark.parametrize(
    ("fields", "written"),
    [
        (stored("pca", 2.0), pcam(2)),
        (stored("udc", [0.0]), udc),
        (stored("parzenm", [0.5, 1.0]), parzenm(0.5)),
        (stored("svc", [stored("proxm", ["r", 2.0, None]), 3.0]), svc(proxm("r", 2), 3)),
        (stored("featsel", np.array([[3.0, 1]]), "fixed", size_out=2.0), featsel([2, 0])),
        (stored("featsel", np.array([[True, False, True]]), "fixed", size_in=3.0), featsel([0, 2])),
        (
            stored("wvotec", [stored("stacked", [stored("udc", [])] * 2)]),
            stacked([udc] * 2) * wvotec,
        ),
        (
            stored("dyadicm", [stored("stacked", [stored("udc", [])] * 2), 2.0, -1.0, None]),
            udc,
        ),
    ],
    ids=lambda value: value["mapping_file"] if isinstance(value, Fields) else "",
)
def test_layouts_of_earlier_releases(fields, written):
    assert_allclose(outputs(A, mapping_from(fields)), outputs(A, written))


def test_parallel_classifiers_without_sizes_take_those_of_the_joined_sets():
    joined, u = horzcat(A[:, :1], A[:, 1:]), stored("parallel", [stored("udc", [])] * 2)
    assert_allclose(outputs(joined, mapping_from(u)), outputs(A, parallel([udc, udc], [1, 2])))


def test_roc_is_prroc():
    assert repr(mapping_from(stored("roc", [None, 2.0, 10.0], "fixed"))) == repr(
        prroc(clas=2, n=10)
    )


@pytest.mark.parametrize(
    ("routine", "parameters", "written"),
    [
        ("filtim", ["im_resize", [np.array([[4.0, 4]]), "nearest"]], im_resize([4, 4])),
        ("filtim", ["im_invert", []], im_invert),
        ("im_gauss", [1.0, 0.0], im_gauss(1, 0)),
        ("times", [2.0], 2 * mapm(np.positive)),
        ("double", [], mapm(np.positive)),
    ],
)
def test_calls_that_a_datafile_queues(routine, parameters, written):
    assert_allclose(+(DATA["im"] * fixed_call(routine, parameters)), +(DATA["im"] * written))


def test_a_function_handle_counts_as_its_name():
    handle = Fields(function="sqrt")
    handle.classname = "function_handle"
    assert mapping_from(stored("filtm", [handle], "fixed"))(np.array([[4, 9]])).tolist() == [[2, 3]]


@pytest.mark.parametrize(
    "name",
    [
        "save",
        "savemat",
        "load",
        "prload",
        "prtime",
        "randreset",
        "regoptc",
        "scatterd",
        "seterr",
        "eval",
    ],
)
def test_a_file_can_name_only_mappings_and_arithmetic(name):
    calls = [stored(name, []), stored("modeclust", [None, name], "fixed")]
    calls += [
        stored(wrapper, [name], "fixed") for wrapper in ("mapm", "filtm", "filtim", "dyadicm")
    ]
    calls += [stored("filtim", ["mapm", [name]], "fixed"), stored("mapm", ["filtm", name], "fixed")]
    for fields in calls:
        with pytest.raises(PrpyError, match=f"'{name}', which"):
            mapping_from(fields)


def test_no_routine_that_a_file_can_name_comes_from_files_plots_or_settings():
    packages = {routine.__module__.split(".")[1] for routine in mapping_routines().values()}
    assert not packages & {"core", "interop", "io", "matlab", "plot", "workbench"}
    assert all(isinstance(routine, Routine) for routine in mapping_routines().values())


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        (stored("drbmc", []), "it runs 'drbmc', which is none of prpy's mappings. Build"),
        (stored("knnc", [-3.0]), r"prpy's knnc does not take .*\(k must be"),
        (stored("knnc", [3.0, 4.0]), "prpy's knnc does not take .*2 parameters"),
        (stored("mclassc", [None, "single"]), "classf is missing"),
        (stored("featsel", [0.0], "fixed"), "j must be whole numbers of at least 1"),
        (stored("featsel", 4.0, "fixed", size_in=3.0), "a feature that is not among its 3"),
        (stored("featsel", 1.0, "fixed", size_in=1e10), "its size_in must be"),
        (stored("svc", [None, 1.0, Fields(mean_centering=0.0)]), "option 'mean_centering'"),
        (stored("filtm", ["@(x)x.^2"], "fixed"), "Write that function in Python"),
        (stored("fixedcc", [None, "perc", "", 120.0], "combiner"), "percentile must be"),
        (stored("fixedcc", [None, "knn", ""], "combiner"), "combining rule 'knn'"),
        (stored("scatterd", [], "fixed"), "'scatterd', which a file may not name"),
        (stored("udc", [], out_conv=7.0), "its out_conv must be"),
        (stored("knnc", [], "trained"), "train prpy's knnc"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_has_a_cause_and_a_remedy(fields, reason):
    with pytest.raises(PrpyError, match=reason) as caught:
        mapping_from(fields)
    assert "MATLAB" not in str(caught.value)


def test_an_operator_writes_into_none_of_its_operands():
    with pytest.raises(PrpyError, match="'exp' takes 1 operand, but got 2"):
        A * fixed_call("exp", [np.zeros((1, 3))])
