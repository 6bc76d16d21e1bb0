"""The get and set functions, on datasets and on mappings."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prpy import *
from prpy.testing import assert_same

A = setlablist(iris()[::3], ["fig", "kiwi", "pear"])
G = changelablist(addlabels(A, ["left", "right"] * 25, "grp"), 1)
COST = np.array([[0, 1, 2], [3, 0, 1], [1, 7, 0]])
CLASSIFIERS = {
    "plain": lambda a: ldc(a),
    "posteriors": lambda a: qdc(a) * classc,
    "chain": lambda a: a * (misval("mean") * pcam(2) * knnc(3)),
    "combined": lambda a: [ldc(a), qdc(a)] * meanc,
}


@pytest.mark.parametrize("train", CLASSIFIERS.values(), ids=CLASSIFIERS)
def test_what_is_set_on_a_mapping_acts_and_is_kept(train, tmp_path):
    w = train(A)
    v = setlabels(setcost(setuser(setname(w, "k"), "lab 2", "origin"), COST), ["z", "y", "x"])
    save(tmp_path / "w.prpy", v)
    for one in (v, load(tmp_path / "w.prpy"), pickle.loads(pickle.dumps(v))):
        assert (one.name, getuser(one, "origin")) == ("k", "lab 2")
        cost, lablist = getcost(one, full_output=True)
        assert cost.tolist() == COST.tolist() and lablist.tolist() == ["z", "y", "x"]
        assert_allclose(+(A * one), -(+(A * w)) @ COST)
        assert (A * one).featlab.tolist() == ["z", "y", "x"]
        assert_allclose(+(A * setcost(one, None)), +(A * w))
        assert_allclose(+(A * setcost(one, COST.T)), -(+(A * w)) @ COST.T)
    assert w.labels.tolist() == ["fig", "kiwi", "pear"] and w.user is None
    assert_array_equal(getcost(w), 1 - np.eye(3))


@pytest.mark.parametrize("train", CLASSIFIERS.values(), ids=CLASSIFIERS)
def test_a_column_for_rejection_comes_and_goes(train):
    w = setcost(train(A), np.c_[COST, [0.1] * 3])
    assert w.labels.tolist() == ["fig", "kiwi", "pear", ""] and getcost(w).shape == (3, 4)
    assert setcost(setlabels(w, "plum", 0), None).labels.tolist() == ["plum", "kiwi", "pear"]


def test_costs_come_from_a_dataset_or_a_classifier_by_class_name():
    source = setcost(setlablist(A, ["pear", "kiwi", "fig"]), COST)
    for one in (source, ldc(source)):
        assert_array_equal(getcost(setcost(nmc(A), one)), COST[::-1, ::-1])
    assert_same(A * setcost(ldc(A), COST), A * ldc(setcost(A, COST)))


def test_labels_on_a_mapping_rename_and_merge_its_classes():
    w = setlabels(ldc(A) * classc, ["one", "other", "other"])
    assert A * ldc(A) * testc == 0 == setlablist(A, ["one", "other", "other"]) * w * testc
    assert setlabels(pcam(A, 2)).labels.tolist() == [1, 2]
    assert (A * setlabels(pcam(2), ["p", "q"])).labels.tolist() == ["p", "q"]


def test_notes_on_a_bare_name_stay_with_the_copy(tmp_path):
    save(tmp_path / "u.prpy", u := setuser(ldc, [4, 5]))
    for one in (u(0.1), load(tmp_path / "u.prpy"), pickle.loads(pickle.dumps(u))):
        assert getuser(one) == getuser(one, "user") == [4, 5] and getuser(one, "user", 2) == 5
    assert getuser(ldc) is None


@settings(max_examples=25, derandomize=True)
@given(st.lists(st.sampled_from("pqr"), min_size=3, max_size=3), st.booleans())
def test_merging_classes_is_relabelling_their_objects(names, soft):
    a = setprior(setnlab(A, 0, [0]), [0.2, 0.3, 0.5])
    b = setlablist(setlabtype(a, "soft") if soft else a, names)
    assert b.lablist.tolist() == list(dict.fromkeys(names))
    assert getlab(b).tolist() == ["", *(names[n - 1] for n in a.nlab[1:])]
    assert_allclose(b.prior, [a.prior[np.array(names) == name].sum() for name in b.lablist])


def test_names_as_text():
    a = prdataset([[1, 2]] * 3, [10, 2.5, 10])
    assert getlablist(a, "string").tolist() == ["2.5", "10"]
    assert getfeatlab(a, 1).tolist() == ["1", "2"]
    assert getident(a, "string").tolist() == ["0", "1", "2"]
    assert setfeatlab(a, "mass", 1).featlab.tolist() == ["", "mass"]


def test_all_identifiers_at_once():
    fields = getident(setident(A, np.arange(50) % 2, "side"), "")
    assert list(fields) == ["ident", "side"]
    assert_array_equal(getident(setident(G, fields, ""), "side"), np.arange(50) % 2)


def test_further_outputs():
    assert getsize(A, full_output=True)._asdict() == {"m": 50, "k": 4, "c": 3}
    assert getfeatsize(A * setfeatsize([2, 2]), full_output=True) == (2, 2, 1)
    _, nlab, ident = getdata(A, [3, 1], full_output=True)
    assert (nlab[0], nlab[-1], ident[-1]) == (3, 1, 48)
    w, v = featsel(4, [2, 0], full_output=True)
    assert_same([A * w, A * v], [A[:, [2, 0]], A[:, [1, 3]]])


@pytest.mark.parametrize(
    ("val", "message"),
    [
        ("remove", "Removed 1 object with 2 missing values."),
        ("f-remove", "Removed 2 features with 2 missing values."),
        ("c-mean", "Replaced 2 missing values by the class mean."),
        (0, "Replaced 2 missing values by 0."),
        (np.nan, ""),
    ],
)
def test_misval_reports_what_it_did(val, message):
    x = +A
    x[3, :2] = np.nan
    assert misval(setdata(A, x), val, full_output=True).msg == message


def test_selecting_by_lists_and_by_other_labellings():
    parts, rows = selclass(A, [["pear"], [1, 2]], full_output=True)
    assert [part.lablist.tolist() for part in parts] == [["pear"], ["fig", "kiwi"]]
    assert_array_equal(+parts[0], +A[rows[0]])
    for b in (seldat(G, [2, "grp"]), G * seldat(["right", "grp"]), (G * selclass("grp"))[1]):
        assert_same(b, selclass(G, 2, "grp"))
    assert len(seldat(G, ["fig", "pear"])) == len(seldat(G, [[1], [3]])) == 33


def test_functions_by_their_matlab_names():
    x = np.array([[0, 1, 1.5, 2, 3, 9]])
    assert (x * filtm("histc", [[1, 2, 3]])).tolist() == [[2, 1, 1]]
    assert_allclose(x * (mapm("uminus") * mapm("exp")), np.exp(-x))
    assert islabtype(A * mapm("setlabtype", "targets"), "target")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("setlabels(ldc(A), ['p', 'q'])", "2 names for 3 outputs"),
        ("setlabels(ldc, 'p', 0)", "does not know its outputs yet"),
        ("setcost(ldc(A), np.eye(2))", "costs are 2 x 2, for 3 outputs"),
        ("setcost(ldc(A), COST, ['p', 'q', 'r'])", "Use the same names"),
        ("setfeatlab(A, ['p', 'q'], 0)", "2 names for 1 feature"),
        ("setlablist(setlabtype(A, 'targets'), [1, 1, 2])", "must all differ"),
        ("(A * ldc(A))[:, 'plum']", "no feature is called 'plum'.*'fig', 'kiwi'"),
        ("A[A > 5]", r"\(\+a\)\[\+a > 5\]"),
        ("getfeatsize(A, 0)", "n must be a whole number of at least 1"),
        ("getident(A, 'file')", r"'file' in getident\(a, ''\)"),
        ("A * misval([], [0, 1])", r"np.isnan\(a\).sum"),
        ("seldat(A, [[1], [2, 3]])", "selclass"),
        ("mapm(A, 'loadmat')", "must be a function"),
    ],
)
def test_bad_input_says_what_to_write(line, message):
    with pytest.raises(PrpyError, match=message):
        eval(line)


@pytest.mark.parametrize(
    "u", [ldc, knnc(3), pcam(2) * ldc, stacked([ldc, nmc]), 2 * ldc, misval * ldc], ids=repr
)
def test_the_name_and_the_user_field_outlast_training(u):
    u = setuser(setname(u, "mine"), {"run": 7})
    fitted = to_sklearn(u, "transformer").fit(+A, getlab(A)).mapping_
    for w in (A * u, A * (u * classc), (A * u)[:, :2], fitted):
        assert (getname(w), getuser(w)) == ("mine", {"run": 7})


def test_a_name_follows_the_parameters_unless_it_was_set():
    for u, name in [(knnc(1), "3-NN"), (setname(knnc(1), "mine"), "mine")]:
        w = to_sklearn(setuser(u, 7)).set_params(k=3).fit(+A, getlab(A)).mapping_
        assert (w.name, w.user, w.k) == (name, 7, 3)
        assert setdata(u, 3, "k").name == name
