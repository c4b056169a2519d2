"""The time of a run, which tests and trials can set."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from webcrawl.errors import InputError

Clock = Callable[[], datetime]


def clock_from(start: str | None = None) -> Clock:
    """The system's clock, or one that runs as fast from the ISO time `start`."""
    try:
        shift = datetime.fromisoformat(start).astimezone(UTC) - datetime.now(UTC) if start else timedelta()
    except ValueError:
        raise InputError(f"WEBCRAWL_NOW: '{start}' is no ISO time, such as 2026-03-01T02:00:00+08:00") from None
    return lambda: datetime.now(UTC) + shift
