"""No bold, letter or arrow points against the numbers that are printed beside it."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tablegen

DATA = Path(__file__).parents[1] / "data" / "results"


def uneven_runs(random, samples):
    """Methods miss items and skip problems, and tend to miss the hard ones or the easy ones."""
    methods, problems = random.integers(2, 5), random.integers(1, 5)
    rows = []
    skill, taste = random.normal(0, 1.5, methods), random.normal(0, 2, methods)
    for problem in range(problems):
        ease = random.normal(0, 2.5) + random.normal(0, 2, random.integers(10, 50))
        for method in range(methods):
            if problem and random.random() < 0.25:
                continue
            eagerness = random.normal(1.5, 1.5) + taste[method] * ease
            for item in np.flatnonzero(random.logistic(size=len(ease)) < eagerness):
                for sample in range(random.integers(samples) + 1):
                    success = random.logistic() < ease[item] + skill[method]
                    rows.append((f"p{problem}", f"m{method}", item, sample, success))
    return pd.DataFrame(rows, columns=["problem", "method", "item", "sample", "success"])


def value(figure):
    figure = figure.split()[0]
    return Fraction(figure[:-1]) / 100 if figure.endswith("%") else Fraction(figure)


def check_row(row, verdicts, baseline, seen):
    """`verdicts` maps (winner, loser) to whether that lead is significant."""
    rates = {name: value(cell[0]) for name, cell in row.items() if cell[0] != "–"}
    for name, rate in rates.items():
        _, is_bold, mark = row[name]
        if is_bold:
            assert rate == max(rates.values()) > min(rates.values())
            assert not any(loser == name for _, loser in verdicts)
        if mark and baseline:
            winner, loser = (name, baseline) if mark == "↑" else (baseline, name)
            assert rates[winner] > rates[loser] and verdicts[winner, loser]
        elif mark and all(rate > other for key, other in rates.items() if key != name):
            assert "a" in mark
    for winner, loser in permutations(rates, 2):
        marks = row[winner][2], row[loser][2]
        is_marked = all(marks) and not set(marks[0]) & set(marks[1])
        if baseline:
            is_marked = baseline in (winner, loser) and any(marks)
        if rates[winner] > rates[loser]:
            assert is_marked == verdicts.get((winner, loser), False)
            seen["marked"] += is_marked
        elif verdicts.get((winner, loser)):
            assert not is_marked
            seen["withheld"] += 1


def leads(rows):
    """Each comparison, winner first."""
    found = {}
    for row in rows.itertuples():
        lead = row.difference if "difference" in rows else row.a / row.n_a - row.b / row.n_b
        if lead:
            found[(row.method_a, row.method_b)[:: 1 if lead > 0 else -1]] = row.significant
    return found


@pytest.mark.parametrize("baseline", [None, "m0"])
@pytest.mark.parametrize(
    "samples, options",
    [(1, {}), (1, {"problem": "none"}), (1, {"pair_by": "item"}), (3, {"pair_by": "item"})],
)
def test_marks_follow_the_numbers_and_the_verdicts(printed, samples, options, baseline):
    random, seen = np.random.default_rng(samples), Counter()
    for _ in range(40):
        runs = uneven_runs(random, samples)
        if not options.get("pair_by"):
            runs = runs.groupby(["problem", "method"]).success.agg(successes="sum", runs="size")
            runs, options = runs.reset_index(), options | {"runs": "runs"}
        try:
            result = tablegen.report(
                runs, baseline=baseline, alpha=0.3, all_rows=True, correction="none", **options
            )
            table = printed(result, layout="grid")
            rows, overall = result.to_frame(), result.to_frame(layout="overall")
        except tablegen.InputError as error:
            assert "nothing to compare" in str(error) or "No method is called" in str(error)
            continue
        before = seen["withheld"]
        for name, row in table.items():
            own = overall if name == "Overall" else rows[rows.problem.isin([name, ""])]
            check_row(row, leads(own), baseline, seen)
        assert ("but not marked" in result.to_markdown()) == (seen["withheld"] > before)
    assert seen["marked"] > 10


def test_a_paired_grid_counts_the_matched_runs(printed):
    result = tablegen.report(DATA / "missing-runs.csv", pair_by="item", cells="rate")
    assert printed(result)["Successes"] == {
        "old": ("17/17 (100%)", True, "a"),
        "new": ("10/17 (59%)", False, "b"),
    }
    assert "only the runs that all methods on their problem share" in result.to_markdown()


def test_a_verdict_against_the_numbers_is_a_note_and_no_mark(printed):
    # A third method leaves too few items in common, so each cell counts all its own runs.
    runs = pd.read_csv(DATA / "missing-runs.csv").assign(third=[0] + [None] * 39)
    result = tablegen.report(runs, pair_by="item", correction="none")
    row = printed(result)["Successes"]
    assert value(row["new"][0]) > value(row["old"][0])
    assert not any(is_bold or mark for _, is_bold, mark in row.values())
    assert "old above new" in result.to_markdown()


def test_skipping_the_hard_problems_wins_nothing(printed):
    table = {
        "task": list("abcde"),
        "every": ["19/20"] + ["4/20"] * 4,
        "some": ["15/20"] + [None] * 4,
    }
    row = printed(tablegen.report(pd.DataFrame(table)))["Overall"]
    assert row == {"every": ("95.0%", True, ""), "some": ("75.0%", False, "")}
    result = tablegen.report(pd.DataFrame(table | {"more": ["18/20"] + ["12/20"] * 4}))
    row = printed(result)["Overall"]
    assert [(cell[0], cell[1]) for cell in row.values()] == [
        ("35.0%", False),
        ("75.0%", False),
        ("66.0%", False),
    ]
    assert not set(row["every"][2]) & set(row["more"][2])
    assert "covers the problems that its own method ran" in result.to_markdown()


def test_overall_rates_have_the_places_that_tell_a_winner_apart(printed):
    table = {"task": ["a", "b"], "A": ["99990/100000"] * 2, "B": ["99960/100000"] * 2}
    row = printed(tablegen.report(pd.DataFrame(table), rule="fisher"))["Overall"]
    assert row == {"A": ("99.99%", True, "a"), "B": ("99.96%", False, "b")}
