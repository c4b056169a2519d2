"""The pages and rows that entities are filled from, and what was read from each."""

from collections.abc import Iterator
from typing import NamedTuple

from webcrawl.state.store import Store


class StoredPage(NamedTuple):
    """schema.sql says what each field holds."""

    key: str
    host: str
    url: str
    record: str | None
    is_row: bool
    fetched: str
    content: bytes
    words: bytes
    style_sheets: bytes | None


class StoredEvidence(NamedTuple):
    url: str
    record: str | None
    is_row: bool
    fetched: str
    evidence: str


_COLUMNS = ", ".join(StoredPage._fields)


class FillStore(Store):
    """A page's `place` is its number in the order in which they came."""

    def keep(self, site: int, page: StoredPage) -> bool:
        """Whether the page is new or has changed. If so, it is unread."""
        kept = self._db.execute(
            f"INSERT INTO fill_pages (site, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO"
            " UPDATE SET fetched = excluded.fetched, content = excluded.content, words = excluded.words,"
            " style_sheets = excluded.style_sheets, evidence = NULL"
            " WHERE content != excluded.content OR style_sheets IS NOT excluded.style_sheets",
            (site, *page),
        )
        return bool(kept.rowcount)

    def page(self, place: int) -> StoredPage:
        return StoredPage(*self._db.execute(f"SELECT {_COLUMNS} FROM fill_pages WHERE id = ?", (place,)).fetchone())

    def take_pages(self) -> list[StoredPage]:
        """All of them, which leave the state."""
        pages = [StoredPage(*row) for row in self._db.execute(f"SELECT {_COLUMNS} FROM fill_pages ORDER BY id")]
        self._db.execute("DELETE FROM fill_pages")
        return pages

    def first_of_each_host(self, count: int) -> set[int]:
        """The places of so many pages of each host, and of as many rows."""
        turn = "row_number() OVER (PARTITION BY host, is_row ORDER BY id)"
        first = f"SELECT id FROM (SELECT id, {turn} AS turn FROM fill_pages) WHERE turn <= ?"
        return {place for (place,) in self._db.execute(first, (count,))}

    def words(self) -> Iterator[tuple[int, str, bool, bytes]]:
        """Of each page: its place, its host, whether it is a row, and its words."""
        return self._db.execute("SELECT id, host, is_row, words FROM fill_pages")

    def unread(self) -> list[int]:
        return [place for (place,) in self._db.execute("SELECT id FROM fill_pages WHERE evidence IS NULL")]

    def save_evidence(self, place: int, evidence: str) -> None:
        self._db.execute("UPDATE fill_pages SET evidence = ? WHERE id = ?", (evidence, place))

    def evidence(self) -> Iterator[StoredEvidence]:
        query = f"SELECT {', '.join(StoredEvidence._fields)} FROM fill_pages WHERE evidence != '[]' ORDER BY id"
        return map(StoredEvidence._make, self._db.execute(query))

    def read_for(self, asked: str) -> None:
        """`asked` is a digest of all that the evidence depends on. If that has changed, every page is unread."""
        if self._db.execute("SELECT asked FROM fill_table").fetchone() != (asked,):
            self._db.execute("UPDATE fill_pages SET evidence = NULL WHERE evidence IS NOT NULL")
            self._db.execute("REPLACE INTO fill_table (id, asked) VALUES (1, ?)", (asked,))
