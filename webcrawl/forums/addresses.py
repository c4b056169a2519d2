"""Telling when two URLs name one thread."""

import re
from urllib.parse import parse_qsl, urlsplit

from webcrawl.paging.addresses import is_parameter
from webcrawl.urls import without_tokens
from webcrawl.words import pattern

_ID_NAMES = ("tid", "t", "topic", "thread", "threadid", "thread_id", "topicid", "topic_id", "showtopic")
_WAY_THERE = frozenset({"extra", "from", "ref", "highlight", "hilit", "goto", "view", "mobile", "fpage", "lp"})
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
    values = {name.lower(): value for name, value in query}
    by_name = (re.fullmatch(r"(\d+)(?:\.\w+)?", values.get(name, "")) for name in _ID_NAMES)
    if match := next(filter(None, by_name), None) or _PATHS.search(parts.path) or re.match(r"(\d+)-\D", parts.query):
        return f"{host} {match[match.lastindex or 1]}"
    kept = (
        (name, value)
        for name, value in sorted(query)
        if name not in _WAY_THERE and (name == "p" or not is_parameter("page", name))
    )
    return f"{host}{_PAGE_SUFFIX.sub('', parts.path)} {[pair for pair in kept if pair[0] != 'start']}"


def is_action(url: str, here: str) -> bool:
    """Whether a pager's link would reply, log in or the like. It may spell out the order that we are in already."""
    found = (
        match[0].strip("/?&;=_.-")
        for match in pattern("forum", "action_address").finditer(url.split("/", 3)[-1].lower())
    )
    return any(word not in here.lower() and not word.startswith(("sort", "order", "filter")) for word in found)
