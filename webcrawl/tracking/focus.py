"""A focused crawl's graph and pages in the state, as plain arrays. The models are learned from them anew."""

import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from sqlite3 import Connection

import numpy as np

from webcrawl.focus.graph import Graph
from webcrawl.focus.planner import Planner
from webcrawl.focus.reading import WIDTH, Ints, Reading
from webcrawl.inputs.topics import Topics
from webcrawl.page import Page

_ORDER = "<i4"


class FocusStore:
    def __init__(self, db: Connection, topics: Topics, owns: Callable[[str], bool], *, lasting: bool) -> None:
        """A state that is not `lasting` is spared the graph, which nothing would ever read."""
        self._db, self._lasting = db, lasting
        graph = Graph(owns)
        for (block,) in db.execute("SELECT urls FROM graph_urls ORDER BY first"):
            for url in block.split("\n"):
                graph.node(url)
        self.planner = Planner(topics, graph=graph)
        for node, *blobs in db.execute(
            "SELECT node, terms, counts, lead, targets, contexts FROM graph_pages ORDER BY id"
        ):
            if blobs[0] is None:
                graph.is_open[node] = False
            else:
                terms, counts, lead, targets, contexts = (np.frombuffer(blob, _ORDER) for blob in blobs)
                self.planner.add(node, Reading(terms, counts, lead, [], contexts.reshape(-1, WIDTH)), targets)

    def add(self, node: int, reading: Reading) -> None:
        graph, targets = self.planner.graph, self.planner.targets_of(reading)
        if self._lasting:
            contexts = reading.contexts * graph.has_room(targets)[:, None]
            self._keep(node, [reading.terms, reading.counts, reading.lead, targets, contexts])
        self.planner.add(node, reading, targets)

    def close(self, node: int) -> None:
        """The URL is dead, or only another name for a page."""
        self.planner.graph.is_open[node] = False
        if self._lasting:
            self._keep(node, None)

    def hold(self, node: int, site: int, page: Page) -> None:
        """Keep a page whose items must wait for a better model."""
        text = zlib.compress(page.text.encode("utf-8", "replace"), 1)
        row = (node, site, page.url, page.fetched.isoformat(), page.encoding, page.content_type, text)
        self._db.execute("INSERT INTO held_pages VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def release(self) -> Iterator[tuple[int, int, Page]]:
        """Each held page with its node and its site, in the order in which they came."""
        for (place,) in self._db.execute("SELECT rowid FROM held_pages ORDER BY rowid").fetchall():
            row = self._db.execute("DELETE FROM held_pages WHERE rowid = ? RETURNING *", (place,)).fetchone()
            node, site, url, fetched, encoding, content_type, text = row
            yield (
                node,
                site,
                Page(zlib.decompress(text).decode(), url, datetime.fromisoformat(fetched), encoding, content_type),
            )

    def _keep(self, node: int, arrays: list[Ints] | None) -> None:
        # Asked of the state, since the page before may have been rolled back.
        last = self._db.execute("SELECT first + count FROM graph_urls ORDER BY first DESC LIMIT 1").fetchone()
        first = last[0] if last else 0
        if urls := self.planner.graph.urls[first:]:
            self._db.execute("INSERT INTO graph_urls VALUES (?, ?, ?)", (first, len(urls), "\n".join(urls)))
        blobs = [array.astype(_ORDER).tobytes() for array in arrays] if arrays else [None] * 5
        self._db.execute("INSERT INTO graph_pages VALUES (NULL, ?, ?, ?, ?, ?, ?)", (node, *blobs))
