"""`tablegen.cite`: where each method was published."""

import re
from pathlib import Path

import tablegen
from tablegen.basics.errors import choose
from tablegen.basics.inputs import listed

_MAX_S = "taillard2008 taillard2004"
# The keys are those of references.bib. A method that has none is this software's own.
SOURCES = {
    "calibrated": f"{_MAX_S} barnard1947 boschloo1970",
    "taillard": _MAX_S,
    "boschloo": "boschloo1970",
    "barnard": "barnard1947 suissa1985",
    "csm": "barnard1947",
    "optimal": "baas2025",
    "fisher": "fisher1935logic",
    "fisher-midp": "fisher1935logic lancaster1961",
    "z": "pearson1900",
    "chi2": "pearson1900",
    "point": "fisher1935logic",
    "exact": f"{_MAX_S} chan1999",
    "chan-zhang": "chan1999",
    "newcombe": "newcombe1998",
    "odds-ratio": "cornfield1956",
    "margin": "chan2003",
    "stopping": "",
    "mcnemar": "mcnemar1947",
    "mcnemar-midp": "mcnemar1947 fagerland2013",
    "mcnemar-unconditional": "suissa1991",
    "melded": "fay2021",
    "stratified": "birch1964",
    "sign-flip": "fisher1935design pitman1937",
    "holm": "holm1979",
    "bh": "benjamini1995",
    "binomial": "clopper1934",
    "clopper-pearson": "clopper1934",
    "blaker": "blaker2000",
    "feldman-cousins": "feldman1998",
    "mid-p": "lancaster1961",
    "wilson": "wilson1927",
    "agresti-coull": "agresti1998",
    "wald": "brown2001",
    "shortest": "paterno2004",
    "central": "brown2001",
    "welch": "welch1947",
    "student": "student1908",
    "paired": "student1908",
    "one-sample": "student1908",
    "best": "kruschke2013",
}


def cite(*methods: str) -> str:
    """BibTeX for this software, and for the methods that you used.

    Parameters
    ----------
    *methods : str
        Rules, intervals and corrections, by the names that their options take, such as
        "calibrated", "clopper-pearson" or "holm". The default is all of them.

    Returns
    -------
    str
        Each entry once, under a comment that names the methods that it is for.

    Raises
    ------
    InputError
        For an unknown method. The message lists the known ones.

    Examples
    --------
    >>> import tablegen
    >>> [line for line in tablegen.cite("mcnemar", "holm").splitlines() if line.startswith("@")]
    ['@misc{tablegen,', '@article{mcnemar1947,', '@article{holm1979,']
    """
    named = [choose(name, SOURCES, "method") for each in methods for name in listed(each)]
    uses: dict[str, list[str]] = {"tablegen": ["this software"]}
    for name in dict.fromkeys(named or SOURCES):
        for key in SOURCES[name].split() or ["tablegen"]:
            uses.setdefault(key, []).append(name)
    entries = _entries()
    return "\n".join(f"% For {', '.join(names)}\n{entries[key]}\n" for key, names in uses.items())


def _entries() -> dict[str, str]:
    software = (
        "@misc{tablegen,\n  key = {tablegen},\n"
        "  title = {{tablegen}: exact significance tables for success rates},\n"
        "  howpublished = {Python package significance-tablegen},\n"
        f"  note = {{Version {tablegen.__version__}}},\n}}"
    )
    published = Path(__file__).with_name("references.bib").read_text(encoding="utf-8")
    entries = [software, *published.strip().split("\n\n")]
    return {re.split("[{,]", entry)[1]: entry for entry in entries}
