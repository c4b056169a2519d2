"""Parsing HTML whole, including what libxml2 would drop in silence."""

import re
from itertools import takewhile
from typing import TypeAlias

from lxml import etree

from webcrawl.errors import PageError

__all__ = ["Element", "parse_html"]

Element: TypeAlias = etree._Element

_LISTS = ("ul", "ol", "menu")
_HEAD_TAGS = frozenset("base link meta noscript script style template title".split())

MAX_DEPTH = 2048  # libxml2's own limit

# Browsers put what follows these tags into the body; libxml2 puts it outside the tree.
_EARLY_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_FORMATTING = re.compile(rb"</?(?:font|span|b|i|u|em|strong|center|small|big|o:p)(?:\s[^<>]*)?>", re.IGNORECASE)


def parse_html(text: str) -> Element:
    """The root of the document, without comments. An empty document has an empty body."""
    markup = _EARLY_END.sub(b"", text.encode("utf-8", "replace"))
    root = _parse(markup)
    if root is None:
        root = _parse(_FORMATTING.sub(b"", markup))  # formatting that is never closed is what nests so deep
    if root is None:
        raise PageError(f"its elements nest deeper than the limit of {MAX_DEPTH:,}")
    _close_head(root)
    _close_items(root)
    return root


def _close_head(root: Element) -> None:
    """To a browser an `article` or a `main` ends the head; libxml2 only knows that of older tags."""
    head = root.find("head")
    strays = [] if head is None else [node for node in head if node.tag not in _HEAD_TAGS]
    if strays:
        body = root.find("body")
        body = etree.SubElement(root, "body") if body is None else body
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
        body[:0] = strays


def _close_items(root: Element) -> None:
    """To a browser an `li` ends the one before it, even past an open `span`; to libxml2 it does not."""
    for item in reversed(
        [item for item in root.iter("li") if (parent := item.getparent()) is not None and parent.tag not in _LISTS]
    ):
        outer = next(item.iterancestors("li", "table", *_LISTS), None)
        if outer is not None and outer.tag == "li":
            later = list(takewhile(lambda node: node.tag == "li", item.itersiblings()))
            for node in reversed([item, *later]):
                outer.addnext(node)


def _parse(markup: bytes) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root: Element | None = etree.fromstring(markup, parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        return None
    return etree.fromstring(b"<html><body></body></html>") if root is None else root
