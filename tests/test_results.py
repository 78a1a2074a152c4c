"""The contract that every result keeps."""

import csv
import io
import json
import pickle
import pkgutil
from functools import cache
from html.parser import HTMLParser
from importlib import import_module
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import tablegen
from tablegen.tables.result import Result

DATA = Path(__file__).parent / "data"
TYPES = {"string": str, "integer": int, "boolean": bool}

EXAMPLES = {
    # two rates
    "critical values": lambda: tablegen.critical_values("taillard", "2-6", "3-5"),
    "critical values with holes": lambda: tablegen.critical_values(
        "fisher", 11, 46, alternative="two-sided"
    ),
    "values": lambda: tablegen.values("boschloo", 3, 4),
    "max S": lambda: tablegen.values("taillard", 3, 4),
    "rules": lambda: tablegen.rules_table(5),
    # paired runs
    "mcnemar": lambda: tablegen.mcnemar_table("1-12"),
    # comparisons
    "comparison": lambda: tablegen.compare(9, 10, 4, 10),
    "no p-value": lambda: tablegen.compare(9, 10, 4, 10, "taillard"),
    "comparisons": lambda: tablegen.compare([9, 5], 10, 4, 10),
    "paired": lambda: tablegen.compare_paired(8, 1, pairs=40),
    # planning
    "plan": lambda: tablegen.plan(0.9, 0.3),
    "paired plan": lambda: tablegen.plan(0.5, n_a=30, paired=True),
    "runs": lambda: tablegen.runs_table([0.2, 0.9, 0.901]),
    # differences
    "margin table": lambda: tablegen.critical_values("barnard", "8,9", 9, margin=0.4),
    "difference table": lambda: tablegen.difference_table("2,3", 3),
    "margin": lambda: tablegen.compare(19, 20, 18, 20, margin=0.2),
    "ratio": lambda: tablegen.compare(3, 10, 0, 10, scale="ratio"),
    "margin plan": lambda: tablegen.plan(0.9, 0.9, margin=0.3),
    # stopping
    "stopping verdict": lambda: tablegen.compare(9, 10, 2, 10, up_to=12),
    "stopping verdicts": lambda: tablegen.compare_paired([3, 9], 1, up_to=12),
    "stopping plan": lambda: tablegen.plan(0.9, 0.2, stopping=True),
    "stopping table": lambda: tablegen.stopping_table(12),
    "paired stopping table": lambda: tablegen.stopping_table(12, paired=True),
    # reports
    "report": lambda: tablegen.report(DATA / "results" / "kim.csv"),
    "report with a margin and intervals": lambda: tablegen.report(
        DATA / "results" / "fractions.csv", baseline="ours", margin=0.2, intervals=True
    ),
    "overall verdicts": lambda: tablegen.report(DATA / "results" / "kim.csv", layout="overall"),
    # one rate
    "rate": lambda: tablegen.rate(3, 10),
    "rate against": lambda: tablegen.rate(3, 10, against="1/6", alternative="greater"),
    "efficiency": lambda: tablegen.efficiency([0, 3, 0], [5, 4, 0]),
    "weighted": lambda: tablegen.efficiency(1.5, 4, sumw2=(1, 3)),
    "efficiency table": lambda: tablegen.efficiency_table("1-4"),
    "binomial table": lambda: tablegen.binomial_table("4-9"),
    # two means
    "t": lambda: tablegen.t_table("1-3,inf"),
    "chi2": lambda: tablegen.chi2_table("1-3"),
    "f": lambda: tablegen.f_table("1,2,inf", "5,inf"),
    "means": lambda: tablegen.means([1, 2, 4], [3, 9], alternative="less", rope=1),
    "best": lambda: tablegen.best([1, 2, 4, 3, 9]),
}


@cache
def example(name):
    return EXAMPLES[name]()


@pytest.fixture(params=EXAMPLES)
def result(request):
    return example(request.param)


class Cells(HTMLParser):
    count = 0

    def handle_starttag(self, tag, attributes):
        self.count += tag in ("td", "th")


def cells_in(html):
    parser = Cells()
    parser.feed(html)
    return parser.count


def test_every_class_has_an_example_and_is_exported():
    for module in pkgutil.walk_packages(tablegen.__path__, "tablegen."):
        if ".results." in module.name:
            import_module(module.name)
    classes = [Result]
    for each in classes:
        classes += each.__subclasses__()
    concrete = {each for each in classes if not each.__abstractmethods__}
    assert concrete == {type(example(name)) for name in EXAMPLES}
    assert [x for x in concrete if getattr(tablegen, x.__name__, None) is not x] == []


def test_csv_frame_records_and_schema_agree(result):
    header, *rows = csv.reader(io.StringIO(result.to_csv()))
    frame, records, fields = result.to_frame(), result.records(), result.schema()["fields"]
    assert header == list(frame.columns) == [field["name"] for field in fields] == list(records[0])
    assert len(rows) == len(frame) == len(records)
    for i, (row, record) in enumerate(zip(rows, records, strict=True)):
        for text, field in zip(row, fields, strict=True):
            value, framed = record[field["name"]], frame[field["name"]][i]
            assert field["description"]
            if value is None:
                assert text in ("", "inf", "-inf")
                continue
            assert framed == value
            if field["type"] == "number":
                assert float(text) == pytest.approx(value, rel=1e-5, abs=1e-6)
            else:
                assert type(value) is TYPES[field["type"]]
                assert text == str(value)


def test_json_is_strict_and_holds_the_dictionary(result):
    assert json.loads(result.to_json()) == json.loads(json.dumps(result.to_dict(), allow_nan=False))


def test_printed_formats_hold_every_cell(result):
    if isinstance(result, tablegen.Values):
        with pytest.raises(tablegen.InputError, match="CSV"):
            result.to_markdown()
        return
    blocks = [block for table in result.tables() for block in table.blocks]
    cells = sum(len(row) for block in blocks for row in block.rows)
    assert cells_in(result.to_html()) > cells > 0
    assert cells_in(MarkdownIt().enable("table").render(result.to_markdown())) > cells
    latex = result.to_latex()
    assert latex.count(r"\begin{tabular}") == latex.count(r"\end{tabular}") > 0
    assert latex.count("&") >= cells - sum(len(block.rows) for block in blocks)


def test_saving_writes_the_same_text(result, tmp_path):
    result.save(tmp_path / "result.csv")
    assert (tmp_path / "result.csv").read_text("utf-8") == result.to_csv()


def test_repr_and_str_say_something(result):
    assert " at 0x" not in repr(result) + str(result)
    assert 0 < len(repr(result)) < 5000


def test_print_on_a_windows_console(result, monkeypatch):
    monkeypatch.setattr("sys.stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    print(result, [result], flush=True)
    assert b"\\u" not in console.buffer.getvalue()


def test_pickling(result):
    copy = pickle.loads(pickle.dumps(result))
    assert (repr(copy), copy.to_csv()) == (repr(result), result.to_csv())


def test_alpha_is_a_float(result):
    alpha = getattr(result, "alpha", 0.05)
    assert {type(x) for x in (alpha if isinstance(alpha, tuple) else [alpha])} == {float}


@pytest.mark.parametrize(
    "method", ["to_csv", "to_markdown", "to_latex", "to_html", "to_json", "to_dict", "to_frame"]
)
def test_a_mistyped_option_is_refused(result, method):
    with pytest.raises(TypeError, match="sise"):
        getattr(result, method)(sise=True)
    with pytest.raises(tablegen.InputError, match="layout"):
        getattr(result, method)(layout="nonsense")
