"""What a crawl needs in order to fetch a site's style sheets and keep them."""

import json
from collections.abc import Iterator

from webcrawl.dom.css import declarations_in, imports_in, rules_in
from webcrawl.dom.sheets import imported_sheets, sheet_elements
from webcrawl.page import Page
from webcrawl.urls import is_within

__all__ = ["hiding_rules", "imported_sheets", "linked_sheets", "sheet_urls"]


def sheet_urls(page: Page) -> list[str]:
    """The absolute URLs of the sheets that the page links or imports for a screen, on whatever host."""
    return list(dict.fromkeys(filter(None, _urls(page))))


def linked_sheets(page: Page) -> list[str]:
    """Those of `sheet_urls` that are the site's own. Asking does not fix what the page shows."""
    return [url for url in sheet_urls(page) if is_within(url, page.url)]


def hiding_rules(css: str) -> str:
    """The sheet cut down to its imports and to what can hide text or show it again. A page reads the same with it."""
    lines = [f"@import {json.dumps(href, ensure_ascii=False)};" for href in imports_in(css)]
    for rule in rules_in(css):
        declared = declarations_in(rule.declarations).items()
        if kept := ";".join(f"{name}:{one.value}{'!important' * one.important}" for name, one in declared):
            lines.append(f"{rule.selectors}{{{kept}}}")
    return "\n".join(lines)


def _urls(page: Page) -> Iterator[str | None]:
    for node in sheet_elements(page.document):
        if node.tag == "link":
            yield page.link(node.get("href"))
        else:
            yield from imported_sheets(node.text or "", page.base)
