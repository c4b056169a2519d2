"""What a page itself says: its title, its text and its attachments, without the site's menus around them."""

import re
from collections.abc import Iterator

from lxml import etree

from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.visible import BLOCKS, UNSHOWN, is_hidden, squeeze, text_of
from webcrawl.words import words

__all__ = ["attachments_of", "content_of", "title_of"]

_FURNITURE_TAGS = UNSHOWN | {"aside", "button", "footer", "nav", "select"}
_FURNITURE_NAME = re.compile(
    rf"(?:^|\s)(?:(?:site|page|main|top)[-_]?)?(?:{'|'.join(words('content', 'furniture'))})(?:\s|$)", re.IGNORECASE
)
_DOCUMENT = re.compile(rf"\.(?:{'|'.join(words('content', 'documents'))})(?:$|[?&#;])", re.IGNORECASE)
_LINE_TAGS = BLOCKS - {"td", "th"}  # the cells of a row stay on one line
_LINK_SHARE = 0.5  # a line with more of its text in links is a menu entry or a teaser


def title_of(page: Page) -> str | None:
    title = page.tree.find(".//title")
    if title is None or not (title.text or "").strip():
        title = page.tree.find(".//h1")
    return None if title is None else text_of(title) or None


def attachments_of(page: Page) -> list[str]:
    """The links to documents, told by the file name in their address or in their text."""
    links = (
        page.link(href)
        for anchor in page.tree.iter("a")
        if (href := anchor.get("href")) and (_DOCUMENT.search(href) or _DOCUMENT.search((anchor.text or "").strip()))
    )
    return list(dict.fromkeys(link for link in links if link and not link.startswith(f"{page.url}#")))


@view
def content_of(page: Page) -> str:
    """The page's text, a block a line, without navigation and without lines that are mostly links."""
    lines = []
    for parts, linked in _lines(page.tree):
        line = squeeze("".join(parts))
        if line and linked <= _LINK_SHARE * len(line):
            lines.append(line)
    return "\n".join(lines)


def _is_furniture(node: Element) -> bool:
    if node.tag in _FURNITURE_TAGS:
        return True
    if not node.keys():
        return False
    named = node.tag != "body" and _FURNITURE_NAME.search(f"{node.get('class', '')} {node.get('id', '')}")
    # An unclosed header can swallow the whole page.
    return is_hidden(node) or (bool(named) and next(node.iter("h1", "main", "article", "table"), None) is None)


def _lines(root: Element) -> Iterator[tuple[list[str], int]]:
    """The pieces of each line, and how many of its characters stand in links."""
    parts: list[str] = []
    linked = open_links = 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, node in walk:
        tag = node.tag
        if tag in _LINE_TAGS and parts:
            yield parts, linked
            parts, linked = [], 0
        if tag == "a" and node.get("href") is not None:
            open_links += 1 if event == "start" else -1
        if event == "end":
            text = node.tail
        elif _is_furniture(node):
            walk.skip_subtree()
            continue
        else:
            text = f" {node.text or ''}" if tag in ("td", "th") else node.text
        if text:
            parts.append(text)
            linked += len(text.strip()) if open_links else 0
    yield parts, linked
