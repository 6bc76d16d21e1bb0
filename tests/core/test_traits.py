"""A routine is what it declares, whatever its name and wherever its file."""

import inspect

import numpy as np
import pytest
from sklearn.base import is_classifier, is_clusterer, is_regressor
from sklearn.utils import get_tags

import prpy
from prpy import *
from prpy.core.traits import resolved
from prpy.transform.affine import Affine

A = iris()
DECLARING = [one for one in map(vars(prpy).get, prpy.__all__) if hasattr(one, "traits")]


def transformer(name, module=__name__):
    def function(a):
        return Affine(np.eye(a.shape[1]), np.zeros(a.shape[1]))

    function.__name__, function.__module__ = name, module
    return trainable(function)


@pytest.mark.parametrize(
    "name", ["weakc", "regoptc", "rejectm", "bhatm", "mds", "misval", "onec", "from_sklearn"]
)
def test_the_name_of_a_routine_changes_nothing(name):
    assert get_tags(to_sklearn(transformer(name))) == get_tags(to_sklearn(transformer("other")))


@pytest.mark.parametrize("module", ["prpy.cluster.moved", "prpy.evaluate.moved"])
def test_the_module_of_a_routine_changes_nothing(module):
    def same(a):
        return a.data

    same.__module__ = module
    u = ldc * fixed(same)
    assert is_classifier(to_sklearn(u))
    assert prcrossval(A, u, 3, rng=0) == prcrossval(A, ldc, 3, rng=0)


def test_a_users_routine_has_the_role_that_it_declares():
    @fixed(role="clusterer")
    def halves(a):
        return 1 + (a.data[:, 0] > np.median(a.data[:, 0]))

    @fixed(role="measure")
    def largest(a):
        return a.data.max()

    assert is_clusterer(to_sklearn(halves))
    with pytest.raises(PrpyError, match="followed by largest"):
        prcrossval(A, ldc * largest, 3)


def test_a_role_may_follow_from_the_parameters():
    assert is_regressor(to_sklearn(regoptc(None, ridger, ["auto"])))
    assert is_classifier(to_sklearn(regoptc(None, knnc, ["auto"])))


@pytest.mark.parametrize("routine", DECLARING, ids=lambda routine: routine.__name__)
def test_the_declared_indices_are_the_documented_ones(routine):
    parameters = inspect.signature(routine).parameters
    declared = set(resolved(routine.traits.index_parameters, {}))
    documented = {
        name
        for line in inspect.getdoc(routine).splitlines()
        if " : " in line and "indices" in line.split(" : ")[1]
        for name in line.split(" : ")[0].split(", ")
    }
    assert documented & set(parameters) <= declared <= set(parameters)


D = np.sqrt(distm(A[::3]))
TARGETS = gendatsin(40, rng=0)
ONE_CLASS = oc_set(A, 1)
LABELLED_D = setfeatlab(D, D.labels)
BAGS = genmil(+A, np.where(A.nlab == 1, "positive", "negative"), np.arange(150) // 5)
WITH_INDEX_OUTPUTS = {
    dd_crossval: (ONE_CLASS, 3),
    dspath: (+D, 0, 49),
    find_target: (ONE_CLASS,),
    gendatmil: (BAGS, 0.5),
    genddat: (LABELLED_D, 0.5),
    getbags: (BAGS,),
    milcrossval: (BAGS, 3),
    miles: (BAGS,),
    mst_dd: (ONE_CLASS,),
    seldclass: (LABELLED_D, 1),
    confmat: (A.labels, A.labels, "ids"),
    dselproto: (D, 3),
    edicon: (D,),
    featrank: (A,),
    findfeatlab: (A, A.featlab[0]),
    findident: (A, 0),
    findlabels: (A, A.lablist[0]),
    findnlab: (A, 1),
    gendat: (A, 0.5),
    clusth: (A,),
    dclusth: (D,),
    hclust: (D,),
    kcentres: (D, 3),
    kernelm: (A,),
    labcmp: (A.labels, A.labels[::-1]),
    mds: (D,),
    modeclust: (A,),
    modeclustf: (A,),
    modeseek: (D,),
    nu_svr: (TARGETS,),
    pinvr: (TARGETS,),
    prcrossval: (A, None, 3),
    selclass: (A, 1),
    seldat: (A, 1),
    **dict.fromkeys([svc, nusvc, libsvc, nulibsvc], (A,)),
    **dict.fromkeys([featself, featselb, featseli, featsellr, featselm, featselp], (A,)),
    featselo: (A, "maha-s", 2),
}


@pytest.mark.parametrize(
    "routine", [one for one in DECLARING if one.traits.index_outputs], ids=lambda one: one.__name__
)
def test_declared_outputs_exist_and_hold_indices(routine):
    data, *parameters = WITH_INDEX_OUTPUTS[routine]
    outputs = routine(data, *parameters, full_output=True)._asdict()
    count = 2 * len(data) - 1 if routine in (clusth, dclusth, hclust) else len(data)  # of nodes
    for name in resolved(routine.traits.index_outputs, {"method": "ids"}):
        if name.startswith("dendro"):  # which hclust has with k, in the place of its result
            outputs = hclust(data, k=3, full_output=True)._asdict()
        found = eval(name, outputs)
        if isinstance(found, list) or found.dtype == object:
            found = np.concatenate(found if isinstance(found, list) else list(found.flat))
        assert set(np.abs(found[~np.isnan(found)]).flat) <= set(range(count))
