"""Telling a change from what shifts by itself: counters, relative dates, badges and session tokens."""

import re
from datetime import datetime, timedelta
from functools import cache, lru_cache
from zlib import crc32

from webcrawl.items import digest
from webcrawl.text.dates import find_dates
from webcrawl.text.normalize import fold, squeeze
from webcrawl.urls import without_tokens
from webcrawl.words import words

__all__ = ["fingerprint", "same_fingerprint", "same_text"]

_NUMBER = r"\d[\d,.]{0,15} ?[kKmM万]?"
_COUNTER = re.compile(
    rf"(?<![a-z])(?:{'|'.join(words('steady', 'counter_before'))}) ?[:：(（]? ?{_NUMBER}"
    rf"|(?<![\d,.:/-]){_NUMBER} ?(?:{'|'.join(words('steady', 'counter_after'))})(?![a-z]|\w{{0,2}} ?[:：] ?\d)",
    re.IGNORECASE,
)
_SPAN = f"(?:{'|'.join(words('steady', 'span'))})"
_CLOCK = re.compile(rf"(?:{'|'.join(words('steady', 'clock'))})[ :：,，]{{0,5}}$", re.IGNORECASE)
_CLOCK_LABEL = 30  # characters
_BADGE = "|".join(words("steady", "badges"))
_BADGES = re.compile(rf"[\[【(（](?:{_BADGE})[\]】)）]|^(?:{_BADGE})!?$", re.IGNORECASE)
_VOLATILE = re.compile("|".join(words("steady", "passing")), re.IGNORECASE | re.MULTILINE)
_TIME = re.compile(r"(?<![\d:])(\d\d?:\d\d):\d\d(?![\d:])")
# What shifts stands in short lines near a text's beginning or end. The rest is compared as it is, which is far quicker.
_LONG_LINE = 150
_EDGE = 30
_ZONE_HOURS = (-12, 0, 14)  # the westernmost zone, UTC and the easternmost
_ZONE_STEP, _CLOCK_DRIFT = 30, 2  # minutes
_RELATIVE, _NOW = "*", "~"
_URL = re.compile(r"https?://[^\s\"'<>]+")


def same_text(old: str | None, new: str | None) -> bool:
    """Whether two readings of a cell say the same. "3 hours ago" is the same as any date in its place."""
    if old == new:
        return True
    (old_rest, old_dates), (new_rest, new_dates) = _split_cell(old or ""), _split_cell(new or "")
    return old_rest == new_rest and all(a == b or None in (a, b) for a, b in zip(old_dates, new_dates, strict=True))


def fingerprint(text: str, fetched: datetime) -> str:
    """A digest of the stable text, followed by its dates, for `same_fingerprint` to compare.

    One reading cannot tell a clock on the page from the date of a notice published today. Two readings can.
    """
    short, verbatim = list[str](), list[str]()
    for line in text.split("\n"):
        (short if len(line) < _LONG_LINE or "http" in line else verbatim).append(line)
    verbatim += short[_EDGE:-_EDGE]
    del short[_EDGE:-_EDGE]
    rest, dates = _split(_VOLATILE.sub("", "\n".join(short)))
    body = crc32("\n".join(verbatim).encode("utf-8", "replace"))
    dates += [when for part, before in zip(rest, ["", *dates], strict=True) for when in _times(part, before)]
    marked = (_RELATIVE if when is None else _NOW * _is_now(when, fetched) + when.replace(" ", "") for when in dates)
    return " ".join([digest([_TIME.sub("", part) for part in rest], body), *marked])


def _times(text: str, date_before: str | None) -> list[str | None]:
    """None for a clock's, which follows its label or its day."""
    return [
        None if _CLOCK.search(text[: time.start()]) or (date_before is None and not time.start()) else time[1]
        for time in _TIME.finditer(text)
    ]


def same_fingerprint(old: str, new: str) -> bool:
    if old == new:
        return True
    before, after = old.split(" "), new.split(" ")
    return len(before) == len(after) and all(
        a.lstrip(_NOW) == b.lstrip(_NOW) or _RELATIVE in (a, b) or a[0] == b[0] == _NOW
        for a, b in zip(before, after, strict=True)
    )


def _is_now(when: str, fetched: datetime) -> bool:
    """Whether a day, a time or both could be a clock's reading in some time zone."""
    day, _, time = when.partition("T") if "-" in when else ("", "", when)
    days = {(fetched + timedelta(hours=hours)).date().isoformat() for hours in _ZONE_HOURS}
    minute = time.partition(":")[2][:2]
    return (not day or day in days) and (
        not time
        or (minute.isdecimal() and (fetched.minute - int(minute) + _CLOCK_DRIFT) % _ZONE_STEP <= 2 * _CLOCK_DRIFT)
    )


@cache
def _countdown() -> re.Pattern[str]:
    """It is slow to compile, and only a crawl with a state compares texts."""
    return re.compile("|".join(words("steady", "countdown")).replace("SPAN", _SPAN), re.IGNORECASE)


def _split(text: str) -> tuple[list[str], list[str | None]]:
    """The stable text between the dates, and the dates, of which a relative one is None."""
    text = _countdown().sub("#", text)
    text = _BADGES.sub("", _COUNTER.sub("#", _URL.sub(lambda url: without_tokens(url[0]), text)))
    rest, dates, start = [], [], 0
    for span in find_dates(text):
        rest.append(squeeze(text[start : span.start]))
        is_clock = _CLOCK.search(text[max(0, span.start - _CLOCK_LABEL) : span.start])
        dates.append(None if span.relative or is_clock else span.iso or fold(text[span.start : span.end]))
        start = span.end
    return [*rest, squeeze(text[start:])], dates


_split_cell = lru_cache(maxsize=4096)(_split)  # a cell is compared with those of many namesakes
