"""Example tables: synthetic cells, and two of scikit-learn's datasets."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from prpy.core.parameters import one_of
from prpy.workbench.study.tables.opening import as_table
from prpy.workbench.study.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = {
    "cells": "Generated cells: two cell lines, three treatments, in dishes and images",
    "iris": "Fisher's irises: three species, four measurements (from scikit-learn)",
    "breast cancer": "Wisconsin breast cancer: 30 measurements of nuclei (from scikit-learn)",
}
_FIT = ("a1", "a2", "t1", "t2", "tm", "intensity", "chi square", "offset")
_PHASOR = ("G", "S", "G2", "S2", "phase", "modulation")
_TEXTURE = ("contrast", "entropy", "energy", "homogeneity", "correlation", "skew", "mass", "spots")
_SHAPE = ("area", "perimeter", "solidity", "eccentricity", "major axis", "minor axis")
_FEATURES = {
    **{f"{dye} lifetime": _FIT for dye in ("NADH", "FAD")},
    **{f"{dye} phasor": _PHASOR for dye in ("NADH", "FAD")},
    **{f"{dye} texture": _TEXTURE for dye in ("NADH", "FAD")},
    "Shape": (*_SHAPE, "circularity", "extent"),
    "Redox": ("ratio", "FLIRR"),
}
# In standard deviations between the cells of one image.
_EFFECTS = {
    "Control": {},
    "Cyanide": {"NADH lifetime: a1": 1.4, "NADH lifetime: tm": -1.2, "Redox: ratio": 1.5},
    "2DG": {"NADH lifetime: a1": -1.0, "NADH phasor: G": -0.9, "FAD lifetime: t1": 1.1},
    "MCF7": {},
    "Panc1": {"Shape: area": 1.3, "Shape: perimeter": 1.1, "FAD texture: entropy": 0.8},
}
_PROPORTIONS = {"Control": 0.55, "Cyanide": 0.3, "2DG": 0.15}
_DISHES, _IMAGES = 4, 3  # to each condition, and to each dish


def cell_frame(rows: int = 1200) -> "pd.DataFrame":
    """Made-up cells with 54 features, of which one row in a hundred lacks one.

    Treatments and cell lines shift a few features. Each dish and each image shifts all, so
    that a split which ignores them overestimates the accuracy.
    """
    import pandas as pd

    rng = np.random.default_rng(0)
    names = [f"{group}: {name}" for group, features in _FEATURES.items() for name in features]
    dishes = list(itertools.product(("MCF7", "Panc1"), _PROPORTIONS, range(_DISHES)))
    weights = np.repeat([_PROPORTIONS[treatment] for _, treatment, _ in dishes], _IMAGES)
    image = np.sort(rng.choice(len(weights), rows, p=weights / weights.sum()))
    dish = image // _IMAGES

    def effect(conditions: Sequence[Any]) -> list[float]:
        return [sum(_EFFECTS[one].get(name, 0) for one in conditions[:2]) for name in names]

    x = rng.normal(size=(rows, len(names))) + np.array([effect(one) for one in dishes])[dish]
    x += rng.normal(0, 0.4, (len(dishes), len(names)))[dish]
    x += rng.normal(0, 0.2, (len(weights), len(names)))[image]
    x = (10 ** rng.uniform(0, 3, len(names)) * (1 + 0.1 * x)).round(4)
    x[rng.choice(rows, rows // 100, replace=False), names.index("FAD lifetime: t2")] = np.nan
    frame = pd.DataFrame(x, columns=names)
    frame.insert(0, "cell_id", [f"cell {number}" for number in range(1, rows + 1)])
    return frame.assign(
        image_name=[f"image {number + 1}" for number in image],
        cell_line=[dishes[number][0] for number in dish],
        treatment=[dishes[number][1] for number in dish],
        dish=[f"dish {number + 1}" for number in dish],
    )


def example_table(name: str) -> Table:
    """One of ``EXAMPLES``."""
    if one_of(*EXAMPLES)(name, "the example") == "cells":
        frame = cell_frame()
    else:
        from sklearn.datasets import load_breast_cancer, load_iris

        load, label = (load_iris, "species") if name == "iris" else (load_breast_cancer, "finding")
        bunch = load(as_frame=True)
        frame = bunch.data.assign(**{label: bunch.target_names[bunch.target]})
    # As in a file, whose first row is the header.
    return replace(as_table(frame.set_axis(frame.index + 2), name), path=None)
