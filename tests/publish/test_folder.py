import hashlib
import json
import os

import pytest

from tablegen import InputError
from tablegen.publish.site import write_site
from tablegen.publish.site.folder import MANIFEST, staged


def build(folder, **files):
    with staged(folder) as stage:
        for name, text in files.items():
            (stage / name).write_text(text)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
        if path.name != MANIFEST
    }


def test_a_rebuild_removes_its_own_stale_files_and_no_others(run, tmp_path):
    (pdf := tmp_path / "my booklet.pdf").write_bytes(b"%PDF")
    folder, fresh = tmp_path / "site", tmp_path / "fresh"
    assert run("build", "site", "--verdicts", 3, "--booklet", pdf, "--out", folder).code == 0
    assert (folder / "data/percent/3.js").exists() and (folder / "tables/booklet.pdf").exists()
    theirs = {"CNAME": b"example.org", "data/percent/99.js": b"mine"}
    for name, text in theirs.items():
        (folder / name).write_bytes(text)

    assert write_site(folder, 2, 1) == folder / "index.html"
    write_site(fresh, 2, 1)
    assert contents(folder) == contents(fresh) | theirs
    assert "booklet" not in (folder / "tables/index.html").read_text("utf-8")

    package = json.loads((folder / "tables/datapackage.json").read_text("utf-8"))
    assert {each["path"]: each["hash"] for each in package["resources"]} == {
        path.name: f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
        for path in folder.glob("tables/*.csv")
    }


def test_an_interrupted_build_changes_nothing(tmp_path):
    build(tmp_path, one="old", two="old")
    with pytest.raises(KeyboardInterrupt), staged(tmp_path) as stage:
        (stage / "one").write_text("new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"one": b"old", "two": b"old"}


def test_a_build_that_stops_while_moving_can_be_run_again(tmp_path, monkeypatch):
    replace = os.replace

    def stop_at_pages(source, target):
        if str(target).endswith(".html"):
            raise KeyboardInterrupt
        replace(source, target)

    files = {"index.html": "new", "piece.js": "new"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", stop_at_pages)
        build(tmp_path, **files)
    assert contents(tmp_path) == {"piece.js": b"new"}
    build(tmp_path, **files)
    assert contents(tmp_path) == {"index.html": b"new", "piece.js": b"new"}


@pytest.mark.parametrize("name", ["index.html", "site.css"])
def test_someone_elses_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}, which no build of it wrote"):
        build(tmp_path, **{"index.html": "new", "site.css": "new"})
    assert contents(tmp_path) == {name: b"mine"}


def test_nothing_outside_the_folder_is_removed(tmp_path):
    (tmp_path / "outside").write_text("mine")
    build(folder := tmp_path / "site", one="old")
    (folder / MANIFEST).write_text("one\n../outside\n")
    build(folder, two="new")
    assert contents(tmp_path) == {"outside": b"mine", "site": False, "site/two": b"new"}


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--verdicts", "0", "at least 1"),
        ("--verdicts", "301", "limit of 300"),
        ("--values", "61", "limit of 60"),
        ("--values", "many", "must be a number"),
        ("--booklet", "missing.pdf", "make pdf"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(run, tmp_path, option, value, words):
    ran = run("build", "site", option, value, "--out", tmp_path / "site")
    assert ran.code == 2 and words in ran.err
    assert not contents(tmp_path)
