"""The files that a page links to or embeds."""

from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from webcrawl.dom.content import is_boilerplate
from webcrawl.dom.markup import href_of
from webcrawl.dom.visible import text_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold
from webcrawl.urls import is_document, without_query
from webcrawl.words import pattern

__all__ = ["Attachment", "attachments_in", "attachments_of"]

_EMBEDDING = {"iframe": "src", "embed": "src", "object": "data"}
_BEFORE = 12  # characters before a link, which may say that it is an attachment


class Attachment(NamedTuple):
    url: str
    name: str  # what its link says
    is_own: bool  # it is not in the site's menus or footer


def attachments_of(page: Page) -> list[str]:
    return [attachment.url for attachment in attachments_in(page)]


@view
def attachments_in(page: Page) -> list[Attachment]:
    found: dict[str, Attachment] = {}
    for node in page.tree.iter("a", *_EMBEDDING):
        url = _linked(page, node) if node.tag == "a" else _embedded(page, node)
        if url and not url.startswith(f"{page.url}#") and not (url in found and found[url].is_own):
            found[url] = Attachment(url, text_of(node), not any(map(is_boilerplate, node.iterancestors())))
    return list(found.values())


def _linked(page: Page, link: Element) -> str | None:
    href = href_of(link)
    if not href:
        return None
    names = (href, (link.text or "").strip(), link.get("title") or "")
    is_file = any(map(is_document, names)) or link.get("download") is not None or _is_download(link, href)
    return page.link(href) if is_file else None


def _is_download(link: Element, href: str) -> bool:
    """An address with no file's ending counts if both it and the words at the link speak of a file."""
    if not pattern("embedded", "download_address").search(href.lower()):
        return False
    said, previous, parent = fold(text_of(link)), link.getprevious(), link.getparent()
    before = (previous.tail if previous is not None else parent is not None and parent.text) or ""
    names_one_file = any(map(str.isdigit, href)) and not pattern("embedded", "download_pages").search(said)
    is_announced = pattern("embedded", "download_words").search(f"{fold(before)[-_BEFORE:]} {said}")
    return names_one_file and bool(is_announced or is_document(said) or "?" in href)


def _embedded(page: Page, node: Element) -> str | None:
    """The document that a frame shows, also through a viewer that takes its address as a parameter."""
    url = page.link(node.get(_EMBEDDING[str(node.tag)]))
    if url is None or not is_document(url):
        return None
    viewed = [value for _, value in parse_qsl(urlsplit(url).query) if "/" in value and is_document(value)]
    is_viewer = viewed and "viewer" in url.lower().partition("?")[0] and not is_document(without_query(url))
    return Page("", url).link(viewed[0]) if is_viewer else url
