"""A start URL: what the state remembers of it, and how it has fared in this run."""

import json
import logging
from collections import Counter
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any

from webcrawl.fetch import Fetch
from webcrawl.inputs.starts import Choices
from webcrawl.items import SiteItem, Status, digest
from webcrawl.urls import host_of, without_tokens

logger = logging.getLogger(__name__)

MAX_SKIPPED_SHOWN = 100
_MAX_REASONS = 4


@dataclass
class Memory:
    """What is kept of a site from run to run, as JSON."""

    asked: dict[str, Any] = field(default_factory=dict)  # the arguments of the last run that decide what it delivers
    known_from: int = 1  # rows last met before this walk count as unknown, because the user has since asked for more
    redesigned: int = 0  # the walk that found the last redesign
    rows: int = 0  # how many are known
    surplus: int | None = None  # the total that the list stated, less `rows`, when the last walk ended
    gaps: list[dict[str, Any]] = field(default_factory=list)  # where walks broke off: see walk.py
    usual: dict[str, Any] = field(default_factory=dict)  # what the first page is like: see health.py
    restless: list[str] = field(default_factory=list)  # columns that were seen to change by themselves
    restless_links: bool = False  # links differ from visit to visit, by a token that we do not know
    stories: dict[str, Any] = field(default_factory=dict)  # where its stories have their text: see news/article.py
    drawn: list[str] = field(default_factory=list)  # the pages that need a browser: see crawl/rendering.py
    untold: dict[str, str] = field(default_factory=dict)  # alarms that arise only once, until a `site` item has them


@dataclass(eq=False)
class Site:
    id: int
    start: Fetch
    host: str  # where its pages are, which a redirect may have changed
    memory: Memory
    scope: str = ""  # what its items' ids start from, where sites share their pages
    choices: Choices = field(default_factory=Choices)
    pages: int = 0
    written: Counter[str] = field(default_factory=Counter)  # by item type
    alarms: dict[Status, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)
    skipped_count: int = 0

    @classmethod
    def open(cls, db: Connection, start: Fetch, spider: str = "") -> "Site":
        key = digest(spider, start.key)
        db.execute("INSERT OR IGNORE INTO sites (key, url) VALUES (?, ?)", (key, start.url))
        site_id, memory = db.execute("SELECT id, memory FROM sites WHERE key = ?", (key,)).fetchone()
        site = cls(site_id, start, host_of(start.url), Memory(**json.loads(memory)))
        site.alarms = {Status(status): reason for status, reason in site.memory.untold.items()}
        return site

    def save(self, db: Connection) -> None:
        db.execute(
            "UPDATE sites SET memory = ?1 WHERE id = ?2 AND memory != ?1", (json.dumps(vars(self.memory)), self.id)
        )

    def reload(self, db: Connection) -> None:
        self.memory = Memory(
            **json.loads(db.execute("SELECT memory FROM sites WHERE id = ?", (self.id,)).fetchone()[0])
        )

    @property
    def name(self) -> str:
        """What its items' ids start from. A search form's values are left out, so editing them renames nothing."""
        return self.scope or without_tokens(self.start.url)

    def alarm(self, status: Status, reason: str, *, once: bool = False) -> None:
        """Something needs the user's attention. With `once`, the next run would not notice it, so it is remembered."""
        told = self.alarms.setdefault(status, reason)
        if reason.partition(":")[0] not in told and told.count(";") < _MAX_REASONS:
            self.alarms[status] = f"{told}; {reason}"
        if once:
            self.memory.untold.setdefault(status, reason)

    def skip(self, url: str, reason: str) -> None:
        """A page was not read, in whole or in part."""
        if self.skipped[-1:] == [{"url": url, "reason": reason}]:  # each stage stumbles over the same fault
            return
        logger.info("Skipped %s: %s", url, reason)
        self.skipped_count += 1
        if len(self.skipped) < MAX_SKIPPED_SHOWN:
            self.skipped.append({"url": url, "reason": reason})

    def item(self, fetched: str) -> SiteItem:
        raised = [status for status in Status if status in self.alarms]
        reasons = [*(self.alarms[status] for status in raised), *self.notes]
        if self.skipped:
            first = self.skipped[0]
            more = f", and {self.skipped_count - 1} more" if self.skipped_count > 1 else ""
            reasons.append(f"skipped {first['url']} ({first['reason']}){more}")
        return SiteItem(
            id=digest(self.start.key, "site"),
            url=self.start.url,
            fetched=fetched,
            site=self.choices.name,
            status=raised[0] if raised else Status.OK if self.written else Status.NOTHING_NEW,
            reason="; ".join(reasons) or None,
            pages=self.pages,
            new=self.written.total(),
            written=dict(self.written),
            skipped=self.skipped,
        )
