"""DisTools. Each case starts from the features, so its time includes that of the distances."""

from scipy.sparse import csgraph
from scipy.spatial import distance
from sklearn import metrics, model_selection, neighbors

from cases.case import Case, each
from cases.problem import Problem
from prpy import *

VOTES = neighbors.KNeighborsClassifier(3, metric="precomputed")


def on_matrix(ours: object, peer: object = None, library: str = "scikit-learn") -> Case:
    return Case(ours, peer, library).square(1000, 2).varying("kind")


def cubic(ours: object, peer: object = None) -> Case:
    return on_matrix(ours, peer, "SciPy")._replace(usual=300, time_power=3)


def on_pairs(routine: Mapping, metric: str) -> Case:
    case = on_matrix(
        lambda p: routine(p.t, p.a), lambda p: distance.cdist(p.z, p.x, metric), "SciPy"
    )
    return case.varying("features")


def euclidean(p: Problem, new: bool = False) -> object:
    return metrics.euclidean_distances(p.z if new else p.x, p.x)


def classified(u: Mapping, p: Problem) -> object:
    return eudistm(p.t, p.a) * (eudistm(p.a) * u) * labeld


def signed(p: Problem) -> Dataset:
    return setsig(p.a, [p.a.shape[1] - 1, 1])


SQUARE = {"usual": 1000, "time_power": 2, "memory_power": 2, "axes": "kind"}
CASES = {
    "eudistm": on_pairs(eudistm, "euclidean"),
    "lpdistm": on_pairs(lpdistm, "cityblock"),
    "cosdistm": on_pairs(cosdistm, "cosine"),
    "corrdistm": on_pairs(corrdistm, "correlation"),
    **each(
        "makesym disnorm dissimt asymmetry issym intrdim nne nnerror1 nnerror2 protselfd",
        lambda routine, p: routine(eudistm(p.a)),
        **SQUARE,
    ),
    **each("pe_distm psdistm", lambda routine, p: routine(signed(p)), **SQUARE),
    **each("pe_em psem", lambda routine, p: routine(lpdistm(p.a), [5, 2]), **SQUARE),
    **each("getsig setsig euspace nef", lambda routine, p: routine(signed(p)), axes=""),
    "genddat": on_matrix(lambda p: genddat(eudistm(p.a), 0.5)),
    "seldclass": on_matrix(lambda p: seldclass(eudistm(p.a), 1)),
    "dspath": on_matrix(lambda p: dspath(distm(p.a), 0, 1)),
    "makemetric": cubic(
        lambda p: makemetric(distm(p.a)),
        lambda p: csgraph.floyd_warshall(distance.cdist(p.x, p.x, "sqeuclidean")),
    ),
    "nmf": cubic(lambda p: nmf(distm(p.a))),
    "checkeucl": cubic(lambda p: checkeucl(lpdistm(p.a))),
    "knndc": on_matrix(
        lambda p: classified(knndc(3), p),
        lambda p: VOTES.fit(euclidean(p), p.y).predict(euclidean(p, new=True)),
    ),
    "parzenddc": on_matrix(lambda p: classified(parzenddc, p)),
    "pe_knnc": Case(lambda p: p.t * pe_knnc(signed(p), 3) * labeld).square(),
    "testkd": on_matrix(lambda p: testkd(eudistm(p.t, p.a), 3)),
    "testpd": on_matrix(lambda p: testpd(eudistm(p.t, p.a), p.width / 4)),
    "crossvald": on_matrix(
        lambda p: crossvald(eudistm(p.a), knndc(3), 10),
        lambda p: model_selection.cross_val_score(VOTES, euclidean(p), p.y, cv=10),
    ),
    "clevald": on_matrix(lambda p: clevald(eudistm(p.a), knndc(1), [20, 30, 40], None, 5)),
}
