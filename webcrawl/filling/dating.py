"""The day of a notice, and the day on which the bidding that it tells of ended."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from webcrawl.dom.conventions import dates_on
from webcrawl.news.published import published_of
from webcrawl.page import Page
from webcrawl.text.dates import DateSpan, find_dates, is_date, settle_day_first
from webcrawl.text.normalize import fold
from webcrawl.words import pattern, words

# The score of a date, by where it stands. They are log odds, like those of the model.
_WEIGHTS = {
    "byline": 6.0,
    "row_labelled": 5.0,
    "row": 4.0,
    "alone": 3.0,
    "closed": 4.0,
    "guess": 0.5,
    "ambiguous": -3.7,
}
_MAX_BYLINE = 120  # characters
_LABEL_REACH = 24
_YEAR = re.compile(r"\d\d|年")


class Day(NamedTuple):
    iso: str
    text: str
    score: float


def day_of_page(page: Page, lines: Sequence[str]) -> Day | None:
    """From its byline; else from a line that is only a date, as under a signature; else from its markup."""
    if found := max(_in_lines(page, lines), key=lambda day: day.score, default=None):
        return found
    iso = published_of(page, None)
    return Day(iso, iso, _WEIGHTS["guess"]) if iso else None


def day_of_row(fields: Mapping[str, str]) -> Day | None:
    day_first = settle_day_first(fields.values())
    found = (
        _day(span, text, "row_labelled" if is_published(label) else "row")
        for label, text in fields.items()
        if is_date(text) and (is_published(label) or not pattern("stages", "other_date").search(fold(label)))
        for span in find_dates(text, day_first=day_first)[:1]
        if span.iso
    )
    return max(found, key=lambda day: day.score, default=None)


def closing_day(page: Page, lines: Sequence[str]) -> Day | None:
    """By the surest frame that any line fits. There is none if that frame gives several days."""
    dated = [pair for line in lines if _YEAR.search(line) for pair in _with_marks(page, line)]
    for frame in words("stages", "closed"):
        days = {day.iso[:10]: day for marked, day in dated if re.search(frame, marked)}
        if days:
            return days.popitem()[1] if len(days) == 1 else None
    return None


def _with_marks(page: Page, line: str) -> Iterator[tuple[str, Day]]:
    """For each date that is no byline's, the line with @ in its place."""
    for span in _full_dates(page, line):
        if not is_published(line[: span.start]):
            yield fold(f"{line[: span.start]}@{line[span.end :]}"), _day(span, line, "closed")


def _in_lines(page: Page, lines: Sequence[str]) -> Iterator[Day]:
    for before, line in zip(["", *lines], lines, strict=False):
        if len(line) > _MAX_BYLINE or not _YEAR.search(line):
            continue
        start = 0
        for span in _full_dates(page, line):
            label, start = line[start : span.start] or before[-_LABEL_REACH:], span.end
            if is_published(label):
                yield _day(span, line, "byline")
            elif is_date(line) and not pattern("stages", "other_date").search(_as_label(before) + fold(line)):
                yield _day(span, line, "alone")


def _full_dates(page: Page, line: str) -> list[DateSpan]:
    return [span for span in dates_on(page, line) if span.iso and not (span.relative or span.yearless)]


def _as_label(line: str) -> str:
    return fold(line) if line.endswith(":") else ""


def is_published(label: str) -> bool:
    """Whether the text ends in a label of the notice's own date."""
    label = fold(label)[-_LABEL_REACH:]
    match = pattern("stages", "published", r"{}(?: on| date)?\W*(?:[a-z]+day\W*)?$").search(label)
    last_word = re.split(r"[|·,;。]", label[: match.start()])[-1].split()[-1:] if match else []
    return bool(match) and not any(map(pattern("stages", "other_date").search, last_word))


def _day(span: DateSpan, text: str, where: str) -> Day:
    assert span.iso
    return Day(span.iso, text[span.start : span.end], _WEIGHTS[where] + _WEIGHTS["ambiguous"] * span.ambiguous)
