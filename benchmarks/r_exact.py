"""R's package Exact as a peer. Install it with: conda install -c conda-forge r-base r-exact"""

import os
import subprocess
import sys
from functools import cache

_RSCRIPT = os.environ.get("RSCRIPT", "Rscript")


def r_seconds(code: str) -> float | None:
    """The time of some R code alone; the better of two runs if it is quick. None without R."""
    if not _has_exact():
        return None
    script = (
        f"suppressMessages(library(Exact)); work <- function() {{ {code} }};"
        "once <- function() system.time(work())[['elapsed']]; took <- once();"
        "cat('\\n', if (took < 3) min(took, once()) else took)"
    )
    return float(subprocess.check_output([_RSCRIPT, "-e", script]).split()[-1])


@cache
def _has_exact() -> bool:
    try:
        subprocess.run([_RSCRIPT, "-e", "library(Exact)"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        print("R's Exact is not installed, so its rows are left out.", file=sys.stderr)
        return False
    return True
