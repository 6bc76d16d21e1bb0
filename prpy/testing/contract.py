"""The laws of calling, storing and refusing."""

import pickle
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from prpy.core.clustering import Clustering
from prpy.core.dataset import Dataset
from prpy.core.decorators import fixed
from prpy.core.errors import PrpyError
from prpy.core.namespace import is_builtin
from prpy.core.random import randreset
from prpy.io.record import NotStorableError
from prpy.io.store.save_load import load, save
from prpy.io.store.user_types import definition_of
from prpy.testing.case import Case
from prpy.testing.comparing import assert_identical, assert_same


def call_forms_agree(case: Case) -> None:
    routine, data, parameters = case.routine, case.data, case.parameters
    keywords = dict(zip(routine.signature.positional, parameters, strict=False))
    case.gives_the_same(lambda: routine(data, *parameters))
    case.gives_the_same(lambda: routine(data, **keywords))
    case.gives_the_same(lambda: data * routine([], *parameters))
    case.gives_the_same(lambda: data * routine(**keywords))
    case.gives_the_same(lambda: case.step(data))
    case.gives_the_same(lambda: (data * [case.step])[0])
    if _has_one_output(case):
        case.gives_the_same(lambda: routine(data, *parameters, full_output=True)[0])
    if not parameters:
        case.gives_the_same(lambda: data * routine)
    elif not isinstance(parameters[0], Dataset) or routine.traits.data_by == "count":
        case.gives_the_same(lambda: data * routine(*parameters))


def _has_one_output(case: Case) -> bool:
    return not hasattr(case.outcome(lambda: case.data * case.step), "_fields")


def inputs_are_untouched(case: Case) -> None:
    inputs = [case.data, *(value for value in case.parameters if not callable(value))]
    before = _restored(inputs)
    case.outcome(lambda: case.data * case.step)
    assert_same(inputs, before)


def _restored(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


def one_seed_gives_one_result(case: Case) -> None:
    numpy_state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    case.gives_the_same(lambda: case.data * case.step)
    assert pickle.dumps(np.random.get_state()) == numpy_state  # noqa: NPY002
    if "rng" in case.routine.signature.all:
        seeded = case.routine(None, *case.parameters, rng=7)
        first = case.outcome(lambda: case.data * seeded)
        assert_same(first, case.outcome(lambda: [randreset(2), case.data * seeded][1]))


@fixed(takes="anything")
def _unchanged(data: Any) -> Any:
    return data


def a_chain_equals_its_steps(case: Case) -> None:
    if isinstance(case.outcome(lambda: case.data * case.step), Dataset | Clustering):
        case.gives_the_same(lambda: case.data * (case.step * _unchanged))
    if case.routine.kind != "combiner":
        case.gives_the_same(lambda: case.data * (_unchanged * case.step))


def pickles(case: Case) -> None:
    case.gives_the_same(lambda: case.data * _restored(case.step))
    case.gives_the_same(lambda: _restored(case.data * case.step))
    case.gives_the_same(lambda: _restored(case.routine)(_restored(case.data), *case.parameters))


def is_saved_and_loaded(case: Case) -> None:
    case.gives_the_same(lambda: _reloaded(case.data) * _reloaded(case.step))
    if isinstance(case.outcome(lambda: case.data * case.step), Dataset | Clustering):
        case.gives_the_same(lambda: _reloaded(case.data * case.step))


def _reloaded(value: Any) -> Any:
    """The value after ``save`` and ``load``, with what is not prpy's passed as ``own``."""
    own: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "value.prpy")
        while not path.exists():
            try:
                save(path, value, own=own)
            except NotStorableError as error:
                definition = definition_of(error.culprit)
                if is_builtin(definition):
                    raise AssertionError(
                        f"{definition} cannot be stored. Decorate it with prpy.core.stored.stored."
                    ) from None
                if definition is None:
                    raise AssertionError(str(error)) from None
                own[str(len(own))] = definition
        loaded = load(path, own=own)
    assert_identical(loaded, value)
    return loaded


def bad_input_is_refused(case: Case) -> None:
    attempts = [lambda: "words" * case.step, lambda: case.routine(case.data, no_such_parameter=1)]
    if case.routine.kind == "untrained":
        a, w = case.data, case.data * case.step
        spoilt = +a
        spoilt[-1, -1] = np.nan
        attempts += [
            lambda: a.with_values(spoilt) * case.step,
            lambda: a[:0] * case.step,
            lambda: spoilt * w,
        ]
        if not getattr(w, "takes_any_size", False):  # as histograms do
            attempts.append(lambda: np.hstack([+a, +a]) * w)
    for number, attempt in enumerate(attempts):
        try:
            attempt()
        except PrpyError as error:
            assert error.routine, f"the error does not name a routine: {error}"
        else:
            raise AssertionError(f"bad input {number} was accepted")
