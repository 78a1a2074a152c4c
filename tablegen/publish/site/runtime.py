"""Python for the browser: Pyodide and this package's dependencies, pinned, and the package."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from tablegen.basics.errors import InputError
from tablegen.basics.files import make_folder, write_file
from tablegen.publish.site.wheel import zipped


@dataclass(frozen=True)
class Pin:
    name: str
    version: str
    sha256: str


PYODIDE = Pin(
    "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
HIGHS = Pin("highs", "1.15.4", "a4a0b519778019c0ac31a66358348e4361afc5576576cad782e606633281def1")
WHEELS = (
    Pin("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
    Pin("mpmath", "1.4.1", "dc4f0ea2304480d4a9a48a94c1020571558ade522b44a6912efac63a586e140f"),
    Pin("click", "8.5.1", "8bb5376d2006950386f8c6427613334a2acadc5f559cb80e638d00b4df957e37"),
    Pin("jinja2", "3.1.6", "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67"),
    Pin("markupsafe", "3.0.4", "a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300"),
)
# markupsafe has no wheel for the browser, but each of its wheels also holds it in plain Python.
_PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64")
_PYTHON = "3.14"
# What is taken from each package of npm, and the folder that it goes to.
_FROM_NPM = {
    PYODIDE: (
        "python",
        "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json",
    ),
    HIGHS: ("solver", "build/highs.mjs build/highs.wasm LICENSE"),
}
_UNUSED = (".pyi", ".h", ".a", ".c", "linux-gnu.so")
_MOST_SECONDS = 300

_NOTICE = f"""\
Pyodide {PYODIDE.version} is under the Mozilla Public License 2.0; its source is at
https://github.com/pyodide/pyodide. It holds CPython, under the Python Software Foundation License.
python/packages.zip holds {", ".join(f"{pin.name} {pin.version}" for pin in WHEELS)},
each with its licence. solver/ holds HiGHS, from highs-js {HIGHS.version}, under the MIT License.
"""


def write_runtime(site: Path) -> dict[str, object] | None:
    """Add the runtime to a site, and give its folder and size. None if it cannot be fetched."""
    try:
        fetched = {pin: _fetched(pin) for pin in (*_FROM_NPM, *WHEELS)}
    except InputError as error:
        logging.getLogger("tablegen").warning(
            f"{error} The site will give its stored answers only, and say so."
        )
        return None
    # Named by its content, so that no cache mixes two runtimes.
    name = f"runtime/{hashlib.sha256(repr(list(fetched)).encode()).hexdigest()[:10]}"
    for pin, (subfolder, members) in _FROM_NPM.items():
        with tarfile.open(fetched[pin]) as package:
            for member in members.split():
                # Some servers do not know .mjs for a script, and a browser then refuses it.
                file = Path(member).name.replace(".mjs", ".js")
                content = package.extractfile(f"package/{member}") or ()
                write_file(make_folder(site / name / subfolder) / file, content)
    python = site / name / "python"
    write_file(python / "packages.zip", [zipped(_needed([fetched[pin] for pin in WHEELS]))])
    write_file(site / name / "NOTICE.txt", _NOTICE)
    return {"folder": name, "bytes": sum(path.stat().st_size for path in python.iterdir())}


def _needed(wheels: list[Path]) -> Iterator[tuple[str, bytes]]:
    for path in wheels:
        with ZipFile(path) as wheel:
            for name in wheel.namelist():
                if "/tests/" not in name and not name.endswith(("/", *_UNUSED)):
                    yield name, wheel.read(name)


def _fetched(pin: Pin) -> Path:
    """The package's file: from the cache, or else by way of npm or pip as the user set them up."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "tablegen").expanduser()
    path = cache / f"{pin.name}-{pin.version}-{pin.sha256[:10]}"
    if _matches(path, pin):
        return path
    logging.getLogger("tablegen").info(f"Fetching {pin.name} {pin.version} for the site.")
    with TemporaryDirectory(prefix="tablegen-") as folder:
        _download(pin, folder)
        for found in Path(folder).iterdir():
            if _matches(found, pin):
                make_folder(cache)
                write_file(path, [found.read_bytes()])
                return path
    raise InputError(f"{pin.name} {pin.version} came with another checksum than the pinned one.")


def _matches(path: Path, pin: Pin) -> bool:
    return os.path.isfile(path) and hashlib.sha256(path.read_bytes()).hexdigest() == pin.sha256


def _download(pin: Pin, folder: str) -> None:
    if pin in WHEELS:
        command = [
            *(sys.executable, "-m", "pip", "download", f"{pin.name}=={pin.version}", "--no-deps"),
            *("--only-binary=:all:", f"--python-version={_PYTHON}", "--retries=1"),
            *(f"--platform={platform}" for platform in _PLATFORMS),
            "--disable-pip-version-check",
        ]
    elif npm := shutil.which("npm"):
        command = [npm, "pack", f"{pin.name}@{pin.version}", "--fetch-retries=0"]
    else:
        raise InputError("Pyodide comes by way of npm, which is not on the PATH. Install Node.js.")
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"Fetching {pin.name} took over {_MOST_SECONDS} s.") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        raise InputError(f"Cannot fetch {pin.name} {pin.version} ({cause}).")
