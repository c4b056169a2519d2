"""New or changed? The items that are wait in the state until the feeds have them."""

from collections.abc import Iterator

from webcrawl.items import Item, to_line
from webcrawl.state.store import Store
from webcrawl.text.fingerprints import same_fingerprint


class Outbox(Store):
    def is_news(self, site: int, item_id: str, fingerprint: str) -> bool:
        """Whether the item differs from its last form. From now on this is its last form."""
        last = self._db.execute("SELECT fingerprint FROM delivered WHERE id = ?", (item_id,)).fetchone()
        if last and same_fingerprint(last[0], fingerprint):
            return False
        self._db.execute(
            "INSERT OR REPLACE INTO delivered (id, site, fingerprint) VALUES (?, ?, ?)", (item_id, site, fingerprint)
        )
        return True

    def has_delivered(self, item_id: str | None = None) -> bool:
        """Whether this item, or without one any item, was ever sent on."""
        where, values = ("WHERE id = ?", (item_id,)) if item_id else ("", ())
        return self._db.execute(f"SELECT 1 FROM delivered {where} LIMIT 1", values).fetchone() is not None

    def put(self, item: Item) -> None:
        self._db.execute("INSERT INTO outbox (line) VALUES (?)", (to_line(vars(item)),))

    def after(self, place: int, limit: int = 1000) -> list[tuple[int, bytes]]:
        """The next lines in order, each with its place."""
        query = "SELECT place, line FROM outbox WHERE place > ? ORDER BY place LIMIT ?"
        return self._db.execute(query, (place, limit)).fetchall()

    def is_empty(self) -> bool:
        return not self.after(0, 1)

    def lines(self) -> Iterator[tuple[int, bytes]]:
        return self._db.execute("SELECT place, line FROM outbox ORDER BY place")

    def take(self) -> list[bytes]:
        """All lines, where no feed can be lost."""
        lines = [line for _, line in self.lines()]
        self._db.execute("DELETE FROM outbox")
        return lines

    def clear(self, place: int) -> None:
        """Every feed has the lines up to this place."""
        self._db.execute("DELETE FROM outbox WHERE place <= ?", (place,))
