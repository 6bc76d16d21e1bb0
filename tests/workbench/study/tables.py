"""Small tables for the tests."""

import io

import numpy as np
import pandas as pd

from prpy.io.writing import csv_bytes
from prpy.workbench.study import Logistic, Study, open_table, run_study

DOSES = {"dose 10": 50, "dose 2": 70, "dose 0.5": 40}


def frame(sizes=None, gap=1.5, seed=0, **more):
    """Three features, of which the first tells the classes apart."""
    sizes = sizes or {"a": 60, "b": 40}
    numbers = np.repeat(np.arange(len(sizes)), list(sizes.values()))
    x = np.random.default_rng(seed).normal(size=(len(numbers), 3))
    x[:, 0] += gap * numbers
    kinds = np.array(list(sizes), object)[numbers]
    return pd.DataFrame(x.round(5), columns=["x", "y", "z"]).assign(kind=kinds, **more)


def dishes(per_class=4, cells=15, spread=1.0, gap=0.0, seed=0, features=4):
    """Two classes in dishes of unequal size. Each dish shifts every feature by ``spread``."""
    rng, count = np.random.default_rng(seed), 2 * per_class
    dish = np.repeat(np.arange(count), rng.integers(cells * 2 // 3, cells * 4 // 3 + 1, count))
    x = rng.normal(size=(len(dish), features)) + spread * rng.normal(size=(count, features))[dish]
    x[:, 0] += gap * (dish % 2)
    names = {"dish": [f"d{one}" for one in dish], "kind": np.array(["ctl", "drug"])[dish % 2]}
    return pd.DataFrame(x.round(5)).add_prefix("x").assign(**names)


def table(content, **options):
    content = content.encode() if isinstance(content, str) else csv_bytes(content)
    return open_table(io.BytesIO(content), **options)


def quick(content, **choices):
    choices = {"by": "kind", "classifier": Logistic(), "shuffles": 0} | choices
    return run_study(table(content), Study(**choices))
