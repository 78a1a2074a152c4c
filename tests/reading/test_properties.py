"""Any table, saved in any way, reads back as itself; any other bytes get a message."""

import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from tablegen import InputError
from tablegen.reading.choices import Choices
from tablegen.reading.counts import read_counts
from tablegen.two_means.measurements import Columns, read_samples
from tests.reading.reads import read_sheet

NAMES = ["GA", "NA", "007", "1e3", "Réseau", "a, b", 'say "x"', "p;q", "None", "=1+1", "0,5", "#1"]
names = st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True)
cells = st.integers(1, 6).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
styles = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t"),
        "lineterminator": st.sampled_from(["\n", "\r\n"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "above": st.sampled_from([[], [[]], [["Results"], []]]),
        "between": st.sampled_from([[], [[]]]),
    }
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "results"


def saved_as(path, rows, encoding, above, between, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*above, *rows[:2], *between, *rows[2:], *between])
    path.write_bytes(text.getvalue().encode(encoding))
    return path


@given(names, names, st.data(), st.sampled_from(["counts", "fractions", "runs"]), styles)
def test_counts_read_back(path, problems, methods, data, shape, style):
    table = {(p, m): data.draw(cells) for p in problems for m in methods}
    if shape == "counts":
        rows = [["Problem", "Method", "Successes", "Runs"]]
        rows += [[*key, *cell] for key, cell in table.items()]
    elif shape == "fractions":
        rows = [["task", *methods]]
        rows += [[p, *("{}/{}".format(*table[p, m]) for m in methods)] for p in problems]
    else:
        rows = [["instance", "solver", "solved"]]
        rows += [[*key, i < k] for key, (k, n) in table.items() for i in range(n)]
    counts = read_counts(saved_as(path, rows, **style), Choices())
    assert (counts.problems, counts.methods) == (problems, methods)
    assert list(zip(counts.successes.flat, counts.runs.flat, strict=True)) == list(table.values())


@given(
    st.lists(st.integers(-(10**7), 10**7), min_size=1, max_size=8), st.sampled_from(".,"), styles
)
def test_numbers_read_back(path, hundredths, mark, style):
    values = np.array(hundredths) / 100
    rows = [["g", "y"], *(["a", f"{value:.2f}".replace(".", mark)] for value in values)]
    assert_array_equal(read_sheet(saved_as(path, rows, **style)).numbers("y"), values)


PIECES = [
    *',,,;\t\n\n\n\r" ',
    *["0", "1", "7", "1.5", "9/10", "50%", "1e999", "-", "A", "B", "Total", "mean", "sd", "é", "{"],
]
HEADS = ["", "method,success\n", "problem,runs,A,B\n", "a,b\n", "g,y\n", '{"method": ']


@settings(max_examples=400)
@given(st.sampled_from(HEADS), st.lists(st.sampled_from(PIECES), max_size=40))
def test_junk_gives_a_sound_result_or_a_message(path, head, pieces):
    path.write_bytes((head + "".join(pieces)).encode())
    with suppress(InputError):
        counts = read_counts(path, Choices())
        assert np.all((counts.successes >= 0) & (counts.successes <= counts.runs))
    with suppress(InputError):
        samples = read_samples(path, Columns(), False)
        assert all(len(group) > 1 and np.isfinite(group).all() for group in samples.groups)
