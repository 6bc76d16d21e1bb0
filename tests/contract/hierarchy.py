from prpy import *
from tests.contract import A

PARAMETERS = {
    clusth: ([2, 5], "average", 20),
    clusthc: (A[:, :1], "average"),
    clustkh: ([2, 5], "complete", 12),
    dclusth: ([2, 5], "central"),
    hclust: ("complete", 3, True),
    nnprotoc: (A[:, :1],),
    reclusth: ([2, 5], "complete"),
}
LEVEL = clustk(A, 3, rng=0)
DATA = {clusthc: LEVEL, hclust: lambda a: distm(a), nnprotoc: LEVEL}
