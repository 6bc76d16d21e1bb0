from prpy import *
from tests.contract import A

PARAMETERS = {
    fdsc: (0.3, scalem("variance"), "m", 1, ldc),
    feateval: (nmc, 3),
    featrank: ("in-in",),
    featselb: ("maha-m", 2),
    featself: ("NN", 2, A[::2]),
    featseli: ("eucl-s", 2),
    featsellr: ("in-in", 2, 2, 1),
    featselm: ("maha-s", "float", 2),
    featselo: ("eucl-m", 3),
    featselp: ("maha-s", 2),
    kernelc: (proxm("r", 2), nmc),
    kernelm: (proxm("r", 2), "random", 5),
    modselc: (stacked([ldc, nmc]), 3, 2),
    rblibsvc: (2,),
    rbsvc: (2,),
    regoptc: (knnc, ["auto"], None, None, [[1, 3]], None, [0]),
    thresholdc: (oversample * ldc, "f1", 3),
}
