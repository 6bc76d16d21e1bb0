import numpy as np

from prpy import *


def with_targets(a):
    return gendatr(a, np.sin(a.data[:, 0]) + a.data[:, 1])


PARAMETERS = {
    gpr: (proxm("r", 2), 0.3),
    knnr: (5,),
    ksmoothr: (0.5,),
    lassor: (3,),
    linearr: (0.1, 2),
    nu_svr: ("r", 2, 3, "nu", 0.4),
    pinvr: ("p", 2, 1e-10),
    plsr: (2, "NIPALS"),
    ridger: (3,),
    svmr: (0.1, "r", 2, 0.05),
}
DATA = dict.fromkeys(PARAMETERS, with_targets)
PARAMETERS[plsm] = (2, "NIPALS")  # on classes
