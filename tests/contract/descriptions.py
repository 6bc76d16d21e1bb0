"""The data descriptions by densities, neighbours and reconstruction."""

from prpy import *
from tests.contract.oneclass import one_class

ON_FEATURES = {
    rob_gauss_dd: (0.2, 1e-6),
    mcd_gauss_dd: (0.25,),
    mog_dd: (0.2, [2, 1], "diag", 0.05, 20),
    parzen_dd: (0.2, [1, 0.5, 2, 1]),
    nparzen_dd: (0.2, [1, 0.5, 2, 1]),
    nndd: (0.2,),
    knndd: (0.2, 3, "delta"),
    lofdd: (0.2, 5),
    lofrangedd: (0.2, [2, 4]),
    mst_dd: (0.2, 2),
    abof_dd: (0.2,),
    kmeans_dd: (0.2, 2),
    kcenter_dd: (0.2, 2, 3),
    pca_dd: (0.2, 1),
    som_dd: (0.2, [2, 2], 3),
}
PARAMETERS = ON_FEATURES | {dnndd: (0.2,), dknndd: (0.2, 3, "gamma")}
DATA = dict.fromkeys(ON_FEATURES, one_class)
