"""How many rows and pages a pager says that its list has."""

import re
from collections.abc import Iterable
from itertools import islice

from webcrawl.dom.visible import text_of
from webcrawl.paging.surroundings import with_ancestors
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold
from webcrawl.words import pattern

_MAX_TEXT = 300
_MAX_ELEMENTS = 150
_LEVELS = 5
_MAX_LABEL = 12  # a link with more text is a row's title
_MAX_DIGITS = 11
_CURRENT = re.compile(r"第 ?(\d+) ?[页頁]|(?<![\d/])(\d+) ?/ ?\d+(?![\d/])|(?:page|seite|pagina|página) (\d+) \w+ \d")


def text_around(elements: Iterable[Element]) -> str:
    """The text of the largest small parts of the page that hold these elements."""
    return fold(" | ".join(dict.fromkeys(map(_widest_text, elements))))


def _widest_text(element: Element) -> str:
    text = ""
    for node in with_ancestors(element, _LEVELS):
        is_large = next(islice(node.iter(), _MAX_ELEMENTS + 1, None), None) is not None
        if is_large or len(wider := text_of(node)) > _MAX_TEXT or (text and _holds_rows(node)):
            break
        text = wider
    return text


def _holds_rows(node: Element) -> bool:
    return sum(len(anchor.text or "") > _MAX_LABEL for anchor in node.iter("a")) > 1


def stated(text: str, what: str) -> int | None:
    """`what` is "total_rows" or "total_pages"."""
    return _number(pattern("paging", what).search(text))


def stated_page(text: str) -> int | None:
    return _number(_CURRENT.search(text))


def _number(match: re.Match[str] | None) -> int | None:
    digits = re.sub(r"\D", "", match[match.lastindex or 0]) if match else ""
    return int(digits) if 0 < len(digits) <= _MAX_DIGITS else None
