"""The runtime and the package as the site carries them, and the answers without a browser."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tablegen.cli.in_browser import reply
from tablegen.publish.site import chooser, runtime
from tablegen.publish.site.wheel import WHEEL, wheel
from tests.publish.browsers import done

SMALL = {"na": "4", "nb": "5", "n": "8", "rates": "0.1,0.9"}


def answer(line, part="answer"):
    return json.loads(reply(json.dumps({"words": line.split(), "part": part})))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_file_is_fetched_once_and_only_with_its_checksum(empty_cache, monkeypatch):
    served = [b"right", b"right", b"wrong"]
    monkeypatch.setattr(runtime, "_download", lambda _, x: Path(x, "f").write_bytes(served.pop()))
    pin = runtime.Pin("name", "1", hashlib.sha256(b"right").hexdigest())
    with pytest.raises(ValueError, match="another checksum"):
        runtime._fetched(pin)
    runtime._fetched(pin).write_bytes(b"damaged")
    assert [runtime._fetched(pin).read_bytes() for _ in range(2)] == [b"right"] * 2


def test_without_npm_the_build_says_so(empty_cache, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")
    assert runtime.write_runtime(tmp_path) is None and not list(tmp_path.iterdir())
    assert "npm" in caplog.text and "stored answers only" in caplog.text


def test_without_the_runtime_the_page_says_so(page, server):
    page.goto(f"{server.url}/index.html")
    page.evaluate("settings.runtime = null")
    page.fill("#n_a", "500")
    shown = done(page)
    assert "built without its Python runtime" in shown["caveat"] and WHEEL in shown["install"]


def test_the_package_that_the_site_offers_installs(tmp_path):
    (tmp_path / WHEEL).write_bytes(wheel())
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", ".", WHEEL]
    subprocess.run(install, cwd=tmp_path, check=True, capture_output=True)
    line = [tmp_path / "bin/tablegen", "table", "taillard", "--na", "3", "--nb", "3"]
    done = subprocess.run(line, env={"PYTHONPATH": tmp_path}, cwd="/", capture_output=True)
    assert done.returncode == 0 and b"max S" in done.stdout


@pytest.mark.parametrize("kind", ["calibrated", "chi2", *chooser.kinds()["Other tables"]])
def test_the_chooser_shows_the_options_and_defaults_of_the_command(run, kind):
    fields = chooser.options()[kind]
    usage = run("table", kind, "--help").out
    assert [name for name in fields if f"--{name} " not in usage] == []
    line = f"table {kind} " + " ".join(f"--{x} {SMALL[x]}" for x in fields if x in SMALL)
    shown = {
        x: text.replace("one-sided", "greater") for x, text in fields.items() if x not in SMALL
    }
    spelled = " ".join(f"--{x} {text}" for x, text in shown.items() if text not in ("", "both"))
    assert answer(line)["html"] == answer(f"{line} {spelled}")["html"]
    assert answer(line, "csv")["text"] == run(*line.split(), "--format", "csv").out


def test_a_table_past_the_limit_is_refused_before_it_is_made():
    assert "the page takes" in answer("table calibrated --na 1-900 --nb 1-900")["unavailable"]


@pytest.mark.parametrize("line", ["0.9 0.5 --na 10", "0.5 --na 30", "0.9 0.3 --stopping"])
def test_a_plan_keeps_every_word_of_the_command(run, line):
    shown = answer(f"plan {line}")
    cells = [cell for row in shown["rows"] for cell in row]
    words = " ".join([*cells, shown["verdict"], shown["caveat"]]).replace(":", "").split()
    assert words == run("plan", *line.split()).out.replace(":", "").split()
