"""`tablegen.plan`: the runs needed, the power, or the smallest difference that can be found."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from tablegen.basics.files import Chunks
from tablegen.basics.inputs import Number
from tablegen.basics.work import thread_count
from tablegen.planning.question import PlanRequest
from tablegen.planning.results.plan_words import PlanNumbers, plan_table, plan_text
from tablegen.tables.csv_rows import csv_bytes
from tablegen.tables.model import Table
from tablegen.tables.printable import Printable


@dataclass(frozen=True)
class Plan(PlanNumbers, Printable):
    """`print` gives it in words. With paired runs, `n_a` and `n_b` are both the pairs."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return asdict(self)

    def tables(self) -> tuple[Table, ...]:
        return (plan_table(self),)

    def csv_chunks(self) -> Chunks:
        numbers = self.to_dict()
        return [csv_bytes(list(numbers), [list(numbers.values())])]

    def __str__(self) -> str:
        return plan_text(self)


def plan(
    p_a: Number | None = None,
    p_b: Number | None = None,
    *,
    power: Number | None = None,
    n_a: int | str | None = None,
    n_b: int | str | None = None,
    ratio: Number | None = None,
    rule: str | None = None,
    alternative: str = "two-sided",
    alpha: Number = 0.05,
    paired: bool = False,
    discordant: Number | None = None,
    threads: int | str | None = None,
) -> Plan:
    """Plan an experiment, from exact power.

    With two rates, find the runs needed. With two rates and the runs, find the power. With one
    rate, taken as B's, and the runs, find the nearest rates of A that would be detected.

    Parameters
    ----------
    p_a, p_b : float or str
        The true success rates that you suppose.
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
    threads : int, optional

    Returns
    -------
    Plan
        With `n_a`, `n_b` and `power`. A search for the runs adds `first_n_a`, `first_n_b`,
        `first_power` and `checked_to`; one for the rates adds `above` and `below`.

    Examples
    --------
    >>> import tablegen
    >>> tablegen.plan(0.9, 0.5).n_a
    20
    >>> round(tablegen.plan(0.9, 0.5, n_a=10).power, 3)
    0.471
    """
    request = PlanRequest.checked(
        p_a=p_a,
        p_b=p_b,
        power=power,
        n_a=n_a,
        n_b=n_b,
        ratio=ratio,
        rule=rule,
        alternative=alternative,
        alpha=alpha,
        paired=paired,
        discordant=discordant,
    )
    return _answer(request, thread_count(threads))


def _answer(request: PlanRequest, threads: int) -> Plan:
    p_a, sizes = request.p_a, request.sizes
    test = request.rule, request.design.alternative, float(request.design.alpha)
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
