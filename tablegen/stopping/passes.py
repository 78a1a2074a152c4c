"""The passes over all looks that build a table for independent runs.

After n runs each, the outcomes with k = a + b successes form a diagonal, and `edge[n, k]` is the
greatest b on it that wins, or −1. The region is a staircase when `edge[n]` rises by 0 or 1 at each
step. It is the same with the methods swapped and failures for successes, so only k ≤ n is kept.

Given k, the chance of a path does not depend on the common rate. The weights `none`, `one` and
`two` are the chances, given the later total, that a pair of runs held no success, a success of one
named method, or two successes.
"""

import numpy as np

from tablegen.numerics.jit import inner, kernel


@inner
def _mix(
    row: np.ndarray, none: float, near: np.ndarray, one: float, far: np.ndarray, two: float
) -> None:
    """Take a diagonal one look on, or back, from itself and the next two."""
    for b in range(len(row)):
        row[b] = none * row[b] + one * (near[b] + near[b + 1]) + two * far[b]


@kernel
def best_edge(
    price: np.ndarray, bonus: int, reach: int, edge: np.ndarray, miss: np.ndarray
) -> float:
    """Fill `edge` by backward induction, and return its expected gain less its cost.

    A verdict after n runs gains N − n + `bonus` if A is better, under uniform priors. It costs
    `price[k]` for each unit of its chance given k successes in all 2N runs; `price` is used up.
    Paths on which B leads by more than `reach` are left out. `miss[n, k]` is how far the first
    outcome outside the edge fell short, as a share of its price.
    """
    n_max = len(edge) - 1
    value = np.zeros((n_max + 3, n_max + 3))
    for n in range(n_max, 0, -1):
        last, gain = n == n_max, (n_max - n + bonus) / ((n + 1) * (n + 1))
        unit = 1 / ((2 * n + 2) * (2 * n + 1))
        if not last:
            price[n + 2] = price[n]
            for b in range(n + 1):
                value[n + 2, b + 1] = value[n, b]
        # Walk along the edge, with the chance of (a, b) given k, and the chance that A is better.
        b, chance, better, half = 0, 1.0, 0.5, 0.5 / (2 * n + 1)
        for k in range(n + 1):
            a, rest = k - b, 2 * n + 1 - k
            none, one = (rest + 1) * rest * unit, (k + 1) * rest * unit
            two = (k + 2) * (k + 1) * unit
            row, above, top = value[k], value[k + 1], value[k + 2]
            if not last:
                price[k] = none * price[k] + 2 * one * price[k + 1] + two * price[k + 2]
            stop = gain * better / chance - price[k]
            go_on = none * row[b] + one * (above[b] + above[b + 1]) + two * top[b + 1]
            # Where a verdict is sure at the next look, it is given now. So no outcome that goes
            # on leads deeper into the region than its edge, and values are needed only there.
            wins = a > b and (stop > go_on or (not last and b < edge[n + 1, k + 1]))
            edge[n, k] = b if wins else b - 1
            if not last:
                first, end = b + wins, min(k, (k + reach) // 2) + 1
                _mix(row[first:end], none, above[first:], one, top[first + 1 :], two)
            step = half * chance * (k + 1)
            if wins:
                row[b] = stop
                better -= step * (n + 1) / (b + 1)
                chance *= (n - b) * (k + 1) / ((b + 1) * (2 * n - k))
                b += 1
                continue
            miss[n, k] = (go_on - stop) / price[k]
            if b > 0:
                corner = (a + 1) * (n - b + 1)
                surer = better + step * ((n + 1) * rest / corner)
                row[b - 1] = gain * surer / (chance * (b * (n - a) / corner)) - price[k]
            better += step * (n + 1) / (a + 1)
            chance *= (n - a) * (k + 1) / ((a + 1) * (2 * n - k))
        edge[n, n + 1] = edge[n, n - 1] + 1
    return 2 * value[0, 0] + (value[1, 0] + value[1, 1]) / 2


@kernel
def fill_verdict_chances(edge: np.ndarray, reach: int, both: bool, h: np.ndarray) -> None:
    """Fill h[k], for k ≤ N, with the chance of ever winning, given k successes in all 2N runs.

    With `both`, B can win too. Paths on which B leads by more than `reach` are left out. Nothing
    is subtracted, so that each result is good to 1e-12 of itself.
    """
    n_max = len(edge) - 1
    # Both are padded in front, by two diagonals and one column.
    alive, won = np.zeros((n_max + 3, n_max + 2)), np.zeros(n_max + 3)
    alive[2, 1] = 1.0
    for n in range(1, n_max + 1):
        won[n + 2] = won[n]
        for b in range(n - 1):
            alive[n + 2, b + 2] = alive[n, b + 1]
        unit = 1 / (2 * n * (2 * n - 1))
        for k in range(n, -1, -1):
            rest = 2 * n - k
            none, one, two = rest * (rest - 1) * unit, k * rest * unit, k * (k - 1) * unit
            row, below, bottom = alive[k + 2], alive[k + 1], alive[k]
            first = max(int(edge[n - 1, max(k - 1, 0)]), 0)
            end = (k - first if both else min(k, (k + reach) // 2)) + 2
            _mix(row[first + 1 : end], none, below[first:], one, bottom[first:], two)
            total = none * won[k + 2] + 2 * one * won[k + 1] + two * won[k]
            for b in range(first, int(edge[n, k]) + 1):
                total += row[b + 1]
                row[b + 1] = 0.0
                if both:
                    total += row[k - b + 1]
                    row[k - b + 1] = 0.0
            won[k + 2] = total
    for k in range(n_max + 1):
        h[k] = won[k + 2]


@kernel
def fill_quits(b_max: np.ndarray, worth: float, b_quit: np.ndarray) -> None:
    """Give up where the runs to come cost more than the chance of a verdict is `worth`.

    This is a second backward induction under uniform priors, over [n, a] as users read the table.
    """
    n_max = len(b_max) - 1
    value = np.zeros((n_max + 2, n_max + 2))
    for n in range(n_max, 0, -1):
        last, unit, least = n == n_max, 1 / (n + 2), 0
        for a in range(n + 1):
            row, above, wins = value[a], value[a + 1], int(b_max[n, a])
            p_a, b = (a + 1) * unit, wins + 1
            while b <= n and not last:
                p_b = (b + 1) * unit
                failed = row[b] + p_b * (row[b + 1] - row[b])
                succeeded = above[b] + p_b * (above[b + 1] - above[b])
                go_on = failed + p_a * (succeeded - failed) - 1
                if go_on <= 0 and b >= least:
                    break
                row[b] = go_on
                b += 1
            b_quit[n, a] = least = b
            # Only the cells that differ from the next look's need to be written.
            for j in range(0 if last else int(b_max[n + 1, a]) + 1, wins + 1):
                row[j] = worth
            for j in range(b, 0 if last else int(b_quit[n + 1, a])):
                row[j] = 0.0
