"""What the markup around a control says of it."""

from itertools import islice

from webcrawl.dom.markup import is_named
from webcrawl.parsing import Element

_NEAR = 3  # ancestors


def with_ancestors(element: Element, levels: int = _NEAR) -> list[Element]:
    return [element, *islice(element.iterancestors(), levels)]


def with_wrapping(element: Element, children: int) -> list[Element]:
    """The elements that may carry a control's class: itself, its first children, and a parent that holds only it."""
    parent = element.getparent()
    return [element, *element[:children], *([parent] if parent is not None and len(parent) == 1 else [])]


def is_named_pager(element: Element) -> bool:
    return is_named(element, "paging", "pager_class")


def is_in_other_widget(element: Element, levels: int = _NEAR) -> bool:
    """A carousel or a calendar has arrows and numbers too."""
    return any(is_named(node, "paging", "other_class") for node in with_ancestors(element, levels))
