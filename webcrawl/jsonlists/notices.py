"""A notice's HTML inside JSON, as a page. The reply's other keys stand beside it as labels."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from html import escape, unescape
from urllib.parse import unquote

from webcrawl.dom.json_values import MAX_DEPTH, Json, json_of, opened
from webcrawl.page import Page
from webcrawl.urls import is_document
from webcrawl.words import pattern
from webcrawl.wrappers.listing import Role
from webcrawl.wrappers.main_list import main_list
from webcrawl.wrappers.roles import named_role

__all__ = ["as_notice", "html_in", "is_one_notice", "notice_in"]

_MIN_LENGTH = 16
_BLOCK = re.compile(
    r"</(?:p|div|table|td|li|h\d|section|article|body)\s*>|<br\s*/?>.*<br\s*/?>", re.IGNORECASE | re.DOTALL
)
_ESCAPED = re.compile(r"&(?:amp;)?(?:lt|#0*60|#x0*3c);", re.IGNORECASE)
_BASE64 = re.compile(r"[\w+/=\r\n-]+", re.ASCII)
_WRAPPING = re.compile(r"</?(?:html|body)\b[^>]*>|<head\b.*?</head\s*>", re.IGNORECASE | re.DOTALL)
_STYLE = re.compile(r"<style\b.*?</style\s*>", re.IGNORECASE | re.DOTALL)
_LINKED = 0.5  # the share of a list's rows that have links
_LAYERS = 3  # of escaping


def as_notice(page: Page) -> Page:
    """The page itself, unless it is JSON with HTML in it."""
    data = json_of(page)
    return (None if data is None else notice_in(data, page)) or page


def is_one_notice(page: Page) -> bool:
    """Whether it is JSON with HTML that is neither a list's rows nor part of one of many records."""
    data = json_of(page)
    keys = [] if data is None else [key for key, value in _entries("", data, MAX_DEPTH) if html_in(value)]
    if not keys or len(set(keys)) < len(keys):
        return False
    found = main_list(as_notice(page))
    return found is None or found.features["linked"] < _LINKED


def notice_in(data: Json, page: Page) -> Page | None:
    """`data` is the JSON of `page`, or a part of it. The result is None if it has no HTML."""
    entries = list(_entries("", data, MAX_DEPTH))
    bodies = {place: html for place, (_, value) in enumerate(entries) if (html := html_in(value))}
    if not bodies:
        return None
    others = [entry for place, entry in enumerate(entries) if place not in bodies]
    title = next((value for key, value in others if isinstance(value, str) and named_role(key) is Role.TITLE), "")
    content = "".join(f"<div>{_without_wrapping(html)}</div>" for html in bodies.values())
    text = f"<title>{escape(title)}</title>{content}<div>{''.join(_labelled(*entry) for entry in others)}</div>"
    return replace(page, text=text, encoding="utf-8")


def html_in(value: Json) -> str | None:
    """The HTML that a value is: plain, escaped, percent-encoded or in Base64."""
    if type(value) is not str or len(value) < _MIN_LENGTH:
        return None
    for _ in range(_LAYERS):
        if _BLOCK.search(value):
            return str(value)
        if (inner := _decoded(value)) == value:
            break
        value = inner
    return None


def _decoded(text: str) -> str:
    if _ESCAPED.search(text):
        return unescape(text)
    if "%3c" in text.lower():
        return unquote(text)
    if _BASE64.fullmatch(text):
        with suppress(ValueError):
            return Page.decode(b64decode(f"{text}==", b"-_" if "_" in text or "-" in text else None), "").text
    return text


def _entries(key: str, value: Json, depth: int) -> Iterator[tuple[str, Json]]:
    """Each plain value under its own key. An array of records without HTML stays whole, as a table."""
    value = opened(value)
    if isinstance(value, dict):
        for name, inner in value.items() if depth else ():
            yield from _entries(name, inner, depth - 1)
    elif isinstance(value, list) and not _is_table(value):
        for inner in value if depth else ():
            yield from _entries(key, inner, depth - 1)
    elif value not in (None, "") and not _is_volatile(key, value):
        yield key, value


def _is_table(array: list[Json]) -> bool:
    are_records = bool(array) and all(isinstance(record, dict) for record in array)
    return are_records and not any(html_in(value) for record in array for value in record.values())


def _is_volatile(key: str, value: Json) -> bool:
    """A count of views, or the time or id of the request."""
    return bool(pattern("steady", "passing").match(f'{json.dumps(key).lower()}:"{"" if value else value}"'))


def _without_wrapping(html: str) -> str:
    return _WRAPPING.sub(lambda match: "".join(_STYLE.findall(match[0])), html)


def _labelled(key: str, value: Json) -> str:
    if not isinstance(value, list):
        return f"<p>{escape(key)}: {_cell(value)}</p>"
    names = list(dict.fromkeys(name for record in value for name in record))
    header = "".join(f"<th>{escape(name)}</th>" for name in names)
    rows = ("".join(f"<td>{_cell(record.get(name))}</td>" for name in names) for record in value)
    return f"<table><tr>{header}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _cell(value: Json) -> str:
    text = escape(value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False))
    return f'<a href="{text}">{text}</a>' if "/" in text and is_document(text) else text
