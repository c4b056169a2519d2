"""How a page writes days and fractions: as its own dates and numbers show, or else as its language and region do."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from webcrawl.dom.metadata import meta_of
from webcrawl.dom.visible import UNSHOWN, text_of
from webcrawl.page import Page, view
from webcrawl.text.dates import DateSpan, find_dates, read_date, settle_day_first
from webcrawl.text.locales import puts_day_first, writes_decimal_comma
from webcrawl.text.quantities import settle_decimal_comma

__all__ = ["date_on", "dates_on", "day_first_of", "decimal_comma_of"]

_YEAR_LAST = re.compile(r"(?<!\d)\d\d?[-/.] ?\d\d?[-/.] ?\d\d")
_MARKED_NUMBER = re.compile(r"\d[.,]\d")
_MAX_TEXTS, _MAX_TEXT = 500, 5_000  # that are asked, and characters of each


def dates_on(page: Page, text: str) -> list[DateSpan]:
    """The dates in a text of this page."""
    return find_dates(text, page.fetched, day_first_of(page) if _YEAR_LAST.search(text) else None)


def date_on(page: Page, text: str) -> DateSpan | None:
    """The first date in a text of this page."""
    return next(iter(dates_on(page, text)), None)


@view
def day_first_of(page: Page) -> bool | None:
    """Whether 03/04/2026 is in April here; None if nothing tells."""
    shown = settle_day_first(_texts_with(page, _YEAR_LAST))
    if shown is None:
        shown = next(_orders_in_markup(page), None)
    domain = (urlsplit(page.url).hostname or "").rpartition(".")[2]
    return puts_day_first(_language_of(page), domain) if shown is None else shown


@view
def decimal_comma_of(page: Page) -> bool | None:
    """Whether 1.234 is over a thousand here; None if nothing tells."""
    shown = settle_decimal_comma(_texts_with(page, _MARKED_NUMBER))
    return writes_decimal_comma(_language_of(page)) if shown is None else shown


def _texts_with(page: Page, form: re.Pattern[str]) -> list[str]:
    texts = (text for node in page.tree.iter() for text in (None if node.tag in UNSHOWN else node.text, node.tail))
    return [text.strip()[:_MAX_TEXT] for text in texts if text and form.search(text)][:_MAX_TEXTS]


def _orders_in_markup(page: Page) -> Iterator[bool]:
    """As <time datetime="2026-04-03">03/04/2026</time> tells."""
    for node in page.tree.iterfind(".//time[@datetime]"):
        stated, text = read_date(node.get("datetime", "")), text_of(node)
        spans = {order: read_date(text, day_first=order) for order in (True, False)}
        fitting = [order for order, span in spans.items() if stated and span and span.day == stated.day]
        if len(fitting) == 1:
            yield fitting[0]


def _language_of(page: Page) -> str:
    """The first tag with a region among those of the declared language."""
    root = page.tree
    headers = (tag.get("content") for tag in root.iter("meta") if _is_language_header(tag.get("http-equiv", "")))
    declared = (root.get("lang"), root.get("xml:lang"), *headers, meta_of(page).get("og:locale"))
    tags = [tag.strip().lower().replace("_", "-") for tag in declared if tag and tag.strip()] or [""]
    return next((tag for tag in tags if tag.startswith(f"{tags[0]}-")), tags[0])


def _is_language_header(name: str) -> bool:
    return name.lower() == "content-language"
