"""Rendering pages in Chromium, through Playwright. The browser has no network: Scrapy makes its requests for it."""

from importlib.util import find_spec
from shutil import which

INSTALL = "pip install 'webcrawl[browser]', and install Chromium (apt install chromium)"

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")


def find_browser(named: str | None = None) -> str | None:
    """The path of Chromium, if there is one and the extra is installed."""
    return next(filter(None, map(which, [named] if named else _NAMES)), None) if find_spec("playwright") else None
