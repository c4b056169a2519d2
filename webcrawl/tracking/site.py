"""A start URL: what the state remembers of it, and how it has fared in this run."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from webcrawl.fetch import Fetch
from webcrawl.inputs.starts import Choices
from webcrawl.items import SiteItem, Status, digest
from webcrawl.state.sites import Memory
from webcrawl.tracking.actions import USUAL_ACTIONS, Action
from webcrawl.urls import with_origin, without_tokens

logger = logging.getLogger(__name__)

MAX_SKIPPED_SHOWN = 100
_MAX_REASONS = 5


class Alarm(NamedTuple):
    status: Status
    reason: str
    action: Action


@dataclass(eq=False)
class Site:
    id: int
    start: Fetch
    host: str  # where its pages are, which a redirect may have changed
    memory: Memory
    scope: str = ""  # what its items' ids start from, where sites share their pages
    choices: Choices = field(default_factory=Choices)
    detail: Fetch | None = None  # the user's request for a row's detail, with placeholders
    make_digest: Callable[..., str] = digest
    pages: int = 0
    written: Counter[str] = field(default_factory=Counter)  # by item type
    alarms: dict[tuple[Status, str], Alarm] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)
    skipped_count: int = 0

    @property
    def name(self) -> str:
        """What its items' ids start from. A search form's values are left out, so editing them renames nothing."""
        return self.scope or without_tokens(self.first_url)

    @property
    def first_url(self) -> str:
        return self.memory.first_start.get("url", self.start.url)

    @property
    def first_key(self) -> str:
        return self.memory.first_start.get("key", self.start.key)

    def new_id(self, item_type: str, *key: object) -> str:
        return self.make_digest(self.name, item_type, *map(self.as_first, key))

    def digest(self, *parts: object) -> str:
        """For parts that may hold its URLs: it stays the same when the site moves, or gets a fresh token."""
        return self.make_digest(*map(self.as_first, parts))

    def as_first(self, part: Any) -> Any:
        """A text, or a list of them, as it would be at the site's first address."""
        if not self.memory.first_start:
            return part
        if isinstance(part, list):
            return list(map(self.as_first, part))
        if part == self.start.key:
            return self.first_key
        return with_origin(part, self.memory.later_hosts, self.memory.first_origin) if isinstance(part, str) else part

    def alarm(self, status: Status, reason: str, action: Action | None = None, *, once: bool = False) -> None:
        """Something needs the user's attention. With `once`, the next run would not notice it, so it is remembered.

        Of the reasons that begin alike, up to a colon, only the first is told.
        """
        alarm = Alarm(status, reason, action or USUAL_ACTIONS[status])
        self.alarms.setdefault((status, reason.partition(":")[0]), alarm)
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
        worst_first = [alarm for status in Status for alarm in self.alarms.values() if alarm.status is status]
        actions = dict.fromkeys(alarm.action for alarm in worst_first[:_MAX_REASONS])
        if len(actions) > 1:
            actions.pop(Action.WAIT, None)
        calm = Status.OK if self.written else Status.NOTHING_NEW
        return SiteItem(
            id=self.make_digest(self.first_key, "site"),
            url=self.start.url,
            fetched=fetched,
            site=self.choices.name,
            status=worst_first[0].status if worst_first else calm,
            reason=self._reason([alarm.reason for alarm in worst_first[:_MAX_REASONS]]),
            action=" ".join(actions) or Action.NOTHING,
            pages=self.pages,
            new=self.written.total(),
            written=dict(self.written),
            skipped=self.skipped,
        )

    def _reason(self, reasons: list[str]) -> str | None:
        """No part repeats what an earlier one has said."""
        told: list[str] = []
        for reason in (*reasons, *self.notes):
            cause = reason.rpartition(": ")[2]
            if not any(earlier.endswith(cause) for earlier in told):
                told.append(reason)
        if self.skipped:
            url, why = self.skipped[0]["url"], self.skipped[0]["reason"]
            more = f", and {self.skipped_count - 1} more" if self.skipped_count > 1 else ""
            told.append(f"skipped {url}{'' if any(why in earlier for earlier in told) else f' ({why})'}{more}")
        return "; ".join(told) or None
