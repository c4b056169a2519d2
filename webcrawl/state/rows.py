"""Every row of a list that was seen."""

import json
from dataclasses import dataclass
from typing import Any

from webcrawl.state.store import Store

Cells = dict[str, str | None]

MAX_NAMESAKES = 50  # found by one name or key, so that a list whose rows all share it stays linear


@dataclass(frozen=True, slots=True)
class StoredRow:
    """schema.sql says what each field holds."""

    id: str
    name: str
    label: str
    fingerprint: str
    link: str | None
    cells: Cells
    run: int
    handles: dict[str, str] | None
    detail: str | None
    place: int
    opens: str | None = None


_COLUMNS = "id, name, label, fingerprint, link, fields, run, handles, detail, place, opens"


class RowStore(Store):
    """Each query names its index: left to itself, SQLite may prefer the primary key and read all the site's rows."""

    def has(self, site: int, row_id: str) -> bool:
        return self._db.execute("SELECT 1 FROM rows WHERE site = ? AND id = ?", (site, row_id)).fetchone() is not None

    def by_id(self, site: int, row_id: str) -> list[StoredRow]:
        return self._select("", "id = ?", site, row_id)

    def by_name(self, site: int, name: str) -> list[StoredRow]:
        return self._select("INDEXED BY rows_by_name", "name = ?", site, name)

    def by_content(self, site: int, name: str, fingerprint: str) -> list[StoredRow]:
        return self._select("INDEXED BY rows_by_name", "name = ? AND fingerprint = ?", site, name, fingerprint)

    def by_label(self, site: int, label: str) -> list[StoredRow]:
        return self._select("INDEXED BY rows_by_label", "label = ?", site, label)

    def by_keys(self, site: int, keys: list[str]) -> list[StoredRow]:
        query = f"SELECT {_COLUMNS} FROM row_keys CROSS JOIN rows USING (site, id) WHERE site = ? AND key = ? LIMIT ?"
        return [_row(*row) for key in keys for row in self._db.execute(query, (site, key, MAX_NAMESAKES))]

    def save(self, site: int, row: StoredRow, keys: list[str]) -> None:
        names = (row.id, row.name, row.label, row.fingerprint, row.link)
        values = (site, *names, json.dumps(row.cells), row.run, json.dumps(row.handles), row.detail, row.place)
        self._db.execute(f"INSERT OR REPLACE INTO rows (site, {_COLUMNS}) VALUES (?{', ?' * 11})", (*values, row.opens))
        self._db.executemany("INSERT OR IGNORE INTO row_keys VALUES (?, ?, ?)", [(site, key, row.id) for key in keys])

    def seconds_between(self, earlier_run: int, later_run: int) -> float:
        """0 if either run is unknown."""
        query = "SELECT b.started - a.started FROM runs AS a, runs AS b WHERE a.run = ? AND b.run = ?"
        return float((self._db.execute(query, (earlier_run, later_run)).fetchone() or [0])[0])

    def hold_details(self, site: int, run: int) -> None:
        """The site's links have proved perishable. Those that this run has not met wait for their rows."""
        details = "site = ?1 AND kind = 'detail' AND parent IS NOT NULL"
        self._db.execute(f"UPDATE tasks SET memo = json_set(memo, '$.perishable', 1) WHERE {details}", (site,))
        unmet = "status != 'done' AND parent NOT IN (SELECT id FROM rows WHERE site = ?1 AND run = ?2)"
        self._db.execute(f"UPDATE tasks SET status = 'done', due = 0 WHERE {details} AND {unmet}", (site, run))

    def _select(self, index: str, where: str, *values: object) -> list[StoredRow]:
        query = f"SELECT {_COLUMNS} FROM rows {index} WHERE site = ? AND {where} LIMIT {MAX_NAMESAKES}"
        return [_row(*row) for row in self._db.execute(query, values)]


def _row(*values: Any) -> StoredRow:
    row_id, name, label, fingerprint, link, fields, run, handles, *rest = values
    return StoredRow(row_id, name, label, fingerprint, link, json.loads(fields), run, json.loads(handles), *rest)
