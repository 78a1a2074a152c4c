"""The data behind the look-up for two rates, in pieces that a page loads as it needs them.

Only sizes with n_a ≤ n_b are stored, and no `less`: the page turns an outcome round as the
reader of a printed table does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import log
from typing import Any

import numpy as np

import tablegen
from tablegen.basics.digits import from_log, rate_text, value_text
from tablegen.basics.inputs import decimal_text, parse_alphas
from tablegen.basics.sides import TABLE_SIDES, TableSide
from tablegen.basics.work import in_threads, thread_count, with_progress
from tablegen.publish.site.store import Piece
from tablegen.two_rates.outcomes import Outcome, as_cells, leads
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.results.verdict import SEEN, Verdict
from tablegen.two_rates.results.wording import size_text
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules import RULES

Pair = tuple[int, int]

LEVELS = parse_alphas("0.1,0.05,0.01,0.001")
PAIR_BASE = 100  # the key of a pair of sizes is n_a times this, plus n_b

# Past these sizes the two slow rules would take longer than all the others together.
_REACH = {"csm": 30, "optimal": 15}


@dataclass(frozen=True)
class Offer:
    """A rule, and the most runs a side for which the site has its verdicts and its values."""

    rule: Rule
    verdicts: int
    values: int


def offers(verdicts: int, values: int) -> list[Offer]:
    found = []
    for rule in RULES.values():
        most = min(verdicts, _REACH.get(rule.name, rule.most_runs))
        found.append(Offer(rule, most, min(most, values) if rule.value_name else 0))
    return found


def pieces(offered: list[Offer]) -> Iterator[Piece]:
    rules = [offer.rule for offer in offered]
    yield "words", 0, {x.name: {side: _words(x, side) for side in x.alternatives} for x in rules}
    for n in range(1, max(offer.verdicts for offer in offered) + 1):
        yield "words", n, [rate_text(k, n) for k in range(n + 1)]
    for offer in with_progress(offered, len(offered), "Look-up"):
        for side in TABLE_SIDES:
            if side in offer.rule.alternatives:
                yield from _region_pieces(offer, side)
                yield from _value_pieces(offer, side)


def _words(rule: Rule, side: str) -> dict[str, Any]:
    """By level and winner: the verdict, and the sentence for a paper with and without a value."""

    def words(alpha: Fraction, winner: str) -> dict[str, str]:
        criterion = rule.criterion(alpha, side)
        said = Verdict(
            rule.title, rule.holds_level, side, alpha, criterion, winner != "none", winner
        )
        return {
            "verdict": said.plain,
            "valued": said.sentence(SEEN, f"{rule.value_name} = {{value}}"),
            "bare": said.sentence(SEEN, ""),
        }

    return {
        decimal_text(alpha): {winner: words(alpha, winner) for winner in ("A", "B", "none")}
        for alpha in LEVELS
    }


def _region_pieces(offer: Offer, side: TableSide) -> Iterator[Piece]:
    """A piece for each n_a: by level, a list of regions from n_b = n_a up."""
    sizes = range(1, offer.verdicts + 1)
    table = tablegen.critical_values(offer.rule.name, sizes, sizes, LEVELS, side)
    levels = {decimal_text(alpha): _blocks(table.regions(alpha)) for alpha in LEVELS}
    for n_a in sizes:
        content = {level: next(blocks) for level, blocks in levels.items()}
        yield f"regions-{offer.rule.name}-{side}", n_a, content


def _blocks(regions: Regions) -> Iterator[list[dict[str, Any]]]:
    sizes = {} if regions.rule.holds_level else _size_texts(regions)
    for n_a in regions.n_a:
        block = enumerate(encoded(regions, n_a), n_a)
        yield [region | ({"size": sizes[n_a, n_b]} if sizes else {}) for n_b, region in block]


def _size_texts(regions: Regions) -> dict[Pair, str]:
    """`size_text` for every n_a ≤ n_b. It is slow, but rises with the size and has few values."""
    logs: dict[Pair, float] = {}
    for n_a in regions.n_a:
        sizes_b, rows = (part[n_a - 1 :] for part in regions.block(n_a))
        pairs = [(n_a, n_b) for n_b in sizes_b.tolist()]
        logs.update(zip(pairs, regions.log_sizes(sizes_b, rows).tolist(), strict=True))

    @cache
    def text(pair: Pair) -> str:
        return size_text(regions, *pair)

    def texts(rising: list[Pair]) -> list[str]:
        if text(rising[0]) == text(rising[-1]):
            return [text(rising[0])] * len(rising)
        return texts(rising[: len(rising) // 2]) + texts(rising[len(rising) // 2 :])

    rising = sorted(logs, key=logs.__getitem__)
    return dict(zip(rising, texts(rising), strict=True))


def encoded(regions: Regions, n_a: int) -> list[dict[str, Any]]:
    """The regions from n_b = n_a up, as `winnerBy` in compare.js reads them."""
    sizes_b, rows = regions.block(n_a)
    sizes_b, rows = sizes_b[sizes_b >= n_a], rows[sizes_b >= n_a]
    # The rise of b_max from each a to the next, starting at −1: a digit, or a number in brackets.
    rises, places = np.unique(np.diff(rows, prepend=-1).ravel(), return_inverse=True)
    codes = np.array([str(rise) if 0 <= rise <= 9 else f"({rise})" for rise in rises], object)
    found = []
    for n_b, row in zip(sizes_b.tolist(), codes[places].reshape(rows.shape).tolist(), strict=True):
        region: dict[str, Any] = {"rises": "".join(row)}
        if also := regions.also_b(n_a, n_b):
            region["also"] = [(int(a), int(b)) for a, b in also]
        found.append(region)
    return found


def _value_pieces(offer: Offer, side: str) -> Iterator[Piece]:
    """A piece for each pair of sizes."""
    rule, most = offer.rule, offer.values
    pairs = [(n_a, n_b) for n_a in range(1, most + 1) for n_b in range(n_a, most + 1)]
    found = in_threads(lambda pair: _values(rule, side, *pair), pairs, thread_count(None), "Values")
    for (n_a, n_b), values in zip(pairs, found, strict=True):
        yield f"values-{rule.name}-{side}", n_a * PAIR_BASE + n_b, values


def _values(rule: Rule, side: str, n_a: int, n_b: int) -> dict[str, Any]:
    """`rows[a]` lists the values by b. `near` has those that need more digits beside a level."""
    a, b = np.indices((n_a + 1, n_b + 1))
    cells = as_cells(a, n_a, b, n_b)
    if side == "two-sided":
        cells = cells[leads(cells) >= 0]
    logs = rule.log_pvalues(cells, side)
    texts = [from_log(value, 3) for value in logs.tolist()]
    ends = np.bincount(cells[:, 0]).cumsum().tolist()
    rows = [" ".join(texts[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    near = {}
    for alpha in LEVELS:
        level = rule.level(side, alpha)
        # Three digits are never out by 1%.
        for i in np.flatnonzero(abs(logs - log(level)) < 0.01):
            outcome = Outcome(*cells[i].tolist())
            passed = rule.rejects(outcome, side, alpha)
            if (text := value_text(logs[i], level, passed)) != texts[i]:
                near[f"{outcome.a} {outcome.b} {decimal_text(alpha)}"] = text
    return {"rows": rows, "near": near}
