"""The request for each of a page's attachments: what its link names, or what a click on it would send."""

from typing import NamedTuple

from webcrawl.dom.attachments import Attachment, attachments_in
from webcrawl.dom.markup import href_of
from webcrawl.fetch import Fetch
from webcrawl.page import Page, view
from webcrawl.parsing import Element
from webcrawl.scripting.clicks import click, script_of
from webcrawl.scripting.forms import submit
from webcrawl.urls import without_fragment

MAX_CLICKS = 100  # on one page


class Download(NamedTuple):
    fetch: Fetch | None  # None if its script could not be followed
    name: str
    is_own: bool
    is_guess: bool = False  # its address is only the argument of a function that we have not seen


@view
def downloads_of(page: Page) -> list[Download]:
    """A file may have several controls, of which one that can be followed is enough."""
    attachments = attachments_in(page)
    clicked = [one.control for one in attachments if _needs_click(one)][:MAX_CLICKS]
    found = [_download(page, one, is_clicked=one.control in clicked) for one in attachments]
    followed = {one.name for one in found if one.fetch}
    return [one for one in found if one.fetch or (one.is_own and one.name not in followed)]


def download_links(page: Page) -> list[str]:
    """The addresses that a person can open."""
    return list(dict.fromkeys(one.fetch.url for one in downloads_of(page) if one.fetch and one.fetch.method == "GET"))


def lacks_scripts(page: Page) -> bool:
    """Whether its script files may tell more."""
    return any(one.is_own and (one.is_guess or not one.fetch) for one in downloads_of(page))


def _needs_click(attachment: Attachment) -> bool:
    control = attachment.control
    return not attachment.url or (bool(script_of(control)) and href_of(control) != control.get("href"))


def _download(page: Page, attachment: Attachment, *, is_clicked: bool) -> Download:
    asked = _asked_by(page, attachment.control) if is_clicked else None
    written = Fetch(attachment.url) if attachment.url else None
    return Download(asked or written, attachment.name, attachment.is_own, is_guess=is_clicked and not asked)


def _asked_by(page: Page, control: Element) -> Fetch | None:
    """A handler that may ask for either of two addresses tells nothing."""
    effects = click(page, control)
    requests = effects.requests or ([_sent_by(page, control)] if effects.is_understood else [])
    by_key = {fetch.key: fetch for fetch in requests if fetch}
    if len(by_key) != 1:
        return None
    (fetch,) = by_key.values()
    is_this_page = fetch.method == "GET" and without_fragment(fetch.url) == without_fragment(page.url)
    return None if is_this_page else fetch


def _sent_by(page: Page, button: Element) -> Fetch | None:
    """The request of the form that it submits."""
    form = next(button.iterancestors("form"), None)
    submits = button.tag in ("button", "input") and button.get("type", "submit") == "submit"
    if form is None or not submits:
        return None
    name = button.get("name")
    return submit(page, form, {name: button.get("value", "")} if name else {})
