"""Which control leads to the next page: candidates, named features and one score."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webcrawl.dom.markup import is_named
from webcrawl.fetch import Fetch
from webcrawl.page import Page
from webcrawl.paging.addresses import is_same_page, is_same_path, page_number, step_between
from webcrawl.paging.controls import Control, Says, is_named_next, target_of
from webcrawl.paging.forms import option_value
from webcrawl.paging.numbers import Run
from webcrawl.paging.scripts import request_of
from webcrawl.parsing import Element
from webcrawl.urls import host_of, without_tokens

WORDS = {
    Says.EARLIER: 1.5,
    Says.ADDRESS: 1.0,
    Says.NEXT: 2.5,
    Says.OLDER: 3.0,
    Says.ARROW: 1.0,
    Says.ARROWS: 0.5,
    Says.LAST: -9.0,
    Says.OTHER: -9.0,
    Says.NEWER: -9.0,
}
WEIGHTS = {
    "says_page": 1.0,  # "next page" and not just "next"
    "marked_next": 1.5,
    "rel_next": 1.5,  # the page's own link rel=next agrees
    "follows_current": 3.0,  # it leads where the number after the present one does
    "in_pager": 1.0,
    "step_on": 1.5,
    "same_list": 0.7,  # its address differs from ours only in numbers or parameters
    "unnumbered": -1.5,  # nothing in its address could count pages
    "other_name": -1.2,  # its address names something else
    "names_number": 0.8,  # a number's address ends in that number
    "step_back": -4.0,
    "leaps": -1.5,
    "past_last": -2.5,  # the run of numbers beside it ends at the present page
    "in_other": -3.0,  # a carousel or a calendar
    "dated": -2.0,  # its address is another day's or month's
    "other_host": -3.0,
}
ENOUGH = 3.0

_DATED = re.compile(r"[?&](?:month|year|date|day|week)=|/20\d\d/\d\d(?:/|$)", re.IGNORECASE)
_PAGE_WORD = re.compile(r"page|seite|pagina|página|[页頁]|ページ|страниц", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    """`fetch` is None if only a browser could follow the control."""

    element: Element
    fetch: Fetch | None
    score: float


def choices(page: Page, controls: list[Control], runs: list[Run]) -> Iterator[Choice]:
    declared = declared_next(page)
    numbered = [(run, target_of(page, run.following.element)) for run in runs if run.following]
    following = {fetch.key for run, fetch in numbered if fetch and run.sure}
    worded = [c for c in controls if (c.says in WORDS or c.marked_next) and not c.is_disabled]
    for control, fetch in [(c, target_of(page, c.element)) for c in worded[-100:] if WORDS.get(c.says, 0) >= 0]:
        features = _features(page, control.element, fetch, declared, runs)
        vague = control.says is Says.EARLIER or (control.says is Says.ADDRESS and not control.marked_next)
        if vague and not (fetch and features["step_on"] and features["same_list"] and page_number(fetch.url)):
            continue
        features["marked_next"] = control.marked_next or is_named_next(control.element)
        features["says_page"] = bool(_PAGE_WORD.search("".join(map(str, control.element.itertext()))))
        features["follows_current"] = bool(fetch and fetch.key in following)
        yield from _choice(page, control.element, fetch, WORDS.get(control.says, 0.0), features)
    for run, fetch in numbered:
        assert run.following
        features = _features(page, run.following.element, fetch, declared, [])
        features["names_number"] = bool(fetch and re.search(rf"\D{run.following.number}\D{{0,6}}$", fetch.url))
        features["step_back"] = features["leaps"] = False  # addresses may count down, or count rows
        yield from _choice(page, run.following.element, fetch, 2.4 if run.sure else 1.0, features)
    yield from _from_selects(page)


def declared_next(page: Page) -> str | None:
    links = (link for link in page.tree.iter("link") if "next" in (link.get("rel") or "").lower().split())
    return next((page.link(link.get("href")) for link in links), None)


def _choice(
    page: Page, element: Element, fetch: Fetch | None, start: float, features: dict[str, bool]
) -> Iterator[Choice]:
    if not (fetch and fetch.method == "GET" and is_same_page(page.url, fetch.url)):
        yield Choice(element, fetch, start + sum(WEIGHTS[name] for name, present in features.items() if present))


def _features(
    page: Page, element: Element, fetch: Fetch | None, declared: str | None, runs: list[Run]
) -> dict[str, bool]:
    near = [element, *list(element.iterancestors())[:4]]
    beside = [run for run in runs if run.holder in near[:4] and run.sure]
    url = fetch.url if fetch else ""
    step = step_between(page.url, url) if fetch and not fetch.body else None
    numbered = step is not None and page_number(page.url) is not None
    return {
        "in_pager": bool(beside)
        or any(is_named(node, "paging", "pager_class") for node in near[:4] if node.tag != "body"),
        "in_other": any(is_named(node, "paging", "other_class") for node in near[:4]),
        "past_last": any(run.following is None for run in beside),
        "rel_next": bool(declared and is_same_page(declared, url)),
        "step_on": step == 1,
        "same_list": bool(fetch) and (is_same_path(page.url, url) or (step is not None and page_number(url) is None)),
        "unnumbered": bool(fetch and not fetch.body) and _numbers(url) <= _numbers(page.url) and step is None,
        "other_name": bool(fetch)
        and step is None
        and len(_words(url) - _words(page.url)) > 2 < len(_words(page.url) - _words(url)),
        "step_back": numbered and (step or 0) < 0,
        "leaps": numbered and (step or 0) > 1,
        "dated": bool(_DATED.search(url)) and step != 1 and not is_same_path(page.url, url),
        "other_host": bool(fetch) and _domain(url) != _domain(page.url) and page.url.startswith("http"),
    }


def _numbers(url: str) -> set[str]:
    return set(re.findall(r"[^/?&]*(?:\d|=[^&]{12})[^/?&]*", without_tokens(url).split("/", 3)[-1]))


def _words(url: str) -> set[str]:
    return set(re.findall(r"[a-z]+", url.lower().partition("?")[0]))


def _domain(url: str) -> str:
    return host_of(url).removeprefix("www.").partition(".")[0]


def _from_selects(page: Page) -> Iterator[Choice]:
    """A drop-down list of the pages, from 1 up."""
    for select in page.tree.iter("select"):
        options = list(select.iter("option"))
        labels = [re.sub(r"\D+", " ", option.text or "").split()[:1] for option in options[:5]]
        named = any(is_named(node, "paging", "pager_class") for node in (select, *list(select.iterancestors())[:3]))
        if len(labels) < 2 or labels != [[str(n + 1)] for n in range(len(labels))]:
            continue
        if named or _PAGE_WORD.search(f"{select.get('name')} {select.get('onchange')} {options[0].text} {select.tail}"):
            current = next((n for n, option in enumerate(options) if option.get("selected") is not None), 0)
            for option in options[current + 1 : current + 2]:
                value = option_value(option)
                url = None if value.isdecimal() else page.link(value)
                if fetch := Fetch(url) if url else request_of(page, select, option):
                    yield Choice(select, fetch, ENOUGH)
