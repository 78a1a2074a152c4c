"""From results files to counts."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.bench_report import counts_of, per_run
from benchmarks.harness import Row, command, command_megabytes, seconds

LOG_MEGABYTES = 500


def grouped(frame: pd.DataFrame) -> object:
    return frame.groupby(["problem", "method"]).success.agg(["sum", "size"])


def against_pandas(work: str, path: Path, name: str, read: Callable[[Path], pd.DataFrame]) -> Row:
    ours, peer = seconds(lambda: counts_of(path)), seconds(lambda: grouped(read(path)))
    return Row(work, ours, f"pandas.{name} and one groupby", peer, target=1 / 1.5)


def from_csv(frame: pd.DataFrame, folder: Path) -> Iterator[Row]:
    frame.to_csv(path := folder / "runs.csv", index=False)
    header, _, body = path.read_bytes().partition(b"\n")
    copies = (body.replace(b"problem", b"problem%d_" % i) for i in range(10))
    (larger := folder / "larger.csv").write_bytes(header + b"\n" + b"".join(copies))
    ours, parse = seconds(lambda: counts_of(path)), seconds(lambda: pd.read_csv(path))
    group = seconds(partial(grouped, frame))
    yield Row(
        "A million runs from CSV into counts",
        ours,
        "twice pandas.read_csv, and one groupby",
        2 * parse + group,
        target=1,
        growth=seconds(lambda: counts_of(larger)) / ours,
    )
    yield Row("The same from a DataFrame", seconds(lambda: counts_of(frame)), "one groupby", group)


def from_other_formats(frame: pd.DataFrame, folder: Path) -> Iterator[Row]:
    frame.to_parquet(path := folder / "runs.parquet")
    yield against_pandas("The same from Parquet", path, "read_parquet", pd.read_parquet)
    frame.to_json(path := folder / "runs.jsonl", orient="records", lines=True)
    read_lines = partial(pd.read_json, lines=True)
    yield against_pandas("The same from JSON Lines", path, "read_json", read_lines)
    (shards := folder / "shards").mkdir()
    for start in range(0, len(frame), 1000):
        frame[start : start + 1000].to_csv(shards / f"{start}.csv", index=False)
    yield against_pandas(
        "The same from 1,000 CSV files",
        shards,
        "read_csv on each,",
        lambda folder: pd.concat(map(pd.read_csv, folder.iterdir())),
    )
    frame[:10_000].to_excel(path := folder / "runs.xlsx", index=False)
    yield against_pandas("10,000 runs from a workbook", path, "read_excel", pd.read_excel)


def from_a_log(folder: Path) -> Row:
    """Fails past its limit on memory, which a row's target cannot state."""
    with (path := folder / "log.jsonl").open("w") as log:
        for run in range(200_000):
            texts = {"prompt": f"{run // 2} " + "ask " * 250, "reply": f"{run} " + "word " * 800}
            print(json.dumps({"model": "AB"[run % 2], "correct": run % 3 > 0} | texts), file=log)

    def parse() -> None:
        with path.open() as log:
            for line in log:
                json.loads(line)

    peak = command_megabytes("report", path)
    assert peak < LOG_MEGABYTES, f"a 1 GB log took {peak:.0f} MB"
    ours = seconds(lambda: command("report", path), budget=0)
    work = "`report` on a 1 GB log of transcripts"
    return Row(work, ours, "json.loads on each line", seconds(parse, budget=0), megabytes=peak)


def rows() -> Iterator[Row]:
    frame = per_run(500)
    with TemporaryDirectory() as folder:
        yield from from_csv(frame, Path(folder))
        yield from from_other_formats(frame, Path(folder))
        yield from_a_log(Path(folder))
