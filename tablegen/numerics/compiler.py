"""numba, through its public interface. Importing this module is what starts it."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numba
from numba.core import event
from numba.extending import overload

from tablegen.numerics.jit import OPTIONS, callees, quick

_registering = threading.Lock()
# Inlined, since an array may not pass between code that counts references and code that does not.
overload(quick, inline="always")(lambda array: lambda array: array)


@cache
def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that compiles when called, releases the GIL, and is cached where possible."""
    with _registering:
        while callees:
            _register(*callees.pop())
    compiled = numba.njit(function, nogil=True, **OPTIONS)
    if disk := _disk_cache(function):
        compiled._cache = disk
    return compiled


@cache
def is_cached(function: Callable[..., Any]) -> bool:
    """Whether an earlier run has left this kernel compiled."""
    disk = _disk_cache(function)
    return bool(disk and disk.is_filled())


def _register(
    name: Callable[..., Any], function: Callable[..., Any], options: dict[str, bool]
) -> None:
    overload(name, jit_options=OPTIONS | options, strict=False)(lambda *_, **__: function)


@cache
def _disk_cache(function: Callable[..., Any]) -> Any:
    """None if no folder is writable, or if numba's private classes have changed."""
    with suppress(Exception):
        from tablegen.numerics.kernel_cache import KernelCache

        return KernelCache(function)
    return None


class _Announcer(event.Listener):
    """Explains the wait, once."""

    announced = False

    def on_start(self, compilation: Any) -> None:
        ours = compilation.data["dispatcher"].__module__.startswith("tablegen.")
        if ours and not self.announced:
            self.announced = True
            logging.getLogger("tablegen").info(
                "Compiling for this machine. This takes some seconds; later runs reuse the result."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
