"""The errors that we raise on purpose. Each message names the input, the cause and the way out."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

OUTCOME = "webcrawl outcome: "  # begins the line of a Scrapyd job's log that says how it ended


class Exit(IntEnum):
    """The exit statuses of every command."""

    OK = 0
    ATTENTION = 1
    BAD_INPUT = 2
    NOT_WRITTEN = 3
    BUSY = 4


class RunError(Exception):
    """The run cannot start or go on."""

    exit: Exit


class InputError(RunError, ValueError):
    """An argument or a file that the user gave cannot be used."""

    exit = Exit.BAD_INPUT


class WriteError(RunError):
    """The feed, the archive or the state cannot be written."""

    exit = Exit.NOT_WRITTEN


class BusyError(RunError):
    """Another run holds the state."""

    exit = Exit.BUSY


class NothingToDoError(RunError):
    """This worker has no share of the crawl."""

    exit = Exit.OK


class PageError(ValueError):
    """One page cannot be read. It is reported, and the run goes on."""


@contextmanager
def writing(what: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        may_be_open = isinstance(error, PermissionError) and sys.platform == "win32"
        way_out = "; if it is open in Excel or another program, close it" if may_be_open else ""
        raise WriteError(f"cannot write {what}: {error.strerror or error}{way_out}") from error


def explain(error: Exception) -> str:
    """Why a page could not be read. If that is a fault of ours, its traceback goes to the log."""
    if isinstance(error, PageError):
        return str(error)
    logging.getLogger("webcrawl").error("A fault in webcrawl; please report it", exc_info=error)
    return f"a fault in webcrawl: {error!r}"
