"""The start URLs, what is remembered of each, and how each has fared in every run."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from webcrawl.items import SiteItem
from webcrawl.state.store import Store


@dataclass
class Memory:
    """What is kept of a site from run to run, as JSON. Runs are named by their numbers."""

    asked: dict[str, Any] = field(default_factory=dict)  # the arguments of the last run that decide what it delivers
    known_from: int = 1  # rows last met before this run count as unknown, because the user has since asked for more
    redesigned: int = 0  # the run that found the last redesign
    rows: int = 0  # how many are known
    surplus: int | None = None  # the total that the list stated, less `rows`, when the last walk ended
    gaps: list[dict[str, Any]] = field(default_factory=list)  # where walks broke off: see tracking/places.py
    coverage: dict[str, Any] = field(default_factory=dict)  # its order, its end and its sweep: see tracking/coverage.py
    baseline: dict[str, Any] = field(default_factory=dict)  # what the first page is like: see tracking/health.py
    looks: dict[str, Any] = field(
        default_factory=dict
    )  # what tells the list from other pages: see tracking/stand_ins.py
    volatile_columns: list[str] = field(default_factory=list)  # those that were seen to change by themselves
    volatile_clues: list[str] = field(default_factory=list)  # parts of links, and handles: see tracking/clues.py
    stories: dict[str, Any] = field(default_factory=dict)  # where its stories have their text: see news/article.py
    rendered: list[str] = field(default_factory=list)  # the pages that need a browser: see crawl/rendering.py
    clicks: dict[str, Any] = field(default_factory=dict)  # what clicks on its rows showed: see browser/clicks.py
    unread: list[str] = field(default_factory=list)  # notices that failed since one was read: see tracking/unread.py
    withheld: dict[str, Any] = field(default_factory=dict)  # pages behind an error or a block: see tracking/unread.py
    closing_kinds: list[str] = field(default_factory=list)  # of pages that end in </html>: see truncation.py
    textless: list[str] = field(default_factory=list)  # its latest notices in a row without text: tracking/yields.py
    unread_files: dict[str, Any] = field(default_factory=dict)  # see tracking/unread_files.py
    # The rows whose notices should give values and do not; and for each, whether no later one has given any
    valueless: dict[str, bool] = field(default_factory=dict)
    dry_notices: int = 0  # its latest ones in a row without values, if they are too many for chance
    gives_values: bool | None = None  # None until any of its pages was read for `known`
    lacks_names: bool = False  # its notices give values, but no entity's name
    lost_columns: list[str] = field(default_factory=list)  # those of `known` that it used to fill
    pending_alarms: dict[str, str] = field(default_factory=dict)  # those that arise only once, until an item has them
    spider: str | None = None  # None until a run of format 2 has opened it
    name: str | None = None  # the user's, by which it is found when its URL is edited
    key: str = ""  # of its start request
    first_start: dict[str, str] = field(default_factory=dict)  # the URL and key that its ids come from, if edited since
    first_origin: str = ""  # where its pages were before it moved
    later_hosts: list[str] = field(default_factory=list)  # those that it has moved to
    ids_from_secrets: bool = False  # 0.1.0 made its ids from requests with their secrets


class StoredSite(NamedTuple):
    id: int
    key: str
    url: str
    memory: Memory


class PastRun(NamedTuple):
    started: float
    status: str
    pages: int
    new: int
    reason: str | None


class SiteStore(Store):
    def begin_run(self, now: float) -> int:
        """The new run's number."""
        return self._db.execute("INSERT INTO runs (started) VALUES (?)", (now,)).lastrowid or 1

    def open(self, key: str, url: str) -> int:
        """The id of the site with this key, which is added if it is new."""
        self._db.execute("INSERT OR IGNORE INTO sites (key, url) VALUES (?, ?)", (key, url))
        return int(self._db.execute("SELECT id FROM sites WHERE key = ?", (key,)).fetchone()[0])

    def all(self) -> list[StoredSite]:
        rows = self._db.execute("SELECT id, key, url, memory FROM sites ORDER BY id")
        return [StoredSite(site, key, url, Memory(**json.loads(memory))) for site, key, url, memory in rows]

    def set_start(self, site: int, key: str, url: str) -> None:
        self._db.execute("UPDATE sites SET key = ?, url = ? WHERE id = ?", (key, url, site))

    def urls(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, url FROM sites ORDER BY id"))

    def memory(self, site: int) -> Memory:
        return Memory(**json.loads(self._db.execute("SELECT memory FROM sites WHERE id = ?", (site,)).fetchone()[0]))

    def save(self, site: int, memory: Memory) -> None:
        self._db.execute(
            "UPDATE sites SET memory = ?1 WHERE id = ?2 AND memory != ?1", (json.dumps(vars(memory)), site)
        )

    def forget(self, site: int) -> None:
        """All that is known of it goes too."""
        self._db.execute("DELETE FROM sites WHERE id = ?", (site,))

    def add_outcome(self, site: int, run: int, item: SiteItem) -> None:
        self._db.execute(
            "INSERT INTO history (site, run, status, reason, pages, new) VALUES (?, ?, ?, ?, ?, ?)",
            (site, run, item.status, item.reason, item.pages, item.new),
        )

    def history(self, site: int, limit: int) -> list[PastRun]:
        """The latest first."""
        query = "SELECT started, status, pages, new, reason FROM history JOIN runs USING (run) WHERE site = ?"
        return [PastRun(*row) for row in self._db.execute(f"{query} ORDER BY run DESC LIMIT ?", (site, limit))]
