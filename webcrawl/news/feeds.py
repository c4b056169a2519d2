"""RSS, Atom and sitemaps."""

import re
from collections.abc import Iterator

from lxml import etree

from webcrawl.news.links import Link
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.dates import read_date

_ROOT = re.compile(
    r"\s*(?:<[?!][^>]*>\s*|<!--.*?-->\s*){0,10}<(?:\w+:)?(?:rss|feed|RDF|urlset|sitemapindex)[\s>]", re.DOTALL
)
_DATES = ("publication_date", "published", "pubDate", "date", "updated", "lastmod")


def links_in_feed(page: Page) -> list[Link] | None:
    """The entries of a feed or a sitemap; None for any other page. A sitemap's sitemaps are no stories."""
    if not _ROOT.match(page.text[:5000]):
        return None
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    # Feeds often leave an address's & unescaped.
    root = etree.fromstring(re.sub(r"&(?=\w+=)", "&amp;", page.text).strip().encode("utf-8", "replace"), parser)
    links = []
    for entry in () if root is None else root.iter("{*}item", "{*}entry", "{*}url", "{*}sitemap"):
        if url := page.link(next(_addresses(entry), None)):
            texts = (entry.findtext(f".//{{*}}{name}") for name in _DATES)
            span = next(filter(None, (read_date(text, page.fetched) for text in texts if text)), None)
            links.append(
                Link(
                    url,
                    span.iso if span else None,
                    is_story=etree.QName(entry).localname != "sitemap",
                    title=entry.findtext(".//{*}title") or "",
                )
            )
    return links


def _addresses(entry: Element) -> Iterator[str]:
    for node in entry.iterchildren("{*}loc", "{*}link"):
        if node.get("rel", "alternate") == "alternate" and (address := (node.get("href") or node.text or "").strip()):
            yield address.replace("&amp;", "&")
    yield from (
        text for node in entry.iterchildren("{*}guid") if (text := (node.text or "").strip()).startswith("http")
    )
