"""The files that a source stands for, and the labels that their paths give."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from tablegen.basics.errors import InputError

MOST_FILES = 100_000
FILE, FOLDER = "file", "folder"

_ENDING = re.compile(r"\.(csv|tsv|jsonl?|ndjson|parquet|xlsx|txt|md)(\.gz)?$", re.IGNORECASE)
# What HumanEval, EvalPlus and lm-evaluation-harness add to a name.
_ADDED = re.compile(r"(\.jsonl_|[._]eval_)results$|^samples_(?=.*\dT\d)|_\d{4}-\d\d-\d\dT[\d.-]+$")
_RUN = re.compile(r"(.+?)[-_.]((?:seed|run|rep|trial)[-_=]?\d+)", re.IGNORECASE)


def files_of(paths: Iterable[str]) -> list[str]:
    """A folder stands for the results files in and below it, and a pattern for its matches."""
    files: list[str] = []
    for path in paths:
        found = list(islice(_matches(path), MOST_FILES + 1 - len(files)))
        if not found:
            raise InputError(
                f"{path} holds no CSV, TSV, JSON, Parquet or .xlsx file. Name the files to read."
            )
        files += sorted(found, key=_in_natural_order)
        if len(files) > MOST_FILES:
            raise InputError(f"That is past the limit of {MOST_FILES:,} files. Join some of them.")
    if len(files) > 1:
        uses = Counter(real := [os.path.realpath(os.path.expanduser(file)) for file in files])
        if twice := [file for file, target in zip(files, real, strict=True) if uses[target] > 1]:
            raise InputError(f"{twice[-1]} is given twice, or linked to. Give each file once.")
    return files


def ending(file: str) -> str:
    return found[0] if (found := _ENDING.search(file)) else ""


def stem(file: str) -> str:
    name = os.path.basename(file)
    return _ADDED.sub("", name.removesuffix(ending(name))) or name


def path_labels(files: list[str]) -> dict[str, list[str]]:
    """Columns with a label for each file: its name, and the levels of its folder that vary.

    Names such as GA_seed1 are split into the file and the run.
    """
    folders = [Path(os.path.abspath(os.path.expanduser(file))).parent.parts for file in files]
    names = list(map(stem, files))
    if len(set(zip(folders, names, strict=True))) < len(files):
        names = list(map(os.path.basename, files))
    own = {FILE: names}
    parts = [found.groups() for name in names if (found := _RUN.fullmatch(name))]
    if len(parts) == len(names) and all(len(set(part)) > 1 for part in zip(*parts, strict=True)):
        own = {FILE: [name for name, _ in parts], "run": [run for _, run in parts]}
    if len(set(map(len, folders))) > 1:
        shared = len(Path(os.path.commonpath([Path(*parts) for parts in folders])).parts)
        return {FOLDER: ["/".join(parts[shared:]) or "." for parts in folders]} | own
    levels = [list(level) for level in zip(*folders, strict=True)]
    levels = [level for level in levels if len(set(level)) > 1] or levels[-1:]
    if len(levels) == 1:
        return {FOLDER: levels[0]} | own
    return {f"{FOLDER}{i}": level for i, level in enumerate(levels, 1)} | own


def _matches(path: str) -> Iterator[str]:
    target = os.path.expanduser(path)
    if os.path.isdir(target):
        for folder, below, names in os.walk(target):
            below[:] = [name for name in below if not name.startswith((".", "__"))]
            for name in names:
                # Hidden files, an open workbook's lock, logs and a README are no results.
                is_data = ending(name).lower().removesuffix(".gz") not in ("", ".txt", ".md")
                if is_data and not name.startswith((".", "~$")):
                    yield os.path.join(folder, name)
        return
    matches = filter(os.path.isfile, glob.iglob(target, recursive=True))
    yield path if os.path.lexists(target) else next(matches, path)
    if not os.path.lexists(target):
        yield from matches


def _in_natural_order(path: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path)]
