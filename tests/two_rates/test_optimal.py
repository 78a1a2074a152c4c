import subprocess
import sys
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
def test_it_is_the_best_of_all_staircases_and_the_first_of_its_ties(n_a, n_b, alpha, side):
    def rank(cell):
        a, b = cell
        return -Fraction((a * n_b - b * n_a) ** 2, (a + b) * (n_a + n_b - a - b)), a

    ahead = [(a, b) for a in range(n_a + 1) for b in range(n_b + 1) if a * n_b > b * n_a]
    ahead.sort(key=rank)
    regions = []
    for heights in combinations_with_replacement(range(n_b + 1), n_a):
        region = {(a, b) for a, height in enumerate(heights, 1) for b in range(height)}
        if region <= set(ahead):
            if side == "two-sided":
                region |= {(n_a - a, n_b - b) for a, b in region}
                if n_a == n_b and region != {(b, a) for a, b in region}:
                    continue
            regions.append(region)
    regions.sort(key=lambda x: (naive.average_power(x, n_a, n_b), [cell in x for cell in ahead]))
    best = next(x for x in reversed(regions) if naive.size(x, n_a, n_b) <= Fraction(alpha))
    b_max = best_region(n_a, n_b, side == "two-sided", Fraction(alpha))
    assert [b <= b_max[a] for a, b in ahead] == [cell in best for cell in ahead]


@pytest.mark.parametrize(("n_a", "n_b"), [(4, 4), (9, 9), (20, 20), (8, 11)])
def test_no_two_sided_verdict_depends_on_which_method_is_a(n_a, n_b):
    table = tablegen.critical_values("optimal", n_a, n_b, alternative="two-sided")
    for a, b in product(range(n_a + 1), range(n_b + 1)):
        verdict = tablegen.compare(a, n_a, b, n_b, "optimal").significant
        assert verdict == tablegen.compare(b, n_b, a, n_a, "optimal").significant
        if a * n_b > b * n_a:
            assert verdict == (b <= table.b_max(n_a, n_b)[a])


@pytest.mark.parametrize(
    ("n_a", "n_b", "both", "alpha"),
    [
        (25, 25, True, "0.05"),
        (26, 26, True, "0.05"),
        (17, 22, True, "0.05"),
        (20, 20, False, "0.05"),
        (24, 24, False, "1e-7"),
    ],
)
def test_the_solvers_seed_changes_nothing(n_a, n_b, both, alpha, monkeypatch):
    regions = set()
    for seed in range(5):
        monkeypatch.setitem(highs._OPTIONS, "random_seed", seed)
        regions.add(best_region.__wrapped__(n_a, n_b, both, Fraction(alpha)))
    assert len(regions) == 1


@pytest.mark.parametrize("steps", ["theirs(); ours(); theirs()", "ours(); theirs(); ours()"])
def test_it_lives_beside_a_solve_of_the_users_own(steps):
    script = f"""
import highspy, numpy as np
from tablegen.two_rates.highs import maximise
def ours():
    assert maximise(np.ones(2), np.ones((1, 2)), np.ones(1))[0].sum() == 1
def theirs():
    solver = highspy.Highs()
    solver.setOptionValue("threads", 3)
    solver.addVar(0, 1)
    assert solver.run() == highspy.HighsStatus.kOk
{steps}"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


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
