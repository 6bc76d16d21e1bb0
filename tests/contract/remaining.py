import numpy as np

from prpy import *

PARAMETERS = {lkc: (proxm("r", 1),), mds_cs: (3,), vpc: (3,)}
DATA = {mds_cs: lambda a: np.sqrt(distm(a))}
