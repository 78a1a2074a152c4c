"""Every rule straight from its definition, in exact arithmetic. It imports nothing from tablegen.

A region's size and S are both polynomials in p with Bernstein coefficients that are ratios of
integers. Halving the interval brackets their maximum as tightly as is wanted.
"""

import heapq
from fractions import Fraction
from functools import cache
from itertools import count, pairwise, product
from math import comb, erfc, lcm, sqrt

# Two maxima that agree to this are taken to be equal.
TIE = Fraction(1, 10**25)


def outcomes(n_a, n_b):
    return list(product(range(n_a + 1), range(n_b + 1)))


def size(region, n_a, n_b, precision=TIE / 10):
    """The greatest chance of a set of outcomes under a common rate, from just below."""
    n = n_a + n_b
    ways = [0] * (n + 1)
    for a, b in region:
        ways[a + b] += comb(n_a, a) * comb(n_b, b)
    return _maximum(tuple(ways), precision)


@cache
def _maximum(ways, precision):
    n, order = len(ways) - 1, count()
    unit = lcm(*(comb(n, k) for k in range(n + 1)))
    points = [way * unit // comb(n, k) for k, way in enumerate(ways)]
    best = Fraction(max(points[0], points[-1]), unit)
    pieces = [(-Fraction(max(points), unit), next(order), points, unit)]
    while -pieces[0][0] > best * (1 + precision):
        _, _, row, unit = heapq.heappop(pieces)
        left, right, unit = [], [], unit << n
        while row:
            left.append(row[0] << (len(row) - 1))
            right.append(row[-1] << (len(row) - 1))
            row = [x + y for x, y in pairwise(row)]
        best = max(best, Fraction(left[-1], unit))
        for half in (left, right):
            heapq.heappush(pieces, (-Fraction(max(half), unit), next(order), half, unit))
    return best


@cache
def max_s(a, n_a, b, n_b):
    return size(product(range(a, n_a + 1), range(b + 1)), n_a, n_b)


def point(a, n_a, b, n_b):
    return Fraction(comb(n_a, a) * comb(n_b, b), comb(n_a + n_b, a + b))


def _diagonal(a, n_a, b, n_b):
    return {i: point(i, n_a, a + b - i, n_b) for i in range(n_a + 1) if 0 <= a + b - i <= n_b}


@cache
def fisher(a, n_a, b, n_b):
    return sum(chance for i, chance in _diagonal(a, n_a, b, n_b).items() if i >= a)


def fisher_two_sided(a, n_a, b, n_b):
    chances = _diagonal(a, n_a, b, n_b)
    return sum(chance for chance in chances.values() if chance <= chances[a])


@cache
def signed_z_squared(a, n_a, b, n_b):
    gap, pooled = Fraction(a, n_a) - Fraction(b, n_b), Fraction(a + b, n_a + n_b)
    return gap and gap * abs(gap) / (pooled * (1 - pooled) * Fraction(n_a + n_b, n_a * n_b))


def unconditional(key, a, n_a, b, n_b, tie=0):
    """The size of all outcomes whose key is at most this one's."""
    bound = key(a, n_a, b, n_b) * (1 + tie)
    return size([(i, j) for i, j in outcomes(n_a, n_b) if key(i, n_a, j, n_b) <= bound], n_a, n_b)


@cache
def csm_pvalues(n_a, n_b):
    found, region, precision = {}, set(), Fraction(1, 10**13)
    while len(region) < (n_a + 1) * (n_b + 1):
        sizes = {
            (a, b): size(region | {(a, b)}, n_a, n_b, precision)
            for a, b in outcomes(n_a, n_b)
            if (a, b) not in region
            and (a == n_a or (a + 1, b) in region)
            and (b == 0 or (a, b - 1) in region)
        }
        least = min(sizes.values()) * (1 + Fraction(1, 10**9))
        tied = {x: signed_z_squared(x[0], n_a, x[1], n_b) for x in sizes if sizes[x] <= least}
        entering = [x for x in tied if tied[x] == max(tied.values())]
        region.update(entering)
        found |= dict.fromkeys(entering, size(region, n_a, n_b))
    return found


def _normal(*outcome):
    z = signed_z_squared(*outcome)
    return Fraction(erfc((1 if z > 0 else -1) * sqrt(abs(z) / 2)) / 2)


_GREATER = {
    "taillard": max_s,
    "calibrated": lambda *x: unconditional(max_s, *x, tie=TIE),
    "boschloo": lambda *x: unconditional(fisher, *x),
    "barnard": lambda *x: unconditional(lambda *y: -signed_z_squared(*y), *x),
    "csm": lambda a, n_a, b, n_b: csm_pvalues(n_a, n_b)[a, b],
    "fisher": fisher,
    "fisher-midp": lambda *x: fisher(*x) - point(*x) / 2,
    "z": _normal,
    "chi2": _normal,
}
_TWO_SIDED = {
    "barnard": lambda *x: unconditional(lambda *y: -abs(signed_z_squared(*y)), *x),
    "fisher": fisher_two_sided,
    "point": point,
}


@cache
def value(rule, alternative, a, n_a, b, n_b):
    """What the rule sets against alpha; for two-sided `taillard`, twice max S."""
    if alternative == "greater":
        return _GREATER[rule](a, n_a, b, n_b)
    if alternative == "less":
        return _GREATER[rule](b, n_b, a, n_a)
    if rule in _TWO_SIDED:
        return _TWO_SIDED[rule](a, n_a, b, n_b)
    return min(1, 2 * min(value(rule, side, a, n_a, b, n_b) for side in ("greater", "less")))


def rejects(rule, alternative, alpha, a, n_a, b, n_b):
    lead = a * n_b - b * n_a
    if not {"greater": lead > 0, "less": lead < 0, "two-sided": lead != 0}[alternative]:
        return False
    found = value(rule, alternative, a, n_a, b, n_b)
    if rule in ("taillard", "point"):
        return found < alpha * (1 - TIE)
    return found <= alpha * (1 + TIE)


def region(rule, alternative, alpha, n_a, n_b):
    return {
        x for x in outcomes(n_a, n_b) if rejects(rule, alternative, alpha, x[0], n_a, x[1], n_b)
    }


@cache
def chance_of_being_ahead(a, n_a, b, n_b):
    """P(p_a > p_b) under uniform priors, by integrating B's distribution function termwise."""
    total = sum(
        Fraction(comb(n_a, a) * comb(n_b + 1, j), comb(n_a + n_b + 1, a + j))
        for j in range(b + 1, n_b + 2)
    )
    return total * Fraction(n_a + 1, n_a + n_b + 2)


def average_power(region, n_a, n_b):
    weight = sum(chance_of_being_ahead(a, n_a, b, n_b) for a, b in region)
    return 2 * Fraction(weight) / ((n_a + 1) * (n_b + 1))
