"""The one reader of dates: absolute, yearless and relative, in the languages of words/dates.toml."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from webcrawl.text.date_forms import Reading, Written, written_dates
from webcrawl.text.normalize import has_digit

__all__ = ["DateSpan", "find_dates", "is_date", "read_date", "settle_day_first"]

_AROUND = 12  # characters beside a date in a text that is still just that date: "Posted on"
_MAX_DATE_TEXT = 70
_NOT_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class DateSpan:
    """`iso` has a time if the text has one. `day` is None for a relative or yearless date read without `now`."""

    start: int
    end: int
    iso: str | None
    day: date | None
    relative: bool = False
    yearless: bool = False
    ambiguous: bool = False  # day and month could be the other way round


def find_dates(text: str, now: datetime | None = None, day_first: bool | None = None) -> list[DateSpan]:
    """The dates in a text. Relative and yearless ones are counted back from `now`."""
    return [_resolve(written, now, day_first) for written in written_dates(text)]


def read_date(text: str, now: datetime | None = None, day_first: bool | None = None) -> DateSpan | None:
    """The first date in a text."""
    found = written_dates(text)
    return _resolve(found[0], now, day_first) if found else None


@lru_cache(maxsize=8192)
def is_date(text: str) -> bool:
    """Whether the text is a date, or a range of two, with at most a word or two beside it."""
    found = written_dates(text) if len(text) < _MAX_DATE_TEXT else ()
    if not found:
        return False
    rest = _NOT_WORD.sub("", text[: found[0].start] + text[found[-1].end :])
    return len(rest.encode()) <= _AROUND and (not rest or found[0].before is None or has_digit(text))


def settle_day_first(texts: Iterable[str]) -> bool | None:
    """Whether the numeric dates of one page put the day first, if any of them tells."""
    votes = sum(vote for text in texts for vote in _votes(text))
    return votes > 0 if votes else None


def _votes(text: str) -> Iterator[int]:
    for written in written_dates(text):
        if written.day_first is not None and len(written.readings) == 1:
            yield 1 if written.day_first else -1


def _resolve(written: Written, now: datetime | None, day_first: bool | None) -> DateSpan:
    if not written.readings:
        return _relative(written, now)
    readings = written.readings
    if len(readings) > 1 and day_first is not None:
        readings = (readings[day_first != written.day_first],)
    yearless = readings[0][0] is None
    days = _possible_days(readings, now)
    day = days[0] if days else None
    return DateSpan(written.start, written.end, _iso(day, written), day, False, yearless, len(days) > 1)


def _possible_days(readings: tuple[Reading, ...], now: datetime | None) -> list[date]:
    days = [day for reading in readings if (day := _day(*reading, now))]
    if len(days) > 1 and now:  # nothing is published after it is fetched
        return [day for day in days if day <= now.date() + timedelta(1)] or days
    return days


def _day(year: int | None, month: int, day: int, now: datetime | None) -> date | None:
    if year is not None:
        return date(year, month, day)
    if now is None:
        return None
    latest = now.date() + timedelta(1)
    year = latest.year - ((month, day) > (latest.month, latest.day))
    return date(year - year % 4 if (month, day) == (2, 29) else year, month, day)


def _relative(written: Written, now: datetime | None) -> DateSpan:
    day = None
    if now:
        local = now.astimezone(UTC) + timedelta(hours=written.zone) if written.zone else now
        back = timedelta((local.weekday() - written.weekday - 1) % 7 + 1) if written.before is None else written.before
        day = (local - back).date()
    return DateSpan(written.start, written.end, _iso(day, written), day, relative=True)


def _iso(day: date | None, written: Written) -> str | None:
    return (day + timedelta(written.next_day)).isoformat() + (written.time and f"T{written.time}") if day else None
