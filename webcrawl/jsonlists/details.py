"""The request for a row's detail, from one with `{field}` placeholders."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote, unquote

from webcrawl.fetch import Fetch

_PLACEHOLDER = re.compile(r"(?:\{|%7B)((?:[\w.-]|%(?!7[BD]|22|3A)[0-9A-F]{2})+)(?:\}|%7D)", re.IGNORECASE)


def placeholders(template: Fetch) -> list[str]:
    return [unquote(name) for name in _PLACEHOLDER.findall(f"{template.url} {template.body}")]


def detail_fetch(template: Fetch, fields: dict[str, str | None]) -> Fetch | None:
    """None if the row lacks a value. A value stays a value, whatever signs it holds."""
    if not all(fields.get(name) for name in placeholders(template)):
        return None

    def filled(text: str, escape: Callable[[str, str], str]) -> str:
        return _PLACEHOLDER.sub(lambda match: escape(fields[unquote(match[1])] or "", text[: match.start()]), text)

    is_json = template.body.lstrip()[:1] in ("{", "[") and '"' in template.body
    return replace(
        template, url=filled(template.url, _in_url), body=filled(template.body, _in_json if is_json else _in_url)
    )


def _in_url(value: str, before: str) -> str:
    return quote(value, safe="", errors="replace") if value.strip(".") else value.replace(".", "%252E")


def _in_json(value: str, before: str) -> str:
    written = json.dumps(value, ensure_ascii=False)
    if re.sub(r"\\.", "", before).count('"') % 2:
        return written[1:-1]
    return value if re.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", value) else written
