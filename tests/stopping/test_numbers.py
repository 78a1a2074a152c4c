"""Size, power and expected runs against exact arithmetic, and against the published method."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tablegen
from tablegen.stopping import certificate
from tablegen.stopping.independent import one_sided_cells
from tests.stopping import naive

SIDES = ["greater", "two-sided"]
REQUESTS = [(1, "0.4"), (2, "0.2"), (3, "0.05"), (7, "0.4"), (12, "1e-6"), (16, "0.001")]
RATES = [("0.9", "0.5"), ("0.3", "0.3"), ("0.2", "0.7"), ("1", "0"), ("0.05", "0")]


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("n", "alpha"), [*REQUESTS, (30, "0.05"), (45, "0.01")])
def test_size(n, alpha, side, paired):
    table = tablegen.stopping_table(n, alpha, side, paired)
    size = naive.size(table)
    assert size <= Fraction(alpha)
    assert table.true_size == pytest.approx(float(size), rel=1e-10, abs=0)
    assert n < 30 or size > 0.97 * Fraction(alpha)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("n", "alpha"), [*REQUESTS, (20, "0.05")])
def test_power_and_expected_runs(n, alpha, side):
    table = tablegen.stopping_table(n, alpha, side)
    for rates in RATES:
        power, runs = naive.follow(table, naive.independent(*map(Fraction, rates)))
        assert table.power(*rates) == pytest.approx(float(power), rel=1e-12, abs=0)
        assert table.expected_runs(*rates) == pytest.approx(float(runs), rel=1e-12)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("n", "alpha"), [*REQUESTS, (60, "0.05")])
def test_paired_power_and_expected_runs(n, alpha, side):
    table = tablegen.stopping_table(n, alpha, side, paired=True)
    for question, only_a, only_b in [
        ((0.9, 0.5), "0.45", "0.05"),
        ((0.7, 0.9, 0.25), "0.025", "0.225"),
        ((1, 0.5), "0.5", "0"),
    ]:
        disagree = Fraction(only_a) + Fraction(only_b)
        power, looks = naive.follow(table, naive.discordant(Fraction(only_a) / disagree))
        assert table.power(*question) == pytest.approx(float(power), rel=1e-12, abs=0)
        assert table.expected_runs(*question) == pytest.approx(float(looks / disagree), rel=1e-12)
    assert (table.power(1, 1), table.expected_runs(1, 1)) == (0, np.inf)


@pytest.mark.parametrize(
    ("n", "power", "runs", "runs_if_equal"),
    [
        (20, 0.6344, 12.0, 11.0),
        (50, 0.7894, 22.5, 26.5),
        (100, 0.8757, 34.3, 52),
        (200, 0.9389, 50, 105),
    ],
)
def test_it_has_the_power_of_step_from_fewer_runs(n, power, runs, runs_if_equal):
    """The powers are those of STEP (Snyder and others, RSS 2025), whose runs are higher still."""
    table, rates = tablegen.stopping_table(n, 0.05, "greater"), np.arange(95, 0, -10) / 100
    pairs = list(combinations(rates, 2))
    assert np.mean([table.power(*pair) for pair in pairs]) >= power
    assert np.mean([table.expected_runs(*pair) for pair in pairs]) <= runs
    assert np.mean([table.expected_runs(p, p) for p in rates]) <= runs_if_equal


@settings(max_examples=40)
@given(st.integers(1, 60), st.integers(1, 499), st.sampled_from([3, 3, 4, 6, 12]), st.booleans())
def test_the_shape_of_any_table(n_max, digits, places, paired):
    alpha = Fraction(digits, 10**places)
    table = tablegen.stopping_table(n_max, alpha, "greater", paired)
    frame = table.to_frame()
    assert table.true_size <= float(alpha)
    assert (
        (frame.b_max >= -1) & (frame.b_max < frame.b_quit) & (frame.b_quit <= frame.n + 1)
    ).all()
    assert (frame.b_max < (frame.n / 2 if paired else frame.a)).all()
    assert frame.query("n == @n_max").eval("b_quit == b_max + 1").all()
    assert (frame.groupby("n")[["b_max", "b_quit"]].diff().dropna() >= 0).all(axis=None)
    # If the clearest result of all is rare enough, it wins, and is not given up on the way.
    assert table.power(1, 0) == (alpha * (2 if paired else 4) ** n_max >= 1)


@pytest.mark.parametrize("paired", [False, True])
def test_two_sided_is_one_sided_at_half_the_level(paired):
    both = tablegen.stopping_table(25, 0.1, "two-sided", paired)
    one = tablegen.stopping_table(25, 0.05, "greater", paired)
    limits = ["b_max", "b_quit"]
    assert both.to_frame()[limits].equals(one.to_frame()[limits])


@pytest.mark.parametrize(("side", "paired"), [*product(SIDES, [False, True])])
def test_decide_reads_the_csv(side, paired):
    table = tablegen.stopping_table(14, 0.05, side, paired)
    read, seen = naive.reader(table), set()
    for n, a, b in product(range(1, 15), range(15), range(15)):
        if a + b == n if paired else max(a, b) <= n:
            said = read(n, a, b)
            assert table.decide(a, b, n) == ("stop" if said in ("A", "B") else said)
            seen.add(said)
    assert len(seen) == 3 + (side == "two-sided")


@pytest.mark.parametrize(("n", "paired"), [(1, False), (3, False), (9, False), (6, True)])
def test_a_size_equal_to_the_level_passes_and_a_hair_over_does_not(n, paired):
    size = Fraction(1, (2 if paired else 4) ** n)
    assert tablegen.stopping_table(n, size, "greater", paired).true_size == pytest.approx(size)
    assert tablegen.stopping_table(n, size - Fraction(1, 10**150), "greater", paired).true_size == 0


@pytest.mark.parametrize("n", [6, 13, 20, 31])
def test_doubt_is_settled_exactly(n):
    edge = one_sided_cells(n, Fraction(1, 20)).edge
    size = naive.size(tablegen.stopping_table(n, 0.05, "greater"))
    assert certificate.holds_level(edge, size * (1 + Fraction(1, 10**12)))
    assert not certificate.holds_level(edge, size * (1 - Fraction(1, 10**40)))


@pytest.mark.parametrize("error", [-1e-10, 1e-10])
def test_a_table_does_not_hang_on_the_rounding_of_the_supremum(error, monkeypatch):
    requests = [(3, Fraction(1, 64)), (4, Fraction(1, 64)), (20, Fraction(1, 20))]
    expected = [one_sided_cells(*request).b_max for request in requests]
    rough = certificate.true_size
    monkeypatch.setattr(certificate, "true_size", lambda edge: rough(edge) * (1 + error))
    for request, b_max in zip(requests, expected, strict=True):
        np.testing.assert_array_equal(one_sided_cells.__wrapped__(*request).b_max, b_max)
