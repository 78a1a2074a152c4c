"""R's packages as peers: conda install -c conda-forge r-base r-exact r-exact2x2"""

import os
import subprocess
import sys
from functools import cache

_RSCRIPT = os.environ.get("RSCRIPT", "Rscript")


def r_seconds(code: str, package: str = "Exact") -> float | None:
    """The time of some R code alone; the better of two runs if it is quick. None without R."""
    if not _has(package):
        return None
    script = (
        f"suppressMessages(library({package})); work <- function() {{ {code} }};"
        "once <- function() system.time(work())[['elapsed']]; took <- once();"
        "cat('\\n', if (took < 3) min(took, once()) else took)"
    )
    return float(subprocess.check_output([_RSCRIPT, "-e", script]).split()[-1])


@cache
def _has(package: str) -> bool:
    try:
        subprocess.run([_RSCRIPT, "-e", f"library({package})"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        print(f"R's {package} is not installed, so its rows are left out.", file=sys.stderr)
        return False
    return True
