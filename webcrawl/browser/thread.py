"""An event loop for Playwright alone. On Windows, Scrapy's is a selector loop, which cannot start a process."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class BrowserThread:
    """Only Playwright's calls run in it. Pages are read, and requests made, on the crawl's loop, which makes this."""

    def __init__(self) -> None:
        self._crawl_loop = asyncio.get_running_loop()
        if sys.platform == "win32":
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.SelectorEventLoop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._serve, name="browser", daemon=True)
        self._thread.start()

    async def run(self, call: Coroutine[Any, Any, T]) -> T:
        """Await a call of Playwright's from the crawl. Cancelling reaches it."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, self._loop))

    async def run_in_crawl(self, call: Coroutine[Any, Any, T]) -> T:
        """The other way, for Playwright's callbacks."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, self._crawl_loop))

    async def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        await asyncio.to_thread(self._thread.join)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # at its end it cancels what is left
            runner.run(self._closing.wait())
