"""A page's elements as a script sees them, by the DOM's names and by jQuery's. Nothing here changes them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from webcrawl.page import Page, view
from webcrawl.parsing import Element


@dataclass(frozen=True)
class Elements:
    """One element, or a selection of them."""

    nodes: tuple[Element, ...]

    @classmethod
    def of(cls, nodes: Iterable[Element | None]) -> "Elements":
        return cls(tuple(node for node in nodes if node is not None))


@dataclass(frozen=True)
class Dataset:
    node: Element


@view
def named_elements(page: Page) -> dict[str, Element]:
    """Forms and their fields, which a script reaches as properties."""
    nodes = reversed(list(page.tree.iter("form", "input", "select")))
    return {name: node for node in nodes for name in (node.get("id"), node.get("name")) if name}


def select(root: Element, css: str) -> list[Element]:
    try:
        return list(_xpath(css)(root))
    except (SelectorError, etree.XPathError, ValueError):  # jQuery has selectors of its own
        return []


@lru_cache(maxsize=256)
def _xpath(css: str) -> etree.XPath:
    return etree.XPath(HTMLTranslator().css_to_xpath(css))


def matching(nodes: Iterable[Element], css: str) -> list[Element]:
    nodes = list(nodes)
    if not (css and nodes):
        return nodes
    chosen = set(select(nodes[0].getroottree().getroot(), css))
    return [node for node in nodes if node in chosen]


def _children(node: Element | None) -> list[Element]:
    return [] if node is None else list(node.iterchildren("*"))


# From an element and a call's first argument, to other elements
STEPS: dict[str, Callable[[Element, str], list[Element]]] = {
    name: step
    for names, step in {
        "parent parentNode parentElement": lambda node, css: list(node.iterancestors())[:1],
        "parents": lambda node, css: matching(node.iterancestors(), css),
        "closest": lambda node, css: matching([node, *node.iterancestors()], css)[:1],
        "children cells": lambda node, css: matching(_children(node), css),
        "siblings": lambda node, css: matching((one for one in _children(node.getparent()) if one is not node), css),
        "next nextElementSibling": lambda node, css: list(node.itersiblings("*"))[:1],
        "prev previousElementSibling": lambda node, css: list(node.itersiblings("*", preceding=True))[:1],
        "find querySelector querySelectorAll getElementsByTagName": select,
        "getElementsByClassName": lambda node, name: select(node, f".{name}"),
        "getElementById": lambda node, name: [one for one in node.iter("*") if one.get("id") == name][:1],
        "getElementsByName": lambda node, name: [one for one in node.iter("*") if one.get("name") == name],
        "form": lambda node, css: list(node.iterancestors("form"))[:1],
        "forms": lambda node, css: list(node.iter("form")),
    }.items()
    for name in names.split()
}
