"""Multiple instance learning, on bags of ten instances."""

import numpy as np

from cases.case import Case, each
from cases.problem import Problem
from prpy import *

_BAG_SIZE = 10


def in_bags(a: Dataset) -> Dataset:
    """Interleaved bags; in every other one, the instances of class 1 are positive."""
    names = np.arange(len(a)) % max(len(a) // _BAG_SIZE, 4)
    return genmil(+a, np.where((a.nlab == 1) & (names % 2 == 0), "positive", "negative"), names)


def on_bags(u: Mapping) -> Case:
    """Train, and map as many bags."""
    return Case(lambda p: (in_bags(p.t) * (in_bags(p.a) * u)).data, axes="features kind threads")


def outputs(p: Problem) -> Dataset:
    return setdat(in_bags(p.t), p.p[:, 0])


CASES = {
    "genmil": Case(lambda p: in_bags(p.a), axes=""),
    **each("getbags getbagid bagsizes ismilset ispositive", lambda f, p: f(in_bags(p.a)), axes=""),
    "milmerge": Case(lambda p: milmerge(in_bags(p.a), in_bags(p.t)), axes=""),
    "gendatmil": Case(lambda p: gendatmil(in_bags(p.a), 0.5), axes=""),
    "milcrossval": Case(lambda p: milcrossval(in_bags(p.a), 2), axes=""),
    "milvector": on_bags(milvector("e")),
    "milproxm": on_bags(milproxm).square(2000, 2),
    "milkernel": Case(lambda p: milkernel(in_bags(p.a), None, "emd")).square(1000, 2),
    "simple_mil": on_bags(simple_mil),
    "citation_mil": on_bags(citation_mil).square(2000, 2),
    "miles": on_bags(miles)._replace(usual=400, time_power=3, memory_power=2),
    "misvm": on_bags(misvm).square(500, 2),
    "milcombine": Case(lambda p: milcombine(outputs(p)), axes=""),
    "milroc": Case(lambda p: milroc(milcombine(outputs(p))), axes=""),
}
