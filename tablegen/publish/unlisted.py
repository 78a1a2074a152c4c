"""Which files are a build's own, in a folder that has no list of them, as 0.1.0 left it."""

import json
import re
from collections.abc import Collection
from pathlib import Path

_FIRST_TABLE = {"tables": "calibrated-", "optimal": "optimal-"}
_TABLE = re.compile(
    r"max-s\.csv|((calibrated|taillard|optimal)-(one|two)-sided-[\d.e-]+|mcnemar|t"
    r"|efficiency-(clopper-pearson-0\.95|shortest-1sigma))\.(md|tex|csv)"
)
# As hyperref writes it: UTF-16, in octal escapes.
_BOOKLET_TITLE = "".join(rf"\000{x}" for x in "Significance Tables").replace(" ", r"\040")


def unlisted_files(folder: Path, build: str, planned: Collection[str]) -> set[str]:
    """The names of the files that `build` wrote there."""
    if build == "pdf":
        return _holding(folder / "booklet.pdf", rf"/Title(\376\377{_BOOKLET_TITLE})")
    try:
        package = json.loads((folder / "datapackage.json").read_bytes())
        stems = [each["name"] for each in package["resources"]]
        if package["name"] != "significance-tables" or not stems[0].startswith(_FIRST_TABLE[build]):
            return set()
    except (OSError, ValueError, LookupError, TypeError):
        return set()
    # A rebuild at other sizes or levels left tables that the description no longer names.
    tables = {
        path.name
        for path in folder.iterdir()
        if _TABLE.fullmatch(path.name) and (path.stem in stems or path.name in planned)
    }
    index = _holding(folder / "README.md", f"\n\nWritten by `make {build}`")
    return {"datapackage.json", *index, *tables}


def _holding(path: Path, signature: str) -> set[str]:
    return {path.name} if path.is_file() and signature.encode() in path.read_bytes() else set()
