"""The registry. A rule listed here appears in every command and format, and in the tests."""

from tablegen.basics.errors import choose
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules.barnard import BARNARD
from tablegen.two_rates.rules.boschloo import BOSCHLOO
from tablegen.two_rates.rules.calibrated import CALIBRATED
from tablegen.two_rates.rules.csm import CSM
from tablegen.two_rates.rules.fisher import FISHER_EXACT, FISHER_MID_P
from tablegen.two_rates.rules.normal import CHI2, Z
from tablegen.two_rates.rules.optimal import OPTIMAL
from tablegen.two_rates.rules.point import POINT_PROBABILITY
from tablegen.two_rates.rules.taillard import TAILLARD

RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (
        CALIBRATED,
        TAILLARD,
        BOSCHLOO,
        BARNARD,
        CSM,
        OPTIMAL,
        FISHER_EXACT,
        FISHER_MID_P,
        Z,
        CHI2,
        POINT_PROBABILITY,
    )
}


def find_rule(name: str) -> Rule:
    return RULES[choose(name, RULES, "rule")]
