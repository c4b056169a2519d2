"""The concepts of words/forum.toml, and the rules that read their values."""

import re
from functools import cache, lru_cache

from webcrawl.dom.conventions import date_on
from webcrawl.dom.markup import has_name
from webcrawl.errors import InputError
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.text.dates import is_date
from webcrawl.text.labels import ends_in_colon
from webcrawl.text.quantities import read_count
from webcrawl.words import languages, pattern
from webcrawl.wrappers.cells import Cell
from webcrawl.wrappers.roles import is_filler

Value = str | int | None

_FIELDS = ("title", "author", "replies", "views", "date", "content")
_MAX_NAME = 40
_HOST = re.compile(r"^(?:\w+:)?//[^/]*")
_WORDED = re.compile(r"[^\W\d_]")


@lru_cache(maxsize=8192)
def says(concept: str, text: str) -> bool:
    return bool(pattern("forum", concept).search(text.lower()))


def has_class(concept: str, element: Element, levels: int = 1) -> bool:
    """Whether the element, or one of its nearest ancestors, has a class that names the concept."""
    node: Element | None = element
    while node is not None and levels:
        if _names_concept(concept, node.get("class"), node.get("id")):
            return True
        node, levels = node.getparent() if levels > 1 else None, levels - 1
    return False


@lru_cache(maxsize=16384)
def _names_concept(concept: str, classes: str | None, name: str | None) -> bool:
    return has_name(classes, name, "forum", f"{concept}_class")


@lru_cache(maxsize=16384)
def leads_to(concept: str, href: str | None) -> bool:
    return bool(href) and says(f"{concept}_address", (href if concept == "forum" else _HOST.sub("", href or "")) or "")


@lru_cache(maxsize=8192)
def could_be_name(text: str) -> bool:
    if not 0 < len(text) <= _MAX_NAME or text.count(" ") > 4 or text[0] == "#" or ends_in_colon(text):
        return False
    return not (is_filler(text) or is_date(text) or pattern("forum", "not_name").fullmatch(text.lower()))


def is_worded(text: str) -> bool:
    return bool(_WORDED.search(text))


def extras_in(page: Page, cells: list[Cell], header: dict[int, str]) -> dict[str, Value]:
    """The values of the user's own concepts: each from the first cell that its words name."""
    extras: dict[str, Value] = {}
    for concept, rule in _extra_concepts().items():
        values = (_read(page, rule, cell.text) for cell in cells if _holds(concept, rule, cell, header))
        extras[concept] = next((value for value in values if value is not None), None)
    return extras


def _holds(concept: str, rule: str, cell: Cell, header: dict[int, str]) -> bool:
    """By its label, its column or its class. A count or a date may also be named in the cell's own text."""
    if says(concept, cell.label or header.get(cell.track, "")) or has_class(concept, cell.element, 2):
        return True
    return rule in ("count", "date") and len(cell.text) < _MAX_NAME and says(concept, cell.text)


@cache
def _extra_concepts() -> dict[str, str]:
    concepts = {name: rule for table in languages("forum").values() for name, rule in table.get("concepts", {}).items()}
    for name, rule in concepts.items():
        if rule not in ("text", "name", "count", "date"):
            raise InputError(f"forum.toml: the rule of '{name}' must be text, name, count or date")
    return {name: rule for name, rule in concepts.items() if name not in _FIELDS}


def _read(page: Page, rule: str, text: str) -> Value:
    if rule == "count":
        return read_count(text)
    if rule == "date":
        return span.iso if (span := date_on(page, text)) else None
    return text if text and (rule == "text" or could_be_name(text)) else None
