import hashlib
import json
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import tablegen
from tests import printed

OUTPUT = Path(__file__).parents[2] / "output"


def files(folder):
    return {
        x.name: x.read_bytes()
        for x in folder.iterdir()
        if x.is_file() and not x.name.endswith("pdf")
    }


def test_the_committed_tables_equal_a_fresh_build(run, tmp_path):
    assert run("build", "tables", "--out", tmp_path).code == 0
    fresh, committed = files(tmp_path), files(OUTPUT)
    assert fresh.keys() == committed.keys()
    assert [name for name in fresh if fresh[name] != committed[name]] == [], "run make tables"


def test_the_committed_stopping_tables_equal_a_fresh_build(run, tmp_path):
    assert run("build", "stopping", "--out", tmp_path).code == 0
    assert files(tmp_path) == files(OUTPUT / "stopping"), "run make stopping"


@pytest.mark.parametrize(("side", "name"), [("greater", "one"), ("two-sided", "two")])
def test_the_committed_optimal_tables_are_optimal(side, name):
    """Another release of the solver may choose another of two equally good regions."""
    committed = pd.read_csv(OUTPUT / "optimal" / f"optimal-{name}-sided-0.05.csv")
    fresh = tablegen.critical_values("optimal", alternative=side)
    assert committed.true_size.max() <= 0.05
    for (n_a, n_b), rows in committed.groupby(["n_a", "n_b"]):
        b_max, expected = rows.b_max.to_numpy(), fresh.b_max(n_a, n_b)
        if n_a == n_b:
            # Swapping an outcome for its mirror image keeps its lead, and its weight.
            leads = [
                sorted(a - b for a, top in enumerate(x) for b in range(top + 1))
                for x in (b_max, expected)
            ]
            assert leads[0] == leads[1]
        else:
            np.testing.assert_array_equal(b_max, expected)


def test_the_three_formats_hold_the_same_numbers():
    paths = [*OUTPUT.glob("*-sided-*.csv"), *OUTPUT.glob("optimal/*.csv")]
    paths = [path for path in paths if "lead" not in path.name]  # It has tests of its own.
    assert len(paths) == 10
    for path in paths:
        rows = pd.read_csv(path).query("a > 0").groupby(["n_a", "n_b"]).b_max
        expected = [[str(b).replace("-1", "–") for b in row] for _, row in rows]
        markdown = printed.read_markdown(path.with_suffix(".md").read_text("utf-8")).grids
        latex = printed.latex_grids(path.with_suffix(".tex").read_text("utf-8"))
        for grids in (markdown, latex):
            cells = [row[1:] for _, grid in grids for row in grid[1:]]
            assert [[x.strip("[]") for x in row if "%" not in x] for row in cells] == expected


@pytest.mark.parametrize(
    "folder", [OUTPUT, OUTPUT / "optimal", OUTPUT / "stopping", OUTPUT / "difference"]
)
def test_the_index_and_the_data_package_cover_every_file(folder):
    linked = set(re.findall(r"\]\((.*?)\)", (folder / "README.md").read_text("utf-8")))
    assert linked == files(folder).keys() - {
        "README.md",
        f".tablegen-files-{folder.name.replace('output', 'tables')}",
    }
    resources = json.loads((folder / "datapackage.json").read_text("utf-8"))["resources"]
    assert {x["path"] for x in resources} == {name for name in linked if name.endswith(".csv")}
    for resource in resources:
        content = (folder / resource["path"]).read_bytes()
        assert resource["hash"] == f"sha256:{hashlib.sha256(content).hexdigest()}"


def test_sizes_past_print_come_as_csv(run, tmp_path):
    ran = run(
        "build", "tables", "--na", "3000", "--nb", "9000-9050", "--alpha", "2%", "--out", tmp_path
    )
    assert ran.code == 0
    assert [x.name for x in tmp_path.glob("taillard-one*")] == ["taillard-one-sided-0.02.csv"]
    assert "CSV only" in (tmp_path / "README.md").read_text("utf-8")


def test_a_build_too_large_for_the_disk(run, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=10**9))
    ran = run("build", "tables", "--na", "1-300", "--nb", "1-300", "--out", tmp_path)
    assert ran.code == 2 and "need about 5.5 GB" in ran.err and not files(tmp_path)
