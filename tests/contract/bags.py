"""The routines of multiple instance learning."""

import numpy as np

from prpy import *
from tests.contract import A


def in_bags(a):
    """Interleaved bags of about three objects of one class."""
    order = a.nlab.argsort(kind="stable")
    ranks = order.argsort() - a.nlab[order].searchsorted(a.nlab)
    per_class = np.ceil(np.bincount(a.nlab) / 3).astype(int)[a.nlab]
    return genmil(a, None, a.nlab * 1000 + ranks % per_class)


def positive_and_negative(a):
    return genmil(in_bags(a), a.lablist[a.labelling.sizes.argmax()])


def instance_outputs(a):
    return positive_and_negative(a) * (positive_and_negative(a) * ldc * classc)


PARAMETERS = {
    citation_mil: ("presence", 3, 2, "meanmin"),
    gendatmil: (0.5,),
    milcombine: (0.5,),
    miles: (2, "r", 2),
    milkernel: (in_bags(A[:20]), "emd"),
    milproxm: ("miGraph", [2, 0.5]),
    milvector: ("ec",),
    misvm: (0.5, 2, "r", 2),
    simple_mil: ("noisyor", ldc),
}
DATA = dict.fromkeys([gendatmil, milkernel, milproxm, milvector], in_bags)
DATA |= dict.fromkeys([citation_mil, miles, misvm, simple_mil], positive_and_negative)
DATA |= dict.fromkeys([milcombine, milroc], instance_outputs)
