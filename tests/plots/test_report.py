from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tablegen
from tablegen.plots.report import report_figure

DATA = Path(__file__).parents[1] / "data" / "results"


def bars(axes):
    found = (each.get_segments() for each in axes.collections if hasattr(each, "get_segments"))
    return np.vstack([np.reshape(each, (-1, 2, 2))[:, :, 0] for each in found])


def test_rates_with_their_intervals_and_letters():
    result = tablegen.report(DATA / "eight-tasks.csv")
    (axes,) = report_figure(result).axes
    limits = tablegen.efficiency(
        result.counts.successes, result.counts.runs, "clopper-pearson", 0.95
    )
    assert bars(axes)[:24] == pytest.approx(100 * np.c_[limits.lower, limits.upper])
    letters = sorted(axes.texts, key=lambda text: text.get_position()[1])
    assert [text.get_text() for text in letters] == ["b", "b", "a"]
    assert axes.get_yticklabels()[-1].get_text() == "Overall"


def test_the_forest_has_each_interval_and_the_overall_line():
    result = tablegen.report(DATA / "unequal-runs.csv", baseline="baseline")
    (axes,) = report_figure(result, "forest").axes
    assert bars(axes) == pytest.approx(
        100 * result.to_frame(intervals=True)[["lower", "upper"]].to_numpy()
    )
    (line,) = (line for line in axes.lines if line.get_linestyle() == "--")
    assert line.get_xdata()[0] == pytest.approx(7.25)


@pytest.mark.parametrize("kind", ["rates", "forest"])
@pytest.mark.parametrize(
    "name, options",
    [
        ("kim", {}),
        ("labels", {}),
        ("fractions", {"baseline": "ours", "margin": 0.2}),
        ("five-samples", {"pair_by": "item"}),
        ("unequal-runs", {"problem": "none"}),
    ],
)
def test_all_of_it_fits_one_column(kind, name, options):
    figure = report_figure(tablegen.report(DATA / f"{name}.csv", **options), kind)
    figure.draw_without_rendering()
    left, bottom, right, top = figure.get_tightbbox().extents
    assert left >= 0 and bottom >= 0 and right <= 3.3 and top <= figure.get_figheight() <= 9


def test_no_interval_leaves_its_panel():
    figure = report_figure(tablegen.report(DATA / "kim.csv"), "forest")
    assert [axes.get_title()[:3] for axes in figure.axes] == ["SSC"] * 5
    for axes in figure.axes:
        left, right = axes.get_xlim()
        assert left < bars(axes).min() < bars(axes).max() < right


def test_the_command_and_the_limit(run, tmp_path):
    assert run("plot", "report", DATA / "runs.csv", "-o", tmp_path / "rates.pdf").code == 0
    assert (tmp_path / "rates.pdf").read_bytes().startswith(b"%PDF")
    many = pd.DataFrame({"task": range(200), "A": "1/2", "B": "2/2"})
    with pytest.raises(tablegen.InputError, match="past the limit of 400"):
        report_figure(tablegen.report(many, all_rows=True))
