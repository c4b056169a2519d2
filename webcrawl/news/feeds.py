"""The entries of RSS, RDF, Atom and JSON feeds, and of sitemaps in XML or plain text."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from html.entities import html5
from io import BytesIO
from typing import Any, NamedTuple

from lxml import etree

from webcrawl.dom.json_values import json_of
from webcrawl.fetch import Fetch
from webcrawl.news.links import Link
from webcrawl.page import Page, view
from webcrawl.text.dates import read_date

_HEAD = 5000  # characters, in which the root element is looked for
_ROOT = re.compile(
    r"[\s\ufeff]*(?>(?:<!--.*?-->|<!DOCTYPE[^>\[]*\[.*?\]\s*>|<[?!][^>]*>)\s*)*"
    r"(?P<root><(?:\w+:)?(?:rss|feed|RDF|(?P<sitemap>urlset|sitemapindex)))[\s>]",
    re.DOTALL,
)
_MAX_WARNINGS = 20_000  # characters that a server's program printed before the feed
_LATE_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF|urlset|sitemapindex)(?=[\s>])")
_OTHER_DOCUMENT = re.compile(r"\A[\s\ufeff]*[\[{]|<(?:html|head|body|title|script|textarea)\b", re.IGNORECASE)
_ONWARD = ("next", "prev-archive")  # RFC 5005: the next page of a paged feed, and of an archived one
_URL_LINES = re.compile(r"[\s\ufeff]*(?:https?://\S++\s*+)++")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_AMPERSAND = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w+;)?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Entry(NamedTuple):
    address: str | None
    dates: Iterable[object] = ()  # the best first
    title: str = ""
    is_story: bool = True


class _Feed(NamedTuple):
    entries: list[_Entry]
    next: str | None = None


def links_in_feed(page: Page) -> list[Link] | None:
    """The entries of a feed or a sitemap; None for any other page. A sitemap's sitemaps are no stories."""
    if (feed := _feed_in(page)) is None:
        return None
    return [
        Link(url, _date(entry, page), is_story=entry.is_story, title=entry.title)
        for entry in feed.entries
        if (url := page.link((entry.address or "").strip() or None))
    ]


def next_of_feed(page: Page) -> Fetch | None:
    """The page of a feed that has its older entries."""
    feed = _feed_in(page)
    url = feed and page.link(feed.next)
    return Fetch(url) if url else None


@view
def _feed_in(page: Page) -> _Feed | None:
    if start := _ROOT.match(page.text[:_HEAD]) or _root_after_warnings(page.text):
        xml = _mended(page.text[start.start("root") :])
        return _Feed(list(_sitemap_entries(xml))) if start["sitemap"] else _xml_feed(xml, page.url)
    if _URL_LINES.fullmatch(page.text):
        return _Feed(list(map(_Entry, page.text.lstrip("\ufeff").split())))
    return _json_feed(json_of(page))


def _json_feed(feed: object) -> _Feed | None:
    if isinstance(feed, dict) and "jsonfeed.org" in str(feed.get("version")) and isinstance(feed.get("items"), list):
        entries = [_json_entry(item) for item in feed["items"] if isinstance(item, dict)]
        return _Feed(entries, str(feed.get("next_url") or "") or None)
    return None


def _root_after_warnings(text: str) -> re.Match[str] | None:
    """A page or a reply that only quotes a feed has begun as a document of its own."""
    root = _LATE_ROOT.search(text, 0, _MAX_WARNINGS)
    if not root or _OTHER_DOCUMENT.search(text, 0, root.start()):
        return None
    return _ROOT.match(text, root.start()) if f"</{root[0][1:]}>" in text[-_MAX_WARNINGS:] else None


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


def _xml_feed(xml: bytes, url: str) -> _Feed:
    import feedparser

    headers = {"content-location": url, "content-type": "application/xml; charset=utf-8"}
    # Given bytes or text, it would try them as a path or a URL.
    feed = feedparser.parse(BytesIO(xml), response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    entries = [
        _Entry(_address(fields), (fields.get("published"), fields.get("updated")), unescape(fields.get("title", "")))
        for fields in map(dict, feed.entries)
    ]
    links = {link.get("rel"): link.get("href") for link in feed.feed.get("links", ())}
    return _Feed(entries, next(filter(None, map(links.get, _ONWARD)), None))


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
    dates = (item.get("date_published"), item.get("date_modified"))
    return _Entry(str(address), dates, str(item.get("title") or ""))
