"""Rendering pages in Chromium, through Playwright. The browser has no network: Scrapy makes its requests for it."""

import os
from importlib.util import find_spec
from pathlib import Path
from shutil import which

INSTALL = "pip install 'webcrawl[browser]', and install Chromium (apt install chromium), Chrome or Edge"

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
# On Windows and macOS, browsers are not on PATH.
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_MACOS_FOLDERS = ("/Applications", "~/Applications")
_MACOS_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")


def find_browser(named: str | None = None) -> str | None:
    """The path of Chromium, if there is one and the extra is installed."""
    candidates = [named] if named else [*_NAMES, *_usual_places()]
    return next(filter(None, map(which, candidates)), None) if find_spec("playwright") else None


def _usual_places() -> list[str]:
    folders = filter(None, map(os.environ.get, _WINDOWS_FOLDERS))
    windows = [str(Path(folder, program)) for folder in folders for program in _WINDOWS_PROGRAMS]
    macos = [f"{folder}/{app}.app/Contents/MacOS/{app}" for folder in _MACOS_FOLDERS for app in _MACOS_APPS]
    return [*windows, *map(os.path.expanduser, macos)]
