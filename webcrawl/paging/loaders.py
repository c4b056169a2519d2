"""Ways to the next page that are no links and need no script of the site's own: plain forms and lazy frames."""

from collections.abc import Iterator

from lxml import etree

from webcrawl.fetch import Fetch
from webcrawl.page import Page
from webcrawl.paging.addresses import page_number
from webcrawl.paging.more import continues_list
from webcrawl.parsing import Element
from webcrawl.scripting.forms import form_of, submit

_FRAMES = etree.XPath("//turbo-frame/@src | //include-fragment/@src")
_SCROLLED_TO = etree.XPath(
    "//@*[name() = 'hx-get' or name() = 'data-hx-get']"
    "[../@*[contains(name(), 'hx-trigger')][contains(., 'revealed') or contains(., 'intersect')]]"
)


def lazy_frames(page: Page) -> Iterator[tuple[Element, Fetch]]:
    """What Turbo or htmx would load by itself, if that is more of this list."""
    for address in (*_FRAMES(page.tree), *(_SCROLLED_TO(page.tree) if "hx-get" in page.text else ())):
        if (url := page.link(str(address))) and _leads_on(page.url, url):
            yield address.getparent(), Fetch(url)


def plain_submission(page: Page, button: Element) -> Fetch | None:
    """The request of a nameless button's form, if its address leads on. Any other form is left to a script."""
    kind = button.get("type", "submit" if button.tag == "button" else "").lower()
    has_form = button.get("form") or next(button.iterancestors("form"), None) is not None
    form = form_of(page, button) if kind in ("submit", "image") and has_form else None
    fetch = None if form is None else submit(page, form, {}, method=button.get("formmethod"))
    return fetch if fetch and _leads_on(page.url, fetch.url) else None


def _leads_on(here: str, url: str) -> bool:
    number = page_number(here)
    return continues_list(here, url) or page_number(url) == (1 if number is None else number) + 1
