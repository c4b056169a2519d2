"""Which row is which: the stable id of each row of a list, and whether it was met before.

A row is named by its link, or else by its key column. Rows that share a name are told apart by their other cells.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from sqlite3 import Connection

from webcrawl.items import digest
from webcrawl.run.visit import Visit
from webcrawl.text.steady import same_text
from webcrawl.urls import without_tokens
from webcrawl.wrappers.listing import Listing, Role, Row

Cells = dict[str, str | None]

_MAX_NAMESAKES = 50  # compared with one row, so that a list whose rows all share a link stays linear
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class SeenRow:
    """`fingerprint` changes when the row is corrected. `last_walk` is None for a row that was never met."""

    row: Row
    id: str
    fingerprint: str
    last_walk: int | None


@dataclass(frozen=True, slots=True)
class _Known:
    id: str
    fingerprint: str
    cells: str  # JSON, read only when the fingerprints differ
    walk: int


@dataclass(frozen=True, slots=True)
class _Reading:
    row: Row
    name: str
    code: str | None
    cells: Cells
    fingerprint: str


def key_column(listing: Listing) -> str | None:
    """The column that best names a row: a code that no two rows share, else a title, else any such text."""
    for role in (Role.CODE, Role.TITLE, Role.TEXT):
        for column in listing.columns:
            values = {row.fields[column.name] for row in listing.rows} if column.role is role else {None}
            if None not in values and len(values) == len(listing.rows):
                return column.name
    return None


class KnownRows:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self._last_page: dict[int, tuple[str, list[SeenRow]]] = {}

    def identify(self, visit: Visit, listing: Listing, key: str | None) -> list[SeenRow]:
        """The rows with their ids, each once and in order. From now on they are known."""
        page = _PageOfRows(self._db, visit, listing, key)
        outline = page.outline()
        last_outline, last_rows = self._last_page.pop(visit.site.id, (None, []))
        if outline == last_outline:
            rows = [replace(seen, last_walk=visit.walk) for seen in last_rows]
        else:
            rows = page.identify()
        self._last_page[visit.site.id] = (outline, rows)
        if len(self._last_page) > 1000:
            del self._last_page[next(iter(self._last_page))]
        return rows


class _PageOfRows:
    def __init__(self, db: Connection, visit: Visit, listing: Listing, key: str | None) -> None:
        self._db = db
        self._visit = visit
        self._key = key
        self._roles = {c.name: c.role for c in listing.columns if c.role not in (Role.ORDINAL, Role.COUNTER)}
        self._readings = [self._read(row) for row in listing.rows]
        self._namesakes = Counter(name for name, _ in {(r.name, r.fingerprint) for r in self._readings})

    def outline(self) -> str:
        """The same for a page that is served twice, even if some unnamed counter in its rows has moved."""
        rows = [
            [r.name, *(_DIGITS.sub("", v or "") if self._roles[c] is Role.TEXT else v for c, v in r.cells.items())]
            for r in self._readings
        ]
        return digest(self._visit.walk, rows)

    def identify(self) -> list[SeenRow]:
        # Unchanged rows claim their ids first, or a new namesake could pass for a correction of one.
        exact = [self._exact(reading) for reading in self._readings]
        rows: dict[str, SeenRow] = {}
        for reading, seen in zip(self._readings, exact, strict=True):
            seen = seen or self._similar(reading) or self._new(reading)
            rows.setdefault(seen.id, seen)
        return list(rows.values())

    def _read(self, row: Row) -> _Reading:
        cells = {name: row.fields[name] for name in self._roles}
        key = cells.get(self._key or "")
        code = key if self._roles.get(self._key or "") is Role.CODE else None
        undated = (value for name, value in cells.items() if value and self._roles[name] is not Role.DATE)
        name = without_tokens(row.link) if row.link else key or list(undated)
        return _Reading(row, digest(name), code, cells, digest(*filter(None, cells.values())))

    def _known(self, where: str, *values: object) -> list[_Known]:
        query = f"SELECT id, fingerprint, fields, walk FROM rows WHERE site = ? AND {where} LIMIT {_MAX_NAMESAKES}"
        return [_Known(*row) for row in self._db.execute(query, (self._visit.site.id, *values))]

    def _exact(self, reading: _Reading) -> SeenRow | None:
        known = self._known("name = ? AND fingerprint = ?", reading.name, reading.fingerprint)
        return self._keep(reading, known[0].id, known[0].fingerprint, known[0].walk) if known else None

    def _similar(self, reading: _Reading) -> SeenRow | None:
        """The known row that this one repeats or corrects."""
        candidates = self._known("name = ?", reading.name)
        if len(candidates) == _MAX_NAMESAKES:
            candidates = self._known("id = ?", self._natural_id(reading))
        alone = len(candidates) == 1 and self._namesakes[reading.name] == 1
        for changed, known in sorted(((self._changed(reading, k), k) for k in candidates), key=lambda c: len(c[0])):
            if not changed:
                return self._keep(reading, known.id, known.fingerprint, known.walk)
            if known.walk == self._visit.walk:
                if alone and self._is_pinned_copy(reading, known, changed):
                    return SeenRow(reading.row, known.id, known.fingerprint, known.walk)
            elif self._is_correction(reading, changed, alone):
                return self._keep(reading, known.id, reading.fingerprint, known.walk)
        return None

    def _changed(self, reading: _Reading, known: _Known) -> list[str]:
        old = json.loads(known.cells)
        return [name for name, value in reading.cells.items() if name in old and not same_text(old[name], value)]

    def _is_pinned_copy(self, reading: _Reading, known: _Known, changed: list[str]) -> bool:
        """A row shown twice, once in other markup, lacks cells or has words added to its title."""
        old = json.loads(known.cells)
        pairs = ((name, old[name] or "", reading.cells[name] or "") for name in changed)
        return bool(reading.row.link) and all(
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
        shared = self._namesakes[reading.name] > 1 and not reading.code
        if shared and (key := reading.cells.get(self._key or "")):
            row_id = self._visit.new_id("record", reading.name, key)
        elif shared:
            row_id = self._visit.new_id("record", reading.name, reading.fingerprint)
        while self._known("id = ?", row_id):
            row_id = self._visit.new_id("record", row_id, reading.fingerprint)
        return self._keep(reading, row_id, reading.fingerprint, None)

    def _keep(self, reading: _Reading, row_id: str, fingerprint: str, last_walk: int | None) -> SeenRow:
        fields = json.dumps(reading.row.fields, ensure_ascii=False)
        self._db.execute(
            "INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?, ?, ?)",
            (self._visit.site.id, row_id, reading.name, fingerprint, fields, self._visit.walk),
        )
        return SeenRow(reading.row, row_id, fingerprint, last_walk)
