"""What a page itself says: its title and its text, without the site's menus around them."""

import re

from webcrawl.dom.lines import lines_in
from webcrawl.dom.visible import text_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.words import words

__all__ = ["content_of", "is_boilerplate", "title_of"]

_BOILERPLATE_TAGS = frozenset({"aside", "footer", "nav"})
_BOILERPLATE_NAME = re.compile(
    rf"(?:^|\s)(?:(?:site|page|main|top)[-_]?)?(?:{'|'.join(words('content', 'furniture'))})(?:\s|$)", re.IGNORECASE
)
_LINK_SHARE = 0.5  # a line with more of its text in links is a menu entry or a teaser


def title_of(page: Page) -> str | None:
    title = page.tree.find(".//title")
    if title is None or not (title.text or "").strip():
        title = page.tree.find(".//h1")
    return None if title is None else text_of(title) or None


@view
def content_of(page: Page) -> str:
    """The page's text, a block a line, without navigation and without lines that are mostly links."""
    lines = lines_in(page.tree, is_boilerplate)
    return "\n".join(line.text for line in lines if line.linked <= _LINK_SHARE * len(line.text))


def is_boilerplate(node: Element) -> bool:
    if node.tag in _BOILERPLATE_TAGS:
        return True
    if not node.keys():
        return False
    named = node.tag != "body" and _BOILERPLATE_NAME.search(f"{node.get('class', '')} {node.get('id', '')}")
    # An unclosed header can swallow the whole page.
    return bool(named) and next(node.iter("h1", "main", "article", "table"), None) is None
