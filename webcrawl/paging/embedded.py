"""Rows that come as markup inside something else: an XML data store, a string in JSON, or a script."""

import re
from collections.abc import Iterator
from dataclasses import replace

from webcrawl.dom.json_values import Json, json_of
from webcrawl.page import Page, view
from webcrawl.scripting import written_by

_JSON_DEPTH = 3
_MIN_WRITTEN_ROWS = 3
_HEAD = 2000  # characters within which a whole page has its html tag
_STORE = re.compile(r"<datastore>", re.IGNORECASE)
_RECORD = re.compile(r"<record>\s*<!\[CDATA\[")
_LINK = re.compile(r"<a\s[^<>]*href", re.IGNORECASE)
_SCRIPT = re.compile(r"<script\b[^<>]*>(.{0,5000}?)</script>", re.IGNORECASE | re.DOTALL)
_ROW_TAG = re.compile(r"\s*<(li|tr|dd|dt)\b", re.IGNORECASE)
_CONTAINERS = {"li": "ul", "tr": "table", "dd": "dl", "dt": "dl"}


def with_embedded_rows(page: Page) -> Page:
    """A page of the rows that this one's script would show; or this very page, if it has none."""
    return _embedded(page) or page


@view
def datastore_of(page: Page) -> list[str] | None:
    if "datastore>" not in page.text or not _STORE.search(page.text):
        return None
    return [part.partition("]]>")[0] for part in _RECORD.split(page.text)[1:]]


@view
def html_in_json(page: Page) -> str | None:
    """The markup that a JSON reply carries in place of records."""
    data = json_of(page)
    markup = [] if data is None else [text for text in _strings(data, _JSON_DEPTH) if text.lstrip()[:1] == "<"]
    longest = max(markup, key=len, default="")
    return longest if longest and (_LINK.search(longest) or "/page/build/unit" in page.url) else None


@view
def _embedded(page: Page) -> Page | None:
    records = datastore_of(page)
    markup = html_in_json(page) if records is None else "".join(records)
    if markup is None:
        written = _written_out(page)
        return None if written is None else replace(page, text=written)
    if records == [] and "<html" in page.text[:_HEAD].lower():
        return None
    row = _ROW_TAG.match(markup)
    tag = _CONTAINERS[row[1].lower()] if row else "div"
    # Its links are relative to the page that it would be shown in.
    url = page.request.memo.get("from", page.url) if page.request else page.url
    return replace(page, text=f'<{tag} class="list">{markup}</{tag}>', url=url, content_type="text/html")


def _written_out(page: Page) -> str | None:
    """The page with the links that its scripts write, if there are enough of them to be rows."""
    if page.text.count("document.write") < _MIN_WRITTEN_ROWS:
        return None
    outputs = [
        (script, written_by(script[1])) for script in _SCRIPT.finditer(page.text) if "document.write" in script[1]
    ]
    if sum(len(_LINK.findall(output)) > 0 for _, output in outputs) < _MIN_WRITTEN_ROWS:
        return None
    by_place = {script.start(): output for script, output in outputs}
    return _SCRIPT.sub(lambda script: by_place.get(script.start()) or script[0], page.text)


def _strings(data: Json, depth: int) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict) and depth:
        for value in data.values():
            yield from _strings(value, depth - 1)
