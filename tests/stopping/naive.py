"""Stopping tables followed one run at a time, in exact arithmetic, from their CSV alone."""

import csv
import io
from collections import Counter
from fractions import Fraction
from itertools import product

from tests.naive import _maximum


def reader(table):
    """A function of n, a, b that gives "A", "B", "give up" or "go on"."""
    rows = csv.DictReader(io.StringIO(table.to_csv()))
    limits = {(x["n"], x["a"]): (int(x["b_max"]), int(x["b_quit"])) for x in rows}

    def one_side(n, a, b):
        b_max, b_quit = limits[str(n), str(a)]
        return b <= b_max, b >= b_quit

    def read(n, a, b):
        a_wins, a_quits = one_side(n, a, b)
        b_wins, b_quits = one_side(n, b, a) if table.alternative == "two-sided" else (False, True)
        return "A" if a_wins else "B" if b_wins else "give up" if a_quits and b_quits else "go on"

    return read


def follow(table, steps, give_up=True):
    """The chance of a verdict and the mean looks. `steps` maps a look's (Δa, Δb) to its chance."""
    read, alive, power, looks = reader(table), {(0, 0): Fraction(1)}, 0, 0
    for n in range(1, table.n_max + 1):
        looks += sum(alive.values())
        reached = Counter()
        for ((a, b), chance), ((up_a, up_b), step) in product(alive.items(), steps.items()):
            reached[a + up_a, b + up_b] += chance * step
        alive = {}
        for cell, chance in reached.items():
            said = read(n, *cell)
            if said in ("A", "B"):
                power += chance
            elif said == "go on" or not give_up:
                alive[cell] = chance
    return power, looks


def independent(p_a, p_b):
    return {
        (x, y): (p_a if x else 1 - p_a) * (p_b if y else 1 - p_b) for x in (0, 1) for y in (0, 1)
    }


def discordant(share_a):
    return {(1, 0): share_a, (0, 1): 1 - share_a}


def size(table):
    """The greatest chance of ever reaching a verdict at equal rates, from just below."""
    if table.paired:
        return follow(table, discordant(Fraction(1, 2)), give_up=False)[0]
    read, paths = reader(table), {(0, 0, False): 1}
    for n in range(1, table.n_max + 1):
        before, paths = paths, Counter()
        for ((a, b, won), count), x, y in product(before.items(), (0, 1), (0, 1)):
            paths[a + x, b + y, won or read(n, a + x, b + y) in ("A", "B")] += count
    ways = [0] * (2 * table.n_max + 1)
    for (a, b, won), count in paths.items():
        ways[a + b] += count * won
    return _maximum(tuple(ways), Fraction(1, 10**12))
