"""Where a page says that its list stands, whether or not any rows are there: its heading, its pager, its total."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from webcrawl.dom.content import title_of
from webcrawl.dom.markup import HEADINGS
from webcrawl.dom.outline import Node, Outline, outline_of
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.text.normalize import fold
from webcrawl.words import pattern

TITLE_SIZE = 24  # bytes; a link with as much text is some row's, and no tab, filter or page number
_TITLE_PARTS = re.compile(r"\s+[-–—:·»]\s+|\s*[_|—]+\s*|(?<![a-z])-+|-+(?![a-z])")
_TRAIL_SEPARATORS = (">", "›", "»", "→", "/")
_LEAD = 30  # pieces between a heading and its list
_TAIL = 14  # pieces after a list, in which its pager is
_CAPTION = 3  # pieces before a list: its caption, a picture and a link to more
_MAX_LABEL = 40  # characters


@dataclass(eq=False)
class Signposts:
    """Places are those of the outline's pieces."""

    page: Page
    outline: Outline

    def features(self, start: int, end: int, rows: int) -> dict[str, float]:
        """What the surroundings say of `rows` rows that lie from `start` up to `end`."""
        lead, tail = self._lead(start), self._tail(end)
        captions = [self._label(place) for place in lead[:_CAPTION]]
        total = _total(tail) if _total(tail) is not None else _total(captions[::-1])
        return {
            "under_heading": self._is_under_heading(start, lead),
            "above_heading": self.heading is not None and end <= self.heading and start < self.heading,
            "captioned": bool(self._own) and not self._subheadings.isdisjoint(lead[:_CAPTION]),
            "called_aside": _any_says("columns", "aside_caption", captions),
            "called_latest": _any_says("columns", "latest_caption", captions),
            "has_more": _any_says("columns", "more", captions + tail[:1]),
            "pager_follows": is_pager(tail),
            "total_agrees": total == rows,
            "total_disagrees": total is not None and total < rows,
        }

    @cached_property
    def heading(self) -> int | None:
        """The first place at which the page's own matter surely has begun."""
        sure = self._trails | {place for place in self._names if place in self._headings}
        return min(sure, default=None)

    @cached_property
    def nodes(self) -> dict[Element, Node]:
        return {child.element: child for _, children in self.outline.families for child in children}

    def place_of(self, element: Element) -> int:
        """Where the element's text begins, or would if it had any."""
        is_after_text = False
        for node in (element, *element.iterancestors()):
            if known := self.nodes.get(node):
                return known.end if is_after_text else known.start
            for sibling in node.itersiblings(preceding=True):
                if known := self.nodes.get(sibling):
                    return known.end
                is_after_text |= sibling.tag not in ("head", "script", "style") and _has_text(sibling)
        return len(self.outline.texts) if is_after_text else 0

    @cached_property
    def _headings(self) -> dict[int, Element]:
        return {self.place_of(node): node for node in self.page.tree.iter(*HEADINGS) if _has_text(node)}

    @cached_property
    def _names(self) -> set[int]:
        """Where the page names itself: in an h1, or in words from its title. The first of all is the site's name."""
        parts = set(_TITLE_PARTS.split(fold(title_of(self.page) or ""))) - {""}
        places = {place for place, label in self._unlinked_labels() if label in parts}
        places |= {place for place, node in self._headings.items() if node.tag == "h1"}
        places = {place for place in places if place < len(self.outline.texts) and self.outline.anchors[place] is None}
        return places - {0} or places

    @cached_property
    def _trails(self) -> set[int]:
        """Where breadcrumbs begin."""
        return {place for place, label in self._unlinked_labels() if self._begins_trail(place, label)}

    @cached_property
    def _own(self) -> set[int]:
        return self._names | self._trails

    @cached_property
    def _subheadings(self) -> set[int]:
        return self._headings.keys() - self._own

    def _begins_trail(self, place: int, label: str) -> bool:
        if label.startswith(_TRAIL_SEPARATORS) and place:
            return bool(pattern("columns", "home").fullmatch(self._label(place - 1)))
        return bool(pattern("columns", "trail").match(label))

    def _unlinked_labels(self) -> Iterator[tuple[int, str]]:
        return ((place, self._label(place)) for place, anchor in enumerate(self.outline.anchors) if anchor is None)

    def _label(self, place: int) -> str:
        text = self.outline.texts[place]
        return fold(text) if len(text) < _MAX_LABEL else ""

    def _is_open(self, place: int) -> bool:
        """Whether this piece may stand between a list and its signposts."""
        is_title = self.outline.anchors[place] is not None and self.outline.sizes[place] >= TITLE_SIZE
        return not is_title and place not in self._own

    def _lead(self, start: int) -> list[int]:
        """The places before a list, the nearest first, back to the page's heading or to another list."""
        return list(takewhile(self._is_open, range(start - 1, max(start - _LEAD, 0) - 1, -1)))

    def _tail(self, end: int) -> list[str]:
        places = takewhile(self._is_open, range(end, min(end + _TAIL, len(self.outline.texts))))
        return [self._label(place) for place in places]

    def _is_under_heading(self, start: int, lead: list[int]) -> bool:
        labels = [self._label(place) for place in lead]
        is_in_box = any(_any_says("columns", key, labels[:_CAPTION]) for key in ("aside_caption", "latest_caption"))
        return start - len(lead) - 1 in self._own and not is_in_box and self._subheadings.isdisjoint(lead)


@view
def signposts_of(page: Page) -> Signposts:
    return Signposts(page, outline_of(page))


def is_pager(labels: list[str]) -> bool:
    """Whether these short texts, in lower case, have page numbers or a pager's words."""
    numbers = [int(label) for label in labels if label.isdecimal()]
    counts = len(numbers) > 1 and numbers[1] == numbers[0] + 1
    return counts or _any_says("paging", "beside_pager", labels)


def _total(labels: list[str]) -> int | None:
    match = pattern("paging", "total_rows").search(" ".join(labels))
    digits = match[match.lastindex or 0].replace(",", "") if match else ""
    return int(digits) if digits.isdecimal() else None


def _any_says(subject: str, key: str, labels: list[str]) -> bool:
    return any(map(pattern(subject, key).search, labels))


def _has_text(element: Element) -> bool:
    return any(str(text).strip() for text in element.itertext())
