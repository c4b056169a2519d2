"""What each detail page and story was like when it was last taken for true."""

from typing import NamedTuple

from webcrawl.state.store import Store


class Sketch(NamedTuple):
    """schema.sql says what each field holds."""

    host: str
    text: str
    wording: str
    size: int
    has_title: bool
    layout: str
    files: str
    lines: str


_COLUMNS = ", ".join(Sketch._fields)


class NoticeStore(Store):
    def get(self, site: int, key: str) -> Sketch | None:
        row = self._db.execute(f"SELECT {_COLUMNS} FROM notices WHERE site = ? AND key = ?", (site, key)).fetchone()
        return Sketch(*row) if row else None

    def latest(self, site: int, limit: int) -> dict[str, Sketch]:
        """By their keys."""
        query = f"SELECT key, {_COLUMNS} FROM notices INDEXED BY notices_of_site WHERE site = ?"
        rows = self._db.execute(f"{query} ORDER BY id DESC LIMIT ?", (site, limit))
        return {key: Sketch(*rest) for key, *rest in rows}

    def has_wording(self, site: int, wording: str, *, besides: str) -> bool:
        """Whether a page with another key showed its title, and was worded so."""
        query = "SELECT 1 FROM notices WHERE site = ? AND wording = ? AND has_title AND key != ?"
        return self._db.execute(query, (site, wording, besides)).fetchone() is not None

    def save(self, site: int, key: str, sketch: Sketch) -> None:
        insert = f"INSERT OR REPLACE INTO notices (site, key, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._db.execute(insert, (site, key, *sketch))
