from prpy import *


def joined(a):
    return a * stacked([ldc(a), qdc(a), knnc(a, 3)])


PARAMETERS = {
    adaboostc: (stumpc, 5, meanc),
    baggingc: (ldc, 4, wvotec),
    bpxnc: ([3, 2], 60),
    dtc: ("gini", 0.5, "prunep", None, 2),
    lmnc: (2, 5),
    randomforestc: (5, 2),
    rbnc: (4,),
    rnnc: (4, 0.5),
    rsscc: (ldc, 3, 4),
    stumpc: ("infcrit", 2),
    treec: ("infcrit", -2),
    weakc: (0.5, 3, ldc),
    wvotec: ([1, 2, 4],),
}
DATA = dict.fromkeys([averagec, maxc, medianc, minc, prodc, votec, wvotec], joined)
