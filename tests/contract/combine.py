from prpy import *


def joined(a):
    return a * stacked([ldc(a), qdc(a), knnc(a, 3)])


PARAMETERS = {
    adaboostc: (stumpc, 5, meanc),
    baggingc: (ldc, 4, wvotec),
    dcsc: (stacked([ldc, nmc, udc]) * classc, 5, "crisp"),
    perc: (30,),
    rsscc: (ldc, 3, 4),
    traincc: (stacked([ldc, udc]) * classc, nmc),
    weakc: (0.5, 3, ldc),
    wvotec: ([1, 2, 4],),
}
DATA = dict.fromkeys([averagec, maxc, medianc, minc, perc, prodc, votec, wvotec], joined)
