"""Type inference against its slow twin: a translation that knows nothing and copies everything."""

import math
import random
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest

from prpy.core.errors import PrpyError
from prpy.matlab.runtime.values import Struct, as_array, class_of, copy, shape_of
from prpy.matlab.translator import idioms, syntax
from prpy.matlab.translator.code import Code
from prpy.matlab.translator.kinds import UNKNOWN
from prpy.matlab.translator.module import translate_statements
from prpy.matlab.translator.parser import parse
from prpy.matlab.translator.scope import Scope, translated
from prpy.matlab.translator.subscripts import ALL
from tests.matlab.translator.random_programs import START, Programs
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
    assert kind.of is None or class_of(value) == kind.of, where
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
    if isinstance(expected, Struct):
        for field in vars(expected):
            assert_same(getattr(value, field), getattr(expected, field), name)
    else:
        np.testing.assert_allclose(value, expected, rtol=1e-9, atol=1e-12, err_msg=name)


def valid_program(seed, length=25):
    """Random statements that the twin can run, and the variables that they leave."""
    programs, source = Programs(random.Random(seed)), START
    with without_inference():
        expected = run(source)
        for _ in range(length):
            statement = f"{programs.statement()} k; y;"  # a loop variable counts if it is read
            text = translate_statements(parse(statement), set(expected), Alone()).text
            try:
                found = executed(text, **{name: copy(one) for name, one in expected.items()})
            except (PrpyError, NameError):
                continue
            if all(math.prod(shape_of(one)) < 50 for one in found.values()):
                source, expected = f"{source}{statement}\n", found
    return source, expected


@pytest.mark.parametrize("seed", range(25))
def test_inference_changes_no_value(seed):
    source, expected = valid_program(seed)
    assert source.count("\n") > START.count("\n") + 3
    found = run_with_checks(source)
    assert found.keys() == expected.keys(), source
    for name, value in expected.items():
        assert_same(found[name], value, f"{name} after\n{source}")
