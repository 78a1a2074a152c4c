"""`tablegen.critical_values`: every verdict of one rule, with or without a margin."""

from tablegen.basics.inputs import Levels, Number, Sizes
from tablegen.basics.sides import TableSide
from tablegen.comparison.claims import with_margin
from tablegen.two_rates.request import Request
from tablegen.two_rates.results.critical_values import CriticalValues
from tablegen.two_rates.rule import RuleName
from tablegen.two_rates.rules import find_rule


def critical_values(
    rule: RuleName,
    n_a: Sizes | None = None,
    n_b: Sizes | None = None,
    alpha: Levels = 0.05,
    alternative: TableSide | None = None,
    threads: int | None = None,
    *,
    equal: bool = False,
    margin: Number | None = None,
) -> CriticalValues:
    """The table of critical values of a rule for two success rates.

    Parameters
    ----------
    rule : str
        "calibrated", "taillard", or any other rule of docs/rules.md.
    n_a, n_b : int, iterable or str
        The numbers of runs, such as 10, range(1, 16) or "10,20,50-55". The defaults are 1-15 and
        1-13.
    alpha : float, str or list
        One or more levels, such as 0.05 or "5%,1%". Each is taken as the decimal it prints as.
    alternative : {"greater", "two-sided"}, optional
        The default is "greater", if the rule has a one-sided form.
    threads : int, optional
        The default is one for each core. The result is the same for any number.
    equal : bool
        Compute only the pairs with n_a = n_b. One list of sizes is then enough.
    margin : float or str, optional
        Tabulate whether A is no worse than B by more than this, as `compare` tests it.

    Returns
    -------
    CriticalValues
        With `b_max`, `rejected`, `true_size`, `power` and `average_power` for each pair of sizes.

    Raises
    ------
    InputError
        If the rule, a size or a level is not valid, or the table is past the limits.

    References
    ----------
    É. Taillard, Ph. Wälti and J. Zuber, "Un nouveau test statistique pour la comparaison de
    proportions", FRANCORO 2004.

    Examples
    --------
    >>> import tablegen
    >>> table = tablegen.critical_values("taillard")
    >>> table.b_max(10, 10).tolist()
    [-1, -1, -1, 0, 0, 1, 2, 3, 4, 5, 7]
    >>> round(table.true_size(10, 10), 4)
    0.0579
    """
    test = with_margin(find_rule(rule), margin)
    request = Request.checked(test, n_a, n_b, alpha, alternative, equal, threads)
    return CriticalValues(request, request.solve())
