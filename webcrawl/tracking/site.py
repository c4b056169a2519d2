"""A start URL: what the state remembers of it, and how it has fared in this run."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from webcrawl.fetch import Fetch
from webcrawl.inputs.starts import Choices
from webcrawl.items import SiteItem, Status, digest
from webcrawl.state.sites import Memory
from webcrawl.tracking.actions import USUAL_ACTIONS, Action
from webcrawl.urls import without_tokens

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
    pages: int = 0
    written: Counter[str] = field(default_factory=Counter)  # by item type
    alarms: dict[tuple[Status, str], Alarm] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)
    skipped_count: int = 0

    @property
    def name(self) -> str:
        """What its items' ids start from. A search form's values are left out, so editing them renames nothing."""
        return self.scope or without_tokens(self.start.url)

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
            id=digest(self.start.key, "site"),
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
