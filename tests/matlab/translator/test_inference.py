"""Type inference against its slow twin: a translation that knows nothing and copies everything."""

import math
import random
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest

from prpy.core.errors import PrpyError
from prpy.matlab.runtime.values import (
    as_array,
    class_of,
    copy,
    is_cell,
    is_char,
    is_struct,
    shape_of,
)
from prpy.matlab.translator import idioms, syntax
from prpy.matlab.translator.code import Code
from prpy.matlab.translator.kinds import UNKNOWN
from prpy.matlab.translator.module import translate
from prpy.matlab.translator.parser import parse
from prpy.matlab.translator.scope import Scope, translated
from prpy.matlab.translator.subscripts import ALL
from tests.matlab.translator.random_programs import START, Programs, with_functions
from tests.matlab.translator.translating import Alone, executed, run, translation

BIND = Scope.bind


@contextmanager
def without_inference():
    originals = dict(translated.registry)

    def blinded(function):
        def translate(node, scope):
            code = function(node, scope)
            return code if code is ALL else Code(code.text, UNKNOWN, code.precedence, code.shares)

        return translate

    for sort, function in originals.items():
        translated.register(sort, blinded(function))
    try:
        with (
            mock.patch.object(
                Scope, "bind", lambda self, name, _, at: BIND(self, name, UNKNOWN, at)
            ),
            mock.patch.object(Scope, "changes_later", lambda *_: True),
            mock.patch.object(idioms, "in_plain_python", lambda *_: None),
        ):
            yield
    finally:
        for sort, function in originals.items():
            translated.register(sort, function)


def check_kind(value, kind, where):
    """Everything that was inferred holds."""
    assert kind.of is None or class_of(value).removeprefix("function_") == kind.of, where
    if kind.form == "array":
        assert isinstance(value, np.ndarray), where
        assert value.dtype.kind != "i", where
    assert kind.form != "scalar" or not isinstance(value, np.ndarray), where
    assert kind.form is None or len(shape_of(value)) == 2, where
    assert not kind.is_int or isinstance(value, int | np.integer), where
    for size, length in zip((kind.rows, kind.columns), shape_of(value), strict=False):
        assert not isinstance(size, int) or size == length, where
    if kind.is_matrix and kind.real:
        assert not np.iscomplexobj(value), where
        high = kind.high if isinstance(kind.high, int) else math.inf
        assert not np.any((as_array(value) < kind.low) | (as_array(value) > high)), where


def run_with_checks(source):
    inferred = []

    def bind(self, name, kind, origin):
        BIND(self, name, kind, origin)
        if not isinstance(origin, syntax.For):
            inferred.append(kind)
            self.write(f"_check({name}, _kinds[{len(inferred) - 1}], ({name!r}, {self.line}))")

    with mock.patch.object(Scope, "bind", bind):
        text = translation(source).text
    return executed(text, _check=check_kind, _kinds=inferred)


def assert_same(value, expected, name):
    assert (class_of(value), shape_of(value)) == (class_of(expected), shape_of(expected)), name
    if is_struct(expected):
        value, expected = as_array(value), as_array(expected)
        assert value.dtype == expected.dtype, name
        for field in expected.dtype.names:
            assert_same(value[field], expected[field], name)
    elif is_cell(expected):
        for one, other in zip(value.flat, expected.flat, strict=True):
            assert_same(one, other, name)
    elif is_char(expected):
        np.testing.assert_array_equal(as_array(value), as_array(expected), err_msg=name)
    elif not callable(expected):
        np.testing.assert_allclose(value, expected, rtol=1e-9, atol=1e-12, err_msg=name)


class After(Alone):
    """The surroundings of a statement that comes after others."""

    def __init__(self, variables):
        self.shared_variables = lambda: frozenset(variables)

    def is_run_by_others(self):
        return True


def valid_program(seed, length=25):
    """Random statements that the twin can run, and the variables that they leave."""
    programs, source = Programs(random.Random(seed)), START
    with without_inference():
        expected = run(source)
        for _ in range(length):
            statement = f"{programs.statement()} k; y;"  # a loop variable counts if it is read
            text = translate(parse(with_functions(statement)), "", "", After(expected)).text
            try:
                found = executed(text, **{name: copy(one) for name, one in expected.items()})
            except (PrpyError, NameError):
                continue
            if all(math.prod(shape_of(one)) < 50 for one in found.values()):
                source, expected = f"{source}{statement}\n", found
    return with_functions(source), expected


@pytest.mark.parametrize("seed", range(25))
def test_inference_changes_no_value(seed):
    source, expected = valid_program(seed)
    assert source.count("\n") > START.count("\n") + 3
    found = run_with_checks(source)
    assert found.keys() == expected.keys(), source
    for name, value in expected.items():
        assert_same(found[name], value, f"{name} after\n{source}")
