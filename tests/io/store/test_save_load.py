"""What save stores, load gives back; and what either refuses."""

import json
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from prpy import *
from prpy.core.stored import RECORDS, Record
from prpy.io.store import archive, core_records, save_load
from prpy.testing import assert_identical
from tests.io import samples
from tests.io.store.helpers import again, nmedc, npy


def forge(path, value, members=(), **head):
    """A file with right checksums, whatever its contents."""
    with zipfile.ZipFile(path, "w") as file:
        head = {"format": "prpy", "version": 1, "written_by": "9.9", "value": value} | head
        file.writestr("prpy.json", json.dumps(head))
        for name, contents in dict(members).items():
            file.writestr(name, contents)
    return path


def test_the_samples_come_back_identical(path):
    values = [samples.literals(), samples.computed()]
    assert_identical(again(path, values), values)


ARRAYS = arrays.arrays(
    arrays.floating_dtypes(endianness="=")
    | arrays.integer_dtypes(endianness="=")
    | arrays.unicode_string_dtypes(endianness="=", min_len=1),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)
LEAVES = st.none() | st.integers() | st.floats() | st.text() | st.binary() | ARRAYS
NESTS = st.recursive(
    LEAVES | ARRAYS.map(np.transpose) | ARRAYS.map(lambda x: x.astype(object)),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


@given(value=NESTS)
def test_any_nest_comes_back_identical(tmp_path_factory, value):
    assert_identical(again(tmp_path_factory.getbasetemp() / "nest.prpy", value), value)


def test_shared_arrays_are_stored_once_and_equal_values_give_equal_files(path):
    a = prdataset(np.ones((1000, 50)))
    save(path, [a, setname(a, "twin"), a])
    first = path.read_bytes()
    save(path, load(path))
    assert len(first) < 1.1 * a.data.nbytes and path.read_bytes() == first


def test_loaded_values_are_read_only_like_the_originals(path, a):
    b, w = again(path, [a, ldc(a)])
    assert not any(x.flags.writeable for x in (b.data, b.nlab, b.featlab, b.ident, w.mean))


def test_outputs_that_underflow_keep_their_decisions(path, a):
    far = a * 1e9
    for u in (ldc, qdc, parzenc, fisherc, knnc(1)):
        d = far * (a * u)
        assert np.array_equal(again(path, d) * labeld, d * labeld)


def test_a_chain_remembers_its_column_names(path, a):
    w = again(path, a * (mapm(np.cumsum, 1) * ldc))
    assert np.array_equal(a[:, ::-1] * w, a * w)


def test_the_index_of_a_frame_is_kept(path):
    times = pd.date_range("2024-03-30", periods=3, tz="Europe/Amsterdam")
    for index in (times, times.tz_localize(None), pd.MultiIndex.from_arrays([[1, 1, 2], [*"aba"]])):
        a = prdataset(pd.DataFrame({"x": [1.0, 2, 3]}, index))
        assert again(path, a).ident.tolist() == a.ident.tolist()


def test_a_bare_routine_stays_itself(path):
    bare, named = again(path, [ldc, setname(ldc, "mine")])
    assert bare is ldc and named.name == "mine" != ldc.name


def test_renamed_routines_parameters_and_fields_still_load(path, monkeypatch):
    monkeypatch.setitem(core_records.routines(), "former", knnc)
    monkeypatch.setitem(core_records.RENAMED_PARAMETERS, "knnc", {"neighbours": "k"})
    monkeypatch.setitem(RECORDS, "complex", Record(complex, "re=real imag"))
    step = {
        "$": "step",
        "routine": {"$": "routine", "routine": "former"},
        "parameters": {"$": "dict", "keys": ["neighbours"], "values": [3]},
        "full_output": False,
        "n_jobs": None,
    }
    u, z = load(forge(path, [step, {"$": "complex", "re": 2}]))
    assert repr(u) == repr(knnc(3)) and z == 2 + 0j


def nested(depth, inner=0):
    return inner if depth == 0 else [nested(depth - 1, inner)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda a: a * (mapm(lambda x: x) * ldc), r"a lambda \(in steps.parameters\).*own=\{"),
        (lambda a: nmedc(a), r"Medians \(in model\).*own=\[Medians\]"),
        (lambda a: nmedc * classc, r"own=\[nmedc\]"),
        (lambda a: mapm("load"), r"own=\[load\]"),
        (lambda a: mapm(mapm, "load"), "without its command"),
        (lambda a: prdataset(a, user=object()), r"\(in user\).*Convert"),
        (lambda a: pd.DataFrame(+a).set_index([0, 1]), "prdataset"),
        (lambda a: np.zeros(1, [("x", object)]), "an array of type"),
        (lambda a: nested(101), "nested more than 100 deep"),
        (lambda a: (x := []).append(x) or x, "contain themselves"),
    ],
)
def test_what_cannot_be_stored_is_refused_before_writing(path, a, make, message, monkeypatch):
    monkeypatch.setattr(save_load, "atomic_write", None)
    with pytest.raises(PrpyError, match=f"^save: .*{message}"):
        save(path, make(a))


def test_slips_in_the_arguments(path, a):
    with pytest.raises(PrpyError, match=r"save\('model.prpy', w\)"):
        save(a, path)
    with pytest.raises(PrpyError, match="Name each yourself"):
        save(path, a, own=[lambda x: x])
    with pytest.raises(OSError, match=r"^load: cannot read .*No such file"):
        load(path)


def test_limits(path, monkeypatch):
    assert again(path, nested(100)) == nested(100)
    with pytest.raises(PrpyError, match="nested more than 100"):
        load(forge(path, nested(101)))
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("prpy.json", "[" * 10**6)
    with pytest.raises(PrpyError, match="nested more than 100"):
        load(path)
    monkeypatch.setattr(archive, "MAX_DESCRIPTION_SIZE", 1000)
    for attempt in (lambda: save(path, "x" * 1000), lambda: load(path)):
        with pytest.raises(PrpyError, match="the limit is 1,000"):
            attempt()
    monkeypatch.setattr(archive, "physical_memory", lambda: 1000)
    with pytest.raises(PrpyError, match="more than this computer's memory"):
        load(path)


@pytest.mark.parametrize(
    ("value", "head", "named"),
    [
        (1, {"version": 2}, "format version 2"),
        ({"$": "this.s"}, {}, "the record 'this.s'"),
        ({"$": "affine", "twist": 1}, {}, "the field 'twist'"),
        ({"$": "routine", "routine": "save"}, {}, "the routine 'save'"),
        ({"$": "function", "name": "load"}, {}, "the function 'load'"),
    ],
)
def test_names_outside_the_table_ask_for_a_newer_release(path, value, head, named):
    with pytest.raises(PrpyError, match=f"written by prpy 9.9 and has {named}.*Upgrade"):
        load(forge(path, value, **head))
    assert "this" not in sys.modules


ARRAY = {"$": "array", "member": "0.npy"}


@pytest.mark.parametrize(
    ("value", "member"),
    [
        (ARRAY, npy(np.array([None]))),
        (ARRAY, npy(np.ones(2)).replace(b"(2,), }" + b" " * 12, b"(2000000000000,), }")),
        (ARRAY, b"text"),
        (ARRAY | {"member": "1.npy"}, b""),
        ({"$": "affine"}, b""),
        ({"$": "routine", "routine": "mapm"}, b""),
        ({"$": "dataset", "featlab": ARRAY}, npy(np.ones(2))),
        ({"$": "clustering", "prototypes": ARRAY, "labelling": None}, npy(np.array([0, -1]))),
        (
            {
                "$": "routine",
                "routine": "ldc",
                "$attributes": {"$": "dict", "keys": ["function"], "values": [1]},
            },
            b"",
        ),
    ],
)
def test_contents_that_save_never_writes_are_refused(path, value, member):
    with pytest.raises(PrpyError, match="is damaged"):
        load(forge(path, value, {"0.npy": member}))
