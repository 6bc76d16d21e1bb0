import numpy as np

from prpy import *
from tests.contract import A


def distances(a):
    return a * proxm(a)


def with_gaps(a):
    indices = np.arange(a.data.size).reshape(a.shape)
    return setdata(a, np.where(indices % (2 * a.shape[1] - 1) == 0, np.nan, a.data))


PARAMETERS = {
    bhatm: (2,),
    chernoffm: (3, 0.1),
    distm: (A[:5],),
    distmaha: (A[:3], np.eye(4) + 1),
    edicon: (3, 2, 2),
    feat2lab: (1, [0.5]),
    featsel: ([2, 0], True),
    filtm: (np.roll, [1]),
    fisherm: (1, 3),
    gaussm: (2, 0.1, 0.1),
    gendatp: (30, [0.1, 0, 1], np.eye(4)),
    klm: (2,),
    klms: (0.8,),
    knnm: (3,),
    mapex: (proxm("m", 1),),
    mapm: (np.tanh,),
    mds: (3, {"q": -1, "init": "randnp", "maxiter": 10}),
    mds_cs: (3,),
    misval: ("c-median", [0, 1]),
    nlfisherm: (1,),
    normm: (2,),
    parzenm: (0.5,),
    pcam: (2,),
    proxm: ("m", 3, [1, 2, 3, 4]),
    remoutl: (1, 0.2),
    sammonm: (3, 10),
    scalem: ("domain",),
    sigm: (2,),
    som: ([3, 2], 2),
    tsnem: (2, 3, 5, 20),
    userkernel: ("distm",),
}
DATA = {
    bhatm: lambda a: selclass(a, [1, 2]),
    edicon: distances,
    mds: distances,
    mds_cs: lambda a: np.sqrt(distm(a)),
    misval: with_gaps,
}
