"""A list's order, which says where to look for its news: learned from its dates, and from where news has appeared."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import StrEnum
from itertools import pairwise

SHORT_LIST = 30  # pages; so many are read whole within a week, or every night if news may be anywhere
QUIET_PAGES = 2  # so many in a row without news end a stretch; pinned rows may fill one

MAX_HEAD = 5  # the deepest page at which news still counts as being on top, under pinned rows
_END = -1  # in place of a page's number
_NIGHTS = 5  # with news, that are remembered
_MIN_STEPS = 4  # from one date to another, that show a trend
_AGAINST = 0.25  # the share of the steps that may go against a trend
_STRIDES = 12
_ZONES = timedelta(days=1)


class Dates(StrEnum):
    UNKNOWN = "unknown"  # there are none, or nearly all are the same
    FALLING = "falling"
    RISING = "rising"
    UNORDERED = "unordered"  # or they are deadlines, which say nothing of when a row came


def trend_of(days: list[date], today: date) -> Dates:
    """It must hold from row to row and over long strides too, or the list is sorted by something else first."""
    near, far = _trend(days), _trend(days[:: max(1, len(days) // _STRIDES)])
    are_deadlines = 2 * sum(day > today + _ZONES for day in days) > len(days)
    is_ordered = far in (near, Dates.UNKNOWN) and not are_deadlines
    return near if is_ordered or near is Dates.UNKNOWN else Dates.UNORDERED


def _trend(days: list[date]) -> Dates:
    rises, falls = sum(a < b for a, b in pairwise(days)), sum(a > b for a, b in pairwise(days))
    if rises + falls < _MIN_STEPS:
        return Dates.UNKNOWN
    if min(rises, falls) > _AGAINST * (rises + falls):
        return Dates.UNORDERED
    return Dates.RISING if rises > falls else Dates.FALLING


@dataclass
class Order:
    dates: str = Dates.UNKNOWN
    newest_page: int = 1  # that had the latest date
    news: list[list[int]] = field(default_factory=list)  # for each night, the pages at which runs of new rows began
    top: list[str] = field(default_factory=list)  # the ids of the rows on the first page

    @property
    def head(self) -> int:
        """The pages that are read every night, whatever they show."""
        if self.is_scattered:
            return SHORT_LIST
        under_pins = [self.newest_page] * (self.dates == Dates.FALLING) + self._spots
        return 1 + max((page for page in under_pins if 1 <= page <= MAX_HEAD), default=1)

    @property
    def may_grow_at_end(self) -> bool:
        is_untold = self.dates != Dates.FALLING and not self.news
        return self.dates == Dates.RISING or _END in self._spots or is_untold or self.is_scattered

    @property
    def is_scattered(self) -> bool:
        """Whether news may be anywhere. Where the dates run one way, one row that is dated back does not say so."""
        if self.dates in (Dates.FALLING, Dates.RISING):
            return sum(any(page > MAX_HEAD for page in night) for night in self.news) > 1
        is_in_middle = any(page > 1 for page in self._spots)
        has_one_end = set(self._spots) in ({1}, {_END})
        return is_in_middle or (self.dates == Dates.UNORDERED and not has_one_end)

    def learn_dates(self, days: dict[int, list[date]], today: date) -> None:
        """`days` has the dates of each page, from the first page on."""
        self.dates = trend_of([day for page in sorted(days) for day in days[page]], today)
        self.newest_page = max(sorted(days), key=lambda page: max(days[page], default=date.min), default=1)

    def learn_news(self, pages: set[int], last_page: int | None) -> None:
        """`pages` are those that had new rows tonight. `last_page` is the list's, if it was reached."""
        starts = sorted(page for page in pages if page - 1 not in pages)
        if starts and starts[-1] > 1 and last_page in pages:
            starts[-1] = _END
        if starts:
            self.news = [*self.news, starts][-_NIGHTS:]

    @property
    def _spots(self) -> list[int]:
        return [page for night in self.news for page in night]
