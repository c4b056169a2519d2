"""One run's way through a list: which page comes next, and whether the end was the true one.

`Coverage` says what must be read. A walk jumps there if the site lets it, and otherwise pages on through known rows.
A list has ended only when its pager, its total or a second night says so. Until then the place is kept as a gap.
"""

from dataclasses import dataclass, replace
from datetime import date
from math import ceil

from webcrawl.fetch import TURN, Fetch
from webcrawl.items import Status
from webcrawl.paging.addresses import page_after
from webcrawl.paging.pager import Pager
from webcrawl.tracking.actions import Action
from webcrawl.tracking.coverage import Coverage
from webcrawl.tracking.extent import Extent
from webcrawl.tracking.guesses import Guesses, Miss
from webcrawl.tracking.lists import ListPage
from webcrawl.tracking.places import Gap, Place
from webcrawl.tracking.rows import SeenRow
from webcrawl.tracking.site import Site

_MAX_STEPS_BACK = 5  # in one walk; a list that shrinks more often than that is left to the sweep
_MAX_EMPTY_PAGES = 10  # in a row, while the replies promise more
_MAX_EMPTY_UNPROMISED = 2


@dataclass(frozen=True)
class _Blank:
    """A page that gave no rows of its own. Whether it is the end or a hole, the page after it can tell."""

    number: int
    fault: str
    may_be_end: bool
    is_new: bool  # no earlier walk has ended before it
    is_broken_link: bool  # the site leads to it, and it gave an error or a page of another kind


class Walk:
    """Each method that is told of a page moves `place` on. Its result is false at the walk's end."""

    def __init__(self, site: Site, run_number: int, now: float, since: date | None = None) -> None:
        self._site, self._run = site, run_number
        self.place = Place(site.start, site.start.key)  # of the page that is asked for
        self.requests = 0
        self.is_json = False  # then its next requests may be guesses, which a server is right to refuse
        self.extent = Extent()
        self.coverage = Coverage(site.memory, run_number, now, since)
        self._read: dict[int, Place] = {}  # by their numbers
        self._blank: _Blank | None = None
        self._is_first = not site.memory.rows  # no walk has read the list before
        self._short_pages: list[Gap] = []
        self._empty_pages = 0  # since the last that had rows
        self._guesses: Guesses | None = None  # at the request for the page that is asked for
        self._before_jump: Place | None = None
        self._skipped: Place | None = None  # the first page that a jump left out
        self._tried: list[Place] = []
        self._ahead: set[str] = set()  # rows met by a jump that went wrong, which the walk has yet to reach
        self._falls: set[tuple[int, int | None]] = set()  # of the total: at which page, and to what

    @property
    def has_begun(self) -> bool:
        return bool(self._read)

    @property
    def is_jumping(self) -> bool:
        return self._before_jump is not None

    @property
    def is_looking_past(self) -> bool:
        return self._blank is not None

    @property
    def is_inventing(self) -> bool:
        """Whether the request is of our own making, so that an error says little of the site."""
        return bool(self._guesses and self._guesses.are_invented)

    def go_to_loader(self, fetch: Fetch, source: str) -> None:
        """The page has no rows of its own, and loads its first ones by this request."""
        self.place = Place(fetch, fetch.key, source=source)

    def advance(self, found: ListPage, url: str) -> bool:
        """After a page that has rows."""
        fresh = self._fresh(found)
        if self.is_jumping and not self._land(fresh):
            return self.jump_failed()
        if not fresh:
            self._doubt_array(found.pager)
        goes_on = self._after_repeat(fresh) if self._is_wrong_guess(found, fresh) else None
        return self._advance(found, fresh, url) if goes_on is None else goes_on

    def _doubt_array(self, pager: Pager) -> None:
        """The records that were taken for the list stay the same from page to page, so they may only accompany it."""
        if (path := pager.changed_array) and self.place.number not in self._read and not self._site.choices.rows:
            reason = f"page 2 repeats the rows while {path} changes; if that is the list, give rows={path}"
            self._site.alarm(Status.INCOMPLETE, reason)

    def _advance(self, found: ListPage, fresh: list[SeenRow], url: str) -> bool:
        change, is_read_again = self.extent.change_in(found.pager), self.place.number in self._read
        if not (fresh or is_read_again or change > 0):
            return self.pass_over("shows only rows of earlier pages", found.pager.next, url)
        self._take_in(found, fresh)
        following = self.place.followed_by(found.pager.next, len(found.rows), url)
        others = (self.place.followed_by(fetch, len(found.rows), url) for fetch in found.pager.guesses)
        self._guesses = Guesses(found.pager, others)
        if change < 0 and (earlier := self._step_back(-change)):
            return self._go(earlier)
        return self._go_on(following, found, fresh)

    def _is_wrong_guess(self, found: ListPage, fresh: list[SeenRow]) -> bool:
        """Rows that repeat are no fault of the guess if as many were added to the list meanwhile."""
        is_filled_last_page = fresh and not (found.pager.next or self.is_inventing)
        if is_filled_last_page or self.place.number in self._read:
            return False
        repeated = len(found.rows) - len(fresh) - max(0, self.extent.change_in(found.pager))
        return 2 * repeated > len(found.rows)

    def _after_repeat(self, fresh: list[SeenRow]) -> bool | None:
        if (goes_on := self.guess_again(Miss.REPEAT)) is not None:
            self._ahead.update(seen.id for seen in fresh)
        return goes_on

    def follow_empty(self, pager: Pager) -> bool | None:
        """An empty reply that leads on is no page of the list, so the next takes its number. None if it ends here."""
        if not (self.is_json and pager.next):
            return None
        self._empty_pages += 1
        if pager.stuck:
            self._guesses = None
        if self._empty_pages <= (_MAX_EMPTY_PAGES if pager.stuck else _MAX_EMPTY_UNPROMISED):
            return self._go(replace(self.place, fetch=pager.next, name=pager.next.key))
        return self._end(stuck=pager.stuck) if pager.stuck else None

    def guess_again(self, miss: Miss) -> bool | None:
        """After a request that brought no further rows. None if it was no guess, or its page is to be passed over."""
        guesses = self._guesses
        if not (guesses and guesses.is_open and self.place.number == self.extent.pages + 1):
            return None
        if place := guesses.after(miss, self.place):
            return self._go(place)
        self._guesses = None
        if guesses.stuck or guesses.are_invented:
            return self._end(stuck=guesses.stuck)
        return None

    def _go_on(self, following: Place | None, found: ListPage, fresh: list[SeenRow]) -> bool:
        if following is None:
            return self._end(stuck=found.pager.stuck)
        if fresh and self.coverage.is_past_since(self.place, fresh):
            return self._leave_end()
        return self._choose(following)

    def pass_over(
        self,
        fault: str,
        offered: Fetch | None = None,
        url: str = "",
        *,
        may_be_end: bool = True,
        has_failed: bool = False,
    ) -> bool:
        """After a page that is not there or has no rows of its own. One that `may_be_end` is as the one after a
        list's last often is. `offered` is the request to which it leads on."""
        is_confirmed, seems_over = self._is_end_confirmed(), self.extent.seems_over
        if self._blank is None:
            self._blank = self._blank_here(fault, may_be_end=may_be_end, has_failed=has_failed)
            if not (seems_over or is_confirmed) and (beyond := self._beyond(offered, url, may_guess=may_be_end)):
                return self._go(beyond)
        if self._blank.may_be_end and (is_confirmed or self.extent.is_reached):
            return self._end()
        return self._doubt_end(self._blank)

    def _blank_here(self, fault: str, *, may_be_end: bool, has_failed: bool) -> _Blank:
        is_new = not self.coverage.has_ended_here_before
        is_broken_link = (has_failed or not may_be_end) and not self.is_inventing
        return _Blank(self.place.number, fault, may_be_end or self.extent.seems_over, is_new, is_broken_link)

    def _is_end_confirmed(self) -> bool:
        was_longer = self.coverage.pages_known_from(self._blank.number if self._blank else self.place.number) > 1
        return self.coverage.has_ended_here_before and not (self.extent.shortfall or was_longer)

    def _beyond(self, offered: Fetch | None, url: str, *, may_guess: bool) -> Place | None:
        """No address is guessed past a page of an unknown kind, which may be a block."""
        before = self._read.get(self.place.number - 1) if may_guess else None
        fetch = offered or (page_after(before.fetch, self.place.fetch) if before else None)
        return self.place.followed_by(fetch, self.extent.page_size, url or self.place.source)

    def _report_hole(self) -> None:
        assert self._blank
        self._site.alarm(Status.INCOMPLETE, f"page {self._blank.number} of the list {self._blank.fault}")
        self.coverage.leave_open()
        self._blank = None

    def _doubt_end(self, blank: _Blank) -> bool:
        self.coverage.doubt_end()
        lost_pages = 0 if self.extent.seems_over else self.coverage.pages_known_from(blank.number)
        if lost_pages > 1 or not blank.may_be_end:
            self._report_hole()
        elif self.extent.shortfall:
            return self._end()
        elif not self.extent.seems_over:
            self._site.notes.append(
                f"page {blank.number} {blank.fault}; the next run looks again whether the list ends there"
            )
        return self._stop() if lost_pages or not blank.may_be_end else self._end()

    def jump_failed(self) -> bool:
        assert self._before_jump
        self.place, self._before_jump = self._before_jump, None
        self.coverage.cannot_jump()
        return True

    def _fresh(self, found: ListPage) -> list[SeenRow]:
        return [seen for seen in found.rows if seen.last_run != self._run or seen.id in self._ahead]

    def _land(self, fresh: list[SeenRow]) -> bool:
        if not self.coverage.lands(fresh):
            self._ahead.update(seen.id for seen in fresh)
            return False
        self._skipped, self._before_jump = self._skipped or self._before_jump, None
        self.coverage.jumped(self.place, fresh[0])
        return True

    def _take_in(self, found: ListPage, fresh: list[SeenRow]) -> None:
        self._empty_pages = 0
        if self._blank:
            self._report_hole()
        ids = {seen.id for seen in fresh}
        if fresh:
            self.coverage.add(self.place, fresh, has_news=not self._ahead.isdisjoint(ids))
        self._ahead -= ids
        self._read[self.place.number] = self.place
        self.extent.add(self.place, len(found.rows), found.pager)
        if self.extent.is_short_page and self.coverage.here:
            self._short_pages.append(self.coverage.here)

    def _step_back(self, withdrawn: int) -> Place | None:
        """Rows were withdrawn since the page before was read, so as many unread ones may have slipped onto it.

        A total that falls at the same place again is merely stale, as on static pages that were made on other days.
        """
        fall = (self.place.number, self.extent.total_rows)
        number = max(1, self.place.number - ceil(withdrawn / self.extent.page_size))
        if fall in self._falls or len(self._falls) >= _MAX_STEPS_BACK or number == self.place.number:
            return None
        self._falls.add(fall)
        return self._read.get(number)

    def _choose(self, following: Place) -> bool:
        coverage = self.coverage
        if following.number in self._read or coverage.must_read_on(following):
            return self._go(following)
        goal = coverage.next_goal(following)
        if goal is None:
            return self._search(following)
        if goal.number > following.number and goal not in self._tried:
            self._tried.append(goal)
            if goal.fetch.method != TURN:  # a browser would have to turn every page up to it
                return self._jump(goal, following)
            coverage.cannot_jump()
        return self._go(following)

    def _jump(self, goal: Place, following: Place) -> bool:
        if goal.name == goal.fetch.key:  # else the old form state is all that says which page is meant
            goal = replace(goal, fetch=goal.fetch.with_tokens_of(following.fetch))
        self._go(goal)
        self._before_jump = following
        return True

    def _search(self, following: Place | None) -> bool:
        """Read what was left out, for as long as the list's total says that a new row is still to be found."""
        place, self._skipped = self._skipped or following, None
        return self._go(place) if place and self._owes_rows(place) else self._stop()

    def _owes_rows(self, place: Place) -> bool:
        return self.coverage.owes_rows(self._site.memory, self.extent, place)

    def _end(self, stuck: str | None = None) -> bool:
        pages, shortfall, lost_page = self.extent.pages, self.extent.shortfall, self._lost_page()
        if stuck:
            self._site.alarm(Status.INCOMPLETE, f"the list goes on after page {pages}: {stuck}", Action.GIVE_NEXT)
        elif lost_page:
            self._site.alarm(Status.INCOMPLETE, lost_page)
        elif shortfall:
            self._site.alarm(
                Status.INCOMPLETE, f"the list ended after {shortfall} that it states", Action.NARROW_SEARCH
            )
        if stuck or shortfall or lost_page:
            self.coverage.leave_open()
        else:
            self._doubt_short_pages()
        return self._leave_end()

    def _doubt_short_pages(self) -> None:
        """Only the first walk does, since some sites count rows that they never show."""
        short = [gap for gap in self._short_pages if gap.place.number < self.extent.pages]
        if short and self._is_first and self.extent.lacks_what_was_left_out:
            reason = f"{self.extent.rows_of_total} came, and page {short[0].place.number} had fewer than the others"
            self._site.alarm(Status.INCOMPLETE, reason)
            for gap in short:
                self.coverage.leave_open(gap)

    def _lost_page(self) -> str | None:
        """A total that is off by a row or two is no alarm, unless the page that would hold those rows has failed."""
        blank, extent = self._blank, self.extent
        if blank is None:
            return None
        if extent.shortfall:
            read = extent.shortfall if blank.is_new else None
        else:
            read = extent.rows_of_total if blank.is_broken_link and extent.promises_page else None
        return read and f"after {read}, page {blank.number} {blank.fault}"

    def _leave_end(self) -> bool:
        self._blank = None
        self.coverage.reach_end(owes_rows=self._owes_rows(self.place), is_whole=self._skipped is None)
        return self._search(None)

    def _go(self, place: Place) -> bool:
        self.place = place
        self.coverage.save(self._site.memory)
        return True

    def _stop(self) -> bool:
        memory, total = self._site.memory, self.extent.first_total
        memory.surplus = None if total is None else total - memory.rows
        self.coverage.finish()
        self.coverage.save(memory)
        return False
