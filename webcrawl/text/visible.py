"""The text that an element shows to a reader."""

import re
import unicodedata

from lxml import etree

from webcrawl.parsing import Element

__all__ = ["BLOCKS", "UNSHOWN", "fold", "is_hidden", "squeeze", "text_of"]

BLOCKS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table tbody td tfoot th thead "
    "tr ul".split()
)
UNSHOWN = frozenset({"head", "iframe", "noscript", "script", "style", "svg", "template", "title"})

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def squeeze(text: str) -> str:
    """The text with each run of white space as one space, and none at the ends."""
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which texts are compared: without case, width or extra white space."""
    return squeeze(unicodedata.normalize("NFKC", text).casefold())


def is_hidden(element: Element) -> bool:
    """Whether the element's own attributes hide it. Style sheets are not read."""
    style = element.get("style")
    return bool(style and _HIDING_STYLE.search(style)) or element.get("hidden") is not None


def text_of(element: Element) -> str:
    """The element's text on one line, with a space for each break or block, and without hidden descendants."""
    if not len(element):
        return squeeze(element.text or "")
    parts = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        if node.tag in BLOCKS:
            parts.append(" ")
        if event == "end":
            if node is not element:
                parts.append(node.tail or "")
        elif node is not element and (node.tag in UNSHOWN or is_hidden(node)):
            walk.skip_subtree()
        else:
            parts.append(node.text or "")
    return squeeze("".join(parts))
