"""The frame of dd_tools. Other modules take ``one_class`` as the DATA of their descriptions."""

from prpy import *


def one_class(a):
    """With the largest class as the target."""
    return oc_set(a, int(a.labelling.sizes.argmax()) + 1)


def described(a):
    return one_class(a) * gauss_dd(one_class(a))


MEASURES = [dd_auc, dd_avprec, dd_confmat, dd_eer, dd_error, dd_f1, dd_normc, dd_prc, dd_roc]
PARAMETERS = {
    gauss_dd: (0.2, 0.3),
    consistent_occ: ("gauss_dd", 0.4, [1, 0.5, 0.1], 3),
    dd_auc: ([0.1, 0.5],),
    dd_avprec: ([0.2, 0.9],),
    gendatout: (20, 1.5, True),
    multic: (gauss_dd(0.2, 0.1),),
}
DATA = {gauss_dd: one_class, consistent_occ: one_class} | dict.fromkeys(MEASURES, described)
