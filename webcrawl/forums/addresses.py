"""Telling when two URLs name one thread."""

import re
from urllib.parse import SplitResult, parse_qsl, urlsplit

from webcrawl.paging.addresses import is_parameter
from webcrawl.urls import without_tokens
from webcrawl.words import pattern

_ID_NAMES = ("tid", "t", "topic", "thread", "threadid", "thread_id", "topicid", "topic_id", "showtopic")
_REFERRAL_NAMES = frozenset({"extra", "from", "ref", "highlight", "hilit", "goto", "view", "mobile", "fpage", "lp"})
# Each has the thread's number, beside a title that may be edited and the numbers of pages.
_PATHS = re.compile(
    r"/(?:thread|post)-(\d+)(?:-\d+){1,2}(?:\.html?)?$|/threads/(?:[^/]*\.)?(\d+)(?:/|$)|/t/[^/]*[^\d/][^/]*/(\d+)(?:/|$)"
    r"|/(?:topic|discussion|threads|d)/(\d+)(?:-[^/]*)?(?:$|/(?!\d{3}))"
)
_PAGE_SUFFIX = re.compile(r"(?:/(?:page[-/]?\d+|unread|latest))?/*$")


def thread_key(url: str) -> str:
    """The same for every page of a thread, by whatever way it was reached. In doubt, two URLs are two threads."""
    parts = urlsplit(without_tokens(url))
    host = parts.netloc.removeprefix("www.")
    query = parse_qsl(parts.query.replace(";", "&"), keep_blank_values=True)
    if number := _thread_number(parts, query):
        return f"{host} {number}"
    kept = [(name, value) for name, value in sorted(query) if _could_name_thread(name)]
    return f"{host}{_PAGE_SUFFIX.sub('', parts.path)} {kept}"


def _thread_number(parts: SplitResult, query: list[tuple[str, str]]) -> str | None:
    values = {name.lower(): value for name, value in query}
    by_name = (re.fullmatch(r"(\d+)(?:\.\w+)?", values.get(name, "")) for name in _ID_NAMES)
    match = next(filter(None, by_name), None) or _PATHS.search(parts.path) or re.match(r"(\d+)-\D", parts.query)
    return match[match.lastindex or 1] if match else None


def _could_name_thread(parameter: str) -> bool:
    counts_pages = parameter == "start" or (parameter != "p" and is_parameter("page", parameter))
    return not (counts_pages or parameter in _REFERRAL_NAMES)


def is_action(url: str, here: str) -> bool:
    """Whether a pager's link would reply, log in or the like. It may spell out the order that we are in already."""
    found = (
        match[0].strip("/?&;=_.-")
        for match in pattern("forum", "action_address").finditer(url.split("/", 3)[-1].lower())
    )
    return any(word not in here.lower() and not word.startswith(("sort", "order", "filter")) for word in found)
