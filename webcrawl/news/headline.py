"""A story's headline, without the site's name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webcrawl.dom.markup import is_named
from webcrawl.dom.metadata import described, meta_of
from webcrawl.dom.visible import text_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.normalize import byte_size, fold, squeeze

# A heading's score is the share of a title that it repeats, times FACTORS, plus BONUSES.
FACTORS = {
    "h1": 1.5,
    "not_at_start": 0.5,  # the site's name stands at a title's end
    "reworded": 0.9,
}
BONUSES = {"long_prefix": 0.2, "long_h1": 0.1}
ENOUGH = 0.3
MIN_LENGTH_SHARE = 0.7  # of the title's longest part, for a heading that scores less
MIN_SHARED_TRIGRAMS = 0.25

_LONG_PREFIX, _LONG_H1 = 15, 20  # bytes
_SEPARATOR = re.compile(r"\s+[-–—|·•»/:]{1,2}\s+|\s*(?:[|_｜]|--|——)\s*|(?<=[^\x00-\x7f])-|-(?=[^\x00-\x7f])")
_SIGNS = re.compile(r"[\W_]+")
_MAX_LENGTH = 250


class Headline(NamedTuple):
    text: str | None
    element: Element | None = None


@view
def headline_of(page: Page) -> Headline:
    """The heading that repeats most of a title that the page gives itself; else the longest part of that title."""
    titles, site = _titles(page), _plain(meta_of(page).get("og:site_name", ""))
    score, heading = _best_heading(page, [_plain(title) for title in titles], site)
    longest = _longest_part(titles, site)
    is_as_long = len(heading.text or "") > MIN_LENGTH_SHARE * len(longest or "")
    return heading if score >= ENOUGH or (score and is_as_long) else Headline(longest)


def _best_heading(page: Page, titles: list[str], site: str) -> tuple[float, Headline]:
    best, found = 0.0, Headline(None)
    for element in _headings(page):
        text = text_of(element)
        own = _plain(text)
        if not 1 < len(own) < _MAX_LENGTH or own == site:
            continue
        if (score := _score(own, titles, is_h1=element.tag == "h1")) > best:
            best, found = score, Headline(text, element)
    return best, found


def _score(heading: str, titles: list[str], *, is_h1: bool) -> float:
    share = max((_repeats(heading, title, loosely=is_h1) for title in titles), default=0.0)
    return share * FACTORS["h1"] + BONUSES["long_h1"] * (byte_size(heading) > _LONG_H1) if is_h1 else share


def _longest_part(titles: list[str], site: str) -> str | None:
    """Of the first title that has more than the site's name."""
    parts = (max(_SEPARATOR.split(title), key=lambda part: len(part) * (_plain(part) != site)) for title in titles)
    return next((part.strip() for part in parts if _plain(part) not in ("", site)), None)


def _titles(page: Page) -> list[str]:
    meta, title = meta_of(page), page.tree.find(".//title")
    stated = [thing.get("headline") for thing in described(page, "Article", "Posting")][:1]
    given = (meta.get("articletitle"), meta.get("og:title"), *stated, None if title is None else title.text)
    return [squeeze(text) for text in given if isinstance(text, str) and text.strip()]


def _headings(page: Page) -> Iterator[Element]:
    yield from page.tree.iter("h1", "h2", "h3")
    for element in page.tree.xpath(
        "//*[self::div or self::td or self::p or self::span][contains(@class, 'it') or contains(@id, 'it')]"
    ):
        if len(element) < 3 and is_named(element, "news", "headline_class"):
            yield element


def _plain(text: str) -> str:
    return _SIGNS.sub("", fold(text))


def _repeats(heading: str, title: str, *, loosely: bool) -> float:
    """The share of the title that a heading has."""
    if heading in title:
        share = len(heading) / len(title)
        if title.startswith(heading):
            return share + BONUSES["long_prefix"] * (byte_size(heading) > _LONG_PREFIX)
        return share * FACTORS["not_at_start"]
    trigrams = {heading[n : n + 3] for n in range(len(heading) - 2)} if loosely else set()
    shared = sum(trigram in title for trigram in trigrams)
    if shared <= MIN_SHARED_TRIGRAMS * len(trigrams):
        return 0.0
    return FACTORS["reworded"] * shared / max(len(trigrams), len(title))
