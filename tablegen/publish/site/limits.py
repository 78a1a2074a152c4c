"""The sizes that a page computes. Uncompiled and on one thread, it is slower than the command."""

from tablegen.basics.significance import SignificanceTest

RUNS = 10_000  # a side, for a p-value; the product of two must fit the runtime's 32-bit integers
REGION_RUNS = 200
TABLE_ROWS = 200_000

_RULE_RUNS = {"csm": 60}


def computed_runs(test: SignificanceTest) -> int:
    return min(_RULE_RUNS.get(test.name, RUNS), test.most_runs)
