"""What a run has to tell the user at its end."""

from collections import Counter
from dataclasses import dataclass, field

from webcrawl.errors import Exit
from webcrawl.items import ITEM_TYPES, SiteItem, Status
from webcrawl.page import Kind


@dataclass
class Summary:
    stats: Counter[str] = field(default_factory=Counter)
    sites: list[SiteItem] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # that are no one site's
    remarks: list[str] = field(default_factory=list)

    @property
    def written(self) -> int:
        return sum(self.stats[f"items/{name}"] for name in ITEM_TYPES)

    @property
    def exit(self) -> Exit:
        has_alarm = any(map(_has_alarm, self.sites))
        return Exit.ATTENTION if self.failures or has_alarm else Exit.OK

    def __str__(self) -> str:
        """A line for the run, and one for each site with something to say."""
        reasons = [line for site in self.sites if site.reason for line in _lines_for(site)]
        return "\n  ".join([f"webcrawl: {self._totals()}", *reasons, *self.failures, *self.remarks])

    def _totals(self) -> str:
        pages = sum(self.stats[f"pages/{kind}"] for kind in Kind)
        items = ", ".join(f"{count:,} {name}" for name in ITEM_TYPES if (count := self.stats[f"items/{name}"]))
        statuses = Counter(site.status for site in self.sites)
        parts = {
            "pages": f"{pages:,}",
            "items": items or "none",
            "sites": ", ".join(f"{count} {status}" for status, count in statuses.items()),
            "malformed links skipped": self.stats["links/malformed"],
        }
        return "; ".join(f"{name}: {value}" for name, value in parts.items() if value)


def _has_alarm(site: SiteItem) -> bool:
    return site.status not in (Status.OK, Status.NOTHING_NEW)


def _lines_for(site: SiteItem) -> list[str]:
    return [f"{site.status}: {site.url}: {site.reason}", *[f"  {site.action}"] * _has_alarm(site)]
