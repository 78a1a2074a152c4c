from fractions import Fraction
from math import comb

import pytest

import tablegen


def exact_p(rule, side, a, b):
    n = a + b
    if side == "two-sided":
        return min(1, 2 * min(exact_p(rule, "greater", a, b), exact_p(rule, "greater", b, a)))
    own = Fraction(comb(n, a), 2) if rule == "mcnemar-midp" and n else 0
    return Fraction(sum(comb(n, k) for k in range(a, n + 1)) - own, 2**n)


@pytest.mark.parametrize("rule", ["mcnemar", "mcnemar-midp"])
@pytest.mark.parametrize("side", ["greater", "two-sided"])
@pytest.mark.parametrize("alpha", ["0.05", "0.0625", "0.49", "1e-9"])
def test_table_and_verdicts_follow_the_definition(rule, side, alpha):
    table = tablegen.mcnemar_table(range(1, 41), alpha, side, rule).to_frame()
    for n, b_max in zip(table.n, table.b_max, strict=True):
        for b in range(n + 1):
            p, result = (
                exact_p(rule, side, n - b, b),
                tablegen.compare_paired(n - b, b, rule, side, alpha),
            )
            assert result.pvalue == pytest.approx(float(p), rel=1e-12)
            if 2 * b <= n:
                assert result.significant == (b <= b_max) == (2 * b < n and p <= Fraction(alpha))


@pytest.mark.parametrize("rule", ["mcnemar", "mcnemar-midp"])
def test_no_discordant_pair(rule):
    assert tablegen.compare_paired(0, 0, rule, "greater").pvalue == 1


def test_a_level_at_the_pvalue_of_many_pairs():
    p = exact_p("mcnemar", "greater", 3100, 2950)
    assert tablegen.compare_paired(3100, 2950, alternative="greater", alpha=p).significant
    under = p * (1 - Fraction(1, 10**30))
    assert not tablegen.compare_paired(2950, 3100, alternative="less", alpha=under).significant
