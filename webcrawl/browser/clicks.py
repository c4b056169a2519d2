"""Clicking a few rows, each in a tab of its own, to learn how the request for a notice follows from its row."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict, dataclass, replace
from typing import Any

from webcrawl.browser.rows import records_in
from webcrawl.browser.tab import Tab
from webcrawl.dom.json_values import dumps, json_of
from webcrawl.dom.visible import text_of
from webcrawl.fetch import Fetch
from webcrawl.gates import is_bare
from webcrawl.jsonlists import reply_error
from webcrawl.page import Page
from webcrawl.parsing import Element
from webcrawl.urls import link_shape, without_anchor, without_tokens
from webcrawl.wrappers import Listing, Row, infer_wrapper
from webcrawl.wrappers.handlers import click_targets
from webcrawl.wrappers.recipes import Pattern, Recipe, Values, pattern_of, values_of

_CLICKED = 3  # rows
_TRIED = 3  # elements of a row
_MIN_NOTICE = 200  # characters in a reply that has nothing of its row's text
_MIN_CELL, _COMPARED = 6, 12  # characters of a cell by which a reply is seen to be of its row
_SAME_SIZE = 0.8  # of the reply that the browser got
_MAX_QUOTED = 200


@dataclass(frozen=True)
class _Click:
    """`address` is None if it stayed the list's. `pages` were asked for, in a window or a frame."""

    values: Values
    cells: list[str]
    address: str | None
    pages: list[Fetch]
    replies: list[Page]

    @property
    def data_requests(self) -> list[Fetch]:
        """That of the longest reply first."""
        return [reply.request for reply in sorted(self.replies, key=lambda one: -len(one.text)) if reply.request]

    def reply_to(self, fetch: Fetch) -> Page | None:
        return next((one for one in self.replies if one.request and _kind(one.request) == _kind(fetch)), None)

    @property
    def seen(self) -> str:
        asked = [*self.pages, *self.data_requests]
        if self.address:
            return f"a click opens {self.address}"[:_MAX_QUOTED]
        return f"a click asks for {asked[0].method} {asked[0].url}"[:_MAX_QUOTED] if asked else ""


class Clicker:
    """`open_list` gives a fresh tab with the list. `download` makes a request without the browser."""

    def __init__(
        self,
        open_list: Callable[[], AbstractAsyncContextManager[Tab]],
        download: Callable[[Fetch], Awaitable[Page | None]],
        rows: str | None,
    ) -> None:
        self._open_list, self._download, self._selector = open_list, download, rows
        self._clicks: list[_Click] = []
        self._first_target = 0

    async def learn(self) -> dict[str, Any]:
        """For the site's memory: what was `seen` to happen, and the `recipe` if one fits every row that was clicked."""
        while len(self._clicks) < _CLICKED and (click := await self._click_another()):
            self._clicks.append(click)
        recipe = await self._recipe() if len(self._clicks) > 1 else None
        return {"seen": self._clicks[0].seen if self._clicks else "", "recipe": recipe and asdict(recipe)}

    async def _click_another(self) -> _Click | None:
        async with self._open_list() as tab:
            wrapper = infer_wrapper(tab.shown, self._selector)
            if not (listing := wrapper.apply(tab.shown) if wrapper else None):
                return None
            records = records_in(tab.relay.replies)
            rows = [(row, values_of(listing, row, records)) for row in listing.rows]
            unclicked = [(row, values) for row, values in rows if all(values != c.values for c in self._clicks)]
            if not unclicked:
                return None
            row, values = max(unclicked, key=lambda pair: self._novelty(pair[1]))
            return await self._click(tab, listing, row, values)

    def _novelty(self, values: Values) -> int:
        """A value that all clicked rows share could not be told from a fixed part of the request."""
        return sum(all(click.values.get(name) != value for click in self._clicks) for name, value in values.items())

    async def _click(self, tab: Tab, listing: Listing, row: Row, values: Values) -> _Click | None:
        cells, start = list(filter(None, row.fields.values())), without_anchor(tab.shown.url)
        targets = list(_innermost(click_targets(listing, row)))[:_TRIED]
        for place, target in enumerate(targets[self._first_target :], self._first_target):
            tab.relay.replies.clear()
            tab.relay.pages.clear()
            address = without_anchor(await tab.click(str(target.tag), text_of(target), cells))
            is_new = address != start and address.startswith("http")
            click = _Click(values, cells, address if is_new else None, [*tab.relay.pages], [*tab.relay.replies])
            if click.seen:
                self._first_target = place
                return click
        return None

    async def _recipe(self) -> Recipe | None:
        """A page that has the notice is best; then the data behind it; last a page that needs the browser."""
        pages = list(self._recipes([click.pages for click in self._clicks]))
        link = self._link(pages)
        for recipe in (*pages, *self._recipes([click.data_requests for click in self._clicks])):
            if await self._gives_notice(recipe):
                return replace(recipe, link=link)
        return Recipe(link, link) if link else None

    def _link(self, pages: list[Recipe]) -> Pattern | None:
        """The window's address, or else a frame's."""
        addresses = self._recipes([[Fetch(click.address)] if click.address else [] for click in self._clicks])
        return next((one.url for one in (*addresses, *pages) if one.method == "GET"), None)

    def _recipes(self, requests: list[list[Fetch]]) -> Iterator[Recipe]:
        """One for each request that every click made, with something of its own row."""
        values = [click.values for click in self._clicks]
        for first in requests[0]:
            alike = [_like(first, own) or first for own in requests]
            url = pattern_of([without_tokens(one.url) for one in alike], values)
            body = pattern_of([one.body for one in alike], values)
            if url and body and _all_differ(alike):
                yield Recipe(None, url, first.method, body, first.headers)

    async def _gives_notice(self, recipe: Recipe) -> bool:
        """Whether the request, made for the last row without the browser, brings what the click did."""
        click = self._clicks[-1]
        opening = recipe.opening(click.values)
        if not (opening and opening.fetch and (page := await self._download(opening.fetch))) or reply_error(page):
            return False
        original = click.reply_to(opening.fetch)
        return not is_bare(page) if original is None else _is_same_notice(page, original, click.cells)


def _like(fetch: Fetch, others: list[Fetch]) -> Fetch | None:
    return next((one for one in others if _kind(one) == _kind(fetch)), None)


def _all_differ(requests: list[Fetch]) -> bool:
    return len({one.key for one in requests}) == len(requests)


def _is_same_notice(page: Page, original: Page, cells: list[str]) -> bool:
    """A counter's reply is no notice, and a refusal is shorter than what the browser got."""
    is_notice = len(page.text) >= _MIN_NOTICE or _has_cell(page, cells)
    return is_notice and len(page.text) >= _SAME_SIZE * len(original.text)


def _innermost(targets: list[Element]) -> Iterator[Element]:
    """A click rises to the elements around the one that it is on."""
    around = {outer for target in targets for outer in target.iterancestors()}
    return (target for target in targets if target not in around)


def _kind(fetch: Fetch) -> tuple[str, str]:
    return fetch.method, link_shape(fetch.url) + _last_word(fetch.url)


def _last_word(url: str) -> str:
    """Of a path, unless it may be a row's id."""
    word = url.partition("#")[0].partition("?")[0].rpartition("/")[2].partition(".")[0]
    return word if word.isalpha() else ""


def _has_cell(page: Page, cells: list[str]) -> bool:
    text = page.text if json_of(page) is None else dumps(json_of(page))
    return any(cell[:_COMPARED] in text for cell in cells if len(cell) >= _MIN_CELL)
