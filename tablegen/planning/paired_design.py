"""Advice for paired runs, by the rule's name."""

from fractions import Fraction

from tablegen.paired.registry import find_paired_rule
from tablegen.planning.search import advised_runs


def advised_pairs(
    rule: str, alternative: str, alpha: Fraction, wins_a: int, wins_b: int, pairs: int
) -> int | None:
    return advised_runs(find_paired_rule(rule), alternative, alpha, wins_a / pairs, wins_b / pairs)
