"""The quick paths for plain doubles give what the general ones do for the same numbers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from prpy import matlab as ml
from prpy.matlab.runtime.errors import MatlabError

MATRICES = arrays(np.int8, st.tuples(*[st.integers(0, 3)] * 2), elements=st.integers(-3, 3))


def outcome(function, *args):
    try:
        return function(*args)
    except MatlabError as error:
        return str(error)


@pytest.mark.parametrize("name", ["mtimes", "minus", "horzcat", "vertcat", "sum", "ctranspose"])
@settings(max_examples=60, deadline=None, derandomize=True)
@given(a=MATRICES, b=MATRICES)
def test_doubles_agree_with_singles(name, a, b):
    function, operands = getattr(ml, name), [a] if name in ("sum", "ctranspose") else [a, b]
    quick = outcome(function, *(one.astype(float) for one in operands))
    general = outcome(function, *(one.astype(np.float32) for one in operands))
    assert np.shape(quick) == np.shape(general)
    np.testing.assert_array_equal(quick, general)
