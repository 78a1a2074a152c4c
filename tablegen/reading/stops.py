"""A stop at data with two readings, and the whole commands that settle it.

A check only proposes changes to the options. Each is tried on the data, through any further stops,
and is offered only if it leads to a result.
"""

import inspect
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from itertools import islice
from typing import Any, ParamSpec, TypeVar

from tablegen.basics.errors import InputError, option

_MOST_OFFERS, _MOST_TRIALS, _MOST_STEPS = 4, 24, 4

Changes = dict[str, Any]  # by keyword, or "source"; None drops an option
Found = TypeVar("Found")
Arguments = ParamSpec("Arguments")

_is_trial = ContextVar("is_trial", default=False)
logging.getLogger("tablegen").addFilter(lambda record: not _is_trial.get())


class Offer:
    """One reading of the data: what it means, and the options that say so."""

    def __init__(self, meaning: str, **changes: Any) -> None:
        self.meaning = meaning
        self.changes = changes


class Stop(InputError):
    """`offers` come with the likeliest first. `otherwise` is the mend if none of them works."""

    def __init__(self, cause: str, offers: Iterable[Offer] = (), otherwise: str = "") -> None:
        super().__init__(f"{cause} {otherwise}".strip().replace(" \n", "\n"))
        self.cause = cause
        self.offers = list(offers)

    def spell_out(self, command: Callable[[Changes], str]) -> None:
        """Put the offers into the message, each as the `command` that has its changes."""
        if self.offers:
            lines = (f"{offer.meaning}:\n  {command(offer.changes)}" for offer in self.offers)
            self.args = ("\n".join([self.cause, *lines]),)


def with_tried_offers(read: Callable[[Changes], Found]) -> Found:
    """`read({})`. If that stops, only the offers with which `read` succeeds are left."""
    trials = iter(range(_MOST_TRIALS))

    def working(offers: list[Offer], before: Offer, steps: int) -> Iterator[Offer]:
        for offer in offers:
            changes = before.changes | offer.changes
            if changes == before.changes or not steps or next(trials, None) is None:
                continue
            meaning = offer.meaning
            if before.meaning:
                meaning = f"{before.meaning}; {meaning[0].lower()}{meaning[1:]}"
            try:
                read(changes)
            except InputError as fault:
                further = fault.offers if isinstance(fault, Stop) else []
                yield from islice(working(further, Offer(meaning, **changes), steps - 1), 2)
                if not before.meaning:
                    faults.append((changes, fault))
            else:
                yield Offer(meaning, **changes)

    faults: list[tuple[Changes, InputError]] = []
    try:
        return read({})
    except Stop as stop:
        with _trying():
            found = working(stop.offers, Offer(""), _MOST_STEPS)
            distinct = {repr(sorted(o.changes.items())): o for o in islice(found, _MOST_OFFERS)}
        stop.offers = list(distinct.values())
        faults = [f for f in faults if str(f[1]).partition(":")[0] != stop.cause.partition(":")[0]]
        if faults and not stop.offers:
            changes, fault = faults[0]
            given = " ".join(option(k, v) for k, v in changes.items() if v and k != "source")
            stop.args = (f"{stop.args[0]}\nWith {given or 'fewer files'}: {fault}",)
        raise


def offer_only_matched(column: str) -> None:
    """A user may test shared items as independent, but no offer leads there."""
    if _is_trial.get():
        raise Stop(
            f"The methods share each {column}.",
            [Offer(f"Matched by {column}", pair_by=[column])],
        )


@contextmanager
def _trying() -> Iterator[None]:
    token = _is_trial.set(True)
    try:
        yield
    finally:
        _is_trial.reset(token)


def changed(options: dict[str, Any], changes: Changes) -> dict[str, Any]:
    """A test that was chosen for independent runs gives way where the runs become matched."""
    if changes.get("pair_by") and not options.get("pair_by"):
        options = {k: v for k, v in options.items() if k not in ("rule", "test")}
    return {k: v for k, v in (options | changes).items() if v is not None and k != "source"}


def offers_calls(function: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """Have a stop inside a public function offer whole calls. Its first argument is the source."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Found:
        try:
            return function(*arguments, **keywords)
        except Stop as stop:
            first = next(iter(inspect.signature(function).parameters))
            options: dict[str, Any] = dict(keywords)
            source = arguments[0] if arguments else options.pop(first)

            def command(changes: Changes) -> str:
                given = (_keyword(k, v) for k, v in changed(options, changes).items())
                words = [_source(changes.get("source", source)), *given]
                return f"tablegen.{function.__name__}({', '.join(words)})"

            stop.spell_out(command)
            raise

    return call


def _keyword(name: str, value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    return option(name, value[0] if isinstance(value, list) and len(value) == 1 else value)


def _source(source: Any) -> str:
    if isinstance(source, list | tuple):
        return f"[{', '.join(map(_source, source))}]"
    return repr(os.fspath(source)) if isinstance(source, str | os.PathLike) else "frame"
