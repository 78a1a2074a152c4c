"""`tablegen.plan`: the runs needed, the power, or the smallest difference that can be found."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, overload

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Number
from tablegen.basics.sides import Alternative
from tablegen.basics.significance import SignificanceTest
from tablegen.basics.work import thread_count
from tablegen.paired.paired_rule import PairedRuleName
from tablegen.planning.question import MOST_POWER, PlanRequest, parse_rates
from tablegen.planning.results.plan_words import plan_table, plan_text
from tablegen.tables.columns import (
    ALPHA,
    ALTERNATIVE,
    DISCORDANT,
    MARGIN,
    N_A,
    N_B,
    P_A,
    P_B,
    RULE,
    TARGET,
    Batch,
    Column,
)
from tablegen.tables.model import Table
from tablegen.tables.result import Result
from tablegen.two_rates.rule import RuleName

if TYPE_CHECKING:
    from tablegen.stopping.results.stopping_plan import StoppingPlan

CHECKED_TO = Column("checked_to", "integer", "The last number of runs that was checked.")
_COLUMNS = (
    *(RULE, ALTERNATIVE, ALPHA, P_A, P_B, TARGET, DISCORDANT),
    *(N_A, N_B),
    Column("power", "number", "The chance of a verdict with n_a and n_b runs."),
    Column("first_n_a", "integer", "The fewest runs of A that reach the target."),
    Column("first_n_b", "integer", "The runs of B that go with them."),
    Column("first_power", "number", "The power with those runs."),
    CHECKED_TO,
    Column("above", "number", "The least p_a over p_b that is found with the target power."),
    Column("below", "number", "The greatest p_a under p_b that is."),
)


@dataclass(frozen=True)
class Plan(Result):
    """`print` gives it in words, and each column is an attribute.

    If runs were asked for, `n_a` and `n_b` are those from which the power stays reached. With
    paired runs they are both the pairs. What was not asked for is None.
    """

    test: SignificanceTest = field(repr=False)
    alternative: Alternative
    alpha: float
    p_a: float | None
    p_b: float
    target: float | None
    discordant: float | None = None
    n_a: int = 0
    n_b: int = 0
    power: float | None = None
    first_n_a: int | None = None
    first_n_b: int | None = None
    first_power: float | None = None
    checked_to: int | None = None
    above: float | None = None
    below: float | None = None

    @property
    def rule(self) -> str:
        """The test's name."""
        return self.test.name

    @property
    def margin(self) -> float | None:
        """How much worse A may be, if that is the question."""
        return float(self.test.margin) or None

    def tables(self) -> tuple[Table, ...]:
        return (plan_table(self),)

    def columns(self) -> tuple[Column, ...]:
        return _COLUMNS + (MARGIN,) * bool(self.margin)

    def batches(self) -> list[Batch]:
        return [{column.name: getattr(self, column.name) for column in self.columns()}]

    def as_dict(self) -> dict[str, Any]:
        return self.records()[0]

    def text(self) -> str:
        return plan_text(self)


@overload
def plan(
    *rates: Number,
    p_a: Number | None = ...,
    p_b: Number | None = ...,
    power: Number | None = ...,
    n_a: int | str | None = ...,
    n_b: int | str | None = ...,
    ratio: Number | None = ...,
    rule: RuleName | PairedRuleName | None = ...,
    alternative: Alternative = ...,
    alpha: Number = ...,
    paired: bool = ...,
    discordant: Number | None = ...,
    margin: Number | None = ...,
    threads: int | str | None = ...,
    stopping: Literal[False] = ...,
) -> Plan: ...
@overload
def plan(
    *rates: Number,
    p_a: Number | None = ...,
    p_b: Number | None = ...,
    power: Number | None = ...,
    n_a: int | str | None = ...,
    rule: RuleName | PairedRuleName | None = ...,
    alternative: Alternative = ...,
    alpha: Number = ...,
    paired: bool = ...,
    discordant: Number | None = ...,
    threads: int | str | None = ...,
    stopping: Literal[True],
) -> "StoppingPlan": ...
def plan(
    *rates: Number,
    p_a: Number | None = None,
    p_b: Number | None = None,
    power: Number | None = None,
    n_a: int | str | None = None,
    n_b: int | str | None = None,
    ratio: Number | None = None,
    rule: RuleName | PairedRuleName | None = None,
    alternative: Alternative = "two-sided",
    alpha: Number = 0.05,
    paired: bool = False,
    discordant: Number | None = None,
    margin: Number | None = None,
    threads: int | str | None = None,
    stopping: bool = False,
) -> "Plan | StoppingPlan":
    """Plan an experiment, from exact power.

    With two rates, find the runs needed. With two rates and the runs, find the power. With one
    rate, taken as B's, and the runs, find the nearest rates of A that would be detected.

    Parameters
    ----------
    *rates, p_a, p_b : float or str
        The true success rates that you suppose, by position or by name.
    power : float or str, optional
        The chance of a verdict that you want. The default is 0.8.
    n_a, n_b : int, optional
        The runs, or the pairs. Either alone stands for both.
    ratio : float, optional
        B's runs for each run of A, rounded up.
    rule, alternative, alpha
        As for `compare`. The default rule is "calibrated", or "mcnemar" if `paired`.
    paired : bool
        Both methods are run on the same cases.
    discordant : float or str, optional
        The chance that a pair disagrees. The default supposes its two runs independent.
    margin : float or str, optional
        Plan to show that A is no worse than B by more than this. The rates may then be equal.
    threads : int, optional
        The default is one for each core.
    stopping : bool
        Plan for a stopping table, beside the fixed plan by `rule`. `n_a` is then its most runs.

    Returns
    -------
    Plan or StoppingPlan
        With `n_a`, `n_b` and `power`. A search for the runs adds `first_n_a`, `first_n_b`,
        `first_power` and `checked_to`; one for the rates adds `above` and `below`.
        A `StoppingPlan` has `n_max`, `power`, `expected_runs` and `fixed_runs`.

    Raises
    ------
    InputError
        If the options ask none of the three questions, or the runs needed are past the limit.

    Examples
    --------
    >>> import tablegen
    >>> tablegen.plan(0.9, 0.5).n_a
    20
    >>> round(tablegen.plan(0.9, 0.5, n_a=10).power, 3)
    0.471
    >>> tablegen.plan(0.9, 0.9, margin=0.1).n_a
    160
    """
    request = PlanRequest.checked(
        rates=parse_rates(rates, p_a, p_b),
        power=power,
        n_a=n_a,
        n_b=n_b,
        ratio=ratio,
        rule=rule,
        alternative=alternative,
        alpha=alpha,
        paired=paired,
        discordant=discordant,
        margin=margin,
        stopping=stopping,
    )
    return (_with_stopping if stopping else _answer)(request, thread_count(threads))


def _with_stopping(request: PlanRequest, threads: int) -> "StoppingPlan":
    from tablegen.stopping.checks import planned_boundaries
    from tablegen.stopping.results.stopping_plan import Fixed, StoppingPlan, Supposed

    design, p_a, sizes = request.design, request.p_a, request.sizes
    if design.rule.margin:
        raise InputError(
            f"A stopping table has no margin. Leave out {option('margin')} or "
            f"{option('stopping', True)}."
        )
    if p_a is None or design.ratio != 1 or (sizes and sizes[0] != sizes[1]):
        raise InputError(
            f"With {option('stopping', True)}, give two rates and, if it is settled, the most "
            f"runs as {option('n_a')} alone: both methods get the same runs."
        )
    chances = request.chances(p_a)

    def fixed(power: float) -> Fixed:
        needed = power and design.needed_within_limit(*chances, min(power, MOST_POWER), threads)
        rule = design.rule.name, design.rule.holds_level
        if not needed:
            return Fixed(*rule, None, None)
        return Fixed(*rule, needed.steady, design.power_at(needed.steady, *chances))

    looks = design.estimate(*chances, request.target) * (request.discordant_share or 1)
    test = design.alpha, design.alternative, design.rule.paired
    boundaries = planned_boundaries(sizes[0] if sizes else None, looks, *test)
    supposed, target = Supposed(p_a, request.p_b, chances), None if sizes else request.target
    return StoppingPlan.of(boundaries, design.alternative, supposed, target, fixed)


def _answer(request: PlanRequest, threads: int) -> Plan:
    p_a, sizes = request.p_a, request.sizes
    test = request.design.rule, request.design.alternative, float(request.design.alpha)
    asked = Plan(*test, p_a, request.p_b, request.target, request.discordant_share, *sizes or ())
    if sizes and p_a is None:
        above, below = (request.detectable(sizes, side) for side in ("greater", "less"))
        return replace(asked, above=above, below=below)
    assert p_a is not None
    if sizes:
        return replace(asked, target=None, power=request.power(sizes, p_a))
    needed = request.needed(p_a, threads)
    first, steady = request.runs(needed.first), request.runs(needed.steady)
    return replace(
        asked,
        n_a=steady[0],
        n_b=steady[1],
        power=request.power(steady, p_a),
        first_n_a=first[0],
        first_n_b=first[1],
        first_power=request.power(first, p_a),
        checked_to=needed.checked,
    )
