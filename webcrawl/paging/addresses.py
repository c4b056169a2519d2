"""What two URLs say of each other's place in a list."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from webcrawl.fetch import Fetch
from webcrawl.urls import without_fragment, without_tokens
from webcrawl.words import pattern

_MAX_DIGITS = 6  # of a page number
_NUMBER = re.compile(r"(\d{1,9})")
_PATH_PAGE = re.compile(r"/(?:paged?|seite|p)[/_=-]?(\d{1,6})(?:/|\.\w+)?$", re.IGNORECASE)
_SUFFIX = re.compile(r"[/_-]?(?:index|list)?[_-]?(\d{1,2})", re.IGNORECASE)
_ENDING = re.compile(r"(?:/(?:index|default))?(?:\.\w{2,5})?/*$")


def is_parameter(kind: str, name: str) -> bool:
    """Whether the name is one for a "page", an "offset", a "size" or a "cursor"."""
    return bool(pattern("paging", f"{kind}_name").fullmatch(re.split(r"[$.:]", name.lower().rstrip("$"))[-1] or name))


def page_number(url: str) -> int | None:
    """The number that the URL plainly calls its page."""
    parts = urlsplit(url)
    for name, value in parse_qsl(parts.query):
        if value.isdecimal() and len(value) <= _MAX_DIGITS and is_parameter("page", name):
            return int(value)
    match = _PATH_PAGE.search(parts.path)
    return int(match[1]) if match else None


def step_between(url: str, other: str) -> int | None:
    """How many pages on from `url` the other lies, if it looks like a page of the same list."""
    here, there = page_number(url), page_number(other)
    if here is not None and there is not None:
        return there - here
    if (here is not None or there is not None) and is_same_path(url, other):
        return (1 if there is None else there) - (1 if here is None else here)
    step = _step_in_one_number(url, other)
    return _step_by_suffix(url, other) if step is None else step


def _step_in_one_number(url: str, other: str) -> int | None:
    """From list_2.html to list_3.html: the URLs differ in one number and nothing else."""
    ours, theirs = (_NUMBER.split(_plain(address)) for address in (url, other))
    if len(ours) != len(theirs):
        return None
    differing = [n for n, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a != b]
    is_one_number = len(differing) == 1 and differing[0] % 2
    return int(theirs[differing[0]]) - int(ours[differing[0]]) if is_one_number else None


def _step_by_suffix(url: str, other: str) -> int | None:
    """From index.html to index_1.html or index_2.html: sites count from either."""
    stem, longer = _stem(url), _stem(other)
    suffix = _SUFFIX.fullmatch(longer[len(stem) :]) if longer.startswith(stem) else None
    return max(1, int(suffix[1]) - 1) if suffix else None


def page_after(before: Fetch, fetch: Fetch) -> Fetch | None:
    """A guess at the request after two in a row: the one number in which they differ goes on by the same step."""
    if before.url == fetch.url:
        body = _counted_on(before.body, fetch.body)
        return replace(fetch, body=body) if body else None
    url = _counted_on(before.url, fetch.url) if before.body == fetch.body else None
    return replace(fetch, url=url) if url else None


def _counted_on(before: str, text: str) -> str | None:
    old, new = _NUMBER.split(before), _NUMBER.split(text)
    if len(new) == len(old) + 2:  # a first page may have no number, and its second is then 1 or 2
        added = next((n for n in range(1, len(new), 2) if n >= len(old) or old[n] != new[n]), 0)
        old = [*new[:added], str(int(new[added]) - 1), *new[added + 1 :]] if new[added] in ("1", "2") else []
    differing = [n for n, (a, b) in enumerate(zip(old, new, strict=True)) if a != b] if len(old) == len(new) else []
    if len(differing) != 1 or not (place := differing[0]) % 2:
        return None
    number = 2 * int(new[place]) - int(old[place])
    return "".join([*new[:place], str(number), *new[place + 1 :]]) if number >= 0 else None


def is_same_page(url: str, other: str) -> bool:
    return _plain(url) == _plain(other)


def is_same_path(url: str, other: str) -> bool:
    return _stem(url) == _stem(other)


def with_parameters(url: str, values: dict[str, object], encoding: str = "utf-8") -> str:
    """The URL with these query parameters set. The others stay as they are written."""
    address, _, query = without_fragment(url).partition("?")
    return f"{address}?{with_fields(query, values, encoding)}"


def with_fields(encoded: str, values: dict[str, object], encoding: str = "utf-8") -> str:
    written = {name: quote(str(value), safe="", encoding=encoding, errors="replace") for name, value in values.items()}
    pairs = [(unquote(pair.partition("=")[0]), pair) for pair in encoded.split("&") if pair]
    kept = [f"{pair.partition('=')[0]}={written[name]}" if name in written else pair for name, pair in pairs]
    present = {name for name, _ in pairs}
    return "&".join([*kept, *(f"{quote(name)}={value}" for name, value in written.items() if name not in present)])


def _plain(url: str) -> str:
    return without_tokens(url).partition("://")[2].removeprefix("www.").rstrip("/")


def _stem(url: str) -> str:
    return _ENDING.sub("", _PATH_PAGE.sub("", _plain(url).partition("?")[0]))
