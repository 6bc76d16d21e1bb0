"""dd_tools' descriptions by a boundary, and its proximities."""

from collections.abc import Callable
from typing import Any

from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.svm import OneClassSVM

from cases.case import Case
from prpy import *


def width(p: Any) -> float:
    """The root of the total variance."""
    return float(p.x.var(axis=0).sum() ** 0.5)


def one_class_svm(p: Any) -> Any:
    return OneClassSVM(gamma=width(p) ** -2, nu=0.1).fit(p.x).predict(p.z)


def describing(u: Callable[[float], Mapping], peer: Any = None) -> Case:
    """Train with a parameter that suits the width of the data, and decide on as many objects."""
    return Case(lambda p: p.z * (p.x * u(width(p))) * labeld, peer)


CASES = {
    "svdd": describing(lambda s: svdd(0.1, s), one_class_svm).square(5000),
    "incsvdd": describing(lambda s: incsvdd(0.1, "r", s), one_class_svm).square(5000),
    "ksvdd": describing(lambda s: ksvdd(0.1, dd_proxm("r", s)), one_class_svm).square(5000),
    "lpdd": describing(lambda s: lpdd(0.1, s * s)).square(2000),
    "dlpdd": Case(lambda p: dlpdd(sqeucldistm(p.x, p.z[:200]) ** 0.5)),
    "ball_dd": describing(lambda s: ball_dd()),
    "mpm_dd": describing(lambda s: mpm_dd(0.1, s)).square(2000),
    "dd_proxm": Case(
        lambda p: (p.z * dd_proxm(p.x, "r", width(p))).data,
        lambda p: rbf_kernel(p.z, p.x, gamma=width(p) ** -2),
    ).square(2000, 2),
    "sqeucldistm": Case(
        lambda p: sqeucldistm(p.z, p.x), lambda p: euclidean_distances(p.z, p.x, squared=True)
    ).square(2000, 2),
}
