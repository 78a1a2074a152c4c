"""The one JIT policy: a kernel runs as plain Python until that has cost what compiling would.

`kernel` marks a function that Python calls. `inner` marks one that kernels call: it compiles
sooner and counts no references, but cannot allocate or return an array, and it runs as plain
Python when Python calls it.

Nobody has to guess what a call will cost. Its lines are counted as they run, against an allowance
for the whole process. The call that overdraws it is undone and run again compiled, as are all later
calls of that kernel. Without numba, everything is plain Python.
"""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib.util import find_spec
from types import FrameType
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# "always" or "never" overrides the choice, for tests and for timing.
mode = os.environ.get("TABLEGEN_COMPILE", "auto") if find_spec("numba") else "never"

# Some four million lines run in a second. Starting numba takes a third of a second, and
# compiling a kernel that is not in the cache takes from one to seven.
LINES_BEFORE_LOADING = 600_000  # for all kernels together
LINES_BEFORE_COMPILING = 6_000_000  # for each
# Arrays with more entries than this are a large job.
MOST_ENTRIES = 100_000

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
# What kernels may call: the name that they use, the code behind it, and numba's options for it.
callees: list[tuple[Callable[..., Any], Callable[..., Any], dict[str, bool]]] = []

_kernel_files: set[str] = set()
_lines_run: Counter[Callable[..., Any]] = Counter()
_lines_left = 0
_bounded = False


def inner(function: Function) -> Function:
    """Make a function callable from kernels."""
    _declare(function, function, _nrt=False, forceinline=False)
    return function


def inlined(function: Function) -> Function:
    """`inner`, for a function so busy that the cost of calling it shows."""
    _declare(function, function, _nrt=False, forceinline=True)
    return function


def kernel(function: Function) -> Function:
    """Run a function plain or compiled. It may change its arrays, and must change nothing else."""
    compiled = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if mode == "never" or (_bounded and compiled is None and not _is_cached(function)):
            return _run_plain(function, arguments)
        if sys.gettrace() is _enter:  # Called by a kernel that is running plain.
            return function(*arguments)
        while compiled is None:
            if lines := _allowance(function, arguments):
                try:
                    return _run_counted(function, arguments, lines)
                except _Overdrawn:
                    continue
                except (ArithmeticError, ValueError):
                    pass  # Compiled code has wider integers, and infinities where Python raises.
            from tablegen.numerics.compiler import compile_kernel

            compiled = compile_kernel(function)
        return compiled(*arguments)

    _declare(call, function, _nrt=True)
    return cast(Function, call)


def quick(array: Any) -> Any:
    """The array itself or, in plain Python, a view whose items are Python's quicker numbers."""
    return array.data if isinstance(array, np.ndarray) and array.dtype != object else array


@contextmanager
def without_compiling() -> Iterator[None]:
    """For a fixed job that is known to take less time plain than its kernels take to compile."""
    global _bounded
    before, _bounded = _bounded, mode == "auto"
    try:
        yield
    finally:
        _bounded = before


def _allowance(function: Callable[..., Any], arguments: tuple[Any, ...]) -> int:
    """How many lines this call may run plain."""
    # Only large jobs are given threads; and a debugger needs the trace hook for itself.
    if mode == "always" or threading.current_thread() is not threading.main_thread():
        return 0
    if sys.gettrace() or sum(array.size for array in _arrays(arguments)) > MOST_ENTRIES:
        return 0
    lines = LINES_BEFORE_LOADING - _lines_run.total()
    if lines > 0 and "tablegen.numerics.compiler" not in sys.modules:
        return lines
    return 0 if _is_cached(function) else max(LINES_BEFORE_COMPILING - _lines_run[function], 0)


def _is_cached(function: Callable[..., Any]) -> bool:
    from tablegen.numerics.compiler import is_cached

    return is_cached(function)


class _Overdrawn(Exception):
    """A call has used up its allowance."""


def _run_counted(function: Callable[..., Any], arguments: tuple[Any, ...], lines: int) -> Any:
    """Run plain for at most so many lines. If that fails, leave the arrays as they were."""
    global _lines_left
    saved = [(array, array.copy()) for array in _arrays(arguments) if array.flags.writeable]
    _lines_left = lines - 50 - sum(array.size for array, _ in saved) // 100  # less our own cost
    sys.settrace(_enter)
    try:
        return _run_plain(function, arguments)
    except Exception:
        for array, before in saved:
            array[...] = before
        raise
    finally:
        sys.settrace(None)
        _lines_run[function] += lines - _lines_left


def _enter(frame: FrameType, event: str, _: Any) -> Any:
    return _count if frame.f_code.co_filename in _kernel_files else None


def _count(frame: FrameType, event: str, _: Any) -> Any:
    global _lines_left
    _lines_left -= 1
    if _lines_left < 0:
        raise _Overdrawn
    return _count


def _run_plain(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    # numpy's integers are narrower than compiled ones, so an overflow must not pass.
    with np.errstate(all="ignore", over="raise"):
        return _as_python(function(*arguments))


def _as_python(result: Any) -> Any:
    """A result in the types that compiled code returns."""
    if type(result) is tuple:
        return tuple(map(_as_python, result))
    return result.item() if isinstance(result, np.generic) else result


def _arrays(arguments: tuple[Any, ...]) -> Iterator[np.ndarray]:
    for argument in arguments:
        if isinstance(argument, tuple):
            yield from _arrays(argument)
        elif isinstance(argument, np.ndarray):
            yield argument


def _declare(name: Callable[..., Any], function: Callable[..., Any], **options: bool) -> None:
    callees.append((name, function, options))
    _kernel_files.add(function.__code__.co_filename)
