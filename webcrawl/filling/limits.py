"""How large a page may be for filling, whose memory grows with the page's snippets times the table's columns."""

from webcrawl.errors import PageError
from webcrawl.page import Page

MAX_CELLS = 30_000
MAX_SNIPPETS = 100_000
MAX_NAMES = 2_000  # in the sentences of a page, where each is compared with each
MAX_PAIRS = 1_000_000  # of a snippet and a column


def check_cells(page: Page) -> None:
    """It is quick, so it comes before the page is read."""
    if sum(1 for _ in page.tree.iter("td", "th")) > MAX_CELLS:
        raise PageError(f"it has more than the limit of {MAX_CELLS:,} table cells")


def check_names(count: int) -> None:
    if count > MAX_NAMES:
        raise PageError(f"its sentences name more than the limit of {MAX_NAMES:,} entities")


def check_snippets(count: int, columns: int = 1) -> None:
    if count > (limit := min(MAX_SNIPPETS, MAX_PAIRS // columns)):
        raise PageError(f"it has more than the limit of {limit:,} texts that could be values")
