from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from tablegen.reports.letters import letters


@given(st.integers(2, 9), st.randoms(use_true_random=False))
def test_methods_share_a_letter_exactly_when_they_do_not_differ(size, random):
    pairs = list(combinations(range(size), 2))
    differing = [pair for pair in pairs if random.random() < 0.5]
    found = letters(size, differing)
    assert all(found)
    assert [(i, j) for i, j in pairs if not set(found[i]) & set(found[j])] == differing


def test_a_chain_takes_no_more_letters_than_it_needs():
    assert letters(4, [(0, 2), (0, 3), (1, 3)]) == ["a", "ab", "bc", "c"]


def test_numbers_take_over_when_letters_run_out():
    assert letters(60, combinations(range(60), 2)) == [str(i + 1) for i in range(60)]
