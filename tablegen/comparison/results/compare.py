"""`tablegen.compare` and `tablegen.compare_paired`."""

from typing import TYPE_CHECKING, overload

from numpy.typing import ArrayLike

from tablegen.basics.errors import InputError, at_command_line, option
from tablegen.basics.inputs import Number, parse_alpha
from tablegen.basics.sides import ALTERNATIVES, Alternative
from tablegen.comparison.claims import with_margin
from tablegen.comparison.evidence import Evidence, Pairs, Runs
from tablegen.comparison.results.comparison import Comparison
from tablegen.difference.intervals import IntervalMethod, Scale, parse_convention
from tablegen.paired.paired_rule import PairedRuleName
from tablegen.paired.registry import find_paired_rule, names_paired_rule
from tablegen.two_rates.rule import RuleName
from tablegen.two_rates.rules import find_rule

if TYPE_CHECKING:
    from tablegen.stopping.results.stopping_verdict import StoppingVerdict


@overload
def compare(
    a: ArrayLike,
    n_a: ArrayLike,
    b: ArrayLike,
    n_b: ArrayLike,
    rule: RuleName = ...,
    alternative: Alternative = ...,
    alpha: Number = ...,
    *,
    margin: Number | None = ...,
    scale: Scale = ...,
    interval: IntervalMethod = ...,
    up_to: None = ...,
) -> Comparison: ...
@overload
def compare(
    a: ArrayLike,
    n_a: ArrayLike,
    b: ArrayLike,
    n_b: ArrayLike,
    *,
    alternative: Alternative = ...,
    alpha: Number = ...,
    up_to: int | str,
) -> "StoppingVerdict": ...
def compare(
    a: ArrayLike,
    n_a: ArrayLike,
    b: ArrayLike,
    n_b: ArrayLike,
    rule: RuleName = "calibrated",
    alternative: Alternative = "two-sided",
    alpha: Number = 0.05,
    *,
    margin: Number | None = None,
    scale: Scale = "difference",
    interval: IntervalMethod = "exact",
    up_to: int | str | None = None,
) -> "Comparison | StoppingVerdict":
    """Test whether two success rates differ, from independent runs.

    Parameters
    ----------
    a, n_a, b, n_b : int or array_like
        A has `a` successes in `n_a` runs and B has `b` in `n_b`. Arrays and the columns of a
        DataFrame broadcast, and each outcome is tested by itself.
    rule : str
        Any rule of docs/rules.md.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether A's rate is the higher one.
    alpha : float or str
        The level, taken as the decimal that it prints as.
    margin : float or str, optional
        Ask whether A is no worse than B by more than this, such as 0.1 or "10%"; with "less",
        whether B is no worse than A. For "calibrated" and "barnard".
    scale : {"difference", "ratio", "odds-ratio"}
        That of `estimate` and `interval`.
    interval : {"exact", "chan-zhang", "newcombe"}
        "exact" holds its level, and agrees with the verdict of "calibrated" or of a margin.
    up_to : int, optional
        The most runs each, fixed beforehand, of an experiment that is looked at as it goes. The
        answer is then that of `stopping_table`.

    Returns
    -------
    Comparison or StoppingVerdict
        With `pvalue`, `significant`, `difference`, `interval`, `verdict` and `sentence`.
        A `StoppingVerdict` has a `decision`, and no p-value or interval.

    Raises
    ------
    InputError
        If an option or a count is not valid. In an array, the count is named by its index.

    References
    ----------
    É. Taillard, Ph. Wälti and J. Zuber, "Un nouveau test statistique pour la comparaison de
    proportions", FRANCORO 2004.
    I. S. F. Chan and Z. Zhang, Biometrics 55 (1999), 1202–1209.
    R. G. Newcombe, Statistics in Medicine 17 (1998), 873–890.

    Examples
    --------
    >>> import tablegen
    >>> result = tablegen.compare(9, 10, 4, 10)
    >>> round(result.pvalue, 5), result.significant
    (0.02278, True)
    >>> [round(limit, 3) for limit in result.interval]
    [0.07, 0.826]
    >>> tablegen.compare(48, 50, 44, 50, margin=0.1).significant
    True
    >>> tablegen.compare(9, 10, [3, 4, 5], 10).significant.tolist()
    [True, True, False]
    """
    if names_paired_rule(rule):
        paired = "--paired" if at_command_line.get() else "compare_paired"
        raise InputError(f"{rule} is for paired runs. Use {paired}.")
    test = with_margin(find_rule(rule), margin)
    on, by = parse_convention(scale, interval, margin is not None)
    runs = Runs.checked(a, n_a, b, n_b, test)
    side = test.check_alternative(alternative, ALTERNATIVES)
    if up_to is not None:
        given = {
            "margin": margin is not None,
            "scale": on != "difference",
            "interval": by != "exact",
        }
        return _at_a_look(runs, up_to, side, alpha, rule=test.name != "calibrated", **given)
    return Comparison.of(runs, test, side, parse_alpha(alpha), on, by)


@overload
def compare_paired(
    wins_a: ArrayLike,
    wins_b: ArrayLike,
    rule: PairedRuleName = ...,
    alternative: Alternative = ...,
    alpha: Number = ...,
    *,
    pairs: ArrayLike | None = ...,
    margin: Number | None = ...,
    up_to: None = ...,
) -> Comparison: ...
@overload
def compare_paired(
    wins_a: ArrayLike,
    wins_b: ArrayLike,
    *,
    alternative: Alternative = ...,
    alpha: Number = ...,
    up_to: int | str,
) -> "StoppingVerdict": ...
def compare_paired(
    wins_a: ArrayLike,
    wins_b: ArrayLike,
    rule: PairedRuleName = "mcnemar",
    alternative: Alternative = "two-sided",
    alpha: Number = 0.05,
    *,
    pairs: ArrayLike | None = None,
    margin: Number | None = None,
    up_to: int | str | None = None,
) -> "Comparison | StoppingVerdict":
    """Test two methods that were run on the same cases.

    Parameters
    ----------
    wins_a, wins_b : int or array_like
        The cases on which only A succeeded, and only B. Arrays broadcast.
    rule : {"mcnemar", "mcnemar-midp", "mcnemar-unconditional"}
        The last needs `pairs`.
    alternative, alpha
        As for `compare`.
    pairs : int or array_like, optional
        All cases, with those on which the methods agree. It gives the difference and its melded
        interval.
    margin : float or str, optional
        As for `compare`. It needs `pairs`, and the rule "mcnemar".
    up_to : int, optional
        As for `compare`, but the most pairs that disagree.

    Returns
    -------
    Comparison or StoppingVerdict
        With `pvalue`, `significant`, `verdict` and `sentence`.
        A `StoppingVerdict` has a `decision`, and no p-value or interval.

    Raises
    ------
    InputError
        If an option or a count is not valid, or there are fewer pairs than wins.

    References
    ----------
    Q. McNemar, Psychometrika 12 (1947), 153–157.
    S. Suissa and J. J. Shuster, Biometrics 47 (1991), 361–372.
    M. P. Fay and K. Lumbard, Statistics in Medicine 40 (2021), 1147–1159.

    Examples
    --------
    >>> import tablegen
    >>> round(tablegen.compare_paired(8, 1).pvalue, 4)
    0.0391
    >>> [round(limit, 4) for limit in tablegen.compare_paired(5, 0, pairs=30).interval]
    [-0.0074, 0.3472]
    """
    test = with_margin(find_paired_rule(rule), margin)
    wins = Pairs.checked(wins_a, wins_b, pairs, test)
    side = test.check_alternative(alternative, ALTERNATIVES)
    if up_to is not None:
        given = {"margin": margin is not None, "pairs": wins.has_pairs}
        return _at_a_look(wins, up_to, side, alpha, rule=test.name != "mcnemar", **given)
    return Comparison.of(wins, test, side, parse_alpha(alpha))


def _at_a_look(
    seen: Evidence, up_to: int | str, side: Alternative, alpha: Number, **given: bool
) -> "StoppingVerdict":
    """`given` says which of the options for a fixed number of runs were set."""
    from tablegen.stopping.results.stopping_verdict import stopping_verdict

    for keyword in filter(given.get, given):
        raise InputError(
            f"{option(keyword)} is for a fixed number of runs. With {option('up_to', up_to)} the "
            "stopping table alone decides, so leave it out."
        )
    return stopping_verdict(seen.cells, up_to, side, alpha, isinstance(seen, Pairs))
