"""Items that have no one stable key are known by several aliases. Any of those finds the item's id again."""

from collections.abc import Container

from webcrawl.items import digest
from webcrawl.state.store import Store


class AliasStore(Store):
    def resolve(self, site: int, aliases: list[str], taken: Container[str] = ()) -> str:
        """The id that the best known alias has, the best coming last; else a new one, from the first. All are kept."""
        query = "SELECT id FROM aliases WHERE alias = ?"
        found = (self._db.execute(query, (alias,)).fetchone() for alias in reversed(aliases))
        own: str = next((row[0] for row in found if row and row[0] not in taken), aliases[0])
        while own in taken:
            own = digest(own, aliases[-1])
        rows = [(alias, site, own) for alias in aliases]
        self._db.executemany("INSERT OR IGNORE INTO aliases (alias, site, id) VALUES (?, ?, ?)", rows)
        return own

    def add(self, site: int, alias: str, item_id: str) -> None:
        """An alias that is taken stays with its item."""
        self._db.execute("INSERT OR IGNORE INTO aliases (alias, site, id) VALUES (?, ?, ?)", (alias, site, item_id))
