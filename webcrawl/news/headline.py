"""A story's headline, without the site's name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webcrawl.dom.markup import is_named
from webcrawl.dom.metadata import described, meta_of
from webcrawl.dom.visible import text_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold, squeeze

_SEPARATOR = re.compile(r"\s+[-–—|·•»/:]{1,2}\s+|\s*(?:[|_｜]|--|——)\s*|(?<=[^\x00-\x7f])-|-(?=[^\x00-\x7f])")
_SIGNS = re.compile(r"[\W_]+")
_MAX_LENGTH = 250


class Headline(NamedTuple):
    text: str | None
    element: Element | None = None


@view
def headline_of(page: Page) -> Headline:
    """The heading that repeats most of a title that the page gives itself; else the longest part of that title."""
    titles = _titles(page)
    plain = [_plain(title) for title in titles]
    site = _plain(meta_of(page).get("og:site_name", ""))
    best, found = 0.0, Headline(None)
    for element in _headings(page):
        text = text_of(element)
        own = _plain(text)
        if not 1 < len(own) < _MAX_LENGTH or own == site:
            continue
        score = max((_repeats(own, title, loosely=element.tag == "h1") for title in plain), default=0.0)
        score = score * (1.5 if element.tag == "h1" else 1.0) + 0.1 * (element.tag == "h1" and len(own.encode()) > 20)
        if score > best:
            best, found = score, Headline(text, element)
    parts = (max(_SEPARATOR.split(title), key=lambda part: len(part) * (_plain(part) != site)) for title in titles)
    longest = next((part.strip() for part in parts if _plain(part) not in ("", site)), None)
    return found if best >= 0.3 or (best and len(found.text or "") > 0.7 * len(longest or "")) else Headline(longest)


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


def _repeats(own: str, title: str, *, loosely: bool) -> float:
    """The share of the title that a heading has. The site's name stands at the end, and counts little there."""
    if own in title:
        return len(own) / len(title) * (1.0 if title.startswith(own) else 0.5) + 0.2 * (
            title.startswith(own) and len(own.encode()) > 15
        )
    pairs = {own[n : n + 3] for n in range(len(own) - 2)} if loosely else set()
    shared = sum(pair in title for pair in pairs)
    return 0.9 * shared / max(len(pairs), len(title)) if shared > len(pairs) / 4 else 0.0
