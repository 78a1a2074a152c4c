"""`plan(…, stopping=True)`: the most runs to allow, and the runs to expect."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from tablegen.basics.digits import power_text
from tablegen.basics.inputs import decimal_text
from tablegen.basics.sides import Alternative
from tablegen.stopping.boundaries import Boundaries
from tablegen.stopping.most_runs import with_power
from tablegen.stopping.results.phrases import looks_text, too_short
from tablegen.stopping.results.stopping_table import N_MAX, StoppingTable
from tablegen.tables.columns import ALPHA, ALTERNATIVE, DISCORDANT, P_A, P_B, TARGET, Batch, Column
from tablegen.tables.model import Block, Table
from tablegen.tables.prose import NONE
from tablegen.tables.result import Result
from tablegen.two_rates.results.verdict import describe_test

_COLUMNS = (
    *(ALTERNATIVE, ALPHA, P_A, P_B, TARGET, DISCORDANT),
    N_MAX,
    Column("power", "number", "The chance of a verdict, if one gives up when told to."),
    Column("expected_runs", "number", "The mean runs each, or pairs of any kind, at these rates."),
    Column("expected_runs_if_equal", "number", "The same if both methods have the mean rate."),
    Column("fixed_rule", "string", "The test with a fixed number of runs that stands beside it."),
    Column("fixed_holds_level", "boolean", "Whether its true size is at most alpha."),
    Column("fixed_runs", "integer", "The runs each that it needs for the target, or this power."),
    Column("fixed_power", "number", "Its power with those runs."),
)


class Supposed(NamedTuple):
    """The true rates, and what the table draws on: those, or the chances to win a pair alone."""

    p_a: float
    p_b: float
    chances: tuple[float, float]


class Fixed(NamedTuple):
    """The plan with a fixed number of runs. It has none if they are past its limit."""

    rule: str
    holds_level: bool
    runs: int | None
    power: float | None


@dataclass(frozen=True, eq=False)
class StoppingPlan(Result):
    """`print` gives it in words, each column is an attribute, and `table` is the table to use."""

    table: StoppingTable
    alternative: Alternative
    p_a: float
    p_b: float
    target: float | None
    discordant: float | None
    power: float
    expected_runs: float
    expected_runs_if_equal: float
    fixed_rule: str
    fixed_holds_level: bool
    fixed_runs: int | None
    fixed_power: float | None

    @classmethod
    def of(
        cls,
        boundaries: Boundaries,
        alternative: Alternative,
        supposed: Supposed,
        target: float | None,
        fixed: Callable[[float], Fixed],
    ) -> Self:
        """With a `target`, the size of `boundaries` is only where the search starts."""
        p_a, p_b, chances = supposed
        chances = chances[::-1] if alternative == "less" else chances
        if target is not None:
            boundaries = with_power(boundaries, *chances, target)
        outlook, mean = boundaries.outlook(*chances), sum(chances) / 2
        beside = fixed(target or outlook.power)
        return cls(
            table=StoppingTable(boundaries),
            alternative=alternative,
            p_a=p_a,
            p_b=p_b,
            target=target,
            discordant=2 * mean if boundaries.paired else None,
            power=outlook.power,
            expected_runs=outlook.runs,
            expected_runs_if_equal=boundaries.outlook(mean, mean).runs,
            **{f"fixed_{name}": value for name, value in beside._asdict().items()},
        )

    @property
    def alpha(self) -> float:
        """The level."""
        return self.table.alpha

    @property
    def n_max(self) -> int:
        """The most runs each to allow or, with paired runs, the most pairs that disagree."""
        return self.table.n_max

    def text(self) -> str:
        facts = "\n".join(f"{name:12}{value}" for name, value in self._facts())
        sides = "\n".join(f"{row[0]:24}{row[1]:>14}{row[2]:>20}" for row in self._side_by_side())
        return "\n\n".join([facts, sides, "\n".join(self._sentences())])

    def tables(self) -> tuple[Table, ...]:
        header, *rows = self._side_by_side()
        facts = (f"{name}: {value}." for name, value in self._facts())
        block, caption = Block(header, tuple(rows), align="lrr"), " ".join(facts)
        notes = (" ".join(self._sentences()),)
        return (Table("The plan of an experiment", (block,), caption, notes, "stopping-plan"),)

    def columns(self) -> tuple[Column, ...]:
        return _COLUMNS

    def batches(self) -> list[Batch]:
        return [{column.name: getattr(self, column.name) for column in _COLUMNS}]

    def as_dict(self) -> dict[str, Any]:
        return self.records()[0]

    def _facts(self) -> list[tuple[str, str]]:
        level = decimal_text(self.table.boundaries.alpha)
        facts = [
            ("Test", f"{describe_test('stopping table', self.alternative)}, alpha = {level}"),
            ("Rates", f"{self.p_a:.10g} for A, {self.p_b:.10g} for B"),
        ]
        if self.discordant is not None:
            facts.append(("Discordant", f"{self.discordant:.4g} of the pairs"))
        return facts

    def _side_by_side(self) -> list[tuple[str, str, str]]:
        paired, fixed = self.table.paired, str(self.fixed_runs or NONE)
        unit = "pairs" if paired else "runs each"
        fixed_power = NONE if self.fixed_power is None else power_text(self.fixed_power)
        return [
            ("", "Stopping table", f"Fixed ({self.fixed_rule})"),
            (f"Most {unit}", f"{self.n_max}{' discordant' * paired}", fixed),
            (f"Expected {unit}", f"{self.expected_runs:.1f}", fixed),
            ("If the rates are equal", f"{self.expected_runs_if_equal:.1f}", fixed),
            ("Power", power_text(self.power), fixed_power),
        ]

    def _sentences(self) -> list[str]:
        boundaries = self.table.boundaries
        most = looks_text(boundaries, self.n_max)
        advice = "The fixed test has the runs that it needs for the same power."
        if self.target is not None:
            advice = f"For {100 * self.target:g}% power, allow at most {most}."
        sentences = [too_short(boundaries) or advice, "Fix that limit before the first run."]
        flattered = f"The rule {self.fixed_rule} does not hold its level, which flatters its power."
        return sentences if self.fixed_holds_level else [*sentences, flattered]
