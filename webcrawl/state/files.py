"""How far each feed and archive was written, so that the run after a killed one can mend them."""

from typing import NamedTuple

from webcrawl.state.store import Store


class FeedFile(NamedTuple):
    """schema.sql says what each field holds."""

    number: int
    path: str | None
    inode: str
    size: int
    written: int = 0


class FileStore(Store):
    def feeds(self) -> list[FeedFile]:
        return [FeedFile(*row) for row in self._db.execute("SELECT number, path, inode, size, written FROM feeds")]

    def add_feed(self, feed: FeedFile) -> int:
        """Its id."""
        insert = "INSERT INTO feeds (number, path, inode, size, written) VALUES (?, ?, ?, ?, ?)"
        return self._db.execute(insert, feed).lastrowid or 0

    def note_written(self, feed: int, place: int) -> None:
        self._db.execute("UPDATE feeds SET written = ? WHERE id = ?", (place, feed))

    def keep_only(self, sizes: dict[int, int]) -> None:
        """The outbox is empty, so no feed matters but those that are open, each from the size that it has now."""
        self._db.execute("DELETE FROM feeds WHERE ?1 IS NULL OR id < ?1", (min(sizes, default=None),))
        self._db.executemany("UPDATE feeds SET size = ?2 WHERE id = ?1", sizes.items())

    def archives(self) -> dict[str, int]:
        """The size of each when its last page was committed."""
        return dict(self._db.execute("SELECT path, size FROM archives"))

    def note_archive(self, path: str, size: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO archives (path, size) VALUES (?, ?)", (path, size))

    def clear_archives(self) -> None:
        self._db.execute("DELETE FROM archives")
