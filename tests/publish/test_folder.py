import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

import tablegen
from tablegen import InputError
from tablegen.basics.files import opened_input
from tablegen.publish.folder import staged
from tablegen.publish.site import write_site

MANIFEST = ".tablegen-files"
OUTPUT = Path(__file__).parents[2] / "output"
SMALL = ("--na", 3, "--nb", 3, "--alpha", 0.05)


def build(folder, **files):
    with staged(folder, "site") as stage:
        for name, text in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_text(text)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
        if not path.name.startswith(MANIFEST)
    }


def test_a_rebuild_removes_its_own_stale_files_and_no_others(run, tmp_path, monkeypatch):
    monkeypatch.setattr("tablegen.publish.stopping.STANDARD_RUNS", (20,))
    monkeypatch.setattr("tablegen.runs_table", partial(tablegen.runs_table, "0.1,0.9"))
    (pdf := tmp_path / "my booklet.pdf").write_bytes(b"%PDF")
    folder, fresh = tmp_path / "site", tmp_path / "fresh"
    assert (
        run(
            "build", "site", "--verdicts", 3, "--booklet", pdf, "--no-runtime", "--out", folder
        ).code
        == 0
    )
    assert (folder / "tables/t.html").exists() and (folder / "tables/booklet.pdf").exists()
    theirs = {"CNAME": b"example.org", "data/words-99.js": b"mine"}
    for name, text in theirs.items():
        (folder / name).write_bytes(text)

    assert write_site(folder, 2, 1, runtime=False) == folder / "index.html"
    write_site(fresh, 2, 1, runtime=False)
    assert contents(folder) == contents(fresh) | theirs
    assert "booklet" not in (folder / "tables/index.html").read_text("utf-8")

    package = json.loads((folder / "tables/datapackage.json").read_text("utf-8"))
    assert {each["path"]: each["hash"] for each in package["resources"]} == {
        path.name: f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
        for path in folder.glob("tables/*.csv")
    }


def test_an_interrupted_build_changes_nothing(tmp_path):
    build(tmp_path, one="old", two="old")
    with pytest.raises(KeyboardInterrupt), staged(tmp_path, "site") as stage:
        (stage / "one").write_text("new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"one": b"old", "two": b"old"}


OLD = {"index.html": "old", "kept": "same", "gone/piece": "old"}
NEW = {"index.html": "new", "kept": "same", "come/piece": "new"}


@pytest.mark.parametrize("step", range(5))
def test_a_build_that_stops_at_any_move_is_undone(tmp_path, monkeypatch, step):
    build(tmp_path, **OLD)
    before = contents(tmp_path), (tmp_path / MANIFEST).read_text()
    replace, steps = os.replace, iter(range(99))

    def stop(source, target):
        replace(source, target)
        if next(steps) == step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", stop)
        build(tmp_path, **NEW)
    assert (contents(tmp_path), (tmp_path / MANIFEST).read_text()) == before


def test_a_killed_build_leaves_nothing_in_the_folder(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    build(folder := tmp_path / "public" / "site", one="old")
    script = f"""
import os
from tablegen.publish.folder import staged
with staged({str(folder)!r}, "site") as stage:
    (stage / "one").write_text("new")
    os._exit(9)
"""
    killed = subprocess.run([sys.executable, "-c", script], env=os.environ | {"TMPDIR": temporary})
    assert killed.returncode == 9 and contents(temporary)
    assert contents(folder.parent) == {"site": False, "site/one": b"old"}
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    build(folder, one="new")
    assert contents(folder) == {"one": b"new"} and not contents(temporary)


def test_a_second_build_waits_for_the_first(tmp_path):
    second = threading.Thread(target=build, args=[tmp_path], kwargs=NEW)
    with staged(tmp_path, "site") as stage:
        second.start()
        second.join(0.2)
        assert second.is_alive()
        (stage / "index.html").write_text("first")
        (stage / "only-first").write_text("first")
    second.join()
    assert contents(tmp_path) == {"come": False} | {x: text.encode() for x, text in NEW.items()}


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("tables", "README.md"),
        ("tables", "t.csv"),
        ("optimal", "README.md"),
        ("pdf", "booklet.pdf"),
    ],
)
def test_every_build_keeps_off_other_files(run, tmp_path, target, name):
    (tmp_path / name).write_text("mine")
    ran = run("build", target, "--out", tmp_path)
    assert ran.code == 2 and f"{name}, which `tablegen build {target}` did not write" in ran.err
    assert [x.name for x in tmp_path.iterdir()] == [name] and contents(tmp_path)[name] == b"mine"


def test_a_folder_of_the_first_release_rebuilds(run, tmp_path):
    """It has no list of its files, and it holds other builds and other people's files."""
    folder, fresh = tmp_path / "old", tmp_path / "fresh"
    shutil.copytree(OUTPUT, folder, ignore=shutil.ignore_patterns(".*", "site", "*.pdf"))
    for name in ("max-s.md", "taillard-one-sided-0.2.csv", "booklet.pdf"):
        (folder / name).write_text("mine")
    others = {
        name: content
        for name, content in contents(folder).items()
        if "/" in name or content in (False, b"mine")
    }
    assert run("build", "optimal", "--out", folder).code == 2
    for each in (folder, fresh):
        assert run("build", "tables", *SMALL, "--out", each).code == 0
    assert contents(folder) == contents(fresh) | others


def test_the_levels_that_the_first_release_left_behind(run, tmp_path):
    """Its rebuild at 5% kept the 1% tables, and no longer described them."""
    folder, fresh = tmp_path / "old", tmp_path / "fresh"
    assert run("build", "tables", *SMALL, "--out", fresh).code == 0
    shutil.copytree(fresh, folder, ignore=shutil.ignore_patterns(".*", "*-lead-*"))
    for path in list(folder.glob("*-sided-0.05.*")):
        shutil.copy(path, folder / path.name.replace("0.05", "0.01"))
    (folder / "calibrated-one-sided-0.2.csv").write_text("mine")
    assert "did not write" in run("build", "tables", *SMALL[:-1], 0.2, "--out", folder).err
    assert run("build", "tables", *SMALL, "--out", folder).code == 0
    assert contents(folder) == contents(fresh) | {"calibrated-one-sided-0.2.csv": b"mine"}


def test_what_a_killed_site_build_of_the_first_release_left(tmp_path):
    (tmp_path / ".x3_k9qwe.part" / "data").mkdir(parents=True)
    (tmp_path / ".download.part").mkdir()
    build(tmp_path, one="new")
    assert contents(tmp_path) == {"one": b"new", ".download.part": False}


def test_a_readme_that_took_the_place_of_the_index_is_kept(run, tmp_path):
    assert run("build", "tables", *SMALL, "--out", tmp_path).code == 0
    (tmp_path / "README.md").write_text("mine")
    assert "did not write" in run("build", "tables", *SMALL, "--out", tmp_path).err
    assert contents(tmp_path)["README.md"] == b"mine"


def test_a_booklet_of_the_first_release_rebuilds(run, tmp_path, monkeypatch):
    title = b"".join(b"\\000" + x for x in rb"S i g n i f i c a n c e \040 T a b l e s".split())
    (tmp_path / "booklet.pdf").write_bytes(rb"%PDF /Title(\376\377" + title + b")")
    monkeypatch.setattr("tablegen.publish.booklet.booklet", lambda *_: b"new")
    assert run("build", "pdf", "--out", tmp_path).code == 0
    assert contents(tmp_path) == {"booklet.pdf": b"new"}


def test_a_build_does_not_replace_its_input(tmp_path):
    build(tmp_path, page="old")
    with opened_input(tmp_path / "page"), pytest.raises(InputError, match="same file as the input"):
        build(tmp_path, other="new")
    assert contents(tmp_path) == {"page": b"old"}


@pytest.mark.parametrize("name", ["index.html", "site.css"])
def test_someone_elses_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}, which `tablegen build site` did not write"):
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
