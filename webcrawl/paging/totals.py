"""How many rows and pages a pager says that its list has."""

import re
from collections.abc import Iterable

from webcrawl.dom.visible import text_of
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold
from webcrawl.words import pattern

_MAX_TEXT = 300
_MAX_ELEMENTS = 150
_CURRENT = re.compile(r"第 ?(\d+) ?[页頁]|(?<![\d/])(\d+) ?/ ?\d+(?![\d/])|(?:page|seite|pagina|página) (\d+) \w+ \d")


def text_around(elements: Iterable[Element]) -> str:
    """The text of the largest small parts of the page that hold these elements."""
    texts = []
    for element in elements:
        text = ""
        for node in [element, *element.iterancestors()][:6]:
            if any(n > _MAX_ELEMENTS for n, _ in zip(range(_MAX_ELEMENTS + 2), node.iter(), strict=False)):
                break
            if len(wider := text_of(node)) > _MAX_TEXT or (
                text and sum(len(a.text or "") > 12 for a in node.iter("a")) > 1
            ):
                break
            text = wider
        texts.append(text)
    return fold(" | ".join(dict.fromkeys(texts)))


def stated(text: str, what: str) -> int | None:
    """`what` is "total_rows" or "total_pages"."""
    return _number(pattern("paging", what).search(text))


def stated_page(text: str) -> int | None:
    return _number(_CURRENT.search(text))


def _number(match: re.Match[str] | None) -> int | None:
    digits = re.sub(r"\D", "", match[match.lastindex or 0]) if match else ""
    return int(digits) if 0 < len(digits) < 12 else None
