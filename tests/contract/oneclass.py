from prpy import *
from tests.contract import A


def one_class(a):
    """With the largest class as the target."""
    return oc_set(a, int(a.labelling.sizes.argmax()) + 1)


def described(a):
    return one_class(a) * gauss_dd(one_class(a))


MEASURES = [dd_auc, dd_avprec, dd_confmat, dd_eer, dd_error, dd_f1, dd_normc, dd_prc, dd_roc]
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
PARAMETERS = ON_FEATURES | {
    ball_dd: (0.2, 2),
    consistent_occ: ("gauss_dd", 0.4, [1, 0.5, 0.1], 3),
    dd_auc: ([0.1, 0.5],),
    dd_avprec: ([0.2, 0.9],),
    dd_proxm: ("g", 1, 0.5),
    dknndd: (0.2, 3, "gamma"),
    dlpdd: (0.2,),
    dnndd: (0.2,),
    gauss_dd: (0.2, 0.3),
    gendatout: (20, 1.5, True),
    incsvdd: (0.2, "e", 3),
    ksvdd: ([0.2, 0.5],),
    lpdd: (0.2, 5, "d", 1),
    mpm_dd: (0.2, 3, 0.01, 0.1, 0.01),
    multic: (gauss_dd(0.2, 0.1),),
    sqeucldistm: (A[:5],),
    svdd: ([0.2, 0.5], 2),
}
DATA = (
    dict.fromkeys([*ON_FEATURES, gauss_dd, consistent_occ], one_class)
    | dict.fromkeys([svdd, incsvdd, lpdd, ball_dd, mpm_dd], one_class)
    | dict.fromkeys(MEASURES, described)
    | {ksvdd: lambda a: one_class(a) * dd_proxm(a, "r", 3), dlpdd: lambda a: eudistm(one_class(a))}
)
