"""One run's way through a list: whether to go on after each page, and whether the end was the true one."""

from webcrawl.fetch import Fetch
from webcrawl.items import Status
from webcrawl.run.lists import ListPage
from webcrawl.run.sites import Site


class Walk:
    def __init__(self, site: Site, number: int) -> None:
        self.site = site
        self.number = number
        self.requests = 0
        self.pages = 0  # that had rows
        self._last_key = ""
        self._rows = 0
        self._page_size = 0
        self._short_page = False
        self._total_rows: int | None = None
        self._total_pages: int | None = None

    def name_of(self, asked: Fetch) -> str:
        """What names a posted page. Where only the form state tells pages apart, that is the page's number."""
        repeated, self._last_key = asked.key == self._last_key, asked.key
        return f"{asked.key} {self.pages + 1}" if repeated else asked.key

    def after(self, asked: Fetch, found: ListPage) -> Fetch | None:
        """The request for the page after this one, which has rows; None at the end."""
        if all(seen.last_walk == self.number for seen in found.rows):
            self.end()
            return None
        pager = found.pager
        self.pages += 1
        self._rows += len(found.rows)
        self._short_page = len(found.rows) < self._page_size
        self._page_size = max(self._page_size, len(found.rows))
        self._total_rows = pager.total_rows or self._total_rows
        self._total_pages = pager.total_pages or self._total_pages
        if pager.next and (pager.next.body or pager.next.key != asked.key):
            return pager.next
        if pager.stuck:
            way_out = "name its link with -a next=SELECTOR, or copy the request that it makes and give -a curl=FILE"
            self.site.alarm(Status.INCOMPLETE, f"the list goes on after page {self.pages}: {pager.stuck}; {way_out}")
        self.end()
        return None

    @property
    def has_more(self) -> bool:
        """Whether the list states that it is longer than what was read."""
        return bool(self._shortfall())

    @property
    def seems_over(self) -> bool:
        """Whether the pages so far could be the whole list, though the last one offered another."""
        return not self.has_more if self._total_rows or self._total_pages else self._short_page

    def end(self) -> None:
        if shortfall := self._shortfall():
            way_out = (
                "if the site shows no more, narrow its search; if it does, name the next link with -a next=SELECTOR"
            )
            self.site.alarm(Status.INCOMPLETE, f"the list ended after {shortfall} that it states; {way_out}")

    def _shortfall(self) -> str | None:
        if self._total_rows:
            missing = self._total_rows - self._rows
            well_short = missing > 2 and missing >= min(self._page_size, self._total_rows / 10)
            return f"{self._rows:,} of the {self._total_rows:,} rows" if well_short else None
        if self._total_pages and self.pages < self._total_pages:
            return f"{self.pages:,} of the {self._total_pages:,} pages"
        return None
