import io
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tablegen
from tablegen.tables.bulk_csv import values_csv
from tablegen.two_rates import request


@pytest.mark.parametrize(("rule", "side"), [("taillard", "greater"), ("fisher", "two-sided")])
def test_the_csv_and_the_frame_hold_the_table(rule, side):
    table = tablegen.critical_values(rule, [1, 11, 120], [9, 46, 130], "0.05,1%", side)
    frame = table.to_frame(size=True)
    parsed = pd.read_csv(io.StringIO(table.to_csv(size=True)), dtype={"also_b": str}).fillna("")
    pd.testing.assert_frame_equal(
        parsed, frame, check_dtype=False, check_categorical=False, rtol=1e-9
    )
    assert frame.columns[-1] == "true_size"
    for (alpha, n_a, n_b), rows in frame.groupby(["alpha", "n_a", "n_b"]):
        assert rows.a.tolist() == list(range(n_a + 1))
        assert rows.b_max.tolist() == table.b_max(n_a, n_b, alpha).tolist()
        assert set(rows.true_size) == {table.true_size(n_a, n_b, alpha)}


@pytest.mark.parametrize("layout", ["blocks", "equal"])
def test_a_streamed_csv_equals_the_whole(run, monkeypatch, layout):
    monkeypatch.setattr(request, "PIECE_ENTRIES", 150)
    sizes = "1-9,30,31"
    ran = run(
        "table",
        "calibrated",
        "--na",
        sizes,
        "--nb",
        sizes,
        "--size",
        "--format",
        "csv",
        "--layout",
        layout,
    )
    whole = tablegen.critical_values("calibrated", sizes, sizes, equal=layout == "equal")
    assert ran.out == whole.to_csv(size=True)


def test_entries_past_sixteen_bits():
    table = tablegen.critical_values("taillard", [3, 40_000], [3, 40_000])
    b_max = table.b_max(3, 40_000)[3]
    assert tablegen.max_s(3, 3, b_max, 40_000) < 0.05 <= tablegen.max_s(3, 3, b_max + 1, 40_000)
    assert table.b_max(40_000, 40_000)[-1] > 39_990


@given(st.floats(-5000, 0), st.integers(1, 11))
def test_probabilities_print_from_their_logarithm(log_value, digits):
    line = bytes(values_csv(np.array([[1, 2, 3, 4]]), np.array([[log_value]]), [digits])).decode()
    assert line.startswith("2,4,1,3,")
    printed = Decimal(line.split(",")[-1])
    half_unit = Decimal(10) ** (printed.adjusted() - digits + 1) / 2
    assert abs(printed - Decimal(log_value).exp()) <= half_unit + printed * Decimal("2e-12")


def test_values_below_the_range_of_a_float(run):
    ran = run("values", "taillard", "--na", 600, "--nb", 600)
    assert "\n600,600,600,0,5.8077137562e-362,0.5\n" in ran.out
    frame = pd.read_csv(io.StringIO(ran.out), dtype={"max_s": str})
    assert len(frame) == 601**2 and "0" not in set(frame.max_s)
    inner = frame.query("a > 0 and b < 600 and a + b == 600")
    np.testing.assert_allclose(inner.at_p, 0.5, rtol=1e-9)


def test_max_s_broadcasts():
    assert tablegen.max_s([[9], [10]], 10, [0, 4, 10], 10).shape == (2, 3)
    assert tablegen.max_s(np.int64(3), 3.0, 0, 2) == pytest.approx(0.03456)
    assert tablegen.max_s([], 3, 0, 2).shape == (0,)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: tablegen.max_s([1, 11], 10, 0, 10), "11/10 has more successes"),
        (lambda: tablegen.max_s(7.9, 10, 0, 10), "whole number, not 7.9"),
        (lambda: tablegen.max_s([1, np.nan], 10, 0, 10), "must be a number"),
        (lambda: tablegen.max_s([1, 2], 10, [1, 2, 3], 10), "broadcast"),
        (lambda: tablegen.critical_values("z").b_max(16, 1), "no sizes n_a = 16"),
        (lambda: tablegen.critical_values("z", equal=True).b_max(2, 3), "equal to n_a"),
        (lambda: tablegen.critical_values("z", alpha="5%,1%").b_max(2, 3), "levels as alpha"),
        (lambda: tablegen.critical_values("z").power(2, 3, 90, 0.5), "write 0.9"),
        (lambda: tablegen.critical_values("z", range(1, 10**12)), "past the limit"),
    ],
)
def test_bad_calls(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_notebook_shows_small_tables_only():
    assert "<table" in tablegen.critical_values("taillard")._repr_html_()
    assert tablegen.critical_values("taillard", "1-200", "1-200")._repr_html_() is None


def test_one_list_of_equal_sizes_is_enough():
    frame = tablegen.critical_values("z", range(5, 51), equal=True).to_frame()
    assert set(frame.n_a) == set(frame.n_b) == set(range(5, 51))


def test_mistaken_arguments_are_not_swallowed():
    with pytest.raises(TypeError):
        tablegen.critical_values("z").to_latex("table.tex")
    with pytest.raises(TypeError, match="sise"):
        tablegen.mcnemar_table(9).to_csv(sise=True)


def test_results_survive_pickling():
    for result in (tablegen.values("taillard", 3, 2), tablegen.critical_values("calibrated", 5, 5)):
        assert pickle.loads(pickle.dumps(result)).to_csv() == result.to_csv()
