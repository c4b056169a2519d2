"""Which rows link to each attachment, and which pages it gave."""

from collections import defaultdict
from collections.abc import Iterable

from webcrawl.state.store import Store


class AttachmentStore(Store):
    """A `file` is a digest of the attachment's request."""

    def save_links(self, site: int, files: Iterable[str], record: str) -> None:
        insert = "INSERT OR IGNORE INTO attachment_links (site, file, record) VALUES (?, ?, ?)"
        self._db.executemany(insert, [(site, file, record) for file in files])

    def save_page(self, site: int, file: str, page: str) -> None:
        self._db.execute("REPLACE INTO attachment_pages (page, site, file) VALUES (?, ?, ?)", (page, site, file))

    def shared(self) -> dict[str, list[str]]:
        """By the id of each page of a file that several rows link to: those rows, in the order in which they came."""
        rows: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        for site, file, record in self._db.execute("SELECT site, file, record FROM attachment_links ORDER BY id"):
            rows[site, file].append(record)
        pages = self._db.execute("SELECT page, site, file FROM attachment_pages")
        return {page: rows[site, file] for page, site, file in pages if len(rows[site, file]) > 1}
