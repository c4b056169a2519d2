"""Every thread of a forum that was seen."""

from typing import NamedTuple

from webcrawl.state.store import Store


class Sighting(NamedTuple):
    """A thread as its board's row showed it, in the run with this number, on the day `seen`."""

    fingerprint: str
    updated: str | None
    run: int
    seen: str


class ThreadStore(Store):
    def last_sighting(self, thread: str) -> Sighting | None:
        row = self._db.execute("SELECT fingerprint, updated, run, seen FROM threads WHERE id = ?", (thread,)).fetchone()
        return Sighting(*row) if row else None

    def save_sighting(self, site: int, thread: str, sighting: Sighting) -> None:
        self._db.execute(
            "INSERT INTO threads (id, site, fingerprint, updated, run, seen) VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
            " ON CONFLICT (id) DO UPDATE SET fingerprint = ?3, updated = ?4, run = ?5, seen = ?6",
            (thread, site, *sighting),
        )

    def last_page(self, thread: str) -> str | None:
        row = self._db.execute("SELECT resume FROM threads WHERE id = ?", (thread,)).fetchone()
        return row[0] if row else None

    def last_posts(self, thread: str) -> list[str]:
        """The digests of the posts on that page."""
        row = self._db.execute("SELECT posts FROM threads WHERE id = ?", (thread,)).fetchone()
        return row[0].split() if row else []

    def save_last_page(self, site: int, thread: str, url: str, posts: list[str], run: int) -> None:
        self._db.execute(
            "INSERT INTO threads (id, site, fingerprint, resume, run, seen, posts) VALUES (?1, ?2, '', ?3, ?4, '', ?5)"
            " ON CONFLICT (id) DO UPDATE SET resume = ?3, posts = ?5",
            (thread, site, url, run, " ".join(posts)),
        )

    def last_pages(self, site: int, limit: int) -> list[tuple[str, str]]:
        """Threads that have shown posts, each with its last page; those that were met last come first."""
        query = "SELECT id, resume FROM threads WHERE site = ? AND resume IS NOT NULL ORDER BY run DESC, id LIMIT ?"
        return self._db.execute(query, (site, limit)).fetchall()
