"""dd_tools' descriptions by a boundary, and its proximities."""

from prpy import *
from tests.contract import A
from tests.contract.oneclass import one_class


def kernel_matrix(a):
    return one_class(a) * dd_proxm(a, "r", 3)


PARAMETERS = {
    sqeucldistm: (A[:5],),
    dd_proxm: ("g", 1, 0.5),
    svdd: ([0.2, 0.5], 2),
    incsvdd: (0.2, "e", 3),
    ksvdd: ([0.2, 0.5],),
    lpdd: (0.2, 5, "d", 1),
    dlpdd: (0.2,),
    ball_dd: (0.2, 2),
    mpm_dd: (0.2, 3, 0.01, 0.1, 0.01),
}
DATA = dict.fromkeys([svdd, incsvdd, lpdd, ball_dd, mpm_dd], one_class) | {
    ksvdd: kernel_matrix,
    dlpdd: lambda a: eudistm(one_class(a)),
}
