"""The time of day that follows a date, with its zone."""

import re
from functools import cache
from typing import NamedTuple

from webcrawl.text.numerals import whole_number
from webcrawl.words import languages, words

__all__ = ["Time", "time_at"]


class Time(NamedTuple):
    """`iso` has a zone if the text has one. Twelve at night is the start of the `next_day`."""

    end: int
    iso: str
    next_day: bool = False


def _any(*keys: str) -> str:
    choices = [word for key in keys for word in words("dates", key)]
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


_PARTS = ("small_hours", "morning", "noon", "afternoon", "night")
_PART_OF = {word: part for part in _PARTS for word in words("dates", part)}
_ZONE_HOURS = {name: hours for table in languages("dates").values() for name, hours in table.get("zones", {}).items()}
_NOON, _DAWN, _LAST_HOUR, _LAST_MINUTE = 12, 5, 23, 59

_WEEKDAY = (
    r"(?: ?[(（]?(?:星期|[周週]|礼拜)[一二三四五六日天][)）]?| ?[(（][一二三四五六日月火水木金土월화수목금토일][)）]"
    r"| [월화수목금토일]요일)?"
)
_DAY_DOT = r"(?:(?:(?<=[. ]\d)|(?<=[. ]\d\d))\.(?!\d))?"  # as ends 2026. 3. 14.
_LEAD = (
    rf"(?:t|{_DAY_DOT}{_WEEKDAY}[ ,，@|·–-]{{0,3}}(?:(?:{_any('at')}) )?)"
    rf"(?:(?P<announced>{_any('before_hour')}) ?)?(?P<part>{_any(*_PARTS)})? ?"
)
_HALF = r" ?(?P<half>[ap])(?:\. ?)?m\b\.?"
_OCLOCK = rf" ?(?:{_any('after_hour')})(?!\w)"
_PART_AFTER = rf"(?: (?P<part_after>{_any(*_PARTS)})(?!\w| ?\d\d?[:点時时]))?"
_NUMBER = r"\d\d?|[〇零一二两三四五六七八九十]{1,3}"
_FORMS = [
    _LEAD + form
    for form in (
        rf"(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?|分)?(?!\d)"
        rf"(?:{_HALF}|(?:{_OCLOCK})?{_PART_AFTER})",
        rf"(?P<hour>{_NUMBER}) ?[时時点點시](?:(?P<thirty>半| ?반)|[整钟鐘]"
        rf"| ?(?P<minute>(?:{_NUMBER})(?= ?[分분])|\d\d(?!\d))"
        r"(?: ?[分분](?:(?P<second>[0-5]?\d)秒)?)?)?",
        rf"(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))?{_HALF}",
        rf"(?P<hour>\d\d?) h (?P<minute>\d\d)(?!\d){_PART_AFTER}",
        rf"(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))?{_OCLOCK}{_PART_AFTER}",
        rf"(?(announced)(?P<hour>\d\d?)\.(?P<minute>\d\d)(?![.,]?\d| ?[%€$]){_PART_AFTER}|(?!))",
    )
]
_OFFSET = re.compile(r" ?([+-])(0\d|1[0-4]):?(00|30|45)\b(?!:\d)")
_RANGE_END = re.compile(r"-| -\d\d:")  # as of 09:00-11:30, which is no zone
_FROM_UTC = re.compile(r" ?\(?(?:gmt|utc) ?([+-])(1[0-4]|0?\d)(?::?(00|30|45))?\b\)?")
_ZONE_NAME = re.compile(r"[Zz]\b| ?([A-Z]{2,4})\b| ?\(([A-Z]{2,4})\)")


@cache
def _forms() -> list[re.Pattern[str]]:
    """They are slow to compile, and many pages have no time."""
    return list(map(re.compile, _FORMS))


def time_at(lower: str, text: str, start: int) -> Time | None:
    """`lower` is the text in lower case. Only its capitals tell the zone EST from the French "est"."""
    if start >= len(lower):
        return None
    match = next(filter(None, (form.match(lower, start) for form in _forms())), None)
    if not match:
        return None
    parts = match.groupdict()
    hour, minute, second = (whole_number(parts.get(name) or "0") for name in ("hour", "minute", "second"))
    if hour > _LAST_HOUR or minute > _LAST_MINUTE:
        return None
    hour = _hour_of_24(hour, _part_of_day(parts))
    end, zone = _zone_at(lower, text, match.end(), has_seconds=bool(parts.get("second")))
    minutes = "30" if parts.get("thirty") else f"{minute:02}"
    return Time(end, f"{hour % 24:02}:{minutes}:{second:02}{zone}", hour > _LAST_HOUR)


def _part_of_day(parts: dict[str, str | None]) -> str | None:
    """A program that writes 上午 12:30:00 means a.m.; a person who writes 上午12:30 means just after noon."""
    if half := parts.get("half"):
        return "small_hours" if half == "a" else "afternoon"
    part = _PART_OF.get(parts["part"] or parts.get("part_after") or "")
    is_by_program = parts.get("second") or parts.get("part_after")
    return "small_hours" if part == "morning" and is_by_program else part


def _hour_of_24(hour: int, part: str | None) -> int:
    if part == "small_hours" and hour == _NOON:
        return 0
    after_noon = {"noon": range(1, _DAWN), "afternoon": range(_NOON), "night": range(_DAWN, _NOON + 1)}
    return hour + _NOON * (hour in after_noon.get(part or "", ()))


def _zone_at(lower: str, text: str, start: int, *, has_seconds: bool) -> tuple[int, str]:
    """Its end and its offset."""
    if not has_seconds and _RANGE_END.match(lower, start):
        return start, ""
    if match := _OFFSET.match(lower, start) or _FROM_UTC.match(lower, start):
        return match.end(), f"{match[1]}{int(match[2]):02}:{match[3] or '00'}"
    return _named_zone_at(text, start)


def _named_zone_at(text: str, start: int) -> tuple[int, str]:
    match = _ZONE_NAME.match(text, start)
    hours = _ZONE_HOURS.get((match[1] or match[2] or "utc").lower()) if match else None
    return (match.end(), f"{hours:+03}:00") if match and hours is not None else (start, "")
