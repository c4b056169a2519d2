"""The addresses that the state holds for a site, which change when it moves or when they prove to hold secrets."""

import json
import zlib
from collections.abc import Callable

from webcrawl.fetch import Fetch
from webcrawl.items import digest
from webcrawl.page import Kind
from webcrawl.state.store import Store
from webcrawl.urls import host_of


class AddressStore(Store):
    def requests(self, site: int) -> list[Fetch]:
        return [Fetch(*row) for row in self._db.execute("SELECT url, method, body FROM tasks WHERE site = ?", (site,))]

    def sources(self, site: int) -> list[str]:
        """The pages that led to others."""
        query = "SELECT DISTINCT source FROM tasks WHERE site = ? AND source IS NOT NULL"
        return [source for (source,) in self._db.execute(query, (site,))]

    def links(self, site: int) -> list[str]:
        """Those of its rows."""
        query = "SELECT link FROM rows WHERE site = ? AND link IS NOT NULL"
        return [link for (link,) in self._db.execute(query, (site,))]

    def drop_later_pages(self, site: int) -> None:
        """The tasks that a pager of its boards or sections gave."""
        self._db.execute("DELETE FROM tasks WHERE site = ? AND kind IN (?, ?)", (site, Kind.BOARD, Kind.INDEX))

    def rewrite(self, site: int, change: Callable[[str], str]) -> None:
        """Change the site's tasks, with their keys and hosts, and what its rows and threads link to."""
        db = self._db
        db.create_function("changed", 1, lambda text: text and change(text))
        tasks = db.execute("SELECT id, key, url, method, body, memo FROM tasks WHERE site = ?", (site,)).fetchall()
        for task, key, url, method, body, memo in tasks:
            if detail := json.loads(memo).get("detail"):  # it goes by its row's first link
                key = digest(change(detail))
            old, new = Fetch(url, method, body), Fetch(change(url), method, change(body))
            db.execute(
                "UPDATE OR REPLACE tasks SET key = ?, host = ?, url = ?, body = ?, source = changed(source),"
                " memo = changed(memo) WHERE id = ?",
                (digest(new.key) if key == digest(old.key) else key, host_of(new.url), new.url, new.body, task),
            )
        columns = ", ".join(f"{name} = changed({name})" for name in ("link", "fields", "handles", "detail"))
        db.execute(f"UPDATE rows SET {columns} WHERE site = ?", (site,))
        db.execute("UPDATE threads SET resume = changed(resume) WHERE site = ?", (site,))
        db.execute("DELETE FROM validators WHERE site = ?", (site,))

    def scrub(self, mask: Callable[[bytes], bytes]) -> None:
        """Mask every text in the state, compressed or not."""
        db = self._db
        db.create_function("masked", 1, lambda value: _masked(value, mask))
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND c.type IN ('TEXT', 'BLOB')"
        )
        for table, name in columns.fetchall():
            db.execute(
                f'UPDATE OR REPLACE "{table}" SET "{name}" = masked("{name}") WHERE "{name}" != masked("{name}")'
            )

    def lasting_digest(self, site: int, alias: str, first: str) -> str:
        """The digest that was first given for this alias."""
        self._db.execute("INSERT OR IGNORE INTO aliases (alias, site, id) VALUES (?, ?, ?)", (alias, site, first))
        return str(self._db.execute("SELECT id FROM aliases WHERE alias = ?", (alias,)).fetchone()[0])


def _masked(value: str | bytes | None, mask: Callable[[bytes], bytes]) -> str | bytes | None:
    if isinstance(value, str):
        return mask(value.encode()).decode()
    if not isinstance(value, bytes):
        return value
    try:
        plain = zlib.decompress(value)
    except zlib.error:
        return mask(value)
    masked = mask(plain)
    return value if masked == plain else zlib.compress(masked, 1)
