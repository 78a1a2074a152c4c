"""What a table aims at: the one trade between power and runs, for every size and level."""

MOST_RUNS = 1000

# With at most N runs, a right verdict after n of them gains N − n + BONUS · N.
BONUS = 3


def verdict_worth(n_max: int, merit: float) -> float:
    """The runs that a sure verdict is worth, when deciding whether to give up.

    `merit` is roughly the chance of a verdict, on average over the rates that favour A. Where
    verdicts are rare they are worth more, or else a strict table would give up at once.
    """
    return n_max * max(10.0, 2.5 / max(merit, 1 / ((n_max + 1) * (n_max + 1))))


def fill_trials(n_max: int) -> int:
    """How many outcomes that narrowly missed the region to try for what is left of the level.

    They matter in small tables, where one outcome is a good share of it.
    """
    return 2 + 24_000 // (n_max * n_max)
