from prpy import *
from tests.contract.combine import joined


def two_outputs(a):
    two = remclass(selclass(a, [1, 2]))
    return two * ldc(two) * classc


PARAMETERS = {
    dcsc: (stacked([ldc, nmc, udc]) * classc, 5, "crisp"),
    fdsc: (0.3, scalem("variance"), "m", 1, ldc),
    logmlc: ({"platt_reg": True, "wahba_reg": 0, "acc": 1e-16},),
    mapex: (proxm("m", 1),),
    modselc: (stacked([ldc, nmc]), 3, 2),
    nulibsvc: (proxm("r", 2), 0.3),
    perc: (30,),
    pklibsvc: (2,),
    plsm: (2, "NIPALS"),
    rblibsvc: (2,),
    shiftop: (0.3,),
    traincc: (stacked([ldc, udc]) * classc, nmc),
    userkernel: ("distm",),
}
DATA = {perc: joined, shiftop: two_outputs}
