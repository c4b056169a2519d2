"""The pages and rows that entities are filled from, and what was read from each."""

import json
from collections.abc import Iterable, Iterator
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
    place: int
    site: int
    key: str
    url: str
    record: str | None
    is_row: bool
    fetched: str
    evidence: str
    wording: str | None


_COLUMNS = ", ".join(StoredPage._fields)
# It owes nothing to the order of arrival. Pages with rising numbers come last, so they seldom displace the first.
_ORDER = "is_row, iif(is_row, 0, length(url)), iif(is_row, '', url), key"


class FillStore(Store):
    """A page's `place` is its number in the order in which they came. Pages are listed in an order of their own."""

    def keep(self, site: int, page: StoredPage) -> bool:
        """Whether the page is new or has changed. If so, it is unread."""
        kept = self._db.execute(
            f"INSERT INTO fill_pages (site, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO"
            " UPDATE SET fetched = excluded.fetched, content = excluded.content, words = excluded.words,"
            " style_sheets = excluded.style_sheets, mentions = NULL, lesson = NULL"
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

    def unsearched(self) -> list[int]:
        """The pages in which the known rows have not been looked for."""
        return [place for (place,) in self._db.execute("SELECT id FROM fill_pages WHERE mentions IS NULL")]

    def save_mentions(self, place: int, mentions: str) -> None:
        self._db.execute("UPDATE fill_pages SET mentions = ? WHERE id = ?", (mentions, place))

    def mentions(self) -> Iterator[tuple[int, str, bool, str]]:
        """Of each page: its place, its host, whether it is a row, and the known rows that it names."""
        return self._db.execute(f"SELECT id, host, is_row, mentions FROM fill_pages ORDER BY {_ORDER}")

    def lessons(self) -> list[tuple[int, str, bool, str | None]]:
        """Likewise, with the digest of the model that read it."""
        return self._db.execute(f"SELECT id, host, is_row, lesson FROM fill_pages ORDER BY {_ORDER}").fetchall()

    def save_evidence(self, place: int, evidence: str, wording: str, lesson: str, *, refused: bool) -> None:
        update = "UPDATE fill_pages SET evidence = ?, wording = ?, lesson = ?, refused = ? WHERE id = ?"
        self._db.execute(update, (evidence, wording, lesson, refused, place))

    def was_refused(self, place: int) -> bool:
        return bool(self._db.execute("SELECT refused FROM fill_pages WHERE id = ?", (place,)).fetchone()[0])

    def origin(self, place: int) -> tuple[int, str]:
        """The page's site and URL."""
        site, url = self._db.execute("SELECT site, url FROM fill_pages WHERE id = ?", (place,)).fetchone()
        return site, url

    def evidence(self) -> Iterator[StoredEvidence]:
        columns = "id, site, key, url, record, is_row, fetched, evidence, wording"
        query = f"SELECT {columns} FROM fill_pages WHERE evidence IS NOT NULL ORDER BY {_ORDER}"
        return map(StoredEvidence._make, self._db.execute(query))

    def save_entity(
        self, entity: str, sites: Iterable[int], columns: list[str], url: str = "", basis: str = ""
    ) -> None:
        """With no sites, it is gone."""
        self._db.execute("DELETE FROM fill_entities WHERE id = ?", (entity,))
        rows = [(entity, site, json.dumps(columns), url, basis) for site in sites]
        self._db.executemany("INSERT INTO fill_entities (id, site, columns, url, basis) VALUES (?, ?, ?, ?, ?)", rows)

    def entities(self) -> dict[str, tuple[str, str]]:
        """By id, the URL and the basis of each that is not gone."""
        return {own: (url, basis) for own, url, basis in self._db.execute("SELECT id, url, basis FROM fill_entities")}

    def save_site(self, site: int, name: str | None, constants: dict[str, str]) -> bool:
        """Whether that is new."""
        return bool(
            self._db.execute(
                "INSERT INTO fill_sites (site, name, constants) VALUES (?, ?, ?) ON CONFLICT (site) DO UPDATE"
                " SET name = excluded.name, constants = excluded.constants"
                " WHERE name IS NOT excluded.name OR constants != excluded.constants",
                (site, name, json.dumps(constants)),
            ).rowcount
        )

    def sites(self) -> dict[int, tuple[str | None, dict[str, str]]]:
        """Each site's name and constants."""
        rows = self._db.execute("SELECT site, name, constants FROM fill_sites")
        return {site: (name, json.loads(constants)) for site, name, constants in rows}

    def entities_of(self, site: int) -> list[tuple[list[str], int]]:
        """Each set of columns, with the number of the site's entities that have just those."""
        query = "SELECT columns, count(*) FROM fill_entities WHERE site = ? GROUP BY columns"
        return [(json.loads(columns), count) for columns, count in self._db.execute(query, (site,))]

    def read_for(self, asked: str) -> None:
        """`asked` is a digest of what the user asks for. If that has changed, every page is unread."""
        if self._db.execute("SELECT asked FROM fill_table").fetchone() != (asked,):
            self._db.execute("UPDATE fill_pages SET mentions = NULL, lesson = NULL WHERE mentions IS NOT NULL")
            self._db.execute("REPLACE INTO fill_table (id, asked) VALUES (1, ?)", (asked,))

    def unmatched(self) -> str:
        return str(self._db.execute("SELECT unmatched FROM fill_table").fetchone()[0])

    def save_unmatched(self, remarks: str) -> None:
        self._db.execute("UPDATE fill_table SET unmatched = ?", (remarks,))
