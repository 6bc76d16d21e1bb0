from prpy import *
from tests.contract import A

PARAMETERS = {importance: (treec(A), "permutation", 2)}
DATA = {contingency: lambda a: a * ldc(a)}
