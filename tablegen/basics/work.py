"""Long jobs: threads, and a progress bar when a command runs at a terminal."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar, copy_context
from typing import Protocol, TypeVar

from tablegen.basics.inputs import whole_number

Job = TypeVar("Job", covariant=True)
Result = TypeVar("Result")

HAS_THREADS = sys.platform not in ("emscripten", "wasi")
MOST_THREADS = 1024
QUIET_SECONDS = 1.0

show_progress: ContextVar[bool] = ContextVar("show_progress", default=False)


class Jobs(Protocol[Job]):
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Job]: ...


def interruptible(work: Callable[[], Result], long: bool) -> Result:
    """Run compiled code. If it is `long`, use another thread, so that Ctrl-C is heard."""
    return next(_pooled(lambda _: work(), [None], 1)) if long and HAS_THREADS else work()


def thread_count(threads: int | str | None) -> int:
    """The number asked for, or one for each core that this process may use."""
    if threads is not None:
        return whole_number(threads, "threads", least=1, most=MOST_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(
    function: Callable[[Job], Result],
    jobs: Jobs[Job],
    threads: int,
    label: str,
    open_ended: bool = False,
) -> Iterator[Result]:
    """Yield `function(job)` in order. Jobs should be short, so that Ctrl-C is heard soon.

    `open_ended` says that the caller expects to stop early.
    """
    serial = threads == 1 or len(jobs) <= 1 or not HAS_THREADS
    results = map(function, jobs) if serial else _pooled(function, jobs, threads)
    return with_progress(results, None if open_ended else len(jobs), label)


def with_progress(items: Iterable[Result], total: int | None, label: str) -> Iterator[Result]:
    """Yield `items`, with a bar on standard error once they have taken a second."""
    stream = iter(items)
    start = time.monotonic()
    for done, item in enumerate(stream, 1):
        yield item
        if show_progress.get() and done != total and time.monotonic() - start > QUIET_SECONDS:
            from tqdm import tqdm

            shape = "{desc} {percentage:3.0f}% {bar} {remaining} left"
            shape = shape if total else "{desc}: {n} tried in {elapsed}"
            yield from tqdm(stream, label, total, leave=False, initial=done, bar_format=shape)


def _pooled(function: Callable[[Job], Result], jobs: Jobs[Job], threads: int) -> Iterator[Result]:
    from concurrent.futures import Future, ThreadPoolExecutor

    # A pool of its own survives a fork; a short queue keeps streamed results out of memory.
    pool = ThreadPoolExecutor(threads)
    queue: deque[Future[Result]] = deque()
    interrupted = False
    try:
        for job in jobs:
            queue.append(pool.submit(copy_context().run, function, job))
            if len(queue) > threads + min(threads + 2, 8):
                yield queue.popleft().result()
        while queue:
            yield queue.popleft().result()
    except KeyboardInterrupt:
        interrupted = True
        raise
    finally:
        # Only Ctrl-C may leave a job running behind the caller's back.
        pool.shutdown(wait=not interrupted, cancel_futures=True)
