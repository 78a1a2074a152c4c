"""The verdict of a test with a margin, in words."""

from dataclasses import dataclass
from fractions import Fraction

from tablegen.basics.inputs import percent_text, points_text
from tablegen.basics.sides import side_name
from tablegen.two_rates.results.verdict import Verdict


def claim_text(margin: Fraction, alternative: str) -> str:
    """What a rejection shows."""
    first, second = "BA" if alternative == "less" else "AB"
    return f"{first} is no worse than {second} by more than {points_text(margin)}"


def describe_margin_test(title: str, alternative: str) -> str:
    """Rule and side, for within brackets."""
    return f"{title.removeprefix('the ')}, {side_name(alternative)}"


@dataclass(frozen=True)
class MarginVerdict(Verdict):
    margin: Fraction
    equivalent: bool

    @property
    def test(self) -> str:
        return describe_margin_test(self.title, self.alternative)

    @property
    def setting(self) -> str:
        claim = claim_text(self.margin, self.alternative)
        return f"{side_name(self.alternative)}, at {percent_text(self.alpha)}: whether {claim}"

    @property
    def plain(self) -> str:
        claim, level = claim_text(self.margin, self.alternative), percent_text(self.alpha)
        if not self.significant:
            worse = "B" if self.alternative == "less" else "A"
            return (
                f"Not shown at the {level} level that {claim} ({self.test}).\n"
                f"Whether {worse} is worse is another question, which this test does not answer."
            )
        shown = f"{claim}, at the {level} level ({self.test})."
        if not self.equivalent:
            return shown
        return f"{shown}\nThe same holds for B against A, so {self._equivalence}."

    def sentence(self, seen: str, value: str) -> str:
        claim = claim_text(self.margin, self.alternative)
        how = f"at the {percent_text(self.alpha)} level ({self.test}, {value})"
        if not self.significant:
            return f"{seen}; these data do not establish {how} that {claim}."
        return f"{seen}; {claim} {how}{f', and {self._equivalence}' * self.equivalent}."

    @property
    def _equivalence(self) -> str:
        return f"the two are equivalent within {points_text(self.margin)}"
