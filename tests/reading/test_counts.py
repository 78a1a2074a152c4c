import logging
from pathlib import Path

import pandas as pd
import pytest

from tablegen import InputError
from tests.reading.reads import counted

DATA = Path(__file__).parents[1] / "data" / "results"
RUNS = [("GA", 1), ("GA", 1), ("GA", 1), ("GA", 0), ("TS", 0), ("TS", 1), ("TS", 0), ("TS", 0)]


@pytest.mark.parametrize(
    "text, choices",
    [
        ("Task,Solver,Passed\n" + "".join(f"p,{m},{s}\n" for m, s in RUNS) + "p,GA,\n", {}),
        ("task,seed,GA,TS\np,1,yes,no\np,2,TRUE,1\np,3,1.0,0\np,4,0,False\n", {}),
        ("problem,method,Num. successes,Total runs\np,GA,3,4\np,TS,1,4\n", {}),
        ("problem,method,k,n\np,GA,3,4\np,TS,1,4\n", {}),
        ("problem,method,successes,failures\np,GA,3,1\np,TS,1,3\n", {}),
        ("problem,method,result\np,GA,3 of 4\np,TS,1/4 (25%)\n", {}),
        (",problem,runs,GA,TS,Notes\n0,p,4,3,1,slow\nSource: us\n", {}),
        (",GA,TS\np,3/4,1/4\n", {}),
        ("method,p\nGA,3/4\nTS,1/4\n", {}),
        ("method,p\nGA,3\nTS,1\n", {"problems": "p", "runs": 4}),
        ("problem,GA,TS\np,75,25.0\n", {"percent": True, "runs": "4"}),
        ("problem,method,success_rate\np,GA,.75\np,TS,0.3\n", {"proportion": True, "runs": 4}),
        ("problem,runs,GA,TS\np,4,75%,25 %\n", {}),
        ("problem,runs,GA,TS\np,2,2,1\np,2,1,0\n", {"pool": True}),
        (
            "x,who,times found,of\np,GA,3,4\np,TS,1,4\n",
            {"problem": "X", "method": "who", "success": "times found", "runs": "of"},
        ),
    ],
)
def test_every_shape_gives_the_same_counts(saved, text, choices):
    assert counted(saved(text), **choices) == {("p", "GA"): "3/4", ("p", "TS"): "1/4"}


def test_the_spreadsheet_copy_has_the_counts_of_the_clean_one():
    clean, excel = counted(DATA / "kim.csv"), counted(DATA / "kim_excel.csv")
    assert list(clean.values()) == list(excel.values())
    assert len(clean) == 36
    assert clean["Sorting network design, n = 7 (2)", "SSC"] == "4/10"
    assert excel["Réseau de tri, n = 7", "TCC"] == "7/10"


def test_a_missing_cell_is_not_run_and_is_counted(caplog):
    with caplog.at_level(logging.INFO, "tablegen"):
        assert list(counted(DATA / "fractions.csv").values()) == ["19/20", "11/20", "14/20", "3/15"]
    assert "2 cells without a result" in caplog.text


def test_one_method_in_a_column_of_its_own(saved):
    assert counted(saved("problem,A\np,5/5\nq,3/5\n")) == {("p", "A"): "5/5", ("q", "A"): "3/5"}


def test_repeats_need_pool():
    with pytest.raises(InputError, match=r"(?s)lines 2 and 4.*pool=True"):
        counted(DATA / "repeated.csv")
    assert counted(DATA / "repeated.csv", pool=True)["tai20a", "GA"] == "15/20"


def test_impossible_counts_are_listed_together():
    with pytest.raises(InputError, match=r"line 3.*11 of 10.*\n.*line 4.*7\.9 successes"):
        counted(DATA / "impossible.csv")


def test_percentages_round_to_one_count():
    frame = pd.DataFrame({"A": [100 * 0.57], "B": [100 * (2 / 3)], "C": ["33.3"]})
    found = counted(frame, percent=True, runs=300, methods=frame.columns)
    assert list(found.values()) == ["171/300", "200/300", "100/300"]


def test_a_marked_name_never_takes_that_of_another_row(saved):
    found = counted(saved("problem,A,B\np,1/2,1/2\np,1/2,1/2\np (2),0/2,0/2\n"))
    assert (found["p (3)", "A"], found["p (2)", "A"]) == ("1/2", "0/2")


def test_problems_are_never_pooled_unasked(saved):
    path = saved("maze,method,success\n" + "".join(f"{p},{m},{s}\n" for p in "pq" for m, s in RUNS))
    with pytest.raises(InputError, match=r'(?s)problem="maze".*problem="none"'):
        counted(path)
    assert counted(path, problem="maze")["q", "GA"] == "3/4"
    assert counted(path, problem="none")["", "GA"] == "6/8"


def test_nor_are_problems_with_unequal_numbers_of_runs(saved):
    path = saved("maze,method,success\n" + "p,A,1\np,B,0\n" * 5 + "q,A,1\nq,B,0\n" * 3)
    with pytest.raises(InputError, match='problem="maze"'):
        counted(path)


def test_problem_none_adds_up_a_column_per_method(saved):
    found = counted(saved("problem,runs,A,B\np,10,2,4\nq,10,4,8\n"), problem="none")
    assert found == {("", "A"): "6/20", ("", "B"): "12/20"}


@pytest.mark.parametrize("name", ["Median", "Grand Total", "All", "Diff", "Mean rate", "B_time"])
def test_a_computed_column_is_no_method_unless_named(saved, name):
    path = saved(f"problem,runs,A,B,{name}\np,10,2,4,3\nq,10,4,8,6\n")
    with pytest.raises(InputError, match=r"methods=\['A', 'B'\]"):
        counted(path)
    assert counted(path, methods=["A", name])["q", name] == "6/10"


@pytest.mark.parametrize(
    "text, choices, message",
    [
        ("model,solver,success\na,b,1\n", {}, "which of model, solver is the method"),
        ("who,success\na,1\nb,0\n", {}, 'method="who"'),
        ("method,time,found\na,1,2\n", {}, "success="),
        ("name,A,B\nx,1/2,1/2\n", {}, 'problem="name"'),
        ("problem,n,A,B\np,10,1,2\n", {}, 'runs="n"'),
        ("problem,runs,A,B,Mean\np,10,1,3,2\n", {}, "methods="),
        ("method,p,q,Mean\nA,2/9,4/9,3/9\nB,4/9,8/9,6/9\n", {}, "problems="),
        ("problem,A,B\np,7,2\n", {}, "line 2, column A is 7.*Pass runs="),
        ("problem,A,B\np,7/10,2\n", {}, "line 2, column B: 2 has no number of runs"),
        ("problem,A,B\np,7/10,10-Sep\nq,1/2,1/2\nr,1/2,0/2\n", {}, "is a date"),
        ("problem,A,B\np,93,50\n", {"percent": True, "runs": 10}, "93% of 10 runs is no whole"),
        ("problem,A,B\np,93,50\n", {"percent": True, "runs": 1010}, "any count from 935 to 944"),
        ("method,Success (%),runs\nA,90,200\nB,40,200\n", {}, "seems to hold rates"),
        ("problem,runs,A [%],B [%]\np,200,90,40\n", {}, "seems to hold rates"),
        ("problem,runs,A,B\np,10,-1,2\n", {}, "negative"),
        ("method,success\nA,1\nB,0\nB,maybe\n", {}, "line 4, column success: 'maybe'"),
        ("method,trials,success\nA,1,1\nA,2,0\nB,1,0\n", {}, "runs=1"),
        ("problem,method,success\np,A,1\n,B,0\n", {}, "line 3.*problem is empty"),
        ("a,b\n1,0\n", {"methods": "a,b", "method": "a"}, "only one kind"),
        ("a,b\n1,0\n", {"methods": "a,b", "runs": "a"}, "named twice"),
    ],
)
def test_what_is_unclear_or_wrong_is_named(saved, text, choices, message):
    with pytest.raises(InputError, match=message):
        counted(saved(text), **choices)


def test_published_counts_with_a_method_in_two_columns(public):
    path = public("lexicase_counts.csv")
    assert counted(path, method="test_mode,cohort_config") == {
        (r.problem, f"{r.test_mode} / {r.cohort_config}"): f"{r.solutions_found}/{r.total_runs}"
        for r in pd.read_csv(path).itertuples()
    }


def test_published_percentages(public):
    methods = ["Fosill 1.0 $S$", "Fossil 2.0 $S$"]
    found = counted(public("fossil_wide.csv"), methods=methods, percent=True, runs=10)
    assert [found["Barr1", method] for method in methods] == ["1/10", "10/10"]
