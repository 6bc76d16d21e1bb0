"""Numbers typed with a decimal point or a decimal comma."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prpy.core.errors import PrpyError
from prpy.workbench.app.typed_numbers import format_number, parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,125", 0.125), (" 1,5", 1.5), (",5", 0.5), ("1e-3", 0.001), ("\N{MINUS SIGN}2.", -2)],
)
def test_either_decimal_mark_is_read(text, value):
    assert parse_number(text, -9, 9) == value


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1e999", "1,500", "1.000,5", "1_0"])
def test_what_is_unclear_is_refused(text):
    with pytest.raises(PrpyError, match="Type "):
        parse_number(text, -1e300, 1e300)


@pytest.mark.parametrize("text", ["1.000", "1,000", "2.5", "0", "5001"])
def test_a_whole_number_has_only_digits_and_keeps_its_limits(text):
    with pytest.raises(PrpyError, match="whole number from 1 to 5000"):
        parse_number(text, 1, 5000, whole=True)


@given(st.floats(-1e200, 1e200, allow_subnormal=False))
def test_what_a_field_shows_is_read_back(value):
    assert parse_number(format_number(value), -1e300, 1e300) == pytest.approx(value, rel=1e-14)
