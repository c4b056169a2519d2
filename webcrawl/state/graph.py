"""A focused crawl's link graph, and the pages that wait for their labels."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime

from webcrawl.page import Page
from webcrawl.state.store import Store, compress, decompress

_ARRAYS = ("terms", "counts", "lead", "targets", "contexts")
_HELD = "node, site, url, fetched, encoding, content_type, text, style_sheets"


class GraphStore(Store):
    def urls(self) -> Iterator[str]:
        """In the order of their nodes."""
        for (block,) in self._db.execute("SELECT urls FROM graph_urls ORDER BY first"):
            yield from block.split("\n")

    def pages(self) -> Iterator[tuple[int, list[bytes] | None]]:
        """Each node that was asked for, with its arrays; None for a dead link."""
        for node, *arrays in self._db.execute(f"SELECT node, {', '.join(_ARRAYS)} FROM graph_pages ORDER BY id"):
            yield node, None if arrays[0] is None else arrays

    def add(self, node: int, arrays: list[bytes] | None, urls: Sequence[str]) -> None:
        """`urls` are all that the graph has. How many of them are stored is asked, for a page may be rolled back."""
        last = self._db.execute("SELECT first + count FROM graph_urls ORDER BY first DESC LIMIT 1").fetchone()
        first = last[0] if last else 0
        if new := urls[first:]:
            block = (first, len(new), "\n".join(new))
            self._db.execute("INSERT INTO graph_urls (first, count, urls) VALUES (?, ?, ?)", block)
        insert = f"INSERT INTO graph_pages (node, {', '.join(_ARRAYS)}) VALUES (?, ?, ?, ?, ?, ?)"
        self._db.execute(insert, (node, *arrays) if arrays else (node, *[None] * len(_ARRAYS)))

    def hold(self, node: int, site: int, page: Page) -> None:
        known = (page.url, page.fetched.isoformat(), page.encoding, page.content_type)
        row = (node, site, *known, compress(page.text), json.dumps(page.style_sheets))
        self._db.execute(f"INSERT INTO held_pages ({_HELD}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def release(self) -> Iterator[tuple[int, int, Page]]:
        """Each held page with its node and its site, in the order in which they came."""
        first = f"SELECT rowid, {_HELD} FROM held_pages ORDER BY rowid LIMIT 1"
        while row := self._db.execute(first).fetchone():
            place, node, site, url, fetched, encoding, content_type, text, sheets = row
            self._db.execute("DELETE FROM held_pages WHERE rowid = ?", (place,))
            page = Page(decompress(text), url, datetime.fromisoformat(fetched), encoding, content_type)
            page.style_sheets = json.loads(sheets)
            yield node, site, page
