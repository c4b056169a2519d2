"""The lists of names of every page, and the members that each set last had."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from webcrawl.state.store import Store


class StoredList(NamedTuple):
    """schema.sql says what each field holds."""

    key: str
    url: str
    header: str
    pool: str
    names: str
    linked: bytes


_COLUMNS = ", ".join(StoredList._fields)


class SetStore(Store):
    def add_lists(self, site: int, lists: Iterable[StoredList]) -> None:
        insert = f"INSERT OR IGNORE INTO name_lists (site, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._db.executemany(insert, ((site, *one) for one in lists))

    def has_lists(self) -> bool:
        return self._db.execute("SELECT 1 FROM name_lists").fetchone() is not None

    def lists(self) -> Iterator[StoredList]:
        return map(StoredList._make, self._db.execute(f"SELECT {_COLUMNS} FROM name_lists ORDER BY url, key"))

    def take_lists(self) -> list[StoredList]:
        """All of them, which leave the state."""
        lists = list(self.lists())
        self._db.execute("DELETE FROM name_lists")
        return lists

    def members(self, name: str) -> list[str]:
        row = self._db.execute("SELECT members FROM sets WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else []

    def save_members(self, name: str, members: list[str]) -> None:
        self._db.execute("INSERT OR REPLACE INTO sets (name, members) VALUES (?, ?)", (name, json.dumps(members)))
