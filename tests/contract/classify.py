from prpy import *

COSTS = [[0, 1, 2], [5, 0, 5], [1, 1, 0]]


def two_outputs(a):
    two = remclass(selclass(a, [1, 2]))
    return two * ldc(two) * classc


PARAMETERS = {
    bayesc: ([0.2, 0.3, 0.5],),
    bpxnc: ([3, 2], 60),
    costm: (COSTS,),
    dtc: ("gini", 0.5, "prunep", None, 2),
    forestc: (5, "all", 3, 4, 2),
    gboostc: (3, 0.5, 2, 0.8),
    klldc: (2,),
    knnc: (3,),
    labeld: (None, 0.001),
    ldc: (0.1, 0.1, 2),
    libsvc: (proxm("r", 2), 3),
    lkc: (proxm("r", 1),),
    lmnc: (2, 5),
    logmlc: ({"platt_reg": True, "wahba_reg": 0, "acc": 1e-16},),
    logregc: (0.1, "l1", "liblinear"),
    mclassc: (ldc, "multi"),
    mogc: ([1, 2, 2], 0.1),
    naivebc: (gaussm,),
    nulibsvc: (proxm("r", 2), 0.3),
    nusvc: (proxm("r", 2), 0.3),
    parzenc: ([1, 2, 3, 4],),
    parzendc: (0.5,),
    pcldc: (0.8,),
    perlc: (20, 0.5, None, "seq"),
    pklibsvc: (2,),
    pksvc: (2,),
    polyc: (nmc, 2, True),
    qdc: (0.1, 0.1),
    quadrc: (0.1, 0.1),
    randomforestc: (5, 2),
    rbnc: (4,),
    rejectc: (qdc, 0.2, "outlier"),
    rejectm: (0.2,),
    rnnc: (4, 0.5),
    shiftop: (0.3,),
    stumpc: ("infcrit", 2),
    subsc: (0.5,),
    svc: (proxm("p", 2), 10),
    svmc: ("poly", 0.5, 0.3, 2, 1),
    treec: ("infcrit", -2),
    vpc: (3,),
}
DATA = {nbayesc: lambda a: meancov(a).u} | dict.fromkeys([costm, rejectm], lambda a: a * ldc(a))
DATA[shiftop] = two_outputs
