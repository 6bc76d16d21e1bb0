"""Recorded cases: expressions, the datasets that they use, and the values that Octave gave."""

import json

import numpy as np

import prpy
from tests.naive import same_partition


def cases_in(*paths):
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def scope_in(folder):
    """The public names, and the folder's datasets."""
    names = {name: getattr(prpy, name) for name in prpy.__all__} | {"np": np}
    for name, spec in json.loads((folder / "datasets.json").read_text()).items():
        fields = {field: spec.get(field) for field in ("prior", "featsize", "featlab")}
        a = prpy.prdataset(spec["data"], spec.get("labels"), **fields)
        if spec.get("bags"):
            a = prpy.prdataset(prpy.genmil(+a, spec["labels"], spec["bags"]), **fields)
        names[name] = prpy.gendatr(a, spec["targets"]) if spec.get("targets") else a
    return names


def check(case, scope):
    got, expected = np.squeeze(np.asarray(eval(case["python"], scope))), np.squeeze(case["expect"])
    assert got.shape == expected.shape
    if case["compare"] == "equal":
        assert got.tolist() == expected.tolist()
    elif case["compare"] == "partition":
        assert same_partition(got, expected)
    else:
        if case["compare"] == "columns_up_to_sign":
            got = got * np.sign((got * expected).sum(axis=0))
        assert np.abs(got - expected).max() <= max(case["tol"] * np.abs(expected).max(), 1e-12)
