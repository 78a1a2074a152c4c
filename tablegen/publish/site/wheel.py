"""This package as a wheel, which the site's worker imports and its readers can install."""

import hashlib
from base64 import urlsafe_b64encode
from collections.abc import Iterable
from importlib import metadata
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import tablegen
from tablegen.basics.errors import InputError

_STEM = f"significance_tablegen-{tablegen.__version__}"
WHEEL = f"{_STEM}-py3-none-any.whl"
_FORMAT = b"Wheel-Version: 1.0\nGenerator: tablegen\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel() -> bytes:
    """Made from the files that are running, since an installed package has no source to build."""
    package, info = Path(tablegen.__file__).parent, f"{_STEM}.dist-info"
    files = {
        name: path.read_bytes()
        for path in sorted(package.rglob("*"))
        for name in [path.relative_to(package.parent).as_posix()]
        if path.is_file() and "/__pycache__" not in name and "/." not in name
    }
    try:
        installed = metadata.distribution("significance-tablegen")
    except metadata.PackageNotFoundError:
        raise InputError("The site needs tablegen installed. Run: pip install -e .") from None
    for name in ("METADATA", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = _FORMAT
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return zipped(files.items())


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """An archive with no dates, so that the same files give the same bytes."""
    with ZipFile(stream := BytesIO(), "w") as archive:
        for name, content in files:
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return stream.getvalue()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
