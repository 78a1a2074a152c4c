from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablegen import InputError
from tablegen.basics import inputs

junk = st.text("0123456789 ,./%-+e–_xn٣²\n", max_size=12)


@given(st.sets(st.integers(1, 60), min_size=1))
def test_sizes_survive_a_round_trip(sizes):
    assert inputs.parse_sizes(inputs.describe_sizes(sorted(sizes)), "n", 60) == tuple(sorted(sizes))


@pytest.mark.parametrize(
    "typed", ["3,4,5", " 5, 3-4,", "3 – 5", "3..5", [5, 3.0, "4"], range(3, 6), np.arange(3, 6)]
)
def test_ways_to_give_sizes(typed):
    assert inputs.parse_sizes(typed, "n", 9) == (3, 4, 5)


@given(st.decimals(Decimal("1e-9"), Decimal("0.499"), places=9))
def test_a_level_is_the_decimal_that_was_typed(level):
    for typed in (level, str(level), float(level), f"{level * 100}%", f" {level * 100} % "):
        assert inputs.parse_alpha(typed) == Fraction(level)
    assert Decimal(inputs.decimal_text(Fraction(level))) == level


@given(st.integers(1, 3000), st.data(), st.integers(0, 3))
def test_a_percentage_gives_its_count_or_is_refused(n, data, places):
    k = data.draw(st.integers(0, n))
    assert inputs.parse_rate(f"{k} / {n}") == (k, n)
    text = f"{100 * k / n:.{places}f}"
    gaps = [abs(Fraction(100 * j, n) - Fraction(text)) for j in range(n + 1)]
    near = [j for j, gap in enumerate(gaps) if gap <= Fraction(1, 2 * 10**places)]
    if 0 in gaps or near == [k]:
        assert inputs.parse_rate(f"{text}%/{n}") == (gaps.index(min(gaps)), n)
    else:
        with pytest.raises(InputError, match="could be any count"):
            inputs.parse_rate(f"{text}%/{n}")


@settings(max_examples=500)
@given(junk)
def test_any_text_is_read_soundly_or_refused(text):
    with suppress(InputError):
        k, n = inputs.parse_rate(text)
        assert 0 <= k <= n and n > 0
    with suppress(InputError):
        assert all(1 <= n <= 999 for n in inputs.parse_sizes(text, "n", 999))
    with suppress(InputError):
        assert all(0 < alpha < 0.5 for alpha in inputs.parse_alphas(text))
    with suppress(InputError):
        assert 0 <= inputs.parse_chance(text, "p") <= 1


def test_sizes_are_named_as_the_caller_writes_them(run):
    assert "The range 5-1 in --na is" in run("table", "taillard", "--na", "5-1").err
    with pytest.raises(ValueError, match="The range 5-1 in n_a= is"):
        inputs.parse_sizes("5-1", "n_a", 10)
