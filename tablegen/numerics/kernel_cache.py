"""Compiled kernels on disk. This is the only code that uses numba's private classes."""

import hashlib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

_ROOT = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from tablegen\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


class KernelCache(NullCache):
    """numba's disk cache, without three of its faults.

    numba's own goes stale when a callee in another file changes, raises on a damaged file, and
    lets racing processes mix up their entries. Here any failure only costs a compilation.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        disk = FunctionCache(function)
        sources = _source_digest(Path(inspect.getfile(function)))
        # The system, the CPU type and its features: machines may share a home folder.
        machine = cpu_target.target_context.codegen().magic_tuple()
        self._folder = Path(disk.cache_path)
        self._name = f"{disk._impl.filename_base}.{_digest(sources, machine, numba.__version__)}"

    def is_filled(self) -> bool:
        return any(self._folder.glob(f"{self._name}.*.nbi"))

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Compiled code needs only the runtime. numba's own loader also imports the whole
            # compiler and scipy.linalg, which takes longer than most commands do.
            rtsys.initialize(context)
            return self._disk(signature)._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(Exception):
                self._disk(signature).flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            self._disk(signature).save_overload(signature, compiled)

    def _disk(self, signature: Any) -> FunctionCache:
        # One index for each entry, so that racing processes write the same thing.
        disk, name = FunctionCache(self._function), f"{self._name}.{_digest(*signature)}"
        disk._cache_file = IndexDataCacheFile(disk.cache_path, name, source_stamp=name)
        return disk


def _digest(*parts: object) -> str:
    return hashlib.sha256(str(parts).encode()).hexdigest()[:12]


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
