"""Comparing a value with its record."""

import numpy as np

import prpy
from prpy.matlab.runtime.values import as_array, as_value, class_of, shape_of


def differences(value, record, where, tolerance=1e-12):
    """Each way in which the value differs from what record_script.m wrote."""
    if isinstance(record, str):
        if type(value) is not str or value != record:
            yield f"{where} is {value!r}, not {record!r}"
        return
    if not isinstance(record, dict):
        record = {"class": "double", "size": [1, 1], "values": [record]}
    if value is None or class_of(value) != record["class"]:
        yield f"{where} is {value!r}, not a {record['class']}"
    elif "size" in record and list(shape_of(value)) != record["size"]:
        # A str cannot tell 1 x 0 from 0 x 0.
        if not (type(value) is str and value == "" and record["size"] == [1, 0]):
            yield f"{where} has size {list(shape_of(value))}, not {record['size']}"
    elif "values" in record:
        yield from _numbers(as_array(value).ravel("F"), record, where, tolerance)
    elif "fields" in record and list(as_array(value).dtype.names) != list(record["fields"]):
        yield f"{where} has the fields {as_array(value).dtype.names}, not {list(record['fields'])}"
    else:
        for name, part, expected in _parts(value, record):
            yield from differences(as_value(part), expected, where + name, tolerance)


def _parts(value, record):
    for i, item in enumerate(record.get("items", ())):
        yield f"{{{i + 1}}}", value.ravel("F")[i], item
    for name, items in record.get("fields", {}).items():
        for i, item in enumerate(items):
            yield f"({i + 1}).{name}", as_array(value)[name].ravel("F")[i], item
    if "data" in record:
        yield ".data", +value, record["data"]
        yield ".nlab", prpy.getnlab(value).astype(float)[:, None], record["nlab"]
        yield ".lablist", _label_list(value), record["lablist"]


def _label_list(dataset):
    """The class names as PRTools holds them: a column, or a padded matrix of characters."""
    names = np.asarray(dataset.lablist).tolist()
    if names and isinstance(names[0], str):
        return np.array([list(name.ljust(max(map(len, names)))) for name in names])
    return np.array(names, float)[:, None] if names else np.empty((0, 0))


def _numbers(got, record, where, tolerance):
    expected = np.array(record["values"], float)
    if "imaginary" in record:
        expected = expected.astype(complex)
        expected.imag = record["imaginary"]
    if got.dtype.kind == "U":
        got = got.view(np.uint32)
    if record["class"] == "single":
        tolerance = max(tolerance, 1e-6)
    elif record["class"] != "double":
        tolerance = 0
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    close = np.isclose(got, expected, rtol=0, atol=tolerance * scale, equal_nan=True)
    if not close.all():
        i = np.argmin(close)
        yield f"{where}({i + 1}) is {got[i]}, not {expected[i]}"
