"""A wrapper: what was inferred of one template's list, with which its other pages are read."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Self

from webcrawl.dom.markup import is_named, step_of
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.urls import link_shape
from webcrawl.words import pattern
from webcrawl.wrappers.cells import Cell, row_cells
from webcrawl.wrappers.columns import Field, Slots, align, link_among, name_fields, title_among
from webcrawl.wrappers.date_groups import HEADING_SLOTS, headings_over, with_heading
from webcrawl.wrappers.dated_titles import with_dated_title
from webcrawl.wrappers.grouped_list import grouped_list
from webcrawl.wrappers.handles import handles_in
from webcrawl.wrappers.header import header_of
from webcrawl.wrappers.listing import Column, Listing, Role, Row, carried_names
from webcrawl.wrappers.locator import Locator
from webcrawl.wrappers.main_list import main_list
from webcrawl.wrappers.roles import is_filler
from webcrawl.wrappers.segmentation import Segmentation

__all__ = ["Wrapper", "infer_wrapper", "is_list_page"]

_SAMPLE = 20  # rows to learn from
_CORE = 0.6  # the share of the rows that have a core field
_MAX_LINK_SHAPES = 5
_FEW_ROWS = 3  # among fewer, a link's shape need not recur
_MAX_LABEL = 12  # a link with more text is a title

# The share of the core fields that make an element a row.
_SHARE_ALONE = 0.99
_SHARE_IF_MANY = 0.6  # of more than `_MANY_FIELDS`
_SHARE_WITH_LINK = 0.5  # in its place; also where rows have no links
_SHARE_WITH_USUAL_LINK = 0.3  # anywhere in it
_MANY_FIELDS = 3


def infer_wrapper(page: Page, rows: str | None = None) -> "Wrapper | None":
    """The wrapper of the page's main list, or of the rows that the CSS or XPath `rows` selects."""
    if rows:
        locator = Locator(selector=rows)
        heads = (locator.groups(page.tree) or [[]])[0]
    elif grouped := grouped_list(page):
        locator, heads = grouped
    elif found := main_list(page):
        locator, heads = Locator.of(found.region), [row.element for row in found.region.rows]
    else:
        return None
    return Wrapper(locator).fit(page, heads) if heads else None


def is_list_page(page: Page) -> bool:
    """Whether a list is what the page is for, and not something beside its text."""
    found = main_list(page)
    return found.is_main_content if found else grouped_list(page) is not None


@dataclass
class Wrapper:
    locator: Locator
    fields: list[Field] = field(default_factory=list)
    header: dict[int, str] = field(default_factory=dict)
    segmentation: Segmentation = field(default_factory=Segmentation)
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
        every, dates = set(heads), self._headings(page, heads)
        raw = [
            with_heading(dates.get(head), cells)
            for head in heads[:: -(-len(heads) // _SAMPLE) or 1]
            if (cells := row_cells(page, self.locator.row_from(head, every)))
        ]
        if not raw:
            return None
        if self.locator.span:
            self.lead = _lead_path(page, raw, self.locator.row_from(heads[0], every)[1:])
        self.segmentation.learn_splits(raw, self.header)
        self._learn_fields(raw)
        if self.segmentation.learn_joins(raw, self.header, self.fields):
            self._learn_fields(raw)
        self._add_empty_tracks()
        return self if self.columns else None

    def apply(self, page: Page) -> Listing | None:
        """The page's rows; None if it is of another template. A cell never seen before gets a new column."""
        rows = self.locate(page)
        if rows is None:
            return None
        heads = {head for head, _ in rows}
        return Listing(self.columns, [self._row(page, row, self.locator.row_from(head, heads)) for head, row in rows])

    def locate(self, page: Page) -> list[tuple[Element, Slots]] | None:
        """The first element and the cells of each row."""
        groups = self.locator.groups(page.tree)
        if groups is None:
            return None
        rows = max((self._rows(page, group) for group in groups), key=len)
        if self._misses_groups(page, len(rows)):
            return None
        if rows:
            if not (self._has_same_header(rows) and self._has_same_core([row for _, row in rows])):
                return None
            rows = [(head, self._with_link_in_place(row)) for head, row in self._pinned(page, rows[0][0]) + rows]
        self._add_fields([row for _, row in rows])
        return rows

    def last_heading(self, page: Page) -> str | None:
        """The date over the page's last row, whose group may go on on the next page."""
        heads = [head for head, _ in self.locate(page) or ()] if self.locator.heading else []
        return self._headings(page, heads).get(heads[-1]) if heads else None

    def title_in(self, row: Slots) -> Cell | None:
        return _cell_of(row, [slot for one in self.fields if one.role is Role.TITLE for slot in one.slots])

    def inherit(self, old: list[Column], listing: Listing, known: dict[int, dict[str, str | None]]) -> None:
        """Take over the names of an earlier wrapper's columns. `known` has old cells of rows, by their places."""
        names = carried_names(old, listing, known, named=set(self.header.values()) | set(self.segmentation.labels))
        for one in self.fields:
            one.name = names.get(one.name, one.name)

    def to_json(self) -> str:
        saved = {
            "locator": asdict(self.locator),
            "fields": [[one.slots, one.name, one.role, one.core] for one in self.fields],
            "header": self.header,
            "cutting": asdict(self.segmentation),  # its key in every stored wrapper
            "link": self.link,
            "lead": self.lead,
            "link_shapes": self.link_shapes,
        }
        return json.dumps(saved)

    @classmethod
    def from_json(cls, text: str) -> Self:
        saved = json.loads(text)
        saved["locator"] = Locator(**saved["locator"])
        saved["segmentation"] = Segmentation(**saved.pop("cutting"))
        saved["fields"] = [Field(slots, name, Role(role), core) for slots, name, role, core in saved["fields"]]
        saved["header"] = {int(track): name for track, name in saved["header"].items()}
        return cls(**saved)

    def _learn_fields(self, raw: list[list[Cell]]) -> None:
        rows = list(map(self._slots, raw))
        self.fields = align(rows, [])
        title = title_among(self.fields, rows, self.header)
        link = link_among(self.fields, title, len(rows))
        name_fields(self.fields, set(), title, self.header)
        for one in self.fields:
            one.core = len(one.cells) >= _CORE * len(rows) and (bool(one.name) or one is link)
        self.link = link.slots[0] if link else None
        self.link_shapes = _usual_shapes(link.cells, len(rows)) if link else []

    def _add_fields(self, rows: list[Slots]) -> None:
        """For the cells that no field has yet."""
        added = align(rows, self.fields)
        name_fields(added, {one.name for one in self.fields}, None, self.header)
        self.fields += added
        for one in self.fields:
            one.cells = []

    def _add_empty_tracks(self) -> None:
        """A column that is empty on this page is still one of the list's."""
        names = {one.name for one in self.fields} | {self.header.get(one.cells[0].track) for one in self.fields}
        for track in self.segmentation.whole:
            if self.header[track] not in names:
                names.add(self.header[track])
                place = sum(not one.cells or 0 <= one.cells[0].track < track for one in self.fields)
                self.fields.insert(place, Field([f"{track}|text|0"], self.header[track]))

    def _is_header(self, page: Page, head: Element) -> bool:
        cells = [cell for cell in row_cells(page, [head]) if cell.text] if self.header else []
        return bool(cells) and all(cell.text in self.header.get(cell.track, "") for cell in cells)

    def _has_same_header(self, rows: list[tuple[Element, Slots]]) -> bool:
        """False if the columns have moved under the same markup."""
        if not self.header:
            return True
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
        adverts, fits = self._adverts(elements), self._fitting()
        return [
            (head, row)
            for head, row in self._cut(page, elements)
            if row and head not in adverts and fits(row) and not self._is_header(page, head)
        ]

    def _cut(self, page: Page, heads: list[Element]) -> Iterator[tuple[Element, Slots]]:
        every, dates = set(heads), self._headings(page, heads)
        for head in heads:
            cells = row_cells(page, self.locator.row_from(head, every))
            yield head, self._slots(with_heading(dates.get(head), cells))

    def _slots(self, cells: list[Cell]) -> Slots:
        title_paths = [slot.partition("|")[0] for one in self.fields if one.role is Role.TITLE for slot in one.slots]
        return self.segmentation.slots(with_dated_title(cells, title_paths))

    def _headings(self, page: Page, heads: list[Element]) -> dict[Element, str]:
        step = self.locator.heading
        return headings_over(page, heads, step, self.locator.levels) if step else {}

    def _misses_groups(self, page: Page, rows: int) -> bool:
        """Where each day had one row, days were learned as the rows."""
        grouped = None if self.locator.heading or self.locator.selector else grouped_list(page)
        return grouped is not None and 0 < rows < sum(bool(list(head.iter("a"))) for head in grouped[1])

    def _adverts(self, heads: list[Element]) -> set[Element]:
        """If most rows are named as adverts, adverts are what the list is of."""
        adverts = {head for head in heads if is_named(head, "columns", "advert")}
        return set() if self.locator.selector or len(adverts) > len(heads) / 2 else adverts

    def _pinned(self, page: Page, first: Element) -> list[tuple[Element, Slots]]:
        """Rows in a block of their own over a dated list. Each has a date, and one link of the list's kind."""
        if not any(one.role is Role.DATE and one.core for one in self.fields):
            return []
        rows = ((head, self._slots(row_cells(page, [head]))) for head in self.locator.above(first))
        return [(head, row) for head, row in rows if self._could_be_pinned(row)]

    def _could_be_pinned(self, row: Slots) -> bool:
        link = (
            any("|date|" in slot for slot in row) and len({c.href for c in row.values()}) <= 2 and self._usual_link(row)
        )
        return bool(link and len(link.text.encode("utf-8", "replace")) > _MAX_LABEL)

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
        if self.locator.selector:
            return lambda row: True
        core = [one.slots for one in self.fields if one.core and not one.slots[0].startswith(HEADING_SLOTS)]
        link = self._link_field
        return lambda row: not _is_total_or_toolbar(row) and self._has_enough_fields(row, core, link)

    def _has_enough_fields(self, row: Slots, core: list[list[str]], link: Field | None) -> bool:
        share = sum(not row.keys().isdisjoint(slots) for slots in core) / len(core) if core else 1.0
        if link is None:
            return share > _SHARE_WITH_LINK
        if share >= _SHARE_ALONE or (share > _SHARE_IF_MANY and len(core) > _MANY_FIELDS):
            return True
        return self._link_vouches(row, link, share)

    def _link_vouches(self, row: Slots, link: Field, share: float) -> bool:
        """For a row that has only this `share` of the core fields."""
        own = _cell_of(row, link.slots)
        if own and own.href and share > _SHARE_WITH_LINK:
            return True
        usual = self._usual_link(row)
        return usual is not None and (share >= _SHARE_WITH_USUAL_LINK or len(usual.text) > _MAX_LABEL)

    def _usual_link(self, row: Slots) -> Cell | None:
        """The longest text that links to a page of the kind that the rows link to."""
        linked = (cell for cell in row.values() if cell.href and cell.text and not is_filler(cell.text))
        alike = (cell for cell in linked if link_shape(cell.href) in self.link_shapes and not cell.text.isdecimal())
        return max(alike, key=lambda cell: len(cell.text), default=None)

    def _row(self, page: Page, row: Slots, elements: list[Element]) -> Row:
        values: dict[str, str | None] = {}
        href = None
        for one in self.fields:
            cell = _cell_of(row, one.slots)
            has_link = self.link in one.slots
            if cell is None and has_link:
                cell = self._usual_link(row)
            if one.name:
                values[one.name] = (cell and cell.text) or None
            if has_link and cell:
                href = cell.href
        return Row(values, page.link(href), handles_in(elements), tuple(elements))


def _lead_path(page: Page, rows: list[list[Cell]], trailing: list[Element]) -> str | None:
    """A path that most rows have, and that the `trailing` siblings of one do not."""
    own = Counter(cell.path for cells in rows for cell in cells if cell.path[:1] not in ("+", "<", ">"))
    later = {cell.path for node in trailing for cell in row_cells(page, [node])}
    return max(own, key=lambda path: (own[path] >= _CORE * len(rows), path not in later, own[path]), default=None)


def _usual_shapes(cells: list[Cell], rows: int) -> list[str]:
    shapes = Counter(link_shape(cell.href) for cell in cells if cell.href)
    return [shape for shape, count in shapes.most_common(_MAX_LINK_SHAPES) if count > 1 or rows < _FEW_ROWS]


def _cell_of(row: Slots, slots: list[str]) -> Cell | None:
    return next((row[slot] for slot in slots if slot in row), None)


def _is_total_or_toolbar(row: Slots) -> bool:
    first = next(iter(row.values()))
    if not first.href and len(first.text) < _MAX_LABEL and pattern("columns", "total").fullmatch(first.text.lower()):
        return True
    return all(is_filler(cell.text) or not cell.text for cell in row.values())
