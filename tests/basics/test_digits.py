from fractions import Fraction
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablegen.basics.digits import rounded_outwards, true_to_verdict, value_text
from tablegen.tables.columns import Chances

LEVELS = [Fraction(text) for text in ("0.05", "1/64", "0.001", "0.03456", "0.04995", "1e-30")]


@pytest.mark.parametrize(
    ("value", "level", "passed", "style", "text"),
    [
        (0.04986, "0.05", True, "f", "0.0499"),
        (0.049996, "0.05", True, "g", "0.049996"),
        (0.05004, "0.05", False, "f", "0.05004"),
        (0.05, "0.05", True, "g", "0.05"),
        (0.015625000000000007, "1/64", True, "g", "0.0156"),
        (0.0228, "0.05", True, "g", "0.0228"),
    ],
)
def test_a_value_gets_the_digits_that_show_its_side(value, level, passed, style, text):
    assert value_text(log(value), Fraction(level), passed, 3, style) == text


@given(
    st.sampled_from(LEVELS),
    st.floats(-1, 1),
    st.integers(1, 17),
    st.booleans(),
    st.sampled_from("gf"),
)
def test_no_value_crosses_the_level(level, offset, closeness, passed, style):
    log_value = log(level) + offset * 10.0**-closeness
    if abs(log_value - log(level)) > 1e-9:
        passed = log_value < log(level)
    assert (true_to_verdict(log_value, level, passed) <= float(level)) == passed
    assert (true_to_verdict(log_value, level, passed, strict=True) < float(level)) == passed
    assert (Fraction(value_text(log_value, level, passed, 3, style)) <= level) == passed
    assert (Fraction(value_text(log_value, level, passed, strict=True)) < level) == passed
    column = Chances(log_value, level, passed)
    assert (column.floats()[0] <= float(level)) == passed
    assert (Fraction(column.texts(10)[0]) <= level) == passed


def test_limits_are_rounded_outwards():
    assert [rounded_outwards(0.1234, 2, up) for up in (False, True)] == ["0.12", "0.13"]
    assert [rounded_outwards(-0.001, 2, up) for up in (False, True)] == ["-0.01", "0.00"]
    assert rounded_outwards(0.1, 1, True) == "0.1"
