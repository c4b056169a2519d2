"""A length of time as a countdown shows it: `61天5小时`, `61d 5h`, `2 days 04:10:09`."""

import re
from functools import cache

from webcrawl.words import words

__all__ = ["seconds_in"]

_UNITS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_DIAL = re.compile(r"(?<![\d:])(\d{1,4}):(\d\d)(?::(\d\d))?(?![\d:])")
_DIGIT = re.compile(r"\d")


@cache
def _count_of(unit: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\d.,])(\d{{1,7}}) ?(?:{'|'.join(words('steady', unit))})(?![a-z])")


def seconds_in(text: str) -> int | None:
    """None if the text has no number, or one that is no part of a duration."""
    rest, parts = text.lower(), []
    if dial := _DIAL.search(rest):
        parts.append(int(dial[1]) * _UNITS["hour"] + int(dial[2]) * _UNITS["minute"] + int(dial[3] or 0))
        rest = rest.replace(dial[0], " ")
    for unit, seconds in _UNITS.items():
        if count := _count_of(unit).search(rest):
            parts.append(int(count[1]) * seconds)
            rest = f"{rest[: count.start()]} {rest[count.end() :]}"
    return sum(parts) if parts and not _DIGIT.search(rest) else None
