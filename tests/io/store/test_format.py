"""What was stored once opens for good, and the table keeps up with the code."""

import dataclasses
import importlib
import json
import pkgutil
import re
from pathlib import Path

import numpy as np
import pytest

import prpy
from prpy import *
from prpy.core.mapping import Mapping
from prpy.core.stored import RECORDS
from prpy.core.values import Values
from prpy.io.store.core_records import CORE_RECORDS, routines, stored_parameters
from prpy.io.store.plain_records import PLAIN_RECORDS
from prpy.testing import assert_identical
from tests.io import keep, samples

FILES = sorted(keep.STORED.glob("*.prpy"))
# Base classes, and what exists only on the way to a trained mapping or a result.
NEVER_STORED = {
    "Model",
    "NormalModel",
    "Mapping",
    "OnOutputs",
    "IncrementalTrees",
    "_Identity",
    "_Whitening",
    "_Edited",
    "_OneInstanceBags",
    "_Prototypes",
    "TrainingPrototypes",
    "_Bilinear",
    "EditedValues",  # stored as Values
    "UserMapping",  # these two hold code
    "UserRoutine",
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_stored_file_gives_what_it_gave_when_it_was_written(path):
    stored, literals = load(path), samples.literals()
    for name, value in stored["literals"].items():
        assert_identical(value, literals[name], name)
    with np.load(path.with_suffix(".npz")) as expected:
        assert list(expected) == list(stored["computed"])
        for name, (data, value) in stored["computed"].items():
            if expected[name].dtype.kind == "U":
                assert repr(value) == expected[name], name
            else:
                found = keep.outputs(data, value)
                np.testing.assert_allclose(found, expected[name], 1e-6, 1e-9, err_msg=name)


def test_the_table_has_all_that_stored_files_hold():
    lost = keep.fields_in_files() - keep.fields_in_table()
    assert not lost, (
        f"Users' files hold {sorted(lost)}. Restore these names in the table; for a renamed "
        "attribute write 'stored=renamed'. See docs/format.md."
    )


def test_stored_files_hold_all_that_the_table_has():
    new = keep.fields_in_table() - keep.fields_in_files()
    assert not new, f"No stored file holds {sorted(new)}. Run {keep.COMMAND} and commit its files."


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_lists_the_fields_of_its_class(name):
    record = RECORDS[name]
    if dataclasses.is_dataclass(record.kind):
        fields = [field.name for field in dataclasses.fields(record.kind)]
    elif record.kind is Dataset:
        fields = list(vars(samples.full_dataset()) | Dataset.__annotations__)
    else:
        fields = getattr(record.kind, "_fields", record.attributes.values())
    assert record.take or set(fields) == set(record.attributes.values()), (
        f"The fields of {record.kind} and of the record {name!r} differ. Add a new field to the "
        "record, with a default for older files; for a renamed one write 'stored=renamed'."
    )


def test_every_model_can_be_stored():
    packages = pkgutil.walk_packages(prpy.__path__, "prpy.")
    skipped = ("prpy._compiled", "prpy.__main__", "prpy.workbench", "prpy.testing")
    skipped += ("prpy.io.matlab.hdf5",)  # it has no model, and needs h5py, which may be absent
    modules = [importlib.import_module(m.name) for m in packages if not m.name.startswith(skipped)]
    models = {
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and kind.__module__ == module.__name__
        if hasattr(kind, "apply") or issubclass(kind, Mapping | Values)
        if not issubclass(kind, (type(ldc), prpy.core.values.LazyConfidences))
    }
    missing = {kind.__name__ for kind in models - {record.kind for record in RECORDS.values()}}
    assert missing <= NEVER_STORED, (
        f"Decorate {sorted(missing - NEVER_STORED)} with @stored, and run {keep.COMMAND}."
    )


def test_routines_keep_their_stored_names():
    kept = json.loads(keep.ROUTINES.read_text())
    now = {name: stored_parameters(routine) for name, routine in routines().items()}
    lost = [name for name in kept if name not in now]
    lost += [
        f"{name}({one})" for name in kept for one in kept[name] if one not in now.get(name, ())
    ]
    assert not lost, (
        f"Users' files may hold {lost}. Restore these, or enter the new names in "
        "RENAMED_ROUTINES or RENAMED_PARAMETERS in prpy/io/store/core_records.py."
    )
    new = [name for name in now if name not in kept or set(now[name]) - set(kept[name])]
    assert not new, f"{new} are new or have new parameters. Run {keep.COMMAND}."


def test_the_format_is_documented():
    page = (Path(prpy.__file__).parents[1] / "docs" / "format.md").read_text()
    general = [*PLAIN_RECORDS, *CORE_RECORDS]
    assert set(general) <= set(re.findall(r"`(\w+)`", page))
