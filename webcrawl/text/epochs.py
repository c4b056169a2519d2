"""Dates that are given as seconds or milliseconds since 1970."""

import re
from datetime import UTC, date, datetime, timedelta

_EPOCH = re.compile(r"(?P<seconds>1\d{9})(?:\d{3}|\d{6}|\.\d+)?|/Date\((?P<ms>-?\d{1,13})(?P<zone>[+-]\d\d)?\d*\)/")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_BEIJING = 8  # hours east of UTC


def is_epoch(text: str) -> bool:
    return bool(_EPOCH.fullmatch(text))


def epoch_day(text: str, context: str) -> date | None:
    """The day in the zone that the text names; else in Beijing if the `context` is Chinese, and else in UTC."""
    found = _EPOCH.fullmatch(text)
    if not found:
        return None
    since = timedelta(seconds=int(found["seconds"])) if found["seconds"] else timedelta(milliseconds=int(found["ms"]))
    hours = int(found["zone"]) if found["zone"] else _BEIJING * bool(_CHINESE.search(context))
    return (datetime.fromtimestamp(0, UTC) + since + timedelta(hours=hours)).date()
