"""A checked request for tables of critical values."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from tablegen.basics.errors import InputError, option
from tablegen.basics.inputs import Levels, Sizes, parse_alphas, parse_sizes
from tablegen.basics.sides import TABLE_SIDES
from tablegen.basics.work import thread_count
from tablegen.two_rates.regions import Regions
from tablegen.two_rates.rule import Rule
from tablegen.two_rates.rules import find_rule
from tablegen.two_rates.sweep import entry_count, sweep

SIZES_A, SIZES_B = range(1, 16), range(1, 14)  # those of the published table
MOST_SIZE = 100_000
MOST_ENTRIES = 1_200_000_000
PIECE_ENTRIES = 10_000_000


def outcome_count(n_a: tuple[int, ...], n_b: tuple[int, ...]) -> int:
    return (sum(n_a) + len(n_a)) * (sum(n_b) + len(n_b))


def parse_grid(rule: Rule, n_a: Sizes, n_b: Sizes) -> tuple[tuple[int, ...], tuple[int, ...]]:
    sizes_a, sizes_b = parse_sizes(n_a, "n_a", MOST_SIZE), parse_sizes(n_b, "n_b", MOST_SIZE)
    rule.check_runs(max(sizes_a[-1], sizes_b[-1]))
    return sizes_a, sizes_b


@dataclass(frozen=True)
class Request:
    rule: Rule
    alternative: str
    alphas: tuple[Fraction, ...]
    n_a: tuple[int, ...]
    n_b: tuple[int, ...]
    equal: bool
    threads: int

    @classmethod
    def checked(
        cls,
        rule: Rule | str,
        n_a: Sizes | None,
        n_b: Sizes | None,
        alpha: Levels,
        alternative: str | None,
        equal: bool,
        threads: int | str | None,
    ) -> "Request":
        found = rule if isinstance(rule, Rule) else find_rule(rule)
        side, alphas = found.check_alternative(alternative, TABLE_SIDES), parse_alphas(alpha)
        if equal and (n_a is None or n_b is None):
            given = next(sizes for sizes in (n_a, n_b, SIZES_A) if sizes is not None)
            n_a = n_b = parse_sizes(given, "n_a", MOST_SIZE)
        n_a, n_b = SIZES_A if n_a is None else n_a, SIZES_B if n_b is None else n_b
        sizes_a, sizes_b = parse_grid(found, n_a, n_b)
        if equal:
            sizes_a = sizes_b = tuple(sorted(set(sizes_a) & set(sizes_b)))
            if not sizes_a:
                raise InputError(
                    f"Equal sizes need a size that is in both {option('n_a')} and {option('n_b')}."
                )
        request = cls(found, side, alphas, sizes_a, sizes_b, equal, thread_count(threads))
        if request.entries > MOST_ENTRIES:
            raise InputError(
                f"That is {request.entries:,} entries, past the limit of {MOST_ENTRIES:,}. Ask for "
                "fewer sizes or levels; a list such as 100,200,500 costs only its own entries."
            )
        return request

    @property
    def entries(self) -> int:
        return entry_count(self.n_a, self.n_b, self.equal) * len(self.alphas)

    def solve(self) -> tuple[Regions, ...]:
        """The whole table, for each level."""
        return tuple(self._sweep(alpha, self.n_a, self.n_b) for alpha in self.alphas)

    def pieces(self) -> Iterator[Regions]:
        """The same regions in the same order, a bounded number at a time."""
        width = 1 if self.equal else len(self.n_b)
        for alpha in self.alphas:
            held: list[int] = []
            entries = 0
            for n_a in self.n_a:
                held.append(n_a)
                entries += (n_a + 1) * width
                if entries < PIECE_ENTRIES and n_a != self.n_a[-1]:
                    continue
                if self.equal or (n_a + 1) * width <= PIECE_ENTRIES:
                    yield self._sweep(alpha, tuple(held), tuple(held) if self.equal else self.n_b)
                else:
                    yield from self._wide_pieces(alpha, tuple(held))
                held, entries = [], 0

    def _wide_pieces(self, alpha: Fraction, n_a: tuple[int, ...]) -> Iterator[Regions]:
        """Pieces where the last n_a alone has too many entries."""
        if n_a[:-1]:
            yield self._sweep(alpha, n_a[:-1], self.n_b)
        step = PIECE_ENTRIES // (n_a[-1] + 1)
        for start in range(0, len(self.n_b), step):
            yield self._sweep(alpha, n_a[-1:], self.n_b[start : start + step])

    def _sweep(self, alpha: Fraction, n_a: tuple[int, ...], n_b: tuple[int, ...]) -> Regions:
        return sweep(self.rule, self.alternative, alpha, n_a, n_b, self.equal, self.threads)
