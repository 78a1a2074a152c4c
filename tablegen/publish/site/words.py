"""Words that stored and computed answers share, and the files that a table comes in."""

from collections.abc import Iterable
from dataclasses import dataclass

from tablegen.basics.significance import SignificanceTest
from tablegen.one_rate.methods import Recipe

MAX_S_LABEL = "max S (not a p-value)"
RATE_VERDICT = "{k}/{n} = {estimate}, with limits from {lower} to {upper}."


@dataclass(frozen=True)
class Download:
    title: str
    format: str
    ending: str
    standalone: bool = False

    @property
    def part(self) -> str:
        return "document" if self.standalone else self.format


DOWNLOADS = (
    Download("CSV", "csv", ".csv"),
    Download("Markdown", "md", ".md"),
    Download("LaTeX fragment", "tex", ".tex"),
    Download("LaTeX document", "tex", "-document.tex", standalone=True),
)


def title(test: SignificanceTest) -> str:
    name = test.title.removeprefix("the ")
    return name[0].upper() + name[1:]


def by_level_held(tests: Iterable[SignificanceTest]) -> dict[str, dict[str, str]]:
    """Names and titles, under headings that say which can be trusted."""
    groups: dict[str, dict[str, str]] = {"Hold their level": {}, "Do not hold their level": {}}
    for test in tests:
        groups[list(groups)[not test.holds_level]][test.name] = title(test)
    return groups


def value_label(test: SignificanceTest) -> str:
    if not test.value_name:
        return ""
    return "p-value" if test.has_pvalue else f"{test.value_name} (not a p-value)"


def rate_caveat(recipe: Recipe) -> str:
    return (
        f"This is the {recipe.method.title} interval at {recipe.level}. If in doubt, quote it: it "
        "holds its level at every rate."
    )
