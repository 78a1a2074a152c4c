import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_makes_the_published_table(source, tmp_path, program):
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        program("git")
        if not (ROOT / ".git").exists():
            pytest.skip("this copy is not a git checkout")
        package = f"git+{ROOT.as_uri()}"
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *ALONE, "--target", site, package], check=True)

    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = subprocess.check_output(
        [sys.executable, "-c", "import tablegen; print(tablegen)"], **elsewhere
    )
    assert str(site) in where.decode()
    table = [site / "bin" / "tablegen", "table", "taillard", "--format", "tex", "--standalone"]
    assert b"9.3\\%" in subprocess.check_output(table, **elsewhere)
