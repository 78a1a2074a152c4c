"""Which files are a build's own, by their content: 0.1.0 kept no list of them."""

import json
import re
from pathlib import Path

_FIRST_TABLE = {"tables": "calibrated-", "optimal": "optimal-"}
_TABLE = re.compile(
    r"max-s\.csv|((calibrated(-lead)?|taillard|optimal)-(one|two)-sided-[\d.e-]+|mcnemar|t"
    r"|efficiency-(clopper-pearson-0\.95|shortest-1sigma))\.(md|tex|csv)"
)
_OF_A_LEVEL = [f"{x}-{side}-sided" for x in ("calibrated", "taillard") for side in ("one", "two")]
# As hyperref writes it: UTF-16, in octal escapes.
_BOOKLET_TITLE = "".join(rf"\000{x}" for x in "Significance Tables").replace(" ", r"\040")


def unlisted_files(folder: Path, build: str) -> set[str]:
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
    if build == "tables":
        stems += _whole_levels(folder)
        stems += ["max-s"] * len(_holding(folder / "max-s.csv", "n_a,n_b,a,b,max_s,at_p\n"))
    tables = {x.name for x in folder.iterdir() if _TABLE.fullmatch(x.name) and x.stem in stems}
    return {"datapackage.json", *own_index(folder, build), *tables}


def own_index(folder: Path, build: str) -> set[str]:
    """The README, unless someone has put one of their own in its place."""
    return _holding(folder / "README.md", f"Written by `make {build}`")


def _whole_levels(folder: Path) -> list[str]:
    """The stems at each level that has all four tables, as only a build writes them."""
    stems = []
    for path in folder.glob(f"{_OF_A_LEVEL[0]}-*.csv"):
        four = [path.stem.replace(_OF_A_LEVEL[0], each) for each in _OF_A_LEVEL]
        stems += four * all((folder / f"{stem}.csv").is_file() for stem in four)
    return stems


def _holding(path: Path, signature: str) -> set[str]:
    return {path.name} if path.is_file() and signature.encode() in path.read_bytes() else set()
