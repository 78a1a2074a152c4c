"""A single comparison in words."""

from dataclasses import dataclass
from fractions import Fraction

from tablegen.basics.inputs import percent_text

_SIDES = {"two-sided": "two-sided", "greater": "one-sided, A > B", "less": "one-sided, A < B"}

SEEN = "A succeeded in {a} of {n_a} runs ({rate_a}) and B in {b} of {n_b} ({rate_b})"
SEEN_IN_PAIRS = "Of {pairs}, A alone succeeded in {a} and B alone in {b}"
DISCORDANT = "the {} pairs on which they disagreed"


def describe_test(title: str, alternative: str) -> str:
    """Rule and side, for within brackets."""
    return f"{title.removeprefix('the ')}, {_SIDES[alternative]}"


@dataclass(frozen=True)
class Verdict:
    title: str
    holds_level: bool
    alternative: str
    alpha: Fraction
    criterion: str
    significant: bool
    winner: str  # "A" or "B", if significant

    @property
    def test(self) -> str:
        return describe_test(self.title, self.alternative)

    @property
    def setting(self) -> str:
        return f"{_SIDES[self.alternative]}, at {percent_text(self.alpha)}"

    @property
    def plain(self) -> str:
        level = percent_text(self.alpha)
        if not self.holds_level:
            loses = {"greater": "A does not win by", "less": "B does not win by"}
            met = loses.get(self.alternative, "Neither wins by")
            met = f"{self.winner} wins by" if self.significant else met
            return (
                f"{met} the criterion {self.criterion} ({self.test}).\n"
                f"This rule does not hold its level: it can err more often than {level}."
            )
        if self.significant:
            return f"{self.winner} is significantly better at the {level} level ({self.test})."
        return (
            f"Not significant at the {level} level ({self.test}).\n"
            "This does not show that the rates are equal."
        )

    def sentence(self, seen: str, value: str) -> str:
        """For a paper. `seen` describes the counts, and `value` is such as `p = 0.0228`."""
        level = percent_text(self.alpha)
        details = f"({self.test}{', ' + value if value else ''})"
        if not self.holds_level:
            met = "meets" if self.significant else "does not meet"
            return f"{seen}; the difference {met} the criterion {self.criterion} {details}."
        if self.significant:
            return f"{seen}; the difference is significant at the {level} level {details}."
        if self.alternative == "two-sided":
            return (
                f"{seen}; these data do not establish a difference at the {level} level {details}."
            )
        better = "A" if self.alternative == "greater" else "B"
        return (
            f"{seen}; these data do not establish that {better} is better at the {level} level "
            f"{details}."
        )
