"""Which style sheets a document has, in the order of the cascade."""

from collections.abc import Callable, Iterator, Mapping

from webcrawl.dom.css import applies_on_screen, imports_in
from webcrawl.parsing import Element
from webcrawl.urls import resolve

__all__ = ["imported_sheets", "sheet_elements", "sheets_of"]

_MAX_IMPORT_DEPTH = 8


def sheet_elements(root: Element) -> Iterator[Element]:
    """The `style` and `link` elements that a browser applies on a screen."""
    for node in root.iter("style", "link"):
        is_inert = next(node.iterancestors("noscript", "template"), None) is not None
        if _is_css(node) and not is_inert and applies_on_screen(node.get("media", "")):
            yield node


def imported_sheets(css: str, url: str) -> list[str]:
    """The absolute URLs that the sheet at `url` imports for a screen."""
    found = (_resolved(url, href) for href in imports_in(css))
    return list(dict.fromkeys(filter(None, found)))


def sheets_of(root: Element, base: str, link: Callable[[str], str | None], linked: Mapping[str, str]) -> list[str]:
    """The text of each sheet that we have. `link` makes an href absolute, and `linked` holds the sheets by URL."""
    seen: set[str | None] = set()

    def with_imports(css: str, url: str, room: int) -> Iterator[str]:
        for imported in imported_sheets(css, url) if linked and room else ():
            if imported in linked and imported not in seen:
                seen.add(imported)
                yield from with_imports(linked[imported], imported, room - 1)
        yield css

    sheets: list[str] = []
    for node in sheet_elements(root):
        if node.tag == "style":
            sheets += with_imports(node.text or "", base, _MAX_IMPORT_DEPTH)
        elif linked and (url := link(node.get("href", ""))) and url in linked:
            sheets += with_imports(linked[url], url, _MAX_IMPORT_DEPTH)
    return sheets


def _is_css(node: Element) -> bool:
    if node.tag == "style":
        return node.get("type", "").strip().lower() in ("", "text/css")
    relations = node.get("rel", "").lower().split()
    is_on = "alternate" not in relations and node.get("disabled") is None
    return "stylesheet" in relations and is_on and bool(node.get("href"))


def _resolved(base: str, href: str) -> str | None:
    try:
        return resolve(base, href)
    except ValueError:
        return None
