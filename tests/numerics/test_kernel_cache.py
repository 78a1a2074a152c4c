"""Whatever befalls the cache of compiled kernels costs a compilation, and nothing more."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tablegen

# One small kernel, which calls into another file. P(X ≥ 9) of 10 fair runs is 11/1024.
WORK = """
import logging, numpy as np
from tablegen.numerics.staircase_chance import fill_upper_tails
logging.basicConfig(level="INFO", format="%(message)s")
fill_upper_tails(np.array([9]), np.array([10]), 0.5, result := np.empty((2, 1)))
print(f"{np.exp(result[0, 0]) * 1024:.9g}")
"""
COMPILED, LOADED = ("11\n", True), ("11\n", False)


@pytest.fixture
def package(tmp_path):
    """A copy of the package with nothing compiled."""
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(tablegen.__file__).parent, tmp_path / "tablegen", ignore=ignore)


@pytest.fixture
def work(package):
    def work(before="", **environment):
        environment = {"TABLEGEN_COMPILE": "always", "NUMBA_CACHE_DIR": ""} | environment
        done = subprocess.run(
            [sys.executable, "-c", before + WORK],
            cwd=package.parent,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout, done.stderr.startswith("Compiling")

    return work


def test_nowhere_to_cache(package, work):
    # A file where the cache folder would go stops even root.
    (package / "numerics" / "__pycache__").touch()
    homeless = {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull}
    assert [work(**homeless), work(**homeless)] == [COMPILED, COMPILED]


def test_a_damaged_or_stale_cache(package, work):
    assert [work(), work()] == [COMPILED, LOADED]
    for ending in ("nbc", "nbi"):
        (cached,) = package.rglob(f"*.{ending}")
        cached.write_bytes(cached.read_bytes()[:100])
        assert [work(), work()] == [COMPILED, LOADED]

    callee = package / "numerics" / "binomial.py"
    callee.write_text(callee.read_text("utf-8").replace("log_term + log(total)", "0.0"), "utf-8")
    assert work() == ("1024\n", True)


def test_each_cpu_type_has_its_own_index(package, work):
    other = {"NUMBA_CPU_NAME": "generic"}
    assert [work(), work(**other), work(), work(**other)] == [COMPILED, COMPILED, LOADED, LOADED]
    assert len(list(package.rglob("*.nbi"))) == 2


@pytest.mark.parametrize(
    "change",
    [
        "del caching.IndexDataCacheFile",
        "caching.FunctionCache.__init__ = lambda self, function, new_argument: None",
        "del caching.Cache._load_overload, caching.Cache._index_key",
    ],
)
def test_a_numba_whose_private_classes_have_changed(work, change):
    before = f"from numba.core import caching\n{change}\n"
    assert [work(before), work(before)] == [COMPILED, COMPILED]
