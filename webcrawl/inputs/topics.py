"""The user's topics and their bookmarks, from a spreadsheet or from a browser's export."""

import re
import unicodedata
from pathlib import Path

from webcrawl.errors import InputError
from webcrawl.focus.method import OTHERS, UNNAMED, is_under
from webcrawl.inputs.spreadsheets import Line, read_bytes, read_text
from webcrawl.inputs.starts import cell_at, looks_like_url, read_start_url, sheets_of_urls, url_column
from webcrawl.parsing import parse_html
from webcrawl.text.normalize import fold, squeeze
from webcrawl.words import pattern

Topics = dict[str, list[str]]

_TOKEN = re.compile(r"</?dl\b[^>]*>|<h3\b.*?</h3>|<a\s[^>]*>", re.IGNORECASE | re.DOTALL)


def read_topics(path: Path) -> Topics:
    is_export = b"<dt>" in read_bytes(path)[:20_000].lower()
    topics: Topics = {}
    spellings: dict[str, str] = dict.fromkeys((OTHERS, "其他", "其它"), OTHERS)
    for name, url in _exported(read_text(path)) if is_export else _listed(path):
        parts = [squeeze(part) for part in unicodedata.normalize("NFKC", name).split("/") if part.strip()] or [UNNAMED]
        name = "/".join(spellings.setdefault(fold(part), part) for part in parts)
        topics.setdefault(OTHERS if is_under(name, OTHERS) else name, []).append(url)
    if not topics.keys() - {OTHERS}:
        raise InputError(f"{path} has no bookmark of any topic but 'others'")
    return {name: list(dict.fromkeys(urls)) for name, urls in topics.items()}


def _exported(text: str) -> list[tuple[str, str]]:
    """Folders are topics, but for the browser's own. Its tags are never closed, so their order tells the nesting."""
    folders: list[str] = []
    heading, found = "", []
    for token in _TOKEN.findall(text):
        tag = token[:3].lower()
        if tag == "<h3":
            name = squeeze(parse_html(token).findtext(".//h3") or "").replace("/", "-")
            heading = (
                "" if "_folder=" in token.lower() or pattern("sheets", "browser_folder").fullmatch(fold(name)) else name
            )
        elif tag == "<dl":
            folders.append(heading)
            heading = ""
        elif tag == "</d":
            folders = folders[:-1]
        elif (url := next(parse_html(token).iter("a")).get("href", "")).lower().startswith("http"):
            found.append(("/".join(folders), read_start_url(url)))
    return found


def _listed(path: Path) -> list[tuple[str, str]]:
    return [bookmark for lines in sheets_of_urls(path) for bookmark in _bookmarks(path, lines)]


def _bookmarks(path: Path, lines: list[Line]) -> list[tuple[str, str]]:
    urls = url_column(path, lines)
    first = next(n for n, line in enumerate(lines) if looks_like_url(cell_at(line, urls)))
    names = _topic_column(path, lines[:first], lines[first:], urls)
    found, name = [], ""
    for line in lines[first:]:
        # A merged cell is empty in all its rows but the first.
        name = cell_at(line, names) or name if names is not None else ""
        if (cell := cell_at(line, urls)) and not pattern("sheets", "url").fullmatch(fold(cell)):
            try:
                found.append((name, read_start_url(cell)))
            except InputError as error:
                raise InputError(f"{path}, {line.where}: {error}") from None
    return found


def _topic_column(path: Path, above: list[Line], rows: list[Line], urls: int) -> int | None:
    headers = (
        place
        for line in above[-1:]
        for place, cell in enumerate(line.cells)
        if pattern("sheets", "topic").fullmatch(fold(cell))
    )
    filled = {place for line in rows for place, cell in enumerate(line.cells) if cell} - {urls}
    if (named := next(headers, None)) is None and len(filled) > 1:
        raise InputError(f"{path} has several columns that could name the topic; head the right one with 'topic'")
    return next(iter(filled), None) if named is None else named
