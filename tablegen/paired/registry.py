"""The tests for paired runs. One that is listed here appears in every command."""

from tablegen.basics.errors import choose
from tablegen.paired.mcnemar import MCNEMAR, MCNEMAR_MID_P
from tablegen.paired.paired_rule import PairedRule
from tablegen.paired.suissa_shuster import SUISSA_SHUSTER

PAIRED_TESTS: dict[str, PairedRule] = {
    rule.name: rule for rule in (MCNEMAR, MCNEMAR_MID_P, SUISSA_SHUSTER)
}


def find_paired_rule(name: str | None) -> PairedRule:
    return PAIRED_TESTS[choose(name or "mcnemar", PAIRED_TESTS, "rule for paired runs")]


def names_paired_rule(name: object) -> bool:
    """Whether a rule's name, as typed, asks for a test of paired runs."""
    return str(name).strip().lower().startswith("mcnemar")
