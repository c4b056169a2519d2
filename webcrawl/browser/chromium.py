"""The browser's process: started when first needed, and again after it has crashed or hung."""

import asyncio
import os
from contextlib import suppress

from playwright.async_api import Browser, Error, Playwright, async_playwright

from webcrawl.browser.relay import Relay
from webcrawl.browser.tab import Tab
from webcrawl.browser.thread import BrowserThread

CLOSE_TIMEOUT = 10.0  # seconds

# What is not relayed has nowhere to go: no name or address resolves.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]


class Chromium:
    def __init__(self, path: str, user_agent: str, *, sandbox: bool) -> None:
        self._path, self._user_agent = path, user_agent
        self._sandbox = sandbox and not (hasattr(os, "geteuid") and os.geteuid() == 0)  # it has none for root
        self._driver: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._thread = BrowserThread()

    async def tab(self, relay: Relay) -> Tab:
        """With a context of its own, so that pages share nothing and a hung one can be closed."""
        return await self._thread.run(self._new_tab(relay))

    async def quit(self) -> None:
        """The next tab starts another browser."""
        await self._thread.run(self._quit())

    async def close(self) -> None:
        await self.quit()
        await self._thread.close()

    async def _new_tab(self, relay: Relay) -> Tab:
        browser, thread = await self._running(), self._thread
        context = await browser.new_context(
            user_agent=self._user_agent, service_workers="block", accept_downloads=False
        )
        await context.route("**/*", lambda route, asked: thread.run_in_crawl(relay.answer(route, asked, thread)))
        return Tab(context, await context.new_page(), relay, thread)

    async def _quit(self) -> None:
        """The driver kills a browser that does not end by itself."""
        driver, browser, self._driver, self._browser = self._driver, self._browser, None, None
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(browser.close() if browser else asyncio.sleep(0), CLOSE_TIMEOUT)
        if driver:
            await driver.stop()

    async def _running(self) -> Browser:
        async with self._starting:
            if not (self._browser and self._browser.is_connected()):
                await self._quit()
                self._driver = await async_playwright().start()
                self._browser = await self._driver.chromium.launch(
                    executable_path=self._path, args=_NO_NETWORK, chromium_sandbox=self._sandbox
                )
            return self._browser
