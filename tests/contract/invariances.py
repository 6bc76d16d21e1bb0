"""Which routines are free of units, and which break a law of invariance by their method."""

from prpy import *

# With their defaults, and with their PARAMETERS.
_FREE_BY_DEFAULT = """
    bpxnc distmaha fisherc klldc ldc linearr lmnc loglc mogc naivebc nmsc parzendc parzenm pcldc
    perlc polyc qdc quadrc randomforestc rbnc rnnc stumpc treec udc gaussm knnm logregc lkc
    mclassc rejectc logmlc
"""
_FREE_WITH_PARAMETERS = """
    bpxnc featrank featselb featsellr featselm featselp lmnc mclassc mogc naivebc perlc
    randomforestc rbnc rnnc scalem stumpc rejectc thresholdc
"""


def is_unit_free(routine, parameters):
    return routine.__name__ in (_FREE_WITH_PARAMETERS if parameters else _FREE_BY_DEFAULT).split()


# Solvers that stop at a tolerance of their own.
TOLERANCES = dict.fromkeys([svc, nusvc, pksvc, rbsvc, svmr, nu_svr], 5e-3)
TOLERANCES |= dict.fromkeys([svdd, incsvdd, ksvdd], 2e-4)

_FIXED_SEED = {"it is random, with a fixed seed": "neurc rbsvc() regoptc"}
# For each law, the routines by reason. name() is with the defaults, and name(...) with parameters.
EXEMPT = {
    "units_change_nothing": {"a count can lie on a threshold, to rounding": "randomforestc()"},
    "class_order_changes_nothing": _FIXED_SEED
    | {
        "k is chosen with PRTools' rule that the first class wins an even vote": """
            knnc() knndc() pe_knnc()
        """,
        "it whitens the first class": "bhatm",
        "its penalty is on the logits against those of the last class": "fdsc() logmlc()",
        "it sets the error of the class with a given number": "shiftop",
        "of equal outputs the first class wins": "nne testk testkd votec wvotec",
        "of equally even cuts, that of the first class is taken": "stumpc() treec",
    },
    "row_order_changes_nothing": _FIXED_SEED
    | {
        "of two objects with one density, preclustering takes the first as the mode": """
            cluste(...) clustf(...) clusth(...) clustkh(...) clusts(...) clustw(...) preclust(...)
        """,
        "of two objects that are equally central, the first is the prototype": """
            actleval(...) cluste() clustk(...) clustw()
        """,
        "its folds follow the rows, as those of dd_crossval do": "consistent_occ",
        "it gives pictures": "data2im scatterd scattern",
    },
}
