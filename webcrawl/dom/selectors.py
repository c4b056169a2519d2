"""A user's CSS or XPath, compiled."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from webcrawl.dom.aria import as_written
from webcrawl.errors import InputError
from webcrawl.parsing import Element

__all__ = ["Selector", "compile_selector"]

Selector = Callable[[Element], list[Element]]

# Scrapy's users end a selector so from habit; the element is what we need.
_SCRAPY_PSEUDO_ELEMENT = re.compile(r"::(?:text|attr\([^()]*\))\s*$")


@lru_cache(maxsize=256)
def compile_selector(text: str) -> Selector:
    """A function from a page's tree to the elements that match. An attribute or a text stands for its element."""
    try:
        path = HTMLTranslator().css_to_xpath(_SCRAPY_PSEUDO_ELEMENT.sub("", text))
    except SelectorError:
        path = text
    try:
        xpath = etree.XPath(path)
        gives_nodes = isinstance(xpath(etree.Element("html")), list)
    except (etree.XPathError, ValueError):
        gives_nodes = False
    if not gives_nodes:
        raise InputError(
            f"{text!r} is neither CSS nor an XPath that selects elements; "
            "write it like 'ul.news > li' or '//ul[@class=\"news\"]/li'"
        )

    def select(root: Element) -> list[Element]:
        if (written := as_written(root)) is not None and (found := matches(written)):
            twins = dict(zip(written.iter(), root.iter(), strict=True))
            return [twins[element] for element in found]
        return matches(root)

    def matches(root: Element) -> list[Element]:
        try:
            nodes = xpath(root)
        except etree.XPathError as error:  # a predicate is only checked once an element reaches it
            raise InputError(f"the XPath {text!r} cannot be evaluated: {error}") from error
        return list(dict.fromkeys(element for node in nodes if (element := _element_of(node)) is not None))

    return select


def _element_of(node: Any) -> Element | None:
    element: Element | None = node if etree.iselement(node) else getattr(node, "getparent", lambda: None)()
    return element
