"""New or changed? The items that are wait in the state until the feeds have them."""

from sqlite3 import Connection

from webcrawl.items import Item, to_line


class Outbox:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def is_news(self, site: int, item_id: str, fingerprint: str) -> bool:
        """Whether the item differs from its last form. From now on this is its last form."""
        written = self._db.execute(
            "INSERT INTO delivered VALUES (?, ?, ?) ON CONFLICT (site, id) DO UPDATE"
            " SET fingerprint = excluded.fingerprint WHERE fingerprint != excluded.fingerprint",
            (site, item_id, fingerprint),
        )
        return written.rowcount > 0

    def put(self, item: Item) -> None:
        self._db.execute("INSERT INTO outbox (line) VALUES (?)", (to_line(vars(item)),))

    def after(self, place: int, limit: int = 1000) -> list[tuple[int, bytes]]:
        """The next lines in order, each with its place."""
        query = "SELECT place, line FROM outbox WHERE place > ? ORDER BY place LIMIT ?"
        return self._db.execute(query, (place, limit)).fetchall()

    def clear(self, place: int) -> None:
        """Every feed has the lines up to this place."""
        self._db.execute("DELETE FROM outbox WHERE place <= ?", (place,))
