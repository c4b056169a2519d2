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
from webcrawl.page import Page
from webcrawl.words import pattern

_TURN = (files(__package__) / "turn.js").read_text(encoding="utf-8")
_WORDS = ("next", "older", "more", "next_class", "pager_class", "current_class", "disabled_class", "other_class")
_PATIENCE = 4.0  # seconds without any request, after which no more will come
_SCROLL_PATIENCE = 1.0
_CHATTER = 6.0  # seconds for which a page that shows what is wanted may go on asking for data
_LOOK = 0.1


class Tab:
    """`shown` is the page as it stands, after so many `turns`."""

    def __init__(self, context: BrowserContext, window: Window, relay: Relay) -> None:
        self.context, self.relay, self._window = context, relay, window
        self.shown = Page("")
        self.turns = 0

    async def open(self, url: str, is_ready: Callable[[Page], bool]) -> bool:
        await self._window.goto(url, wait_until="commit", timeout=0)
        return await self._wait(is_ready, _PATIENCE)

    async def turn(self, selector: str | None) -> bool:
        """The result is whether it now shows rows that it did not."""
        before, self.relay.count, self.relay.failure = rows_shown(self.shown), 0, None
        if selector:
            control = self._window.locator(
                f"xpath={selector}" if selector.startswith(("/", "(", "./")) else selector
            ).first
            if clicked := bool(await control.count()):
                await control.dispatch_event("click")
        else:
            clicked = await self._window.evaluate(_TURN, {name: pattern("paging", name).pattern for name in _WORDS})
        self.turns += 1
        return await self._wait(
            lambda page: bool(rows_shown(page) - before), _PATIENCE if clicked else _SCROLL_PATIENCE
        )

    async def close(self) -> None:
        self.relay.stop()
        with suppress(Error):
            await self.context.close()

    async def _wait(self, is_ready: Callable[[Page], bool], patience: float) -> bool:
        busy_at = waiting_at = began = time.monotonic()
        was_ready = False
        while True:
            await asyncio.sleep(_LOOK)
            now, is_loading = time.monotonic(), self.relay.awaits(data=False)
            is_busy = is_loading or self.relay.awaits(data=True)
            ready = not is_loading and await self._look() and is_ready(self.shown)
            if ready and was_ready and (not is_busy or now - waiting_at > _CHATTER):
                return True
            began = now if is_loading else began
            busy_at, waiting_at, was_ready = now if is_busy else busy_at, waiting_at if ready else now, ready
            if now - busy_at > patience or (self.relay.is_chattering and now - began > 2 * _CHATTER):
                return ready

    async def _look(self) -> bool:
        try:
            html = await self._window.content()
        except Error as error:
            if "navigating" in error.message:
                return False
            raise
        if html != self.shown.text:
            self.shown = Page(html, self._window.url)
        return True
