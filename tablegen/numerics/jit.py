"""The one JIT policy.

`kernel` marks a function that Python calls. `inner` marks one that kernels call: it compiles
sooner and counts no references, but cannot allocate or return an array, and it runs as plain
Python when Python calls it.
"""

import hashlib
import inspect
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from tablegen\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache on disk where that is possible."""
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """Make a function callable from kernels."""
    return cast(Function, register_jitable(_nrt=False, **_OPTIONS)(function))


class _KernelCache(NullCache):
    """numba's disk cache, without three of its faults.

    numba's own goes stale when a callee in another file changes, raises at import when no folder
    is writable, and raises on a damaged file. Here each of those only costs a compilation.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _disk(self, signature: Any) -> FunctionCache:
        # One index for each signature and source, so that racing processes write the same thing.
        disk = FunctionCache(self._function)
        sources = _source_digest(Path(inspect.getfile(self._function)))
        digest = hashlib.sha256(f"{sources}{tuple(signature)}".encode()).hexdigest()[:16]
        name = f"{disk._impl.filename_base}.{digest}"
        disk._cache_file = IndexDataCacheFile(disk.cache_path, name, source_stamp=digest)
        return disk

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Compiled code needs only the runtime. numba's own loader also imports the whole
            # compiler and scipy.linalg, which takes longer than most commands do.
            rtsys.initialize(context)
            if (loaded := self._disk(signature)._load_overload(signature, context)) is not None:
                return loaded
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError, RuntimeError):
                self._disk(signature).flush()
        _announce_compilation()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, RuntimeError):
            self._disk(signature).save_overload(signature, compiled)


@cache
def _source_digest(module: Path) -> str:
    """A hash of all that a kernel in `module` may call: that file, and whatever it imports."""
    sources: dict[Path, bytes] = {}
    waiting = [module]
    while waiting:
        if (path := waiting.pop()) not in sources and path.is_file():
            sources[path] = path.read_bytes()
            for dotted, names in _IMPORT.findall(sources[path].decode()):
                home = _ROOT.joinpath(*dotted.split("."))
                waiting.append(home.with_suffix(".py"))
                if home.is_dir():
                    waiting += [home / f"{name}.py" for name in re.findall(r"\w+", names)]
    return hashlib.sha256(b"".join(sources.values())).hexdigest()


@cache
def _announce_compilation() -> None:
    logging.getLogger("tablegen").info(
        "Compiling for this machine. This takes some seconds; later runs reuse the result."
    )
