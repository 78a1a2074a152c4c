"""PDF, by way of pdflatex."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tablegen.basics.errors import InputError, option
from tablegen.tables.limits import check_tables
from tablegen.tables.model import Table
from tablegen.tables.printing import DEFAULT, Printing
from tablegen.tables.tex.own_pages import document
from tablegen.tables.tex.tex_text import LUALATEX, beyond_pdflatex

_INSTALL = (
    "Install TeX: on Debian or Ubuntu, `sudo apt install texlive-latex-base "
    "texlive-latex-recommended`; on macOS, MacTeX; on Windows, MiKTeX. "
    "Or write .tex, .html or .md, which need no TeX."
)
# No date, file identifier or version banner, so the same source gives the same bytes.
_REPRODUCIBLE = r"\pdfinfoomitdate=1 \pdftrailerid{}\pdfsuppressptexinfo=-1 "


def render(tables: Sequence[Table], printing: Printing = DEFAULT) -> bytes:
    """The tables on A4 pages. A PDF is always a whole document."""
    check_tables(tables)
    return compile_latex(document(tables, printing))


def find_pdflatex() -> str:
    """The program's path. Call it before any long work that ends in a PDF."""
    if program := shutil.which("pdflatex"):
        return program
    raise InputError(f"A PDF needs pdflatex, which is not on the PATH. {_INSTALL}")


def compile_latex(source: str, passes: int = 1) -> bytes:
    """Run pdflatex on a whole document. Page references need two passes."""
    if character := beyond_pdflatex(source):
        raise InputError(
            f"pdflatex cannot set {character}. Write a .tex file with {option('standalone', True)} "
            f"and compile it with {LUALATEX}."
        )
    command = [find_pdflatex(), "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    # Raw labels are LaTeX, so they are kept from files outside the folder and TeX's own.
    environment = os.environ | {"openin_any": "p", "openout_any": "p", "max_print_line": "1000"}
    with TemporaryDirectory(prefix="tablegen-") as folder:
        Path(folder, "table.tex").write_text(_REPRODUCIBLE + source, encoding="utf-8")
        for remaining in reversed(range(passes)):
            done = subprocess.run(
                [*command, *["-draftmode"] * bool(remaining), "table.tex"],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
            if done.returncode:
                raise InputError(_explain((done.stdout + done.stderr).decode(errors="replace")))
        return Path(folder, "table.pdf").read_bytes()


def _explain(log: str) -> str:
    if missing := re.search(r"File `(.+\.(?:sty|cls))' not found", log):
        return f"pdflatex cannot find {missing[1]}. {_INSTALL}"
    error = re.search(r"^! (.*\n.*)", log, re.MULTILINE)
    cause = " ".join((error[1] if error else log[-300:]).split())
    return (
        f"pdflatex stopped: {cause} If the labels are your own LaTeX, mend them; "
        f"a .tex file written with {option('standalone', True)} holds the source."
    )
