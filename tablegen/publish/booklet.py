"""The printed booklet: which tables it holds, and the page that explains them."""

import tablegen
from tablegen.basics.errors import choose
from tablegen.publish.standard import SIDES
from tablegen.tables.book import Booklet, Part, Section
from tablegen.tables.model import Table
from tablegen.tables.pdf import compile_latex, find_pdflatex
from tablegen.tables.prose import prose
from tablegen.tables.tex.book_source import render
from tablegen.tables.tex.own_pages import PAPERS
from tablegen.two_rates.rule import RuleName


def booklet(paper: str = "a4") -> bytes:
    """The standard tables as one PDF, with a guide and contents. It needs pdflatex.

    Parameters
    ----------
    paper : {"a4", "letter"}
    """
    choose(paper, PAPERS, "paper")
    find_pdflatex()
    return compile_latex(render(contents(), paper), passes=2)


def contents() -> Booklet:
    """The booklet in the neutral model."""
    return Booklet(
        title="Significance Tables",
        subtitle="for comparing rates of success",
        imprint=(
            prose(
                "The statistic $max S$ is that of Taillard, Wälti and Zuber (FRANCORO 2004). "
                "Their table is recomputed here from their rule."
            ),
            "Computed and set by tablegen, which also makes these tables for other sizes, "
            "levels and tests.",
        ),
        guide_title="Which table to use, and how to read it",
        guide=_guide(),
        parts=(
            Part("Two rates: the calibrated test", _two_rates("calibrated", 20, 20)),
            Part("Two rates: Taillard's published rule", _two_rates("taillard", 15, 13)),
            Part("Two rates: equal numbers of runs", _two_rates("calibrated", 50, 50, "equal")),
            Part("Paired runs", tablegen.mcnemar_table().tables()),
            Part("Planning: runs needed for the calibrated test at 5%", _planning()),
            Part("One rate", _intervals()),
            Part("Two means", tablegen.t_table().tables()),
        ),
    )


def _two_rates(
    rule: RuleName, most_a: int, most_b: int, layout: str = "blocks"
) -> tuple[Table, ...]:
    n_a, n_b, equal = range(1, most_a + 1), range(1, most_b + 1), layout == "equal"
    found = (
        tablegen.critical_values(rule, n_a, n_b, (0.05, 0.01), side, equal=equal) for side in SIDES
    )
    return tuple(table for each in found for table in each.view(layout=layout).tables())


def _planning() -> tuple[Table, ...]:
    found = (
        tablegen.runs_table(alternative=side, power=power) for side in SIDES for power in (0.8, 0.9)
    )
    return tuple(table for each in found for table in each.tables())


def _intervals() -> tuple[Table, ...]:
    sizes = range(1, 25)  # two pages a table
    exact = tablegen.efficiency_table(sizes)
    return (*exact.tables(), *tablegen.efficiency_table(sizes, "shortest", "1sigma").tables())


def _guide() -> tuple[Section, ...]:
    sections = {
        "Two methods, run independently": (
            "Count four numbers: method A has $a$ successes in $n_a$ runs, and B has $b$ in $n_b$. "
            "Use the calibrated test, two-sided, at 5%, unless you have a reason to do otherwise. "
            "Find the block for $n_a$, the row for $n_b$ and the column for $a$. If $b$ is at most "
            "the entry, A is significantly better than B. A dash means that no $b$ is small "
            "enough. Each table has a worked example, whose cell is boxed.",
            "When both methods had the same number of runs, the tables for equal numbers give the "
            "same verdicts and reach further.",
        ),
        "One side or two": (
            "A two-sided table asks whether the rates differ. Where B is ahead, look up the "
            "failures, $n_a − a$ and $n_b − b$, in place of $a$ and $b$; the verdict is then "
            "for B. A one-sided table asks only whether A is better, and is valid only if A was "
            "chosen before the data were seen.",
        ),
        "Taillard's rule and its true size": (
            "The true size of a rule is its greatest chance of declaring a difference when the two "
            "rates are equal. For the calibrated test it never exceeds the stated level. For the "
            "published rule, $max S < 0.05$, it often does, because $max S$ is not a p-value. "
            "Those tables therefore give the true size of every row. Use them to check work that "
            "cites the rule, and the calibrated test, which ranks outcomes in the same order, for "
            "new work.",
        ),
        "Two methods on the same cases": (
            "If each case was given to both methods, the runs are paired. Leave out the cases on "
            "which they agree, count the wins of each among the rest, and use McNemar's test.",
        ),
        "Before the experiment": (
            "The planning tables give the number of runs that each method needs for a good chance "
            "of detecting a difference between two supposed rates.",
        ),
        "One rate, or two means": (
            "For $K$ successes in $N$ trials, the tables of intervals give limits for the rate, or "
            "efficiency, behind them. The Clopper–Pearson interval holds the true rate at least "
            "95% of the time. The shortest posterior interval at 1 sigma is the error bar for a "
            "measured efficiency, and makes no such promise.",
            "For measurements rather than counts, compute $t$ and compare it with the table of "
            "Student's $t$.",
        ),
        "What a verdict does not say": (
            "“Not significant” does not mean “equal”: small samples miss large differences. Each "
            "level holds for one comparison, planned in advance, with the number of runs fixed. "
            "Among many comparisons some will pass by chance, and a correction such as Holm's is "
            "needed.",
        ),
    }
    return tuple(Section(heading, tuple(map(prose, text))) for heading, text in sections.items())
