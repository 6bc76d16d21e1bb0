from prpy import *
from tests.contract import A

PARAMETERS = {
    prroc: (None, 2, 10),
    testcost: (None, [[0, 1, 2], [3, 0, 4], [5, 6, 0]], ["plum", "fig", "pear"]),
    testd: (A.labels[::-1],),
    testk: (3, A[::2]),
}
