import itertools
import random
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablegen
from tablegen import InputError
from tablegen.reading.choices import Choices
from tablegen.reading.counts import read_counts
from tests.reading.reads import by_method, cells, counted, offered, table


def design(**levels):
    """A row for each combination, in which A always succeeds and B every other time."""
    frame = pd.DataFrame(itertools.product("AB", *levels.values()), columns=["model", *levels])
    return frame.assign(correct=1 * ((frame.model == "A") | (frame.index % 2 == 0)))


def first_offer(frame, **choices):
    with pytest.raises(InputError) as stop:
        counted(frame, **choices)
    return offered(stop.value)[0].removeprefix("tablegen.counted(frame, ").removesuffix(")")


@pytest.mark.parametrize(
    "frame, choices, offer",
    [
        (design(maze="pq", seed=range(4)), {}, 'problem="maze"'),
        (design(task="pq", n=[10, 20], seed=range(4)), {}, "problem=['n', 'task']"),
        (
            design(task="pq", n=[10, 20], seed=range(4)).drop(columns="seed"),
            {},
            "problem=['n', 'task']",
        ),
        (design(q="abcdefgh", k=range(3)), {}, 'pair_by="q"'),
        (design(sample_id="abcd", epoch=[1, 2, 3]), {}, 'pair_by="sample_id"'),
        (design(item="abcd", sample=[1, 2]), {"problem": "none"}, 'problem="none", pair_by="item"'),
        (design(item="abcd", sample=[1, 2]), {"pair_by": "sample"}, 'pair_by="item"'),
        (design(item="abcd").assign(topic=[*"xxyy"] * 2), {}, 'pair_by="item"'),
        (
            design(item="abcd", cot=[0, 1]),
            {"pair_by": "item"},
            'pair_by="item", where="cot == \'0\'"',
        ),
        (
            design(item="abcd", max_tokens=[64, 512]).assign(run_id=range(16)),
            {"pair_by": "item"},
            'pair_by="item", where="max_tokens == \'64\'"',
        ),
        (
            pd.concat([design(item="abcdef")] * 2),
            {"pair_by": "item"},
            'pair_by="item", keep="first"',
        ),
        (pd.concat([design(time=[0.1, 0.7, 0.3])] * 2), {}, 'keep="first"'),
        (pd.concat([design(seed=range(3))] * 2).assign(id=range(12)), {}, 'keep="last"'),
    ],
)
def test_nothing_is_added_up_unasked(frame, choices, offer):
    assert first_offer(frame, **choices) == offer


@pytest.mark.parametrize(
    "text, offer",
    [
        (design(id="abc", sample=[1, 2]).to_csv(), 'pair_by="id"'),
        (design(batch=[0, 0], seed=[1, 2]).assign(run_id=range(8)).to_csv(), 'keep="last"'),
        (
            "model,doc_id,correct\nA,0,1\nA,1,0\nA,1,0\nB,0,1\nB,1,1\n",
            'keep="first", pair_by="doc_id"',
        ),
        (pd.concat([design(lauf=range(6))] * 3).to_csv(), 'keep="first"'),
        (design(target=["cup", "fork"], trial=range(3)).to_csv(), 'problem="target"'),
        (design(idx=range(4), judge="xy").to_csv(), 'where="judge == \'x\'", pair_by="idx"'),
        (design(task="pqrs", heat=[0, 0.7]).to_csv(), """where="heat == '0.0'", pair_by="task\""""),
        (design(task="pq").assign(episodes=300).to_csv(), 'runs=1, pair_by="task"'),
        ("task,trials,old,new,new_trials\np,200,120,25,40\n", "runs=['trials', 'new_trials']"),
        ("question,old,new\nq1,1/5,2/5\nq2,0/5,4/5\n", 'pair_by="question"'),
        ("task,A,B\n" + "p,1/5,2/5\nq,0/5,4/5\nr,3/5,3/5\n" * 2, 'keep="first"'),
        ("model,n,success\nA,50,1.0\nB,50,0.0\n", 'runs="n", proportion=True'),
        (
            "model,task,k,n\nA,p,5,10\nA,q,7,20\nA,,12,30\nB,p,6,10\nB,q,8,20\nB,,14,30\n",
            "where=\"task != ''\"",
        ),
    ],
)
def test_nor_in_these_files(saved, text, offer):
    assert first_offer(saved(text)).endswith(offer)


def test_rows_with_nothing_to_tell_them_apart_are_runs():
    frame = design(seed=range(20))
    wanted = {"A": "20/20", "B": "10/20"}
    assert by_method(counted(frame.drop(columns="seed"))) == wanted
    assert by_method(counted(frame.assign(seed=42))) == wanted
    measured = frame.assign(
        seed=42, status=frame.correct.map({1: "ok", 0: "crash"}), steps=[3, 4] * 20
    )
    assert by_method(counted(measured)) == wanted


def test_what_was_only_recorded_is_no_problem():
    frame = design(seed=range(9)).assign(host=list("xyzzxzzyz" + "yyxzxyyyx"))
    frame = frame.assign(gave_up=frame.correct == 0)
    assert by_method(counted(frame)) == {"A": "9/9", "B": "4/9"}


def test_a_method_that_the_file_splits_further(saved):
    variants = [("A", "x"), ("A", "y"), ("B", "z")]
    path = saved(table("solver preset seed solved", [(*v, s, 1) for v in variants for s in (1, 2)]))
    assert first_offer(path).endswith("method=['solver', 'preset']")


def test_which_of_two_runs_is_kept(saved):
    path = saved("method,seed,success\nA,1,0\nA,2,0\nB,1,0\nA,1,1\n")
    assert [
        counted(path, **said)["", "A"]
        for said in ({"keep": "first"}, {"keep": "last"}, {"pool": True})
    ] == ["0/2", "1/2", "1/3"]


def test_a_row_that_sums_up_others_under_any_name(saved):
    rows = [("A", "mmlu", 12, 30), ("A", "law", 5, 10), ("A", "art", 7, 20)]
    rows += [("B", "mmlu", 14, 30), ("B", "law", 6, 10), ("B", "art", 8, 20)]
    path = saved(table("model task correct total", rows))
    assert first_offer(path, problem="none").endswith("where=\"task != 'mmlu'\"")
    assert counted(path, all_rows=True)["mmlu", "A"] == "12/30"


@given(st.integers(0, 10**6), st.sampled_from(["numbered", "bare", "counts"]))
def test_items_hold_their_samples_however_many(seed, shape):
    draw = random.Random(seed)
    rows = [
        (model, f"q{item}", sample, draw.randint(0, 1))
        for model, item in itertools.product("AB", range(3))
        for sample in range(draw.randint(1, 4))
    ]
    frame = pd.DataFrame(rows, columns=["model", "item", "sample", "correct"])
    sums = frame.groupby(["model", "item"]).correct.agg(successes="sum", runs="size")
    source = {"numbered": frame, "bare": frame.drop(columns="sample"), "counts": sums}[shape]
    said = (
        {"runs": "runs", "all_rows": True} if shape == "counts" else {"pool": sums.runs.max() == 2}
    )
    items = read_counts(source, Choices(pair_by="item", **said)).matched
    assert items.successes.T.ravel().tolist() == sums.successes.tolist()
    assert items.runs.T.ravel().tolist() == sums.runs.tolist()


@pytest.mark.parametrize("sample", ["sample", "seed", "k"])
def test_a_key_with_the_sample_also_gives_the_items(sample):
    frame = design(item="abc", **{sample: range(4)})
    counts = read_counts(frame, Choices(pair_by=["item", sample]))
    assert counts.matched.runs.shape == (12, 2)
    assert counts.by_item.columns == ["item"] and counts.by_item.successes.tolist() == [[4, 2]] * 3


@pytest.mark.parametrize("name", ["task", "maze"])
@pytest.mark.parametrize("shape", ["runs", "seeds", "counts", "wide"])
def test_problems_that_are_added_up_stay_as_strata(name, shape):
    wanted = {("p", "A"): (4, 5), ("p", "B"): (1, 2), ("q", "A"): (0, 2), ("q", "B"): (2, 6)}
    rows = [(*key, seed, 1 * (seed < k)) for key, (k, n) in wanted.items() for seed in range(n)]
    seeds = pd.DataFrame(rows, columns=[name, "method", "seed", "success"])
    counts = seeds.groupby([name, "method"]).success.agg(successes="sum", runs="size")
    wide = pd.DataFrame({name: ["p", "q"], "A": ["4/5", "0/2"], "B": ["1/2", "2/6"]})
    source = {"runs": seeds.drop(columns="seed"), "seeds": seeds, "counts": counts, "wide": wide}
    said = {"methods": "A,B"} if shape == "wide" else {}
    found = read_counts(source[shape], Choices(problem="none", **said))
    assert by_method(cells(found)) == {"A": "4/7", "B": "3/8"}
    assert list(cells(found.strata).values()) == [f"{k}/{n}" for k, n in wanted.values()]


def test_seeds_are_matched_within_the_problems_that_are_added_up():
    counts = read_counts(design(task="pq", seed=range(3)), Choices(problem="none", pair_by="seed"))
    items = counts.matched
    assert items.columns == ["task", "seed"] and items.runs.tolist() == [[1, 1]] * 6
    assert counts.strata.matched.problem.tolist() == [0, 0, 0, 1, 1, 1]


@given(st.integers(0, 10**6))
def test_a_run_that_comes_twice_always_stops(seed):
    frame = design(task="pq", seed=range(3)).sample(frac=1, random_state=seed)
    again = frame.sample(1 + seed % 12, random_state=seed)
    assert Counter(counted(frame).values()).total() == 4
    with pytest.raises(InputError, match="identical rows"):
        counted(pd.concat([frame, again]))


def test_several_runs_of_an_instance_count_as_their_mean():
    runs = {
        ("A", 1): [1, 2, 6],
        ("A", 2): [5],
        ("A", 3): [7, 8],
        ("B", 3): [1],
        ("B", 2): [1, 2],
        ("B", 1): [2],
    }
    rows = [(*key, seed, x) for key, values in runs.items() for seed, x in enumerate(values)]
    frame = pd.DataFrame(rows, columns=["solver", "instance", "seed", "cost"])
    wanted = tablegen.means([3, 5, 7.5], [2, 1.5, 1], test="paired").pvalue
    for source in (frame, frame.drop(columns="seed")):
        found = tablegen.means(source, value="cost", group="solver", pair_by="instance")
        assert found.pvalue == pytest.approx(wanted)
    with pytest.raises(InputError, match='pair_by="instance"'):
        tablegen.means(frame, value="cost", group="solver", pair_by="seed")


def test_one_run_of_each_task_is_offered_matched():
    graded = design(task_id="abcde", tests=["base", "plus"])
    for choices in ({}, {"problem": "none"}):
        assert first_offer(graded, **choices) == """where="tests == 'base'", pair_by="task_id\""""
    twice = pd.concat([design(instance="abcdef")] * 2)
    assert first_offer(twice) == 'keep="first", pair_by="instance"'


def test_a_column_that_sums_up_the_problems(saved):
    path = saved("method,lift,push,Both\nA,3/10,5/10,8/20\nB,6/10,9/10,15/20\n")
    assert first_offer(path).endswith("problems=['lift', 'push']")
