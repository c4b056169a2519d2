"""How long a list says that it is, against how much of it was found."""

from dataclasses import dataclass

from webcrawl.paging import Pager
from webcrawl.tracking.places import Place

_FEW_ROWS = 2  # by so many a stated total is often off
_SHARE_OFF = 0.1


@dataclass
class Extent:
    """`pages` and `rows` count up to the last page that had any."""

    pages: int = 0
    rows: int = 0
    page_size: int = 0
    is_short_page: bool = False
    left_out: int = 0  # the rows by which the pages before the last are not full
    total_rows: int | None = None
    total_pages: int | None = None
    linked_pages: int = 0  # the last page to which the pager's numbers link
    pages_ahead: int | None = None
    first_total: int | None = None  # of rows, on the first page that states one: later pages may be stale

    def add(self, place: Place, rows: int, pager: Pager) -> None:
        self.pages, self.rows = place.number, place.rows_before + rows
        self.is_short_page, self.page_size = rows < self.page_size, max(self.page_size, rows)
        self.left_out = (place.number - 1) * self.page_size - place.rows_before
        self._add_totals(pager)
        if pager.pages_ahead is not None or pager.next:
            # A window of numbers that moves along with the page may run on past the end.
            moves_along = pager.pages_ahead == self.pages_ahead
            self.linked_pages = 0 if moves_along else self.pages + (pager.pages_ahead or 0)
            self.pages_ahead = pager.pages_ahead

    def _add_totals(self, pager: Pager) -> None:
        self.total_rows = pager.total_rows or self.total_rows
        self.first_total = self.first_total or pager.total_rows
        self.total_pages = pager.total_pages or self.total_pages
        counts_one_page = self.pages > 1 and self.total_rows and self.total_rows <= self.page_size
        if counts_one_page or pager.is_total_wrong:
            self.total_rows = self.first_total = None

    def change_in(self, pager: Pager) -> int:
        """By how many rows this page's total differs from that of the page before."""
        return pager.total_rows - self.total_rows if pager.total_rows and self.total_rows else 0

    @property
    def is_stated(self) -> bool:
        return bool(self.total_rows or self.total_pages)

    @property
    def is_reached(self) -> bool:
        """Whether the list's own total says that there is no more."""
        if self.total_rows:
            return self.rows >= self.total_rows
        return bool(self.total_pages and self.pages >= self.total_pages)

    @property
    def seems_over(self) -> bool:
        """Whether the pages so far could be the whole list, though the last one offered another."""
        return not self.shortfall if self.is_stated else self.is_short_page

    @property
    def promises_page(self) -> bool:
        """Whether the last page was full, and the stated total has more rows, however few."""
        return not self.is_short_page and self.rows < (self.total_rows or 0)

    @property
    def lacks_what_was_left_out(self) -> bool:
        """Whether the stated total has just as many more rows as would fill the pages before the last."""
        return self.left_out > 0 and self.rows + self.left_out == self.total_rows

    @property
    def rows_of_total(self) -> str:
        return f"{self.rows:,} of the {self.total_rows:,} rows"

    @property
    def shortfall(self) -> str | None:
        """How much was read, if that is well short of what the list states."""
        if self.total_rows:
            missing = self.total_rows - self.rows
            is_well_short = missing > _FEW_ROWS and missing >= min(self.page_size, self.total_rows * _SHARE_OFF)
            return self.rows_of_total if is_well_short else None
        pages = self.total_pages or (0 if self.is_short_page else self.linked_pages)
        return f"{self.pages:,} of the {pages:,} pages" if self.pages < pages else None
