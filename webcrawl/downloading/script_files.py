"""A site's own script files, fetched only for a page whose rows, pager or attachments cannot be read without them."""

from collections.abc import Mapping
from typing import Any

from webcrawl.downloading.linked_files import DAY, LinkedFiles
from webcrawl.page import Page
from webcrawl.scripting import script_urls
from webcrawl.urls import is_within, without_query
from webcrawl.words import pattern

MAX_SCRIPTS = 12  # of one page; a site's own work comes last

_KEPT_FOR = 7 * DAY
_KEPT_IN_DOUBT = DAY / 24


class ScriptFiles(LinkedFiles):
    accept = "*/*"

    async def attach(self, page: Page, meta: Mapping[str, Any], *, may_be_stale: bool) -> None:
        """`meta` is that of the page's request."""
        kept_for = _KEPT_IN_DOUBT if may_be_stale else _KEPT_FOR
        files = {url: await self.text_of(url, page, meta, kept_for) for url in own_scripts(page)}
        page.use_script_files({url: text for url, text in files.items() if text})


def own_scripts(page: Page) -> list[str]:
    return [url for url in script_urls(page) if is_within(url, page.url) and not _is_library(url)][-MAX_SCRIPTS:]


def _is_library(url: str) -> bool:
    return bool(pattern("scripts", "libraries").search(without_query(url).rpartition("/")[2].lower()))
