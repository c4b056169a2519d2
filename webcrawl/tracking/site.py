"""A start URL: what the state remembers of it, and how it has fared in this run."""

import logging
from collections import Counter
from dataclasses import dataclass, field

from webcrawl.fetch import Fetch
from webcrawl.inputs.starts import Choices
from webcrawl.items import SiteItem, Status, digest
from webcrawl.state.sites import Memory
from webcrawl.urls import without_tokens

logger = logging.getLogger(__name__)

MAX_SKIPPED_SHOWN = 100
_MAX_REASONS = 4


@dataclass(eq=False)
class Site:
    id: int
    start: Fetch
    host: str  # where its pages are, which a redirect may have changed
    memory: Memory
    scope: str = ""  # what its items' ids start from, where sites share their pages
    choices: Choices = field(default_factory=Choices)
    detail: Fetch | None = None  # the user's request for a row's detail, with placeholders
    pages: int = 0
    written: Counter[str] = field(default_factory=Counter)  # by item type
    alarms: dict[Status, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)
    skipped_count: int = 0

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
            self.memory.pending_alarms.setdefault(status, reason)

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
