"""What is known of a list's pages from night to night, and so what tonight's walk must still read.

It must read the head; on from wherever it finds news; past every gap that an earlier walk left; the end, if the list
may grow there; tonight's slice of the sweep; and on until the rows are found by which the stated total has grown.
"""

from dataclasses import asdict
from datetime import UTC, date, datetime

from webcrawl.state.sites import Memory
from webcrawl.tracking.extent import Extent
from webcrawl.tracking.order import MAX_HEAD, QUIET_PAGES, SHORT_LIST, Dates, Order, trend_of
from webcrawl.tracking.places import Gap, Place
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.sweep import Sweep

_ANCHORS = 5
_TOP_ROWS = 30


class Coverage:
    def __init__(self, memory: Memory, run_number: int, now: float, since: date | None) -> None:
        self._run, self._since, self._today = run_number, since, datetime.fromtimestamp(now, UTC).date()
        self._known_from, saved = memory.known_from, memory.coverage
        self._order = Order(**saved.get("order", {}))
        self._sweep = Sweep.from_json(saved["sweep"]) if saved else Sweep(run_number, now)
        self._last_end = Gap.from_json(saved["end"]) if saved.get("end") else None
        self._has_loose_total: bool = saved.get("has_loose_total", False)  # it once grew with no new row anywhere
        self._doubted: str | None = saved.get("doubted")  # the last row before a page that may have been the end
        self._gaps = [Gap.from_json(gap) for gap in memory.gaps]
        self.catches_up = bool(self._gaps) or not memory.rows or memory.known_from == run_number
        self._watched = self._last_end if self._order.may_grow_at_end else None
        self._slice = self._sweep.allowance(now, self._last_end.place.number if self._last_end else None)
        self._head, self._old_top = self._order.head, set(self._order.top)
        self.here: Gap | None = None  # the last page that was read, until the walk has ended well
        self._left_open: list[Gap] = []  # the gaps that this walk has made
        self._met: set[str] = set()  # anchors
        self._quiet = 0  # pages in a row without news
        self._is_whole = self._is_swept = True  # every page so far was read tonight; or in the sweep's round
        self._is_sweeping = self._is_reordered = self._has_wanted_rows = False
        self._days: dict[int, list[date]] = {}
        self._news: set[int] = set()
        self._last_page: int | None = None

    def is_new(self, seen: SeenRow) -> bool:
        return (seen.last_run or 0) < self._known_from

    def add(self, place: Place, fresh: list[SeenRow], *, has_news: bool = False) -> None:
        """`fresh` are the page's rows that this walk has not passed before."""
        ids = [seen.id for seen in fresh]
        signs = (has_news, any(seen.opens_anew for seen in fresh), self._note_news(place, fresh), self._pass_gaps(ids))
        self._quiet = 0 if any(signs) else self._quiet + 1
        if self._is_at_last_end and self._last_page is None:  # yet the list goes on
            self._last_end, self._head = None, SHORT_LIST
        self.here = Gap(place, ids[-_ANCHORS:])
        self._days.setdefault(place.number, [seen.day for seen in fresh if seen.day])
        if self._is_whole:
            self._add_from_top(place, ids)
        if self._is_swept:
            self._add_to_sweep(place, fresh[-1])

    def must_read_on(self, following: Place) -> bool:
        """Whether the next page is needed for its own sake."""
        seeks_old_top = bool(self._old_top) and self._is_whole and following.number <= SHORT_LIST
        self._is_reordered |= seeks_old_top and self._quiet >= QUIET_PAGES
        return self._quiet < QUIET_PAGES or following.number <= self._head or seeks_old_top

    def next_goal(self, following: Place) -> Place | None:
        """The nearest page that is still to be reached."""
        goals = [gap.place for gap in (*self._gaps, self._watched) if gap]
        swept_to = self._sweep.place or following
        goal = min([*goals, *[swept_to] * (self._slice > 0)], key=lambda place: place.number, default=None)
        self._is_sweeping = self._slice > 0 and goal is swept_to
        return goal

    def lands(self, fresh: list[SeenRow]) -> bool:
        """Whether a page that was jumped to begins among rows that were read, so that none has slipped past it."""
        if self._is_sweeping:
            return bool(fresh) and self._sweep.has_read(fresh[0].last_run)
        return not all(map(self.is_new, fresh))

    def jumped(self, place: Place, first: SeenRow) -> None:
        sweep = self._sweep
        is_within_sweep = sweep.place is not None and place.number <= sweep.place.number
        self._is_whole = False
        self._is_swept &= is_within_sweep and sweep.has_read(first.last_run)

    def cannot_jump(self) -> None:
        """The sweep has to page down to its place, so it makes that worth while, and then rests for longer."""
        if self._is_sweeping and self._sweep.place:
            self._slice = max(self._slice, SHORT_LIST, self._sweep.place.number)

    def owes_rows(self, memory: Memory, extent: Extent, place: Place) -> bool:
        """Whether the stated total has grown by more rows than were found, and they may be at this place."""
        if extent.first_total is None or memory.surplus is None or self._left_open:
            return False
        is_worth_it = not self._has_loose_total or place.number <= SHORT_LIST
        return is_worth_it and extent.first_total - memory.rows > memory.surplus

    def is_past_since(self, place: Place, fresh: list[SeenRow]) -> bool:
        """Old rows on the first pages may be pinned ones, until a wanted row has shown where the list begins."""
        if place.number == 1 or not all(seen.is_before(self._since) for seen in fresh):
            return False
        trend = trend_of([day for days in self._days.values() for day in days], self._today)
        runs_back = trend in (Dates.FALLING, Dates.UNKNOWN) and self._order.dates != Dates.RISING
        return runs_back and (self._has_wanted_rows or place.number > MAX_HEAD)

    @property
    def has_ended_here_before(self) -> bool:
        return self._is_at_last_end or (self.here is not None and self.here.anchors[-1] == self._doubted)

    @property
    def _is_at_last_end(self) -> bool:
        return bool(self.here and self._last_end and self.here.anchors[-1] == self._last_end.anchors[-1])

    def pages_known_from(self, number: int) -> int:
        """How many pages the list last had from this one on, unless its last rows have since moved up."""
        end = self._last_end
        return max(0, end.place.number + 1 - number) if end and self._met.isdisjoint(end.anchors) else 0

    def doubt_end(self) -> None:
        self.leave_open()
        self._doubted = self.here.anchors[-1] if self.here else None

    def leave_open(self, earlier: Gap | None = None) -> None:
        """What follows the last page that was read, or an `earlier` one, is to be looked at again on the next run."""
        if (gap := earlier or self.here) and gap not in self._left_open:
            self._left_open.append(gap)

    def reach_end(self, *, owes_rows: bool, is_whole: bool) -> None:
        self._gaps, self._watched, self._slice = [], None, 0
        self._has_loose_total |= owes_rows and is_whole
        if self.here and self._last_page is None:
            self._last_end, self._last_page = self.here, self.here.place.number
        if self._is_swept:
            self._sweep.start_again(self._run)

    def finish(self) -> None:
        """The walk has ended well."""
        self.here, self._doubted = None, self._doubted if self._left_open else None
        has_seen_much = (self._last_page and self._is_whole) or len(self._days) >= SHORT_LIST
        if has_seen_much or self._order.dates == Dates.UNKNOWN:
            self._order.learn_dates(self._days, self._today)
        if self._is_reordered:
            self._order.news = []
        elif not self.catches_up:
            self._order.learn_news(self._news, self._last_page)

    def save(self, memory: Memory) -> None:
        memory.gaps = [asdict(gap) for gap in _without_repeats([self.here, *self._left_open, *self._gaps])]
        memory.coverage = {
            "order": asdict(self._order),
            "sweep": asdict(self._sweep),
            "end": self._last_end and asdict(self._last_end),
            "doubted": self._doubted,
            "has_loose_total": self._has_loose_total,
        }

    def _note_news(self, place: Place, fresh: list[SeenRow]) -> bool:
        """New rows from before `since` count until a wanted row is met, since they may be pinned over it."""
        wanted = [seen for seen in fresh if not seen.is_before(self._since)]
        self._has_wanted_rows |= bool(wanted)
        if any(map(self.is_new, wanted)):
            self._news.add(place.number)
        return any(map(self.is_new, wanted if self._has_wanted_rows else fresh))

    def _pass_gaps(self, ids: list[str]) -> bool:
        self._met.update(
            anchor for gap in (*self._gaps, self._last_end) if gap for anchor in gap.anchors if anchor in ids
        )
        before = (len(self._gaps), self._watched)
        self._gaps = [gap for gap in self._gaps if not gap.is_passed(self._met)]
        if self._watched and self._watched.is_passed(self._met):
            self._watched = None
        return before != (len(self._gaps), self._watched)

    def _add_from_top(self, place: Place, ids: list[str]) -> None:
        """The rows that headed the list last time must be met again. If they lie deep, it has a new order."""
        if not self._old_top.isdisjoint(ids):
            self._old_top = set()
            self._head = SHORT_LIST if self._is_reordered else self._head
        if place.number == 1:
            self._order.top = ids[:_TOP_ROWS]

    def _add_to_sweep(self, place: Place, last: SeenRow) -> None:
        sweep = self._sweep
        is_unread = last.last_run is not None and not sweep.has_read(last.last_run)
        if is_unread or sweep.place is None or place.number > sweep.place.number:
            sweep.place = place
        if is_unread and self._is_sweeping:
            self._slice, sweep.credit = self._slice - 1, sweep.credit - 1


def _without_repeats(gaps: list[Gap | None]) -> list[Gap]:
    return [gap for place, gap in enumerate(gaps) if gap and gap not in gaps[:place]]
