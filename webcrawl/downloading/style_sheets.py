"""A site's own style sheets. Without one, its pages are read all the same."""

import re
from collections.abc import Mapping
from typing import Any

from webcrawl.dom.styles import hiding_rules, imported_sheets, linked_sheets
from webcrawl.downloading.linked_files import DAY, LinkedFiles
from webcrawl.page import Page
from webcrawl.urls import host_of

MAX_SHEETS = 20  # of one page, with those that they import

_KEPT_FOR = 30 * DAY
_MAY_HAVE_SHEETS = re.compile(r"stylesheet|@import", re.IGNORECASE)


class StyleSheets(LinkedFiles):
    accept = "text/css,*/*;q=0.1"

    def kept_part(self, text: str) -> str:
        return hiding_rules(text)

    async def attach(self, page: Page, meta: Mapping[str, Any]) -> None:
        """`meta` is that of the page's request."""
        urls = linked_sheets(page) if _MAY_HAVE_SHEETS.search(page.text) else []
        sheets: dict[str, str] = {}
        while urls and len(sheets) < MAX_SHEETS:
            if (url := urls.pop(0)) not in sheets:
                sheets[url] = await self.text_of(url, page, meta, _KEPT_FOR)
                urls += (one for one in imported_sheets(sheets[url], url) if host_of(one) == host_of(url))
        page.use_style_sheets({url: rules for url, rules in sheets.items() if rules})
