"""The entries of RSS, RDF, Atom and JSON feeds, and of sitemaps in XML or plain text."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from html.entities import html5
from io import BytesIO
from typing import Any, NamedTuple

from lxml import etree

from webcrawl.dom.json_values import json_of
from webcrawl.news.links import Link
from webcrawl.page import Page
from webcrawl.text.dates import read_date

_HEAD = 5000  # characters, in which the root element is looked for
_ROOT = re.compile(
    r"[\s\ufeff]*(?>(?:<!--.*?-->|<!DOCTYPE[^>\[]*\[.*?\]\s*>|<[?!][^>]*>)\s*)*"
    r"(?P<root><(?:\w+:)?(?:rss|feed|RDF|(?P<sitemap>urlset|sitemapindex)))[\s>]",
    re.DOTALL,
)
_URL_LINES = re.compile(r"[\s\ufeff]*(?:https?://\S++\s*+)++")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_AMPERSAND = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w+;)?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Entry(NamedTuple):
    address: str | None
    dates: Iterable[object] = ()  # the best first
    title: str = ""
    is_story: bool = True


def links_in_feed(page: Page) -> list[Link] | None:
    """The entries of a feed or a sitemap; None for any other page. A sitemap's sitemaps are no stories."""
    if (entries := _entries(page)) is None:
        return None
    return [
        Link(url, _date(entry, page), is_story=entry.is_story, title=entry.title)
        for entry in entries
        if (url := page.link((entry.address or "").strip() or None))
    ]


def _entries(page: Page) -> Iterable[_Entry] | None:
    if start := _ROOT.match(page.text[:_HEAD]):
        xml = _mended(page.text[start.start("root") :])
        return _sitemap_entries(xml) if start["sitemap"] else _feed_entries(xml, page.url)
    if _URL_LINES.fullmatch(page.text):
        return map(_Entry, page.text.lstrip("\ufeff").split())
    feed = json_of(page)
    if isinstance(feed, dict) and "jsonfeed.org" in str(feed.get("version")) and isinstance(feed.get("items"), list):
        return (_json_entry(item) for item in feed["items"] if isinstance(item, dict))
    return None


def _date(entry: _Entry, page: Page) -> str | None:
    spans = (read_date(text, page.fetched) for text in entry.dates if text and isinstance(text, str))
    return next((span.iso for span in spans if span), None)


def _mended(xml: str) -> bytes:
    """With each entity and bare & as a numeric reference, the one form that both parsers keep in broken XML too.

    As it comes, libxml2 drops every &amp; after a fault, and feedparser reads ?a=1&reg=2 as ?a=1®=2.
    """

    def reference(match: re.Match[str]) -> str:
        name = match[1] or ""
        text = unescape(f"&{name}") if name.startswith("#") else html5.get(name)
        return f"&#38;{name}" if text is None else "".join(f"&#{ord(sign)};" for sign in _NOT_XML.sub("", text))

    bare = _CDATA.sub(lambda match: match[1].replace("<", "&lt;").replace(">", "&gt;"), xml)
    return _AMPERSAND.sub(reference, _NOT_XML.sub("", bare)).encode("utf-8", "replace")


def _feed_entries(xml: bytes, url: str) -> Iterator[_Entry]:
    import feedparser

    headers = {"content-location": url, "content-type": "application/xml; charset=utf-8"}
    # Given bytes or text, it would try them as a path or a URL.
    feed = feedparser.parse(BytesIO(xml), response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    for entry in feed.entries:
        fields = dict(entry)
        yield _Entry(_address(fields), map(fields.get, ("published", "updated")), unescape(fields.get("title", "")))


def _address(entry: dict[str, Any]) -> str | None:
    """Its page, or else an id that is a URL."""
    pages = (link.get("href") for link in entry.get("links", ()) if link.get("rel") == "alternate")
    own_id = entry.get("id", "")
    return next(filter(None, pages), own_id if own_id.startswith("http") else None)


def _sitemap_entries(xml: bytes) -> Iterator[_Entry]:
    parser = etree.XMLParser(
        encoding="utf-8", recover=True, resolve_entities=False, no_network=True, remove_comments=True
    )
    root = etree.fromstring(xml, parser)
    for entry in () if root is None else root.iter("{*}url", "{*}sitemap"):
        dates = [entry.findtext(f".//{{*}}{name}") for name in ("publication_date", "lastmod")]
        is_story = etree.QName(entry).localname == "url"
        yield _Entry(entry.findtext("{*}loc"), dates, entry.findtext(".//{*}title") or "", is_story)


def _json_entry(item: dict[str, Any]) -> _Entry:
    own_id = str(item.get("id"))
    address = item.get("url") or item.get("external_url") or (own_id if own_id.startswith("http") else "")
    return _Entry(str(address), map(item.get, ("date_published", "date_modified")), str(item.get("title") or ""))
