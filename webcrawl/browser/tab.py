"""One page in the browser: waiting until it shows something, and turning it."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files

from playwright.async_api import BrowserContext, Error
from playwright.async_api import Page as Window

from webcrawl.browser.relay import Relay
from webcrawl.browser.rows import rows_shown
from webcrawl.browser.thread import BrowserThread
from webcrawl.page import Page
from webcrawl.words import pattern

_TURN = (files(__package__) / "turn.js").read_text(encoding="utf-8")
_CLICK = (files(__package__) / "click.js").read_text(encoding="utf-8")
_WORDS = ("next", "older", "more", "next_class", "pager_class", "current_class", "disabled_class", "other_class")
_PATIENCE = 4.0  # seconds without any request, after which no more will come
_SCROLL_PATIENCE = 1.0
_CLICK_PATIENCE = 2.0
_SETTLING = 0.5  # after a click has shown an effect
_MAX_POLLING = 6.0  # seconds for which a page that shows what is wanted may go on asking for data
_MAX_UNREADY_POLLING = 12.0  # the same for any page, from when its parts have loaded
_INTERVAL = 0.1  # seconds between looks at the page


class _Activity:
    """When a page was last seen to load its parts, to make any request, and not to show what is wanted."""

    def __init__(self) -> None:
        self._now = self._loading_at = self._busy_at = self._unready_at = time.monotonic()
        self.is_loading = self._is_busy = False
        self._requests = 0

    def observe(self, relay: Relay) -> None:
        self._now, self.is_loading = time.monotonic(), relay.awaits(data=False)
        self._is_busy = self.is_loading or relay.awaits(data=True)
        if self.is_loading:
            self._loading_at = self._now
        if self._is_busy or relay.count != self._requests:  # a request may come and go between two looks
            self._busy_at, self._requests = self._now, relay.count

    def note_unready(self) -> None:
        self._unready_at = self._now

    @property
    def has_settled(self) -> bool:
        return not self._is_busy or self._now - self._unready_at > _MAX_POLLING

    @property
    def has_long_been_loaded(self) -> bool:
        return self._now - self._loading_at > _MAX_UNREADY_POLLING

    def is_idle_for(self, seconds: float) -> bool:
        return self._now - self._busy_at > seconds


class Tab:
    """`shown` is the page as it stands, after so many `turns`."""

    def __init__(self, context: BrowserContext, window: Window, relay: Relay, thread: BrowserThread) -> None:
        self.context, self.relay, self._window, self._thread = context, relay, window, thread
        self.shown = Page("")
        self.turns = 0

    async def open(self, url: str, is_ready: Callable[[Page], bool]) -> bool:
        await self._thread.run(self._window.goto(url, wait_until="commit", timeout=0))
        return await self._wait(is_ready, _PATIENCE)

    async def turn(self, selector: str | None) -> bool:
        """The result is whether it now shows rows that it did not."""
        before, self.relay.count, self.relay.failure = rows_shown(self.shown), 0, None
        clicked = await self._thread.run(_click_next(self._window, selector))
        self.turns += 1
        return await self._wait(
            lambda page: bool(rows_shown(page) - before), _PATIENCE if clicked else _SCROLL_PATIENCE
        )

    async def click(self, tag: str, text: str, cells: list[str]) -> str:
        """Click an element of the row that has these cells. The result is the address of the newest window after it."""
        before = self._signs_of_click()
        with suppress(Error):  # the click may lead away before it is answered
            await self._thread.run(self._window.evaluate(_CLICK, {"tag": tag, "text": text, "cells": cells}))
        if await self._wait(lambda page: self._signs_of_click() != before, _CLICK_PATIENCE):
            self._window = self.context.pages[-1]
            await self._wait(lambda page: False, _SETTLING)
        return self._window.url

    def _signs_of_click(self) -> tuple[object, ...]:
        return self.relay.count, len(self.relay.pages), self.context.pages[-1].url

    async def close(self) -> None:
        self.relay.stop()
        with suppress(Error):
            await self._thread.run(self.context.close())

    async def _wait(self, is_ready: Callable[[Page], bool], patience: float) -> bool:
        activity, was_ready = _Activity(), False
        while True:
            await asyncio.sleep(_INTERVAL)
            activity.observe(self.relay)
            ready = not activity.is_loading and await self._look() and is_ready(self.shown)
            if not ready:
                activity.note_unready()
            elif was_ready and activity.has_settled:
                return True
            if activity.is_idle_for(patience) or (self.relay.is_polling and activity.has_long_been_loaded):
                return ready
            was_ready = ready

    async def _look(self) -> bool:
        try:
            html = await self._thread.run(self._window.content())
        except Error as error:
            if "navigating" in error.message:
                return False
            raise
        if html != self.shown.text:
            self.shown = Page(html, self._window.url)
        return True


async def _click_next(window: Window, selector: str | None) -> bool:
    """The result is whether there was a control to click."""
    if not selector:
        return bool(await window.evaluate(_TURN, {name: pattern("paging", name).pattern for name in _WORDS}))
    control = window.locator(f"xpath={selector}" if selector.startswith(("/", "(", "./")) else selector).first
    if is_there := bool(await control.count()):
        await control.dispatch_event("click")
    return is_there
