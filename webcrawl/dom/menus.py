"""Whether an element is a site's menu, or stands in one."""

from itertools import islice

from webcrawl.dom.markup import is_named
from webcrawl.parsing import Element

__all__ = ["in_menu", "is_menu"]

_REACH = 4  # ancestors; one further up is more often a frame of the page that is named after its menu


def is_menu(node: Element) -> bool:
    """By its tag or its name. A footer, a pager and a trail of breadcrumbs are menus too."""
    return node.tag in ("nav", "footer") or (
        node.tag not in ("body", "html") and is_named(node, "columns", "navigation")
    )


def in_menu(element: Element, reach: int = _REACH) -> bool:
    return any(map(is_menu, islice(element.iterancestors(), reach)))
