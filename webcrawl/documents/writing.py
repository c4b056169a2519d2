"""The plain HTML that every format is written as."""

import re
from collections.abc import Iterable
from html import escape, unescape

CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"  # with its punctuation

_MAX_TITLE = 100  # characters of the first paragraph, where it stands in for a title
_FIRST_TEXT = re.compile(r"<(h\d|p|caption|td)\b[^>]*>(?!</)(.+?)</\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_YEAR = re.compile(r"(?:19|20)\d\d年(?!\d)")
_VALUE = re.compile(r"^\W*\d|\d\d|[A-Z]-?\d")


def page_html(body: str, title: str = "") -> str:
    """Empty if the body has no text."""
    first = next((text for match in _FIRST_TEXT.finditer(body) if (text := _TAG.sub("", match[2]).strip())), None)
    if first is None:
        return ""
    return (
        f"<html><head><title>{escape(title or unescape(first)[:_MAX_TITLE])}</title></head><body>{body}</body></html>"
    )


def cell_html(content: str, rows: int = 1, columns: int = 1) -> str:
    if rows == columns == 1:
        return f"<td>{content}</td>"
    return f'<td rowspan="{rows}" colspan="{columns}">{content}</td>'


def table_html(rows: Iterable[Iterable[str]], caption: str = "") -> str:
    heading = f"<caption>{escape(caption)}</caption>" if caption else ""
    return f"<table>{heading}{''.join('<tr>' + ''.join(row) + '</tr>' for row in rows)}</table>"


def has_values(texts: Iterable[str]) -> bool:
    """Whether a row has a number, a date or a code, as a header has not."""
    return any(_VALUE.search(_YEAR.sub("", text)) for text in texts)
