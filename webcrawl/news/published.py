"""The date on which a story was published."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice

from webcrawl.dom.conventions import date_on, dates_on
from webcrawl.dom.metadata import described, meta_of
from webcrawl.dom.visible import UNSHOWN, text_of
from webcrawl.news.headline import headline_of
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.dates import DateSpan
from webcrawl.words import pattern

_IN_ADDRESS = re.compile(r"(?<!\d)(20\d\d)[-/_]?(0[1-9]|1[0-2])[-/_]?(0[1-9]|[12]\d|3[01])(?!\d)")
_NEAR = 300  # characters after the headline
_PARAGRAPH = 100  # characters of a text that is no byline
_LABEL_REACH = 14
_FOOT = 40
_MAX_DATE_TEXT = 30
_FIRST_YEAR = "1980"
_SCRIPTED = re.compile(
    r"""(?i)\b(?:publish_?(?:time|date)|pub_?(?:time|date)|datePublished)['"]?\s*[:=]\s*['"]([^'"]{8,30})"""
)


def published_of(page: Page, container: Element | None) -> str | None:
    """What the page states in its metadata, unless the line under the headline says another day."""
    stated = next(_spans(page, _stated(page)), None)
    shown = _under_headline(page)
    if stated and shown and _differ(stated, shown):
        # Content systems stamp a page anew whenever they rebuild it; the earlier day is the story's.
        return min(shown, stated, key=lambda span: span.iso or "").iso
    span = _first_sure(chain(filter(None, (stated, shown)), _spans(page, _elsewhere(page, container))))
    return span.iso if span else None


def _differ(one: DateSpan, other: DateSpan) -> bool:
    if one.ambiguous or other.ambiguous or not (one.day and other.day):
        return False
    return abs(one.day - other.day) > timedelta(1)


def _first_sure(spans: Iterator[DateSpan]) -> DateSpan | None:
    """If the first may have its day and month either way round, a later one that is either of them tells."""
    first = next(spans, None)
    if not (first and first.ambiguous and first.day):
        return first
    either = (first.day, first.day.replace(month=first.day.day, day=first.day.month))
    return next((span for span in spans if not span.ambiguous and span.day in either), first)


def day_in(url: str) -> str | None:
    match = _IN_ADDRESS.search(url.split("/", 3)[-1])
    return "-".join(match.groups()) if match else None


def _spans(page: Page, texts: Iterator[object]) -> Iterator[DateSpan]:
    spans = (date_on(page, text) for text in texts if isinstance(text, str))
    return (span for span in spans if span and span.iso and span.iso > _FIRST_YEAR)


def _stated(page: Page) -> Iterator[object]:
    yield from (thing.get("datePublished") for thing in described(page, "Article", "Posting", "Page"))
    names = pattern("news", "published_meta")
    yield from (
        content
        for name, content in sorted(meta_of(page).items(), key=lambda pair: pair[0] == "date")
        if names.fullmatch(name)
    )


def _under_headline(page: Page) -> DateSpan | None:
    headline = headline_of(page).element
    if headline is None:
        return None
    text = ""
    for part in _texts_after(headline):
        text = f"{text} {part}" if len(part) < _PARAGRAPH else f"{text} …"
        if len(text) > _NEAR or len(part) >= _PARAGRAPH:
            break
    return _first_full(page, text)


def _first_full(page: Page, text: str) -> DateSpan | None:
    text = re.sub(r"(20\d\d) (\d\d) ?/ ?(\d\d)", r"\1-\2-\3", " ".join(text.split()))  # a calendar leaf
    spans = (span for span in dates_on(page, text) if not (span.relative or span.yearless))
    return next(
        (
            span
            for span in spans
            if not pattern("news", "other_date").search(text[max(0, span.start - _LABEL_REACH) : span.start].lower())
        ),
        None,
    )


def _texts_after(element: Element) -> Iterator[str]:
    for node in (element, *element.iterancestors()):
        yield node.tail or ""
        for sibling in node.itersiblings():
            for inner in islice(sibling.iter(), 300):
                yield from (
                    part.strip()
                    for part in (None if inner.tag in UNSHOWN else inner.text, inner.tail)
                    if part and part.strip()
                )


def _elsewhere(page: Page, container: Element | None) -> Iterator[object]:
    """Weaker signs, the best first. None of them can be a copyright's year."""
    for node in page.tree.iterfind(".//*[@itemprop='datePublished']"):
        yield node.get("datetime") or node.get("content") or text_of(node)
    if container is not None:
        yield from _around_body(page, container)
    yield day_in(page.url)
    yield from _SCRIPTED.findall(page.text)
    if container is not None:
        yield from _at_foot(page, container)
    if (headline := headline_of(page).element) is not None:
        yield from (text for text in islice(_texts_after(headline), 12) if len(text) < _MAX_DATE_TEXT)


def _around_body(page: Page, container: Element) -> Iterator[str | None]:
    """A `time` element in or near the body; then the short blocks before it."""
    around = [container, *islice(container.iterancestors(), 3)]
    yield from (node.get("datetime") for holder in around for node in islice(holder.iter("time"), 1))
    for node in (sibling for holder in around for sibling in islice(holder.itersiblings(preceding=True), 3)):
        if len(text := text_of(node)) < _NEAR and (span := _first_full(page, text)):
            yield span.iso


def _at_foot(page: Page, container: Element) -> Iterator[str | None]:
    """An official notice is dated at its end."""
    spans = dates_on(page, text_of(container)[-_FOOT:])
    return (span.iso for span in spans if not (span.relative or span.yearless))
