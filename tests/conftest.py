import os
import shutil
import signal
import subprocess
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from tablegen.cli.main import main
from tablegen.numerics import jit

ROOT = Path(__file__).parent.parent

# One way throughout, so that no result depends on the tests before it. Commands that the tests
# start choose for themselves, and tests/numerics holds the two ways to each other.
jit.mode = os.environ.get("TABLEGEN_COMPILE", "always")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """Run a `tablegen` command in this process."""

    def run(*arguments):
        handler = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as stop:
            copy_context().run(main, [str(argument) for argument in arguments])
        signal.signal(signal.SIGTERM, handler)
        return Ran(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def public():
    """The path of a file of other people's data, which is read in place and never committed."""

    def public(name):
        path = ROOT.parent / "shared" / "public" / name
        if not path.exists():
            pytest.skip(f"{name} is other people's data and is not part of the project")
        return path

    return public


@pytest.fixture(scope="session")
def program():
    """The path of an installed program. Without it the test skips, except in CI."""

    def program(name):
        if path := shutil.which(name):
            return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return program


@pytest.fixture
def pdflatex(program, tmp_path):
    """Compile a document, or a fragment within an `article`. Any overfull box fails the test."""

    def pdflatex(source, options=""):
        if r"\documentclass" not in source:
            (tmp_path / "fragment.tex").write_text(source, encoding="utf-8")
            source = (
                rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}"
                r"\begin{document}Before.\par\input{fragment}After.\end{document}"
            )
        (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
        command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        log = (tmp_path / "paper.log").read_text(encoding="latin-1")
        assert done.returncode == 0, log[-2000:]
        for fault in ("Overfull", "Float too large", "Missing character"):
            assert fault not in log, log[log.index(fault) :][:500]
        return tmp_path / "paper.pdf"

    return pdflatex
