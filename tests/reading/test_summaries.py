import logging

import numpy as np
import pandas as pd
import pytest

import tablegen
from tablegen import InputError
from tablegen.reading.choices import Choices
from tablegen.reading.counts import read_counts
from tablegen.reading.summaries import refuse_unlabelled_summary
from tests.reading.reads import counted, offered, read_sheet

HEAD, ROWS = "problem,runs,A,B\n", "p,10,2,4\nq,10,4,8\n"
LONG = "problem,method,successes,runs\np,A,2,10\np,B,4,10\nq,A,4,10\nq,B,8,10\n"
PAIRS = "id,a,b\n1,1.5,2.5\n2,2.5,3.1\n3,3.5,4.9\n"


def successes(path, **choices):
    return read_counts(path, Choices(**choices)).successes.tolist()


@pytest.mark.parametrize(
    "text, choices",
    [
        (HEAD + ROWS + "Total,20,6,12\nMean,10,3,6\nSD,,1.41,2.83\nMax,,4,8\n", {}),
        (HEAD + ROWS + "\nTOTAL:,,6,12\n", {}),
        (HEAD + "All,20,6,12\n" + ROWS, {}),
        ("problem,A,B\np,20,40\nq,40,80\nAverage,30,60\n", {"percent": True, "runs": 10}),
        ("problem,A,B\np,2/10,4/10\nq,4/10,8/10\nSum,6/20,12/20\n", {}),
        (LONG + "p,Total,6,20\nq,Total,12,20\n", {}),
        (LONG + "Total,A,6,20\nTotal,B,12,20\nGrand total,,18,40\n", {}),
    ],
)
def test_summaries_are_left_out_with_a_note(saved, caplog, text, choices):
    with caplog.at_level(logging.INFO, "tablegen"):
        assert successes(saved(text), **choices) == [[2, 4], [4, 8]]
    assert "sums up other rows" in caplog.text


def test_subtotals_are_not_added_in(saved):
    block = ROWS + "Subtotal,20,6,12\n"
    assert successes(saved(HEAD + block + block.replace("p,", "r,")), problem="none") == [[12, 24]]


@pytest.mark.parametrize(
    "text, wanted",
    [
        (HEAD + ROWS + "sum,10,6,2\n", [[2, 4], [4, 8], [6, 2]]),
        (HEAD + "median,10,3,6\n" + ROWS, [[3, 6], [2, 4], [4, 8]]),
        (HEAD + ROWS + "sum,10,1,1\nTotal,30,7,13\n", [[2, 4], [4, 8], [1, 1]]),
        ("method,success\n" + "knn,1\nknn,1\nknn,0\n" * 2 + "mean,1\n" * 3, [[4, 3]]),
        ("seed,A,B\n0,y,y\n1,y,y\n2,y,y\n3,n,y\n", [[3, 4]]),
        ("runs,A,B\n10,10%,20%\n10,30%,60%\n10,50%,40%\n", [[1, 2], [3, 6], [5, 4]]),
    ],
)
def test_data_with_such_names_stay(saved, text, wanted):
    assert successes(saved(text)) == wanted


@pytest.mark.parametrize(
    "last, message",
    [
        ("Total,20,6,11", "line 4 is called Total"),
        ("合計,20,6,12", "line 4: the counts are the sums"),
    ],
)
def test_a_doubtful_total_is_refused(saved, last, message):
    with pytest.raises(InputError, match=message):
        successes(saved(HEAD + ROWS + last))


def test_measurements(saved):
    def sizes(source, **columns):
        return [group.n for group in tablegen.means(source, **columns).groups]

    assert sizes(saved(PAIRS + "Mean,2.5,3.5\nSD,1,1.25\n"), value=["a", "b"]) == [3, 3]
    frame = pd.read_csv(saved(PAIRS))[["a", "b"]]
    assert sizes(pd.concat([frame, frame.describe()]), value=["a", "b"]) == [3, 3]
    long = "g,id,y\na,1,1.5\na,2,2.5\na,mean,2\nb,1,3.5\nb,2,5.1\nb,mean,4.3\n"
    assert sizes(saved(long), value="y", group="g") == [2, 2]
    phases = "g,y\n" + "setup,1\nsolve,2\ntotal,3\nsetup,2\nsolve,5\ntotal,7\n"
    assert sizes(saved(phases), only=["solve", "total"]) == [2, 2]
    for below, word in (("\n7.5,10.5\n", "sum"), ("2.5,3.5\n1,1.249\n", "mean")):
        with pytest.raises(InputError, match=f"is the {word} of the rows above"):
            sizes(saved(frame.to_csv(index=False) + below))


@pytest.mark.parametrize("digits", [0, 1, 2])
def test_honest_data_are_not_taken_for_a_summary(digits):
    random = np.random.default_rng(digits)
    for size in range(3, 150):
        frame = pd.DataFrame(random.normal(10, 2, (size, 2)).round(digits))
        assert refuse_unlabelled_summary(read_sheet(frame), ["0", "1"], Choices()) is None


@pytest.mark.parametrize(
    "text, choices, without",
    [
        (
            "task,A,B\na,3/10,5/10\nb,4/10,9/10\nEasy,7/20,14/20\n"
            "c,1/10,2/10\nd,2/10,6/10\nHard,3/20,8/20\n",
            {},
            "task not in ['Easy', 'Hard']",
        ),
        (
            "task,model,correct,total\nmmlu,X,10,30\nlaw,X,3,10\nart,X,7,20\ngsm,X,10,30\n"
            "mmlu,Y,17,30\nlaw,Y,5,10\nart,Y,12,20\ngsm,Y,9,30\nqa,X,1,7\nqa,Y,2,7\n",
            {"problem": "none"},
            "task != 'mmlu'",
        ),
        (
            "algo,batch,wins,trials\nA,1,9,20\nA,2,11,20\nA,both,20,40\n"
            "B,1,13,20\nB,2,15,20\nB,both,28,40\n",
            {"pool": True},
            "batch != 'both'",
        ),
    ],
)
def test_the_sum_of_some_rows_under_any_name(saved, text, choices, without):
    with pytest.raises(InputError, match="sums of others") as stop:
        counted(saved(text), **choices)
    assert offered(stop.value)[0].endswith(f'where="{without}")')


@pytest.mark.parametrize(
    "column, word", [("answer", "total"), ("answer", "Mean"), ("task", "average"), ("task", "max")]
)
def test_a_run_is_no_summary_whatever_its_text(column, word):
    frame = pd.DataFrame({"model": "A", column: [*"pqr", word], "correct": [0, 1, 1, 1]})
    assert counted(frame, problem="none") == {("", "A"): "3/4"}


def test_the_exact_mean_of_outcomes_is_no_run(saved):
    path = saved("task,A,B\np,1,0\nq,1,0\nMean,1,0\n")
    assert successes(path, pair_by="task") == [[2, 0]]
