from prpy import *

COSTS = [[0, 1, 2], [5, 0, 5], [1, 1, 0]]

PARAMETERS = {
    bayesc: ([0.2, 0.3, 0.5],),
    costm: (COSTS,),
    klldc: (2,),
    mclassc: (ldc, "multi"),
    pcldc: (0.8,),
    perlc: (20, 0.5, None, "seq"),
    polyc: (nmc, 2, True),
    quadrc: (0.1, 0.1),
    rejectc: (qdc, 0.2, "outlier"),
    rejectm: (0.2,),
    subsc: (0.5,),
}
DATA = {nbayesc: lambda a: meancov(a).u} | dict.fromkeys([costm, rejectm], lambda a: a * ldc(a))
