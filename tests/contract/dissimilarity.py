import numpy as np

from prpy import *
from tests.contract import A


def city_block(a):
    return lpdistm(a)


def asymmetric(a):
    d = lpdistm(a)
    return d + np.triu(+d) / 4


def embedded(a):
    return setsig(a, [a.shape[1] - 1, 1])


PARAMETERS = {
    checkeucl: ([4, 9],),
    clevald: ([knndc(1), nmc], [10, 30], 0.5, 2),
    corrdistm: (A[:5],),
    cosdistm: (A[:5],),
    crossvald: (nmc, 3, 8, 2),
    disnorm: ("max",),
    dissimt: ("sigm", 2),
    eudistm: (A[:5],),
    euspace: ("neg",),
    genddat: (0.5, 0.3, 0.1, "ex"),
    knndc: (3, "all"),
    lpdistm: (A[:5], 0.7),
    makesym: ("min",),
    nmf: (12,),
    nnerror1: ([2, 7],),
    nnerror2: ([1, 3],),
    parzenddc: (1.5,),
    pe_em: ([3, 2], 1),
    pe_knnc: (3,),
    protselfd: ("meandist", 4),
    psdistm: (A[:5], [3, 1]),
    psem: ("0.9p1n",),
    seldclass: ([3, 1],),
    setsig: ([3, 1],),
    testkd: (3, "loo"),
    testpd: (1.5, "loo"),
}
_SQUARE = [checkeucl, clevald, crossvald, dissimt, genddat, makemetric, nmf, nne, nnerror1]
DATA = (
    dict.fromkeys([*_SQUARE, nnerror2, pe_em, psem, seldclass, testkd], city_block)
    | dict.fromkeys([asymmetry, makesym], asymmetric)
    | dict.fromkeys([euspace, getsig, nef, pe_distm, pe_knnc], embedded)
)
