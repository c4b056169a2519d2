"""Every row of a list that was seen."""

import json
from dataclasses import dataclass

from webcrawl.state.store import Store

Cells = dict[str, str | None]

MAX_NAMESAKES = 50  # found for one row, so that a list whose rows all share a link stays linear


@dataclass(frozen=True, slots=True)
class StoredRow:
    """schema.sql says what each field holds."""

    id: str
    name: str
    label: str
    fingerprint: str
    link: str | None
    fields: str
    run: int

    @property
    def cells(self) -> Cells:
        cells: Cells = json.loads(self.fields)
        return cells


_COLUMNS = "id, name, label, fingerprint, link, fields, run"


class RowStore(Store):
    """Each query names its index: left to itself, SQLite may prefer the primary key and read all the site's rows."""

    def known_names(self, site: int, names: list[str]) -> set[str]:
        has_row = "SELECT 1 FROM rows INDEXED BY rows_by_name WHERE site = ? AND name = value"
        found = self._db.execute(f"SELECT value FROM json_each(?) WHERE EXISTS ({has_row})", (json.dumps(names), site))
        return {name for (name,) in found}

    def by_id(self, site: int, row_id: str) -> list[StoredRow]:
        return self._select("", "id = ?", site, row_id)

    def by_name(self, site: int, name: str) -> list[StoredRow]:
        return self._select("INDEXED BY rows_by_name", "name = ?", site, name)

    def by_content(self, site: int, name: str, fingerprint: str) -> list[StoredRow]:
        return self._select("INDEXED BY rows_by_name", "name = ? AND fingerprint = ?", site, name, fingerprint)

    def by_label(self, site: int, label: str) -> list[StoredRow]:
        return self._select("INDEXED BY rows_by_label", "label = ?", site, label)

    def save(self, site: int, row: StoredRow) -> None:
        values = (site, row.id, row.name, row.label, row.fingerprint, row.link, row.fields, row.run)
        self._db.execute(f"INSERT OR REPLACE INTO rows (site, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)

    def _select(self, index: str, where: str, *values: object) -> list[StoredRow]:
        query = f"SELECT {_COLUMNS} FROM rows {index} WHERE site = ? AND {where} LIMIT {MAX_NAMESAKES}"
        return [StoredRow(*row) for row in self._db.execute(query, values)]
