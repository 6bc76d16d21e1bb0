import numpy as np

from prpy import *
from tests.contract import A

PARAMETERS = {
    classnames: ([2, 1],),
    gendat: (0.5,),
    gendatk: ([4, 5, 6], 2, 0.5),
    gendatw: (np.arange(len(A)), 40),
    meancov: (1,),
    remclass: (15,),
    selclass: ([3, 1],),
    seldat: (2, [0, 1]),
    setfeatsize: ([2, 2],),
    setname: ("fruit",),
}
DATA = dict.fromkeys([oversample, undersample], A[: -len(A) // 6])


def with_categories(a):
    codes = 1 + np.arange(len(a)) % 3
    return horzcat(a, setfeatdom(codes[:, None], [["red", "green", "blue"]]))


DATA[cat2real] = with_categories
