from pathlib import Path

import hist
import numpy as np
import pandas
import pytest
from scipy import stats

from tablegen import InputError, efficiency

REFERENCE = pandas.read_csv(Path(__file__).parents[1] / "data" / "weighted.csv").fillna("")


def weights(text):
    """`0.5*6` is six events of weight 0.5."""
    pairs = [part.split("*") for part in text.split()]
    return np.array([float(weight) for weight, count in pairs for _ in range(int(count))])


def filled(x, weight=None, storage="weight", edges=(0, 1, 2, 4, 8)):
    return hist.Hist(hist.axis.Variable(edges), storage=storage).fill(x, weight=weight)


@pytest.mark.parametrize("row", list(REFERENCE.itertuples()))
def test_reference_values(row):
    passed = weights(row.passed_weights)
    total = np.r_[passed, weights(row.failed_weights)]
    for method, name in ((None, "wilson_neff"), ("wald", "normal"), ("central", "bayes_uniform")):
        got = efficiency(
            passed.sum(), total.sum(), method, row.level, sumw2=(passed @ passed, total @ total)
        )
        wanted = [getattr(row, x) for x in ("estimate", "n_eff", f"{name}_lower", f"{name}_upper")]
        assert [got.estimate, got.n_effective, got.lower, got.upper] == pytest.approx(
            wanted, abs=1e-7
        )
        assert got.approximate
        assert all("approximate" in text for text in (repr(got), got.to_latex(), got.to_csv()))


def test_many_bins_with_fractional_effective_counts():
    rng = np.random.default_rng(0)
    n, p = rng.uniform(0.2, 5, 300), rng.random(300)
    got = efficiency(p * n, n, "central", sumw2=(p * n, n))
    np.testing.assert_allclose(got.lower, stats.beta.ppf(0.025, p * n + 1, n - p * n + 1), 1e-10)
    wilson = efficiency(p * n, n, sumw2=(p * n, n))
    for limit in (wilson.lower, wilson.upper):
        np.testing.assert_allclose(
            abs(p - limit) / np.sqrt(limit * (1 - limit) / n), 1.959964, 1e-6
        )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["wilson", "wald", "shortest"])
def test_histograms_give_what_their_sums_do(method):
    rng = np.random.default_rng(1)
    x, w, passed = rng.uniform(0, 4, 200), rng.exponential(1, 200), rng.random(200) < 0.7
    got = efficiency(filled(x[passed], w[passed]), filled(x, w), method)
    k, n, k2, n2 = (
        np.histogram(x, got.edges, weights=y)[0] for y in (w * passed, w, w * w * passed, w * w)
    )
    np.testing.assert_allclose(got.upper, efficiency(k, n, method, sumw2=(k2, n2)).upper)
    assert got.edges.tolist() == [0, 1, 2, 4, 8] and np.isnan(got.estimate[3])


@pytest.mark.parametrize("storage", ["weight", "double", "int64"])
def test_unweighted_histograms_get_the_exact_interval(storage):
    got = efficiency(filled([0.5], storage=storage), filled([0.5, 0.6, 3], storage=storage))
    assert not got.approximate
    assert got.upper.tolist() == efficiency([1, 0, 0, 0], [2, 0, 1, 0]).upper.tolist()


def test_a_sum_that_rounding_lifts_over_its_total_is_the_total():
    got = efficiency(0.1 + 0.2, 0.3, sumw2=(0.05, 0.05))
    assert (got.estimate, got.upper) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "sumw2", "words"),
    [
        (([1, -1], 4), (2, 3), "-1/4 at index 1 has a negative sum"),
        ((5, 4), (2, 3), "more weight passed"),
        ((1, 4), (3, 2), "squares that cannot"),
        ((1, 4), (1, np.nan), "missing"),
        ((1, 4), 3, "two sums"),
        ((1, 4, "blaker"), (1, 3), "choose from: wilson, wald"),
        ((1.5, 4), None, "sumw2="),
        ((filled([1], [2], "double"), filled([1], [4], "double")), None, 'storage="weight"'),
        ((filled([1]), filled([1], edges=(0, 1, 2, 3, 8))), None, "different bins"),
        ((filled([1]), 4), None, "two histograms"),
        ((filled([1]), filled([1])), (1, 1), "their own"),
    ],
)
def test_bad_input_names_its_cause(arguments, sumw2, words):
    with pytest.raises(InputError, match=words):
        efficiency(*arguments, sumw2=sumw2)
