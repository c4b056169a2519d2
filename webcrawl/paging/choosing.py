"""Which control leads to the next page: candidates, named features and one score."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from webcrawl.fetch import Fetch
from webcrawl.page import Page
from webcrawl.paging.addresses import is_same_page, is_same_path, page_number, step_between
from webcrawl.paging.controls import Control, Meaning, is_named_next, target_of
from webcrawl.paging.loaders import lazy_frames
from webcrawl.paging.more import continues_list, is_under_rows
from webcrawl.paging.numbers import NumberRun
from webcrawl.paging.scripts import request_of
from webcrawl.paging.surroundings import is_in_other_widget, is_named_pager, with_ancestors
from webcrawl.parsing import Element
from webcrawl.scripting.forms import option_value
from webcrawl.urls import host_of, without_query, without_tokens

WORDS = {
    Meaning.EARLIER: 1.5,
    Meaning.ADDRESS: 1.0,
    Meaning.MORE: 0.0,
    Meaning.NEXT: 2.5,
    Meaning.OLDER: 3.0,
    Meaning.ARROW: 1.0,
    Meaning.ARROWS: 0.5,
    Meaning.LAST: -9.0,
    Meaning.OTHER: -9.0,
    Meaning.NEWER: -9.0,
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
    "continues": 4.0,  # a "More" whose address is ours with a later position
    "under_rows": 1.0,  # the page's only "More", just after a list
    "step_back": -4.0,
    "leaps": -1.5,
    "past_last": -2.5,  # the run of numbers beside it ends at the present page
    "in_other": -3.0,  # a carousel or a calendar
    "dated": -2.0,  # its address is another day's or month's
    "other_host": -3.0,
}
MARKED_NUMBER = 2.4  # the number after the one that the pager marks as present
UNMARKED_NUMBER = 1.0  # a number whose address is a step on
MIN_SCORE = 3.0

_MAX_CONTROLS = 100  # the last of a page
_MAX_NEW_WORDS = 2  # in the address of another page of the same list
_OPTIONS_READ = 5
_DATED = re.compile(r"[?&](?:month|year|date|day|week)=|/20\d\d/\d\d(?:/|$)", re.IGNORECASE)
_PAGE_WORD = re.compile(r"page|seite|pagina|página|[页頁]|ページ|страниц", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    """`fetch` is None if only a browser could follow the control."""

    element: Element
    fetch: Fetch | None
    score: float


def choices(page: Page, controls: list[Control], runs: list[NumberRun]) -> Iterator[Choice]:
    declared = declared_next(page)
    numbered = [(run, target_of(page, run.following.element)) for run in runs if run.following]
    following = {fetch.key for run, fetch in numbered if fetch and run.marks_current}
    yield from _from_controls(page, _worded(controls), declared, runs, following)
    for run, fetch in numbered:
        yield from _from_number(page, run, fetch, declared)
    yield from _from_selects(page)
    yield from (Choice(frame, fetch, MIN_SCORE) for frame, fetch in lazy_frames(page))


def _worded(controls: list[Control]) -> list[Control]:
    """The live controls whose words, arrow or class may mean "next"."""
    worded = [c for c in controls if (c.says in WORDS or c.marked_next) and not c.is_disabled]
    return [control for control in worded[-_MAX_CONTROLS:] if WORDS.get(control.says, 0) >= 0]


def _from_controls(
    page: Page, worded: list[Control], declared: str | None, runs: list[NumberRun], following: Container[object]
) -> Iterator[Choice]:
    more = sum(control.says is Meaning.MORE for control in worded)
    for control in worded:
        if control.says is Meaning.MORE and not control.marked_next:
            yield from _from_more(page, control.element, declared, is_only=more == 1)
        else:
            yield from _from_words(page, control, declared, runs, following)


def _from_words(
    page: Page, control: Control, declared: str | None, runs: list[NumberRun], following: Container[object]
) -> Iterator[Choice]:
    """`following` has the keys of the requests that the page numbers call next."""
    element, fetch = control.element, target_of(page, control.element)
    features = _features(page, element, fetch, declared, runs)
    is_vague = control.says is Meaning.EARLIER or (control.says is Meaning.ADDRESS and not control.marked_next)
    if is_vague and not (fetch and features["step_on"] and features["same_list"] and page_number(fetch.url)):
        return
    features["marked_next"] = control.marked_next or is_named_next(element)
    features["says_page"] = bool(_PAGE_WORD.search("".join(map(str, element.itertext()))))
    features["follows_current"] = bool(fetch and fetch.key in following)
    yield from _choice(page, element, fetch, WORDS.get(control.says, 0.0), features)


def _from_more(page: Page, element: Element, declared: str | None, *, is_only: bool) -> Iterator[Choice]:
    """The word says little, so the address must be a later one of this list."""
    if (fetch := target_of(page, element)) is None:
        return
    features = _features(page, element, fetch, declared, [])
    features["continues"] = continues_list(page.url, fetch.url)
    features["under_rows"] = is_only and is_under_rows(element)
    if features["continues"]:
        features["step_back"] = features["leaps"] = features["unnumbered"] = False  # a cursor counts no pages
    if features["continues"] or features["rel_next"] or (features["step_on"] and features["under_rows"]):
        yield from _choice(page, element, fetch, WORDS[Meaning.MORE], features)


def _from_number(page: Page, run: NumberRun, fetch: Fetch | None, declared: str | None) -> Iterator[Choice]:
    assert run.following
    features = _features(page, run.following.element, fetch, declared, [])
    features["names_number"] = bool(fetch and re.search(rf"\D{run.following.number}\D{{0,6}}$", fetch.url))
    features["step_back"] = features["leaps"] = False  # addresses may count down, or count rows
    yield from _choice(
        page, run.following.element, fetch, MARKED_NUMBER if run.marks_current else UNMARKED_NUMBER, features
    )


def declared_next(page: Page) -> str | None:
    links = (link for link in page.tree.iter("link") if "next" in (link.get("rel") or "").lower().split())
    return next((page.link(link.get("href")) for link in links), None)


def _choice(
    page: Page, element: Element, fetch: Fetch | None, start: float, features: dict[str, bool]
) -> Iterator[Choice]:
    if not (fetch and fetch.method == "GET" and is_same_page(page.url, fetch.url)):
        yield Choice(element, fetch, start + sum(WEIGHTS[name] for name, present in features.items() if present))


def _features(
    page: Page, element: Element, fetch: Fetch | None, declared: str | None, runs: list[NumberRun]
) -> dict[str, bool]:
    url = fetch.url if fetch else ""
    step = step_between(page.url, url) if fetch and not fetch.body else None
    return (
        _place_features(element, runs)
        | {"rel_next": bool(declared and is_same_page(declared, url)), "step_on": step == 1}
        | (_list_features(page.url, fetch, step) if fetch else {"same_list": False})
        | (_stray_features(page.url, url, step) if fetch else {})
    )


def _place_features(element: Element, runs: list[NumberRun]) -> dict[str, bool]:
    near = with_ancestors(element)
    beside = [run for run in runs if run.container in near and run.marks_current]
    return {
        "in_pager": bool(beside) or any(is_named_pager(node) for node in near if node.tag != "body"),
        "in_other": is_in_other_widget(element),
        "past_last": any(run.following is None for run in beside),
    }


def _list_features(here: str, fetch: Fetch, step: int | None) -> dict[str, bool]:
    """Whether the address is one of this list's."""
    url = fetch.url
    return {
        "same_list": is_same_path(here, url) or (step is not None and page_number(url) is None),
        "unnumbered": step is None and not fetch.body and _numbers(url) <= _numbers(here),
        "other_name": step is None
        and min(len(_words(url) - _words(here)), len(_words(here) - _words(url))) > _MAX_NEW_WORDS,
    }


def _stray_features(here: str, url: str, step: int | None) -> dict[str, bool]:
    """Whether the address leads somewhere other than one page on."""
    counted = step if step is not None and page_number(here) is not None else 0
    return {
        "step_back": counted < 0,
        "leaps": counted > 1,
        "dated": bool(_DATED.search(url)) and step != 1 and not is_same_path(here, url),
        "other_host": _domain(url) != _domain(here) and here.startswith("http"),
    }


def _numbers(url: str) -> set[str]:
    return set(re.findall(r"[^/?&]*(?:\d|=[^&]{12})[^/?&]*", without_tokens(url).split("/", 3)[-1]))


def _words(url: str) -> set[str]:
    return set(re.findall(r"[a-z]+", without_query(url).lower()))


def _domain(url: str) -> str:
    return host_of(url).removeprefix("www.").partition(".")[0]


def _from_selects(page: Page) -> Iterator[Choice]:
    for select in page.tree.iter("select"):
        options = list(select.iter("option"))
        if not _lists_pages(select, options):
            continue
        current = next((n for n, option in enumerate(options) if option.get("selected") is not None), 0)
        for option in options[current + 1 : current + 2]:
            value = option_value(option)
            url = None if value.isdecimal() else page.link(value)
            if fetch := Fetch(url) if url else request_of(page, select, option):
                yield Choice(select, fetch, MIN_SCORE)


def _lists_pages(select: Element, options: list[Element]) -> bool:
    """Whether a drop-down list counts from 1 up, and is said to be of pages."""
    labels = [re.sub(r"\D+", " ", option.text or "").split()[:1] for option in options[:_OPTIONS_READ]]
    if len(labels) < 2 or labels != [[str(n + 1)] for n in range(len(labels))]:
        return False
    words = f"{select.get('name')} {select.get('onchange')} {options[0].text} {select.tail}"
    return any(map(is_named_pager, with_ancestors(select))) or bool(_PAGE_WORD.search(words))
