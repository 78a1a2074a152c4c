"""The commands as the site's worker runs them, so that a page and the command cannot differ."""

import json
from functools import lru_cache
from typing import Any

import click

from tablegen.basics.errors import InputError, at_command_line
from tablegen.cli.main import cli
from tablegen.cli.output import collected
from tablegen.publish.site.answers import answer


def reply(request: str) -> str:
    """A part of what a page shows for a command's words. Both are JSON."""
    asked = json.loads(request)
    words = tuple(asked["words"])
    spelling = at_command_line.set(True)
    try:
        found = answer(words, *_result(words), asked["part"])
    except (InputError, click.UsageError) as error:
        found = {"refused": str(error)}
    except ModuleNotFoundError as error:
        found = {"missing": error.name, "unavailable": f"The page does not have {error.name}."}
    except MemoryError:
        found = {"unavailable": "That needs more memory than the page has."}
    finally:
        at_command_line.reset(spelling)
    return json.dumps(found)


@lru_cache(maxsize=1)
def _result(words: tuple[str, ...]) -> tuple[Any, dict[str, Any]]:
    """What the command would write, and with which options."""
    ((result, view, _),) = collected(cli.make_context("tablegen", list(words)))
    return result, view
