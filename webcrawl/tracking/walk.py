"""One run's way through a list: whether to go on after each page, where to, and whether the end was the true one.

A walk starts at the top and ends well inside the rows that it knows. Until it has, the page it last read is kept as a
gap, so a walk that breaks off leaves one behind. A later walk does not end before it has passed every gap: it jumps
to the gap's page if the site lets it, and otherwise pages on through the known rows.
"""

from dataclasses import asdict, dataclass, field, replace
from datetime import date
from typing import Any, Self

from webcrawl.fetch import Fetch
from webcrawl.items import Status
from webcrawl.tracking.lists import ListPage
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.site import Site

_KNOWN_PAGES = 2  # so many in a row end a walk; pinned rows may fill one
_SEARCH_PAGES = 25  # more of them, while the list's total says that a new row is still to be found
_ANCHORS = 5


@dataclass(frozen=True)
class Place:
    """A page of the list: its request, its number, and the rows before it. `name` is the same in every run."""

    fetch: Fetch
    name: str
    number: int = 1
    rows_before: int = 0
    source: str | None = None


@dataclass(frozen=True)
class Gap:
    """What lies behind `place`, whose last rows were `anchors`, may not have been read."""

    place: Place
    anchors: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(Place(**saved["place"] | {"fetch": Fetch(**saved["place"]["fetch"])}), saved["anchors"])


class Walk:
    def __init__(self, site: Site, number: int, since: date | None = None) -> None:
        self.site = site
        self.number = number
        self.place = Place(site.start, site.start.key)  # of the page that is asked for
        self.requests = 0
        self._since = since
        self._gaps = [Gap.from_json(gap) for gap in site.memory.gaps]
        self.catches_up = bool(self._gaps) or not site.memory.rows or site.memory.known_from == number
        self._own_gap: Gap | None = None
        self._hole: Gap | None = None  # before a page without rows
        self._holes: list[Gap] = []  # those that had rows behind them
        self._tried: list[Gap] = []
        self._before_jump: Place | None = None
        self._ahead: set[str] = set()  # rows met by a jump that went wrong, which the walk has yet to reach
        self._met: set[str] = set()  # anchors
        self._known_pages = 0
        self._dates: list[date] = []  # of the first page's rows, and the last one seen
        self._read = (0, 0)  # pages and rows, up to the last page that had any
        self._page_size = 0
        self._short_page = False
        self._total_rows: int | None = None
        self._total_pages: int | None = None

    @property
    def pages(self) -> int:
        return self._read[0]

    @property
    def jumping(self) -> bool:
        return self._before_jump is not None

    def is_new(self, seen: SeenRow) -> bool:
        return (seen.last_run or 0) < self.site.memory.known_from

    def go_to_loader(self, fetch: Fetch, source: str) -> None:
        """The page has no rows of its own, and loads its first ones by this request."""
        self.place = Place(fetch, fetch.key, source=source)

    def advance(self, found: ListPage, url: str) -> bool:
        """Move `place` on from a page that has rows. The result is false at the walk's end."""
        fresh = [seen for seen in found.rows if seen.last_run != self.number or seen.id in self._ahead]
        if self.jumping and all(self.is_new(seen) for seen in fresh):
            self._ahead.update(seen.id for seen in fresh)
            return self.jump_failed()
        self._before_jump = None
        self._ahead.difference_update(seen.id for seen in fresh)
        if not fresh:
            return self.end(offered=True)
        if self._hole:
            self.site.alarm(Status.INCOMPLETE, f"page {self._hole.place.number + 1} of the list shows no rows")
            self._holes, self._hole = [*self._holes, self._hole], None
        self._take_in(found, fresh)
        following = self._following(found, url)
        if following is None:
            return self.end(found.pager.stuck)
        if self._is_past_since(fresh):
            self._gaps = []
            return self._stop()
        self.place = following
        if self._known_pages >= _KNOWN_PAGES + _SEARCH_PAGES * self._owes_rows():
            if not self._gaps:
                return self._stop()
            self._jump()
        self._save()
        return True

    def look_past(self, found: ListPage, url: str) -> bool:
        """A page has no rows. Whether that is the end or a passing fault, the page after it can tell."""
        following = None if self._hole or self._short_page else self._following(found, url)
        if following is None:
            return self.end(offered=True)
        self._hole, self.place = self._own_gap, following
        return True

    def jump_failed(self) -> bool:
        assert self._before_jump
        self.place, self._before_jump = self._before_jump, None
        return True

    @property
    def has_more(self) -> bool:
        """Whether the list states that it is longer than what was read."""
        return bool(self._shortfall())

    @property
    def seems_over(self) -> bool:
        """Whether the pages so far could be the whole list, though the last one offered another."""
        return not self.has_more if self._total_rows or self._total_pages else self._short_page

    def end(self, stuck: str | None = None, *, offered: bool = False) -> bool:
        """There is no further page, or one was `offered` and had nothing more."""
        if stuck:
            way_out = (
                "name its link or parameter with -a next=, or copy the request that it makes and give -a curl=FILE"
            )
            self.site.alarm(Status.INCOMPLETE, f"the list goes on after page {self.pages}: {stuck}; {way_out}")
        elif shortfall := self._shortfall():
            way_out = "if the site shows no more, narrow its search; else name the next link or parameter with -a next="
            self.site.alarm(Status.INCOMPLETE, f"the list ended after {shortfall} that it states; {way_out}")
        # What looks like the end may be a passing fault, and some lists grow at their end: look there again.
        again = (
            stuck or self.has_more or (offered and self.pages > 1 and not self.seems_over) or self._may_grow_at_end()
        )
        self._gaps = [self._own_gap] if again and self._own_gap else []
        return self._stop()

    def _take_in(self, found: ListPage, fresh: list[SeenRow]) -> None:
        place, ids = self.place, [seen.id for seen in fresh]
        self._met.update(anchor for gap in self._gaps for anchor in gap.anchors if anchor in ids)
        # One anchor is not enough: it may since have been pinned to the top.
        left = [gap for gap in self._gaps if 2 * len(self._met.intersection(gap.anchors)) <= len(gap.anchors)]
        news = len(left) < len(self._gaps) or any(self.is_new(s) and not s.is_before(self._since) for s in fresh)
        self._known_pages = 0 if news else self._known_pages + 1
        self._gaps, self._own_gap = left, Gap(place, ids[-_ANCHORS:])
        days = [seen.day for seen in fresh if seen.day]
        self._dates = [*self._dates[:100], *days[-1:]] if self.pages else days
        self._read = (place.number, place.rows_before + len(found.rows))
        self._short_page = len(found.rows) < self._page_size
        self._page_size = max(self._page_size, len(found.rows))
        self._total_rows = found.pager.total_rows or self._total_rows
        self._total_pages = found.pager.total_pages or self._total_pages

    def _following(self, found: ListPage, url: str) -> Place | None:
        fetch, place = found.pager.next, self.place
        if fetch is None or (fetch.key == place.fetch.key and not fetch.body):
            return None
        # Where only the form state tells pages apart, a page's number must name it.
        name = f"{fetch.key} {place.number + 1}" if fetch.key == place.fetch.key else fetch.key
        return Place(fetch, name, place.number + 1, self._read[1], url)

    def _is_past_since(self, fresh: list[SeenRow]) -> bool:
        return self.pages > 1 and all(seen.is_before(self._since) for seen in fresh) and self._trend() <= 0

    def _trend(self) -> int:
        """Above 0 if the dates rise down the list. Pinned rows disturb only the step after them."""
        return sum(
            (later > earlier) - (later < earlier) for earlier, later in zip(self._dates, self._dates[1:], strict=False)
        )

    def _may_grow_at_end(self) -> bool:
        easy_to_reach = self._own_gap is not None and self._own_gap.place.fetch.is_lasting
        return self.pages > 1 and (self._trend() > 0 or (not self._dates and easy_to_reach))

    def _owes_rows(self) -> bool:
        memory = self.site.memory
        if self._gaps or self._total_rows is None or memory.surplus is None:
            return False
        return self._total_rows - memory.rows > memory.surplus

    def _jump(self) -> None:
        gap = min(self._gaps, key=lambda gap: gap.place.number)
        if gap.place.number > self.place.number and gap not in self._tried:
            self._tried.append(gap)
            target = gap.place
            if target.name == target.fetch.key:  # else the old form state is all that says which page is meant
                target = replace(target, fetch=target.fetch.with_tokens_of(self.place.fetch))
            self._before_jump, self.place, self._own_gap = self.place, target, None

    def _stop(self) -> bool:
        memory = self.site.memory
        memory.surplus = None if self._total_rows is None else self._total_rows - memory.rows
        self._own_gap = None
        self._save()
        return False

    def _save(self) -> None:
        self.site.memory.gaps = [asdict(gap) for gap in [self._own_gap, *self._holes, *self._gaps] if gap]

    def _shortfall(self) -> str | None:
        pages, rows = self._read
        if self._total_rows:
            missing = self._total_rows - rows
            well_short = missing > 2 and missing >= min(self._page_size, self._total_rows / 10)
            return f"{rows:,} of the {self._total_rows:,} rows" if well_short else None
        if self._total_pages and pages < self._total_pages:
            return f"{pages:,} of the {self._total_pages:,} pages"
        return None
