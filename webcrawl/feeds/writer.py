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
from webcrawl.state.files import FeedFile

_SYNC_SECONDS = 1.0


class FeedWriter:
    def __init__(self, state: State, plans: list[FeedPlan]) -> None:
        self._state, self._outbox = state, state.outbox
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
            self._ids = [self._note(number, feed) for number, feed in enumerate(self._line_feeds)]

    def write(self, lines: list[tuple[int, bytes]], upto: int) -> None:
        """Write lines of the outbox, each given with its place, and count all up to `upto` as written."""
        for feed in self._feeds:
            number = self._line_feeds.index(feed) if isinstance(feed, LineFeed) else None
            has = self._has.get(number, ())
            feed.write([line for place, line in lines if place not in has])
            if number is not None and self._state.folder:
                with self._state.transaction():
                    self._state.files.note_written(self._ids[number], upto)
        self.place = upto
        if self._clears_early and time.monotonic() - self._synced > _SYNC_SECONDS:
            self._clear()

    def close(self, *, delivered: bool) -> None:
        """`delivered` is whether all other feeds were stored. If not, the next run finds the outbox as it is."""
        for feed in self._feeds:
            if not isinstance(feed, LineFeed):
                feed.close()
        if delivered:
            self._clear(closing=True)
        for feed in self._line_feeds:
            feed.close()

    def _check(self, plan: FeedPlan) -> None:
        if _has_content(plan) and not plan.overwrite and plan.format in ("json", "xml"):
            raise InputError(f"adding to {plan.path} would leave it invalid; use a .jsonl feed, or a new name")
        if plan.overwrite and self._outbox.has_delivered() and self._may_hold_delivered(plan):
            raise InputError(
                f"-O would erase {plan.path or 'the feed'}, and with state its items are never written again;"
                " use -o, or a dated name such as 'feed-%(time)s.jsonl'"
            )

    def _may_hold_delivered(self, plan: FeedPlan) -> bool:
        if not plan.path:
            is_new_each_run = plan.uri == "stdout:" or "time)s" in plan.uri
            return not is_new_each_run
        if _has_content(plan) and plan.plain and plan.format in LINE_FORMATS:
            return any(self._outbox.has_delivered(item_id) for item_id, _ in _keys(plan.path, 0))
        return _has_content(plan)

    def _note(self, number: int, feed: LineFeed) -> int:
        file = feed.file
        return self._state.files.add_feed(
            FeedFile(number, str(file.path) if file.path else None, file.inode, file.size)
        )

    def _clear(self, *, closing: bool = False) -> None:
        for feed in self._line_feeds if self._state.folder else ():
            feed.file.sync()
        sizes = {} if closing else {own: feed.file.size for feed, own in zip(self._line_feeds, self._ids, strict=True)}
        with self._state.transaction():
            self._outbox.clear(self.place)
            if self._outbox.is_empty() and (sizes or closing):
                self._state.files.keep_only(sizes)
        self._synced = time.monotonic()

    def _recover(self) -> dict[int | None, set[int]]:
        """For each feed by its number, the places in the outbox that an earlier run has written to it."""
        has: defaultdict[int | None, set[int]] = defaultdict(set)
        for feed in self._state.files.feeds():
            gained = _gained_by(feed)
            for place, line in self._outbox.lines():
                # A feed that was moved away or emptied cannot be read back, so our own note must do.
                key = _key(line)
                if place <= feed.written or gained[key] > 0:
                    has[feed.number].add(place)
                    gained[key] -= 1
        return has


def _has_content(plan: FeedPlan) -> bool:
    return bool(plan.path and plan.path.is_file() and plan.path.stat().st_size)


def _gained_by(feed: FeedFile) -> Counter[tuple[str, str]]:
    """The items that the file has beyond the size that was noted, if it is still the same file."""
    path = Path(feed.path) if feed.path else None
    if not (path and path.is_file() and str(path.stat().st_ino) == feed.inode and path.stat().st_size > feed.size):
        return Counter()
    mend_last_line(path)
    return Counter(_keys(path, feed.size))


def _key(line: bytes) -> tuple[str, str]:
    item = item_in(line) or {}
    return str(item.get("id")), str(item.get("fetched"))


def _keys(path: Path, start: int) -> Iterator[tuple[str, str]]:
    with path.open("rb") as file:
        file.seek(start)
        yield from map(_key, file)
