import gzip
import io
import json
import re
import sys
import tracemalloc
from zipfile import ZipFile

import pandas as pd
import polars
import pytest

import tablegen
from tablegen import InputError
from tablegen.reading import paths, store
from tablegen.reading.formats import delimited
from tests.reading.reads import by_method, counted, lines, offered, read_sheet, table

OUTCOMES = {"GA": [True, True, False], "TS": [False, True, False]}
WANTED = {"GA": "2/3", "TS": "1/3"}
RUNS = [{"method": m, "seed": i, "solved": x} for m in OUTCOMES for i, x in enumerate(OUTCOMES[m])]
FRAME = pd.DataFrame(RUNS)
NESTED = [
    {"config": {"method": r["method"]}, "out": {"solved": r["solved"], "log": [1]}} for r in RUNS
]


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_parquet(),
        FRAME.astype({"method": "category"}).to_parquet(),
        pd.DataFrame(NESTED).to_parquet(),
        gzip.compress(FRAME.to_csv().encode("utf-16")),
        gzip.compress(lines(RUNS).encode()),
        FRAME.to_json(),
        lines(NESTED),
        "".join(json.dumps(run, indent=1) for run in RUNS),
        json.dumps({"version": 2, "tags": ["x"], "runs": RUNS}),
        json.dumps(OUTCOMES),
        json.dumps({m: {"solved": xs, "time": [1.5, 2, 3]} for m, xs in OUTCOMES.items()}),
        json.dumps({m: [{"solved": x} for x in xs] for m, xs in OUTCOMES.items()}),
        lines({"method": m, "passed": xs} for m, xs in OUTCOMES.items()),
        json.dumps(
            {"GA": {"passed": [*"ab"], "failed": ["c"]}, "TS": {"passed": ["b"], "failed": [*"ac"]}}
        ),
        lines(
            {"model": m, "attempted": [5, 6, 7], "solved": ids}
            for m, ids in (("GA", [5, 6]), ("TS", [6]))
        ),
        lines(RUNS).replace("}", f', "big": {"9" * 5000}}}', 1),
        "Text.\n\n|Method| Result |\n|---|:-:|\n| `GA` | **2/3** |\n| _TS_ | 1/3 |\n\na | b",
        "method | solved\n--- | ---\nGA | <b>2/3</b>\nTS | 1/3\n",
    ],
    ids=range(18),
)
def test_every_format_gives_the_same_counts(saved, monkeypatch, content):
    path = saved(content)
    assert by_method(counted(path)) == WANTED
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert by_method(counted("-")) == WANTED


def test_polars():
    frame = polars.DataFrame(RUNS)
    assert by_method(counted(frame)) == WANTED
    assert by_method(counted(frame.cast({"method": polars.Categorical}))) == WANTED
    assert by_method(counted(polars.DataFrame(NESTED))) == WANTED
    assert tablegen.means(frame, value="seed", group="method").pvalue == 1


@pytest.mark.parametrize(
    "pattern", ["{}.csv", "{}/results.csv", "x/{}/y/out.csv.gz", "{}_seed{}.csv", "{}/run{}.csv"]
)
def test_paths_name_the_methods(saved, tmp_path, pattern):
    for method, outcomes in OUTCOMES.items():
        for seed, part in enumerate(
            [outcomes[:1], outcomes[1:]] if pattern.count("{") > 1 else [outcomes]
        ):
            saved(table("episode solved", enumerate(part)), pattern.format(method, seed))
    saved("# Notes", "README.md"), saved("junk", ".draft.csv")
    assert by_method(counted(tmp_path)) == WANTED


def test_a_column_names_the_methods_before_the_paths_do(saved, tmp_path):
    files = [saved(lines([run]), f"{i}.jsonl") for i, run in enumerate(RUNS)]
    assert by_method(counted(files)) == by_method(counted(tmp_path / "*.jsonl")) == WANTED
    with pytest.raises(InputError, match=r'method is GA(.|\n)*method="file"'):
        counted(files[:2])
    with pytest.raises(InputError, match="given twice"):
        counted([tmp_path, files[0]])


def test_paths_name_the_groups_of_means(saved):
    files = [saved("seconds\n1\n2\n4\n", "old.csv"), saved("seconds\n3\n5\n", "new.csv")]
    assert tablegen.means(files).pvalue == tablegen.means([1, 2, 4], [3, 5]).pvalue


@pytest.mark.parametrize(
    "content, first, second",
    [
        (json.dumps({"note": "", "train": RUNS, "test": RUNS[::3]}), "records", "1/1"),
        ("|method|solved|\n|-|-|\n|GA|2/3|\n\n|method|solved|\n|-|-|\n|GA|1/1|\n", "sheet", "1/1"),
    ],
)
def test_rows_in_two_places(saved, content, first, second):
    with pytest.raises(InputError, match=first) as stop:
        counted(saved(content))
    calls = (call.removeprefix("tablegen.") for call in offered(stop.value))
    assert [eval(call)["", "GA"] for call in calls] == ["2/3", second]


@pytest.mark.parametrize("runs", ["p=20,q=50", {"q": 50, "p": 20}, [20, 50]])
def test_runs_for_each_problem(saved, runs):
    path = saved("task,A,B,C\np,50,10,0\nq,50,10,0\n")
    assert list(counted(path, percent=True, runs=runs).values())[::3] == ["10/20", "25/50"]


def test_runs_that_fit_the_problems_and_the_methods(saved):
    with pytest.raises(InputError, match=r"p=20(.|\n)*A=20"):
        counted(saved("task,A,B\np,5,1\nq,5,1\n"), runs="20,50")


@pytest.mark.parametrize("block", [7, 64, 10**6])
@pytest.mark.parametrize("delimiter", ",\t")
def test_quoted_cells_at_any_edge_of_a_block(saved, monkeypatch, block, delimiter):
    texts = ["plain", 'say "hi"', "a,b\tc", "two\n\nlines", '"', "x" * 200_000] * 3
    frame = pd.DataFrame({"n": range(len(texts)), "text": texts})
    monkeypatch.setattr(delimited, "BLOCK", block)
    head, _, rest = frame.to_csv(sep=delimiter, index=False).partition("\n")
    chunks = delimited.read_delimited(head + "\n", io.StringIO(rest), "f", delimited.Request())
    assert [text for chunk in chunks for text in chunk.cells["text"].values.to_pylist()] == texts
    assert len(read_sheet(saved(f"{head}\n{rest}"))) == len(texts)


@pytest.mark.parametrize("last", ["no closing mark", 'a 12" ruler', 'ends in 12"', '"opens again'])
def test_a_quotation_mark_in_a_tsv_swallows_no_row(saved, last):
    prompts = ["first one", '"To be', "more text", last, "the end"]
    path = saved("model\tprompt\tcorrect\n" + "".join(f"A\t{text}\t1\n" for text in prompts))
    assert counted(path) == {("", "A"): "5/5"}


def test_nor_in_a_csv(saved):
    with pytest.raises(InputError, match="line 2: quotation marks enclose 4 lines"):
        counted(saved('model,prompt,correct\nA,"To be,1\nA,b,1\nA,c,1\nA,12",1\n'))


def test_small_decimals_keep_their_digits(saved):
    text = "0.000000000000000316908337"
    assert read_sheet(saved(f"a,y\nx,{text}\n")).numbers("y").tolist() == [float(text)]


def test_strict_ooxml(tmp_path):
    FRAME.to_excel(usual := tmp_path / "usual.xlsx", index=False, engine="openpyxl")
    with ZipFile(usual) as old, ZipFile(tmp_path / "strict.xlsx", "w") as new:
        for part in old.namelist():
            pattern = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument|drawingml)/2006"
            new.writestr(part, re.sub(pattern, rb"purl.oclc.org/ooxml/\1", old.read(part)))
    assert by_method(counted(tmp_path / "strict.xlsx")) == WANTED


def archive(name, content):
    with ZipFile(data := io.BytesIO(), "w") as file:
        file.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    "content, message",
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\(\.xls\).*save it as \.xlsx"),
        (archive("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), r"\(\.ods\)"),
        (archive("runs.csv", "a,b"), "an archive.*Unpack"),
        ("% mine\n\\begin{tabular}{lr}\n", "is LaTeX.*Markdown"),
        ("task & A & B \\\\\np & 1/2 & 2/2 \\\\\n", "is LaTeX"),
        ("% mine\n@RELATION runs\n", "ARFF.*@data"),
        (gzip.compress(lines(RUNS).encode())[:-12], "Cannot unpack"),
        (FRAME.to_parquet()[:-12], "as Parquet"),
        ('{"a": ' + "[" * 2000 + "]" * 2000 + "}", "limit of 100 levels"),
        (('{"a": ' * 200 + "1" + "}" * 200 + "\n") * 2, "limit of 100 levels"),
        ('{"passed": ["a", "z"], "attempted": ["a"]}', "ids that attempted lacks: z"),
    ],
    ids=range(11),
)
def test_what_is_not_read_is_named(saved, content, message):
    with pytest.raises(InputError, match=message):
        counted(saved(content))


def test_the_limit_on_files(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "MOST_FILES", 2)
    for name in "abc":
        saved("not read", f"{name}.csv")
    with pytest.raises(InputError, match="limit of 2 files"):
        counted(tmp_path)


def test_a_key_of_its_own_on_each_line_costs_no_square(saved):
    path = saved(lines({"method": "AB"[i % 2], "solved": True, f"k{i}": i} for i in range(3000)))
    tracemalloc.start()
    found = counted(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert by_method(found) == {"A": "1500/1500", "B": "1500/1500"} and peak < 30e6


def test_long_text_is_kept_only_if_named_but_still_tells_items_apart(saved, monkeypatch):
    monkeypatch.setattr(store, "SPARE_BYTES", 100)
    path = saved(lines(run | {"prompt": f"{run['seed']} {'x' * 99}", "seed": 1} for run in RUNS))
    sheet = read_sheet(path)
    assert sheet.thinned == {"prompt"} and sheet.codes("prompt").tolist() == [0, 1, 2] * 2
    assert by_method(counted(path, where="prompt.str.startswith('0 x')")) == {
        "GA": "1/1",
        "TS": "0/1",
    }


@pytest.mark.parametrize("rows", [2, 3])
def test_nor_a_few_rows_nor_short_ones(saved, rows):
    texts = ['"He said', *["more"] * (rows - 2), 'so"']
    text = "model,correct,output,note\n" + "".join(f"A,1,{t}\n" for t in texts) + "A,0,x,y\n" * 9
    with pytest.raises(InputError, match=f"enclose {rows} lines"):
        counted(saved(text))
    assert counted(saved(text.replace(",", "\t"))) == {("", "A"): f"{rows}/{rows + 9}"}


def test_a_markdown_table_as_papers_write_it(saved):
    text = 'A 12" arm.\n\n| Task | A | B |\n|-|-|-|\n| lift | **90% (18/20)** | 12/20† |\n'
    assert by_method(counted(saved(text))) == {"A": "18/20", "B": "12/20"}


@pytest.mark.parametrize(
    "record, wanted, idle",
    [
        ({"solved_tasks": ["a"], "attempted_tasks": [*"abc"]}, "1/3", False),
        ({"passed_task_ids": ["a"], "failed_task_ids": [*"bc"]}, "1/3", False),
        ({"passed": ["a"], "failed": [*"bc"], "timed_out": ["d"], "crashed": ["e"]}, "1/5", False),
        ({"passed": ["a"], "failed": [*"bc"], "skipped": ["d"]}, "1/3", True),
        ([True, False, False], "1/3", False),
    ],
)
def test_no_listed_run_is_lost(saved, caplog, record, wanted, idle):
    assert list(counted(saved(json.dumps(record))).values()) == [wanted]
    assert ("1 cell without a result" in caplog.text) == idle


def test_a_list_without_a_header_loses_no_run(saved):
    with pytest.raises(InputError, match=r"first row .* is an outcome"):
        counted(saved("1\n0\n1\n"))


@pytest.mark.parametrize("library", [pd, polars])
def test_a_series_is_one_column(library):
    assert list(counted(library.DataFrame({"solved": [1, 0, 1]})["solved"]).values()) == ["2/3"]


def test_the_steps_of_an_episode_are_not_taken_for_runs(saved):
    episodes = [
        {"success": x, "steps": [{"success": False}, {"success": x}]} for x in (True, False)
    ]
    path = saved(json.dumps({"model": "A", "episodes": episodes}))
    with pytest.raises(InputError, match="rows in several places") as stop:
        counted(path)
    assert offered(stop.value)[0].endswith('records="episodes")')
    assert counted(path, records="episodes") == {("", "A"): "1/2"}
    assert counted(path, records="steps") == {("", "A"): "1/4"}
    by_name = saved(json.dumps(dict(zip(["lift", "push"], episodes, strict=True))), "A")
    assert counted(by_name, method="none") == {("", "A"): "1/2"}
