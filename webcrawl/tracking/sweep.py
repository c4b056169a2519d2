"""Reading a list again from top to end, a few pages a night, for what no order foretells: a deep correction, a row
that was dated back, or one that slipped past while pages were turned."""

from dataclasses import dataclass, replace
from typing import Any, Self

from webcrawl.tracking.order import QUIET_PAGES, SHORT_LIST
from webcrawl.tracking.places import Place

ROUND_DAYS = 5  # for a short list; with a late start and a failed night, that is still within a week
MAX_PAGES_A_DAY = SHORT_LIST // ROUND_DAYS

_DAY = 86_400
_MIN_SLICE = 2  # pages, since going back to the place costs one more
_JITTER = 0.1  # pages, so that cron's starting a minute early does not skip a night


@dataclass
class Sweep:
    """In this round, the rows down to `place` were read; they are those last met in the run `since` or later."""

    since: int
    credited: float  # the time up to which `credit` is counted
    credit: float = 0.0  # in pages
    place: Place | None = None

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return replace(cls(**saved), place=saved["place"] and Place.from_json(saved["place"]))

    def allowance(self, now: float, length: int | None) -> int:
        """The pages to read tonight of a list that is so long. It goes by the time, however often runs come."""
        pace = min(MAX_PAGES_A_DAY, max(1, (length or SHORT_LIST) + 1 - QUIET_PAGES) / ROUND_DAYS)
        self.credit = min(self.credit + pace * max(0.0, now - self.credited) / _DAY, 2 * SHORT_LIST)
        self.credited = now
        due = int(self.credit + _JITTER)
        return max(due, _MIN_SLICE) if due > 0 else 0

    def has_read(self, last_run: int | None) -> bool:
        """Whether a row that was last met in that run was read in this round."""
        return (last_run or 0) >= self.since

    def start_again(self, run_number: int) -> None:
        self.since, self.place, self.credit = run_number + 1, None, min(self.credit, 0.0)
