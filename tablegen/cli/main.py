"""The `tablegen` command: dispatch, notes on standard error, and errors without tracebacks."""

import gc
import io
import logging
import os
import signal
import sys
from contextlib import suppress

import click

import tablegen
from tablegen.basics.errors import InputError, at_command_line
from tablegen.basics.work import show_progress
from tablegen.cli.lazy import LazyGroup

_COMMANDS = {
    "compare": "compare:compare",
    "table": "table:table",
    "values": "values:values",
    "report": "report:report",
    "plan": "plan:plan",
    "rate": "one_rate:rate",
    "means": "means:means",
    "plot": "plot:plot",
    "cite": "cite:cite",
    "build": "build:build",
}


@click.group(
    cls=LazyGroup, homes=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(tablegen.__version__)
def cli() -> None:
    """Exact significance tables for success rates.

    \b
    Examples:
      tablegen compare 9/10 4/10
      tablegen table calibrated --na 1-15 --nb 1-13 -o table.tex
      tablegen report results.csv
    """


def start() -> None:
    """`main`, in a process of its own."""
    # Collecting while numba and scipy load, and again at exit, would take a fifth of a short run.
    gc.set_threshold(200_000)
    # The libraries that would use them get no work that is worth a thread.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        main()
    except SystemExit as stop:
        if not stop.code:
            gc.freeze()
            raise
        # Files are in order by now. Do not wait for threads, or for output that has failed.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):
                stream.flush()
        os._exit(int(stop.code))


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: with 0 on success, and 2 on bad input."""
    if sys.stderr is None:  # It is closed, so notes have nowhere to go.
        sys.stderr = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    notes = logging.getLogger("tablegen")
    notes.handlers = [logging.StreamHandler()]
    notes.setLevel(logging.INFO)
    show_progress.set(sys.stderr.isatty())
    at_command_line.set(True)
    # Unwind as for Ctrl-C, so that no draft file is left behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    typed = sys.argv[1:] if arguments is None else arguments  # LaTeX quotes the command.
    try:
        # On Windows, click would take a name such as RRT* for a wildcard.
        cli.main(typed, prog_name="tablegen", windows_expand_args=False, obj=typed)
    except InputError as error:
        _fail(str(error))
    except MemoryError:
        _fail("Out of memory. Ask for fewer or smaller sizes.")
    except OSError as error:
        _fail(f"{error.filename or 'Cannot write the output'}: {error.strerror}.")


def _fail(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
    sys.exit(2)
