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
