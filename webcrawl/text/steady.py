"""Telling a change from what shifts by itself: counters, relative dates, badges and session tokens."""

import re

from webcrawl.text.dates import find_dates
from webcrawl.text.visible import fold, squeeze
from webcrawl.urls import without_tokens
from webcrawl.words import words

__all__ = ["same_text"]

_NUMBER = r"\d[\d,.]{0,15} ?[kKmM万]?"
_COUNTER = re.compile(
    rf"(?<![a-z])(?:{'|'.join(words('steady', 'counter_before'))}) ?[:：(（]? ?{_NUMBER}"
    rf"|(?<![\d,.]){_NUMBER} ?(?:{'|'.join(words('steady', 'counter_after'))})(?![a-z])",
    re.IGNORECASE,
)
_BADGE = "|".join(words("steady", "badges"))
_BADGES = re.compile(rf"[\[【(（](?:{_BADGE})[\]】)）]|^(?:{_BADGE})!?$", re.IGNORECASE)
_URL = re.compile(r"https?://[^\s\"'<>]+")


def same_text(old: str | None, new: str | None) -> bool:
    """Whether two readings of a cell say the same. "3 hours ago" is the same as any date in its place."""
    if old == new:
        return True
    (old_rest, old_dates), (new_rest, new_dates) = _split(old or ""), _split(new or "")
    return old_rest == new_rest and all(a == b or None in (a, b) for a, b in zip(old_dates, new_dates, strict=True))


def _split(text: str) -> tuple[list[str], list[str | None]]:
    """The steady text between the dates, and the dates, of which a relative one is None."""
    text = _BADGES.sub("", _COUNTER.sub("#", _URL.sub(lambda url: without_tokens(url[0]), text)))
    rest, dates, start = [], [], 0
    for span in find_dates(text):
        rest.append(squeeze(text[start : span.start]))
        dates.append(None if span.relative else span.iso or fold(text[span.start : span.end]))
        start = span.end
    return [*rest, squeeze(text[start:])], dates
