"""Which row is which: the stable id of each row of a list, and whether it was met before or has been corrected.

A row is named by its link, or else by its key column. Rows that share a name are told apart by their other cells.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date

from webcrawl.items import digest
from webcrawl.state.rows import MAX_NAMESAKES, Cells, RowStore, StoredRow
from webcrawl.text.dates import read_date
from webcrawl.tracking.changes import changed_cells, is_sweeping, sweeping_columns
from webcrawl.tracking.visit import Visit
from webcrawl.urls import link_shape, without_tokens
from webcrawl.wrappers.listing import Listing, Role, Row

_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class SeenRow:
    """`fingerprint` changes when the row is `corrected`. `last_run` is None for a row that was never met."""

    row: Row
    id: str
    fingerprint: str
    last_run: int | None
    day: date | None
    corrected: bool = False

    def is_before(self, since: date | None) -> bool:
        return bool(since and self.day and self.day < since)


@dataclass(frozen=True, slots=True)
class _Reading:
    row: Row
    name: str
    label: str
    code: str | None
    cells: Cells
    fingerprint: str
    day: date | None


def key_column(listing: Listing) -> str | None:
    """The column that best names a row: a code that no two rows share, else a title, else any such text."""
    for role in (Role.CODE, Role.TITLE, Role.TEXT):
        for column in listing.columns:
            values = {row.fields[column.name] for row in listing.rows} if column.role is role else {None}
            if None not in values and len(values) == len(listing.rows):
                return column.name
    return None


class KnownRows:
    def __init__(self, rows: RowStore) -> None:
        self._rows = rows
        self._last_page: dict[int, tuple[str, list[SeenRow]]] = {}

    def identify(self, visit: Visit, listing: Listing, key: str | None) -> list[SeenRow]:
        """The rows with their ids, each once and in order. From now on they are known."""
        page = _PageOfRows(self._rows, visit, listing, key)
        outline = page.outline()
        last_outline, last_rows = self._last_page.pop(visit.site.id, (None, []))
        if outline == last_outline:
            rows = [replace(seen, last_run=visit.run_number, corrected=False) for seen in last_rows]
        else:
            rows = page.identify()
        self._last_page[visit.site.id] = (outline, rows)
        if len(self._last_page) > 1000:
            del self._last_page[next(iter(self._last_page))]
        return rows

    def recall(self, visit: Visit, listing: Listing) -> dict[int, Cells]:
        """The old cells of those rows that are known by link or by title, by their places on the page."""
        return _PageOfRows(self._rows, visit, listing, key_column(listing)).recall()


class _PageOfRows:
    def __init__(self, rows: RowStore, visit: Visit, listing: Listing, key: str | None) -> None:
        self._rows = rows
        self._visit, self._site = visit, visit.site.id
        self._memory = visit.site.memory
        self._key = key
        self._roles = {c.name: c.role for c in listing.columns if c.role not in (Role.ORDINAL, Role.COUNTER)}
        self._title = next((name for name, role in self._roles.items() if role is Role.TITLE), key)
        self._date = next((name for name, role in self._roles.items() if role is Role.DATE), None)
        self._readings = [self._read(row) for row in listing.rows]
        self._namesakes = Counter(name for name, _ in {(r.name, r.fingerprint) for r in self._readings})
        self._ignored: set[str] = set(self._memory.volatile_columns)
        self._emptied: set[str] = set()
        names = [reading.name for reading in self._readings]
        self._met = rows.known_names(self._site, names)  # spares new rows their lookups

    def outline(self) -> str:
        """The same for a page that is served twice, even if some unnamed counter in its rows has moved."""
        rows = [
            [r.name, *(_DIGITS.sub("", v or "") if self._roles[c] is Role.TEXT else v for c, v in r.cells.items())]
            for r in self._readings
        ]
        return digest(self._visit.run_number, rows)

    def recall(self) -> dict[int, Cells]:
        found = (
            self._rows.by_name(self._site, r.name) or self._rows.by_label(self._site, r.label) for r in self._readings
        )
        return {place: known[0].cells for place, known in enumerate(found) if known}

    def identify(self) -> list[SeenRow]:
        # Unchanged rows claim their ids first, or a new namesake could pass for a correction of one.
        exact = [self._exact(reading) if reading.name in self._met else None for reading in self._readings]
        others = [reading for reading, seen in zip(self._readings, exact, strict=True) if not seen]
        if self._visit.run_number > 1:
            self._learn_what_sweeps(others, len(exact) - len(others))
        rows: dict[str, SeenRow] = {}
        for reading, seen in zip(self._readings, exact, strict=True):
            seen = (
                seen
                or (self._similar(reading) if reading.name in self._met else None)
                or self._moved(reading)
                or self._new(reading)
            )
            rows.setdefault(seen.id, seen)
        return list(rows.values())

    def _read(self, row: Row) -> _Reading:
        cells = {name: row.fields[name] for name in self._roles}
        key = cells.get(self._key or "")
        code = key if self._roles.get(self._key or "") is Role.CODE else None
        undated = [value for name, value in cells.items() if value and self._roles[name] is not Role.DATE]
        name = without_tokens(row.link) if row.link else key or undated
        label = cells.get(self._title or "") or undated
        when = self._date and cells[self._date]
        span = read_date(when, self._visit.page.fetched) if when else None
        day = span.day if span and not span.ambiguous else None
        return _Reading(
            row, self._visit.site.digest(name), digest(label), code, cells, digest(*filter(None, cells.values())), day
        )

    def _earlier(self, known: list[StoredRow]) -> list[StoredRow]:
        return [row for row in known if row.run != self._visit.run_number]

    def _learn_what_sweeps(self, readings: list[_Reading], unchanged: int) -> None:
        """A column or a link that differs in most known rows at once was not corrected: the site shows it anew."""
        pairs, relinked = [], 0
        for reading in readings:
            named = self._earlier(self._rows.by_name(self._site, reading.name))
            known = named or self._earlier(self._rows.by_label(self._site, reading.label))
            if len(known) == 1:
                pairs.append((known[0], reading))
                relinked += not named and not changed_cells(known[0].cells, reading.cells)
        self._memory.volatile_links |= not unchanged and is_sweeping(relinked, len(pairs))
        sweeps = sweeping_columns([(known.cells, reading.cells) for known, reading in pairs], unchanged)
        counters = {name for name in sweeps.counted if self._roles[name] is Role.TEXT}
        self._memory.volatile_columns = sorted(counters.union(self._memory.volatile_columns))
        restyled = any(known.run < self._memory.redesigned for known, _ in pairs)
        self._emptied = sweeps.emptied
        self._ignored |= counters | sweeps.emptied | (sweeps.all if restyled else set())

    def _exact(self, reading: _Reading) -> SeenRow | None:
        known = self._rows.by_content(self._site, reading.name, reading.fingerprint)
        return self._keep(reading, known[0]) if known else None

    def _similar(self, reading: _Reading) -> SeenRow | None:
        """The known row of the same name that this one repeats or corrects."""
        candidates = self._rows.by_name(self._site, reading.name)
        if len(candidates) == MAX_NAMESAKES:
            candidates = self._rows.by_id(self._site, self._natural_id(reading))
        alone = len(candidates) == 1 and self._namesakes[reading.name] == 1
        for changed, known in sorted(((self._changed(reading, k), k) for k in candidates), key=lambda c: len(c[0])):
            if not changed:
                return self._keep(reading, known)
            if alone and self._is_pinned_copy(reading, known, changed):
                return self._keep(reading, known, store_cells=False)
            if known.run != self._visit.run_number and self._is_correction(reading, changed, alone):
                return self._keep(reading, known, corrected=True)
        return None

    def _moved(self, reading: _Reading) -> SeenRow | None:
        """The known row that says the same under a link of another form. One of the same form is another notice."""
        for known in (
            self._earlier(self._rows.by_label(self._site, reading.label)) if self._visit.run_number > 1 else ()
        ):
            reformed = self._memory.volatile_links or link_shape(known.link) != link_shape(reading.row.link)
            if reformed and not self._changed(reading, known):
                return self._keep(reading, known)
        return None

    def _changed(self, reading: _Reading, known: StoredRow) -> list[str]:
        return [name for name in changed_cells(known.cells, reading.cells) if name not in self._ignored]

    def _is_pinned_copy(self, reading: _Reading, known: StoredRow, changed: list[str]) -> bool:
        """A row shown twice in one walk, once in other markup, lacks cells or has words before its title."""
        old = known.cells
        pairs = ((name, old[name] or "", reading.cells[name] or "") for name in changed)
        return bool(reading.row.link and known.run == self._visit.run_number) and all(
            not (a and b) or (self._roles[name] is Role.TITLE and (a.endswith(b) or b.endswith(a)))
            for name, a, b in pairs
        )

    def _is_correction(self, reading: _Reading, changed: list[str], alone: bool) -> bool:
        if reading.code:
            return self._key not in changed or (alone and len(changed) == 1)
        return (alone and bool(reading.row.link)) or len(changed) <= max(1, len(reading.cells) // 4)

    def _natural_id(self, reading: _Reading) -> str:
        return self._visit.new_id("record", reading.name, reading.code)

    def _new(self, reading: _Reading) -> SeenRow:
        row_id = self._natural_id(reading)
        if self._namesakes[reading.name] > 1 and not reading.code:
            row_id = self._visit.new_id(
                "record", reading.name, reading.cells.get(self._key or "") or reading.fingerprint
            )
        while self._rows.by_id(self._site, row_id):
            row_id = self._visit.new_id("record", row_id, reading.fingerprint)
        self._memory.rows += 1
        self._met.add(reading.name)
        self._store(reading, row_id, reading.fingerprint, reading.row.fields)
        return SeenRow(reading.row, row_id, reading.fingerprint, None, reading.day)

    def _keep(
        self, reading: _Reading, known: StoredRow, *, corrected: bool = False, store_cells: bool = True
    ) -> SeenRow:
        fingerprint = reading.fingerprint if corrected else known.fingerprint
        if store_cells:  # an emptied column keeps its value, so that its return is no change
            kept = {name: known.cells.get(name) for name in self._emptied}
            self._store(reading, known.id, fingerprint, reading.row.fields | kept)
        return SeenRow(reading.row, known.id, fingerprint, known.run, reading.day, corrected)

    def _store(self, reading: _Reading, row_id: str, fingerprint: str, fields: Cells) -> None:
        known = (row_id, reading.name, reading.label, fingerprint, reading.row.link)
        self._rows.save(self._site, StoredRow(*known, json.dumps(fields), self._visit.run_number))
