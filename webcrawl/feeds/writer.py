"""Writing the outbox to the feeds, so that a JSON lines feed holds each item once however often runs are killed.

An item is committed to the outbox with its page, then written, and cleared only when every feed has it on disk.
A run that finds the outbox filled reads back what the last run's feeds gained, and writes the rest.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from webcrawl.errors import InputError
from webcrawl.feeds.formats import LINE_FORMATS, FeedPlan, LineFeed, item_in, mend_last_line
from webcrawl.state.database import State
from webcrawl.state.outbox import Outbox

_SYNC_SECONDS = 1.0


class FeedWriter:
    def __init__(self, state: State, outbox: Outbox, plans: list[FeedPlan]) -> None:
        self._state = state
        self._outbox = outbox
        for plan in plans:
            self._check(plan)
        self._has = self._recover()
        self._feeds = [plan.open() for plan in plans if plan.plain]
        self._line_feeds = [feed for feed in self._feeds if isinstance(feed, LineFeed)]
        # Other feeds are safe only once they are closed, so until then the outbox is kept for them.
        self._clears_early = not state.folder or len(self._line_feeds) == len(plans)
        self._synced = time.monotonic()
        self.place = 0  # up to which the outbox is written
        with state.transaction():
            self._rows = [self._note(number, feed) for number, feed in enumerate(self._line_feeds)]

    def write(self, lines: list[tuple[int, bytes]], upto: int) -> None:
        """Write lines of the outbox, each given with its place, and count all up to `upto` as written."""
        for feed in self._feeds:
            number = self._line_feeds.index(feed) if isinstance(feed, LineFeed) else None
            has = self._has.get(number, ())
            feed.write([line for place, line in lines if place not in has])
            if number is not None and self._state.folder:
                with self._state.transaction():
                    self._state.db.execute("UPDATE feeds SET written = ? WHERE id = ?", (upto, self._rows[number]))
        self.place = upto
        if self._clears_early and time.monotonic() - self._synced > _SYNC_SECONDS:
            self._clear()

    def close(self, *, delivered: bool) -> None:
        """`delivered` is whether all other feeds were stored. If not, the next run finds the outbox as it is."""
        for feed in self._feeds:
            if not isinstance(feed, LineFeed):
                feed.close()
        if delivered:
            self._clear()
            with self._state.transaction():
                self._state.db.execute("DELETE FROM feeds WHERE NOT EXISTS (SELECT 1 FROM outbox)")
        for feed in self._line_feeds:
            feed.close()

    def _check(self, plan: FeedPlan) -> None:
        filled = bool(plan.path and plan.path.is_file() and plan.path.stat().st_size)
        if filled and not plan.overwrite and plan.format in ("json", "xml"):
            raise InputError(f"adding to {plan.path} would leave it invalid; use a .jsonl feed, or a new name")
        if not (plan.overwrite and self._outbox.has_delivered()):
            return
        if plan.path and plan.plain and plan.format in LINE_FORMATS:
            holds = filled and any(self._outbox.has_delivered(key[0]) for key in _keys(plan.path, 0))
        else:
            holds = filled or not (plan.path or plan.uri == "stdout:" or "time)s" in plan.uri)
        if holds:
            raise InputError(
                f"-O would erase {plan.path or 'the feed'}, and with state its items are never written again;"
                " use -o, or a dated name such as 'feed-%(time)s.jsonl'"
            )

    def _note(self, number: int, feed: LineFeed) -> int | None:
        file = feed.file
        row = (number, file.path and str(file.path), file.inode, file.size)
        insert = "INSERT INTO feeds (number, path, inode, size, written) VALUES (?, ?, ?, ?, 0)"
        return self._state.db.execute(insert, row).lastrowid

    def _clear(self) -> None:
        for feed in self._line_feeds if self._state.folder else ():
            feed.file.sync()
        with self._state.transaction():
            self._outbox.clear(self.place)
            if not self._outbox.after(0, 1):
                self._state.db.execute("DELETE FROM feeds WHERE id < ?", (self._rows[0] if self._rows else 0,))
                sizes = [(feed.file.size, row) for feed, row in zip(self._line_feeds, self._rows, strict=True)]
                self._state.db.executemany("UPDATE feeds SET size = ? WHERE id = ?", sizes)
        self._synced = time.monotonic()

    def _recover(self) -> dict[int | None, set[int]]:
        """For each feed by its number, the places in the outbox that an earlier run has written to it."""
        has: defaultdict[int | None, set[int]] = defaultdict(set)
        feeds = self._state.db.execute("SELECT number, path, inode, size, written FROM feeds").fetchall()
        for number, name, inode, size, written in feeds:
            path = name and Path(name)
            gained: Counter[tuple[str, str]] = Counter()
            if path and path.is_file() and str(path.stat().st_ino) == inode and path.stat().st_size > size:
                mend_last_line(path)
                gained = Counter(_keys(path, size))
            for place, line in self._outbox.lines():
                # A feed that was moved away or emptied cannot be read back, so our own mark must do.
                key = _key(line)
                if place <= written or gained[key] > 0:
                    has[number].add(place)
                    gained[key] -= 1
        return has


def _key(line: bytes) -> tuple[str, str]:
    item = item_in(line) or {}
    return str(item.get("id")), str(item.get("fetched"))


def _keys(path: Path, start: int) -> Iterator[tuple[str, str]]:
    with path.open("rb") as file:
        file.seek(start)
        yield from map(_key, file)
