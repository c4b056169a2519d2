"""A wrapper: what was inferred of one template's list, with which its other pages are read."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Self

from webcrawl.dom.markup import is_named, step_of
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.urls import link_shape
from webcrawl.words import pattern
from webcrawl.wrappers.cells import Cell, row_cells
from webcrawl.wrappers.columns import Field, Slots, align, link_among, name_fields, title_among
from webcrawl.wrappers.cutting import Cutting
from webcrawl.wrappers.header import header_of
from webcrawl.wrappers.listing import Column, Listing, Role, Row, carried_names
from webcrawl.wrappers.locator import Locator
from webcrawl.wrappers.main_list import main_list
from webcrawl.wrappers.roles import is_filler

__all__ = ["Wrapper", "infer_wrapper", "is_list_page"]

_SAMPLE = 20  # rows to learn from
_CORE = 0.6


def infer_wrapper(page: Page, rows: str | None = None) -> "Wrapper | None":
    """The wrapper of the page's main list, or of the rows that the CSS or XPath `rows` selects."""
    if rows:
        locator = Locator(selector=rows)
        heads = (locator.groups(page.tree) or [[]])[0]
    elif found := main_list(page):
        locator, heads = Locator.of(found.region), [row.element for row in found.region.rows]
    else:
        return None
    return Wrapper(locator).fit(page, heads) if heads else None


def is_list_page(page: Page) -> bool:
    """Whether a list is what the page is for, and not something beside its text."""
    found = main_list(page)
    if found is None:
        return False
    has, region = found.features, found.region
    beside = has["in_aside"] or has["in_navigation"] or found.prose_beside > region.size
    return bool(has["paged"]) or not (beside or (has["linked"] < 0.5 and len(region.rows) < 10))


@dataclass
class Wrapper:
    locator: Locator
    fields: list[Field] = field(default_factory=list)
    header: dict[int, str] = field(default_factory=dict)
    cutting: Cutting = field(default_factory=Cutting)
    link: str | None = None  # a slot of the field that has the row's link
    lead: str | None = None  # where rows span siblings, a path that only their first has
    link_shapes: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[Column]:
        return [Column(one.name, one.role) for one in self.fields if one.name]

    def fit(self, page: Page, heads: list[Element]) -> Self | None:
        """Learn from the rows that begin with these elements."""
        self.header = header_of(heads)
        heads = [head for head in heads if not self._is_header(page, head)]
        every = set(heads)
        raw = [
            cells
            for head in heads[:: -(-len(heads) // _SAMPLE) or 1]
            if (cells := row_cells(page, self.locator.row_from(head, every)))
        ]
        if not raw:
            return None
        if self.locator.span:
            own = Counter(cell.path for cells in raw for cell in cells if cell.path[:1] not in ("+", "<", ">"))
            trailing = {
                cell.path for node in self.locator.row_from(heads[0], every)[1:] for cell in row_cells(page, [node])
            }
            self.lead = max(
                own, key=lambda path: (own[path] >= _CORE * len(raw), path not in trailing, own[path]), default=None
            )
        self.cutting.learn_splits(raw, self.header)
        self._learn_fields(raw)
        if self.cutting.learn_joins(raw, self.header, self.fields):
            self._learn_fields(raw)
        self._add_empty_tracks()
        return self if self.columns else None

    def apply(self, page: Page) -> Listing | None:
        """The page's rows; None if it is of another template. A cell never seen before gets a new column."""
        rows = self.locate(page)
        return None if rows is None else Listing(self.columns, [self._row(page, row) for _, row in rows])

    def locate(self, page: Page) -> list[tuple[Element, Slots]] | None:
        """The first element and the cells of each row."""
        groups = self.locator.groups(page.tree)
        if groups is None:
            return None
        rows = max((self._rows(page, group) for group in groups), key=len)
        if rows and self.header and not self._has_same_header(rows):
            return None
        if not self._has_same_core([row for _, row in rows]):
            return None
        rows = [
            (head, self._with_link_in_place(row))
            for head, row in (self._pinned(page, rows[0][0]) + rows if rows else ())
        ]
        added = align([row for _, row in rows], self.fields)
        name_fields(added, {one.name for one in self.fields}, None, self.header)
        self.fields += added
        for one in self.fields:
            one.cells = []
        return rows

    def title_in(self, row: Slots) -> Cell | None:
        slots = (slot for one in self.fields if one.role is Role.TITLE for slot in one.slots)
        return next((row[slot] for slot in slots if slot in row), None)

    def inherit(self, old: list[Column], listing: Listing, known: dict[int, dict[str, str | None]]) -> None:
        """Take over the names of an earlier wrapper's columns. `known` has old cells of rows, by their places."""
        names = carried_names(old, listing, known, named=set(self.header.values()) | set(self.cutting.labels))
        for one in self.fields:
            one.name = names.get(one.name, one.name)

    def to_json(self) -> str:
        fields = [[one.slots, one.name, one.role, one.core] for one in self.fields]
        return json.dumps(
            vars(self) | {"locator": asdict(self.locator), "cutting": asdict(self.cutting), "fields": fields}
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        saved = json.loads(text)
        saved["locator"] = Locator(**saved["locator"])
        saved["cutting"] = Cutting(**saved["cutting"])
        saved["fields"] = [Field(slots, name, Role(role), core) for slots, name, role, core in saved["fields"]]
        saved["header"] = {int(track): name for track, name in saved["header"].items()}
        return cls(**saved)

    def _learn_fields(self, raw: list[list[Cell]]) -> None:
        rows = [self.cutting.slots(cells) for cells in raw]
        self.fields = align(rows, [])
        title = title_among(self.fields, rows, self.header)
        link = link_among(self.fields, title, len(rows))
        name_fields(self.fields, set(), title, self.header)
        for one in self.fields:
            one.core = len(one.cells) >= _CORE * len(rows) and (bool(one.name) or one is link)
        self.link = link.slots[0] if link else None
        shapes = Counter(link_shape(cell.href) for cell in (link.cells if link else ()) if cell.href)
        self.link_shapes = [shape for shape, count in shapes.most_common(5) if count > 1 or len(rows) < 3]

    def _add_empty_tracks(self) -> None:
        """A column that is empty on this page is still one of the list's."""
        names = {one.name for one in self.fields} | {self.header.get(one.cells[0].track) for one in self.fields}
        for track in self.cutting.whole:
            if self.header[track] not in names:
                names.add(self.header[track])
                place = sum(not one.cells or 0 <= one.cells[0].track < track for one in self.fields)
                self.fields.insert(place, Field([f"{track}|text|0"], self.header[track]))

    def _is_header(self, page: Page, head: Element) -> bool:
        cells = [cell for cell in row_cells(page, [head]) if cell.text] if self.header else []
        return bool(cells) and all(cell.text in self.header.get(cell.track, "") for cell in cells)

    def _has_same_header(self, rows: list[tuple[Element, Slots]]) -> bool:
        """False if the columns have moved under the same markup."""
        now = header_of([head for head, _ in rows[:1] + rows[-1:]][-len(rows) :])
        return not any(name in self.header.values() and self.header.get(track) != name for track, name in now.items())

    def _has_same_core(self, rows: list[Slots]) -> bool:
        """False if most rows have their link somewhere else: they are another list's, in the same kind of box."""
        link = self._link_field
        return (
            bool(self.locator.selector)
            or link is None
            or 3 * sum(not row.keys().isdisjoint(link.slots) for row in rows) >= len(rows)
        )

    def _rows(self, page: Page, elements: list[Element]) -> list[tuple[Element, Slots]]:
        if self.locator.span:
            elements = [element for element in elements if self._leads(page, element)]
        heads = set(elements)
        rows = [(head, self.cutting.slots(row_cells(page, self.locator.row_from(head, heads)))) for head in elements]
        fits = self._fitting()
        adverts = {head for head in elements if is_named(head, "columns", "advert")}
        if self.locator.selector or len(adverts) > len(elements) / 2:
            adverts = set()
        return [
            (head, row)
            for head, row in rows
            if row and head not in adverts and fits(row) and not self._is_header(page, head)
        ]

    def _pinned(self, page: Page, first: Element) -> list[tuple[Element, Slots]]:
        """Rows in a block of their own over a dated list. Each has a date, and one link of the list's kind."""
        if not any(one.role is Role.DATE and one.core for one in self.fields):
            return []
        rows = ((head, self.cutting.slots(row_cells(page, [head]))) for head in self.locator.above(first))
        return [(head, row) for head, row in rows if self._could_be_pinned(row)]

    def _could_be_pinned(self, row: Slots) -> bool:
        link = (
            any("|date|" in slot for slot in row) and len({c.href for c in row.values()}) <= 2 and self._usual_link(row)
        )
        return bool(link and len(link.text.encode("utf-8", "replace")) > 12)

    def _with_link_in_place(self, row: Slots) -> Slots:
        """A row in other markup has its title where its link of the usual kind is."""
        link = self._link_field
        usual = link and link.role is Role.TITLE and row.keys().isdisjoint(link.slots) and self._usual_link(row)
        return {link.slots[0] if cell is usual else slot: cell for slot, cell in row.items()} if link and usual else row

    @property
    def _link_field(self) -> Field | None:
        return next((one for one in self.fields if self.link in one.slots and one.core), None)

    def _leads(self, page: Page, element: Element) -> bool:
        same_step = self.locator.head in (None, step_of(element))
        return same_step and (self.lead is None or any(cell.path == self.lead for cell in row_cells(page, [element])))

    def _fitting(self) -> Callable[[Slots], bool]:
        """A test that tells a row from an advert, a toolbar or a pager among the rows."""
        core = [one.slots for one in self.fields if one.core]
        link = self._link_field

        def fits(row: Slots) -> bool:
            if self.locator.selector:
                return True
            first = next(iter(row.values()))
            is_sum = (
                not first.href and len(first.text) < 12 and pattern("columns", "total").fullmatch(first.text.lower())
            )
            if is_sum or all(is_filler(cell.text) or not cell.text for cell in row.values()):
                return False
            share = sum(any(slot in row for slot in slots) for slots in core) / len(core) if core else 1.0
            own = link and next((row[slot] for slot in link.slots if slot in row), None)
            if link is None or share >= (0.75 if own and own.href else 0.99):
                return share > 0.5
            if share > 0.6 and len(core) > 3:
                return True
            usual = self._usual_link(row)
            return bool(own and own.href and share > 0.5) or (
                usual is not None and (share >= 0.3 or len(usual.text) > 12)
            )

        return fits

    def _usual_link(self, row: Slots) -> Cell | None:
        """The longest text that links to a page of the kind that the rows link to."""
        linked = (cell for cell in row.values() if cell.href and cell.text and not is_filler(cell.text))
        alike = (cell for cell in linked if link_shape(cell.href) in self.link_shapes and not cell.text.isdecimal())
        return max(alike, key=lambda cell: len(cell.text), default=None)

    def _row(self, page: Page, row: Slots) -> Row:
        values: dict[str, str | None] = {}
        href = None
        for one in self.fields:
            cell = next((row[slot] for slot in one.slots if slot in row), None)
            has_link = self.link in one.slots
            if cell is None and has_link:
                cell = self._usual_link(row)
            if one.name:
                values[one.name] = (cell and cell.text) or None
            if has_link and cell:
                href = cell.href
        return Row(values, page.link(href))
