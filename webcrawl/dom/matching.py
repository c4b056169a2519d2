"""CSS selectors, matched from the element outward, so that a rule costs nothing on elements that it does not name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import cssselect
from cssselect.xpath import XPathExpr
from lxml import etree

from webcrawl.parsing import Element

__all__ = ["Selector", "keys_of", "selectors_in", "specificity_at"]

ANY = "*"

_NESTED = r"\\.|\[[^\]]*+\]|\((?:[^()]|\([^()]*+\))*+\)"
_ONE_OF_LIST = re.compile(rf"(?:{_NESTED}|[^,])++")
_PART = re.compile(rf"([.#]?(?:[\w-]|\\[^\da-fA-F])++)|([\s>+~]+)|:+[\w-]+|{_NESTED}")

Specificity = tuple[int, int, int]


class Selector(NamedTuple):
    """`names` are the ".class" and "#id" that a page must have for it to match. `key` is one that its subject has."""

    text: str
    names: frozenset[str]
    key: str


def selectors_in(text: str) -> Iterator[Selector]:
    for one in map(str.strip, _ONE_OF_LIST.findall(text)):
        names, key = set(), ANY
        for word, combinator in _PART.findall(one):
            if combinator:
                key = ANY
            elif word.startswith((".", "#")):
                names.add(key := word.replace("\\", ""))
            elif word:
                key = word.lower()
        yield Selector(one, frozenset(names), key)


def keys_of(element: Element) -> list[str]:
    """Every `Selector.key` that may match the element."""
    classes = (f".{name}" for name in element.get("class", "").split())
    return [ANY, str(element.tag), f"#{element.get('id', '')}", *classes]


def specificity_at(selector: Selector, element: Element) -> Specificity | None:
    """None if it does not match, as one for a pseudo-element or for a state such as `:hover` never does."""
    compiled = _compiled(selector.text)
    try:
        return compiled[1] if compiled and compiled[0](element) else None
    except etree.XPathError:
        return None


class _Outward(cssselect.HTMLTranslator):
    def xpath_descendant_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"ancestor::{left}[1]")

    def xpath_child_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"parent::{left}")

    def xpath_direct_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"preceding-sibling::*[1]/self::{left}")

    def xpath_indirect_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"preceding-sibling::{left}[1]")


@lru_cache(maxsize=8192)
def _compiled(text: str) -> tuple[etree.XPath, Specificity] | None:
    try:
        (selector,) = cssselect.parse(text)
        if selector.pseudo_element:
            return None
        return etree.XPath(_Outward().selector_to_xpath(selector, "self::"), regexp=False), selector.specificity()
    except (cssselect.SelectorError, etree.XPathError, ValueError, RecursionError):
        return None  # a browser also passes over a selector that it does not know
