"""`compare` and `compare_paired` over arrays and the columns of a frame."""

import re

import numpy as np
import pandas as pd
import pytest

import tablegen
from tablegen.two_rates.rules import RULES

ATTRIBUTES = "a n_a b n_b wins_a pairs pvalue log_pvalue significant max_s at_p difference sentence"


def assert_equals_each_single(many, single):
    found = {name: getattr(many, name) for name in ATTRIBUTES.split()}
    for place in np.ndindex(many.shape):
        one = single(*place)
        assert many[place] == one
        for name, values in found.items():
            value = getattr(one, name)
            assert value is None if values is None else values[place] == pytest.approx(value)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_broadcasts(rule):
    for side in RULES[rule].alternatives:
        many = tablegen.compare(np.arange(5)[:, None], 4, np.arange(4), 3, rule, side, 0.2)
        assert many.shape == many.significant.shape == (5, 4)
        assert_equals_each_single(
            many, lambda a, b, side=side: tablegen.compare(a, 4, b, 3, rule, side, 0.2)
        )


def test_paired_runs_broadcast():
    many = tablegen.compare_paired([[0], [1], [2]], [0, 7], pairs=20)
    assert_equals_each_single(many, lambda a, i: tablegen.compare_paired(a, 7 * i, pairs=20))
    assert (many.interval[0][2, 1], many.interval[1][2, 1]) == many[2, 1].interval


def test_a_single_comparison_holds_plain_python_numbers():
    one = tablegen.compare(np.int64(9), 10.0, np.array(4), "10")
    assert [type(x) for x in (one.a, one.pvalue, one.significant)] == [int, float, bool]


def test_the_columns_of_a_frame_keep_their_index():
    frame = pd.DataFrame({"a": [9, 5], "b": [4, 4], "n": 10}, ["easy", "hard"]).astype("Int64")
    found = tablegen.compare(frame.a, frame.n, frame.b, frame.n).to_frame()
    assert found.significant.to_dict() == {"easy": True, "hard": False}
    assert found.pvalue["easy"] == tablegen.compare(9, 10, 4, 10).pvalue


def test_no_outcomes():
    none = tablegen.compare([], 10, [], 10)
    assert none.pvalue.shape == none.significant.shape == none.interval[0].shape == (0,)
    assert none.to_frame().empty


@pytest.mark.parametrize(
    ("a", "message"),
    [
        ([9, 11], "At index 1: 11/10 has more successes"),
        ([[9, 9], [7.9, 1]], "At index 1, 0: The number of successes a in 7.9/10 must be a whole"),
        ([9, -1], "At index 1: The number of successes a in -1/10 cannot be negative"),
        ([9, np.inf], "At index 1"),
        ([9, "nine"], "At index 1"),
        (np.ma.array([9, 9], mask=[0, 1]), "At index 1"),
        (pd.Series([9, None], ["x", "y"], "Int64"), "At index 'y'"),
        ([[1], [1, 2]], "a must be a count or an array"),
        ([1, 2, 3], "do not broadcast: a (3,)"),
    ],
)
def test_a_bad_count_is_named_by_its_index(a, message):
    with pytest.raises(tablegen.InputError, match=re.escape(message)):
        tablegen.compare(a, 10, [4, 4], 10)


def test_too_few_pairs_are_named_by_their_index():
    with pytest.raises(tablegen.InputError, match=r"At index 1: 5 pairs .* pairs="):
        tablegen.compare_paired([1, 5], 1, pairs=5)


def test_columns_in_different_orders_are_refused():
    a = pd.Series([9, 1], ["x", "y"])
    with pytest.raises(tablegen.InputError, match="a and b have different indexes"):
        tablegen.compare(a, 10, a[::-1], 10)


def test_the_table_of_one_comparison_says_who_is_better_and_has_minus_signs():
    text = tablegen.compare(18, 30, 26, 30).to_markdown()
    assert "B is significantly better at the 5% level" in text
    assert "A − B: −26.7 points (95% exact interval −47.9 to −3.1)." in text
