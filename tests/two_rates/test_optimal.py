from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

import tablegen
from tablegen.two_rates import highs
from tablegen.two_rates.best_region import best_region
from tablegen.two_rates.rules import RULES
from tests import naive


@pytest.mark.parametrize("side", ["greater", "two-sided"])
def test_no_rule_that_holds_its_level_has_more_power(side):
    rivals = [name for name, rule in RULES.items() if rule.holds_level and name != "optimal"]
    best, *others = (tablegen.critical_values(x, alternative=side) for x in ["optimal", *rivals])
    gains = []
    for pair in product(range(1, 16), range(1, 14)):
        assert best.true_size(*pair) <= 0.05 * (1 + 1e-12)
        gains.append(best.average_power(*pair) - max(x.average_power(*pair) for x in others))
    assert min(gains) > -1e-12 and max(gains) > 0.005


@pytest.mark.parametrize("side", ["greater", "two-sided"])
@pytest.mark.parametrize(
    ("n_a", "n_b", "alpha"), [(5, 5, "0.1"), (4, 7, "0.05"), (6, 5, "0.3"), (2, 2, "0.0625")]
)
def test_it_is_the_best_of_all_staircases(n_a, n_b, alpha, side):
    regions = []
    for heights in combinations_with_replacement(range(n_b + 1), n_a):
        region = {(a, b) for a, height in enumerate(heights, 1) for b in range(height)}
        if all(a * n_b > b * n_a for a, b in region):
            other = {(n_a - a, n_b - b) for a, b in region if side == "two-sided"}
            regions.append(region | other)
    regions.sort(key=lambda region: naive.average_power(region, n_a, n_b), reverse=True)
    best = next(x for x in regions if naive.size(x, n_a, n_b) <= Fraction(alpha))
    found = tablegen.critical_values("optimal", n_a, n_b, alpha, side).average_power(n_a, n_b)
    assert found == pytest.approx(float(naive.average_power(best, n_a, n_b)), rel=1e-12)


@pytest.mark.parametrize(
    ("n_a", "n_b", "power"), [(10, 10, 0.4735), (20, 20, 0.6033), (15, 13, 0.5311)]
)
def test_known_average_powers(n_a, n_b, power):
    assert round(tablegen.critical_values("optimal", n_a, n_b).average_power(n_a, n_b), 4) == power


def test_the_same_request_gives_the_same_table(capfd):
    first = tablegen.critical_values("optimal", "12-18", "16-18", threads=1).to_csv()
    best_region.cache_clear()
    assert tablegen.critical_values("optimal", "12-18", "16-18", threads=3).to_csv() == first
    assert capfd.readouterr().out == ""


def test_a_region_that_is_not_proved_is_refused(monkeypatch):
    monkeypatch.setitem(highs._OPTIONS, "time_limit", 0.0)
    with pytest.raises(ValueError, match="could not be proved optimal"):
        tablegen.critical_values("optimal", 24, 25, 0.0511)
